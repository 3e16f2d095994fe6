"""Importing results: compare a sheet with what it last held, and bring the club into line."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby
from operator import attrgetter
from typing import Unpack

from ladder.club.competitions.assignment import CompetitionChoice
from ladder.club.competitions.steps import is_for_squads
from ladder.club.core.action import Action
from ladder.club.core.session import Session
from ladder.club.imports import apply
from ladder.club.imports.assignment import place_rows
from ladder.club.imports.destination import find_destination, finish_report, start_competition
from ladder.club.imports.forgotten_names import rename_forgotten
from ladder.club.imports.names import BadRowsError, PlayerNames, problem_lines
from ladder.club.imports.options import Duplicates, FileAction, FileOptions
from ladder.club.imports.planning.plan import Plan
from ladder.club.imports.planning.planner import plan_import
from ladder.club.imports.request import Imported, ImportRequest, UndatedNotice, listing
from ladder.club.imports.row_checks import checked_rows, retired_players
from ladder.club.imports.rows import Row, players_of
from ladder.club.imports.sheet_file import (
    SheetFile,
    file_name,
    read_sheet,
    rereadable,
    source_label,
)
from ladder.club.imports.sheets import (
    Sheet,
    add_rows,
    has_rows,
    replace_rows,
    save_sheet,
    unused_name,
)
from ladder.club.imports.starts import write_starts
from ladder.club.imports.statuses import (
    ask_about_statuses,
    checked_statuses,
    notice_unused_statuses,
)
from ladder.club.players.new_players import add_memberships
from ladder.errors import LadderError
from ladder.files.rows import (
    HomeChoice,
    MatchLine,
    ParsedFile,
    Problem,
    Progress,
    ReadOptions,
    RowOrder,
    Source,
)
from ladder.inputs import ActionOptions, When, take_action_options
from ladder.messages import Option, Words, join_lines
from ladder.rating.events import players_in
from ladder.store.models import Player
from ladder.store.previews import preview
from ladder.text import clean_name, counted, find_named, numbered

_PREVIEW = 5
_FEW_ROWS = 1000
"""The dry run of a longer file would run out of time in place, so it starts on a copy."""


def import_results(
    club: Session,
    file: Source,
    *,
    source: str | None = None,
    sync: bool = False,
    keep: bool = False,
    rolling: bool | None = None,
    force: bool = False,
    new: Collection[int] = (),
    duplicates: Duplicates | None = None,
    skip_bad: bool = False,
    on: When | None = None,
    order: RowOrder | None = None,
    home: HomeChoice | None = None,
    me: str | None = None,
    statuses: Mapping[str, str] | None = None,
    ratings: bool = False,
    add: bool = False,
    competition: str | None = None,
    create: bool = False,
    friendly: bool = False,
    progress: Progress | None = None,
    **options: Unpack[FileAction],
) -> Imported:
    """Import a file of results: its new rows, and with `sync` its changed and removed ones."""
    name = None if source is None else clean_name(source)
    choice = CompetitionChoice.of({"competition": competition, "friendly": friendly})
    label, new = source_label(file), set(new)
    request = ImportRequest(
        file_name(file), label, name, on, duplicates, sync, keep, new, skip_bad, add, choice, create
    )
    request = replace(request, rolling=rolling, force=force)
    acting = take_action_options(options)
    how: FileOptions = options
    given = ReadOptions(**how, order=order, home=home, ratings=ratings)
    given = replace(given, me=me and clean_name(me), statuses=checked_statuses(statuses or {}))
    if _is_for_squads(club, competition):
        from ladder.club.imports.cards import import_cards, read_cards_file

        file, rubbers = read_cards_file(club, file, given)
        if rubbers:
            return import_cards(club, rubbers, request, acting)
    if not acting.get("dry_run"):
        return _import_sheet(club, file, given, request, acting, progress)
    # A slow dry run reads the file a second time, which a stream does not allow.
    content = rereadable(file)
    return preview(
        lambda place: _import_sheet(
            replace(club, dry_run_place=place), content, given, request, acting, progress
        )
    )


def _import_sheet(
    club: Session,
    file: Source,
    given: ReadOptions,
    request: ImportRequest,
    acting: ActionOptions,
    progress: Progress | None,
) -> Imported:
    sheet_file, skip_bad = read_sheet(club, file, given, request, progress), request.skip_bad
    reading = sheet_file.reading
    notice_unused_statuses(reading, given.statuses)
    if not skip_bad:
        ask_about_statuses(reading)
    if len(reading.rows) > _FEW_ROWS:
        club = replace(club, dry_run_place="copy")
    with club.with_content(reading.rows).acting("import", acting) as action:
        rename_forgotten(action, reading)
        started, new_players = start_competition(action, reading, request)
        names = PlayerNames(action)
        rows = checked_rows(action, reading, names, request.on)
        _check_new_lines(request, rows)
        try:
            plan = plan_import(action, sheet_file, rows, names, request)
        except LadderError:
            if not reading.problems or skip_bad:
                raise
            plan = Plan()  # The file's own faults come before any question about it.
        sheet = plan.sheets[0] if plan.sheets else sheet_file.named
        # A sheet that has held only fixtures is known by its name, as no result could identify it.
        if sheet and not plan.sheets and has_rows(action, sheet):
            sheet = None
        request, schedule, remembered = find_destination(action, reading, names, request, sheet)
        sheet_file.remembered.update(remembered)
        if schedule:
            schedule.write()
            action.notices += schedule.notices

        fixture_problems = schedule.problems if schedule else []
        problems = _check_and_correct(action, plan, reading, names, request, fixture_problems)
        if problems and not skip_bad:
            may_skip = bool(rows or reading.fixtures) and reading.may_skip
            raise BadRowsError(
                problems, reading.notices, may_skip=may_skip, choices=reading.choices
            )
        _notice_bad_rows(action, problems)
        new_players += _add_players(action, names, plan.written_rows())
        action.notices[:0] = reading.notices
        write_starts(action, plan, sheet_file, rows, request)
        # The rows now hold all that is still needed of a line, but for the competition it names.
        reading.rows[:] = filter(attrgetter("competition"), reading.rows)
        by_league = _write_matches(action, plan, reading, rows, names, request)
        has_written = _remember_sheet(action, plan, by_league, sheet_file, request, sheet)

        has_written |= finish_report(action, reading, request, rows)
        has_written |= bool(started or (schedule and schedule.changed))
        results = plan.summary(request.label) if rows or not schedule or plan.voids else ""
        summary = " ".join(filter(None, [started, results, schedule.summary if schedule else ""]))
        added = len(plan.new)
        first_rows = [replace(row, day=row.day or row.put_on).words for row in plan.new[:_PREVIEW]]
        counts = added, plan.known, len(reading.fixtures), new_players, first_rows
        if progress:
            action.progress = lambda done: progress("Rating", done, added)
        del plan, rows, by_league
        reading.rows.clear()  # A million rows are not needed while they are rated.
        receipt = (
            action.finish(summary, answer=counts) if has_written else action.unchanged(summary)
        )
        return Imported(*counts, receipt)


def _is_for_squads(club: Session, competition: str | None) -> bool:
    if competition is None:
        return False
    with club.reading() as view:
        named = find_named(competition, view.tournaments(with_drafts=True))
        return named is not None and is_for_squads(view, named)


def _check_new_lines(request: ImportRequest, rows: list[Row]) -> None:
    if strays := sorted(set(request.new) - {row.line for row in rows}) if request.new else ():
        problem = "{} names {}, where the file has no match."
        raise LadderError(Words(problem, Option("new"), numbered("line", strays)), code="not_found")


def _check_and_correct(
    action: Action,
    plan: Plan,
    reading: ParsedFile[MatchLine],
    names: PlayerNames,
    request: ImportRequest,
    fixture_problems: list[Problem],
) -> list[Problem]:
    """Check the rows that would be written, and drop the bad ones from the plan.

    The corrections are made on the way, because one may open a fixture for a new row, or send
    another side to a cup's next round. An edit that names a new player has to wait for them.
    """
    written = plan.written_rows()
    problems = [*fixture_problems, *retired_players(action, written, names)]
    problems += _name_problems(written, names, request, plan.replaced_players)
    bad_lines = {problem.line for problem in problems}
    edits = [
        edit
        for edit in plan.edits
        if edit.row.line not in bad_lines and not names.any_new(edit.row.sides)
    ]
    problems += apply.edit_matches(action, edits, names)
    apply.void_and_restore(action, plan)
    problems += apply.link_matches(action, plan.links, request.on)
    # A row that is left out must take no fixture. Otherwise all its faults are listed at once.
    unfit = bad_lines if request.skip_bad else {problem.line for problem in fixture_problems}
    new = [row for row in plan.new if row.line not in unfit] if unfit else plan.new
    plan.placements, unplaced = place_rows(action, new, reading, names, request)
    problems += unplaced
    plan.leave_out({problem.line for problem in problems})
    return sorted({*reading.problems, *problems})


def _notice_bad_rows(action: Action, problems: list[Problem]) -> None:
    if problems:
        count = counted(len({problem.line for problem in problems}), "bad row")
        head = f"Left out {count}. A later import takes those that are mended:"
        action.notices.append(join_lines(head, *problem_lines(problems)))


def _name_problems(
    rows: Sequence[Row], names: PlayerNames, request: ImportRequest, replaced: set[int]
) -> Iterator[Problem]:
    """Yield a problem for a doubtful new name: on its first row, or with `skip_bad` on each."""

    def have_met(players: Collection[int]) -> set[frozenset[int]]:
        matches = (
            [player for player in players_in(row.sides) if player in players] for row in rows
        )
        return {frozenset(pair) for present in matches for pair in combinations(present, 2)}

    objections = names.objections(players_of(rows), request.add, have_met, replaced)
    for row in rows if objections else ():
        for player in objections.keys() & players_in(row.sides):
            yield Problem(row.line, objections[player])
            if not request.skip_bad:
                del objections[player]


def _add_players(action: Action, names: PlayerNames, rows: Sequence[Row]) -> list[str]:
    """Add the rows' new players to the leagues in which they play, and return their names.

    The action is noted as needing every player of these rows.
    """
    # Ids are provisional until the players are added, so they are noted by name.
    names_in: dict[int, set[str]] = defaultdict(set)
    players: set[int] = set()
    for league, run in groupby(rows, attrgetter("league")):
        theirs = players_of(run)
        players.update(theirs)
        names_in[league].update(names.shown[player] for player in theirs)
    added = names.add_new(players)
    for row in rows if names.has_renumbered else ():
        row.renumber(names.sides(row.names))
    action.journal.use(Player, players_of(rows) if names.has_renumbered else players)
    for league in sorted(names_in):
        add_memberships(
            action, league, [names.id(name) for name in added if name in names_in[league]]
        )
    return added


def _write_matches(
    action: Action,
    plan: Plan,
    reading: ParsedFile[MatchLine],
    rows: list[Row],
    names: PlayerNames,
    request: ImportRequest,
) -> list[list[Row]]:
    """Make the edits that waited for new players, and add the new rows. Return those by league."""
    league = action.league
    edits = [edit for edit in plan.edits if names.any_new(edit.row.sides)]
    if problems := apply.edit_matches(action, edits, names):
        raise BadRowsError(problems, reading.notices)
    league_of = attrgetter("league")
    by_league = [list(run) for _, run in groupby(sorted(plan.new, key=league_of), league_of)]
    for new in by_league:
        action.league = action.in_league(new[0].league).league
        apply.add_new_matches(action, new, plan.placements, reading, request)
    action.league = league
    apply.follow_labels(action, plan)
    if plan.known or plan.edits or plan.returned:
        apply.follow_order(action, plan, rows)
    if plan.followed:
        action.notices.append(
            join_lines("The club now follows these rows:", *listing(plan.followed))
        )
    action.notices += plan.notices
    if plan.new and (put_on := plan.new[-1].put_on):
        action.notices.append(
            UndatedNotice(f"The file has no dates, so its matches go on {put_on}.")
        )
    return by_league


def _remember_sheet(
    action: Action,
    plan: Plan,
    new_by_league: list[list[Row]],
    file: SheetFile,
    request: ImportRequest,
    sheet: Sheet | None,
) -> bool:
    """Store what the sheet now holds and how it was read, and return whether either changed."""
    is_read_anew = sheet is not None and sheet.reading not in (None, file.remembered)
    is_new_list = sheet is None and bool(file.remembered.get("fixtures"))
    has_switched = sheet is not None and sheet.is_rolling != plan.is_rolling and bool(plan.sheets)
    if not (plan.new or plan.rows or plan.moved or is_read_anew or is_new_list or has_switched):
        return False
    name = sheet.name if sheet else request.source or unused_name(action, request.label)
    came_in = request.file or (sheet.file if sheet else None)
    sheet_id = save_sheet(action, sheet, name, came_in, file.remembered, plan.is_rolling)
    merged = [other.id for other in plan.sheets[1:]]
    replace_rows(action, [sheet_id, *merged], list(plan.rows.values()))
    for new in new_by_league:
        add_rows(action, sheet_id, new)
    return True
