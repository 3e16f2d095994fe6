"""Reading the matches of a table that has two sides in each row."""

import re
from collections import Counter
from functools import cache

from ladder.errors import LadderError
from ladder.files.read.headers import TEAM_ROLES, english_words
from ladder.files.read.layout import OpenQuestionError, Proposal
from ladder.files.read.remarks import Remark, calls_off_result, read_remarks, reject_remark
from ladder.files.read.shapes.teams import TeamSplitter
from ladder.files.read.shapes.two_sides.result_cells import (
    DRAWN,
    FIRST_WON,
    SECOND_WON,
    CellError,
    ContradictionError,
    Places,
    ResultCells,
    ResultParser,
    is_unplayed,
)
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import (
    is_part_of,
    is_score,
    non_blank,
    parse_number,
    split_pairing,
    without_exponents,
)
from ladder.files.read.vocabulary import GAME_HEADERS, snake_case
from ladder.files.rows import NamedSides
from ladder.files.sides import BYE, PLACEHOLDER_NAMES
from ladder.rating.results import Result
from ladder.scores.parser import parse_score
from ladder.text import name_key, quoted

_TEAM_WORDS = {"team", "pair", "players", "winners", "losers"}
_ONE_SIDES_SCORE = re.compile(r"(?:score|pens|game\d_)[12]")
_SLASHED = re.compile(r"\d+/\d+")
_RESULT_OF_SHARE = {1: "1-0", 0.5: "½-½", 0: "0-1"}


def read(table: Table) -> TableMatches:
    """Yield each row's match."""
    cells, fields = table.cells, table.layout.fields
    if "player1" not in fields:
        cells["player1"] = [(opponent and table.options.me) or "" for opponent in cells["player2"]]
        table.notices.append(f"This is the diary of {table.options.me}, whose side comes first.")
    elif fields["player1"] == fields["player2"]:
        pairs = list(map(cache(split_pairing), cells["player1"]))
        cells["player1"], cells["player2"] = [a for a, _ in pairs], [b for _, b in pairs]
    _join_scores(table)
    _add_deciders(table)
    _check_score_order(table)
    matches = _RowReader(table).matches()
    if table.layout.is_player_and_opponent:
        return _drop_mirrored_rows(table, matches)
    return matches


def _check_score_order(table: Table) -> None:
    """Ask whose number comes first, where the titles leave that open and there are scores."""
    fields = table.layout.fields
    if not table.layout.is_score_order_open or not any(
        is_score(cell) or (field == "score1" and cell)
        for field in ("score", "score1", "result")
        for cell in set(table.cells.get(field, ())) - {"½-½", "1/2-1/2"}
    ):
        return
    if table.layout.family != "home":
        cause = "With a colour column, it is unclear whose number is first. Write W, D or L."
        raise OpenQuestionError(cause)
    raise OpenQuestionError(
        "Away stands before home, so it is unclear whose number is first. Name that side.",
        [Proposal({"away": fields["player2"]}), Proposal({"home": fields["player1"]})],
    )


class _RowReader:
    """Reads a table's rows. Names and results recur, so each distinct one is parsed only once."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.parser = ResultParser(table)
        self.parse_result, self.name_key = cache(self.parser.parse), cache(name_key)
        is_chess = table.grid.sheet.file_kind in ("pgn", "trf")
        may_hold_teams = "partner1" not in table.cells and not is_chess
        players = [table.cells["player1"], table.cells["player2"]] if may_hold_teams else []
        title_words = english_words(table.header[table.layout.fields["player2"]])
        self.teams = TeamSplitter(players, table.is_player, not _TEAM_WORDS.isdisjoint(title_words))
        self.side_of = cache(_single_player if is_chess else self.teams.side_or_none)
        self.names_in_part = _names_winners_in_part(table)

    def matches(self) -> TableMatches:
        table, parse_result = self.table, self.parse_result
        members = [[role + n for role in TEAM_ROLES if role + n in table.cells] for n in "12"]
        firsts, seconds = (map(self.side_of, *map(table.cells_of, fields)) for fields in members)
        # These are plain tuples in the order of `ResultCells`, since they are quicker to make.
        results = zip(*map(table.cells_of, ResultCells._fields), strict=True)
        remarks = read_remarks(table)
        conflicts = 0
        for row, (first, second, cells) in enumerate(zip(firsts, seconds, results, strict=True)):
            if first is None or second is None:
                self.reject_ambiguous_team(row, "player1" if first is None else "player2")
                continue
            sides = first, second
            is_odd = not (first and second) or BYE in (first[0].lower(), second[0].lower())
            if is_odd and self.skip_or_reject(row, sides, cells, remarks.get(row)):
                continue
            try:
                if row in remarks:
                    result = self.remarked_result(row, remarks[row], sides, ResultCells(*cells))
                elif cells[0] or cells[1]:
                    by_result = self.places_naming(cells[0], sides)
                    result = parse_result(cells, by_result, self.places_naming(cells[1], sides))
                else:
                    result = parse_result(cells)
                yield row, sides, result
            except CellError as error:
                table.add_problem(row, error, *error.fields)
                conflicts += isinstance(error, ContradictionError) and error.is_first_ahead
        table.notices += self.teams.notices()
        _check_not_winner_first(table, conflicts)

    def places_naming(self, cell: str, sides: NamedSides) -> Places | None:
        """If a cell holds the name of one of the sides, return the places in which that one won."""
        names = set(map(self.name_key, self.side_of(cell) or ()))
        if not names:
            return None
        is_first, is_second = [names <= set(map(self.name_key, side)) for side in sides]
        if self.names_in_part and not (is_first or is_second):
            is_first, is_second = (is_part_of(cell, " ".join(side)) for side in sides)
        return None if is_first == is_second else FIRST_WON if is_first else SECOND_WON

    def reject_ambiguous_team(self, row: int, field: str) -> None:
        try:
            self.teams.side(self.table.cells[field][row])
        except LadderError as error:
            self.table.add_problem(row, error, field)

    def skip_or_reject(
        self, row: int, sides: NamedSides, cells: tuple[str, ...], remark: Remark | None
    ) -> bool:
        """Skip a bye, a subheading, a total or a remark, and reject a match that lacks a side.

        Return False if the row is a match after all, as when a player is called Bye.
        """
        table, names = self.table, sides[0] + sides[1]
        has_result = not all(map(is_unplayed, cells))
        if any(name.lower() in (BYE, "total") and not table.is_player(name) for name in names):
            is_skipped = True
        elif all(sides):
            return False
        elif not (table.cells["player1"][row] or table.cells["player2"][row]):
            is_skipped = not has_result or row == len(table.lines) - 1
        elif table.layout.family == "ranked":
            is_called_off = (remark and remark.is_called_off) or any(map(is_unplayed, names))
            is_skipped = bool(is_called_off) and not has_result
        else:
            is_skipped = not has_result
        if is_skipped:
            table.skipped_lines.append(table.lines[row])
        else:
            table.add_problem(row, "A side has no name.", "player2" if sides[0] else "player1")
        return True

    def remarked_result(
        self, row: int, remark: Remark, sides: NamedSides, cells: ResultCells
    ) -> Result | None:
        """Return the result of a row that has a remark."""
        table = self.table
        by_result, by_winner = (self.places_naming(cell, sides) for cell in cells[:2])
        if remark.kind == "void" and remark.is_certain:
            table.remark_columns.add(remark.column)
            return None
        named = self.places_naming_in_remark(remark, sides)
        if remark.kind in ("forfeit", "walkover", "retired") and (remark.is_certain or named):
            table.remark_columns.add(remark.column)
            cells = cells._replace(ending="ret" if remark.kind == "retired" else "w/o")
            if is_score(cells.score) and remark.kind == "retired":  # Its last game may be level.
                cells = cells._replace(score=f"{cells.score} ret")
            # "Walkover: Ann" may name either side. The other remarks name the one that gave up.
            if named and remark.kind != "walkover":
                if by_winner == named:
                    advice = "It names the winner. Correct one of the two."
                    reject_remark(table, row, remark, advice)
                by_winner = named[::-1]
            return self.parse_result(cells, by_result, by_winner)

        result = self.parse_result(cells, by_result, by_winner)
        if result is None or (result.ending and not remark.is_called_off):
            return result
        if remark.kind == "shoot-out" and result.places == DRAWN:
            reject_remark(table, row, remark, 'Write a shoot-out as in "1-1 (4-3 pens)".')
        has_score = any(result.scores or (cells.result, cells.winner))
        return None if calls_off_result(table, row, remark, has_score) else result

    def places_naming_in_remark(self, remark: Remark, sides: NamedSides) -> Places | None:
        """If a remark names one of the sides, return the places in which that one won."""
        words = remark.other_words.removeprefix("by_")
        is_first, is_second = (words in map(snake_case, (*side, " ".join(side))) for side in sides)
        if is_first == is_second:
            return self.parser.places_by_side_word(words.replace("_", " "))
        return FIRST_WON if is_first else SECOND_WON


def _single_player(cell: str) -> tuple[str, ...] | None:
    return () if cell.casefold() in PLACEHOLDER_NAMES else (cell,)


def _names_winners_in_part(table: Table) -> bool:
    """Whether the winners go by a word of their names, as "Lee" does for "Ann Lee"."""
    columns = (table.cells_of(field)[:200] for field in ("winner", "player1", "player2"))
    fits = [
        is_part_of(winner, first) != is_part_of(winner, second) and winner not in (first, second)
        for winner, first, second in zip(*columns, strict=True)
        if winner and winner.casefold() not in ("draw", "tie")
    ]
    return 5 * sum(fits) > 4 * len(fits)


def _check_not_winner_first(table: Table, conflicts: int) -> None:
    """Ask if far fewer scores have the lower number first than that would explain conflicts."""
    layout = table.layout
    is_usual = layout.convention == "high" and not layout.lowest_wins and layout.family != "ranked"
    if conflicts > 1 and is_usual and "score" in layout.fields:
        scores = Counter(table.cells["score"])
        lower_first = sum(count for cell, count in scores.items() if _is_second_ahead(cell))
        if 4 * lower_first < conflicts:
            raise OpenQuestionError(
                "The scores contradict the results where the second side won, so they may "
                "have the winner's number first.",
                [Proposal({"winner-first": layout.fields["score"]})],
            )


def _is_second_ahead(cell: str) -> bool:
    try:
        return parse_score(cell).places == SECOND_WON
    except LadderError:
        return False


def _drop_mirrored_rows(table: Table, matches: TableMatches) -> TableMatches:
    """Keep one row of each match, if most matches are listed once from each side's view."""
    all_rows, first_rows = list(matches), []
    unpaired: Counter[object] = Counter()
    for row, sides, result in all_rows:
        key = table.days[row], sides, result and result.places
        if unpaired[key]:
            unpaired[key] -= 1
        else:
            unpaired[table.days[row], sides[::-1], result and result.places[::-1]] += 1
            first_rows.append((row, sides, result))
    is_mirrored = unpaired.total() < len(all_rows) / 2
    # Near the half, next week's rows could change how the whole sheet is read.
    if not is_mirrored and unpaired.total() < len(all_rows) * 2 / 3:
        raise OpenQuestionError(
            "Some matches seem to be listed once for each side, but most are not. Delete the "
            "second row of each, unless every row is a match of its own.",
            [Proposal({field: table.layout.fields[field] for field in ("player1", "player2")})],
        )
    if is_mirrored:
        table.notices.append("Matches are listed once for each side, and were taken once.")
    yield from first_rows if is_mirrored else all_rows


def _join_scores(table: Table) -> None:
    """Join a row's games into its `score` cell, or turn a side's point into a `result`."""
    cells = table.cells
    for field in filter(_ONE_SIDES_SCORE.fullmatch, cells):
        cells[field] = without_exponents(cells[field])
    for stem in (*(f"{game}_" for game in GAME_HEADERS), "pens"):
        if f"{stem}1" in cells:
            pairs = map(cache(_join_pair), cells[f"{stem}1"], cells[f"{stem}2"])
            cells[stem.removesuffix("_")] = list(pairs)
    if games := [cells[game] for game in GAME_HEADERS if game in cells]:
        cells["score"] = list(map(cache(_join_games), *games))
    if share := next((field for field in ("share1", "share2") if field in cells), None):
        results = table.parse(share, lambda cell: _result_of_share(cell, share == "share1"))
        # An unreadable cell must stay a problem, and not pass for an unplayed game.
        cells["result"] = ["½-½" if result is None else result for result in results]
    # Alone, "3/1" may be a date. Among others like it, one with a zero shows that they are scores.
    scores = set(non_blank(set(cells.get("score", ()))))
    has_zero = any("0" in cell.split("/") for cell in scores)
    if len(scores) > 1 and has_zero and all(map(_SLASHED.fullmatch, scores)):
        cells["score"] = [cell.replace("/", "-") for cell in cells["score"]]


def _add_deciders(table: Table) -> None:
    """Add each tie-break or shoot-out to its row's score."""
    for decider in sorted(table.cells.keys() & {"tiebreak", "pens"}, reverse=True):
        # These are changed in place, and the grid's own may be read again.
        table.cells |= {field: list(cells) for field, cells in table.cells.items()}
        for row, cell in enumerate(table.cells[decider]):
            if is_score(cell):
                _add_decider(table, row, decider)


def _join_pair(first: str, second: str) -> str:
    return "-".join(cell.removesuffix(".0") for cell in non_blank((first, second)))


def _join_games(*cells: str) -> str:
    games = non_blank(cells)
    # Sheets fill the games that were not needed with zeros.
    while len(games) > 1 and re.fullmatch("0 ?[-–:] ?0", games[-1]):
        games.pop()
    return " ".join(games)


def _result_of_share(cell: str, is_first_side: bool) -> str:
    """Turn one side's point in a game of chess into a result such as "1-0"."""
    if is_unplayed(cell):
        return ""
    share = 0.5 if cell in ("½", "1/2") else parse_number(cell)
    if share not in _RESULT_OF_SHARE:
        raise LadderError(f"{quoted(cell)} is not 1, ½ or 0.", code="bad_score")
    return _RESULT_OF_SHARE[share if is_first_side else 1 - share]


def _add_decider(table: Table, row: int, decider: str) -> None:
    """Add a tie-break or a shoot-out to a level score. Beside any other, it only decided a set."""
    cells = table.cells
    for fields in (["score"], ["score1", "score2"], ["result"]):
        if not (fields[0] in cells and (text := "-".join(cells[field][row] for field in fields))):
            continue
        try:
            score = parse_score(text)
        except LadderError:
            continue
        if not score.totals or score.totals[0] != score.totals[1] or score.ending:
            return
        if decider == "pens" or " " in text.replace(" - ", "-"):
            for field in fields:
                cells[field][row] = ""
            cells["score"] = table.cells_of("score")
            template = "{} ({} pens)" if decider == "pens" else "{} [{}]"
            cells["score"][row] = template.format(text, cells[decider][row])
        else:
            cause = "The score is level, but has a tie-break. Write the final score."
            table.add_problem(row, cause, *fields, decider)
        return
