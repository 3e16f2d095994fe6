"""Questions about matches still to be played: odds, opponents, teams and brackets."""

import datetime as dt
import heapq
from collections import Counter, deque
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import aliased

from ladder.club.core.dates import between, parse_day
from ladder.club.core.labels import find_label, labelled
from ladder.club.core.phrases import team
from ladder.club.core.roster import (
    check_sides,
    current_lines,
    find_player,
    find_sides,
    home_side,
    read_names,
    split_sides,
)
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.forecasts.scorelines import with_scorelines
from ladder.club.forecasts.stakes import Stakes, match_stakes
from ladder.club.labels.ratings import label_lines
from ladder.club.leagues.seasons import Span
from ladder.club.matches.queries import played_by, played_in
from ladder.club.tables.profiles import read_rivals
from ladder.club.tables.standings import TableScope, read_table
from ladder.columns import PLAYER, Column
from ladder.errors import LadderError
from ladder.files.write.reports import Fraction, Rating
from ladder.forecast.cups import title_chances
from ladder.formats.knockout import seed_order
from ladder.inputs import Side, When
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.rating.events import Sides, players_in
from ladder.rating.lines import Line, side_rating
from ladder.rating.moments import end_of
from ladder.rating.results import actual_score
from ladder.rating.systems import system_for
from ladder.store.conditions import counted_in
from ladder.store.matches import read_matches
from ladder.store.models import Match, Participant

_RECENT_DAYS = 14
_TEAMS = limits.Range(3, 24)
_BRACKET = limits.Range(2, 256)
_PLAYERS_A_STEP = 10


class Prediction(NamedTuple):
    """What is at stake between two sides, and the first side's record against the second."""

    sides: tuple[str, str]
    stakes: Stakes
    wins: int
    draws: int
    losses: int


class SuggestionRow(NamedTuple):
    """An opponent who would make a good match."""

    player: str
    rating: Rating
    expected: Fraction
    """The expected score of the one who asked."""
    meetings: int
    last_met: dt.date | None

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Opponent", "player", "player"),
            Column("Rating", "rating", places=2),
            Column("Your chance", "expected", "chance", 1),
            Column("Meetings", "meetings"),
            Column("Last met", lambda row: row.last_met or "never", "text"),
        ]


class SplitRow(NamedTuple):
    """One way to make two teams."""

    team_a: str
    team_b: str
    rating_a: Rating
    rating_b: Rating
    expected: Fraction

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Team A", "team_a", "words"),
            Column("Team B", "team_b", "words"),
            Column("Ratings", lambda row: f"{row.rating_a:z.0f} v {row.rating_b:z.0f}", "text"),
            Column("A's chance", "expected", "chance", 1),
        ]


class SeedRow(NamedTuple):
    """A place in a bracket. The rows run down the bracket, and a bye has no opponent."""

    seed: int
    player: str
    rating: Rating
    opponent: str | None
    title: Fraction
    slot: int

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Pair", lambda row: (row.slot + 1) // 2 if row.slot % 2 else None),
            Column("Seed", "seed"),
            PLAYER,
            Column("Rating", "rating", places=2),
            Column("First meets", lambda row: row.opponent or "(bye)", "words"),
            Column("Title", "title", "chance", 1),
        ]


def predict(
    club: Session,
    first: Side,
    second: Side,
    *,
    home: str | None = None,
    best_of: int | None = None,
    as_of: When | None = None,
    label: str | None = None,
) -> Prediction:
    """Say what is expected of `first` against `second`, and what the match would change."""
    with club.reading() as view:
        named, _ = split_sides(view, [first, second])
        if len(named) != 2:
            raise LadderError(
                "A prediction is for two sides. Join a team with +.", code="bad_sides"
            )
        check_sides(named)
        sides = find_sides(view, named)
        point = None if as_of is None else (end_of(parse_day(view, as_of)), 0)
        chosen = find_label(view, label)
        known = [*between(view, Match.moment, None, as_of), *labelled(chosen)]
        players, rules = players_in(sides), view.rules(point)
        lines = (
            label_lines(view, chosen, players, point)
            if chosen
            else current_lines(view, players, point)
        )
        names = read_names(view, players)
        at_home = None if home is None else home_side(view, sides, home)
        own, theirs = ([lines[player] for player in side] for side in sides)
        stakes = match_stakes(
            rules, own, theirs, at_home, weight=rules.weight_of(chosen.name if chosen else None)
        )
        stakes = with_scorelines(view, stakes, best_of, point)
        record = _head_to_head(view, sides, *known)
        if not all(_are_linked(view, players[0], other, *known) for other in players[1:]):
            stakes.notices.append(
                "No chain of matches links these players, so their ratings do not compare, "
                "and these odds mean little."
            )
    if home is None and rules.home_advantage:
        terms = view.league.terms
        venue = "gives neither side White" if terms.is_chess else "is on neutral ground"
        remedy = Words("Otherwise, pass {}.", Option(terms.home_option, "NAME"))
        stakes.notices.append(Message(f"This {venue}.", remedy))
    a, b = (team([names[player] for player in side]) for side in sides)
    return Prediction((a, b), stakes, wins=record[1.0], draws=record[0.5], losses=record[0.0])


def _head_to_head(view: View, sides: Sides, *where: ColumnElement[bool]) -> Counter[float]:
    record: Counter[float] = Counter()
    between_them = Match.status == "counted", played_by(view, sides[0][0]), played_in(sides[1][0])
    for match in read_matches(view.connection, *between_them, *where):
        indexes = {frozenset(side): index for index, side in enumerate(match.sides)}
        own, other = (indexes.get(frozenset(side)) for side in sides)
        if own is not None and other is not None:
            record[actual_score(match.result, own, other)] += 1
    return record


def suggest(club: Session, player: str, *, top: int = 5) -> list[SuggestionRow]:
    """Name the `top` closest opponents of a `player`, with those met in the last two weeks last."""
    limits.COUNT.check(Option("top"), top)
    with club.reading() as view:
        player_id = find_player(view, player)
        table = read_table(view, TableScope(Span(), view.today, view.league))
        lines, system = current_lines(view, [player_id, *table]), system_for(view.rules())
        rivals = {rival.opponent: rival for rival in read_rivals(view, player_id)}
        recent = view.today - dt.timedelta(_RECENT_DAYS)
    rows = []
    for other, line in table.items():
        if other != player_id:
            rival = rivals.get(line.player)
            meetings = (rival.games, rival.last_met) if rival else (0, None)
            expected = system.expected([lines[player_id]], [lines[other]])
            rows.append(SuggestionRow(line.player, line.rating, expected, *meetings))
    rating = lines[player_id].rating
    rows.sort(key=lambda row: ((row.last_met or dt.date.min) > recent, abs(row.rating - rating)))
    return rows[:top]


def teams(club: Session, *players: str, top: int = 5) -> list[SplitRow]:
    """Split the `players` into two teams in the `top` fairest ways, fairest first."""
    limits.COUNT.check(Option("top"), top)
    _TEAMS.check("The number of players to split", len(players))
    with club.reading() as view:
        names, lines = _by_rating(view, players)
        system = system_for(view.rules())
    rows = []
    for split in _fairest_splits([line.rating for line in lines], top):
        a, b = (team([names[index] for index in side]) for side in split)
        first, second = ([lines[index] for index in side] for side in split)
        expected = system.expected(first, second)
        rows.append(SplitRow(a, b, side_rating(first), side_rating(second), expected))
    return rows


def _fairest_splits(ratings: Sequence[float], count: int) -> list[tuple[list[int], list[int]]]:
    """Return the splits into two teams, as even in size as can be, whose means are closest."""
    everyone, total, size = range(len(ratings)), sum(ratings), len(ratings) // 2
    # With teams of one size, leaving out the first player avoids each split's mirror image.
    pool = everyone[1:] if len(ratings) % 2 == 0 else everyone

    def gap(side: tuple[int, ...]) -> float:
        own = sum(map(ratings.__getitem__, side))
        return abs(own / size - (total - own) / (len(ratings) - size))

    best = heapq.nsmallest(count, combinations(pool, size), key=gap)
    return [([player for player in everyone if player not in side], list(side)) for side in best]


def seed(club: Session, *players: str) -> list[SeedRow]:
    """Seed `players` for a knockout, with byes for the best and each one's chance of the title."""
    _BRACKET.check("The number of players to seed", len(players))
    with club.reading() as view:
        names, lines = _by_rating(view, players)
        system = system_for(view.rules())
    slots = seed_order(len(names))
    chances = title_chances(slots, lambda a, b: system.expected([lines[a]], [lines[b]]))
    opponents = {slot: None if index is None else names[index] for slot, index in enumerate(slots)}
    rows = []
    for slot, index in enumerate(slots):
        if index is not None:
            name, rating, opponent = names[index], lines[index].rating, opponents[slot ^ 1]
            rows.append(SeedRow(index + 1, name, rating, opponent, chances[index], slot + 1))
    return rows


def _by_rating(view: View, typed: Sequence[str]) -> tuple[list[str], list[Line]]:
    players = [find_player(view, name) for name in typed]
    names, lines = read_names(view, players), current_lines(view, players)
    for player in players:
        if players.count(player) > 1:
            raise LadderError(f"{names[player]} is named twice.", code="repeated")
    players.sort(key=lambda player: (-lines[player].rating, names[player]))
    return [names[player] for player in players], [lines[player] for player in players]


def _are_linked(view: View, first: int, second: int, *where: ColumnElement[bool]) -> bool:
    """Whether a chain of rated matches links two players, so that their ratings compare."""
    # The search goes outwards from both, always from the smaller circle, until the circles meet.
    circles = [({player}, deque([player])) for player in (first, second)]
    while circles[0][0].isdisjoint(circles[1][0]):
        reached, waiting = min(circles, key=lambda circle: len(circle[0]))
        if not waiting:
            return False
        step = [waiting.popleft() for _ in range(min(len(waiting), _PLAYERS_A_STEP))]
        new = _met_by(view, step, *where) - reached
        reached |= new
        waiting += new
    return True


def _met_by(view: View, players: list[int], *where: ColumnElement[bool]) -> set[int]:
    other = aliased(Participant)
    query = (
        select(other.player_id)
        .join_from(Participant, Match)
        .join(other, other.match_id == Match.id)
        .where(Participant.player_id.in_(players), *counted_in(view.league.id), Match.weight > 0)
    )
    return set(view.connection.scalars(query.where(*where).distinct()))
