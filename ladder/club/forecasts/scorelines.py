"""What a league's sport and its latest results say of its draws and scores."""

from typing import NamedTuple

from sqlalchemy import exists, select
from sqlalchemy.orm import aliased

from ladder.club.core.view import View
from ladder.club.forecasts.stakes import (
    Scorelines,
    Stakes,
    likeliest,
    score_rows,
    with_series,
    with_series_scores,
)
from ladder.messages import Option, Words
from ladder.rating.moments import Position
from ladder.rating.results import Ending
from ladder.scores.chances import draw_chance, draws_between_equals
from ladder.scores.sports.catalogue import model_for
from ladder.scores.sports.football import Football
from ladder.scores.sports.interface import MatchOdds, Model, inputs_for
from ladder.scores.sports.rallies import Rallies
from ladder.store.conditions import counted_in
from ladder.store.models import History, Match, Participant

_MOST_SCORES = 8
_LATEST = 1000


def with_scorelines(
    view: View, stakes: Stakes, best_of: int | None, point: Position | None = None
) -> Stakes:
    """Add the chance of each result where draws happen, a sport's likely scores, and any series.

    With a `point`, only the results before it are known.
    """
    model = read_football(view, point) or view.league.model
    if model and not _has_scorelines(view, point):
        notice = "Under {}, ratings predict a share of the points, so there are no scorelines."
        stakes.notices.append(Words(notice, Option("margin", "share")))
    elif model:
        stakes, odds = _with_sport(view, model, stakes, best_of)
        if isinstance(model, Football):
            stakes = _with_draw(stakes, odds.draw)
        # A racket sport's series is a match of that length, which its model has worked out.
        return stakes if stakes.series else with_series(stakes, best_of)
    if between_equals := read_draws_between_equals(view, point):
        stakes = _with_draw(stakes, draw_chance(stakes.expected, between_equals))
    return with_series(stakes, best_of)


def _with_sport(
    view: View, model: Model, stakes: Stakes, best_of: int | None
) -> tuple[Stakes, MatchOdds]:
    league = view.league
    # The ratings were earned over the league's own length of match, whichever is asked about.
    inputs = inputs_for(model, stakes.expected)
    length = league.best_of and (league.best_of if best_of is None else best_of)
    if length != league.best_of:
        model = model_for(league.sport, length, league.to)
    odds = model.odds(inputs)
    if length and best_of:
        stakes = with_series_scores(stakes, best_of, dict(odds.scores.items()))
    is_short = length and len(odds.scores) <= _MOST_SCORES
    scores = score_rows((odds.scores if is_short else likeliest(odds.scores, _MOST_SCORES)).items())
    handicap = model.handicap(inputs) if isinstance(model, Rallies) else None
    scorelines = Scorelines(league.sport, length, league.to, inputs, scores, handicap)
    return stakes._replace(scorelines=scorelines), odds


def _with_draw(stakes: Stakes, draw: float) -> Stakes:
    chances = stakes.expected - draw / 2, draw, 1 - stakes.expected - draw / 2
    rows = zip(stakes.rows, chances, strict=True)
    return stakes._replace(rows=[row._replace(chance=max(0.0, chance)) for row, chance in rows])


class _Recent(NamedTuple):
    """A rated match of two sides, as its first side saw it."""

    ending: Ending | None
    scores: tuple[float, float] | None
    is_drawn: bool
    expected: float


def read_draws_between_equals(view: View, point: Position | None = None) -> float:
    """Read how often equal sides draw here. It is 0 where nobody has drawn lately."""
    model = view.league.model
    if model and not isinstance(model, Football):
        return 0.0  # The sport has no draws, whatever is on record.
    matches = _read_recent(view, point)
    draws = sum(match.is_drawn for match in matches)
    return draws and draws_between_equals([match.expected for match in matches], draws)


def read_football(view: View, point: Position | None = None) -> Football | None:
    """Read the model of the league's goals, if it plays football and has scorelines."""
    if view.league.sport != "football" or not _has_scorelines(view, point):
        return None
    finished = [match for match in _read_recent(view, point) if match.ending in (None, "pens")]
    return Football.fitted([match.scores for match in finished if match.scores])


def _has_scorelines(view: View, point: Position | None) -> bool:
    """Whether ratings predict scores. Under the margin `share`, they predict a share of points."""
    return view.rules(point).in_use().margin != "share"


def _read_recent(view: View, point: Position | None) -> list[_Recent]:
    """Read the rated matches of two sides among the league's latest, before any `point`."""
    by_then = [] if point is None else [Match.moment < point[0]]
    latest = (
        select(Match.id, Match.league_id, Match.moment, Match.seq, Match.ending)
        .where(*counted_in(view.league.id), Match.weight > 0, *by_then)
        .order_by(Match.moment.desc(), Match.seq.desc())
        .limit(_LATEST)
        .subquery()
    )
    one, two, other = (aliased(Participant) for _ in range(3))
    of_match = other.match_id == latest.c.id
    second_side = select(other.slot).where(of_match, other.side == 1).order_by(other.slot).limit(1)
    expected = select(History.expected).where(
        History.league_id == latest.c.league_id,
        History.moment == latest.c.moment,
        History.seq == latest.c.seq,
        History.match_id == latest.c.id,
        History.player_id == one.player_id,
    )
    expected_score = expected.correlate(latest, one).scalar_subquery()
    query = (
        select(latest.c.ending, one.score, two.score, one.place == two.place, expected_score)
        .join_from(latest, one, (one.match_id == latest.c.id) & (one.slot == 0))
        .join(two, two.match_id == latest.c.id)
        .where(two.slot == second_side.correlate(latest).scalar_subquery())
        .where(~exists().where(of_match, other.side == 2).correlate(latest))
    )
    return [
        _Recent(ending, None if own is None or theirs is None else (own, theirs), is_drawn, score)
        for ending, own, theirs, is_drawn, score in view.rows(query)
        if score is not None
    ]
