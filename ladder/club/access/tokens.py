"""The secret in a link. It is shown once, and only its hash is kept."""

import hashlib
import secrets
from contextlib import suppress

from sqlalchemy import delete, func, insert, select, update

from ladder.club.core.action import Action
from ladder.club.core.session import Person, Session, Visitor
from ladder.store.failures import ReadOnlyError
from ladder.store.models import Link, Player

HOLDERS_NAME = func.coalesce(Player.name, Link.organiser_name)


def add_token(action: Action, holder: Person, organiser: bool, replaces: str | None = None) -> str:
    """Store a new link, and return its token."""
    token = secrets.token_urlsafe(24)
    whose = {"organiser_name" if isinstance(holder, str) else "player_id": holder}
    values = {"token_hash": _hashed(token), "organiser": organiser, "replaces": replaces}
    action.connection.execute(insert(Link), {**whose, **values})
    return token


def drop_tokens(action: Action, holder: Person, but: str | None = None) -> None:
    """Delete someone's links, `but` for the one with this hash."""
    theirs = (Link.organiser_name if isinstance(holder, str) else Link.player_id) == holder
    action.connection.execute(delete(Link).where(theirs, Link.token_hash != (but or "")))


def visitor(club: Session, token: str, *, peek: bool = False) -> Visitor | None:
    """Return whose `token` this is."""
    this = Link.token_hash == _hashed(token)
    query = select(Link.player_id, HOLDERS_NAME, Link.organiser, Link.token_hash, Link.replaces)
    with club.reading() as view:
        found = view.rows(query.select_from(Link).outerjoin(Player).where(this))
    if not found:
        return None
    player, name, is_organiser, token_hash, replaces = found[0]
    if replaces and not peek:
        with suppress(ReadOnlyError), club.database.writing() as connection:
            if connection.execute(update(Link).where(this), {"replaces": None}).rowcount:
                connection.execute(delete(Link).where(Link.token_hash == replaces))
            connection.commit()
    return Visitor(player, name, is_organiser, token_hash)


def _hashed(token: str) -> str:
    # A token has 192 random bits, so it needs neither a salt nor a slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
