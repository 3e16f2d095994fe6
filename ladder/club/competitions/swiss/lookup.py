"""Finding a Swiss, and one of its rounds, from what a person typed."""

from ladder.club.competitions.lookup import find_among
from ladder.club.competitions.swiss.rounds import Round, rounds_of
from ladder.club.core.view import View
from ladder.errors import NotFoundError
from ladder.formats.catalogue import FORMATS
from ladder.store.models import Competition
from ladder.store.tournaments import StoredTournament


def find_swiss(view: View, name: str | None) -> Competition:
    """Return the league's Swiss of this name, or for None its only one that is open."""
    tournaments = view.tournaments(with_drafts=name is not None)
    own = [row for row in tournaments if FORMATS[row.kind].has_boards]
    return find_among(view, own, name, "Swiss", "is not a Swiss, so it has no boards or byes")


def find_round(swiss: StoredTournament, number: int | None) -> Round:
    """Return the round of this number, or for None the latest."""
    if fitting := [round for round in rounds_of(swiss) if number in (None, round.number)]:
        return fitting[-1]
    which = "round yet" if number is None else f"round {number}"
    raise NotFoundError(f"{swiss.name} has no {which}.", field="round")
