"""What a league's latest results say of its draws and goals."""

from typing import Any

from sqlalchemy import exists, select

from ladder.club.core.view import View
from ladder.rating.moments import Position
from ladder.scores.drawn import draws_between_equals
from ladder.scores.sports.football import Football
from ladder.store.conditions import counted_in
from ladder.store.models import History, Match, Participant

_LATEST = 1000


def read_draws_between_equals(view: View, point: Position | None = None) -> float:
    """Read how often equal sides draw here. It is 0 where nobody has drawn lately."""
    model = view.league.model
    if model and not isinstance(model, Football):
        return 0.0  # The sport has no draws, whatever is on record.
    matches = _latest(view, point)
    draws = sum(each.is_drawn for each in matches)
    return draws and draws_between_equals([each.expected for each in matches], draws)


def read_football(view: View, point: Position | None = None) -> Football | None:
    """Read the model of the league's goals, if it plays football and has scorelines."""
    if view.league.sport != "football" or not has_scorelines(view, point):
        return None
    played_out = [each for each in _latest(view, point) if each.ending in (None, "pens")]
    scores = [(each.own, each.theirs) for each in played_out if None not in (each.own, each.theirs)]
    return Football.fitted(scores)


def has_scorelines(view: View, point: Position | None) -> bool:
    """Under the margin `share`, an expected score is a share of the points and no match's."""
    return view.rules(point).in_use().margin != "share"


def _latest(view: View, point: Position | None) -> list[Any]:
    """Read the rated matches of two sides among the league's latest, before any `point`."""
    by_then = [] if point is None else [Match.c.moment < point[0]]
    latest = (
        select(Match.c.id, Match.c.league_id, Match.c.moment, Match.c.seq, Match.c.ending)
        .where(*counted_in(view.league.id), Match.c.weight > 0, *by_then)
        .order_by(Match.c.moment.desc(), Match.c.seq.desc())
        .limit(_LATEST)
        .subquery()
    )
    one, two, other = (Participant.alias() for _ in range(3))
    of_match = other.c.match_id == latest.c.id
    second_side = (
        select(other.c.slot).where(of_match, other.c.side == 1).order_by(other.c.slot).limit(1)
    )
    expected = select(History.c.expected).where(
        History.c.league_id == latest.c.league_id,
        History.c.moment == latest.c.moment,
        History.c.seq == latest.c.seq,
        History.c.match_id == latest.c.id,
        History.c.player_id == one.c.player_id,
    )
    query = (
        select(latest.c.ending, one.c.score.label("own"), two.c.score.label("theirs"))
        .add_columns((one.c.place == two.c.place).label("is_drawn"))
        .add_columns(expected.correlate(latest, one).scalar_subquery().label("expected"))
        .join_from(latest, one, (one.c.match_id == latest.c.id) & (one.c.slot == 0))
        .join(two, two.c.match_id == latest.c.id)
        .where(two.c.slot == second_side.correlate(latest).scalar_subquery())
        .where(~exists().where(of_match, other.c.side == 2).correlate(latest))
    )
    return [row for row in view.rows(query) if row.expected is not None]
