"""The points for a win and a draw: the league's, and those that a season keeps for itself."""

from collections.abc import Mapping

from ladder.club.core.action import Action, Receipt
from ladder.club.core.view import View
from ladder.club.leagues.seasons import Span, read_spans
from ladder.formats.points import PointsScheme
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.store.models import Season
from ladder.text import counted, listed, number


def check_scheme(scheme: PointsScheme) -> None:
    """Refuse a win that is worth nothing, or a draw that is worth more."""
    limits.Range(0, limits.POINTS.high, above=True).check(Option("win_points"), scheme.win_points)
    limits.Range(0, scheme.win_points).check(Option("draw_points"), scheme.draw_points)


def scheme_words(scheme: PointsScheme) -> str:
    """Write a scheme as in "3 points for a win and 1 for a draw"."""
    win, draw = counted(scheme.win_points, "point"), number(scheme.draw_points)
    return f"{win} for a win and {draw} for a draw"


def scheme_of(view: View, span: Span) -> PointsScheme:
    """Return the points under which a season, or all of history, is ranked."""
    return PointsScheme(*span.points or (view.league.win_points, view.league.draw_points))


def set_season_points(action: Action, span: Span, points: Mapping[str, float]) -> Receipt:
    """Change the points of one season alone, and finish the action."""
    old = scheme_of(action, span)
    new = old._replace(**points)
    check_scheme(new)
    if new == old:
        return action.unchanged(f"Season {span.name} already gives {scheme_words(old)}.")
    _store_scheme(action, span, new)
    summary = f"Changed the points of season {span.name}."
    return action.finish(summary, scheme_words(old), scheme_words(new))


def update_season_points(action: Action, new: PointsScheme, *, every_season: bool) -> bool:
    """Have the unfinished seasons, or every season, follow the league's new points.

    A finished season otherwise keeps the points that it had. Return whether any season gave up
    points of its own.
    """
    kept, has_changed = [], False
    for span in read_spans(action):
        old = scheme_of(action, span)
        if every_season or not span.is_over(action):
            if span.points:
                _store_scheme(action, span, None)
                has_changed = True
        elif old != new:
            kept.append(span.name)
            if not span.points:
                _store_scheme(action, span, old)
    if kept:
        names = listed(reversed(kept), most=3)
        one, every = Option("season", "NAME"), Option("season", "all")
        remedy = Words("To change those too, add {} or {}.", one, every)
        action.notices.append(Message(f"Finished seasons keep their points: {names}.", remedy))
    return has_changed


def _store_scheme(action: Action, span: Span, scheme: PointsScheme | None) -> None:
    win, draw = scheme or (None, None)
    action.journal.change(Season, [span.id], rates=False, win_points=win, draw_points=draw)
