"""A tournament's tables: each entrant's totals, the order, and who goes up and down."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from ladder.formats.facts import Entrant, Played
from ladder.formats.points import DECIMALS, for_and_against, ranks
from ladder.formats.scoring import Scoring, TieBreak
from ladder.formats.tournament import FixtureState, Tournament
from ladder.rating.results import Outcome, Result

Zone = Literal["up", "down"]
_OF_OPPONENTS = ("buchholz", "sonneborn-berger")
SHARE_OF_A_WIN = {"W": 1.0, "D": 0.5, "L": 0.0}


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


@dataclass
class TableLine:
    """An entrant's line in a table."""

    entrant: Entrant
    results: list[SideResult] = field(default_factory=list)
    adjustment: float = 0
    bye_points: float = 0
    rank: int = 1
    tiebreaks: dict[TieBreak, float] = field(default_factory=dict)
    """The tie-breaks that depend on other lines, where they were worked out."""
    decided_by: TieBreak | None = None
    """The last tie-break that separated them from someone with the same points."""
    zone: Zone | None = None

    @property
    def points(self) -> float:
        earned = _total(side_result.points for side_result in self.results)
        return round(earned + self.bye_points + self.adjustment, DECIMALS)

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


def _total(values: Iterable[float]) -> float:
    return round(float(sum(values)), DECIMALS)


def group_tables(tournament: Tournament) -> dict[int, list[TableLine]]:
    """Return each group's lines, best first. Those who share a rank are in order of seed."""
    states = tournament.states()
    lines = {entrant: TableLine(entrant) for entrant in tournament.drawn}
    for entrant, side_result in _side_results(tournament, states):
        lines.setdefault(entrant, TableLine(entrant)).results.append(side_result)
    for step in tournament.byes:
        if step.entrant in lines:
            lines[step.entrant].bye_points += tournament.format.scoring.for_a_bye
    tables: dict[int, list[TableLine]] = {
        group: [] for group in range(1, tournament.group_count + 1)
    }
    # Those who enter by playing have no seed, and the order of their results must not give one.
    for entrant in [*tournament.drawn, *sorted(lines.keys() - tournament.seats.keys())]:
        line, seat = lines[entrant], tournament.seats.get(entrant)
        line.adjustment = _total(
            own.amount for own in tournament.adjustments if tournament.is_for(own, entrant)
        )
        tables[(seat and seat.group) or 1].append(line)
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
                    if entrant not in seats or not seats[entrant].is_expunged:
                        yield entrant, side_result
    for state in states:
        first, second = state.sides
        if state.status == "played" and state.played:
            yield from _brings(tournament, state.played)
        elif state.status in ("walkover", "both lost") and first and second:
            for side, rival in ((first, second), (second, first)):
                won = side == state.winner
                yield side, SideResult("W" if won else "L", scoring.for_a_walkover * won, rival)


def _brings(tournament: Tournament, played: Played) -> Iterator[tuple[Entrant, SideResult]]:
    return side_results(played.sides, played.result, tournament.scoring_for(played))


def side_results(
    sides: Sequence[Entrant], result: Result, scoring: Scoring
) -> Iterator[tuple[Entrant, SideResult]]:
    """Yield what a result brings each of its sides."""
    points, was_played = scoring.points(result), result.ending != "w/o"
    for at, side in enumerate(sides):
        rival = sides[1 - at] if len(sides) == 2 else None
        scores = for_and_against(result, at, scoring.lowest_wins)
        outcome, finished = result.outcome(at), result.finished(at)
        yield side, SideResult(outcome, points[at], rival, *scores, was_played, finished)


class _Ranking:
    """Orders one group: by points, and then those who are level by one tie-break after another."""

    def __init__(self, lines: list[TableLine], scoring: Scoring, repeats: bool) -> None:
        self.lines, self.tiebreaks = lines, scoring.tiebreaks
        self.repeats = repeats
        """Whether head-to-head is applied again among those whom it leaves level."""
        self.sign = -1 if scoring.lowest_wins else 1
        self.earned = {line.entrant: line.points - line.adjustment for line in lines}

    def ordered(self) -> list[TableLine]:
        merits: dict[Entrant, tuple[float, ...]] = {
            line.entrant: (line.points,) for line in self.lines
        }

        def merit(line: TableLine) -> tuple[float, ...]:
            return merits[line.entrant]

        lines = sorted(self.lines, key=merit, reverse=True)
        for tiebreak in self.tiebreaks:
            for level in [list(run) for _, run in groupby(lines, merit)]:
                values = self._values(tiebreak, level)
                separates = len(set(values)) > 1
                for line, value in zip(level, values, strict=True):
                    merits[line.entrant] += value
                    line.decided_by = tiebreak if separates else line.decided_by
                    if tiebreak in _OF_OPPONENTS or (tiebreak == "head-to-head" and level[1:]):
                        line.tiebreaks[tiebreak] = value[0]
            lines.sort(key=merit, reverse=True)
        for line, rank in zip(lines, ranks(map(merit, lines)), strict=True):
            line.rank = rank
        return lines

    def _values(self, tiebreak: TieBreak, level: list[TableLine]) -> list[tuple[float, ...]]:
        if tiebreak in ("difference", "for"):
            # A DNF adds no score, so giving up would otherwise beat finishing last.
            return [(-line.unfinished, self._value(tiebreak, line)) for line in level]
        if tiebreak != "head-to-head":
            return [(round(self._value(tiebreak, line), DECIMALS),) for line in level]
        return self._head_to_head(level)

    def _head_to_head(self, level: list[TableLine]) -> list[tuple[float, ...]]:
        rivals = {line.entrant for line in level}
        among = (
            TableLine(line.entrant, [met for met in line.results if met.rival in rivals])
            for line in level
        )
        values: list[tuple[float, ...]] = [
            (line.points, self._value("difference", line), self._value("for", line))
            for line in among
        ]
        still_level = defaultdict(list)
        for at, value in enumerate(values if self.repeats else ()):
            still_level[value].append(at)
        for places in still_level.values():
            if 1 < len(places) < len(level):
                again = self._head_to_head([level[at] for at in places])
                for at, value in zip(places, again, strict=True):
                    values[at] += value
        return values

    def _value(self, tiebreak: TieBreak, line: TableLine) -> float:
        if tiebreak == "difference":
            return self.sign * line.difference
        if tiebreak == "for":
            return self.sign * line.scored
        if tiebreak == "wins":
            return line.count("W")
        return sum(
            self.earned.get(side_result.rival, 0)
            * (1 if tiebreak == "buchholz" else SHARE_OF_A_WIN[side_result.outcome])
            for side_result in line.results
            if side_result.rival
        )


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
    scoring, withdrawn = tournament.format.scoring, tournament.withdrawn
    tables = {
        group: _Ranking(lines, scoring, not tournament.has_old_rules).ordered()
        for group, lines in groups.items()
    }
    for group, table in tables.items():
        staying = [line for line in table if line.entrant not in withdrawn]
        up, down = places_up_and_down(tournament, group, len(staying))
        safe = len(staying) - down
        for line in staying[safe:]:
            line.zone = "down"
        for line in [line for line in staying[:safe] if line.has_played][:up]:
            line.zone = "up"
    return tables
