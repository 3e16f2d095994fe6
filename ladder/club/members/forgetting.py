"""Erasing a person. Their matches stay under a name that says nothing, so no rating moves."""

from itertools import count
from typing import NamedTuple, Unpack

from sqlalchemy import delete, insert, select, update

from ladder.club.access.links import delete_links
from ladder.club.core.action import Action, Receipt
from ladder.club.core.audit_entries import entries_about
from ladder.club.core.roster import named_player, player_by_any_name, read_merges, read_retirements
from ladder.club.core.session import Session
from ladder.club.imports.forgotten_names import name_hash
from ladder.club.members import traces
from ladder.club.members.remnants import copies_that_hold_them, mentions
from ladder.errors import LadderError, StorageError
from ladder.files.official_details import OfficialDetails
from ladder.inputs import ActionOptions
from ladder.messages import Command, Message, Option, Words
from ladder.rating.moments import start_of
from ladder.store.erasure import audit_unguarded, compact, overwrite_what_is_deleted
from ladder.store.models import (
    Absence,
    Account,
    Applicant,
    Base,
    Channel,
    Club,
    Competition,
    Contact,
    Entry,
    ForgottenName,
    JsonObject,
    League,
    Link,
    Player,
    PlayerName,
    Retirement,
    Season,
    Sheet,
)
from ladder.text import name_key

_NO_DETAILS = dict.fromkeys(("venue", *OfficialDetails._fields))
_NO_CONTACT = dict.fromkeys(("email", "phone", "share", "fields"))


class _Person(NamedTuple):
    """All that stands or stood for one person."""

    player: int
    is_on_file: bool
    """False if their adding was undone, so that only the audit and the journal have them."""
    new_names: dict[int, str]
    """For their player, those merged into it, and any of their name whose adding was undone."""
    names: set[str]
    others: set[str]
    """The names of everyone and everything else."""


def forget_player(
    club: Session, name: str, *, yes: bool = False, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Erase the player of this `name` for good. It takes `yes`, or a dry run."""
    club = club.in_league(None)
    club.require("organiser")
    copies = copies_that_hold_them(club)
    with club.acting("player forget", acting) as action:
        player, name = _undone_player(action, name) or named_player(action, name)
        if not (yes or action.dry_run):
            raise LadderError(
                f"Forgetting {name} erases their names and details, and cannot be undone.",
                Words("To go ahead, pass {}.", Option("yes")),
                Words("To keep their name, use {}.", Command("player retire")),
                code="missing",
                field="yes",
            )
        person = _find_person(action, player)
        new_name = person.new_names[player]
        if person.names:
            _erase(action, person)
            whom = f"Forgetting {name}" if action.dry_run else "This"
            action.notices += [f"{whom} cannot be undone. {copies}"]
            receipt = action.finish(f"Forgot a member, whose results stay under {new_name}.")
        else:
            receipt = action.unchanged(f"{new_name} has been forgotten already.")
    if not action.dry_run:
        _clear_free_space(club, receipt, new_name)
    return receipt


def _undone_player(action: Action, name: str) -> tuple[int, str] | None:
    """Return the id and the name of someone whose adding was undone, if nobody has their name."""
    if player_by_any_name(action, name):
        return None
    living = set(action.connection.scalars(select(Player.id)))
    for _, row in traces.journal_rows(action.connection, PlayerName):
        if name_key(row["name"]) == name_key(name) and row["player_id"] not in living:
            return row["player_id"], row["name"]
    return None


def _find_person(action: Action, player: int) -> _Person:
    ids = {player, *(merged for merged, kept in read_merges(action).items() if kept == player)}
    present = action.load(select(PlayerName))
    others = {row.name for row in present if row.player_id != player}
    earlier = [row for _, row in traces.journal_rows(action.connection, PlayerName)]
    names = {row.name for row in present if row.player_id == player}
    names |= {row["name"] for row in earlier if row["player_id"] in ids}
    taken = set(map(name_key, others))
    names = {name for name in names if name_key(name) not in taken}
    keys, living = set(map(name_key, names)), set(action.connection.scalars(select(Player.id)))
    ids |= {row["player_id"] for row in earlier if name_key(row["name"]) in keys} - living
    new_names = {own: _free_name(action, own) for own in ids}
    for column in (
        Link.organiser_name,
        Club.name,
        League.name,
        Season.name,
        Competition.name,
        Sheet.name,
    ):
        others.update(filter(None, action.connection.scalars(select(column))))
    return _Person(player, player in living, new_names, names - set(new_names.values()), others)


def _free_name(action: Action, player: int) -> str:
    names = (f"Former member {player}" + f" ({at})" * (at > 1) for at in count(1))
    holders = ((name, player_by_any_name(action, name)) for name in names)
    return next(name for name, holder in holders if not holder or holder.id == player)


def _erase(action: Action, person: _Person) -> None:
    connection, player, ids = action.connection, person.player, person.new_names.keys()
    overwrite_what_is_deleted(connection)
    spellings = person.names | traces.spellings_in_sheets(connection, person.names)
    renamer = traces.Renamer(spellings, person.others, person.new_names[player])
    details = _read_details_ever(action, person)
    action.actor, action.reason = (
        str(renamer.in_value(action.actor)),
        action.reason and str(renamer.in_value(action.reason)),
    )
    delete_links(action, ids, quietly=True)
    for model in (Channel, Account, Contact, Absence):
        connection.execute(delete(model).where(model.player_id.in_(ids)))
    for waiting in action.load(select(Applicant)):
        if renamer.is_theirs(waiting.name):
            connection.execute(delete(Applicant).filter_by(id=waiting.id))
    if person.is_on_file:
        _rename(action, player, person)
    with audit_unguarded(connection):
        traces.rename_in_tables(connection, renamer)
        _blank_edits(action, person)
        traces.rewrite_journal(connection, renamer, _erasers(action, person, renamer))
    action.notices += mentions(action, spellings, details)
    # Only now, or the journal would keep what was erased. It keeps earlier actions on these rows
    # from being undone.
    if person.is_on_file and player not in read_retirements(action):
        action.journal.add(Retirement, player_id=player, since=start_of(action.today))
    for written in (Player, Retirement, Contact, Absence):
        action.journal.change(written, ids)


def _read_details_ever(action: Action, person: _Person) -> set[str]:
    ids = person.new_names.keys()
    earlier = (row for _, row in traces.journal_rows(action.connection, Contact))
    pairs = [(row["email"], row["phone"]) for row in earlier if row["player_id"] in ids]
    for model in (Contact, Account):
        pairs += action.rows(select(model.email, model.phone).where(model.player_id.in_(ids)))
    return {text for pair in pairs for text in pair if text}


def _rename(action: Action, player: int, person: _Person) -> None:
    """Give them their new name, and keep only the hashes of their old ones."""
    connection, name = action.connection, person.new_names[player]
    for own, new in person.new_names.items():
        connection.execute(update(Player).filter_by(id=own), {"name": new, **_NO_DETAILS})
    connection.execute(delete(PlayerName).filter_by(player_id=player))
    action.journal.add(PlayerName, player_id=player, key=name_key(name), name=name)
    known = connection.scalars(select(ForgottenName.name_hash).filter_by(player_id=player))
    for hashed in set(map(name_hash, person.names)) - set(known):
        row = {"name_hash": hashed, "player_id": player, "since": start_of(action.today)}
        connection.execute(insert(ForgottenName), row)


def _entries_with_undos(action: Action, person: _Person, name: str) -> set[int]:
    """Return the audit entries of one kind of action on a person, with their undos and redos."""
    chosen = select(Entry.id).where(entries_about(Player, *person.new_names), Entry.action == name)
    entries: set[int] = set()
    while ids := action.connection.scalars(chosen).all():
        entries.update(ids)
        chosen = select(Entry.id).where(Entry.undoes_id.in_(ids))
    return entries


def _blank_edits(action: Action, person: _Person) -> None:
    """Take their venue and what a federation knows of them out of the audit."""
    edits = update(Entry).where(Entry.id.in_(_entries_with_undos(action, person, "player edit")))
    action.connection.execute(edits, {"before": None, "after": None})


def _erasers(
    action: Action, person: _Person, renamer: traces.Renamer
) -> dict[type[Base], traces.Eraser]:
    """Return what takes a person out of an earlier row of each table that is about players."""
    new_names = person.new_names
    # A merge that was undone has left copies of their details in the other player's earlier rows.
    merges = _entries_with_undos(action, person, "player merge")

    def of_player(entry: int, row: JsonObject) -> JsonObject:
        if row["id"] in new_names:
            return row | _NO_DETAILS | {"name": new_names[row["id"]]}
        return row | _NO_DETAILS if entry in merges else row

    def of_name(_entry: int, row: JsonObject) -> JsonObject:
        if not renamer.is_theirs(row["name"]):
            return row
        name = new_names.get(row["player_id"], renamer.new)
        return row | {"name": name, "key": f"{name_key(name)} #{row['id']}"}

    def of_contact(entry: int, row: JsonObject) -> JsonObject:
        return row | _NO_CONTACT if row["player_id"] in new_names or entry in merges else row

    return {Player: of_player, PlayerName: of_name, Contact: of_contact}


def _clear_free_space(club: Session, receipt: Receipt, new_name: str) -> None:
    try:
        compact(club.database)
    except StorageError:
        again = Command(f"player forget '{new_name}' --yes")
        problem = (
            "The database was busy or its disk is full, so its free space may still hold them."
        )
        receipt.notices.append(Message(problem, Words("To clear that, run {}.", again)))
