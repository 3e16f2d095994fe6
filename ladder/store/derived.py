"""The rating history and the standings. Only this module writes them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from sqlalchemy import (
    BigInteger,
    BindParameter,
    ColumnElement,
    Connection,
    Integer,
    Select,
    Subquery,
    bindparam,
    delete,
    func,
    select,
    tuple_,
)

from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.fold import STEP_COLUMNS, Fold, StepRow
from ladder.rating.lines import LINE_COLUMNS, Line, LineValues, line_values
from ladder.rating.moments import BEGINNING, Position
from ladder.store.blocks import repacking
from ladder.store.bulk import (
    ROWS_A_WRITE,
    batched,
    deferred_indexes,
    insert_rows,
    made_ahead,
    tuples,
)
from ladder.store.conditions import FEW, at_or_after, counted_in, in_league, likely
from ladder.store.facts import Facts, position, read_facts
from ladder.store.models import History, League, Match, MatchBlock, Player, Standing

_Number = int | BindParameter[int]

_EVENTS_A_BATCH = 50
"""Small batches spread the rating evenly over the writes that run beside it."""
_SLOT = STEP_COLUMNS.index("slot")


def rerate(
    connection: Connection,
    league_id: int,
    point: Position = BEGINNING,
    progress: Callable[[int], object] | None = None,
    added: Sequence[events.Match] = (),
) -> set[int] | None:
    """Make a league's history and standings follow from its facts, from a point on.

    `added` are counted matches that were just stored. If there are no others, none is read back.
    Return the players whose lines were rewritten, or None if everyone's were.
    """
    stale = in_league(History, league_id), at_or_after(History, point)
    later = *counted_in(league_id), at_or_after(Match, point)
    count = connection.scalar(select(func.count()).where(*later)) or 0
    total = count if count < FEW else connection.scalar(select(func.max(Match.id))) or 0
    facts = read_facts(connection, league_id, point)
    # Matches that are not read from the database can be rated while the history is written.
    is_in_memory = count == len(added)
    matches = sorted(added, key=position) if is_in_memory else facts.matches
    matches = repacking(connection, league_id, point, matches)
    facts = replace(facts, matches=list(matches) if is_in_memory else matches)
    players = None  # A few matches need only their own players loaded and rewritten.
    if point != BEGINNING and count < FEW and not facts.others:
        facts = replace(facts, matches=list(facts.matches))
        before = connection.scalars(select(History.player_id).where(*stale).limit(FEW)).all()
        playing = {player for match in facts.matches for player in players_in(match.sides)}
        if len(before) + len(playing) < FEW:
            players = {*before, *playing}

    lines = {} if point == BEGINNING else read_lines(connection, league_id, point, players)
    with deferred_indexes(connection, History, count, total):
        connection.execute(delete(History).where(*stale))
        batches = batched(rated_steps(facts, lines), ROWS_A_WRITE)
        for batch in made_ahead(batches) if is_in_memory else batches:
            insert_rows(connection, History, STEP_COLUMNS, batch, league_id=league_id)
            if progress:
                progress(sum(step[_SLOT] == 0 for step in batch))

    chosen = [] if players is None else [Standing.player_id.in_(players)]
    connection.execute(delete(Standing).where(in_league(Standing, league_id), *chosen))
    rows = ((player, *line_values(line)) for player, line in lines.items())
    columns = ("player_id", *LINE_COLUMNS)
    insert_rows(connection, Standing, columns, rows, league_id=league_id)
    return players


def drop_strays(connection: Connection) -> None:
    """Delete the derived rows of leagues that no longer exist."""
    for table in (History, Standing, MatchBlock):
        connection.execute(delete(table).where(table.league_id.not_in(select(League.id))))


def rated_steps(facts: Facts, lines: dict[int, Line]) -> Iterator[StepRow]:
    """Fold the facts into `lines`, and yield the history."""
    return chain.from_iterable(_rated_batches(facts, lines))


def _rated_batches(facts: Facts, lines: dict[int, Line]) -> Iterator[list[StepRow]]:
    """Yield each batch's history, in one list that is emptied for the next batch."""
    steps: list[StepRow] = []
    fold = Fold(facts.first_rules, facts.starts, lines, steps.append)
    for batch in batched(facts.in_order(), _EVENTS_A_BATCH):
        fold.run(batch)
        yield steps
        steps.clear()
    lines.update(fold.lines)


def lines_before(
    league_id: _Number, point: tuple[_Number, _Number], *where: ColumnElement[bool]
) -> Subquery:
    """A row for each player with their line just before a point, or with nulls if they had none."""
    earlier = History.__table__.alias().c
    latest = (
        select(earlier.moment, earlier.seq, earlier.slot)
        .where(earlier.player_id == Player.id, likely(earlier.league_id == league_id))
        .where(tuple_(earlier.moment, earlier.seq) < tuple_(*point))
        .order_by(earlier.moment.desc(), earlier.seq.desc(), earlier.slot.desc())
        .limit(1)
        .correlate(Player)
        .scalar_subquery()
    )
    query = select(Player.id.label("player_id"), *History.columns(LINE_COLUMNS)).outerjoin_from(
        Player,
        History,
        (History.player_id == Player.id)
        & likely(History.league_id == league_id)
        & (tuple_(History.moment, History.seq, History.slot) == latest),
    )
    # The offset keeps SQLite from merging this into an outer query, and starting from the history.
    return query.where(*where).offset(0).subquery()


def read_lines(
    connection: Connection,
    league_id: int,
    point: Position | None = None,
    players: Collection[int] | None = None,
) -> dict[int, Line]:
    """Read at least these players' lines, if they have one, now or just before a point."""
    few = list(players) if players is not None and len(players) <= FEW else None
    query = _lines_query(is_before_a_point=point is not None, is_for_some=few is not None)
    moment, seq = point or BEGINNING
    rows = tuples(connection, query, league=league_id, moment=moment, seq=seq, players=few)
    return {row[0]: Line(*row[1:]) for row in rows if row[1] is not None}


@cache
def _lines_query(is_before_a_point: bool, is_for_some: bool) -> Select[int, *LineValues]:
    """Select lines. The query is built once, as building it takes longer than reading a few."""
    league, players = (
        bindparam("league", type_=Integer),
        bindparam("players", type_=Integer, expanding=True),
    )
    if is_before_a_point:
        point = bindparam("moment", type_=BigInteger), bindparam("seq", type_=BigInteger)
        return select(lines_before(league, point, *[Player.id.in_(players)] * is_for_some))
    query = select(Standing.player_id, *Standing.columns(LINE_COLUMNS))
    chosen = [Standing.player_id.in_(players)] * is_for_some
    return query.where(likely(Standing.league_id == league), *chosen)


def read_steps(connection: Connection, league_id: int) -> Iterator[StepRow]:
    """Yield a league's stored history in order."""
    query = select(*History.columns(STEP_COLUMNS)).where(in_league(History, league_id))
    return tuples(connection, query.order_by(History.moment, History.seq, History.slot))
