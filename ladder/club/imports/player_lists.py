"""Importing a list of players, so that a club keeps the ratings it already has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from sqlalchemy import select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for
from ladder.club.core.details import read_details
from ladder.club.core.roster import is_a_squad, members_of, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.imports.forgotten_names import without_forgotten
from ladder.club.imports.names import BadRowsError, PlayerNames
from ladder.club.imports.options import FileAction, FileOptions
from ladder.club.imports.sheet_file import source_label
from ladder.club.players.adjustments import add_adjustment
from ladder.club.players.contact_details import (
    GivenDetails,
    checked_contact,
    field_name,
    field_names,
    field_value,
    store_details,
)
from ladder.club.players.edits import start_words
from ladder.club.players.new_players import add_memberships, add_to_league, set_start
from ladder.club.players.official_details import set_official_details
from ladder.contact import Share
from ladder.errors import LadderError
from ladder.files.rows import ParsedFile, PlayerLine, Problem, ReadOptions, Source
from ladder.inputs import take_action_options
from ladder.messages import Command, Option, Words
from ladder.rating.moments import Phase
from ladder.store.conditions import in_league
from ladder.store.facts import read_starts
from ladder.store.models import Adjustment, Player, Standing
from ladder.store.previews import DryRunPlace, preview
from ladder.text import counted, listed


def import_players(
    club: Session,
    source: Source,
    *,
    add: bool = False,
    share: Share | None = None,
    fields: Sequence[str] | None = None,
    **options: Unpack[FileAction],
) -> Receipt:
    """Add the players in a file, with their starting ratings. A dated rating is an adjustment."""
    from ladder.files.read.players import read_players

    acting = take_action_options(options)
    how: FileOptions = options
    with club.reading() as view:
        shared, known = checked_contact(view, None, None, share), field_names(read_details(view))
    reading = read_players(source, ReadOptions(**how), view.league.timezone, fields or (), known)

    # A stream can be read only once, so a slow dry run starts again from here.
    def run(place: DryRunPlace) -> Receipt:
        session = replace(club, dry_run_place=place).with_content(reading.rows)
        with session.acting("player import", acting) as action:
            return _import_rows(action, reading, source_label(source), add, shared)

    return preview(run) if acting.get("dry_run") else run("lock")


def _import_rows(
    action: Action,
    reading: ParsedFile[PlayerLine],
    label: str,
    add: bool,
    shared: Mapping[str, str | None],
) -> Receipt:
    reading = replace(reading, rows=without_forgotten(action, reading.rows))
    problems = list(reading.problems)
    names = PlayerNames(action)
    players = [names.id(row.name) for row in reading.rows]
    names.end_of_file()
    objections = names.objections(players, add, lambda _: set())
    joining = (set(players) & read_names(action).keys()) - members_of(action)
    joining -= read_retirements(action).keys()
    new = names.add_new(players)
    add_memberships(action, action.league.id, [names.id(name) for name in new])
    add_to_league(action, action.league.id, joining)
    starts = adjustments = detailed = 0
    rows, given = _with_official_starts(action, reading.rows, players), dict[int, GivenDetails]()
    for row, player in zip(rows, players, strict=True):
        try:
            if player in names.squads:
                raise is_a_squad(row.name)
            if player in objections:
                raise LadderError(objections[player], code="ambiguous_name")
            if any(own := _given_details(row, shared, given.get(player))):
                given[player] = own
            detailed += _set_details(action, player, row)
            if row.day is None:
                starts += _set_start(action, player, row)
            else:
                starts += _set_start(action, player, row._replace(rating=None))
                adjustments += _add_adjustment(action, player, row)
        except LadderError as error:
            problems.append(Problem(row.line, error.message))
    if problems:
        raise BadRowsError(problems, reading.notices)

    contacts = _store_details(action, given) if given else 0
    action.notices[:0] = reading.notices
    counts_of = {
        f"new {action.league.terms.player}": len(new),
        "new league member": len(joining),
        "starting value": starts,
        "adjustment": adjustments,
        "official record": detailed,
    }
    counts = [counted(count, what) for what, count in counts_of.items() if count]
    counts += [f"the details of {counted(contacts, 'member')}"] * bool(contacts)
    if not counts:
        return action.unchanged(f"{label} has nothing new.")
    action.journal.use(Player, players)
    return action.finish(f"Imported {listed(counts)} from {label}.")


def _store_details(action: Action, given: Mapping[int, GivenDetails]) -> int:
    """Store members' details, say which of those on file that replaces, and count the members."""
    changed = store_details(action, given)
    if replaced := {player: what for player, what in changed.items() if what}:
        names = read_names(action, replaced.keys())
        whose = (f"{names[player]} ({', '.join(what)})" for player, what in replaced.items())
        action.notices.append(f"It replaces details of {listed(whose, most=30)}.")
    return len(changed)


def _given_details(
    row: PlayerLine, shared: Mapping[str, str | None], earlier: GivenDetails | None
) -> GivenDetails:
    """Return what a row, with any earlier row of its player, says. An empty cell says nothing."""
    contact, fields = earlier or ({}, {})
    if any(contact.get(name, text) != text for name, text in row.contact.items()):
        problem = f"{row.name} is further up too, with another address or number."
        raise LadderError(problem, "If they are two people, add an initial.", code="repeated")
    own = {field_name(name): field_value(text) for name, text in row.fields.items() if text}
    return GivenDetails({**contact, **row.contact, **shared}, {**fields, **own})


def _with_official_starts(
    action: Action, rows: list[PlayerLine], players: list[int]
) -> list[PlayerLine]:
    """Where a list has only official ratings, start those who have no rating here yet at theirs."""
    if any(row.rating is not None for row in rows):
        return rows
    starts = read_starts(action.connection, action.league.id)
    rated = {player for player, start in starts.items() if start.rating is not None}
    has_line = select(Standing.player_id).where(in_league(Standing, action.league.id))
    rated.update(action.connection.scalars(has_line))
    return [
        row if player in rated and not row.day else row._replace(rating=row.details.official_rating)
        for row, player in zip(rows, players, strict=True)
    ]


def _set_details(action: Action, player: int, row: PlayerLine) -> bool:
    """Store the official details that a row gives, and return whether they changed anything."""
    if not (given := {name: value for name, value in row.details._asdict().items() if value}):
        return False
    old, new = set_official_details(action, player, given)
    return old != new


def _set_start(action: Action, player: int, row: PlayerLine) -> bool:
    """Store a row's starting values, and return whether they changed anything."""
    if row.rating is None and row.games is None:
        return False
    old, new = set_start(action, player, row.rating, row.games)
    if (old.rating not in (None, new.rating)) or (old.games and old.games != new.games):
        raise LadderError(
            f"{row.name} already has {start_words(old)}.",
            Words("To correct that, run {}.", Command("player edit")),
            "To set a rating from some day on, give the row a date.",
            code="already_done",
        )
    last_played = select(Standing.last_played).where(in_league(Standing, action.league.id))
    if old != new and action.connection.scalar(last_played.where(Standing.player_id == player)):
        action.notices.append(f"{row.name} has played here, and is re-rated from this start.")
    return old != new


def _add_adjustment(action: Action, player: int, row: PlayerLine) -> bool:
    """Store a dated row as an adjustment, and return whether it was new."""
    if row.rating is None:
        raise LadderError(
            "A row with a date is an adjustment, and needs a rating.",
            Words("If the dates mean something else, pass {}", Option("column", "date=")),
            code="missing",
        )
    moment = moment_for(action, row.day, Phase.ADJUSTMENT).moment
    earlier = action.load(
        select(Adjustment)
        .where(Adjustment.league_id == action.league.id, Adjustment.kind == "to")
        .where(Adjustment.player_id == player, Adjustment.moment == moment)
    )
    if any(stored.amount == row.rating for stored in earlier):
        return False
    for stored in earlier:
        if not stored.voided:
            raise LadderError(
                f"Adjustment {stored.id} sets another rating for {row.name} on {row.day}.",
                Words("Void it first, with {}.", Command(f"player adjust NAME --void {stored.id}")),
                code="already_done",
            )
    add_adjustment(action, player, "to", row.rating, moment)
    return True
