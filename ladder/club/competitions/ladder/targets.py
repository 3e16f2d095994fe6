"""Whom a side may challenge, and why not the others."""

from typing import NamedTuple

from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_ratings,
    find_entrant,
    find_ladder,
    ladder_at,
    ladder_now,
)
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column, OnPage
from ladder.errors import LadderError
from ladder.files.write.reports import Rating
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.positions import Ladder
from ladder.inputs import Side
from ladder.messages import Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.systems import system_for
from ladder.store.models import Competition
from ladder.text import counted, listed

_MET = "{} and {} met on {}, and may meet again from {}."
_RESTS = {
    "played": _MET,
    "waiting": _MET,
    "cancelled": "{}'s challenge to {} was cancelled on {}, so the next can be from {}.",
    "lapsed": "{}'s challenge to {} lapsed on {}, so the next can be from {}.",
}


class TargetRow(NamedTuple):
    """A side above the challenger. It can be challenged if `why_not` is None."""

    rank: int
    player: str
    rating: Rating
    chance: float
    """The challenger's expected score, in which a draw is half a win."""
    why_not: str | None

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "rank", page=OnPage(title="Position")),
            Column("Player", "player", "name"),
            Column("Rating", "rating", places=0),
            Column("Chance", "chance", "chance"),
            Column("Can be challenged", lambda row: row.why_not or "Yes", "words"),
        ]


class Targets:
    """Whom one side may challenge. An outsider is not told of results that do not count yet."""

    def __init__(
        self, view: View, ladder: Ladder, challenger: Entrant, for_outsider: bool = False
    ) -> None:
        self.ladder, self.challenger = ladder, challenger
        self.names = EntrantNames(view, ladder.order)
        self.in_reach = dict.fromkeys(ladder.in_reach(challenger))
        self._busy, self._positions = ladder.busy(), ladder.positions()
        self._for_outsider = for_outsider

    def why_nobody(self) -> str | None:
        """Say why the side can challenge nobody at present, if that is so."""
        if self.ladder.is_closed:
            return "This ladder is closed."
        return self._why_unavailable(self.challenger)

    def why_not(self, defender: Entrant) -> str | None:
        """Say why the side cannot challenge another, if that is so."""
        own, name = self.names[self.challenger], self.names[defender]
        if defender == self.challenger:
            return "Nobody can challenge themselves."
        if self._positions[defender] > self._positions[self.challenger]:
            return f"{name} is below {own}, and a challenge goes upwards."
        if reason := self.why_nobody():
            return reason
        if defender not in self.in_reach and not self.ladder.is_away(defender):
            return self._too_far(defender)
        return self._too_soon(defender) or self._why_unavailable(defender)

    def why_not_play(self, higher: Entrant) -> str | None:
        """Say why the side cannot play one above it without a challenge, if that is so."""
        if not self.ladder.are_near((self.challenger, higher)):
            return self._too_far(higher)
        away = [side for side in (higher, self.challenger) if self.ladder.is_away(side)]
        if away:
            return self._why_unavailable(away[0])
        # A match shields nobody, so only one that was played too lately stops it.
        rest = self.ladder.rest_of(self.challenger, higher)
        has_met = rest and rest.cause in ("played", "waiting")
        return self._too_soon(higher) if has_met else None

    def _too_far(self, other: Entrant) -> str:
        places = counted(self.ladder.rules.reach, "place")
        return f"{self.names[other]} is more than {places} above {self.names[self.challenger]}."

    def _too_soon(self, other: Entrant) -> str | None:
        rest = self.ladder.rest_of(self.challenger, other)
        if rest is None or (rest.cause == "waiting" and self._for_outsider):
            return None
        names = self.names[self.challenger], self.names[other]
        return Words(_RESTS[rest.cause], *names, rest.since, self.ladder.end_of_rest(rest))

    def alternatives(self) -> str:
        """Say whom the side can challenge instead."""
        own = self.names[self.challenger]
        if free := [self.names[side] for side in self.in_reach if not self.why_not(side)]:
            return f"{own} can challenge {listed(free, 'or', most=10)}."
        if challenge := self._busy.get(self.challenger):
            return f"Play or cancel challenge {challenge.id} first."
        if self._positions[self.challenger] == 1:
            return f"{own} is first, and waits to be challenged."
        return f"{own} can challenge nobody at present."

    def _why_unavailable(self, entrant: Entrant) -> str | None:
        name = self.names[entrant]
        if self.ladder.is_away(entrant):
            return Words("{} is away until {}.", name, self.ladder.seats[entrant].away_until)
        if challenge := self._busy.get(entrant):
            rival = self.names[challenge.rival_of(entrant)]
            return Words(
                "{} has a challenge with {}, to be played by {}.", name, rival, challenge.play_by
            )
        return None


def check_may_play(view: View, competition: Competition, match: events.Match) -> None:
    """Refuse a player's match without a challenge, if the rules would forbid that challenge."""
    ladder = ladder_at(view, competition, match.moment)
    higher, lower = sorted(map(entrant_of, match.sides), key=ladder.position)
    if reason := Targets(view, ladder, lower).why_not_play(higher):
        way_out = "Enter it as a friendly, or ask the organiser."
        raise LadderError(reason, way_out, code="cannot_challenge", field="competition")


def targets(club: Session, side: Side, *, competition: str | None = None) -> list[TargetRow]:
    """List those above a `side` in a `competition`, or in the league's only ladder."""
    with club.reading() as view:
        chosen = find_ladder(view, competition)
        ladder = ladder_now(view, chosen)
        own = find_entrant(view, chosen, ladder, side)
        is_outsider = club.audience is not None and club.audience.player not in own
        return target_rows(view, Targets(view, ladder, own, is_outsider))


def target_rows(view: View, options: Targets, highest: int = 1) -> list[TargetRow]:
    """List those above a side, from a position down."""
    order, own = options.ladder.order, options.challenger
    above = order[highest - 1 : order.index(own)]
    lines = current_lines(view, players_in([own, *above]))
    ratings, system = entrant_ratings(view, above), system_for(view.rules())
    return [
        TargetRow(
            rank,
            options.names[side],
            ratings[side],
            system.expected([lines[player] for player in own], [lines[player] for player in side]),
            options.why_not(side),
        )
        for rank, side in enumerate(above, highest)
    ]
