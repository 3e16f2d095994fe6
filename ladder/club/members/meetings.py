"""The matches that a member has to play, be they fixtures or challenges."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.lookup import closing_moments, find_challenge, ladder_now
from ladder.club.competitions.tournament.lookup import find_fixture, load_groups_of
from ladder.club.competitions.tournament.shortlist import unfinished
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.messages import Option, Words
from ladder.rating.events import players_in
from ladder.store.models import Competition, CompetitionStep


class Meeting(NamedTuple):
    """A fixture or a challenge. `last_day` is that of the challenge, or of the tournament."""

    competition: Competition
    sides: tuple[Entrant, Entrant]
    last_day: date | None
    is_to_play: bool
    fixture: facts.Fixture | None = None
    challenge: int | None = None

    @property
    def players(self) -> list[int]:
        return sorted(players_in(self.sides))

    @property
    def words(self) -> str:
        return f"fixture {self.fixture.id}" if self.fixture else f"challenge {self.challenge}"

    def side_of(self, player: int | None) -> Entrant:
        return next((side for side in self.sides if player in side), ())


def find_meeting(view: View, fixture: int | None, challenge: int | None) -> Meeting:
    """Return a fixture or a challenge by its number, and turn the view to its league."""
    if fixture is not None and challenge is None:
        tournament, state = find_fixture(view, fixture)
        first, second = (side or () for side in state.sides)
        is_on = not (tournament.closing or tournament.competition.is_draft)
        is_to_play = is_on and state.status == "open"
        ends = tournament.format.ends
        return Meeting(tournament.competition, (first, second), ends, is_to_play, state.fixture)
    if challenge is not None and fixture is None:
        competition, own = find_challenge(view, challenge)
        is_to_play = own.id in ladder_now(view, competition).open and not own.has_result
        return Meeting(competition, own.sides, own.play_by, is_to_play, challenge=own.id)
    problem = Words("Give {} or {}, and not both.", Option("fixture"), Option("challenge"))
    raise LadderError(problem, code="missing" if fixture is None else "conflicting_options")


def open_competitions_of(view: View, player: int) -> list[Competition]:
    """Return the published competitions of any league that a player has joined, unless closed."""
    step, closed = CompetitionStep, closing_moments(view)
    candidates = [row for row in view.competitions() if row.id not in closed]
    query = select(step.competition_id).where(
        step.competition_id.in_([row.id for row in candidates]),
        step.kind == "join",
        (step.player_id == player) | (step.partner_id == player),
    )
    joined = set(view.connection.scalars(query))
    return [row for row in candidates if row.id in joined]


def opponents_of(view: View, player: int) -> set[int]:
    """Return those against whom a player has a challenge or a fixture that is not settled."""
    pairs = (sides for sides in _unsettled(view, player) if player in players_in(sides))
    return {other for sides in pairs for side in sides if player not in side for other in side}


def _unsettled(view: View, player: int) -> Iterator[list[Entrant]]:
    for competition in open_competitions_of(view, player):
        in_league = view.in_league(competition.league_id)
        if competition in in_league.ladders():
            yield from ([*own.sides] for own in ladder_now(in_league, competition).open.values())
        elif unfinished(view, [competition.id]):
            states = load_groups_of(in_league, competition, [player]).states()
            yield from ([*filter(None, own.sides)] for own in states if not own.is_settled)
