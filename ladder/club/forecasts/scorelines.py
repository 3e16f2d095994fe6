"""What a league's sport and its draws add to a prediction."""

from ladder.club.core.view import View
from ladder.club.forecasts.odds import likeliest, score_rows
from ladder.club.forecasts.recent_results import (
    has_scorelines,
    read_draws_between_equals,
    read_football,
)
from ladder.club.forecasts.stakes import Scorelines, Stakes, with_series, with_series_scores
from ladder.messages import Option, Words
from ladder.rating.moments import Position
from ladder.scores.drawn import draw_chance
from ladder.scores.sports.catalogue import model_for
from ladder.scores.sports.football import Football
from ladder.scores.sports.interface import MatchOdds, Model, inputs_for
from ladder.scores.sports.rallies import Rallies

_MOST_SCORES = 8


def with_scorelines(
    view: View, stakes: Stakes, best_of: int | None, point: Position | None = None
) -> Stakes:
    """Add the chance of each result where draws happen, a sport's likely scores, and any series.

    With a `point`, only the results before it are known.
    """
    model = read_football(view, point) or view.league.model
    if model and not has_scorelines(view, point):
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
