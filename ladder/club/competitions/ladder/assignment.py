"""Which challenge a result fills, and whether it can count on a ladder without one."""

import math
from collections import defaultdict
from datetime import date
from functools import cache, cached_property
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import aliased

from ladder.club.competitions.lookup import not_entered
from ladder.club.competitions.steps import comings_and_goings
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats import facts
from ladder.formats.facts import Entrant, entrant_of
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.competitions import read_challenges
from ladder.store.models import Challenge, CompetitionMatch, CompetitionStep, Match


class Challenges:
    """A ladder's challenges that results of some days can fill, but for the match `ignoring`."""

    def __init__(
        self, view: View, competition: Any, first: date, last: date, ignoring: int
    ) -> None:
        self._view, self._competition, self._wanted = view, competition, (first, last, ignoring)
        self._steps = cache(lambda side: comings_and_goings(view, competition, side).get(side, []))
        self.taken: set[int] = set()

    @cached_property
    def _by_sides(self) -> dict[frozenset[Entrant], list[facts.Challenge]]:
        return _unfilled(self._view, self._competition, *self._wanted)

    def fitting(self, match: events.Match) -> list[int]:
        """Return the challenges that a match could fill, in the order of their issue."""
        return [
            each.id
            for each in self._by_sides.get(frozenset(map(entrant_of, match.sides)), ())
            if each.id not in self.taken
            and day_of(each.moment) <= day_of(match.moment) <= each.play_by
            and not self._was_left(each, match)
            and not self.refusal(match)
        ]

    def refusal(self, match: events.Match) -> LadderError | None:
        """Say why a match cannot count on this ladder, if its sides are why."""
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

    def _steps_before(self, side: Entrant, match: events.Match) -> list[Any]:
        played = match.moment, match.seq or math.inf  # A draft goes last in its moment.
        return [each for each in self._steps(side) if (each.moment, each.seq) < played]

    def _was_left(self, challenge: facts.Challenge, match: events.Match) -> bool:
        """Whether a side cancelled a challenge before a match, by leaving the ladder."""
        return any(
            step.kind == "withdraw" and (step.moment, step.seq) > (challenge.moment, challenge.seq)
            for side in challenge.sides
            for step in self._steps_before(side, match)
        )


def _unfilled(
    view: View, competition: Any, first: date, last: date, ignoring: int
) -> dict[frozenset[Entrant], list[facts.Challenge]]:
    """Read the challenges that a result of these days could fill, by their sides."""
    is_called_off = select(1).where(
        CompetitionStep.challenge_id == Challenge.id,
        CompetitionStep.kind.in_(["decline", "cancel"]),
    )
    link, match = aliased(CompetitionMatch), aliased(Match)
    is_filled = select(1).where(
        link.challenge_id == Challenge.id,
        link.match_id == match.id,
        match.status != "void",
        match.id != ignoring,
    )
    found = defaultdict(list)
    for challenge in read_challenges(
        view.connection,
        Challenge.competition_id == competition.id,
        Challenge.play_by >= start_of(first),
        Challenge.moment + 0 <= end_of(last),  # The sum keeps SQLite on play_by's index.
        ~is_called_off.exists(),
        ~is_filled.exists(),
    ).values():
        found[frozenset(challenge.sides)].append(challenge)
    return found
