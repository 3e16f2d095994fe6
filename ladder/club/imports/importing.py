"""Importing results: compare a sheet with what it last held, and bring the club into line."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, combinations, groupby
from typing import NamedTuple, Unpack

from ladder.club.competitions.finding import find_competition
from ladder.club.competitions.placing import Wanted
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.club.imports import applying
from ladder.club.imports.checking import check_venues, checked_rows, retired_players
from ladder.club.imports.names import BadRowsError, FileOptions, Names, problem_lines
from ladder.club.imports.placing import place_rows, unplaceable
from ladder.club.imports.planning import Plan, plan_import
from ladder.club.imports.reading import Read, file_name, read_sheet
from ladder.club.imports.request import Duplicates, Request, listing
from ladder.club.imports.rows import Row
from ladder.club.imports.sheets import (
    add_rows,
    remember_file,
    replace_rows,
    save_sheet,
    unused_name,
)
from ladder.club.matches.claims import set_status
from ladder.club.matches.same_match import hold_rival
from ladder.club.players.memberships import admit_new
from ladder.files.rows import HomeChoice, Problem, Progress, ReadOptions, RowOrder, Source
from ladder.inputs import When
from ladder.messages import on_lines
from ladder.rating.events import players_in
from ladder.text import clean_name, counted

_PREVIEW = 5


class Imported(NamedTuple):
    """What an import did. `first_rows` gives the first new matches in words."""

    added: int
    already_on_file: int
    unplayed: int
    new_players: list[str]
    first_rows: list[str]
    receipt: Receipt


def import_results(
    club: Session,
    file: Source,
    *,
    source: str | None = None,
    sync: bool = False,
    keep: bool = False,
    new: Collection[int] = (),
    duplicates: Duplicates | None = None,
    skip_bad: bool = False,
    on: When | None = None,
    order: RowOrder | None = None,
    home: HomeChoice | None = None,
    ratings: bool = False,
    add: bool = False,
    competition: str | None = None,
    friendly: bool = False,
    progress: Progress | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[FileOptions],
) -> Imported:
    """Import a file of results: its new rows, and with `sync` its changed and removed ones.

    `file` is a path or a binary stream, and `source` names the sheet that it is a version of.
    `keep` adds the new rows and leaves the club's matches as they are. `new` lists lines that hold
    new matches. `duplicates` is "skip" if doubtful rows are on file, or "add" if every row is new.
    `skip_bad` leaves bad rows out, and `add` takes new names that look like known players'.
    New matches fill their challenges, unless each is a `friendly`, or all go in a `competition`.

    `on` dates a file without dates. `order` says whether the "oldest" or "newest" match is first,
    and `home` whether the "first" side or "none" was at home. `ratings` takes the file's ratings
    as newcomers' starting ratings. `progress` is called with the stage, rows done and their total.

    `columns` gives fields their columns, as in {"winner": "B"}, and `header` is False if the first
    row is a match. `date_order` is "dmy", "mdy" or "ymd". `sheet` chooses a workbook's sheet, and
    `encoding` names a text file's.
    """
    name = None if source is None else clean_name(source)
    wanted = Wanted.of({"competition": competition, "friendly": friendly})
    request = Request(
        file_name(file), name, on, duplicates, sync, keep, set(new), skip_bad, add, wanted
    )
    given = ReadOptions(**options, order=order, home=home, ratings=ratings)
    read = read_sheet(club, file, given, request, progress)
    reading = read.reading
    with club.acting("import", {"reason": reason, "dry_run": dry_run}) as action:
        if competition is not None:
            find_competition(action, competition)
        names = Names(action)
        rows = checked_rows(action, reading, names, on)
        if reading.problems and not skip_bad:
            _refuse_bad_rows(read, rows, names, request)
        plan = plan_import(action, read, rows, names, request)
        _leave_out_bad_rows(action, plan, read, names, request)
        check_venues(action, plan.new, reading)
        new_players = _enrol(action, names, plan.written_rows())
        action.notices[:0] = reading.notices
        has_written = _write(action, plan, read, rows, names, request)
        remember_file(action, request.file)
        summary, added = plan.summary(request.label), len(plan.new)
        first_rows = [replace(row, day=row.day or row.put_on).words for row in plan.new[:_PREVIEW]]
        counts = added, plan.known, len(reading.fixtures), new_players, first_rows
        if progress:
            action.progress = lambda done: progress("Rating", done, added)
        del plan, rows
        reading.rows.clear()  # A million rows are not needed while they are rated.
        return Imported(
            *counts, action.finish(summary) if has_written else action.unchanged(summary)
        )


def _refuse_bad_rows(read: Read, rows: list[Row], names: Names, request: Request) -> None:
    """List the file's own faults, and with them the new names that are in doubt."""
    reading = read.reading
    doubts = _doubtful_names(rows, names, request, replaced=set(), first_only=True)
    may_skip = bool(rows) and not reading.has_other_reading
    raise BadRowsError(reading.problems + doubts, reading.notices, may_skip=may_skip)


def _leave_out_bad_rows(
    action: Action, plan: Plan, read: Read, names: Names, request: Request
) -> None:
    """Check the rows that would be written. The others are on file, and need no checking."""
    reading, written = read.reading, plan.written_rows()
    problems = list(retired_players(action, written, names))
    problems += unplaceable(action, plan.new, reading, names, request)
    problems += _doubtful_names(
        written, names, request, plan.replaced_players, not request.skip_bad
    )
    if problems and not request.skip_bad:
        raise BadRowsError(problems, reading.notices, may_skip=True)
    plan.leave_out({problem.line for problem in problems})
    if problems := sorted({*reading.problems, *problems}):
        count = counted(len({problem.line for problem in problems}), "bad row")
        head = f"Left out {count}. A later import takes those that are mended:"
        action.notices.append(on_lines(head, *problem_lines(problems)))


def _doubtful_names(
    rows: Sequence[Row], names: Names, request: Request, replaced: set[int], first_only: bool
) -> list[Problem]:
    def have_met(players: Collection[int]) -> set[frozenset[int]]:
        present = ([each for each in players_in(row.sides) if each in players] for row in rows)
        return {frozenset(pair) for each in present for pair in combinations(each, 2)}

    doubts = names.review(_players(rows), request.add, have_met, replaced)
    problems = []
    for row in rows if doubts else ():
        for player in doubts.keys() & players_in(row.sides):
            problems.append(Problem(row.line, doubts.pop(player) if first_only else doubts[player]))
    return problems


def _players(rows: Sequence[Row]) -> list[int]:
    return players_in(dict.fromkeys(chain.from_iterable(row.sides for row in rows)))


def _enrol(action: Action, names: Names, rows: Sequence[Row]) -> list[str]:
    """Add the rows' new players to the leagues in which they play, and return their names."""
    added = names.enrol(_players(rows))
    for row in rows if names.has_renumbered else ():
        row.renumber(names.sides(row.names))
    new = set(map(names.id, added))
    for league in sorted({row.league for row in rows}) if new else ():
        theirs = _players([row for row in rows if row.league == league])
        admit_new(action, league, sorted(new.intersection(theirs)))
    return added


def _write(
    action: Action, plan: Plan, read: Read, rows: list[Row], names: Names, request: Request
) -> bool:
    """Carry a plan out, and say whether there was anything to write."""
    own_league = action.league
    for stored, row, old in plan.edits:
        applying.follow_row(action, stored, row, old, names)
    for stored in plan.voids:
        set_status(action, stored, "void")
    for stored in plan.returned:
        set_status(action, stored, "counted")
    plan.confirmed = applying.confirm_entries(action, plan.on_file.same, request.on, request.wanted)
    for entry in plan.on_file.open_rivals:
        hold_rival(action, entry)
    by_league = sorted(plan.new, key=lambda row: row.league)
    runs = [list(run) for _, run in groupby(by_league, lambda row: row.league)]
    for new in runs:
        action.league = action.in_league(new[0].league).league
        applying.start_seasons(action, read.reading, rows, new)
        applying.give_ratings(action, read.reading, new)
        place_rows(action, new, applying.add_new(action, new, request.on), read.reading, request)
    action.league = own_league
    if plan.followed:
        action.notices.append(on_lines("The club now follows these rows:", *listing(plan.followed)))
    action.notices += plan.said
    if plan.new and (put_on := plan.new[0].put_on):
        action.notices.append(f"The file has no dates, so its matches go on {put_on}.")

    sheet = plan.sheets[0] if plan.sheets else None
    remembered = list(plan.rows.values())
    is_read_anew = sheet is not None and sheet.reading not in (None, read.remembered)
    if not (runs or remembered or is_read_anew):
        return False
    name = sheet.name if sheet else request.source or unused_name(action, request.label)
    file = request.file or (sheet.file if sheet else None)
    sheet_id = save_sheet(action, sheet, name, file, read.remembered)
    replace_rows(action, [sheet_id, *(each.id for each in plan.sheets[1:])], remembered)
    for new in runs:
        add_rows(action, sheet_id, new)
    return True
