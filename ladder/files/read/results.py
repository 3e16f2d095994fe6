"""Reading a file of results, in whichever layout it comes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, time
from functools import cache, partial
from itertools import islice, pairwise
from operator import attrgetter
from typing import Literal

from ladder.errors import LadderError
from ladder.files.read.cells import is_date
from ladder.files.read.dates import Stamp, UnclearOrderError, parse_clock, parse_stamp, settle_order
from ladder.files.read.fixture_lists import (
    check_has_no_results,
    fixture_list,
    take_exported,
)
from ladder.files.read.formats.sources import Opened, Sheet, open_sheets
from ladder.files.read.hints import DoubtError, hints
from ladder.files.read.numbers import settle_running_totals, settle_scoring, split_scoring
from ladder.files.read.shapes import guessing
from ladder.files.read.shapes.finding import by_cells, by_headers, read_matches
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.spare_columns import review_columns
from ladder.files.read.tables import Table, column_notices, read_table
from ladder.files.read.values import parse_flag, parse_number
from ladder.files.rows import (
    Cells,
    MatchLine,
    NoResultsError,
    Problem,
    Progress,
    Reading,
    ReadOptions,
    Source,
)
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.rating.results import DRAW, Result
from ladder.text import clean_note, listed, numbered

_Home = Literal[0, 1, "none", "as exported"]
_TRIAL_ROWS = 2000
_FIRST = {"d": "day", "m": "month", "y": "year"}


def read_results(
    source: Source,
    options: ReadOptions,
    is_player: Callable[[str], bool],
    progress: Progress | None = None,
) -> Reading[MatchLine]:
    """Read the matches in a file. `is_player` tells a name that holds "+" from a team."""
    opened = open_sheets(source, options)
    trial = partial(_trial, opened, is_player)
    try:
        reading, table = _read(opened, options, is_player, progress)
    except DoubtError as doubt:
        refusal = NoResultsError if isinstance(doubt, guessing.NoHeaderError) else LadderError
        advice = hints(doubt.choices, options, trial)
        raise refusal(doubt.message, *advice, code=doubt.code) from None
    for at, (line, cause) in enumerate(reading.problems):
        if advice := hints(table.choices.pop(line, ()), options, trial, line):
            reading.problems[at] = Problem(line, Message(cause, *advice))
            reading.has_other_reading = True
    return reading


def _trial(
    opened: Opened, is_player: Callable[[str], bool], options: ReadOptions
) -> Reading[MatchLine]:
    """Read the start of a file, to see what some options would give."""

    def start(sheet: Sheet) -> Iterable[Cells]:
        return islice(sheet.rows(), _TRIAL_ROWS)

    sheets = [sheet._replace(rows=partial(start, sheet)) for sheet in opened.sheets]
    short = opened._replace(sheets=sheets)
    try:
        return _read(short, options, is_player)[0]
    except UnclearOrderError:
        # That is the next question. Until it is answered, no day can be shown.
        reading = _read(short, replace(options, date_order="dmy"), is_player)[0]
        reading.rows = [replace(row, day=None) for row in reading.rows]
        return reading


def _read(
    opened: Opened,
    options: ReadOptions,
    is_player: Callable[[str], bool],
    progress: Progress | None = None,
) -> tuple[Reading[MatchLine], Table[Layout]]:
    columns, scoring = split_scoring(options.columns)
    options = replace(options, columns=columns)
    finders = [
        partial(find, needs_results=options.needs_results, lowest_wins=options.lowest_wins)
        for find in (by_headers, by_cells)
    ]
    table: Table[Layout] = read_table(opened, options, finders, guessing.refuse, progress)
    told = len(table.notices)
    take_exported(table)
    review_columns(table, is_player)
    if options.lists_fixtures and not table.layout.has_results:
        check_has_no_results(table)
    settle_scoring(table, scoring, options.lowest_wins)
    ratings = _ratings(table, options)
    order = settle_order(set(table.column("date")), options.date_order, options.usual_date_order)
    stamps = table.parsed("date", lambda cell: parse_stamp(cell, order))
    days = _filled_in([stamp and stamp[0] for stamp in stamps])
    _complain_below_bad_dates(table, stamps)
    clocks, notes = table.parsed("time", _clock), table.parsed("note", clean_note)
    neutral, weights = table.parsed("neutral", parse_flag), table.parsed("weight", _weight)
    seasons, leagues, lines = table.column("season"), table.column("league"), table.lines
    competitions, home = table.column("competition"), _home(table, options)
    setting = cache(partial(_with_setting, home))
    reading: Reading[MatchLine] = Reading(notices=table.notices, knows_home=home is not None)
    reading.header, reading.date_order, reading.sheet = table.header, order, table.sheet
    reading.is_exported = table.layout.shape == "export"
    undated = []

    for row, sides, played in read_matches(table, days, is_player):
        day, clock = stamps[row] or (None, None)
        if played and day != days[row]:
            undated.append(lines[row])
        result = setting(played or DRAW, neutral[row], weights[row])
        (reading.rows if played else reading.fixtures).append(
            MatchLine(
                lines[row], days[row], clocks[row] or clock, sides, result, notes[row],
                seasons[row] or None, leagues[row] or None, competitions[row] or None,
            )
        )  # fmt: skip
        if ratings:
            given = {
                side[0]: rating
                for side, column in zip(sides, ratings, strict=True)
                if len(side) == 1 and (rating := column[row])
            }
            (reading.rows if played else reading.fixtures)[-1].ratings = given or None
    if options.lists_fixtures and table.layout.shape == "two sides":
        reading.fixture_list = fixture_list(table, reading, stamps, clocks)
    reading.notices[told:told] = column_notices(table)
    _set_problems_apart(reading, table)
    if table.passed_over:
        passed = numbered("line", table.passed_over)
        reading.notices.append(f"Passed over {passed}: a bye, or no match.")
    if order:
        reading.notices.append(f"Dates have the {_FIRST[order[0]]} first.")
    faulty = {problem.line for problem in reading.problems}
    if undated := [line for line in undated if line not in faulty]:
        filled = numbered("line", undated)
        reading.notices.append(f"Gave {filled} the nearest date above, or the first.")
    _put_in_order(reading, options)
    settle_running_totals(table, reading)
    if reading.fixtures:
        reading.notices.append(reading.skipped_fixtures)
    return reading, table


def _set_problems_apart(reading: Reading[MatchLine], table: Table[Layout]) -> None:
    """Leave in `rows` only the matches that can be trusted."""
    # A fixture's date may well be "to be arranged". A cross-table's line has other matches too.
    excused = set(table.passed_over)
    if table.layout.shape != "cross-table":
        excused.update(fixture.line for fixture in reading.fixtures)
    excused.difference_update(table.too_long)
    reading.problems = [problem for problem in table.problems if problem.line not in excused]
    bad_rows = {problem.line: table.cells_on(problem.line) for problem in reading.problems}
    reading.cells_on = lambda line: bad_rows.get(line, ())
    if bad_rows:
        reading.rows = [row for row in reading.rows if row.line not in bad_rows]
        reading.fixtures = [row for row in reading.fixtures if row.line not in bad_rows]
        table.passed_over = [line for line in table.passed_over if line not in bad_rows]


def _complain_below_bad_dates(table: Table[Layout], stamps: list[Stamp | None]) -> None:
    """A row without a date takes another's, and so cannot be read while that one is bad."""
    if not table.problems or "date" not in table.columns:
        return
    sources = [
        row
        for row, stamp in enumerate(stamps)
        if stamp is None or stamp[0] or table.lines[row] in table.too_long
    ]
    source, own = next(iter(sources), None), set(sources)
    for row in range(len(stamps)):
        if row in own:
            source = row
        elif source is not None and not (stamps[source] or (None,))[0]:
            cause = f"It has no date, and that of line {table.lines[source]} cannot be read."
            table.complain(row, cause, "date")


def _clock(cell: str) -> time | None:
    return parse_stamp(cell, None)[1] if cell[10:] and is_date(cell) else parse_clock(cell)


def _ratings(table: Table[Layout], options: ReadOptions) -> list[list[float | None]]:
    """Return each side's ratings, if the file has any and they are wanted."""
    fields = table.layout.fields
    found = [field for field in ("rating1", "rating2") if field in fields]
    if found and options.ratings:
        return [table.parsed(field, _rating) for field in ("rating1", "rating2")]
    if found:
        labels = listed(table.label(fields[field]) for field in found)
        table.notices.append(
            Words("{} takes {} as newcomers' starting ratings.", Option("ratings"), labels)
        )
    for field in found:
        table.spare[fields.pop(field)] = table.columns.pop(field)
    table.spare = dict(sorted(table.spare.items()))
    return []


def _rating(cell: str) -> float | None:
    try:
        number = parse_number(cell, may_be_thousands=True)
        return limits.RATING.check("A rating", number) if number else None
    except LadderError:
        return None


def _home(table: Table[Layout], options: ReadOptions) -> _Home | None:
    """Return who was at home, or None if neither the file nor the options say."""
    fields, family = table.layout.fields, table.layout.family
    if options.home is not None:
        return 0 if options.home == "first" else "none"
    if "home_side" in fields:
        return "as exported"
    if family not in ("home", "colour") and (family == "ranked" or "neutral" not in fields):
        return None
    if family == "plain":
        table.notices.append("player1 is at home, unless the match was neutral.")
    return 1 if table.layout.host else 0


def _with_setting(
    home: _Home | None, result: Result, neutral: bool | None, weight: float | None
) -> Result:
    if home != "as exported":
        result = result._replace(home=None if home == "none" or neutral else home)
    return result if weight is None or result.ending == "w/o" else result._replace(weight=weight)


def _weight(cell: str) -> float | None:
    return limits.WEIGHT.check("A weight", parse_number(cell)) if cell else None


def _filled_in(days: list[date | None]) -> list[date | None]:
    """People often write the date only on the first row of an evening."""
    first = next(filter(None, days), None)
    if first is None or None not in days:
        return days
    return [first := day or first for day in days]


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
