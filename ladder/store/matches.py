"""Reading, writing and adding up matches, each of which is stored in two tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    bindparam,
    case,
    exists,
    func,
    literal_column,
    select,
    update,
)
from sqlalchemy.orm import aliased

from ladder.errors import StorageError
from ladder.rating import events
from ladder.rating.results import DRAW, Ending, Notation, Result
from ladder.store.bulk import deferred_indexes, tuples
from ladder.store.failures import RESTORE_REMEDY
from ladder.store.journal import Journal
from ladder.store.models import Label, Match, Participant, Source, Status
from ladder.text import name_key

_RESULT_COLUMNS = ("size", "home_side", "weight", "ending", "detail", "notation", "has_dnf")
# Singles that both sides finished. Each column that the usual match can do without saves time.
_IS_USUAL = (Match.size == 2) & Match.ending.is_(None) & ~Match.has_dnf
_PARTICIPANT_COLUMNS = ("match_id", "slot", "player_id", "side", "place", "score")


class _Participant(NamedTuple):
    """A participant's columns, and then the `_RESULT_COLUMNS` of their match."""

    match_id: int
    player_id: int
    side: int
    place: int
    score: float | None
    size: int
    home_side: int | None
    weight: float
    ending: Ending | None
    detail: str | None
    notation: Notation | None
    has_dnf: bool


class _LabelNames(dict[int | None, str | None]):
    """The name of each label by its id. They are read when the first is needed."""

    def __init__(self, connection: Connection) -> None:
        super().__init__({None: None})
        self._connection = connection

    def __missing__(self, label_id: int) -> str | None:
        self.update(tuples(self._connection, select(Label.id, Label.name)))
        return self.get(label_id)


def read_matches(connection: Connection, *where: ColumnElement[bool]) -> Iterator[events.Match]:
    """Yield the matches that meet these conditions, in order."""
    query = _two_to_a_row().where(*where)
    unusual = _read_unusual(connection, *where)
    labels = _LabelNames(connection)
    # A named tuple for each row would slow every replay.
    for (
        moment, seq, match_id, first, second,
        place_1, place_2, score_1, score_2, home, weight, detail, notation, label,
    ) in tuples(connection, query):  # fmt: skip
        if second is not None:
            result = _singles(place_1, place_2, score_1, score_2, home, weight, detail, notation)
            yield events.Match(moment, seq, match_id, ((first,), (second,)), result, labels[label])
            continue
        unusual_id, sides, result = next(unusual, (None, (), DRAW))
        if unusual_id != match_id:
            raise _incomplete(match_id)
        yield events.Match(moment, seq, match_id, sides, result, labels[label])


@cache
def _two_to_a_row() -> Select[*tuple[Any, ...]]:
    """Select each match with its first two participants, which halves the time of a replay.

    The query is built once, as building it takes longer than reading a few matches.
    """
    first, second = Participant.__table__.alias(), Participant.__table__.alias()
    one, two = first.c, second.c
    joined = Match.__table__.outerjoin(first, (one.match_id == Match.id) & (one.slot == 0))
    joined = joined.outerjoin(second, (two.match_id == one.match_id) & (two.slot == 1) & _IS_USUAL)
    return (
        select(Match.moment, Match.seq, Match.id, one.player_id, two.player_id)
        .add_columns(one.place, two.place, one.score, two.score)
        .add_columns(Match.home_side, Match.weight, Match.detail, Match.notation, Match.label_id)
        .select_from(joined)
        .order_by(Match.moment, Match.seq)
    )


@lru_cache(maxsize=4096)
def _singles(
    place_1: int,
    place_2: int,
    score_1: float | None,
    score_2: float,
    home: int | None,
    weight: float,
    detail: str | None,
    notation: Notation | None,
) -> Result:
    scores = None if score_1 is None else (score_1, score_2)
    return Result((place_1, place_2), scores, home, weight, detail=detail, notation=notation)


def _read_unusual(
    connection: Connection, *where: ColumnElement[bool]
) -> Iterator[tuple[int, events.Sides, Result]]:
    query = (
        select(Match.id, Participant.player_id, Participant.side, Participant.place)
        .add_columns(Participant.score, *Match.columns(_RESULT_COLUMNS))
        .outerjoin(Participant)
        .where(*where, ~_IS_USUAL)
        .order_by(Match.moment, Match.seq, Participant.slot)
    )
    participants = map(_Participant._make, tuples(connection, query))
    for match_id, group in groupby(participants, attrgetter("match_id")):
        rows = list(group)
        match = rows[0]
        if len(rows) != match.size:
            raise _incomplete(match_id)
        sides = [list(side) for _, side in groupby(rows, attrgetter("side"))]
        places, scores = zip(*((side[0].place, side[0].score) for side in sides), strict=True)
        rest = match.home_side, match.weight, match.ending, match.detail, match.notation
        result = Result(places, None if None in scores else scores, *rest, bool(match.has_dnf))
        yield match_id, tuple(tuple(row.player_id for row in side) for side in sides), result


def _incomplete(match_id: int) -> StorageError:
    return StorageError(
        f"Match {match_id} has lost or gained a player, so the database is damaged.",
        RESTORE_REMEDY,
        code="damaged",
    )


def add_matches(
    journal: Journal,
    league_id: int,
    matches: Sequence[events.Match],
    timed_and_notes: Iterable[tuple[bool, str | None]],
    source: Source,
    status: Status = "counted",
    is_day_assumed: bool = False,
) -> None:
    """Insert matches, whose ids are consecutive."""
    labels = _label_ids(journal, {match.label for match in matches})
    rows = (
        (match.id, match.moment, match.seq, timed, note, labels[match.label], *_result(match))
        for match, (timed, note) in zip(matches, timed_and_notes, strict=True)
    )
    columns = ("id", "moment", "seq", "timed", "note", "label_id", *_RESULT_COLUMNS)
    ids = range(matches[0].id, matches[-1].id + 1)
    journal.add_many(
        Match,
        ids,
        columns,
        rows,
        ahead=True,
        rates=False,  # Giving the point to re-rate from saves the journal a query for it.
        league_id=league_id,
        status=status,
        source=source,
        is_day_assumed=is_day_assumed,
    )
    earliest = min(map(attrgetter("moment"), matches)), min(map(attrgetter("seq"), matches))
    journal.rate_from(league_id, earliest)
    with deferred_indexes(journal.connection, Participant, len(ids), ids[-1]):
        journal.add_many(Participant, ids, _PARTICIPANT_COLUMNS, _participants(matches), ahead=True)
    if status == "counted":
        journal.new_matches[league_id] = matches


def replace_match(
    journal: Journal, match: events.Match, timed: bool, note: str | None, is_day_assumed: bool
) -> None:
    """Write a match over the stored one of the same id."""
    result: dict[str, Any] = dict(zip(_RESULT_COLUMNS, _result(match), strict=True))
    result |= {"timed": timed, "note": note, "is_day_assumed": is_day_assumed}
    result["label_id"] = _label_ids(journal, {match.label})[match.label]
    ids = range(match.id, match.id + 1)
    journal.change(Match, ids, moment=match.moment, seq=match.seq, **result)
    journal.remove(Participant, ids)
    journal.add_many(Participant, ids, _PARTICIPANT_COLUMNS, _participants([match]))


def set_labels(journal: Journal, labels: Mapping[int, str | None]) -> None:
    """Give stored matches these labels, by the matches' ids."""
    ids = _label_ids(journal, set(labels.values()))
    journal.change(Match, labels)  # One note for a run of matches, whatever label each gets.
    change = update(Match.__table__).where(Match.id == bindparam("match"))
    rows = [{"match": match, "label_id": ids[label]} for match, label in labels.items()]
    journal.connection.execute(change, rows)


def _label_ids(journal: Journal, names: set[str | None]) -> dict[str | None, int | None]:
    """Return the id of each label that matches are given, and store those that are new."""
    ids: dict[str | None, int | None] = {None: None}
    if names <= {None}:
        return ids
    known = dict(tuples(journal.connection, select(Label.key, Label.id)))
    for name in sorted(filter(None, names)):
        if (key := name_key(name)) not in known:
            known[key] = journal.add(Label, key=key, name=name)
        ids[name] = known[key]
    journal.use(Label, filter(None, ids.values()))
    return ids


def _result(match: events.Match) -> tuple[object, ...]:
    _, _, home, weight, ending, detail, notation, has_dnf = match.result
    return sum(map(len, match.sides)), home, weight, ending, detail, notation, has_dnf


def _participants(matches: Iterable[events.Match]) -> Iterator[tuple[object, ...]]:
    for match in matches:
        places, scores = match.result.places, match.result.scores
        slot = 0
        for side, players in enumerate(match.sides):
            for player in players:
                yield match.id, slot, player, side, places[side], scores and scores[side]
                slot += 1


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
    # The sum keeps SQLite from walking all of the players' index to save sorting a season's rows.
    player_id = Participant.player_id + literal_column("0", Integer)
    query = (
        select(player_id, func.count())
        .add_columns(func.count().filter(is_first), func.count().filter(is_first & is_level))
        .add_columns(
            *(func.sum(case((has_score, score))) for score in (Participant.score, against))
        )
        .join_from(Participant, Match)
        .where(*where)
        .group_by(player_id)
    )
    for player, games, firsts, draws, scored, conceded in tuples(connection, query):
        yield player, games, firsts - draws, draws, scored or 0.0, conceded or 0.0
