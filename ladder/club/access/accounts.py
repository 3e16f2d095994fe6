"""A member's account: whether they are invited, what they have chosen, and their secret keys."""

import hashlib
import hmac
import secrets
from collections.abc import Collection

from sqlalchemy import delete, insert, select, update

from ladder.club.core.details import Details, details_of, read_details
from ladder.club.core.view import LARGEST_ID, View
from ladder.store.bulk import batched
from ladder.store.conditions import FEW
from ladder.store.models import Account, Link, MailedLink, Outgoing


def hash_of(text: str) -> str:
    """Return the hash of a token. It has 192 random bits, so it needs no salt or slow hash."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def new_token() -> str:
    return secrets.token_urlsafe(24)


def signature(secret: str, purpose: str) -> str:
    """Return a key that only the holder of a secret could have made for this purpose."""
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()[:32]


def is_same_key(given: str, true: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), true.encode())


def member_key(player: int, details: Details, purpose: str) -> str:
    """Return an invited member's key for one purpose. It signs nobody in."""
    return f"{player}-{signature(details.secret or new_token(), purpose)}"


def find_key_holder(view: View, key: str) -> tuple[int, Details]:
    """Return the player whose key this claims to be. Compare it with `member_key` next."""
    digits = key.partition("-")[0]
    is_number = digits.isascii() and digits.isdecimal() and len(digits) < len(str(LARGEST_ID))
    player = int(digits) if is_number else 0
    return player, details_of(view, player)


def update_account(view: View, player: int, **values: object) -> None:
    """Store what a member has chosen."""
    if not view.connection.execute(update(Account).filter_by(player_id=player), values).rowcount:
        view.connection.execute(insert(Account), {"player_id": player, **values})


def invite(view: View, player: int) -> None:
    """Let a member be mailed, and sign in by mail."""
    if not view.connection.scalar(select(Account.secret).filter_by(player_id=player)):
        update_account(view, player, secret=secrets.token_hex(16))


def end_invitations(view: View, players: Collection[int]) -> None:
    """End these members' mail, their sign-in by mail and their calendars' addresses."""
    for batch in batched(players, FEW):
        accounts = update(Account).where(Account.player_id.in_(batch))
        view.connection.execute(accounts.values(secret=None, new_email=None))
        for model in (MailedLink, Outgoing):
            view.connection.execute(delete(model).where(model.player_id.in_(batch)))


def end_links_to_old_addresses(view: View) -> list[int]:
    """End what was mailed to an address that its member no longer has. Return those members."""
    query = select(Link.player_id, Link.mailed_to).where(Link.mailed_to.is_not(None)).distinct()
    mailed = [(player, address) for player, address in view.rows(query) if player]
    details = read_details(view, {player for player, _ in mailed}) if mailed else {}
    old = [
        (player, address)
        for player, address in mailed
        if address != hash_of(details.get(player, Details()).email or "")
    ]
    for player, address in old:
        view.connection.execute(delete(Link).filter_by(player_id=player, mailed_to=address))
    return [player for player, _ in old]
