"""Which challenge a result fills, and whether it can count on a ladder without one."""

import math
from collections import defaultdict
from datetime import date
from functools import cache, cached_property

from sqlalchemy import select

from ladder.club.competitions.lookup import ladder_now, not_entered
from ladder.club.competitions.steps import EntryStep, joins_and_withdrawals
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats import facts
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.positions import Ladder
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.competitions import read_challenges
from ladder.store.models import Challenge, Competition, CompetitionMatch, CompetitionStep, Match


class Challenges:
    """The challenges of one ladder that results from `first` to `last` can fill.

    A challenge that the match `ignoring` fills is treated as unfilled.
    """

    def __init__(
        self, view: View, competition: Competition, first: date, last: date, ignoring: int
    ) -> None:
        self._view, self._competition = view, competition
        self._first, self._last, self._ignoring = first, last, ignoring
        self._steps = cache(
            lambda side: joins_and_withdrawals(view, competition, side).get(side, [])
        )
        self._ladder: Ladder | None = None
        self.taken: set[int] = set()

    @cached_property
    def _by_sides(self) -> dict[frozenset[Entrant], list[facts.Challenge]]:
        """The challenges that a result of these days could fill, by their sides."""
        is_called_off = select(1).where(
            CompetitionStep.challenge_id == Challenge.id,
            CompetitionStep.kind.in_(["decline", "cancel"]),
        )
        link, match = CompetitionMatch.__table__.alias().c, Match.__table__.alias().c
        is_filled = select(1).where(
            link.challenge_id == Challenge.id,
            link.match_id == match.id,
            match.status != "void",
            match.id != self._ignoring,
        )
        by_sides = defaultdict(list)
        for challenge in read_challenges(
            self._view.connection,
            Challenge.competition_id == self._competition.id,
            Challenge.play_by >= start_of(self._first),
            # The sum keeps SQLite on play_by's index.
            Challenge.moment + 0 <= end_of(self._last),
            ~is_called_off.exists(),
            ~is_filled.exists(),
        ).values():
            by_sides[frozenset(challenge.sides)].append(challenge)
        return by_sides

    def fitting(self, match: events.Match) -> list[int]:
        """Return the challenges that a match could fill, in the order of their issue."""
        return [
            challenge.id
            for challenge in self._by_sides.get(frozenset(map(entrant_of, match.sides)), ())
            if challenge.id not in self.taken
            and day_of(challenge.moment) <= day_of(match.moment) <= challenge.play_by
            and not self._was_cancelled(challenge, match)
            and not self.refusal(match)
        ]

    def refusal(self, match: events.Match) -> LadderError | None:
        """Return the refusal of a match whose sides were not both on the ladder, or None."""
        if len(match.sides) != 2:
            return LadderError(
                f"A match in {self._competition.name} has two sides.", code="bad_sides"
            )
        for entrant in map(entrant_of, match.sides):
            entries = 0
            for step in self._steps_before(entrant, match):
                entries = entries + 1 if step.kind == "join" else max(0, entries - 1)
            if not entries:
                return not_entered(self._view, self._competition, entrant, day_of(match.moment))
        return None

    def _steps_before(self, side: Entrant, match: events.Match) -> list[EntryStep]:
        played = match.moment, match.seq or math.inf  # A draft goes last in its moment.
        return [step for step in self._steps(side) if (step.moment, step.seq) < played]

    def _was_cancelled(self, challenge: facts.Challenge, match: events.Match) -> bool:
        """Whether the rules had cancelled a challenge before a match, as when a side left."""
        issued = day_of(challenge.moment)
        if not (self._ladder and self._ladder.has_history_since(issued)):
            self._ladder = ladder_now(self._view, self._competition, issued)
        cancelled = self._ladder.cancelled_at.get(challenge.id)
        return cancelled is not None and cancelled < (match.moment, match.seq or math.inf)


def has_lost_unplayed(view: View, competition: Competition, number: int, player: int) -> bool:
    """Whether a challenge stands as forfeited by a player's side, or as awarded against it."""
    challenge = read_challenges(view.connection, Challenge.id == number)[number]
    status = ladder_now(view, competition).status_of(challenge)
    if status != "awarded":
        return status == "forfeited" and player in challenge.defender
    awards = view.load(select(CompetitionStep).filter_by(challenge_id=number, kind="award"))
    return all(player not in (award.player_id, award.partner_id) for award in awards)
