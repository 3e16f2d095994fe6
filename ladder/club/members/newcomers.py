"""The club's invitation, and the newcomers who answer it or ask in a chat to be let in."""

import datetime as dt
import secrets
from collections.abc import Mapping
from typing import NamedTuple, Unpack

from sqlalchemy import delete, func, insert, or_, select

from ladder.chat_services import ChatAccount, account_from
from ladder.club.access.accounts import (
    hash_of,
    invite,
    is_same_key,
    new_token,
    signature,
    update_account,
)
from ladder.club.access.addresses import address_for_links
from ladder.club.access.chat_accounts import check_not_connected, take_over_account
from ladder.club.access.devices import add_token
from ladder.club.core.action import Action, Receipt
from ladder.club.core.details import read_details
from ladder.club.core.roster import (
    NamedPlayer,
    named_player,
    player_by_any_name,
    read_names,
    read_retirements,
    retired_words,
)
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.notifications.outbox import Mail, News, queue_mail, queue_news, read_mailing
from ladder.club.players.contact_details import GivenDetails, checked_contact, store_details
from ladder.club.players.new_players import add_new_players, name_list_problem
from ladder.columns import Column
from ladder.contact import Share
from ladder.errors import LadderError, NotFoundError, about_field
from ladder.inputs import ActionOptions
from ladder.messages import Option, Words
from ladder.store.erasure import overwrite_what_is_deleted
from ladder.store.journal import Journal
from ladder.store.models import Account, Applicant, Club, Contact, Invitation, Link, Site
from ladder.text import LONGEST_NAME, clean_name, name_key, printable, quoted

_LASTS_SECONDS = 30 * 86_400
"""For an invitation, and for a newcomer's wait."""
MOST_WAITING = 50


class Poster(NamedTuple):
    """The club's invitation. Whoever has its link can ask to join, and do nothing else."""

    club: str
    link: str
    last_day: dt.date


class Invited(NamedTuple):
    """The invitation's link, which a dry run lacks."""

    link: str | None
    receipt: Receipt


def _live_invitation(view: View) -> Invitation | None:
    return next(iter(view.load(select(Invitation).where(Invitation.ends_at > view.seconds))), None)


def _key_of(invitation: Invitation) -> str:
    return signature(invitation.secret, "join")


def _poster(view: View, invitation: Invitation, address: str) -> Poster:
    name = view.connection.execute(select(Club.name)).scalar_one()
    return Poster(name, f"{address}/join/{_key_of(invitation)}", view.day_at(invitation.ends_at))


def invite_newcomers(
    club: Session, *, address: str | None = None, **acting: Unpack[ActionOptions]
) -> Invited:
    """Make the club's invitation, or give the present one 30 days from now."""
    with club.acting("player invite", acting) as action:
        address, old = address_for_links(action, address, club.reached_at), _live_invitation(action)
        secret = old.secret if old else secrets.token_hex(16)
        new = Invitation(secret=secret, ends_at=action.seconds + _LASTS_SECONDS)
        action.connection.execute(delete(Invitation))
        action.connection.execute(insert(Invitation), {"secret": secret, "ends_at": new.ends_at})
        _, link, last_day = _poster(action, new, address)
        summary = f"{'Extended the' if old else 'Made an'} invitation, which ends on {last_day}."
        return Invited(None if action.dry_run else link, action.finish(summary, answer=[None]))


def revoke_invitation(club: Session, **acting: Unpack[ActionOptions]) -> Receipt:
    """End the club's invitation. Those who wait can still be let in."""
    with club.acting("player invite", acting) as action:
        if not _live_invitation(action):
            return action.unchanged("There is no invitation to revoke.")
        action.connection.execute(delete(Invitation))
        return action.finish("Revoked the invitation.")


def poster(club: Session, key: str | None = None) -> Poster | None:
    """Return the invitation, if there is one: to an organiser, or to whoever has its `key`."""
    if key is None:
        club.require("organiser")
    with club.in_league(None).reading() as view:
        invitation = _live_invitation(view)
        if not invitation or (key is not None and not is_same_key(key, _key_of(invitation))):
            return None
        address = view.connection.scalar(select(Site.address)) or club.reached_at or ""
        return _poster(view, invitation, address)


def ask_to_join(
    club: Session,
    key: str,
    name: str,
    device: str,
    *,
    email: str = "",
    phone: str = "",
    share: Share = "organisers",
) -> str:
    """Have a newcomer wait. Return the token that signs their `device` in once they are let in."""
    with club.in_league(None).writing() as view:
        invitation = _live_invitation(view)
        if not (invitation and is_same_key(key, _key_of(invitation))):
            raise NotFoundError("This invitation has ended. Ask the organiser for a new one.")
        with about_field("name"):
            name = _one_name(name)
        given = checked_contact(view, email, phone, share)
        token = new_token()
        _add_applicant(view, {"name": name, **given}, token_hash=hash_of(token), device=device)
        return token


def _one_name(typed: str) -> str:
    if name_list_problem(name := clean_name(typed)):
        raise LadderError("Give one person's name.", code="bad_text")
    return name


def _add_applicant(view: View, same: Mapping[str, object], **values: object) -> int:
    """Have someone wait, in place of any earlier request with the `same` values."""
    overwrite_what_is_deleted(view.connection)
    too_old = Applicant.made_at <= view.seconds - _LASTS_SECONDS
    view.connection.execute(delete(Applicant).where(too_old))
    is_repeat = view.connection.execute(delete(Applicant).filter_by(**same)).rowcount
    waiting = view.connection.execute(select(func.count(Applicant.id))).scalar_one()
    if waiting >= MOST_WAITING:
        problem = "Too many are waiting to be let in. Ask the organiser, or try again later."
        raise LadderError(problem, code="over_limit")
    number = Journal(view.connection).take(Applicant.__tablename__)
    row = {"id": number, "made_at": view.seconds, **same, **values}
    view.connection.execute(insert(Applicant), row)
    if not (waiting or is_repeat):
        text = "Someone has asked to join, and waits to be let in."
        queue_news(view, [News(text, "organiser", page="organise")])
    return number


def ask_in_chat(
    club: Session, account: ChatAccount, shown_as: str, name: str, *, is_member: bool = False
) -> "NewcomerRow":
    """Have a chat `account` wait to be let in as a new player, or connected to one."""
    with club.in_league(None).writing() as view:
        if is_member:
            player, name = _member_called(view, name)
            check_not_connected(view, player, account)
        else:
            name = _free_name(view, name)
        same = {"chat_account": account.key}
        asked = {"name": name, "is_member": is_member}
        if any(
            row.chat_account == account.key and (row.name, row.is_member) == (name, is_member)
            for row in _read_waiting(view)
        ):
            problem = "You have asked already, and the organiser has yet to answer."
            raise LadderError(problem, code="already_done")
        device = f"{printable(shown_as[:LONGEST_NAME])} in {account.service.title()}"
        # No browser holds this token.
        unused = hash_of(new_token())
        number = _add_applicant(
            view, same, **asked, token_hash=unused, device=device, share="organisers"
        )
        return NewcomerRow(number, name, None, None, view.today, False, None, device, is_member)


def _free_name(view: View, typed: str) -> str:
    """Refuse a player's present name. A former one is for the organiser to know, and to judge."""
    name = _one_name(typed)
    if (player := player_by_any_name(view, name)) and name_key(player.name) == name_key(name):
        problem = f"The club has or had someone called {quoted(name)}."
        raise LadderError(problem, code="name_taken", field="name")
    return name


def _member_called(view: View, name: str) -> NamedPlayer:
    """Return the active player of a name. A stranger to a private club is told nothing else."""
    try:
        player = named_player(view, name)
        if since := read_retirements(view).get(player.id):
            raise NotFoundError(retired_words(player.name, since), code="retired")
    except NotFoundError:
        if view.is_for_organiser or view.connection.scalar(select(Club.readers)) == "anyone":
            raise
        raise NotFoundError(f"No player {quoted(name)}.", code="unknown_player") from None
    return player


def is_waiting(club: Session, token: str) -> bool:
    """Whether this `token` is that of a newcomer who still waits."""
    with club.in_league(None).reading() as view:
        return any(row.token_hash == hash_of(token) for row in _read_waiting(view))


def _read_waiting(view: View) -> list[Applicant]:
    query = select(Applicant).where(Applicant.made_at > view.seconds - _LASTS_SECONDS)
    return view.load(query.order_by(Applicant.id))


class NewcomerRow(NamedTuple):
    """Someone who waits to be let in. Nobody has checked what they say."""

    newcomer: int
    name: str
    email: str | None
    phone: str | None
    since: dt.date
    is_name_taken: bool
    like: str | None
    """A member who has the same address or number, as a family's may be."""
    chat: str | None = None
    """If they asked in a chat, the name that they show there, and the service."""
    is_member: bool = False
    """Whether they say that they are the player of that name, and ask only to be connected."""

    @property
    def remark(self) -> str | None:
        if self.is_member:
            return "says that they are this player"
        return "name taken" if self.is_name_taken else None

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "newcomer"),
            Column("Name", "name", "name"),
            Column("Mail", "email", "text"),
            Column("Phone", "phone", "text"),
            Column("Chat", "chat", "name"),
            Column("Since", "since", "text"),
            Column("", "remark", "words"),
            Column("Same details as", "like", "name"),
        ]


def newcomers(club: Session) -> list[NewcomerRow]:
    """List those who wait to be let in, the first first."""
    club.require("organiser")
    with club.reading() as view:
        if not (waiting := _read_waiting(view)):
            return []
        given = {text for row in waiting for text in (row.email, row.phone) if text}
        holders = _members_with(view, given)
        return [
            NewcomerRow(
                newcomer=row.id,
                name=row.name,
                email=row.email,
                phone=row.phone,
                since=view.day_at(row.made_at),
                is_name_taken=not row.is_member and bool(player_by_any_name(view, row.name)),
                like=holders.get(row.email or "") or holders.get(row.phone or ""),
                chat=row.chat_account and row.device,
                is_member=row.is_member,
            )
            for row in waiting
        ]


def _members_with(view: View, addresses_and_numbers: set[str]) -> dict[str, str]:
    """Name the member who has each of these, where there is one."""
    columns = Contact.email, Contact.phone, Account.email, Account.phone
    has_one = or_(*(column.in_(addresses_and_numbers) for column in columns))
    details = read_details(view, None, has_one)
    names = read_names(view, details)
    return {
        text: names[own] for own, row in details.items() for text in (row.email, row.phone) if text
    }


def _take_from_the_list(action: Action, newcomer_id: int) -> Applicant:
    is_recent = Applicant.made_at > action.seconds - _LASTS_SECONDS
    row = action.get(Applicant, newcomer_id, "waiting newcomer", "player waiting", is_recent)
    overwrite_what_is_deleted(action.connection)
    action.connection.execute(delete(Applicant).filter_by(id=row.id))
    return row


def admit_newcomer(
    club: Session, newcomer_id: int, *, name: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Make a new player of the newcomer `newcomer_id`, under their own `name` or another."""
    with club.acting("player admit", acting) as action:
        row = _take_from_the_list(action, newcomer_id)
        name = clean_name(name or row.name)
        if row.is_member:
            action.name = "player link"  # It changes no fact, so there is nothing to undo.
            player, name = _member_called(action, name)
            return action.finish(f"Connected {name} in {_connect(action, player, row)}.")
        if player_by_any_name(action, name):
            raise LadderError(
                f"The club has or had someone called {quoted(name)}.",
                Words("If this is someone else, add an initial with {}.", Option("name")),
                "If it is that member, turn this down and give them a link.",
                code="name_taken",
                field="name",
            )
        (player,) = add_new_players(action, [name])
        if row.chat_account:
            service = _connect(action, player, row)
            return action.finish(f"Let {name} in, who is now connected in {service}.")
        store_details(action, {player: GivenDetails({"email": row.email, "phone": row.phone})})
        # Their address is not their own until a link that is mailed to it has been used.
        update_account(action, player, phone=row.phone, share=row.share)
        invite(action, player)
        device = {"token_hash": row.token_hash, "device": row.device, "made_at": action.seconds}
        action.connection.execute(insert(Link), {"player_id": player, "organiser": False, **device})
        if row.email and (mailing := read_mailing(action)):
            queue_mail(action, mailing, [Mail(player, "invitation")])
        return action.finish(f"Let {name} in, who is now signed in.")


def _connect(action: Action, player: int, row: Applicant) -> str:
    """Connect the chat account that asked, and name its service."""
    account = account_from(row.chat_account or "")
    add_token(action, player, False, **take_over_account(action, player, account))
    return account.service.title()


def decline_newcomer(club: Session, newcomer_id: int, **acting: Unpack[ActionOptions]) -> Receipt:
    """Turn down the newcomer `newcomer_id`. Nothing of them is kept."""
    with club.acting("player decline", acting) as action:
        _take_from_the_list(action, newcomer_id)
        return action.finish(f"Turned down newcomer {newcomer_id}.")
