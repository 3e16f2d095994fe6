"""Reading a file of results, in whichever shape it comes."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from operator import attrgetter
from typing import Literal

from ladder.files.dates import parse_clock, parse_stamp, settle_order
from ladder.files.headers import Shape, no_results_shape, results_shape
from ladder.files.rows import MatchLine, Progress, Reading, ReadOptions, Source
from ladder.files.shapes import read_shape
from ladder.files.tables import Table, read_table
from ladder.files.values import parse_flag, parse_number
from ladder.rating import limits
from ladder.rating.results import DRAW, Result
from ladder.text import clean_note, counted, listed

_Home = Literal["first", "none", "as exported"]


def read_results(
    source: Source,
    options: ReadOptions,
    is_player: Callable[[str], bool],
    progress: Progress | None = None,
) -> Reading[MatchLine]:
    """Read the matches in a file. `is_player` tells a name that holds "+" from a team."""
    table = read_table(source, options, results_shape, no_results_shape, progress)
    if options.needs_results and not table.shape.has_results:
        no_results_shape(table.header)
    order = settle_order(set(table.column("date")), options.date_order)
    stamps = table.parsed("date", lambda cell: parse_stamp(cell, order))
    clocks, notes = table.parsed("time", parse_clock), table.parsed("note", clean_note)
    neutral, weights = table.parsed("neutral", parse_flag), table.parsed("weight", _weight)
    seasons, leagues, lines = table.column("season"), table.column("league"), table.lines
    home = _home(table, options)
    setting = cache(partial(_with_setting, home))
    reading: Reading[MatchLine] = Reading(notices=table.notices, knows_home=home is not None)

    for row, sides, played in read_shape(table, is_player):
        day, clock = stamps[row] or (None, None)
        result = setting(played or DRAW, neutral[row], weights[row])
        (reading.rows if played else reading.fixtures).append(
            MatchLine(
                lines[row], day, clocks[row] or clock, sides, result, notes[row],
                seasons[row] or None, leagues[row] or None,
            )
        )  # fmt: skip
    # A fixture's date may well be "to be arranged".
    excused = {*table.passed_over, *(fixture.line for fixture in reading.fixtures)}
    reading.problems = [problem for problem in table.problems if problem.line not in excused]
    if order:
        reading.notices.append(f"Dates have the {'month' if order == 'mdy' else 'day'} first.")
    if not reading.problems:
        _fill_in_days(reading)
    _put_in_order(reading, options)
    if reading.fixtures:
        reading.notices.append(f"Skipped {counted(len(reading.fixtures), 'unplayed fixture')}.")
    return reading


def _home(table: Table[Shape], options: ReadOptions) -> _Home | None:
    """Return who was at home, or None if neither the file nor the options say."""
    fields, family = table.shape.fields, table.shape.family
    if options.home is not None:
        return options.home
    if "home_side" in fields:
        return "as exported"
    if family not in ("home", "colour") and (family == "ranked" or "neutral" not in fields):
        return None
    if family == "plain":
        table.notices.append("player1 is at home, unless the match was neutral.")
    return "first"


def _with_setting(
    home: _Home | None, result: Result, neutral: bool | None, weight: float | None
) -> Result:
    if home != "as exported":
        result = result._replace(home=0 if home == "first" and not neutral else None)
    return result if weight is None or result.ending == "w/o" else result._replace(weight=weight)


def _weight(cell: str) -> float | None:
    return limits.WEIGHT.check("A weight", parse_number(cell)) if cell else None


def _fill_in_days(reading: Reading[MatchLine]) -> None:
    """People often write the date only on the first row of an evening."""
    day = next((row.day for row in reading.rows if row.day), None)
    if day is None:
        return
    filled = []
    for row in reading.rows:
        if row.day is None:
            filled.append(row.line)
        row.day = day = row.day or day
    if filled:
        lines = f"{'Line' if len(filled) == 1 else 'Lines'} {listed(filled, most=5)}"
        reading.notices.append(
            f"{lines} had no date, and took the nearest one above, or the first."
        )


def _put_in_order(reading: Reading[MatchLine], options: ReadOptions) -> None:
    days = [row.day for row in reading.rows if row.day]
    falls = any(earlier > later for earlier, later in pairwise(days))
    rises = any(earlier < later for earlier, later in pairwise(days))
    if options.order == "newest" or (options.order is None and falls and not rises):
        reading.rows.reverse()
        reading.notices.append("The file is newest first, so it was read from the bottom up.")
    elif falls:
        reading.notices.append("The rows were not in order of date, and were sorted.")
    if len(days) == len(reading.rows) and (falls or options.order == "newest"):
        reading.rows.sort(key=attrgetter("day"))
