"""Which fixture a result fills, and what the result has done in its tournament."""

import math
import shlex
from dataclasses import replace
from functools import partial
from itertools import chain

from ladder.club.competitions.lookup import EntrantNames, not_entered
from ladder.club.competitions.options import LONGEST_MATCH
from ladder.club.competitions.tournament.fixture_choice import Opening
from ladder.club.competitions.tournament.lookup import draft_round_refusal
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Played, entrant_of
from ladder.formats.tournament import FixtureState, Tournament, by_sides
from ladder.messages import Command, Option, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.rating.results import Result
from ladder.store.competitions import played_of
from ladder.store.models import Competition
from ladder.store.tournaments import StoredTournament
from ladder.text import number


class OpenFixtures:
    """The fixtures of one tournament that results can fill.

    A fixture that is filled by the match with the id `ignoring` is taken to be open.
    """

    def __init__(self, view: View, tournament: StoredTournament, ignoring: int = 0) -> None:
        self._view, self._competition, self._ignoring = view, tournament.competition, ignoring
        self.tournament = tournament
        # A match that is being restored gives way to one that has filled its fixture since.
        self.tournament.results.sort(key=lambda played: played.match == ignoring)
        self._taken: set[int] = set()
        self._states = self.tournament.states()
        self._by_sides = by_sides(self._states)

    def _between_sides_of(
        self, match: events.Match, fixture: int | None = None
    ) -> list[FixtureState]:
        sides = list(map(entrant_of, match.sides))
        states = self._by_sides.get(frozenset(sides), [])
        if (heirs := list(map(self.tournament.heir_of, sides))) != sides:
            # A leaver's result can come in after their fixtures have been handed over.
            played = played_of(match, True)
            states = states + [
                state._replace(sides=self.tournament.sides_now(state.fixture, state.sides, played))
                for state in self._by_sides.get(frozenset(heirs), [])
                if not state.is_settled
            ]
        return [state for state in states if fixture in (None, state.fixture.id)]

    def openings(self, match: events.Match, fixture: int | None = None) -> list[Opening]:
        """Return the fixtures that a match could fill, in the order of their rounds."""
        theirs = self._between_sides_of(match, fixture)
        free = [state for state in theirs if self._is_free(state, match)]
        free.sort(key=lambda state: (state.fixture.round or 0, state.fixture.id))
        home = None if match.result.home is None else entrant_of(match.sides[match.result.home])
        day = day_of(match.moment)
        return [Opening(self._competition, state, day, home) for state in free]

    def last_settled(self, match: events.Match) -> FixtureState | None:
        """Return the sides' last fixture that was played or awarded, unless another is open."""
        theirs = () if self.openings(match) else self._between_sides_of(match)
        settled = [state for state in theirs if state.played or state.is_awarded]
        return settled[-1] if settled else None

    def is_in_draft_round(self, match: events.Match) -> bool:
        """Whether a match's sides are paired in a draft round, which only organisers may learn."""
        sides, drafted = set(map(entrant_of, match.sides)), self.tournament.draft_fixtures
        return self._view.is_for_organiser and any(set(own.sides) == sides for own in drafted)

    def _is_free(self, state: FixtureState, match: events.Match) -> bool:
        if state.fixture.id in self._taken:
            return False
        if state.played:
            return state.played.match == self._ignoring
        # The sides of a social evening have no seats: their score may come in after one has left.
        seats = filter(None, (self.tournament.seats.get(entrant_of(side)) for side in match.sides))
        has_left = any(
            seat.is_expunged or match.moment > (seat.left or match.moment) for seat in seats
        )
        return not (state.is_awarded or has_left or self._earlier_court(state))

    def _earlier_court(self, state: FixtureState) -> int | None:
        """At a social evening, return a fixture that one of these players has yet to finish."""
        players, number = set(chain(*state.fixture.sides)), state.fixture.round or 0
        for other in self._states if self.tournament.format.has_courts else ():
            court = other.fixture
            is_open = not (other.played or other.is_awarded or court.id in self._taken)
            if is_open and (court.round or 0) < number and players & set(chain(*court.sides)):
                return court.id
        return None

    def take(self, state: FixtureState, match: events.Match) -> None:
        """Let a match fill a fixture. In a cup, that may make the next tie known."""
        check_has_winner(self._competition, match)
        self._taken.add(state.fixture.id)
        if self.tournament.format.winners_advance:
            played = played_of(match, True, fixture=state.fixture.id)
            self.tournament = replace(self.tournament, results=[played, *self.tournament.results])
            self._by_sides = by_sides(self.tournament.states())

    def check_open_to(self, match: events.Match) -> None:
        """Refuse a result in a table without fixtures if one of its sides had withdrawn."""
        for entrant, seat in self.tournament.seats.items():
            is_theirs = any(set(entrant) <= set(side) for side in match.sides)
            if is_theirs and seat.left and (seat.is_expunged or match.moment > seat.left):
                raise not_entered(self._view, self._competition, entrant, day_of(match.moment))

    def check_score(self, match: events.Match) -> None:
        """Refuse a score that the tournament cannot give points for."""
        scoring = self.tournament.scoring_for(played_of(match, True))
        if scoring.has_too_many_games(match.result):
            raise too_many_games(self.tournament, match.result)
        if scoring.lacks_its_points(match.result):
            raise wrong_total(self.tournament, match.result)

    def describe_outcome(self, match: events.Match, fixture: int | None) -> str:
        """Say what points a match that has been assigned earns, or where it takes its winner."""
        tournament = self.tournament
        stored = (played for played in tournament.results if played.match == match.id)
        played = next(stored, played_of(match, True, fixture=fixture))
        names = EntrantNames(self._view, [*tournament.seats, *played.sides])
        outcome = tournament.format.describe_result(tournament, played, names.__getitem__)
        return f"{outcome} {self._change_of_venue(played, names)}".strip()

    def _change_of_venue(self, played: Played, names: EntrantNames) -> str:
        if played.fixture is None or played.result.home is None:
            return ""
        states = self.tournament.states()
        planned = next(state.home for state in states if state.fixture.id == played.fixture)
        if planned not in played.sides or planned == (actual := played.sides[played.result.home]):
            return ""
        role = "as White" if self._view.league.terms.is_chess else "at home"
        return f"It has {names[actual]} {role}, though the fixture has {names[planned]}."

    def why_none(self, match: events.Match, fixture: int | None = None) -> LadderError:
        """Return the refusal of a match that can fill no fixture."""
        name, sides = self._competition.name, [entrant_of(side) for side in match.sides]
        friendly = Words("For a match outside it, pass {}.", Option("friendly"))
        if self.tournament.format.scorecard is not None:
            return LadderError(
                f"A match in {name} is a rubber on the card of a fixture between squads.",
                Words("{} enters the whole card.", Command("fixture score")),
                code="not_applicable",
                field="competition",
            )
        if len(sides) != 2:
            return LadderError(
                f"A match in {name} has two sides.", code="bad_sides", field="competition"
            )
        for side in chain.from_iterable(map(self.tournament.format.entrants_in, sides)):
            seat = self.tournament.seats.get(side)
            if not (seat and seat.group) or (seat.left and match.moment > seat.left):
                return not_entered(self._view, self._competition, side, day_of(match.moment))
        names = EntrantNames(self._view, sides)
        both = f"{names[sides[0]]} and {names[sides[1]]}"
        theirs = self._between_sides_of(match, fixture)
        refusal = partial(LadderError, code="no_open_fixture", field="competition")
        if not theirs and self.is_in_draft_round(match):
            return draft_round_refusal(self.tournament)
        if not theirs and fixture:
            return refusal(f"Fixture {fixture} is not between {both}.", friendly)
        if not theirs:
            return refusal(f"{both} have no fixture in {name}.", friendly)
        return self._why_not_open(theirs, both, friendly)

    def _why_not_open(self, theirs: list[FixtureState], both: str, friendly: str) -> LadderError:
        name = self._competition.name
        refusal = partial(LadderError, code="no_open_fixture", field="competition")
        for state in (own for own in theirs if not (own.played or own.is_awarded)):
            if earlier := self._earlier_court(state):
                return refusal(
                    f"Fixture {state.fixture.id} is not on court yet, because some of its players "
                    f"have no score for fixture {earlier}.",
                    Words("If that is off, run {}.", Command(f"fixture award {earlier} --neither")),
                )
        state = theirs[-1]
        problem = f"{both} have no open fixture in {name}: fixture {state.fixture.id}"
        if state.is_awarded:
            reopen = Words("{} takes that back.", Command(f"fixture reopen {state.fixture.id}"))
            return refusal(f"{problem} was awarded.", reopen)
        if state.fixture.id in self._taken or not state.played:
            return refusal(f"{problem} is filled by an earlier row.")
        edit = Words("{} corrects it.", Command(f"match edit {state.played.match}"))
        return refusal(f"{problem} has match {state.played.match} as its result.", edit, friendly)


def check_has_winner(competition: Competition, match: events.Match) -> None:
    """Refuse a drawn match where a winner must go on."""
    if TOURNAMENT_FORMATS[competition.kind].winners_advance and match.result.places == (1, 1):
        raise LadderError(
            f"A tie in {competition.name} cannot be drawn.",
            'Name the winner first, and write a shoot-out as in "1-1 (4-3 pens)".',
            Words("For a match that is to be replayed, pass {}.", Option("friendly")),
            code="contradictory_result",
            field="score",
        )


def too_many_games(tournament: Tournament, result: Result, whose: str = "") -> LadderError:
    """Return the refusal of a score that is to be in games, and cannot be."""
    scores, best_of = result.scores or (), tournament.format.scoring.best_of
    score, games = "-".join(map(number, scores)), math.ceil(sum(scores))
    change = f"competition set {shlex.quote(tournament.name)}"
    longer = Command(f"{change} --best-of {games + 1 - games % 2}")
    in_points = Command(f"{change} --scores-are points")
    return LadderError(
        f"In {tournament.name}, games earn points and a match is the best of {best_of}, so "
        f"{score}{whose} cannot be the games won. Give the games that each side won.",
        Words("If matches are longer, run {}.", longer) if games < LONGEST_MATCH else "",
        Words("If such a score is one game, run {}.", in_points),
        code="bad_score",
        field="score",
    )


def wrong_total(evening: Tournament, result: Result, whose: str = "") -> LadderError:
    """Return the refusal of a result without a score that can be its players' points."""
    scores, total = result.scores or (), evening.format.scoring.total
    problem = (
        f"In {evening.name} each player earns their side's score, so a result{whose} needs one."
    )
    if scores and total:
        score = "-".join(map(number, scores))
        problem = (
            f"In {evening.name} the scores add up to {total}, and {score}{whose} makes "
            f"{number(sum(scores))}. One side's number is enough."
        )
    return LadderError(problem, code="bad_score", field="score")
