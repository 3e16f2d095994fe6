"""Backing a club up, and restoring it."""

from contextlib import suppress
from pathlib import Path
from typing import Unpack

from sqlalchemy import Connection, delete, exists, func, select

from ladder.club.access.addresses import store_address
from ladder.club.core.action import Action, Receipt, repeated_receipt
from ladder.club.core.details import HAS_DETAILS
from ladder.club.core.requests import Request, find_entry
from ladder.club.core.session import Clock, Session, Target, Visitor, real_clock
from ladder.club.notifications.news import mark_news_announced
from ladder.club.notifications.outbox import has_channels
from ladder.club.records.carryover import Carryover, carry_over, read_carryover
from ladder.club.records.verification import ratings_are_right
from ladder.club.tables.ranks import watch_ratings
from ladder.errors import LadderError
from ladder.inputs import ActionOptions, check_keywords
from ladder.messages import Command, Message, Option, Words
from ladder.store.database import WAIT_SECONDS, Database
from ladder.store.failures import DamagedError
from ladder.store.models import Bot, Channel, Club, Entry, Match, Site
from ladder.store.replacement import RestoreTarget, locked_for_restore, working_copy_of
from ladder.store.soundness import missing_parts
from ladder.store.tournaments import outline_every_tournament
from ladder.store.transfer import check_vacant, copy_club
from ladder.text import counted, listed, printable

_PRIVATE = {
    "the URLs of the club's channels": select(exists(Channel)),
    "the tokens of its bots": select(exists(Bot)),
    "its members' details": select(HAS_DETAILS),
}


def backup(club: Session, destination: Target, **acting: Unpack[ActionOptions]) -> Receipt:
    """Copy the whole club to a `destination`, and check the copy."""
    club.require("organiser")
    check_keywords(acting, ActionOptions)
    copy = Database(destination)
    if acting.get("dry_run"):
        check_vacant(copy)
        return Receipt(None, f"Would copy the club to {copy.label}.", [], [])
    matches = copy_club(club.database, copy)
    summary = (
        f"Copied the club, with {counted(matches, 'match')}, to {copy.label}. The copy is intact."
    )
    with copy.reading() as connection:
        held = [words for words, query in _PRIVATE.items() if connection.scalar(query)]
    private = [f"The copy holds {listed(held)}, so keep it private."]
    return Receipt(None, summary, [], private if held else [])


def restore(
    backup: Target,
    *,
    db: Target,
    address: str | None = None,
    uploader: Visitor | None = None,
    actor: str | None = None,
    clock: Clock | None = None,
    wait: float = WAIT_SECONDS,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Put a `backup` in the place of the club at `db`, which may be damaged or missing.

    An `uploader` stays signed in as an organiser, whatever the backup holds.
    """
    source, target = Database(backup, wait, read_only=True), Database(db, wait)
    # Bytes in a file's name that are not text could not be stored.
    name = printable(source.path.name if source.path else source.label)
    if uploader:
        name, actor = "an uploaded backup", f"{uploader.name} (web)"
    request = Session(target).for_request(acting.get("request_key"), "restore", name).request
    with working_copy_of(source, target) as copy:
        restored = Session(copy, None, actor, clock or real_clock, [watch_ratings], request=request)
        needs_rebuild = not ratings_are_right(restored)
        with locked_for_restore(target) as place:
            if entry := request and _earlier_restore(place, request):
                return repeated_receipt(entry)
            carryover, before = _read_old_club(target, place)
            with restored.acting("restore", acting) as action:
                if needs_rebuild:
                    action.notices.append("The backup's ratings were wrong, and have been rebuilt.")
                # A club that is damaged is being put back where it was.
                is_elsewhere = place.is_empty or (carryover is not None and not carryover.address)
                if address is None and is_elsewhere:
                    _refuse_old_address(action)
                outline_every_tournament(action.connection)  # An uploaded backup has none.
                carry_over(action, carryover, uploader)
                if address is not None:
                    _replace_address(action, address)
                receipt = action.finish(
                    f"Restored the club from {name}.",
                    before,
                    _club_words(action.connection),
                    rebuild=needs_rebuild,
                )
                if has_channels(action):
                    mark_news_announced(action)
            if action.dry_run:
                if not place.is_empty:
                    receipt.notices.insert(0, "What is there now would be kept aside.")
            elif aside := place.replace_with(copy):
                file = Path(aside).name if uploader else aside
                where = file if target.path else f"the schema {aside}"
                receipt.notices.insert(0, f"What was there before is kept as {where}.")
    return receipt


def _refuse_old_address(action: Action) -> None:
    if old := action.connection.scalar(select(Site.address)):
        raise LadderError(
            f"The backup's links lead to {old}, and the club may have moved.",
            Words("If it stays, pass {}.", Option("address", old)),
            Words("If not, give the new address there, or pass {}.", Option("address", "none")),
            code="missing",
            field="address",
        )


def _replace_address(action: Action, address: str) -> None:
    if address.strip().lower() in ("", "none"):
        if action.connection.execute(delete(Site)).rowcount:
            remedy = Words("{} gives it one.", Command("serve --address URL"))
            action.notices.append(Message("The club has no address now.", remedy))
    else:
        store_address(action, address)


def _earlier_restore(place: RestoreTarget, request: Request) -> Entry | None:
    if place.club is None or missing_parts(place.club):  # An older format has no keys.
        return None
    return find_entry(place.club, *request)


def _read_old_club(database: Database, place: RestoreTarget) -> tuple[Carryover | None, str]:
    """Read what to carry over from the club that a restore replaces, and describe that club."""
    if place.club:
        # SQLite's check of the file misses garbled text and times, which fail only when read.
        with suppress(DamagedError, ValueError), database.translating_errors():
            return read_carryover(place.club), _club_words(place.club)
    return None, "no club" if place.is_empty else "a club that cannot be read"


def _club_words(connection: Connection) -> str:
    name = connection.scalar(select(Club.name))
    matches = connection.execute(select(func.count()).select_from(Match)).scalar_one()
    changed = connection.scalar(select(Entry.at).order_by(Entry.id.desc()).limit(1))
    return f"{name}, with {counted(matches, 'match')}, last changed {changed:%Y-%m-%d %H:%M} UTC"
