"""A sheet as a list of fixtures: when, where and in which round each row is played."""

import re
from collections.abc import Sequence
from datetime import date, time
from itertools import pairwise

from ladder.errors import LadderError
from ladder.files.read import vocabulary
from ladder.files.read.dates import DayAndTime
from ladder.files.read.headers import english_key
from ladder.files.read.shapes.two_sides.result_cells import is_called_off, is_unplayed
from ladder.files.read.tables import Table
from ladder.files.read.values import (
    fill_down,
    flag_or_none,
    is_number,
    parse_number,
)
from ladder.files.read.vocabulary import snake_case
from ladder.files.rows import FixtureLine, FixtureList, MatchLine, ParsedFile, Problem
from ladder.rating.results import DRAW
from ladder.text import clean_note

_FIXTURE_HEADERS = {
    "round": "round roundno roundnumber rnd rd matchday matchweek gameweek gw week weekno wk",
    "venue": "venue ground location stadium pitch court ort spielort lieu",
    "group": "group box",
}
_EXPORTED_HEADERS = {"fixture", "competition", "side1", "side2", "match", "status", "has_home"}
_ROUND = re.compile(r"\D*(\d{1,3})\D*")
_MOST_ROUNDS = 10_000


def _as_exported(header: Sequence[str]) -> list[str]:
    """Return titles as an export writes them, though someone may have tidied them since."""
    return [title.lower().replace(" ", "_") for title in header]


def simplify_exported_list(table: Table) -> None:
    """If `export fixtures` wrote this table, drop the results that the club already has."""
    header, fields = _as_exported(table.header), table.layout.fields
    if not _EXPORTED_HEADERS.issubset(header):
        return
    table.cells = {field: list(cells) for field, cells in table.cells.items()}
    by_title = {header[column]: table.cells[field] for field, column in fields.items()}
    by_title |= {header[column]: cells for column, cells in table.unused.items()}
    settled = [row for row, match in enumerate(by_title["match"]) if match]
    settled += [row for row, status in enumerate(by_title["status"]) if status == "walkover"]
    for title in by_title.keys() & {"score", "winner"}:
        for row in settled:
            by_title[title][row] = ""
    table.cells.pop("status", None)
    fields.pop("status", None)
    fields["neutral"] = header.index("has_home")
    table.cells["neutral"] = ["no" if flag_or_none(c) else "yes" for c in by_title["has_home"]]
    kept = ("fixture", "round", "group")
    table.unused = {n: cells for n, cells in table.unused.items() if header[n] in kept}


def read_fixture_list(
    table: Table,
    parsed: ParsedFile[MatchLine],
    stamps: Sequence[DayAndTime | None],
    clocks: Sequence[time | None],
) -> FixtureList:
    """Read the rows as fixtures, and take the columns that only a fixture has."""
    is_exported = _EXPORTED_HEADERS.issubset(_as_exported(table.header))
    numbers = _claim_column(table, "fixture", "fixture") if is_exported else None
    rounds, venues, groups = (_claim_column(table, *entry) for entry in _FIXTURE_HEADERS.items())
    days = [stamp[0] if stamp else None for stamp in stamps]
    # In a list that never repeats a day or a round, an empty cell means the one above.
    if not is_exported and not _has_repeats(days):
        _fill_days_down(table, days)
    if rounds and not is_exported and not _has_repeats(rounds):
        rounds = fill_down(rounds)
    matches = {match.line: match for match in (*parsed.rows, *parsed.fixtures)}
    played = {match.line for match in parsed.rows}
    statuses = list(map(table.cells_of, ("status", "score", "score1", "result", "note", "date")))
    dates, times, notes, competitions = map(table.cells_of, ("date", "time", "note", "competition"))
    fixtures, problems, undecided = [], [], set()
    for row, line in enumerate(table.lines):
        if (match := matches.get(line)) is None:
            if not is_exported:
                continue
            # A cup tie that lacks a side is known by its number.
            match = MatchLine(line, None, clocks[row], (), DRAW, notes[row] or None)
            match.competition = competitions[row]
        try:
            # An export's venue is the home side's own, and says nothing new of the fixture.
            venue = venues[row] if venues and not is_exported else None
            note = "; ".join(filter(None, (venue, match.note)))
            fixtures.append(
                FixtureLine(
                    match,
                    days[row],
                    is_played=line in played,
                    is_called_off=any(_is_plainly_called_off(cells[row]) for cells in statuses),
                    round=_round_number(rounds[row]) if rounds else None,
                    group=groups[row] if groups else match.competition,
                    number=int(numbers[row]) if numbers and numbers[row].isdecimal() else None,
                    note=clean_note(note),
                )
            )
        except LadderError as error:
            problems.append(Problem(line, error.message))
        # "TBA" is not a date or a time, but is no problem in a fixture.
        when = dates[row] if stamps[row] is None else times[row]
        if (is_unplayed(when) or snake_case(when) in ("", *vocabulary.UNDECIDED)) and (
            when or not dates[row]
        ):
            undecided.add(line)
    scheduled = {fixture.match.line for fixture in fixtures} - played - undecided
    problems += [problem for problem in table.problems if problem.line in scheduled]
    has_dates, has_times = "date" in table.cells, "time" in table.cells
    return FixtureList(fixtures, problems, has_dates, has_times, is_exported)


def _claim_column(table: Table, field: str, synonyms: str) -> list[str] | None:
    """Give a field the first unused column that has one of its synonyms, and return the cells."""
    unused = {english_key(table.header[column]): column for column in reversed(table.unused)}
    for key in synonyms.split():
        if key in unused and unused[key] not in table.layout.ignored_columns:
            table.add_field(field, unused[key])
            return table.cells[field]
    return None


def _has_repeats(values: Sequence[object]) -> bool:
    return any(above and above == below for above, below in pairwise(values))


def _fill_days_down(table: Table, days: list[date | None]) -> None:
    """Give each row that has no date the day above, unless it starts a new round."""
    rounds = table.cells_of("round")
    for row, cell in enumerate(table.cells_of("date")):
        if row and not cell and rounds[row] in ("", rounds[row - 1]):
            days[row] = days[row - 1]


def _round_number(cell: str) -> int | None:
    """Read "3" or "Round 3". A name such as "Final" gives None, and the fixture keeps its round."""
    digits = _ROUND.fullmatch(cell)
    number = parse_number(cell) if is_number(cell) else digits and int(digits[1])
    return int(number) if number and number in range(1, _MOST_ROUNDS) else None


def _is_plainly_called_off(cell: str) -> bool:
    return is_called_off(cell) and snake_case(cell) not in vocabulary.AMBIGUOUS_REMARKS
