"""A Swiss: each round pairs those with the closest scores, as a matching of least cost."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.interface import Holidays, Options, TournamentFormat, Wording
from ladder.formats.knockout import round_count
from ladder.formats.scoring import SCORING_OPTIONS, LeagueDefaults, Scoring
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Tournament
from ladder.messages import Command, Words
from ladder.text import counted

WHITE, BLACK = 1, -1
_MOST_ENTRANTS = 1000


@dataclass(frozen=True)
class Swiss(TournamentFormat):
    """A set number of rounds, each paired once the one before it has been played."""

    wording = Wording("Swiss", "Swiss", "A Swiss", "Each round pairs those with the same score")
    options = ("rounds", "every", "skip", "bye_points", *SCORING_OPTIONS)
    placement = "seed"
    draws_next = "round"
    allows_absence = True

    scoring: Scoring
    rounds: int | None = None
    every: int | None = None
    skip: Holidays = ()

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        return {"tiebreaks": ("buchholz", "sonneborn-berger")} if league.is_chess else {}

    @classmethod
    def starting_options(cls, first_day: date, entrants: int) -> Options:
        return {"rounds": round_count(entrants)}

    def draw(self, tournament: Tournament, first_day: date) -> list[Fixture]:
        unplayed = Tournament(
            Swiss, tournament.league, seats=tournament.seats, name=tournament.name
        )
        return self.next_round(unplayed, first_day)

    def next_round(self, tournament: Tournament, day: date) -> list[Fixture]:
        number, present = tournament.last_round + 1, tournament.present_on(day)
        if not 2 <= len(present) <= _MOST_ENTRANTS:
            raise LadderError(
                f"A round of a Swiss takes from 2 to {_MOST_ENTRANTS:,} entrants, and round "
                f"{number} of {tournament.name} would have {len(present):,}.",
                code="too_few" if len(present) < 2 else "over_limit",
            )
        if (pairing := pair_round(_contenders(tournament, present))) is None:
            raise LadderError(
                f"Round {number} of {tournament.name} cannot be paired without a rematch or a "
                "second bye.",
                Words("To end it here, run {}.", Command("competition close")),
                code="cannot_pair",
            )
        boards = enumerate(pairing.boards)
        return [Fixture(sides, round=number, slot=board, home=0) for board, sides in boards]

    def play_sentences(self, groups: int) -> Iterator[str]:
        rounds = counted(self.rounds or 0, "round")
        yield f"In each of {rounds}, those with the closest scores meet, and never twice."


class Contender(NamedTuple):
    """An entrant who is to be paired."""

    entrant: Entrant
    points: float = 0
    colours: Sequence[int] = ()
    """Their colour in each game that they have played, in order."""
    met: Collection[Entrant] = ()
    had_bye: bool = False

    @property
    def preference(self) -> int:
        """The colour that is due, times 1 to alternate, 2 to even the count, or 3 if it must be."""
        balance = sum(self.colours)
        if abs(balance) > 1:
            return 3 * (BLACK if balance > 0 else WHITE)
        if abs(sum(self.colours[-2:])) > 1:
            return 3 * -self.colours[-1]
        return 2 * -balance or -sum(self.colours[-1:])


class Pairing(NamedTuple):
    """A round's boards from the top, with White first."""

    boards: list[tuple[Entrant, Entrant]]
    bye: Entrant | None


class _Cost(NamedTuple):
    """The cost of a pair. The least amount in one field outweighs all the later fields."""

    forced_colour: int
    bye_points: int
    gap: int
    colour: int
    order: int


def _contenders(tournament: Tournament, present: Sequence[Entrant]) -> list[Contender]:
    """Return the entrants who are to be paired, best first, with what their pairing depends on."""
    met, colours = defaultdict(set), defaultdict(list)
    for state in tournament.states():
        for at, side in enumerate(state.sides):
            met[side].add(state.sides[1 - at] or ())
        played = state.played
        if played and played.result.home is not None and played.result.ending != "w/o":
            for at, side in enumerate(played.sides):
                colours[side].append(WHITE if at == played.result.home else BLACK)
    points = {line.entrant: line.points for line in group_tables(tournament)[1]}
    byes = {step.entrant for step in tournament.byes}
    return [
        Contender(entrant, points[entrant], colours[entrant], met[entrant], entrant in byes)
        for entrant in sorted(present, key=lambda entrant: -points[entrant])
    ]


def pair_round(field: Sequence[Contender]) -> Pairing | None:
    """Pair contenders who are listed best first, or return None if no legal pairing is left."""
    import rustworkx  # It is slow to load, and every command imports this module.

    size = len(field)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))  # The last of an odd field's nodes is the bye.
    costs = _costs(field)
    weights = _weights(list(costs.values()), size)
    graph.add_edges_from([(*pair, weight) for pair, weight in zip(costs, weights, strict=True)])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < size:
        return None
    pairs = sorted(map(sorted, matching))
    games = [(field[high], field[low]) for high, low in pairs if low < size]
    bye = next((field[high].entrant for high, low in pairs if low == size), None)
    return Pairing([_with_colours(*game, board) for board, game in enumerate(games)], bye)


def _costs(field: Sequence[Contender]) -> dict[tuple[int, int], _Cost]:
    """Return the cost of every pair that may meet, by their places in the field."""
    size, preferences = len(field), [contender.preference for contender in field]
    points = [round(contender.points * 100) for contender in field]
    level, costs = Counter(points), {}
    for high, low in combinations(range(size), 2):
        if field[low].entrant not in field[high].met:
            gap, clash = points[high] - points[low], preferences[high] * preferences[low]
            # Among those who are level, the top half meets the bottom half.
            apart = 0 if gap else level[points[high]] // 2
            costs[high, low] = _Cost(
                clash == 9, 0, gap**2, max(clash, 0), (low - high - apart) ** 2
            )
    for at, contender in enumerate(field if size % 2 else ()):
        if not contender.had_bye:
            costs[at, size] = _Cost(0, points[at] - min(points), 0, 0, (size - at) * size)
    return costs


def _weights(costs: list[_Cost], size: int) -> list[int]:
    """Make one number of each cost, and invert it, because the library seeks the greatest sum."""
    totals = [0] * len(costs)
    for amounts in zip(*costs, strict=True):
        room = max(amounts) * (size + 1) // 2 + 1
        totals = [total * room + amount for total, amount in zip(totals, amounts, strict=True)]
    most = max(totals, default=0) + 1
    return [most - total for total in totals]


def _with_colours(high: Contender, low: Contender, board: int) -> tuple[Entrant, Entrant]:
    """Put White first. The stronger preference wins, then the higher side, then the board."""
    if high.preference == low.preference:
        is_white = high.preference > 0 if high.preference else board % 2 == 0
    else:
        is_white = high.preference > low.preference
    return (high.entrant, low.entrant) if is_white else (low.entrant, high.entrant)
