"""Matches between their two tables and the values that the fold takes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from ladder.rating import events
from ladder.rating.results import Result
from ladder.store.bulk import tuples
from ladder.store.journal import Journal
from ladder.store.models import Match, Participant, Source, Status

_RESULT_COLUMNS = ("home_side", "weight", "ending", "detail")
_PARTICIPANT_COLUMNS = ("match_id", "slot", "player_id", "side", "place", "score")


def counted_in(league_id: int) -> list[ColumnElement[bool]]:
    """The matches that count in a league."""
    return [Match.league_id == league_id, Match.status == "counted"]


def read_matches(connection: Connection, *where: ColumnElement[bool]) -> Iterator[events.Match]:
    """Yield the matches that meet these conditions, in order."""
    query = (
        select(Match.moment, Match.seq, Match.id, Participant.player_id)
        .add_columns(Participant.side, Participant.place, Participant.score)
        .add_columns(Match.home_side, Match.weight, Match.ending, Match.detail)
        .join(Participant)
        .where(*where)
        .order_by(Match.moment, Match.seq, Participant.slot)
    )
    for _, group in groupby(tuples(connection, query), itemgetter(2)):
        rows = list(group)
        first = rows[0]
        sides: events.Sides
        if len(rows) == 2:
            sides, result = ((first[3],), (rows[1][3],)), _result(first[4:], rows[1][4:])
        else:
            by_side = groupby(rows, itemgetter(4))
            sides = tuple(tuple(row[3] for row in side) for _, side in by_side)
            result = _result(*(row[4:] for row in rows))
        yield events.Match(first[0], first[1], first[2], sides, result)


@lru_cache(maxsize=4096)
def _result(*participants: tuple[Any, ...]) -> Result:
    sides = {side: (place, score) for side, place, score, *_ in participants}
    places, scores = zip(*sides.values(), strict=True)
    return Result(places, None if None in scores else scores, *participants[0][3:])


def add_matches(
    journal: Journal,
    league_id: int,
    matches: Sequence[events.Match],
    timed_and_notes: Iterable[tuple[bool, str | None]],
    source: Source,
    status: Status = "counted",
) -> None:
    """Insert matches, whose ids are consecutive."""
    rows = (
        (match.id, league_id, match.moment, match.seq, status, source, *extra, *match.result[2:])
        for match, extra in zip(matches, timed_and_notes, strict=True)
    )
    columns = ("id", "league_id", "moment", "seq", "status", "source", "timed", "note")
    ids = range(matches[0].id, matches[-1].id + 1)
    journal.add_many(Match, ids, columns + _RESULT_COLUMNS, rows)
    journal.add_many(Participant, ids, _PARTICIPANT_COLUMNS, _participants(matches))


def replace_match(journal: Journal, match: events.Match, timed: bool, note: str | None) -> None:
    """Write a match over the stored one of the same id."""
    result: dict[str, Any] = dict(zip(_RESULT_COLUMNS, match.result[2:], strict=True))
    ids = range(match.id, match.id + 1)
    journal.change(Match, ids, moment=match.moment, seq=match.seq, timed=timed, note=note, **result)
    journal.remove(Participant, ids)
    journal.add_many(Participant, ids, _PARTICIPANT_COLUMNS, _participants([match]))


def _participants(matches: Iterable[events.Match]) -> Iterator[tuple[Any, ...]]:
    for match in matches:
        places, scores = match.result[:2]
        slot = 0
        for side, players in enumerate(match.sides):
            for player in players:
                yield match.id, slot, player, side, places[side], scores and scores[side]
                slot += 1
