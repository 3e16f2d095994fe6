"""What a league's latest results say of its draws and goals."""

from typing import Any

from sqlalchemy import exists, select
from sqlalchemy.orm import aliased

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
    query = (
        select(latest.c.ending, one.score.label("own"), two.score.label("theirs"))
        .add_columns((one.place == two.place).label("is_drawn"))
        .add_columns(expected.correlate(latest, one).scalar_subquery().label("expected"))
        .join_from(latest, one, (one.match_id == latest.c.id) & (one.slot == 0))
        .join(two, two.match_id == latest.c.id)
        .where(two.slot == second_side.correlate(latest).scalar_subquery())
        .where(~exists().where(of_match, other.side == 2).correlate(latest))
    )
    return [row for row in view.rows(query) if row.expected is not None]
