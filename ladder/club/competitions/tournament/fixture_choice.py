"""Which of two sides' open fixtures a result fills, or the question to ask if that is not plain."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ladder.club.competitions.lookup import NEAR_ITS_DAY, EntrantNames
from ladder.club.core.view import View
from ladder.errors import WhichFixtureError
from ladder.formats.facts import Entrant
from ladder.formats.tournament import FixtureState
from ladder.messages import Option, Words
from ladder.store.models import Competition
from ladder.text import listed

_MOST_OFFERED = 12


class Opening(NamedTuple):
    """An open fixture, with the day and the home side of a result that could fill it."""

    competition: Competition
    state: FixtureState
    played_on: date
    named_home: Entrant | None

    @property
    def day(self) -> date | None:
        return self.state.fixture.day

    @property
    def is_far_ahead(self) -> bool:
        return self.day is not None and self.day - self.played_on > NEAR_ITS_DAY

    @property
    def is_near(self) -> bool:
        return self.day is None or abs(self.day - self.played_on) <= NEAR_ITS_DAY

    @property
    def agreements(self) -> int:
        """How many of the result's day and its named home side it has."""
        has_home = self.named_home is not None and self.state.home == self.named_home
        return (self.day == self.played_on) + has_home


def choose(openings: Sequence[Opening], is_named: bool) -> Opening | None:
    """Return the fixture that a result fills, or None if someone must say.

    `is_named` says that they have named the competition, and so do not mean a friendly.
    """
    if len(openings) == 1:
        return None if openings[0].is_far_ahead and not is_named else openings[0]
    most = max(opening.agreements for opening in openings)
    first, *others = best = [opening for opening in openings if opening.agreements == most]
    are_alike = all(not each.day and each.competition == first.competition for each in best)
    return first if are_alike or not others else None


def question(view: View, openings: Sequence[Opening]) -> WhichFixtureError:
    """Return the refusal that asks which of these fixtures a result is for."""
    names = EntrantNames(
        view, [side for opening in openings for side in opening.state.sides if side]
    )
    fixtures = {}
    for opening in openings[:_MOST_OFFERED]:
        home = opening.state.home
        venue = home and f"{names[home]} {view.league.terms.at_home}"
        number = opening.state.fixture.round
        parts = opening.competition.name, number and f"round {number}", opening.day, venue
        fixtures[opening.state.fixture.id] = ", ".join(str(part) for part in parts if part)
    friendly = Words("If it was a friendly, pass {}.", Option("friendly"))
    competitions = list(dict.fromkeys(opening.competition.name for opening in openings))
    if competitions[1:]:
        problem = f"These sides have a match to play in each of {listed(competitions)}."
        which = Words("Say which with {}.", Option("in", "NAME"))
        return WhichFixtureError(fixtures, problem, which, field="competition")
    each = [f"fixture {number} ({words})" for number, words in fixtures.items()]
    if each[1:]:
        problem = f"This could be the result of {listed(each, 'or')}."
        which = Words("Say which with {}.", Option("fixture", "ID"))
    else:
        problem = f"Their only open fixture is over {NEAR_ITS_DAY.days} days ahead: {each[0]}."
        which = Words("If they played that early, pass {}.", Option("fixture", *fixtures))
    return WhichFixtureError(fixtures, problem, which, friendly, field="fixture")
