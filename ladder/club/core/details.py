"""Reading members' details: what each has set themselves, or else what the organisers gave.

Nothing here asks who is reading. `ladder.club.members.sharing` decides who may see them.
"""

from collections.abc import Collection, Mapping
from datetime import date
from typing import NamedTuple, get_args

from sqlalchemy import ColumnElement, exists, func, select

from ladder.club.core.view import View
from ladder.contact import Share, Topic
from ladder.rating.moments import day_of, start_of
from ladder.store.conditions import among
from ladder.store.models import Absence, Account, Contact, Player

EMAIL = func.coalesce(Account.email, Contact.email)
"""A member's address, in a query that joins both tables. It is empty or null if they have none."""
HAS_DETAILS = exists(Contact) | exists().where(
    Account.email.is_not(None) | Account.phone.is_not(None)
)
"""Whether the club holds any member's details."""


class Details(NamedTuple):
    email: str | None = None
    phone: str | None = None
    share: Share = "organisers"
    fields: Mapping[str, str] = {}
    own: Collection[str] = ()
    """Which of "email", "phone" and "share" the member has set or confirmed."""
    muted: Collection[Topic] = ()
    new_email: str | None = None
    secret: str | None = None

    @property
    def is_invited(self) -> bool:
        """Whether they have been given a link, on paper or by mail, that was not revoked since."""
        return self.secret is not None

    @property
    def has_stopped_mail(self) -> bool:
        return set(self.muted) == set(get_args(Topic))


def read_details(
    view: View, players: Collection[int] | None = None, *where: ColumnElement[bool]
) -> dict[int, Details]:
    """Read the details of these players or of all. One of whom nothing is known is left out."""
    query = (
        select(Player.id, Contact.email, Contact.phone, Contact.share, Contact.fields)
        .add_columns(Account.email, Account.phone, Account.share, Account.muted)
        .add_columns(Account.new_email, Account.secret)
        .outerjoin_from(Player, Contact)
        .outerjoin_from(Player, Account)
        .where(Contact.player_id.is_not(None) | Account.player_id.is_not(None))
        .where(Player.merged_into_id.is_(None), *among(Player.id, players), *where)
        .order_by(Player.id)
    )
    details = {}
    for player, email, phone, share, fields, *set_by_them, muted, new, secret in view.rows(query):
        both = zip(("email", "phone", "share"), set_by_them, strict=True)
        own = {name: value for name, value in both if value is not None}
        details[player] = Details(
            email=own.get("email", email) or None,
            phone=own.get("phone", phone) or None,
            share=own.get("share", share) or "organisers",
            fields=fields or {},
            own=tuple(own),
            muted=muted or (),
            new_email=new,
            secret=secret,
        )
    return {player: details[player] for player in details if players is None or player in players}


def details_of(view: View, player: int) -> Details:
    """Read one player's details."""
    return read_details(view, [player]).get(player, Details())


def read_absences(view: View, since: date) -> dict[int, date]:
    """Read the last day away of each member who has said that they are away on this day."""
    query = select(Absence.player_id, Absence.until).where(Absence.until >= start_of(since))
    return {player: day_of(until) for player, until in view.rows(query)}
