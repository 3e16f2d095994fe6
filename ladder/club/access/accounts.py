"""A member's account: whether they are invited, what they have chosen, and their secret keys."""

import hashlib
import hmac
import secrets
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select, update

from ladder.club.core.details import EMAIL, Details, details_of
from ladder.club.core.view import LARGEST_ID, View
from ladder.store.bulk import batched
from ladder.store.conditions import FEW
from ladder.store.models import Account, Contact, Link, MailedLink, Outgoing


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
        update_account(view, player, secret=secrets.token_hex(16), is_revoked=False)


def end_invitations(view: View, players: Collection[int]) -> None:
    """End these members' mail, their sign-in by mail and their calendars' addresses."""
    for batch in batched(players, FEW):
        accounts = update(Account).where(Account.player_id.in_(batch))
        view.connection.execute(accounts.values(secret=None, new_email=None))
        for model in (MailedLink, Outgoing):
            view.connection.execute(delete(model).where(model.player_id.in_(batch)))


def read_revoked(view: View) -> set[int]:
    """Read the members whose link was revoked by name, and who have not been invited since."""
    return set(view.connection.scalars(select(Account.player_id).where(Account.is_revoked)))


def end_links_that_work_once(view: View, player: int) -> None:
    """End a member's links to sign in by mail, and any new address that they have to confirm."""
    update_account(view, player, new_email=None)
    view.connection.execute(delete(MailedLink).filter_by(player_id=player))


def invited_addresses(connection: Connection) -> dict[int, str]:
    """Read the address of each invited member who has one. It is empty if they removed theirs."""
    query = select(Account.player_id, EMAIL).where(Account.secret.is_not(None), EMAIL.is_not(None))
    query = query.outerjoin(Contact, Contact.player_id == Account.player_id)
    return dict(connection.execute(query).all())


def shut_out_old_mailbox(view: View, player: int) -> None:
    """End all that a member's old address could have got: it may have been a stranger's."""
    view.connection.execute(delete(Link).filter_by(player_id=player, is_mailed=True))
    end_links_that_work_once(view, player)
    update_account(view, player, secret=secrets.token_hex(16))
    if details_of(view, player).has_stopped_mail:
        update_account(view, player, muted=None)
