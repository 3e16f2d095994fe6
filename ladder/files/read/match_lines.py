"""Reading a table's matches in one given way, each with its date, note and other details."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date, time
from functools import cache, partial
from operator import attrgetter, gt, lt
from typing import Literal

from ladder.errors import LadderError
from ladder.files.read import score_conventions
from ladder.files.read.dates import DayAndTime, detect_date_order, parse_clock, parse_day_and_time
from ladder.files.read.grids import Grid
from ladder.files.read.labels import read_labels
from ladder.files.read.layout import OpenQuestionError
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import fixture_lists
from ladder.files.read.shapes.detection import READERS, lay_out
from ladder.files.read.tables import Table, column_notices
from ladder.files.read.unused_columns import review_unused_columns
from ladder.files.read.values import is_date, parse_flag, parse_number
from ladder.files.read.vocabulary import COMMON_HEADERS
from ladder.files.rows import DateOrder, MatchLine, ParsedFile, ReadOptions
from ladder.files.sides import IsPlayer
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.rating.results import DRAW, Result
from ladder.text import clean_note, listed, numbered

_HomeSide = Literal[0, 1, "none", "as exported"]
_FIRST_IN_DATE = {"dmy": "day", "mdy": "month", "ymd": "year"}


def lay_tables(
    grid: Grid, options: ReadOptions, is_player: IsPlayer, inferred: Collection[str]
) -> list[Table]:
    """Return a table for each match in a row. No person has chosen the `inferred` fields."""
    tables, matches = [], _matches_in_a_row(options.columns)
    options = replace(options, lists_fixtures=options.lists_fixtures and len(matches) == 1)
    for columns in matches:
        sample = Sample(grid, replace(options, columns=columns), is_player)
        if (layout := lay_out(sample)) is None:
            raise OpenQuestionError("Those columns do not give two sides and a result.")
        layout.chosen_fields = {*layout.chosen_fields} - {*inferred}
        tables.append(Table(grid, layout, sample.options, is_player))
    return tables


def _matches_in_a_row(columns: Mapping[str, str]) -> list[dict[str, str]]:
    """Split the fields among a row's matches. `2:player1` is the `player1` of its second."""
    matches: defaultdict[str, dict[str, str]] = defaultdict(dict, {"": {}})
    shared: dict[str, str] = {}
    for field, column in columns.items():
        number, _, own = field.rpartition(":")
        is_shared = field in COMMON_HEADERS or field.startswith("ignore") or not column
        (shared if is_shared else matches[number])[own] = column
    every = [column for match in matches.values() for column in match.values()]
    # Each match ignores the others' columns, under numbers that a person would not have used.
    return [
        shared
        | match
        | {f"ignore{n}": c for n, c in enumerate(every, 1000) if c not in match.values()}
        for match in matches.values()
    ]


def read_matches(tables: list[Table], is_trial: bool = False) -> ParsedFile[MatchLine]:
    """Read the matches, oldest first. A trial has only the problems of sides and results."""
    first = tables[0]
    parsed: ParsedFile[MatchLine] = ParsedFile(header=first.header, sheet=first.grid.sheet.name)
    undated_lines = []
    for table in tables:
        table.is_trial = is_trial
        fixture_lists.simplify_exported_list(table)
        review_unused_columns(table)
        score_conventions.set_convention(table)
        undated_lines += _add_rows(table, parsed)
    if tables[1:]:
        parsed.rows.sort(key=attrgetter("line"))
        first.notices.append(f"Each row holds up to {len(tables)} matches, side by side.")
    parsed.notices = [*first.grid.notices, *column_notices(tables), *first.notices]

    bad_rows = {
        line: [cell for table in tables for cell in table.cells_on(line)]
        for line in {problem.line for problem in parsed.problems}
    }
    parsed.cells_on = lambda line: bad_rows.get(line, ())
    if bad_rows:
        parsed.rows = [match for match in parsed.rows if match.line not in bad_rows]
        parsed.fixtures = [match for match in parsed.fixtures if match.line not in bad_rows]
    skipped = set.intersection(*(set(table.skipped_lines) for table in tables)) - bad_rows.keys()
    if skipped and first.grid.sheet.file_kind != "trf":
        lines = numbered("line", sorted(skipped))
        parsed.notices.append(f"Passed over {lines}: a bye, or no match.")
    if parsed.date_order:
        parsed.notices.append(f"Dates have the {_FIRST_IN_DATE[parsed.date_order]} first.")
    if undated := sorted(set(undated_lines) - bad_rows.keys()):
        lines = numbered("line", undated)
        parsed.notices.append(f"Gave {lines} the nearest date above, or the first.")
    _sort_oldest_first(parsed, first.options)
    score_conventions.resolve_running_totals(first, parsed)
    if parsed.fixtures:
        parsed.notices.append(parsed.skipped_fixtures)
    return parsed


def _add_rows(table: Table, parsed: ParsedFile[MatchLine]) -> list[int]:
    """Add a table's matches and problems, and return the lines that took another's date."""
    ratings, (order, is_order_known) = _read_ratings(table), _date_order(table)
    stamps = table.parse("date", lambda cell: parse_day_and_time(cell, order))
    days = table.days = _fill_missing_days([stamp and stamp[0] for stamp in stamps])
    _reject_rows_below_bad_dates(table, stamps)
    clocks, notes = table.parse("time", _parse_time), table.parse("note", clean_note)
    neutral, weights = table.parse("neutral", parse_flag), table.parse("weight", _parse_weight)
    seasons, leagues, competitions = map(table.cells_of, ("season", "league", "competition"))
    home, labels = _home_side(table), read_labels(table)
    with_home_and_weight = cache(partial(_with_home_and_weight, home))
    parsed.knows_home, parsed.has_labels = home is not None, labels is not None
    parsed.is_exported, parsed.date_order = table.layout.shape == "export", order
    if table.is_trial:
        del table.problems[len(table.grid.overlong_lines) :]
        days = days if is_order_known else [None] * len(days)
    undated_lines, fixtures = [], list[MatchLine]()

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
        (parsed.rows if result else fixtures).append(match)
        if result and own_day != match.day:
            undated_lines.append(match.line)
    parsed.fixtures += fixtures
    if table.options.lists_fixtures and table.layout.shape == "two sides":
        parsed.fixture_list = fixture_lists.read_fixture_list(table, parsed, stamps, clocks)
    # A fixture's date may well be "to be arranged". A cross-table's line has other matches too.
    excused = set(table.skipped_lines)
    if table.layout.shape != "cross-table":
        excused.update(fixture.line for fixture in fixtures)
    excused.difference_update(table.grid.overlong_lines)
    parsed.problems += [problem for problem in table.problems if problem.line not in excused]
    parsed.unknown_statuses = dict(table.unknown_statuses)
    parsed.statuses = set(table.cells.get("status", ()))
    return undated_lines


def _date_order(table: Table) -> tuple[DateOrder | None, bool]:
    """Return the order of day and month, and whether it is known. A trial need not know it."""
    options, cells = table.options, set(table.cells_of("date"))
    try:
        return detect_date_order(cells, options.date_order, options.usual_date_order), True
    except LadderError:
        if table.is_trial:
            return "dmy", False
        raise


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
        if stamp is None or stamp[0] or table.lines[row] in table.grid.overlong_lines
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
        table.notices.append("Side 1 is at home, unless the match was neutral.")
    return 1 if table.layout.home_side else 0


def _with_home_and_weight(
    home: _HomeSide | None, result: Result, neutral: bool | None, weight: float | None
) -> Result:
    if home != "as exported":
        result = result._replace(home=None if home == "none" or neutral else home)
    return result if weight is None or result.ending == "w/o" else result._replace(weight=weight)


def _sort_oldest_first(parsed: ParsedFile[MatchLine], options: ReadOptions) -> None:
    days = [match.day for match in parsed.rows if match.day]
    falls, rises = any(map(gt, days, days[1:])), any(map(lt, days, days[1:]))
    if options.order == "newest" or (options.order is None and falls and not rises):
        parsed.rows.reverse()
        parsed.is_newest_first = True
        parsed.notices.append("The file is newest first, so it was read from the bottom up.")
    elif falls:
        parsed.notices.append("The rows were not in order of date, and were sorted.")
    if len(days) == len(parsed.rows) and (falls or options.order == "newest"):
        parsed.rows.sort(key=attrgetter("day"))
