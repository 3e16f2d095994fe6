"""Storing what a chess federation knows of a player."""

from collections.abc import Mapping

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.core.roster import read_official_details
from ladder.errors import LadderError, about_field
from ladder.files.official_details import PARSERS, OfficialDetails
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.store.models import Player


class OfficialOptions(ActionOptions, total=False):
    """The details as an action takes them. An empty text, "none" or 0 removes one."""

    fide_id: int | None
    federation: str | None
    title: str | None
    official_rating: int | None


def checked_details(given: Mapping[str, object]) -> dict[str, object]:
    """Return those of the details that were typed, as they are stored. None removes one."""
    details: dict[str, object] = {}
    for name, parse in PARSERS.items():
        if given.get(name) is not None:
            with about_field(name):
                details[name] = parse(str(given[name]))
    return details


def set_official_details(
    action: Action, player: int, changes: Mapping[str, object]
) -> tuple[OfficialDetails, OfficialDetails]:
    """Change some of a player's details. Return all of them, as they were and as they are."""
    old = read_official_details(action, [player]).get(player, OfficialDetails())
    new = OfficialDetails._make(changes.get(name, own) for name, own in old._asdict().items())
    if new.fide_id and new.fide_id != old.fide_id:
        holders = select(Player.name).filter_by(fide_id=new.fide_id, merged_into_id=None)
        if holder := action.connection.scalar(holders.limit(1)):
            raise LadderError(
                f"{holder} already has the FIDE id {new.fide_id}.",
                Words("If they are one player, run {}.", Command("player merge")),
                code="repeated",
                field="fide_id",
            )
    if new != old:
        action.journal.change(Player, [player], **new._asdict())
    return old, new
