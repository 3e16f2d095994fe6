"""Players' records and scores, added up by the database."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, case, exists, func, select
from sqlalchemy.orm import aliased

from ladder.store.bulk import tuples
from ladder.store.models import Match, Participant


def read_totals(
    connection: Connection, *where: ColumnElement[bool], lowest_wins: bool, is_chess: bool
) -> Iterator[tuple[int, int, int, int, float, float]]:
    """Yield each player with their matches, wins, draws, and scores for and against.

    The conditions are on `Match` and `Participant`. The scores are wrong for a match with a DNF.
    """
    other = aliased(Participant)
    opponents = other.match_id == Participant.match_id, other.side != Participant.side
    best = (func.min if lowest_wins else func.max)(other.score)
    against = select(best).where(*opponents).scalar_subquery()
    is_first = Participant.place == 1
    is_level = exists().where(*opponents, other.place == 1)
    has_score: ColumnElement[bool] = Participant.score.is_not(None)
    if is_chess:
        # 1-0 and ½-½ are not scores, but they may have been stored before the league was chess.
        has_third_side = exists().where(other.match_id == Participant.match_id, other.side == 2)
        is_point = Participant.score.in_([0.0, 0.5, 1.0]) & (Participant.score + against == 1)
        has_score &= ~is_point | has_third_side
    query = (
        select(Participant.player_id, func.count())
        .add_columns(func.count().filter(is_first), func.count().filter(is_first & is_level))
        .add_columns(
            *(func.sum(case((has_score, score))) for score in (Participant.score, against))
        )
        .join_from(Participant, Match)
        .where(*where)
        .group_by(Participant.player_id)
    )
    for player, games, firsts, draws, scored, conceded in tuples(connection, query):
        yield player, games, firsts - draws, draws, scored or 0.0, conceded or 0.0
