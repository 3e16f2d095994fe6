"""The rating history and the standings. Only `rerate` writes them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Subquery, delete, select, tuple_

from ladder.rating import events
from ladder.rating.fold import Fold, Line, Step
from ladder.rating.moments import BEGINNING, Position
from ladder.store.bulk import batched, insert_rows, tuples
from ladder.store.facts import Facts, at_or_after, read_facts
from ladder.store.models import History, Player, Standing

LINE_COLUMNS = tuple(field.name for field in fields(Line))
line_values: Callable[[Line], tuple[Any, ...]] = attrgetter(*LINE_COLUMNS)

_EVENTS_A_BATCH = 5000
# Up to this many events, it is quicker to load and rewrite only the players who are in them.
_FEW_EVENTS = 1000


def rerate(
    connection: Connection,
    league_id: int,
    point: Position = BEGINNING,
    progress: Callable[[int], object] | None = None,
) -> None:
    """Make a league's history and standings follow from its facts, from a point on."""
    stale = History.league_id == league_id, at_or_after(History, point)
    facts = read_facts(connection, league_id, point)
    players = None
    if point != BEGINNING and not facts.others:
        facts, players = _with_players_if_few(connection, facts, stale)

    lines = {} if point == BEGINNING else read_lines(connection, league_id, point, players)
    connection.execute(delete(History).where(*stale))
    for steps in rated_steps(facts, lines):
        insert_rows(connection, History.__table__, Step._fields, steps, league_id=league_id)
        if progress:
            progress(sum(step.slot == 0 for step in steps))

    chosen = [] if players is None else [Standing.player_id.in_(players)]
    connection.execute(delete(Standing).where(Standing.league_id == league_id, *chosen))
    rows = ((player, *line_values(line)) for player, line in lines.items())
    columns = ("player_id", *LINE_COLUMNS)
    insert_rows(connection, Standing.__table__, columns, rows, league_id=league_id)


def rated_steps(facts: Facts, lines: dict[int, Line]) -> Iterator[list[Step]]:
    """Fold the facts into `lines`, and yield the history in batches, in one reused list."""
    steps: list[Step] = []
    fold: Fold = facts.new_fold(lines, steps.append)
    for batch in batched(facts.in_order(), _EVENTS_A_BATCH):
        fold.run(batch)
        yield steps
        steps.clear()


def _with_players_if_few(
    connection: Connection, facts: Facts, stale: tuple[ColumnElement[bool], ...]
) -> tuple[Facts, set[int] | None]:
    remaining = iter(facts.matches)
    first: list[events.Match] = next(batched(remaining, _FEW_EVENTS), [])
    facts = replace(facts, matches=(match for part in (first, remaining) for match in part))
    before = connection.scalars(select(History.player_id).where(*stale).limit(_FEW_EVENTS)).all()
    players = {*before, *(player for match in first for side in match.sides for player in side)}
    return facts, players if max(len(first), len(before), len(players)) < _FEW_EVENTS else None


def lines_before(
    league_id: int, point: Position, players: Collection[int] | None = None
) -> Subquery:
    """A row for each player with their line just before a point, or with nulls if they had none."""
    earlier = History.__table__.alias().c
    latest = (
        select(earlier.moment, earlier.seq)
        .where(earlier.player_id == Player.id, earlier.league_id == league_id)
        .where(tuple_(earlier.moment, earlier.seq) < point)
        .order_by(earlier.moment.desc(), earlier.seq.desc())
        .limit(1)
        .correlate(Player)
        .scalar_subquery()
    )
    # The outer join also makes SQLite go from players to history, one index seek each.
    query = select(Player.id.label("player_id"), *History.__table__.c[LINE_COLUMNS]).outerjoin_from(
        Player,
        History,
        (History.player_id == Player.id)
        & (History.league_id == league_id)
        & (tuple_(History.moment, History.seq) == latest),
    )
    return (query if players is None else query.where(Player.id.in_(players))).subquery()


def read_lines(
    connection: Connection,
    league_id: int,
    point: Position | None = None,
    players: Collection[int] | None = None,
) -> dict[int, Line]:
    """Read the lines of those who have one, now or just before a point."""
    if point is None:
        query = select(Standing.player_id, *Standing.__table__.c[LINE_COLUMNS])
        query = query.where(Standing.league_id == league_id)
        if players is not None:
            query = query.where(Standing.player_id.in_(players))
    else:
        query = select(lines_before(league_id, point, players))
    return {row[0]: Line(*row[1:]) for row in tuples(connection, query) if row[1] is not None}


def read_steps(connection: Connection, league_id: int) -> Iterator[tuple[Any, ...]]:
    """Yield a league's stored history in order, with the fields of `Step`."""
    query = select(*History.__table__.c[Step._fields]).where(History.league_id == league_id)
    return tuples(connection, query.order_by(History.moment, History.seq, History.slot))
