"""Chat accounts that are connected to players and organisers, and the codes that connect them.

Each is a row of `links`, so whatever signs someone out ends their connection and their code too.
"""

import re
import secrets
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple, Unpack

from sqlalchemy import ColumnElement, delete, select, update

from ladder.chat_services import ChatAccount, account_from
from ladder.club.access.accounts import hash_of
from ladder.club.access.devices import (
    CODE_MINUTES,
    HOLDER_NAME,
    LINK_HASH,
    add_token,
    held_by,
    still_works,
)
from ladder.club.access.links import find_active_person, is_organiser, note_players
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Person, Session, Visitor
from ladder.club.core.view import View
from ladder.errors import LadderError, NotAllowedError
from ladder.inputs import ActionOptions, Role
from ladder.store.models import Applicant, Link, Player

_CODE_DIGITS = 12


class ChatCode(NamedTuple):
    """A code that connects a chat account. It is shown only this once, and a dry run has none."""

    code: str | None
    receipt: Receipt


def chat_code(
    club: Session,
    player: str | None = None,
    *,
    organiser: bool | None = None,
    **acting: Unpack[ActionOptions],
) -> ChatCode:
    """Make a code that connects a chat account to a `player`, or without one to the visitor."""
    who: Role = "player" if player is None else "organiser"
    with club.acting("player link", acting, who) as action:
        if player is None:
            person, name = club.signed_in().person, club.signed_in().name
        else:
            person, name = find_active_person(action, player)
        origin: dict[str, object] = {}
        if (own := club.visitor) and own.person == person:
            # One's own code can do no more than the link that made it, and ends with that.
            mailed = select(Link.is_mailed).filter_by(token_hash=own.device_hash)
            is_mailed, organiser = bool(action.connection.scalar(mailed)), own.organiser
            origin = {"link_hash": own.token_hash, "is_mailed": is_mailed}
        elif organiser is None:
            organiser = is_organiser(action, person)
        earlier = held_by(person) & Link.chat_code.is_not(None)
        action.connection.execute(delete(Link).where(earlier | ~still_works(action)))
        digits = f"{secrets.randbelow(10**_CODE_DIGITS):0{_CODE_DIGITS}}"
        device = "A code for chat"
        add_token(action, person, organiser, chat_code=hash_of(digits), device=device, **origin)
        note_players(action, [person])
        summary = f"Made a code that connects {name} in chat{' as an organiser' * organiser}."
        code = None if action.dry_run else "-".join(re.findall("....", digits))
        return ChatCode(code, action.finish(summary, answer=[None]))


def connect_chat(
    club: Session, account: ChatAccount, code: str, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Spend a `code`, and connect an `account` to the person whom it was made for."""
    has_code = Link.chat_code == hash_of(re.sub("[^0-9]", "", code))
    with club.reading() as view:
        holder = _visitor_where(view, has_code & still_works(view), account.service.title())
    theirs = replace(club, visitor=holder)
    if holder:
        with theirs.acting("player link", acting, who="player") as action:
            if action.rows(select(Link.made_at).where(has_code)):
                values = take_over_account(action, holder.person, account) | {"chat_code": None}
                action.connection.execute(update(Link).where(has_code), values)
                role = ", as an organiser" if holder.organiser else ""
                return action.finish(f"Connected {holder.name} in {holder.via}{role}.")
    raise NotAllowedError(
        f"That code does not work. A code is good once, for {CODE_MINUTES} minutes.",
        "Get a new one from your own page, or from the organiser.",
        code="needs_link",
    )


def check_not_connected(view: View, person: Person, account: ChatAccount) -> None:
    """Refuse a second account for someone in one workspace, as one of the two is wrong."""
    others = held_by(person) & _is_of_workspace(account) & (Link.chat_account != account.key)
    if holder := _visitor_where(view, others, account.service.title()):
        raise LadderError(
            f"Another account is connected to {holder.name} already.",
            "They can sign it out on their own page, or an organiser can revoke their link.",
            code="in_use",
        )


def take_over_account(action: Action, person: Person, account: ChatAccount) -> dict[str, object]:
    """End an account's earlier connection and any request, and return the values of its new row."""
    check_not_connected(action, person, account)
    for model in (Link, Applicant):
        action.connection.execute(delete(model).where(model.chat_account == account.key))
    note_players(action, [person])
    device = account.service.title()
    return {"chat_account": account.key, "device": device, "made_at": action.seconds}


def _is_of_workspace(account: ChatAccount) -> ColumnElement[bool]:
    return Link.chat_account.startswith(account.of_user("").key, autoescape=True)


def _visitor_where(view: View, condition: ColumnElement[bool], via: str) -> Visitor | None:
    query = select(Link.player_id, HOLDER_NAME, Link.organiser, LINK_HASH, Link.token_hash)
    rows = view.rows(query.select_from(Link).outerjoin(Player).where(condition))
    return Visitor(*rows[0], via) if rows else None


def chat_visitor(club: Session, account: ChatAccount) -> Visitor | None:
    """Return the person to whom an `account` is connected."""
    with club.reading() as view:
        return _visitor_where(view, Link.chat_account == account.key, account.service.title())


def trial_visitor(club: Session, player: str) -> Visitor:
    """Return a `player` as a chat would know them, for a command that the organiser tries."""
    club.require("organiser")
    with club.reading() as view:
        person, name = find_active_person(view, player)
        player_id = person if isinstance(person, int) else None
        return Visitor(player_id, name, is_organiser(view, person), via="chat try")


def chat_users(
    club: Session, account: ChatAccount, players: Collection[str], *, organisers: bool = False
) -> list[str]:
    """Return the ids of these `players`, and any `organisers`, in an `account`'s workspace."""
    is_wanted = Player.name.in_(players)
    query = select(Link.chat_account).select_from(Link).outerjoin(Player)
    query = query.where(
        _is_of_workspace(account), is_wanted | Link.organiser if organisers else is_wanted
    )
    with club.reading() as view:
        keys = view.connection.scalars(query.order_by(Link.chat_account)).all()
    return [account_from(key).user for key in keys if key]
