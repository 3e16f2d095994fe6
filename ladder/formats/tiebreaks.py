"""Putting a group in order: by points, and then those who are level by each tie-break in turn.

A Swiss follows FIDE's C.07, as in force from March 2026, whose articles the comments cite.
"""

import math
from collections import defaultdict
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ladder.formats.facts import Entrant
from ladder.formats.points import DECIMALS, ranks
from ladder.formats.scoring import TieBreak
from ladder.formats.tournament import Tournament

if TYPE_CHECKING:
    from ladder.formats.tables import SideResult, TableLine

SHARE_OF_A_WIN = {"W": 1.0, "D": 0.5, "L": 0.0}
_IN_EVERY_TABLE = ("difference", "for", "wins")

_Merit = tuple[float, ...]


class _Opponent(NamedTuple):
    """What one round adds to a Buchholz, and times `weight` to a Sonneborn-Berger."""

    score: float
    weight: float
    is_voluntary: bool = False


class Ranking:
    """The order of one group."""

    def __init__(self, tournament: Tournament, lines: "list[TableLine]") -> None:
        self.tournament, self.lines = tournament, lines
        self.scoring, self.uses_stand_ins = tournament.format.scoring, tournament.uses_stand_ins
        self.sign = -1 if self.scoring.lowest_wins else 1
        self.scores = {line.entrant: line.points_for_opponents for line in lines}
        self.rounds = max((own.round or 0 for line in lines for own in line.results), default=0)
        """The rounds so far. One that has only its byes yet does not count."""
        self.top_half = {
            line.entrant
            for line in lines
            if 2 * line.earned >= self.scoring.for_a_win * len(line.results)
        }
        """Those who have half of the points that they could have had, or more."""

    def ordered(self) -> "list[TableLine]":
        """Return the lines best first, with their ranks and their tie-breaks."""
        merits: dict[Entrant, _Merit] = {line.entrant: (line.points,) for line in self.lines}

        def merit(line: "TableLine") -> _Merit:
            return merits[line.entrant]

        lines = sorted(self.lines, key=merit, reverse=True)
        for tiebreak in self.scoring.tiebreaks:
            for level in [list(run) for _, run in groupby(lines, merit)]:
                values = self._values(tiebreak, level)
                separates = len(set(values)) > 1
                for line, value in zip(level, values, strict=True):
                    merits[line.entrant] += value
                    line.decided_by = tiebreak if separates else line.decided_by
            lines.sort(key=merit, reverse=True)
        for line, rank in zip(lines, ranks(map(merit, lines)), strict=True):
            line.rank = rank
        return lines

    def _values(self, tiebreak: TieBreak, level: "list[TableLine]") -> list[_Merit]:
        """Return what a tie-break gives those who are level, and note it where a table shows it."""
        if tiebreak in ("difference", "for"):
            # A DNF adds no score, so giving up would otherwise beat finishing last.
            return [(-line.unfinished, self._value(tiebreak, line)) for line in level]
        if tiebreak == "head-to-head":
            if len(level) > 1:
                for line, among in zip(level, self._among(level), strict=True):
                    line.tiebreaks[tiebreak] = among.points
            return self._head_to_head(level)
        values = [round(float(self._value(tiebreak, line)), DECIMALS) for line in level]
        for line, value in zip(level, values, strict=True):
            if tiebreak not in _IN_EVERY_TABLE:
                line.tiebreaks[tiebreak] = value
        return [(value,) for value in values]

    def _value(self, tiebreak: TieBreak, line: "TableLine") -> float:
        match tiebreak:
            case "difference":
                return self.sign * line.difference
            case "for":
                return self.sign * line.scored
            case "wins":
                # 7.1: a round that brings a win's points is a win, played or not.
                byes = line.byes if self.uses_stand_ins else ()
                return line.count("W") + sum(bye.points == self.scoring.for_a_win for bye in byes)
            case "blacks":
                return sum(result.is_away and result.was_played for result in line.results)
            case "average-rating":
                return average_rating(self.tournament, line.results)
            case "progressive":
                rounds = [(result.round, result.points) for result in line.results]
                rounds += [(bye.round, bye.points) for bye in line.byes]
                return sum(points * progressive_weight(at, self.rounds) for at, points in rounds)
            case "koya":
                return sum(own.points for own in line.results if own.rival in self.top_half)
        return self._of_opponents(tiebreak, line)

    def _of_opponents(self, tiebreak: TieBreak, line: "TableLine") -> float:
        opponents = self._opponents(line)
        if tiebreak == "sonneborn-berger":
            return sum(opponent.score * opponent.weight for opponent in opponents)
        if tiebreak == "buchholz":
            return sum(opponent.score for opponent in opponents)
        # 16.5: a round that the player chose not to play is the first to be cut.
        opponents.sort(key=lambda opponent: (not opponent.is_voluntary, opponent.score))
        scores = sorted(opponent.score for opponent in opponents[1:])
        return sum(scores[:-1] if tiebreak == "median-buchholz" else scores)

    def _opponents(self, line: "TableLine") -> list[_Opponent]:
        met = [(own, self.scores.get(own.rival, 0)) for own in line.results if own.rival]
        if not self.uses_stand_ins:
            return [_Opponent(score, SHARE_OF_A_WIN[own.outcome]) for own, score in met]
        # 16.4: a round that was not played is against a stand-in with the player's own score.
        opponents = [
            _Opponent(score, own.points)
            if own.was_played
            else _Opponent(min(line.earned, score), own.points, own.outcome == "L")
            for own, score in met
        ]
        for_a_bye = min(line.earned, self.scoring.draw_points * self.rounds)
        byes = (bye for bye in line.byes if bye.round <= self.rounds)
        return opponents + [_Opponent(for_a_bye, bye.points, bye.is_voluntary) for bye in byes]

    def _among(self, level: "list[TableLine]") -> "list[TableLine]":
        """Return the lines with only their matches against each other. A Swiss omits forfeits."""
        rivals = {line.entrant for line in level}
        return [
            line.with_only(
                own
                for own in line.results
                if own.rival in rivals and (own.was_played or not self.uses_stand_ins)
            )
            for line in level
        ]

    def _head_to_head(self, level: "list[TableLine]") -> list[_Merit]:
        among = self._among(level)
        unmet = [len(level) - 1 - len({own.rival for own in line.results}) for line in among]
        values: list[_Merit]
        if self.uses_stand_ins and any(unmet):
            values = self._clear_leaders([line.points for line in among], unmet)
        else:
            values = [
                (line.points, self._value("difference", line), self._value("for", line))
                for line in among
            ]
        still_level = defaultdict(list)
        for at, value in enumerate(() if self.tournament.has_old_rules else values):
            still_level[value].append(at)
        for places in still_level.values():
            if 1 < len(places) < len(level):
                again = self._head_to_head([level[at] for at in places])
                for at, value in zip(places, again, strict=True):
                    values[at] += value
        return values

    def _clear_leaders(self, points: list[float], unmet: list[int]) -> list[_Merit]:
        """Part only those who would lead however the games that are missing had gone (6.3)."""
        order = sorted(range(len(points)), key=lambda at: -points[at])
        values: list[_Merit] = [(0,)] * len(order)
        while order[1:]:
            leader = order.pop(0)
            if any(
                points[at] + unmet[at] * self.scoring.for_a_win >= points[leader] for at in order
            ):
                break
            values[leader] = (len(order),)
        return values


def average_rating(tournament: Tournament, results: "list[SideResult]") -> int:
    """Return the mean rating of the opponents who were really played, with a half rounded up."""
    ratings = [tournament.ratings[own.rival] for own in results if own.was_played and own.rival]
    return math.floor(fmean(ratings) + 0.5) if ratings else 0


def progressive_weight(round: int | None, last: int) -> int:
    """Return in how many running totals a round's points stand. A match in no round comes last."""
    return last + 1 - round if round else 1
