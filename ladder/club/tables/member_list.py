"""The organiser's list of members, with a column for each of the club's own fields."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from sqlalchemy import select

from ladder.club.core.details import Details, read_details
from ladder.club.core.roster import read_names, read_official_details, read_retirements
from ladder.club.core.session import Session
from ladder.club.players.contact_details import field_names
from ladder.files.official_details import OfficialDetails
from ladder.store.models import ForgottenName
from ladder.text import alphabetical_key


def member_list(club: Session) -> tuple[type, Sequence[NamedTuple]]:
    """Return the type of the list's rows, and those. `player import` reads it back."""
    club.require("organiser")
    with club.reading() as view:
        names, details, retired = read_names(view), read_details(view), read_retirements(view)
        official = read_official_details(view)
        forgotten = set(view.connection.scalars(select(ForgottenName.player_id))) & retired.keys()
    known = [
        name
        for name in OfficialDetails._fields
        if any(getattr(own, name) for own in official.values())
    ]
    fields = list(field_names(details).values())
    columns = ["name", "email", "phone", "share", "invited", "retired", *known, *fields]

    class ListedMember(tuple[object, ...]):
        """A field's name may hold a space, which a named tuple does not allow."""

        def _asdict(self) -> dict[str, object]:
            return dict(zip(columns, self, strict=True))

    ListedMember.__annotations__ = dict.fromkeys(columns, object)
    rows = []
    for player in sorted(names.keys() - forgotten, key=lambda own: alphabetical_key(names[own])):
        own = details.get(player, Details())
        cells = [
            names[player],
            own.email,
            own.phone,
            own.share,
            own.is_invited,
            retired.get(player),
        ]
        cells += [getattr(official[player], name) for name in known]
        rows.append(ListedMember([*cells, *map(own.fields.get, fields)]))
    return ListedMember, cast(Sequence[NamedTuple], rows)
