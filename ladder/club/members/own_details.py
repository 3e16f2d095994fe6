"""A member's changes to their own details and mail. No receipt says what the details are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Unpack, get_args

from sqlalchemy import delete

from ladder.club.access.accounts import find_key_holder, hash_of, is_same_key, update_account
from ladder.club.access.mailed_links import (
    find_mailed_link,
    is_over_limit,
    no_longer_works,
    spend,
)
from ladder.club.competitions.options import check_choice
from ladder.club.core.action import Action, Receipt
from ladder.club.core.details import Details, details_of
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session, Visitor
from ladder.club.core.view import View
from ladder.club.notifications.letters import stop_key
from ladder.club.notifications.outbox import Mail, queue_mail, read_mailing
from ladder.club.players.contact_details import WORDS, checked_contact
from ladder.contact import Share, Topic
from ladder.errors import LadderError, NotFoundError
from ladder.inputs import ActionOptions
from ladder.store.erasure import overwrite_what_is_deleted
from ladder.store.models import Link, Outgoing, Player
from ladder.text import listed


def change_own_details(
    club: Session,
    *,
    email: str | None = None,
    phone: str | None = None,
    share: Share | None = None,
    hears: Sequence[Topic] | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Change the visitor's `email`, `phone`, whom they `share` those with, or what they hear."""
    with club.acting("own details", acting, who="player") as action:
        player, name = club.own_player(), club.signed_in().name
        old, given = details_of(action, player), checked_contact(action, email, phone, share)
        overwrite_what_is_deleted(action.connection)
        changed = []
        if "email" in given and _change_email(action, player, old, given.pop("email")):
            changed.append(WORDS["email"])
        for field, value in given.items():
            # Saving a number or a choice as it stands makes it their own.
            if value != getattr(old, field) or (value and field not in old.own):
                update_account(action, player, **{field: value or ""})
                changed.append(WORDS[field])
        if hears is not None and _choose_topics(action, player, old, hears):
            changed.append("choice of mail")
        if not changed:
            return action.unchanged("Nothing has changed.")
        action.journal.use(Player, [player])
        return action.finish(f"{name} set their own {listed(changed)}.")


def _change_email(action: Action, player: int, old: Details, address: str | None) -> bool:
    """Remove an address, or mail a link to a new one. Return whether that did anything."""
    if address == old.email:
        update_account(action, player, new_email=None)
        return old.new_email is not None
    if address is None:
        _store_email(action, player, "")
        return True
    if not (mailing := read_mailing(action)):
        raise LadderError(
            "The club sends no mail, so it cannot confirm an address. Give yours to the organiser.",
            code="not_applicable",
            field="email",
        )
    if is_over_limit(action, [player], "new address"):
        problem = "Too many addresses have been tried. Try again in an hour."
        raise LadderError(problem, code="over_limit", field="email")
    update_account(action, player, new_email=address)
    queue_mail(action, mailing, [Mail(player, "new address")])
    return True


def _store_email(view: View, player: int, address: str) -> None:
    """Give a member another address. Their devices stay in, and what was mailed before ends."""
    update_account(view, player, email=address, new_email=None)
    mailed = delete(Link).filter_by(player_id=player, is_mailed=True)
    view.connection.execute(mailed.where(Link.device.is_(None)))


def _choose_topics(view: View, player: int, old: Details, hears: Sequence[Topic]) -> bool:
    for topic in hears:
        check_choice("hears", topic, get_args(Topic))
    muted = [topic for topic in get_args(Topic) if topic not in hears]
    update_account(view, player, muted=muted or None)
    if not hears:
        unasked = Outgoing.kind.in_(["news", "letter", "invitation"])
        view.connection.execute(delete(Outgoing).filter_by(player_id=player).where(unasked))
    return set(muted) != set(old.muted)


@contextmanager
def _acting_as(club: Session, player: int) -> Iterator[Action]:
    """Act for the member whose link has been followed, whoever is signed in."""
    with club.reading() as view:
        visitor = Visitor(player, read_names(view, [player])[player], organiser=False)
    theirs = replace(club, visitor=visitor, is_remote=True, request=None)
    with theirs.acting("own details", {}, who="player") as action:
        action.journal.use(Player, [player])
        yield action


def confirm_address(club: Session, token: str) -> Receipt:
    """Make the address to which this `token` was mailed its member's. It signs nobody in."""
    with club.reading() as view:
        player = find_mailed_link(view, token, "new address").player_id
    with _acting_as(club, player) as action:
        link, address = (
            find_mailed_link(action, token, "new address"),
            details_of(action, player).new_email,
        )
        if not address or hash_of(address) != link.mailed_to:
            raise no_longer_works("new address")
        spend(action, link)
        _store_email(action, player, address)
        return action.finish(
            f"{read_names(action, [player])[player]} confirmed a new mail address."
        )


def stop_mail(club: Session, key: str) -> Receipt:
    """Stop the mail of the member whose `key` was in it. They can still ask for a link."""
    with club.reading() as view:
        player, details = find_key_holder(view, key)
    addresses = filter(None, (details.email, details.new_email))
    to = next((own for own in addresses if is_same_key(key, stop_key(player, details, own))), None)
    if to is None:
        raise NotFoundError("The club no longer mails the address that this link was sent to.")
    with _acting_as(club, player) as action:
        name = read_names(action, [player])[player]
        if to != details.email:
            update_account(action, player, new_email=None)
            return action.finish(f"The new address that {name} gave was turned down.")
        if not _choose_topics(action, player, details, ()):
            return action.unchanged(f"The mail for {name} has been stopped already.")
        return action.finish(f"{name} stopped their mail.")
