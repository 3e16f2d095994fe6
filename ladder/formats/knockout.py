"""A knockout: a seeded bracket. A tie's winner goes on to the next round's tie at half its slot."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from random import Random

from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture, Played
from ladder.formats.interface import Holidays, TournamentFormat, Wording, by_place
from ladder.formats.points import ranks
from ladder.formats.scorecards import Scorecard
from ladder.formats.scoring import Scoring
from ladder.formats.tables import TableLine
from ladder.formats.tournament import FixtureState, KnownSide, Tournament
from ladder.rating.moments import moment_of

_STARTS, _MOST_FOR_RESTARTS = 30, 64
_NEAR_SEEDS = 16
"""So many seeds in a row are spread over the whole bracket, so no exchange need go further."""
_THIRD_PLACE_SLOT = 1
"""The tie for third place stands beside the final, which has slot 0 of the last round."""


@dataclass(frozen=True)
class Knockout(TournamentFormat):
    """The winner of each tie goes on. Entrants are ranked by the round that they reached."""

    wording = Wording("knockout", "Cup", "A cup", "A seeded bracket")
    options = ("third_place", "every", "skip", "scorecard")
    placement = "seed"
    has_points = False
    winners_advance = True

    scoring: Scoring
    third_place: bool = False
    every: int | None = None
    skip: Holidays = ()
    scorecard: Scorecard | None = None

    def draw(self, tournament: Tournament, first_day: date) -> Iterator[Fixture]:
        return draw_bracket(tournament.drawn, self.third_place)

    @classmethod
    def seed_qualifiers(cls, places: Sequence[Sequence[Entrant]]) -> list[Entrant]:
        return keep_apart(places)

    def amend_draw(self, tournament: Tournament) -> tuple[list[Fixture], set[int]]:
        """Add the tie for third place, or remove it."""
        last = tournament.last_round
        ties = [tie for tie in tournament.states() if is_for_third_place(tie.fixture, last)]
        if self.third_place and not ties:
            final = next(fixture for fixture in tournament.fixtures if fixture.round == last)
            due = moment_of(final.day) if final.day else None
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
        for entrant, seat in tournament.seats.items():
            if seat.successor:
                heights.setdefault(seat.successor, heights.get(entrant, 0))
        for fixture in sorted(tournament.fixtures, key=lambda tie: (tie.round, tie.slot)):
            number, is_third = fixture.round or 1, is_for_third_place(fixture, last)
            sides: list[KnownSide] = list(fixture.sides)
            for at in (0, 1):
                if earlier := ties.get((number - 1, at if is_third else 2 * fixture.slot + at)):
                    sides[at] = earlier.loser if is_third else earlier.winner
            played = results.get(fixture.id)
            sides = list(tournament.sides_now(fixture, sides, played))
            expected = set(sides)
            if played and set(played.sides) != expected:
                sides = [*sorted(played.sides, key=lambda side: heights.get(side, 0))]
            state = tournament.state_of(fixture, (sides[0], sides[1]), played)
            follows = set(sides) == expected
            ties[number, fixture.slot] = state if follows else state._replace(follows=False)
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

    def play_sentences(self, groups: int) -> Iterator[str]:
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


def keep_apart(groups: Sequence[Sequence[Entrant]]) -> list[Entrant]:
    """Seed groups' winners, then their seconds and so on, so that each group's meet late.

    Those who have the same place in their groups exchange seeds for as long as that helps.
    """
    tiers = by_place(groups)
    seeds = [entrant for tier in tiers for entrant in tier]
    lines = {seed: line for line, seed in enumerate(seed_order(len(seeds)))}
    line_of = {entrant: lines[seed] for seed, entrant in enumerate(seeds)}
    group_of = {entrant: group for group in groups for entrant in group}
    rounds = round_count(len(seeds))

    def earliness(entrant: Entrant, line: int) -> int:
        """Meeting one round sooner is worse than any number of meetings after it."""
        others = (line_of[other] for other in group_of[entrant] if other != entrant)
        return sum(len(seeds) ** (rounds - (line ^ other).bit_length()) for other in others)

    def exchange(first: Entrant, second: Entrant) -> bool:
        own, theirs = line_of[first], line_of[second]
        now = earliness(first, own) + earliness(second, theirs)
        is_better = earliness(first, theirs) + earliness(second, own) < now
        if is_better:
            line_of[first], line_of[second] = theirs, own
        return is_better

    pairs = [
        (side, other)
        for tier in tiers[1:]
        for at, side in enumerate(tier, 1)
        for other in tier[at : at + _NEAR_SEEDS]
    ]
    random, tries = Random(0), []
    # With three or more from each group, exchanges can end too soon. Other starts get further.
    for _ in range(_STARTS if tiers[2:] and len(seeds) <= _MOST_FOR_RESTARTS else 1):
        while sum(exchange(*pair) for pair in pairs):
            pass
        tries.append((sum(earliness(*place) for place in line_of.items()), dict(line_of)))
        for tier in tiers[1:]:
            line_of |= zip(
                tier, random.sample([line_of[side] for side in tier], len(tier)), strict=True
            )
    _, line_of = min(tries, key=lambda tried: tried[0])
    seed_at = {line: seed or 0 for seed, line in lines.items()}
    return sorted(seeds, key=lambda entrant: seed_at[line_of[entrant]])


def is_for_third_place(fixture: Fixture, last_round: int) -> bool:
    """Whether a tie is the one between the losers of the semi-finals."""
    return (fixture.round, fixture.slot) == (last_round, _THIRD_PLACE_SLOT)
