"""A knockout: a seeded bracket. A tie's winner goes on to the next round's tie at half its slot."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture, Played
from ladder.formats.interface import TournamentFormat, Wording
from ladder.formats.points import ranks
from ladder.formats.scoring import Scoring
from ladder.formats.tables import TableLine
from ladder.formats.tournament import FixtureState, KnownSide, Tournament
from ladder.rating.moments import day_of, moment_of

_THIRD_PLACE_SLOT = 1
"""The tie for third place stands beside the final, which has slot 0 of the last round."""


@dataclass(frozen=True)
class Knockout(TournamentFormat):
    """The winner of each tie goes on. Entrants are ranked by the round that they reached."""

    wording = Wording("knockout", "Cup", "A cup", "A seeded bracket")
    options = ("third_place", "every")
    placement = "seed"
    has_points = False
    winners_advance = True

    scoring: Scoring
    third_place: bool = False
    every: int | None = None

    def draw(self, tournament: Tournament, first_day: date) -> Iterator[Fixture]:
        return draw_bracket(tournament.drawn, self.third_place)

    def amend_draw(self, tournament: Tournament) -> tuple[list[Fixture], set[int]]:
        """Add the tie for third place, or remove it."""
        last = tournament.last_round
        ties = [tie for tie in tournament.states() if is_for_third_place(tie.fixture, last)]
        if self.third_place and not ties:
            final = next(fixture for fixture in tournament.fixtures if fixture.round == last)
            due = moment_of(day_of(final.due)) if final.due else None
            return [Fixture(((), ()), round=last, slot=_THIRD_PLACE_SLOT, due=due)], set()
        unwanted = [] if self.third_place else ties
        if any(tie.played for tie in unwanted):
            raise LadderError(
                "The tie for third place has been played.",
                code="already_begun",
                field="third_place",
            )
        return [], {tie.fixture.id for tie in unwanted}

    def keyed_fixtures(self, fixtures: Sequence[Fixture]) -> dict[object, Fixture]:
        """Key ties by their place in the bracket, counted back from the final."""
        last = max((tie.round or 0 for tie in fixtures), default=0)
        return {(last - (tie.round or 0), tie.slot): tie for tie in fixtures}

    def fixture_states(
        self, tournament: Tournament, results: Mapping[int | None, Played]
    ) -> list[FixtureState]:
        """Return the state of each tie, with the sides that the earlier ties give it."""
        last, ties = tournament.last_round, dict[tuple[int, int], FixtureState]()
        heights = {
            side: (2 * fixture.slot + at) << (fixture.round or 1)
            for fixture in tournament.fixtures
            for at, side in enumerate(fixture.sides)
        }
        for fixture in sorted(tournament.fixtures, key=lambda tie: (tie.round, tie.slot)):
            number, is_third = fixture.round or 1, is_for_third_place(fixture, last)
            sides: list[KnownSide] = list(fixture.sides)
            for at in (0, 1):
                if earlier := ties.get((number - 1, at if is_third else 2 * fixture.slot + at)):
                    sides[at] = earlier.loser if is_third else earlier.winner
            played, expected = results.get(fixture.id), set(sides)
            if played:
                sides = [*sorted(played.sides, key=lambda side: heights.get(side, 0))]
            state = tournament.state_of(fixture, (sides[0], sides[1]), played)
            ties[number, fixture.slot] = state._replace(follows=set(sides) == expected)
        return list(ties.values())

    def rank(
        self,
        tournament: Tournament,
        groups: dict[int, list[TableLine]],
        states: Sequence[FixtureState],
    ) -> dict[int, list[TableLine]]:
        last, reached = tournament.last_round, defaultdict[Entrant, float](float)
        for tie in states:
            for side in filter(None, tie.sides):
                if is_for_third_place(tie.fixture, last):
                    reached[side] += 0.25 * (side == tie.winner)
                else:
                    is_out = tie.is_settled and side != tie.winner
                    reached[side] = (tie.fixture.round or 0) + 0.5 * (not is_out)
        lines = sorted(groups[1], key=lambda line: -reached[line.entrant])
        for line, rank in zip(lines, ranks(reached[line.entrant] for line in lines), strict=True):
            line.rank = rank
        return {1: lines}

    def winners(
        self, tournament: Tournament, states: Sequence[FixtureState]
    ) -> dict[int, list[Entrant]]:
        last = tournament.last_round
        final = next(tie for tie in states if tie.fixture.round == last)
        return {1: [final.winner]} if final.winner else {}

    def round_name(self, number: int, last: int, slot: int = 0) -> str:
        if (number, slot) == (last, _THIRD_PLACE_SLOT):
            return "Third place"
        names = {0: "Final", 1: "Semi-final", 2: "Quarter-final"}
        return names.get(last - number, f"Round {number}")

    def describe_result(
        self, tournament: Tournament, played: Played, name_of: Callable[[Entrant], str]
    ) -> str:
        """Say where a result takes its winner."""
        ties, last = tournament.states(), tournament.last_round
        fixture = next(tie.fixture for tie in ties if tie.fixture.id == played.fixture)
        winner = played.sides[played.result.finishing_order[0]]
        if is_for_third_place(fixture, last):
            return f"{name_of(winner)} is third."
        next_round = (fixture.round or 0) + 1
        for tie in ties:
            if (tie.fixture.round, tie.fixture.slot) == (next_round, fixture.slot // 2):
                stage = self.round_name(next_round, last).lower()
                stage = stage if stage.startswith("round") else f"the {stage}"
                rival = tie.sides[1 - fixture.slot % 2]
                goes = f"meets {name_of(rival)} in" if rival else "goes on to"
                return f"{name_of(winner)} {goes} {stage}." if winner in tie.sides else ""
        return f"{name_of(winner)} wins {tournament.name}."

    def play_sentences(self) -> Iterator[str]:
        yield "The winner of each tie goes on, so no tie can be drawn."
        if self.third_place:
            yield "The losers of the semi-finals play for third place."


def round_count(entrants: int) -> int:
    """Return how many rounds a knockout of this many entrants has."""
    return (entrants - 1).bit_length()


def draw_bracket(seeds: Sequence[Entrant], third_place: bool = False) -> Iterator[Fixture]:
    """Yield every tie, best seed first. A side with a bye starts in the second round."""
    rounds = round_count(len(seeds))
    sides = [() if seed is None else seeds[seed] for seed in seed_order(len(seeds))]
    for number in range(1, rounds + 1):
        pairs, sides = list(zip(sides[::2], sides[1::2], strict=True)), []
        for slot, pair in enumerate(pairs):
            is_bye = number == 1 and not pair[1]
            sides.append(pair[0] if is_bye else ())
            if not is_bye:
                yield Fixture(pair, round=number, slot=slot)
    if third_place and len(seeds) > 3:
        yield Fixture(((), ()), round=rounds, slot=_THIRD_PLACE_SLOT)


def seed_order(size: int) -> list[int | None]:
    """Return the seeds, from 0, down a bracket in which the best meet last. None is a bye."""
    order = [0]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
    return [seed if seed < size else None for seed in order]


def is_for_third_place(fixture: Fixture, last_round: int) -> bool:
    """Whether a tie is the one between the losers of the semi-finals."""
    return (fixture.round, fixture.slot) == (last_round, _THIRD_PLACE_SLOT)
