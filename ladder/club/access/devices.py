"""Tokens, and the devices that hold them. Only a token's hash is kept.

A browser that opens a personal link gets a token of its own, so that it can be signed out alone.
"""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, Unpack

from sqlalchemy import ColumnElement, delete, func, insert, select, update

from ladder.club.access.accounts import hash_of, invite, new_token, update_account
from ladder.club.core.action import Receipt
from ladder.club.core.details import details_of
from ladder.club.core.session import Person, Session, Target, Visitor
from ladder.club.core.view import View
from ladder.inputs import ActionOptions
from ladder.store.database import Database
from ladder.store.failures import ReadOnlyError
from ladder.store.models import IS_FOR_CHAT, Link, Player

HOLDER_NAME = func.coalesce(Player.name, Link.organiser_name)
LINK_HASH = func.coalesce(Link.link_hash, Link.token_hash)
"""What a personal link shares with the devices that signed in by it."""
_MOST_DEVICES = 20
CODE_MINUTES = 10
"""How long a code that connects a chat account works."""


class DeviceRow(NamedTuple):
    """A browser or a chat account that is signed in, or with no `device` a personal link."""

    key: str
    device: str | None
    since: dt.date | None
    is_mailed: bool
    is_this_one: bool


def held_by(holder: Person) -> ColumnElement[bool]:
    return (Link.organiser_name if isinstance(holder, str) else Link.player_id) == holder


def is_of_link(link_hash: str) -> ColumnElement[bool]:
    """A personal link, and the devices that signed in by it."""
    return LINK_HASH.in_([link_hash])


def still_works(view: View) -> ColumnElement[bool]:
    """Every way in, but for the codes whose time is up."""
    return Link.chat_code.is_(None) | (Link.made_at > view.seconds - CODE_MINUTES * 60)


def add_token(view: View, holder: Person, organiser: bool, **values: object) -> str:
    """Store a new token, with any other values of `Link`, and return it."""
    token = new_token()
    owner = {"organiser_name" if isinstance(holder, str) else "player_id": holder}
    row = {"token_hash": hash_of(token), "organiser": organiser, "made_at": view.seconds}
    view.connection.execute(insert(Link), {**owner, **row, **values})
    return token


def add_device(
    view: View,
    holder: Person,
    organiser: bool,
    device: str,
    *,
    is_mailed: bool,
    link_hash: str | None = None,
) -> str:
    """Return a token for a browser. Coming by a link that was mailed confirms that address."""
    theirs = select(Link.token_hash).where(held_by(holder), Link.device.is_not(None), ~IS_FOR_CHAT)
    newest_first = theirs.filter_by(organiser=organiser).order_by(Link.made_at.desc())
    too_old = view.connection.scalars(newest_first.offset(_MOST_DEVICES - 1)).all()
    view.connection.execute(delete(Link).where(Link.token_hash.in_(too_old)))
    if isinstance(holder, int):
        invite(view, holder)
        if is_mailed and (address := details_of(view, holder).email):
            update_account(view, holder, email=address)
    return add_token(
        view, holder, organiser, device=device, is_mailed=is_mailed, link_hash=link_hash
    )


def visitor(club: Session, token: str, *, peek: bool = False) -> Visitor | None:
    """Return the holder of a token. Its first use ends the link that it replaces, unless `peek`."""
    own_hash = hash_of(token)
    has_token = Link.token_hash == own_hash
    query = select(Link.player_id, HOLDER_NAME, Link.organiser, LINK_HASH, Link.replaces)
    with club.reading() as view:
        rows = view.rows(query.select_from(Link).outerjoin(Player).where(has_token))
    if not rows:
        return None
    player, name, is_organiser, link_hash, replaces = rows[0]
    if replaces and not peek:
        with suppress(ReadOnlyError), club.database.writing() as connection:
            if connection.execute(update(Link).where(has_token), {"replaces": None}).rowcount:
                connection.execute(delete(Link).where(is_of_link(replaces)))
            connection.commit()
    return Visitor(player, name, is_organiser, link_hash, own_hash)


def has_organisers_token(db: Target, tokens: Sequence[str]) -> bool:
    """Whether any of these tokens is an organiser's. It waits for no lock, and upgrades nothing."""
    query = select(Link.organiser).where(Link.token_hash.in_(map(hash_of, tokens[:_MOST_DEVICES])))
    with Database(db, wait=0).reading() as connection:
        return any(connection.scalars(query).all())


def sign_in(club: Session, token: str, device: str) -> str | None:
    """Return a token for a `device` that has opened a personal link, if that is valid."""
    if not (holder := visitor(club, token)):
        return None
    with suppress(ReadOnlyError), club.writing() as view:
        for link in view.load(select(Link).filter_by(token_hash=holder.device_hash)):
            return add_device(
                view,
                holder.person,
                holder.organiser,
                device,
                is_mailed=link.is_mailed,
                link_hash=holder.token_hash,
            )
    return token  # A club that cannot be written can still be read by its members.


def sign_out(club: Session) -> None:
    """End the token of the visitor's own device. Their personal link stays."""
    own = Link.token_hash == club.signed_in().device_hash
    with suppress(ReadOnlyError), club.writing() as view:
        view.connection.execute(delete(Link).where(own, Link.device.is_not(None)))


def devices(club: Session) -> list[DeviceRow]:
    """List the visitor's signed-in devices, and then their personal links."""
    asker = club.signed_in()
    with club.reading() as view:
        rows = [
            DeviceRow(
                _key_of(link),
                link.device,
                view.day_at(link.made_at) if link.made_at else None,
                is_mailed=link.is_mailed,
                is_this_one=link.token_hash == asker.device_hash,
            )
            for link in _own_tokens(view, asker)
        ]
    return sorted(rows, key=lambda row: (not row.is_this_one, not row.device))


def _own_tokens(view: View, asker: Visitor) -> list[Link]:
    """Read a visitor's tokens. An organiser who came in by mail has no say over their others."""
    theirs = select(Link).where(held_by(asker.person), still_works(view)).order_by(Link.made_at)
    return view.load(theirs if asker.organiser else theirs.where(~Link.organiser))


def _key_of(link: Link) -> str:
    return link.token_hash[:16]


def sign_out_device(club: Session, key: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """End one of the visitor's devices or personal links, by its `key`."""
    with club.acting("own details", acting, who="player") as action:
        asker = club.signed_in()
        for link in _own_tokens(action, asker):
            if _key_of(link) == key:
                action.connection.execute(delete(Link).filter_by(token_hash=link.token_hash))
                action.journal.use(Player, asker.players)
                what = "signed out a device" if link.device else "ended a link"
                return action.finish(f"{asker.name} {what}.")
        return action.unchanged("That is signed out already.")
