"""Reading a file of results, in whichever shape it comes."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from operator import attrgetter

from ladder.files.dates import parse_clock, parse_stamp, settle_order
from ladder.files.headers import Shape, no_results_shape, results_shape
from ladder.files.rows import MatchLine, Progress, Reading, ReadOptions, Source
from ladder.files.shapes import read_shape
from ladder.files.tables import Table, read_table
from ladder.files.values import parse_flag, parse_number
from ladder.rating import limits
from ladder.rating.results import Result
from ladder.text import clean_note, counted, listed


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
    clocks = table.parsed("time", parse_clock)
    notes = table.parsed("note", clean_note)
    setting = _Setting(table, options)
    reading: Reading[MatchLine] = Reading(notices=table.notices, knows_home=setting.knows_home)
    seasons, leagues = table.column("season"), table.column("league")

    for row, sides, played in read_shape(table, is_player):
        if played is None:
            fixture = setting.applied(row, Result((1, 1)))
            league = leagues[row] or None
            reading.fixtures.append(
                MatchLine(table.lines[row], None, None, sides, fixture, league=league)
            )
            continue
        day, clock = stamps(row) or (None, None)
        reading.rows.append(
            MatchLine(
                table.lines[row],
                day,
                clocks(row) or clock,
                sides,
                setting.applied(row, played),
                notes(row),
                seasons[row] or None,
                leagues[row] or None,
            )
        )
    reading.problems = table.problems
    if order:
        reading.notices.append(f"Dates have the {'month' if order == 'mdy' else 'day'} first.")
    if not reading.problems:
        _fill_in_days(reading)
    _put_in_order(reading, options)
    if reading.fixtures:
        reading.notices.append(f"Skipped {counted(len(reading.fixtures), 'unplayed fixture')}.")
    return reading


class _Setting:
    """Gives each result its home side and its weight."""

    def __init__(self, table: Table[Shape], options: ReadOptions) -> None:
        fields, family = table.shape.fields, table.shape.family
        from_file = family in ("home", "colour") or ("neutral" in fields and family != "ranked")
        self._first_is_home = options.home == "first" or (options.home is None and from_file)
        self._is_exported = "home_side" in fields and options.home is None
        self.knows_home = bool(options.home) or from_file or self._is_exported
        if self._first_is_home and "player1" in fields:
            unless = ", unless the match was neutral" if "neutral" in fields else ""
            table.notices.append(f"player1 counts as the home side{unless}.")
        self._neutral = table.parsed("neutral", parse_flag)
        self._weights = table.parsed("weight", _weight)
        self._with = cache(self._combined)

    def applied(self, row: int, result: Result) -> Result:
        return self._with(result, self._neutral(row), self._weights(row))

    def _combined(self, result: Result, neutral: bool | None, weight: float | None) -> Result:
        if not self._is_exported:
            result = result._replace(home=0 if self._first_is_home and not neutral else None)
        return (
            result if weight is None or result.ending == "w/o" else result._replace(weight=weight)
        )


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
