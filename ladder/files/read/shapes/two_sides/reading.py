"""A row for each match of two sides."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import cache

from ladder.errors import LadderError
from ladder.files.read.cells import is_score
from ladder.files.read.headers import MEMBERS, words_in
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.remarks import Remark, is_skipped, read_remarks, refuse
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.teams import Teams
from ladder.files.read.shapes.two_sides.one_cell import split_sides
from ladder.files.read.shapes.two_sides.score_cells import gather_scores
from ladder.files.read.shapes.two_sides.verdicts import (
    DRAWN,
    FIRST,
    SECOND,
    CellError,
    ContradictionError,
    Places,
    Said,
    Verdicts,
    is_unplayed,
)
from ladder.files.read.tables import Table, letter
from ladder.files.read.values import phrase
from ladder.files.rows import NamedSides, Played
from ladder.files.sides import BYE, NO_NAME
from ladder.rating.results import Result
from ladder.scores.reading import parse_score
from ladder.text import name_key

_TEAMS = {"team", "pair", "players", "winners", "losers"}


def read(table: Table[Layout], days: list[date | None], is_player: Callable[[str], bool]) -> Played:
    """Yield each row's match."""
    played = _Rows(table, is_player).matches()
    return _once_each(table, days, played) if table.layout.marks[1].startswith("opp") else played


class _Rows:
    def __init__(self, table: Table[Layout], is_player: Callable[[str], bool]) -> None:
        split_sides(table)
        gather_scores(table)
        self.table, self.is_player = table, is_player
        self.verdicts = Verdicts(table.layout, table.header, set(table.column("result")))
        self.verdict, self.key = cache(self.verdicts.result), cache(name_key)
        has_teams = "partner1" not in table.columns and table.kind not in ("pgn", "trf")
        players = [table.columns["player1"], table.columns["player2"]]
        title = words_in(table.header[table.layout.fields["player1"]])
        self.teams = Teams(players if has_teams else [], is_player, not _TEAMS.isdisjoint(title))
        self.side_of = cache(_whole if table.kind in ("pgn", "trf") else self.teams.side_or_none)
        self.faults: list[tuple[int, CellError]] = []

    def matches(self) -> Played:
        table, verdict, named = self.table, self.verdict, self.named
        members = [[role + n for role in MEMBERS if role + n in table.columns] for n in "12"]
        firsts, seconds = (map(self.side_of, *map(table.column, fields)) for fields in members)
        said = zip(*map(table.column, Said._fields), strict=True)
        remarks = read_remarks(table)
        for row, (first, second, cells) in enumerate(zip(firsts, seconds, said, strict=True)):
            is_odd = not (first and second) or BYE in (first[0].lower(), second[0].lower())
            if is_odd and self.set_aside(row, first, second, cells, remarks.get(row)):
                continue
            assert first
            assert second
            sides = first, second
            names = (named(cells[0], sides), named(cells[1], sides)) if cells[0] or cells[1] else ()
            try:
                if row in remarks:
                    yield row, sides, self.remarked(row, remarks[row], sides, Said(*cells))
                else:
                    yield row, sides, verdict(cells, *names)
            except CellError as error:
                table.complain(row, error, *error.fields)
                self.faults += [(row, error.with_traceback(None))]
        table.notices += self.teams.notices()
        self.suggest()

    def named(self, cell: str, sides: NamedSides) -> Places | None:
        """Return the places if the side won that a cell names."""
        names = set(map(self.key, self.side_of(cell) or ()))
        found = [names <= set(map(self.key, side)) for side in sides] if names else []
        return FIRST if found == [True, False] else SECOND if found == [False, True] else None

    def set_aside(
        self,
        row: int,
        first: tuple[str, ...] | None,
        second: tuple[str, ...] | None,
        cells: tuple[str, ...],
        remark: Remark | None,
    ) -> bool:
        """Pass over a bye, a heading, a total or a remark, and refuse a row that lacks a side."""
        table = self.table
        written = [table.columns[field][row] for field in ("player1", "player2")]
        if first is None or second is None:
            try:
                self.teams.side(written[first is not None])
            except LadderError as error:
                table.complain(row, error, "player1" if first is None else "player2")
            return True
        has_result = not all(map(is_unplayed, cells))
        if any(n.lower() in (BYE, "total") and not self.is_player(n) for n in (*first, *second)):
            is_no_match = True
        elif first and second:
            return False
        elif not any(written):
            is_no_match = not has_result or row == len(table.lines) - 1
        elif table.layout.family == "ranked":
            is_off = (remark and remark.is_off) or any(map(is_unplayed, first + second))
            is_no_match = bool(is_off) and not has_result
        else:
            is_no_match = not has_result
        if is_no_match:
            table.passed_over.append(table.lines[row])
        else:
            table.complain(row, "A side has no name.", "player2" if first else "player1")
        return True

    def remarked(self, row: int, remark: Remark, sides: NamedSides, said: Said) -> Result | None:
        """Return the result of a row that has a remark."""
        table = self.table
        names = self.named(said.result, sides), self.named(said.winner, sides)
        if remark.kind == "void" and remark.is_certain:
            table.consulted.add(remark.at)
            return None
        rest = remark.rest.removeprefix("by_")
        own = [rest in map(phrase, (*side, " ".join(side))) for side in sides]
        gave_up: Places | None = (FIRST, SECOND)[own[1]] if sum(own) == 1 else None
        gave_up = gave_up or self.verdicts.side_called(rest.replace("_", " "))
        if (
            remark.is_off
            or remark.kind in ("unknown", "shoot-out")
            or not (remark.is_certain or gave_up)
        ):
            result = self.verdict(said, *names)
            if result is None or (result.ending and not remark.is_off):
                return result
            if remark.kind == "shoot-out":
                if result.places == DRAWN:
                    refuse(table, row, remark, 'Write a shoot-out as in "1-1 (4-3 pens)".')
                return result
            has_scored = any(result.scores or ()) or (not result.scores and any(said[:2]))
            return None if is_skipped(table, row, remark, has_scored) else result

        table.consulted.add(remark.at)
        said = said._replace(ending="ret" if remark.kind == "retired" else "w/o")
        if is_score(said.score) and remark.kind == "retired":  # Its last game may be level.
            said = said._replace(score=f"{said.score} ret")
        # "Walkover: Ann" may name either the one who gave it or the one who got it.
        if gave_up and remark.kind != "walkover":
            if names[1] == gave_up:
                refuse(table, row, remark, "It names the winner. Correct one of the two.")
            names = names[0], gave_up[::-1]
        return self.verdict(said, *names)

    def suggest(self) -> None:
        """Offer other readings, where a fault is more likely the columns' than a row's."""
        table, fields = self.table, self.table.layout.fields
        clashes = [(row, e) for row, e in self.faults if isinstance(e, ContradictionError)]
        for row, error in [each for each in self.faults if each[1].choices][:1]:
            table.choices[table.lines[row]] = list(error.choices)
        if not clashes:
            return
        row, error = clashes[0]
        if self.may_be_winner_first([each for _, each in clashes]):
            choices = [Choice({"winner-first": letter(fields["score"])})]
            if clashes[1:]:
                raise DoubtError(
                    "The scores go against the results where the second side won, so they may "
                    "have the winner's number first.",
                    choices,
                )
            table.choices[table.lines[row]] = choices
        elif table.layout.family == "ranked" and all(each.is_level for _, each in clashes):
            columns = {name: letter(fields[name]) for name in ("player1", "player2")}
            table.choices[table.lines[row]] = [Choice(columns)]
        elif 5 * len(clashes) >= len(table.lines) and not error.is_level:
            is_named = table.layout.family == "ranked" or "winner" in error.fields
            field = "result" if is_named and "result" in error.fields else "score"
            table.choices[table.lines[row]] = [Choice({field: ""})]

    def may_be_winner_first(self, clashes: list[ContradictionError]) -> bool:
        """Whether nearly all scores have the higher number first, and that explains the clashes."""
        layout = self.table.layout
        if "score" not in layout.fields or layout.scoring != "high" or layout.family == "ranked":
            return False
        if layout.lowest_wins:
            return False
        scores = Counter(self.table.columns["score"])
        behind = sum(count for cell, count in scores.items() if _is_second_ahead(cell))
        return 4 * behind < sum(each.is_first_ahead for each in clashes)


def _is_second_ahead(cell: str) -> bool:
    try:
        return parse_score(cell).places == SECOND
    except LadderError:
        return False


def _whole(cell: str) -> tuple[str, ...] | None:
    return () if cell.casefold() in NO_NAME else (cell,)


def _once_each(table: Table[Layout], days: list[date | None], played: Played) -> Played:
    """Keep one row of each match, where most are there as each of their sides saw them."""
    rows, kept = list(played), []
    awaited: Counter[object] = Counter()
    for row, sides, result in rows:
        own = days[row], sides, result and result.places
        if awaited[own]:
            awaited[own] -= 1
        else:
            awaited[days[row], sides[::-1], result and result.places[::-1]] += 1
            kept.append((row, sides, result))
    is_mirrored = awaited.total() < len(rows) / 2
    # Near the half, next week's rows could tip the reading over.
    if not is_mirrored and awaited.total() < len(rows) * 2 / 3:
        columns = {name: letter(table.layout.fields[name]) for name in ("player1", "player2")}
        raise DoubtError(
            "Some matches seem to be listed once for each side, but most are not. Delete the "
            "second row of each, unless every row is a match of its own.",
            [Choice(columns)],
        )
    if is_mirrored:
        table.notices.append("Matches are listed once for each side, and were taken once.")
    yield from kept if is_mirrored else rows
