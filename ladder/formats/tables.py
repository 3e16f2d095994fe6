"""A tournament's tables: each entrant's totals, and who goes up and down."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ladder.formats.facts import Entrant, Played
from ladder.formats.points import DECIMALS, for_and_against
from ladder.formats.scoring import Scoring, TieBreak
from ladder.formats.tiebreaks import Ranking
from ladder.formats.tournament import FixtureState, Tournament
from ladder.rating.results import Outcome, Result

Zone = Literal["up", "down"]


class SideResult(NamedTuple):
    """What one match or walkover brought an entrant."""

    outcome: Outcome
    points: float
    rival: Entrant | None
    """None in a match of many sides."""
    scored: float = 0
    conceded: float = 0
    """With several rivals, the best of their scores."""
    was_played: bool = False
    finished: bool = True
    round: int | None = None
    is_away: bool = False
    """Whether they had Black, or the rival was at home."""


class Bye(NamedTuple):
    """A round of a Swiss in which an entrant had no opponent."""

    round: int
    points: float
    is_voluntary: bool
    points_for_opponents: float
    """What it adds to their score in their opponents' tie-breaks."""


@dataclass
class TableLine:
    """An entrant's line in a table."""

    entrant: Entrant
    results: list[SideResult] = field(default_factory=list)
    adjustment: float = 0
    byes: list[Bye] = field(default_factory=list)
    rank: int = 1
    is_ranked: bool = True
    """False for one who has played too little to be given their rank."""
    points_a_match: float | None = None
    """It is given where the table goes by it."""
    tiebreaks: dict[TieBreak, float] = field(default_factory=dict)
    """The tie-breaks that its other figures do not show, where they were worked out."""
    decided_by: TieBreak | None = None
    """The last tie-break that separated them from someone with the same points."""
    zone: Zone | None = None

    @property
    def earned(self) -> float:
        """Its points, without any adjustment."""
        return _total([*(own.points for own in self.results), *(bye.points for bye in self.byes)])

    @property
    def points(self) -> float:
        return round(self.earned + self.adjustment, DECIMALS)

    @property
    def points_for_opponents(self) -> float:
        """The score that counts in its opponents' tie-breaks."""
        for_byes = (bye.points_for_opponents for bye in self.byes)
        return _total([*(own.points for own in self.results), *for_byes])

    @property
    def scored(self) -> float:
        return _total(side_result.scored for side_result in self.results)

    @property
    def conceded(self) -> float:
        return _total(side_result.conceded for side_result in self.results)

    @property
    def difference(self) -> float:
        return round(self.scored - self.conceded, DECIMALS)

    @property
    def unfinished(self) -> int:
        return sum(not side_result.finished for side_result in self.results)

    @property
    def has_played(self) -> bool:
        return any(side_result.was_played for side_result in self.results)

    def count(self, outcome: Outcome) -> int:
        return sum(side_result.outcome == outcome for side_result in self.results)

    def with_only(self, results: Iterable[SideResult]) -> "TableLine":
        """Return the line that some of its results would give by themselves."""
        return TableLine(self.entrant, list(results))


def _total(values: Iterable[float]) -> float:
    return round(float(sum(values)), DECIMALS)


def group_tables(
    tournament: Tournament, states: list[FixtureState] | None = None
) -> dict[int, list[TableLine]]:
    """Return each group's lines, best first. Those who share a rank are in order of seed.

    A caller that already has the `states` of all fixtures can pass them.
    """
    states = states or tournament.states()
    lines = {entrant: TableLine(entrant) for entrant in tournament.drawn}
    for entrant, side_result in _side_results(tournament, states):
        if not ((seat := tournament.seats.get(entrant)) and seat.is_expunged):
            lines.setdefault(entrant, TableLine(entrant)).results.append(side_result)
    for entrant, bye in tournament.format.byes(tournament, states):
        if entrant in lines:
            lines[entrant].byes.append(bye)
    tables: dict[int, list[TableLine]] = {group: [] for group in tournament.groups}
    # Those who enter by playing have no seed, and the order of their results must not give one.
    for entrant in [*tournament.drawn, *sorted(lines.keys() - tournament.seats.keys())]:
        line, seat = lines[entrant], tournament.seats.get(entrant)
        line.adjustment = _total(
            own.amount for own in tournament.adjustments if tournament.is_for(own, entrant)
        )
        if (group := (seat and seat.group) or 1) in tables:
            tables[group].append(line)
    return tournament.format.rank(tournament, tables, states)


def _side_results(
    tournament: Tournament, states: list[FixtureState]
) -> Iterator[tuple[Entrant, SideResult]]:
    scoring, seats = tournament.format.scoring, tournament.seats
    if tournament.format.is_open_to_all:
        for played in (played for played in tournament.results_in_time if played.counts):
            for side, side_result in _brings(tournament, played):
                # Partners change on a game night, so only a pair that was entered counts as one.
                for entrant in [side] if side in seats else [(player,) for player in side]:
                    yield entrant, side_result
    for state in states:
        first, second = state.sides
        if state.status == "played" and state.played:
            for side, side_result in _brings(tournament, state.played, state):
                yield from ((own, side_result) for own in tournament.format.entrants_in(side))
        elif state.status in ("walkover", "both lost") and first and second:
            for side, rival in ((first, second), (second, first)):
                won = side == state.winner
                points, at = scoring.for_a_walkover * won, state.fixture.round
                yield side, SideResult("W" if won else "L", points, rival, round=at)


def _brings(
    tournament: Tournament, played: Played, state: FixtureState | None = None
) -> Iterator[tuple[Entrant, SideResult]]:
    at, away = (state.fixture.round, state.away) if state else (None, played.away)
    return side_results(played.sides, played.result, tournament.scoring_for(played), at, away)


def side_results(
    sides: Sequence[Entrant],
    result: Result,
    scoring: Scoring,
    round: int | None = None,
    away: Entrant | None = None,
) -> Iterator[tuple[Entrant, SideResult]]:
    """Yield what a result brings each of its sides."""
    points, was_played = scoring.points(result), result.ending != "w/o"
    for at, side in enumerate(sides):
        rival = sides[1 - at] if len(sides) == 2 else None
        scored, conceded = for_and_against(result, at, scoring.lowest_wins)
        how = was_played, result.finished(at), round, side == away
        yield side, SideResult(result.outcome(at), points[at], rival, scored, conceded, *how)


def places_up_and_down(tournament: Tournament, group: int, size: int) -> tuple[int, int]:
    """Return how many of a group go up and down. A lone group's places lead to other leagues."""
    last = tournament.group_count
    up, down = tournament.format.up_and_down(last)
    return (
        min(up, size // 2) if group > 1 or last == 1 else 0,
        min(down, size // 2) if group < last or last == 1 else 0,
    )


def rank_groups(
    tournament: Tournament, groups: dict[int, list[TableLine]]
) -> dict[int, list[TableLine]]:
    """Order each group by points and tie-breaks, and mark who would go up and down."""
    withdrawn = tournament.withdrawn
    tables = {group: Ranking(tournament, lines).ordered() for group, lines in groups.items()}
    for group, table in tables.items():
        staying = [line for line in table if line.entrant not in withdrawn]
        up, down = places_up_and_down(tournament, group, len(staying))
        safe = len(staying) - down
        for line in staying[safe:]:
            line.zone = "down"
        for line in [line for line in staying[:safe] if line.has_played][:up]:
            line.zone = "up"
    return tables
