"""A tournament's tables: each entrant's totals, the order, and who goes up and down."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from ladder.formats.facts import Entrant
from ladder.formats.knockout import is_for_third_place
from ladder.formats.points import for_and_against
from ladder.formats.ranks import ranks
from ladder.formats.tournament import FixtureState, Tournament
from ladder.formats.tournament_rules import TieBreak, TournamentRules
from ladder.rating.results import Outcome, Result

Zone = Literal["up", "down"]
# Rounding keeps 0.1 + 0.2 level with 0.3.
_PLACES = 9
_OF_OPPONENTS = ("buchholz", "sonneborn-berger")
SHARE = {"W": 1.0, "D": 0.5, "L": 0.0}


class Showing(NamedTuple):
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
class Line:
    """An entrant's line in a table."""

    entrant: Entrant
    showings: list[Showing] = field(default_factory=list)
    adjustment: float = 0
    bye_points: float = 0
    rank: int = 1
    breaks: dict[TieBreak, float] = field(default_factory=dict)
    """The tie-breaks that depend on other lines, where they were worked out."""
    decided_by: TieBreak | None = None
    """The last tie-break that parted them from someone with the same points."""
    zone: Zone | None = None

    @property
    def points(self) -> float:
        return round(self.total("points") + self.bye_points + self.adjustment, _PLACES)

    @property
    def difference(self) -> float:
        return round(self.total("scored") - self.total("conceded"), _PLACES)

    @property
    def unfinished(self) -> int:
        return sum(not each.finished for each in self.showings)

    @property
    def has_played(self) -> bool:
        return any(each.was_played for each in self.showings)

    def total(self, name: Literal["points", "scored", "conceded"]) -> float:
        return round(float(sum(getattr(each, name) for each in self.showings)), _PLACES)

    def count(self, outcome: Outcome) -> int:
        return sum(each.outcome == outcome for each in self.showings)


def group_tables(tournament: Tournament) -> dict[int, list[Line]]:
    """Return each group's lines, best first. Those who share a rank are in order of seed."""
    rules, states = tournament.rules, tournament.states()
    lines = {entrant: Line(entrant) for entrant in tournament.drawn}
    for entrant, showing in _showings(tournament, states):
        lines.setdefault(entrant, Line(entrant)).showings.append(showing)
    for step in tournament.byes:
        if step.entrant in lines:
            lines[step.entrant].bye_points += rules.for_a_bye
    tables: dict[int, list[Line]] = {group: [] for group in range(1, tournament.group_count + 1)}
    # Those who enter by playing have no seed, and the order of their results must not give one.
    for entrant in [*tournament.drawn, *sorted(lines.keys() - tournament.seats.keys())]:
        line, seat = lines[entrant], tournament.seats.get(entrant)
        line.adjustment = round(
            sum(tournament.adjustments.get(each, 0.0) for each in entrant), _PLACES
        )
        tables[(seat and seat.group) or 1].append(line)
    if tournament.kind == "knockout":
        return {1: _by_round_reached(tables[1], states, tournament.last_round)}
    tables = {group: _Ranking(table, rules).ordered() for group, table in tables.items()}
    _mark_zones(tournament, tables)
    return tables


def _showings(
    tournament: Tournament, states: list[FixtureState]
) -> Iterator[tuple[Entrant, Showing]]:
    rules, seats = tournament.rules, tournament.seats
    if tournament.kind == "table":
        for played in (each for each in tournament.results if each.counts):
            for side, showing in showings_of(played.sides, played.result, rules):
                # Partners change on a game night, so only a pair that was entered counts as one.
                for entrant in [side] if side in seats else [(player,) for player in side]:
                    if entrant not in seats or not seats[entrant].is_expunged:
                        yield entrant, showing
    for state in states:
        first, second = state.sides
        if state.status == "played" and state.played:
            yield from showings_of(state.played.sides, state.played.result, rules)
        elif state.status in ("walkover", "both lost") and first and second:
            for side, rival in ((first, second), (second, first)):
                won = side == state.winner
                yield side, Showing("W" if won else "L", rules.for_a_walkover * won, rival)


def showings_of(
    sides: Sequence[Entrant], result: Result, rules: TournamentRules
) -> Iterator[tuple[Entrant, Showing]]:
    """Yield what a result brings each of its sides."""
    points, was_played = rules.points(result), result.ending != "w/o"
    for at, side in enumerate(sides):
        rival = sides[1 - at] if len(sides) == 2 else None
        scores = for_and_against(result, at, rules.lowest_wins)
        yield (
            side,
            Showing(
                result.outcome(at), points[at], rival, *scores, was_played, result.finished(at)
            ),
        )


class _Ranking:
    """Orders one group: by points, and then each level set by one tie-break after another."""

    def __init__(self, lines: list[Line], rules: TournamentRules) -> None:
        self.lines, self.tiebreaks = lines, rules.tiebreaks
        self.sign = -1 if rules.lowest_wins else 1
        self.earned = {line.entrant: line.points - line.adjustment for line in lines}

    def ordered(self) -> list[Line]:
        merits: dict[Entrant, tuple[float, ...]] = {
            line.entrant: (line.points,) for line in self.lines
        }

        def merit(line: Line) -> tuple[float, ...]:
            return merits[line.entrant]

        lines = sorted(self.lines, key=merit, reverse=True)
        for tiebreak in self.tiebreaks:
            for level in [list(each) for _, each in groupby(lines, merit)]:
                values = self._values(tiebreak, level)
                is_parted = len(set(values)) > 1
                for line, value in zip(level, values, strict=True):
                    merits[line.entrant] += value
                    line.decided_by = tiebreak if is_parted else line.decided_by
                    if tiebreak in _OF_OPPONENTS or (tiebreak == "head-to-head" and level[1:]):
                        line.breaks[tiebreak] = value[0]
            lines.sort(key=merit, reverse=True)
        for line, rank in zip(lines, ranks(map(merit, lines)), strict=True):
            line.rank = rank
        return lines

    def _values(self, tiebreak: TieBreak, level: list[Line]) -> list[tuple[float, ...]]:
        if tiebreak in ("difference", "for"):
            # A DNF adds no score, so giving up would otherwise beat finishing last.
            return [(-line.unfinished, self._value(tiebreak, line)) for line in level]
        if tiebreak != "head-to-head":
            return [(round(self._value(tiebreak, line), _PLACES),) for line in level]
        rivals = {line.entrant for line in level}
        among = (
            Line(line.entrant, [each for each in line.showings if each.rival in rivals])
            for line in level
        )
        return [
            (line.points, self._value("difference", line), self._value("for", line))
            for line in among
        ]

    def _value(self, tiebreak: TieBreak, line: Line) -> float:
        if tiebreak == "difference":
            return self.sign * line.difference
        if tiebreak == "for":
            return self.sign * line.total("scored")
        if tiebreak == "wins":
            return line.count("W")
        return sum(
            self.earned.get(each.rival, 0) * (1 if tiebreak == "buchholz" else SHARE[each.outcome])
            for each in line.showings
            if each.rival
        )


def _by_round_reached(lines: list[Line], states: Iterable[FixtureState], rounds: int) -> list[Line]:
    reached: defaultdict[Entrant, float] = defaultdict(float)
    for state in states:
        for side in filter(None, state.sides):
            if is_for_third_place(state.fixture, rounds):
                reached[side] += 0.25 * (side == state.winner)
            else:
                is_out = state.is_settled and side != state.winner
                reached[side] = (state.fixture.round or 0) + 0.5 * (not is_out)
    lines.sort(key=lambda line: -reached[line.entrant])
    for line, rank in zip(lines, ranks(reached[line.entrant] for line in lines), strict=True):
        line.rank = rank
    return lines


def places_up_and_down(tournament: Tournament, group: int, size: int) -> tuple[int, int]:
    """Return how many of a group go up and down. A lone division's are places in other leagues."""
    rules, last = tournament.rules, tournament.group_count
    is_lone = last == 1 and tournament.kind != "boxes"
    return (
        min(rules.up, size // 2) if group > 1 or is_lone else 0,
        min(rules.down, size // 2) if group < last or is_lone else 0,
    )


def _mark_zones(tournament: Tournament, tables: dict[int, list[Line]]) -> None:
    gone = {entrant for entrant, seat in tournament.seats.items() if seat.left}
    for group, table in tables.items():
        staying = [line for line in table if line.entrant not in gone]
        up, down = places_up_and_down(tournament, group, len(staying))
        safe = len(staying) - down
        for line in staying[safe:]:
            line.zone = "down"
        for line in [each for each in staying[:safe] if each.has_played][:up]:
            line.zone = "up"
