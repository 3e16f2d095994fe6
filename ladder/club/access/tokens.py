"""The secret in a link. It is shown once, and only its hash is kept."""

import hashlib
import secrets
from contextlib import suppress

from sqlalchemy import delete, func, insert, select, update

from ladder.club.core.action import Action
from ladder.club.core.session import Person, Session, Visitor
from ladder.store.failures import ReadOnlyError
from ladder.store.models import Link, Player

HOLDER_NAME = func.coalesce(Player.name, Link.organiser_name)


def add_token(action: Action, holder: Person, organiser: bool, replaces: str | None = None) -> str:
    """Store a new link, and return its token."""
    token = secrets.token_urlsafe(24)
    owner = {"organiser_name" if isinstance(holder, str) else "player_id": holder}
    values = {"token_hash": _hash(token), "organiser": organiser, "replaces": replaces}
    action.connection.execute(insert(Link), {**owner, **values})
    return token


def drop_tokens(action: Action, holder: Person, keep: str | None = None) -> None:
    """Delete someone's links, except the one whose hash is `keep`."""
    is_theirs = (Link.organiser_name if isinstance(holder, str) else Link.player_id) == holder
    action.connection.execute(delete(Link).where(is_theirs, Link.token_hash != (keep or "")))


def visitor(club: Session, token: str, *, peek: bool = False) -> Visitor | None:
    """Return the holder of a token. Its first use ends the link that it replaces, unless `peek`."""
    has_token = Link.token_hash == _hash(token)
    query = select(Link.player_id, HOLDER_NAME, Link.organiser, Link.token_hash, Link.replaces)
    with club.reading() as view:
        rows = view.rows(query.select_from(Link).outerjoin(Player).where(has_token))
    if not rows:
        return None
    player, name, is_organiser, token_hash, replaces = rows[0]
    if replaces and not peek:
        with suppress(ReadOnlyError), club.database.writing() as connection:
            if connection.execute(update(Link).where(has_token), {"replaces": None}).rowcount:
                connection.execute(delete(Link).where(Link.token_hash == replaces))
            connection.commit()
    return Visitor(player, name, is_organiser, token_hash)


def _hash(token: str) -> str:
    # A token has 192 random bits, so it needs neither a salt nor a slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
