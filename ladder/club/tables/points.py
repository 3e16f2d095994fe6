"""A league's table by points."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.competitions.lookup import own_competitions
from ladder.club.core.dates import parse_day
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.leagues.points_schemes import scheme_of, scheme_words
from ladder.club.leagues.seasons import ALL, Span, find_span, span_at
from ladder.club.tables.standings import (
    PLAYED,
    PLAYER_AND_RECORD,
    RANK,
    RECORD,
    Entrant,
    Scope,
    read_entrants,
    table_scope,
)
from ladder.columns import Column, Hide, OnPage
from ladder.files.write.reports import Rating
from ladder.formats.points import PointsLine, Scheme, rank_by_points
from ladder.inputs import When
from ladder.messages import Message, Option, Words
from ladder.rating import events, limits
from ladder.rating.moments import end_of
from ladder.scores.deciding import in_chess
from ladder.scores.totals import Total, shown
from ladder.store.bulk import tuples
from ladder.store.conditions import among, counted_in
from ladder.store.matches import read_matches
from ladder.store.models import Adjustment, Competition, CompetitionMatch, Match, Participant
from ladder.store.totals import read_totals
from ladder.text import counted


class PointsRow(NamedTuple):
    """A line of the points table. `points` includes `adjustment`."""

    rank: int | None
    player: str
    rating: Rating
    games: int
    wins: int
    draws: int
    losses: int
    provisional: bool
    last_played: dt.date | None
    goals_for: float
    goals_against: float
    difference: float
    points: float
    adjustment: float

    @staticmethod
    def columns() -> list[Column]:
        minus = OnPage(
            value=lambda row: _signed(row.difference).replace("-", "−"), title="Difference"
        )
        adjusted = OnPage(
            style="figure", note=lambda row: [row.adjustment and f"({row.adjustment:+g})"]
        )
        return [
            RANK,
            PLAYER_AND_RECORD,
            PLAYED,
            *RECORD,
            Column("For", lambda row: shown(row.goals_for), hide=Hide.PHONE),
            Column("Against", lambda row: shown(row.goals_against), hide=Hide.PHONE),
            Column("Diff", lambda row: _signed(row.difference), page=minus),
            Column("Points", "points", page=adjusted),
            Column("Adjusted", lambda row: _signed(row.adjustment, zero=""), hide=Hide.PAGE),
        ]


def _signed(value: float, zero: str = "0") -> str:
    return "+" * (value > 0) + shown(value) if value else zero


def points_table(
    club: Session,
    *,
    as_of: When | None = None,
    season: str | None = None,
    top: int | None = None,
    min_games: int | None = None,
    active: int | None = None,
) -> list[PointsRow]:
    """Rank by points, then difference, then goals for, in the current or a named `season`."""
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    with club.reading() as view:
        scope = table_scope(view, points_span(view, season, as_of), as_of, min_games, active)
        return list(read_points(view, scope, top).values())[:top]


def points_span(view: View, season: str | None, as_of: When | None) -> Span:
    point = view.present if as_of is None else (end_of(parse_day(view, as_of)), 0)
    return span_at(view, point) if season is None else find_span(view, season)


def table_notes(
    club: Session,
    *,
    by_points: bool = False,
    as_of: When | None = None,
    season: str | None = None,
    top: int | None = None,
    min_games: int | None = None,
    active: int | None = None,
) -> list[str]:
    """Say whom the usual view hides from a table, and with `by_points` a season's own points."""
    with club.reading() as view:
        span = points_span(view, season, as_of) if by_points else find_span(view, season or ALL)
        league, scheme = table_scope(view, span, as_of, None, None).league, scheme_of(view, span)
        notes = ["Cup ties earn no points."] if by_points and _cups(view) else []
    if by_points and scheme != (league.win_points, league.draw_points):
        notes.append(f"This season gives {scheme_words(scheme)}.")
    if league.min_games and min_games is None:
        notes.append(_hides(f"under {counted(league.min_games, 'match')}", "min_games"))
    if league.active_days and active is None:
        notes.append(_hides(f"idle for {counted(league.active_days, 'day')}", "active"))
    return notes


def _hides(whom: str, option: str) -> Message:
    return Message(f"Hides those {whom}", Words("({} shows them).", Option(option, 0)))


def read_points(view: View, scope: Scope, top: int | None = None) -> dict[int, PointsRow]:
    """Read a table by points, keyed by player id: all of it, or at least its `top` lines."""
    span, entrants = scope.span, read_entrants(view, scope)
    given = _points_given(view, span)
    scheme, lowest_wins = scheme_of(view, span), view.league.lowest_wins
    own = [*counted_in(view.league.id), *span.covers(Match)]
    cups = CompetitionMatch.competition_id.in_(_cups(view))
    is_cup_tie = Match.id.in_(select(CompetitionMatch.match_id).where(cups))
    in_cups = _totals(view, *own, is_cup_tie)
    players = _contenders(entrants, in_cups, scheme, given, top)
    own.append(~is_cup_tie)
    theirs = among(Participant.player_id, players) if len(players) < len(entrants) else []
    totals = _totals(view, *own, ~Match.has_dnf, *theirs)
    if theirs:
        own.append(Match.id.in_(select(Participant.match_id).where(*theirs)))
    by_name = sorted(players, key=lambda player: entrants[player].name)
    with_dnf = _matches(view, *own, Match.has_dnf.is_(True))
    lines = rank_by_points(with_dnf, scheme, by_name, given, lowest_wins, totals)
    for line in lines.values() if lowest_wins and _has_times(view, span) else ():
        sums = line.goals_for, line.goals_against, line.difference
        line.goals_for, line.goals_against, line.difference = (Total(each, "time") for each in sums)
    # Once a season is under way, teams from other seasons are left out.
    any_match = select(Match.id).where(*counted_in(view.league.id), *span.covers(Match)).limit(1)
    is_under_way = span.id and view.rows(any_match)
    return {
        player: PointsRow(
            player=entrants[player].name,
            rating=entrants[player].rating,
            provisional=entrants[player].provisional,
            last_played=entrants[player].last_played,
            **{name: value for name, value in vars(line).items() if name in PointsRow._fields},
        )
        for player, line in lines.items()
        if line.games or line.adjustment or not is_under_way
    }


def _has_times(view: View, span: Span) -> bool:
    query = select(Match.id).where(*counted_in(view.league.id), *span.covers(Match))
    return bool(view.rows(query.where(Match.notation == "time").limit(1)))


def _contenders(
    entrants: dict[int, Entrant],
    in_cups: dict[int, PointsLine],
    scheme: Scheme,
    given: dict[int, float],
    top: int | None,
) -> list[int]:
    """Return who has the points for a `top` place, from the records that the ratings keep.

    Only their scores need adding up.
    """
    points = {}
    for player, each in entrants.items():
        cups = in_cups.get(player) or PointsLine()
        if each.wins + each.draws + each.losses > cups.games:
            earned = (each.wins - cups.wins) * scheme.win_points
            earned += (each.draws - cups.draws) * scheme.draw_points
            points[player] = earned + given.get(player, 0)
    if top is None or top >= len(points):
        return list(entrants)
    least = sorted(points.values())[-top] - 1e-6  # The table rounds, so these may be level.
    return [player for player in points if points[player] >= least]


def _totals(view: View, *where: ColumnElement[bool]) -> dict[int, PointsLine]:
    lowest_wins, is_chess = view.league.lowest_wins, view.league.terms.is_chess
    rows = read_totals(view.connection, *where, lowest_wins=lowest_wins, is_chess=is_chess)
    return {
        player: PointsLine(None, games, wins, draws, games - wins - draws, scored, conceded)
        for player, games, wins, draws, scored, conceded in rows
    }


def _matches(view: View, *where: ColumnElement[bool]) -> Iterator[events.Match]:
    for match in read_matches(view.connection, *where):
        # A league may have been set to chess after its 1-0s were stored.
        if view.league.sport == "chess":
            match.result = in_chess(match.result) or match.result
        yield match


def _cups(view: View) -> list[int]:
    return [each.id for each in own_competitions(view, Competition.kind == "knockout")]


def _points_given(view: View, span: Span) -> dict[int, float]:
    query = (
        select(Adjustment.player_id, func.sum(Adjustment.amount))
        .where(Adjustment.league_id == view.league.id, Adjustment.kind == "points")
        .where(Adjustment.competition_id.is_(None))
        .where(~Adjustment.voided, *span.covers(Adjustment))
        .group_by(Adjustment.player_id)
    )
    return dict(tuples(view.connection, query))
