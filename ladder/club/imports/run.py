"""Importing results: compare a sheet with what it last held, and bring the club into line."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, combinations, groupby
from typing import NamedTuple, Unpack

from ladder.club.competitions.assignment import Wanted
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.club.imports import apply
from ladder.club.imports.assignment import unplaceable
from ladder.club.imports.destination import find_destination
from ladder.club.imports.names import BadRowsError, Names, problem_lines
from ladder.club.imports.new_round_robin import start_round_robin
from ladder.club.imports.options import Duplicates, FileOptions
from ladder.club.imports.plan import Plan, plan_import
from ladder.club.imports.request import Request, listing
from ladder.club.imports.row_checks import checked_rows, retired_players
from ladder.club.imports.rows import Row
from ladder.club.imports.sheet_file import Read, file_name, read_sheet, unnamed_label
from ladder.club.imports.sheets import (
    Sheet,
    add_rows,
    has_rows,
    replace_rows,
    save_sheet,
    unused_name,
)
from ladder.club.matches.same_match import hold_rival
from ladder.club.players.memberships import admit_new
from ladder.errors import LadderError, NotFoundError
from ladder.files.rows import (
    HomeChoice,
    MatchLine,
    Problem,
    Progress,
    Reading,
    ReadOptions,
    RowOrder,
    Source,
)
from ladder.inputs import When
from ladder.messages import Option, Words, on_lines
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
    create: bool = False,
    friendly: bool = False,
    progress: Progress | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[FileOptions],
) -> Imported:
    """Import a file of results: its new rows, and with `sync` its changed and removed ones."""
    name = None if source is None else clean_name(source)
    wanted = Wanted.of({"competition": competition, "friendly": friendly})
    request = Request(
        file_name(file), name, on, duplicates, sync, keep, set(new), skip_bad, add, wanted, create
    )
    request = replace(request, unnamed=unnamed_label(file))
    given = ReadOptions(**options, order=order, home=home, ratings=ratings)
    read = read_sheet(club, file, given, request, progress)
    reading = read.reading
    # An import compares the file with every row that the club remembers, so even a small one takes
    # long in a large club.
    club = replace(club, dry_run_place="copy")
    with club.acting("import", {"reason": reason, "dry_run": dry_run}) as action:
        started, founders = _start_competition(action, reading, request)
        names = Names(action)
        rows = checked_rows(action, reading, names, on)
        try:
            plan = plan_import(action, read, rows, names, request)
        except LadderError:
            if not reading.problems or skip_bad:
                raise
            plan = Plan()  # The file's own faults come before any question about it.
        sheet = plan.sheets[0] if plan.sheets else _without_rows(action, read.named)
        request, schedule, remembered = find_destination(action, reading, names, request, sheet)
        read.remembered.update(remembered)
        if schedule:
            schedule.write(action)
            action.notices += schedule.notices
        unfit = schedule.problems if schedule else []
        _leave_out_bad_rows(action, plan, read, rows, names, request, unfit)
        new_players = founders + _enrol(action, names, plan.written_rows())
        action.notices[:0] = reading.notices
        has_written = _write(action, plan, read, rows, names, request, sheet)
        has_written |= bool(started or (schedule and schedule.changed))
        said = [started, plan.summary(request.label) if rows or not schedule or plan.voids else ""]
        summary = " ".join(filter(None, [*said, schedule.summary if schedule else ""]))
        added = len(plan.new)
        first_rows = [replace(row, day=row.day or row.put_on).words for row in plan.new[:_PREVIEW]]
        counts = added, plan.known, len(reading.fixtures), new_players, first_rows
        if progress:
            action.progress = lambda done: progress("Rating", done, added)
        del plan, rows
        reading.rows.clear()  # A million rows are not needed while they are rated.
        return Imported(
            *counts, action.finish(summary) if has_written else action.unchanged(summary)
        )


def _start_competition(
    action: Action, reading: Reading[MatchLine], request: Request
) -> tuple[str, list[str]]:
    """Start the file's competition if that is asked. Say so, and name the new players."""
    if (name := request.wanted.competition) is None:
        return "", []
    try:
        find_competition(action, name)
    except NotFoundError as error:
        if request.create:
            return start_round_robin(action, name, reading, request.add)
        remedy = Words("{} starts it from this file, as a round robin.", Option("create"))
        raise NotFoundError(error.message, remedy, field=error.field) from None
    return "", []


def _without_rows(action: Action, sheet: Sheet | None) -> Sheet | None:
    """Return a sheet if it has had only fixtures, by which it cannot be recognised."""
    return None if sheet is None or has_rows(action, sheet) else sheet


def _leave_out_bad_rows(
    action: Action,
    plan: Plan,
    read: Read,
    rows: list[Row],
    names: Names,
    request: Request,
    unfit: list[Problem],
) -> None:
    """Check the rows that would be written. The others are on file, and need no checking."""
    reading, written = read.reading, plan.written_rows()
    problems = [*unfit, *retired_players(action, written, names)]
    problems += _doubtful_names(
        written, names, request, plan.replaced_players, not request.skip_bad
    )
    # A correction may open a fixture for a new row, or send another side to a cup's next round.
    bad_lines = {problem.line for problem in problems}
    problems += apply.follow_changes(action, plan, names, bad_lines)
    unfit_lines = {problem.line for problem in unfit}
    new = [row for row in plan.new if row.line not in unfit_lines] if unfit else plan.new
    problems += unplaceable(action, new, reading, names, request)
    if (problems or reading.problems) and not request.skip_bad:
        may_skip = bool(rows or reading.fixtures) and not reading.has_other_reading
        raise BadRowsError(reading.problems + problems, reading.notices, may_skip=may_skip)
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
    action: Action,
    plan: Plan,
    read: Read,
    rows: list[Row],
    names: Names,
    request: Request,
    sheet: Sheet | None,
) -> bool:
    """Carry a plan out, and say whether there was anything to write."""
    own_league = action.league
    if problems := apply.follow_changes(action, plan, names):
        raise BadRowsError(problems, read.reading.notices)
    plan.confirmed = apply.confirm_entries(action, plan.on_file.same, request.on, request.wanted)
    for entry in plan.on_file.open_rivals:
        hold_rival(action, entry)
    by_league = sorted(plan.new, key=lambda row: row.league)
    runs = [list(run) for _, run in groupby(by_league, lambda row: row.league)]
    for new in runs:
        action.league = action.in_league(new[0].league).league
        apply.start_seasons(action, read.reading, rows, new)
        apply.give_ratings(action, read.reading, new)
        apply.add_new(action, new, read.reading, request)
    action.league = own_league
    if plan.followed:
        action.notices.append(on_lines("The club now follows these rows:", *listing(plan.followed)))
    action.notices += plan.said
    if plan.new and (put_on := plan.new[0].put_on):
        action.notices.append(f"The file has no dates, so its matches go on {put_on}.")

    remembered = list(plan.rows.values())
    is_read_anew = sheet is not None and sheet.reading not in (None, read.remembered)
    is_new_list = sheet is None and bool(read.remembered.get("fixtures"))
    if not (runs or remembered or is_read_anew or is_new_list):
        return False
    name = sheet.name if sheet else request.source or unused_name(action, request.label)
    file = request.file or (sheet.file if sheet else None)
    sheet_id = save_sheet(action, sheet, name, file, read.remembered)
    replace_rows(action, [sheet_id, *(each.id for each in plan.sheets[1:])], remembered)
    for new in runs:
        add_rows(action, sheet_id, new)
    return True
