"""Reading a file of results, in any format and shape. The package's docstring lists the steps."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, time
from functools import cache, partial
from itertools import islice, pairwise
from operator import attrgetter
from typing import Literal

from ladder.errors import LadderError
from ladder.files.read import fixture_lists, score_conventions
from ladder.files.read.dates import (
    AmbiguousDateOrderError,
    DayAndTime,
    detect_date_order,
    parse_clock,
    parse_day_and_time,
)
from ladder.files.read.formats.sources import OpenedFile, open_file
from ladder.files.read.labels import read_labels, take_lines
from ladder.files.read.shapes.detection import READERS, detect_by_cells, detect_by_headers
from ladder.files.read.shapes.unknown_headers import NoHeaderError, refuse_unknown_headers
from ladder.files.read.suggestions import AmbiguousFileError, working_remedies
from ladder.files.read.tables import Table, read_table
from ladder.files.read.unused_columns import review_unused_columns
from ladder.files.read.values import is_date, parse_flag, parse_number
from ladder.files.rows import (
    MatchLine,
    NoResultsError,
    NumberedRow,
    ParsedFile,
    Problem,
    Progress,
    ReadOptions,
    Sheet,
    Source,
)
from ladder.files.sides import IsPlayer
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.rating.results import DRAW, Result
from ladder.text import clean_note, listed, name_key, numbered

_HomeSide = Literal[0, 1, "none", "as exported"]
_TRIAL_ROWS = 2000
_FIRST_IN_DATE = {"dmy": "day", "mdy": "month", "ymd": "year"}


def read_results(
    source: Source, options: ReadOptions, is_player: IsPlayer, progress: Progress | None = None
) -> ParsedFile[MatchLine]:
    """Read the matches in a file. A refusal or a problem names the options that would fix it."""
    opened = open_file(source, options)
    trial_read = partial(_trial_read, opened, is_player)
    try:
        parsed, table = _read(opened, options, is_player, progress)
        _follow_labels(parsed, table, partial(_read, opened, is_player=is_player), options)
    except AmbiguousFileError as error:
        refusal = NoResultsError if isinstance(error, NoHeaderError) else LadderError
        remedies = working_remedies(error.suggestions, options, trial_read)
        raise refusal(error.message, *remedies, code=error.code) from None
    for index, (line, cause) in enumerate(parsed.problems):
        if remedies := working_remedies(table.suggestions.pop(line, ()), options, trial_read, line):
            parsed.problems[index] = Problem(line, Message(cause, *remedies))
            parsed.has_suggestions = True
    parsed.report = opened.report
    return parsed


def _follow_labels(
    parsed: ParsedFile[MatchLine],
    table: Table,
    read: Callable[[ReadOptions], tuple[ParsedFile[MatchLine], Table]],
    options: ReadOptions,
) -> None:
    """Read again the rows whose label has the other score win than the league does."""
    usual, cells = options.lowest_wins, table.cells.get("label", ())
    labels = {cell for cell in set(cells) if options.by_label.get(name_key(cell), usual) != usual}
    if labels:
        lines = {line for line, cell in zip(table.lines, cells, strict=True) if cell in labels}
        other, _ = read(replace(options, lowest_wins=not usual))
        take_lines(parsed, other, lines.__contains__)
        names, wins = listed(sorted(labels), most=10), "highest" if usual else "lowest"
        parsed.notices.append(f"Under {names}, the {wins} score wins.")


def _trial_read(
    opened: OpenedFile, is_player: IsPlayer, options: ReadOptions
) -> ParsedFile[MatchLine]:
    """Read the start of a file, to see what some options would give."""

    def start(sheet: Sheet) -> Iterable[NumberedRow]:
        return islice(sheet.rows(), _TRIAL_ROWS)

    sheets = [sheet._replace(rows=partial(start, sheet)) for sheet in opened.sheets]
    shortened = opened._replace(sheets=sheets)
    try:
        return _read(shortened, options, is_player)[0]
    except AmbiguousDateOrderError:
        # The person will be asked for the date order next. Until then, no day can be shown.
        parsed = _read(shortened, replace(options, date_order="dmy"), is_player)[0]
        parsed.rows = [replace(match, day=None) for match in parsed.rows]
        return parsed


def _read(
    opened: OpenedFile, options: ReadOptions, is_player: IsPlayer, progress: Progress | None = None
) -> tuple[ParsedFile[MatchLine], Table]:
    columns, convention = score_conventions.extract_convention(options.columns)
    options = replace(options, columns=columns)
    detectors = detect_by_headers, detect_by_cells
    table = read_table(opened, options, detectors, refuse_unknown_headers, progress)
    table.is_player = is_player
    # The notices about columns come next, but are known only once the rows have been read.
    after_opening = len(table.notices)

    fixture_lists.simplify_exported_list(table)
    review_unused_columns(table)
    if options.lists_fixtures and not table.layout.has_results:
        fixture_lists.check_has_no_results(table)
    score_conventions.set_convention(table, convention)
    parsed, undated_lines = _parse_rows(table)

    parsed.notices[after_opening:after_opening] = table.column_notices()
    _separate_bad_rows(parsed, table)
    if table.skipped_lines and not opened.report:
        skipped = numbered("line", table.skipped_lines)
        parsed.notices.append(f"Passed over {skipped}: a bye, or no match.")
    if parsed.date_order:
        parsed.notices.append(f"Dates have the {_FIRST_IN_DATE[parsed.date_order]} first.")
    bad_lines = {problem.line for problem in parsed.problems}
    if undated_lines := [line for line in undated_lines if line not in bad_lines]:
        undated = numbered("line", undated_lines)
        parsed.notices.append(f"Gave {undated} the nearest date above, or the first.")
    _sort_oldest_first(parsed, options)
    score_conventions.resolve_running_totals(table, parsed)
    if parsed.fixtures:
        parsed.notices.append(parsed.skipped_fixtures)
    return parsed, table


def _parse_rows(table: Table) -> tuple[ParsedFile[MatchLine], list[int]]:
    """Return a table's matches with their details, and the lines that took another's date."""
    options, ratings = table.options, _read_ratings(table)
    order = detect_date_order(
        set(table.cells_of("date")), options.date_order, options.usual_date_order
    )
    stamps = table.parse("date", lambda cell: parse_day_and_time(cell, order))
    days = table.days = _fill_missing_days([stamp and stamp[0] for stamp in stamps])
    _reject_rows_below_bad_dates(table, stamps)
    clocks, notes = table.parse("time", _parse_time), table.parse("note", clean_note)
    neutral, weights = table.parse("neutral", parse_flag), table.parse("weight", _parse_weight)
    seasons, leagues, competitions = map(table.cells_of, ("season", "league", "competition"))
    home, labels = _home_side(table), read_labels(table)
    with_home_and_weight = cache(partial(_with_home_and_weight, home))
    parsed: ParsedFile[MatchLine] = ParsedFile(
        notices=table.notices,
        knows_home=home is not None,
        is_exported=table.layout.shape == "export",
        has_labels=labels is not None,
        header=table.header,
        date_order=order,
        sheet=table.sheet.name,
    )
    undated_lines = []

    for row, sides, result in READERS[table.layout.shape](table):
        own_day, clock = stamps[row] or (None, None)
        match = MatchLine(
            table.lines[row],
            days[row],
            clocks[row] or clock,
            sides,
            with_home_and_weight(result or DRAW, neutral[row], weights[row]),
            notes[row],
            seasons[row] or None,
            leagues[row] or None,
            competitions[row] or None,
            labels[row] if labels else None,
        )
        if ratings:
            match.ratings = {
                side[0]: rating
                for side, side_ratings in zip(sides, ratings, strict=True)
                if len(side) == 1 and (rating := side_ratings[row])
            } or None
        (parsed.rows if result else parsed.fixtures).append(match)
        if result and own_day != match.day:
            undated_lines.append(match.line)
    if options.lists_fixtures and table.layout.shape == "two sides":
        parsed.fixture_list = fixture_lists.read_fixture_list(table, parsed, stamps, clocks)
    return parsed, undated_lines


def _separate_bad_rows(parsed: ParsedFile[MatchLine], table: Table) -> None:
    """Copy the table's problems to `parsed`, and remove the matches on those lines."""
    # A fixture's date may well be "to be arranged". A cross-table's line has other matches too.
    excused = set(table.skipped_lines)
    if table.layout.shape != "cross-table":
        excused.update(fixture.line for fixture in parsed.fixtures)
    excused.difference_update(table.overlong_lines)
    parsed.problems = [problem for problem in table.problems if problem.line not in excused]
    bad_rows = {problem.line: table.cells_on(problem.line) for problem in parsed.problems}
    parsed.cells_on = lambda line: bad_rows.get(line, ())
    if bad_rows:
        parsed.rows = [match for match in parsed.rows if match.line not in bad_rows]
        parsed.fixtures = [match for match in parsed.fixtures if match.line not in bad_rows]
        table.skipped_lines = [line for line in table.skipped_lines if line not in bad_rows]


def _fill_missing_days(days: list[date | None]) -> list[date | None]:
    """Give a row without a day the one above, since people date only an evening's first row."""
    latest = next(filter(None, days), None)
    if latest is None or None not in days:
        return days
    return [latest := day or latest for day in days]


def _reject_rows_below_bad_dates(table: Table, stamps: list[DayAndTime | None]) -> None:
    """Note a problem in each row that has no date and would take one that cannot be read."""
    if not table.problems or "date" not in table.cells:
        return
    dated_rows = {
        row
        for row, stamp in enumerate(stamps)
        if stamp is None or stamp[0] or table.lines[row] in table.overlong_lines
    }
    source = min(dated_rows, default=None)
    for row in range(len(stamps)):
        if row in dated_rows:
            source = row
        elif source is not None and not (stamps[source] or (None,))[0]:
            cause = f"It has no date, and that of line {table.lines[source]} cannot be read."
            table.add_problem(row, cause, "date")


def _parse_time(cell: str) -> time | None:
    return parse_day_and_time(cell, None)[1] if cell[10:] and is_date(cell) else parse_clock(cell)


def _parse_weight(cell: str) -> float | None:
    return limits.WEIGHT.check("A weight", parse_number(cell)) if cell else None


def _read_ratings(table: Table) -> list[list[float | None]]:
    """Return each side's ratings, if the file has any and they are wanted."""
    fields = [field for field in ("rating1", "rating2") if field in table.layout.fields]
    if fields and table.options.ratings:
        return [table.parse(field, _rating_or_none) for field in ("rating1", "rating2")]
    if fields:
        labels = listed(table.label(table.layout.fields[field]) for field in fields)
        table.notices.append(
            Words("{} takes {} as newcomers' starting ratings.", Option("ratings"), labels)
        )
    for field in fields:
        table.remove_field(field)
    table.unused = dict(sorted(table.unused.items()))
    return []


def _rating_or_none(cell: str) -> float | None:
    try:
        number = parse_number(cell, may_be_thousands=True)
        return limits.RATING.check("A rating", number) if number else None
    except LadderError:
        return None


def _home_side(table: Table) -> _HomeSide | None:
    """Return who was at home, or None if neither the file nor the options say."""
    fields, family = table.layout.fields, table.layout.family
    if table.options.home is not None:
        return 0 if table.options.home == "first" else "none"
    if "home_side" in fields:
        return "as exported"
    if family == "ranked" or (family == "plain" and "neutral" not in fields):
        return None
    if family == "plain":
        table.notices.append("player1 is at home, unless the match was neutral.")
    return 1 if table.layout.home_side else 0


def _with_home_and_weight(
    home: _HomeSide | None, result: Result, neutral: bool | None, weight: float | None
) -> Result:
    if home != "as exported":
        result = result._replace(home=None if home == "none" or neutral else home)
    return result if weight is None or result.ending == "w/o" else result._replace(weight=weight)


def _sort_oldest_first(parsed: ParsedFile[MatchLine], options: ReadOptions) -> None:
    days = [match.day for match in parsed.rows if match.day]
    falls = any(above > below for above, below in pairwise(days))
    rises = any(above < below for above, below in pairwise(days))
    if options.order == "newest" or (options.order is None and falls and not rises):
        parsed.rows.reverse()
        parsed.is_newest_first = True
        parsed.notices.append("The file is newest first, so it was read from the bottom up.")
    elif falls:
        parsed.notices.append("The rows were not in order of date, and were sorted.")
    if len(days) == len(parsed.rows) and (falls or options.order == "newest"):
        parsed.rows.sort(key=attrgetter("day"))
