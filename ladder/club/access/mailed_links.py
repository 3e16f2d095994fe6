"""Links that are mailed and work once: to sign in, and to confirm a new address."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, update

from ladder.club.access.accounts import hash_of, new_token
from ladder.club.core.view import View
from ladder.errors import NotAllowedError
from ladder.store.models import LinkPurpose, MailedLink, Outgoing


class Lifetime(NamedTuple):
    seconds: int
    words: str


LIFETIMES: dict[LinkPurpose, Lifetime] = {
    "sign in": Lifetime(30 * 60, "30 minutes"),
    "new address": Lifetime(24 * 3600, "a day"),
}
MOST_FOR_ONE, MOST_IN_ALL = 3, 60
"""How many of one purpose are mailed in an hour: to one address, and to the whole club."""
_HOUR = 3600


def add_mailed_link(view: View, player: int, purpose: LinkPurpose, address: str) -> str:
    """Store a link that is about to be mailed, and return its token."""
    longest = max(lifetime.seconds for lifetime in LIFETIMES.values())
    view.connection.execute(delete(MailedLink).where(MailedLink.made_at < view.seconds - longest))
    token = new_token()
    row = {"token_hash": hash_of(token), "player_id": player, "purpose": purpose}
    row |= {"mailed_to": hash_of(address), "made_at": view.seconds, "is_spent": False}
    view.connection.execute(insert(MailedLink), row)
    return token


def is_over_limit(view: View, players: Collection[int], purpose: LinkPurpose) -> bool:
    """Whether these players, or all together, have asked for too many links in the last hour."""
    since = view.seconds - _HOUR
    sent = select(MailedLink.player_id, func.count()).filter_by(purpose=purpose)
    waiting = select(Outgoing.player_id, func.count()).filter_by(kind=purpose)
    counts = [
        *view.rows(sent.where(MailedLink.made_at > since).group_by(MailedLink.player_id)),
        *view.rows(waiting.where(Outgoing.queued_at > since).group_by(Outgoing.player_id)),
    ]
    theirs = sum(count for player, count in counts if player in players)
    return theirs >= MOST_FOR_ONE or sum(count for _, count in counts) >= MOST_IN_ALL


def find_mailed_link(view: View, token: str, purpose: LinkPurpose) -> MailedLink:
    """Return the link of a token, unless it is unknown, spent or too old."""
    query = select(MailedLink).filter_by(token_hash=hash_of(token), purpose=purpose, is_spent=False)
    for link in view.load(query):
        if view.seconds < link.made_at + LIFETIMES[purpose].seconds:
            return link
    raise no_longer_works(purpose)


def no_longer_works(purpose: LinkPurpose) -> NotAllowedError:
    return NotAllowedError(
        f"This link no longer works. It is good once, for {LIFETIMES[purpose].words}.",
        "Ask for a new one.",
        code="needs_link",
    )


def spend(view: View, link: MailedLink) -> None:
    """End a link. Its row stays for a while, to count towards the limits."""
    spent = update(MailedLink).filter_by(token_hash=link.token_hash).values(is_spent=True)
    view.connection.execute(spent)
