"""The rating history and the standings. Only this module writes them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, Subquery, delete, func, select, tuple_

from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.fold import STEP_COLUMNS, Fold, StepRow
from ladder.rating.lines import LINE_COLUMNS, Line, line_values
from ladder.rating.moments import BEGINNING, Position
from ladder.store.blocks import repacking
from ladder.store.bulk import batched, deferred_indexes, insert_rows, tuples
from ladder.store.conditions import FEW, among, at_or_after, counted_in, in_league, likely
from ladder.store.facts import Facts, position, read_facts
from ladder.store.models import History, League, Match, MatchBlock, Player, Standing

_EVENTS_A_BATCH = 500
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
    if count == len(added):
        facts = replace(facts, matches=sorted(added, key=position))
    facts = replace(facts, matches=repacking(connection, league_id, point, facts.matches))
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
        for steps in rated_steps(facts, lines):
            insert_rows(connection, History, STEP_COLUMNS, steps, league_id=league_id)
            if progress:
                progress(sum(step[_SLOT] == 0 for step in steps))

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


def rated_steps(facts: Facts, lines: dict[int, Line]) -> Iterator[list[StepRow]]:
    """Fold the facts into `lines`, and yield the history in batches, in one reused list."""
    steps: list[StepRow] = []
    fold = Fold(facts.first_rules, facts.starts, lines, steps.append)
    for batch in batched(facts.in_order(), _EVENTS_A_BATCH):
        fold.run(batch)
        yield steps
        steps.clear()
    lines.update(fold.lines)


def lines_before(
    league_id: int, point: Position, players: Collection[int] | None = None
) -> Subquery:
    """A row for each player with their line just before a point, or with nulls if they had none."""
    earlier = History.__table__.alias().c
    latest = (
        select(earlier.moment, earlier.seq, earlier.slot)
        .where(earlier.player_id == Player.id, likely(earlier.league_id == league_id))
        .where(tuple_(earlier.moment, earlier.seq) < point)
        .order_by(earlier.moment.desc(), earlier.seq.desc(), earlier.slot.desc())
        .limit(1)
        .correlate(Player)
        .scalar_subquery()
    )
    query = select(Player.id.label("player_id"), *History.columns(LINE_COLUMNS)).outerjoin_from(
        Player,
        History,
        (History.player_id == Player.id)
        & (in_league(History, league_id))
        & (tuple_(History.moment, History.seq, History.slot) == latest),
    )
    # The offset keeps SQLite from merging this into an outer query, and starting from the history.
    return query.where(*among(Player.id, players)).offset(0).subquery()


def read_lines(
    connection: Connection,
    league_id: int,
    point: Position | None = None,
    players: Collection[int] | None = None,
) -> dict[int, Line]:
    """Read at least these players' lines, if they have one, now or just before a point."""
    if point is None:
        query = select(Standing.player_id, *Standing.columns(LINE_COLUMNS))
        query = query.where(in_league(Standing, league_id))
        query = query.where(*among(Standing.player_id, players))
    else:
        query = select(lines_before(league_id, point, players))
    rows = tuples(connection, query)
    return {player: Line(rating, *rest) for player, rating, *rest in rows if rating is not None}


def read_steps(connection: Connection, league_id: int) -> Iterator[StepRow]:
    """Yield a league's stored history in order."""
    query = select(*History.columns(STEP_COLUMNS)).where(in_league(History, league_id))
    return tuples(connection, query.order_by(History.moment, History.seq, History.slot))
