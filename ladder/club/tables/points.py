"""A league's table by points."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.competitions.lookup import league_competitions
from ladder.club.core.labels import labelled
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.leagues.seasons import (
    Span,
    scheme_of,
    scheme_words,
)
from ladder.club.tables.standings import (
    PLAYED,
    PLAYER_AND_RECORD,
    RANK,
    RECORD,
    TablePlayer,
    TableScope,
    read_ranked_players,
    read_unranked_players,
    table_scope,
    table_span,
)
from ladder.columns import Column, Hide, OnPage
from ladder.files.write.reports import Rating
from ladder.formats.points import PointsLine, PointsScheme, rank_by_points
from ladder.inputs import When
from ladder.messages import Message, Option, Words
from ladder.rating import events, limits
from ladder.scores.decisions import chess_result
from ladder.scores.totals import Total, format_total
from ladder.store.bulk import tuples
from ladder.store.conditions import among, counted_in
from ladder.store.matches import read_matches, read_totals
from ladder.store.models import Adjustment, CompetitionMatch, Match, Participant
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
            Column("For", lambda row: format_total(row.goals_for), hide=Hide.PHONE),
            Column("Against", lambda row: format_total(row.goals_against), hide=Hide.PHONE),
            Column("Diff", lambda row: _signed(row.difference), page=minus),
            Column("Points", "points", page=adjusted),
            Column("Adjusted", lambda row: _signed(row.adjustment, zero=""), hide=Hide.PAGE),
        ]


def _signed(value: float, zero: str = "0") -> str:
    return "+" * (value > 0) + format_total(value) if value else zero


def points_table(
    club: Session,
    *,
    as_of: When | None = None,
    season: str | None = None,
    top: int | None = None,
    min_games: int | None = None,
    active: int | None = None,
    label: str | None = None,
) -> list[PointsRow]:
    """Rank by points, then difference, then goals for, in the current or a named `season`."""
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    with club.reading() as view:
        span = table_span(view, season, as_of, by_points=True)
        scope = table_scope(view, span, as_of, min_games, active, label)
        return list(read_points(view, scope, top).values())[:top]


def table_notes(
    club: Session,
    *,
    by_points: bool = False,
    as_of: When | None = None,
    season: str | None = None,
    top: int | None = None,
    min_games: int | None = None,
    active: int | None = None,
    label: str | None = None,
) -> list[str]:
    """Say whom the league's settings hide from a table, and how a table `by_points` is scored."""
    with club.reading() as view:
        span = table_span(view, season, as_of, by_points=by_points)
        league, scheme = table_scope(view, span, as_of, None, None).league, scheme_of(view, span)
        notes = ["Cup ties earn no points."] if by_points and _cups(view) else []
    if by_points and scheme != (league.win_points, league.draw_points):
        notes.append(f"This season gives {scheme_words(scheme)}.")
    if league.min_games and min_games is None:
        notes.append(_hidden_note(f"under {counted(league.min_games, 'match')}", "min_games"))
    if league.active_days and active is None:
        notes.append(_hidden_note(f"idle for {counted(league.active_days, 'day')}", "active"))
    return notes


def _hidden_note(whom: str, option: str) -> Message:
    return Message(f"Hides those {whom}", Words("({} shows them).", Option(option, 0)))


def read_points(view: View, scope: TableScope, top: int | None = None) -> dict[int, PointsRow]:
    """Read a table by points, keyed by player id: all of it, or at least its `top` lines."""
    span, players = scope.span, read_ranked_players(view, scope)
    adjustments = {} if scope.label else _points_adjustments(view, span)
    scheme, lowest_wins = scheme_of(view, span), view.league.lowest_wins
    in_span = [*counted_in(view.league.id), *span.covers(Match), *labelled(scope.label)]
    cups = CompetitionMatch.competition_id.in_(_cups(view))
    is_cup_tie = Match.id.in_(select(CompetitionMatch.match_id).where(cups))
    cup_totals = _read_totals(view, *in_span, is_cup_tie)
    contenders = _contenders(players, cup_totals, scheme, adjustments, top)
    # Once a season is under way, teams from other seasons are left out.
    is_under_way = span.id and _any_match(view, *in_span)
    if contenders is None and (adjustments or not is_under_way):
        players |= read_unranked_players(view, scope)

    where = [*in_span, ~is_cup_tie]
    is_contender = among(Participant.player_id, contenders)
    totals = _read_totals(view, *where, ~Match.has_dnf, *is_contender)
    if is_contender:
        where.append(Match.id.in_(select(Participant.match_id).where(*is_contender)))
    # The database cannot add up the scores of a match that someone did not finish.
    with_dnf = _read_scored_matches(view, *where, Match.has_dnf.is_(True))
    by_name = sorted(contenders or players, key=lambda player: players[player].name)
    lines = rank_by_points(with_dnf, scheme, by_name, adjustments, lowest_wins, totals)

    has_times = lowest_wins and _any_match(view, *in_span, Match.notation == "time")
    return {
        player: _points_row(players[player], line, has_times)
        for player, line in lines.items()
        if line.games or line.adjustment or not is_under_way
    }


def _points_row(player: TablePlayer, line: PointsLine, has_times: bool) -> PointsRow:
    record = line.games, line.wins, line.draws, line.losses
    scores = line.goals_for, line.goals_against, line.difference
    if has_times:
        scores = Total(scores[0], "time"), Total(scores[1], "time"), Total(scores[2], "time")
    return PointsRow(
        line.rank,
        player.name,
        player.line.rating,
        *record,
        player.provisional,
        player.last_played,
        *scores,
        line.points,
        line.adjustment,
    )


def _any_match(view: View, *where: ColumnElement[bool]) -> bool:
    return bool(view.rows(select(Match.id).where(*where).limit(1)))


def _contenders(
    players: dict[int, TablePlayer],
    cup_totals: dict[int, PointsLine],
    scheme: PointsScheme,
    adjustments: dict[int, float],
    top: int | None,
) -> list[int] | None:
    """Return the players with enough points for a `top` place, or None if anyone may have one.

    The points are worked out from the wins and draws that are stored beside the ratings.
    So only these players' scores need adding up.
    """
    points = {}
    for player_id, player in players.items():
        line, cups = player.line, cup_totals.get(player_id) or PointsLine()
        if line.games > cups.games:
            earned = (line.wins - cups.wins) * scheme.win_points
            earned += (line.draws - cups.draws) * scheme.draw_points
            points[player_id] = earned + adjustments.get(player_id, 0)
    if top is None or top >= len(points):
        return None
    least = sorted(points.values())[-top] - 1e-6  # The table rounds, so these may be level.
    return [player for player in points if points[player] >= least]


def _read_totals(view: View, *where: ColumnElement[bool]) -> dict[int, PointsLine]:
    lowest_wins, is_chess = view.league.lowest_wins, view.league.terms.is_chess
    rows = read_totals(view.connection, *where, lowest_wins=lowest_wins, is_chess=is_chess)
    return {
        player: PointsLine(None, games, wins, draws, games - wins - draws, scored, conceded)
        for player, games, wins, draws, scored, conceded in rows
    }


def _read_scored_matches(view: View, *where: ColumnElement[bool]) -> Iterator[events.Match]:
    for match in read_matches(view.connection, *where):
        # A league may have been set to chess after its 1-0s were stored.
        if view.league.sport == "chess":
            match.result = chess_result(match.result) or match.result
        yield match


def _cups(view: View) -> list[int]:
    """Return the ids of the league's competitions in which winners advance."""
    # `standings` loads this module for its notes, and should not wait for every format.
    from ladder.formats.catalogue import TOURNAMENT_FORMATS

    kinds = [kind for kind, format in TOURNAMENT_FORMATS.items() if format.winners_advance]
    return [cup.id for cup in league_competitions(view) if cup.kind in kinds]


def _points_adjustments(view: View, span: Span) -> dict[int, float]:
    query = (
        select(Adjustment.player_id, func.sum(Adjustment.amount))
        .where(Adjustment.league_id == view.league.id, Adjustment.kind == "points")
        .where(Adjustment.competition_id.is_(None))
        .where(~Adjustment.voided, *span.covers(Adjustment))
        .group_by(Adjustment.player_id)
    )
    return dict(tuples(view.connection, query))
