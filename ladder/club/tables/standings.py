"""The table by rating, and what any table covers and leaves out."""

import datetime as dt
from itertools import islice
from typing import NamedTuple

from sqlalchemy import ColumnElement, Subquery, func, select

from ladder.club.core.dates import parse_day
from ladder.club.core.idleness import Idleness
from ladder.club.core.labels import find_label
from ladder.club.core.roster import belongs_to_league, read_names, read_retirements, starting_lines
from ladder.club.core.session import Session
from ladder.club.core.view import League, View
from ladder.club.labels.ratings import LabelTable
from ladder.club.leagues.seasons import ALL_SEASONS, Span, find_span, span_at
from ladder.club.tables.ranks import has_rank, is_ranked, not_retired
from ladder.columns import PLAYER, Column, Hide, OnPage
from ladder.files.write.reports import Rating
from ladder.formats.points import ranks
from ladder.inputs import When
from ladder.messages import Option
from ladder.rating import limits
from ladder.rating.lines import LINE_COLUMNS, Line, latest_form
from ladder.rating.moments import Position, day_of, end_of, start_of
from ladder.store.bulk import tuples
from ladder.store.conditions import among, at_or_after, in_league
from ladder.store.derived import lines_before
from ladder.store.models import History, Label, Player, Standing
from ladder.text import alphabetical_key

_MOVEMENT_DAYS = 7

RANK = Column("#", "rank", "rank", page=OnPage(title="Rank"))
PLAYER_AND_RECORD = PLAYER._replace(
    page=OnPage(note=lambda row: [f"{row.wins}–{row.draws}–{row.losses}"], note_is_for_phones=True)
)
PLAYED = Column("P", "games", page=OnPage(title="Played"))
RECORD = (
    Column("W", "wins", hide=Hide.PHONE, page=OnPage(title="Won")),
    Column("D", "draws", hide=Hide.PHONE, page=OnPage(title="Drawn")),
    Column("L", "losses", hide=Hide.PHONE, page=OnPage(title="Lost")),
)


class StandingRow(NamedTuple):
    """A line of the table. A player without a match has no rank."""

    rank: int | None
    player: str
    rating: Rating
    games: int
    wins: int
    draws: int
    losses: int
    provisional: bool
    last_played: dt.date | None
    form: str
    """The latest five outcomes, newest last."""
    movement: Rating
    """The change of rating in the week that ends with the table's latest event."""
    deviation: Rating | None = None
    """The doubt about the rating, under Glicko-2."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            RANK,
            PLAYER_AND_RECORD,
            Column("Rating", "rating", "rating", 0, page=OnPage(style="figure")),
            Column("Dev", "deviation", places=0, page=OnPage(title="Deviation", style="quiet")),
            PLAYED._replace(hide=Hide.PHONE),
            *RECORD,
            Column("Form", "form", "form"),
            Column("Week", "movement", "movement"),
            Column("Last match", "last_played", "day", hide=Hide.PAGE | Hide.NARROW_TERMINAL),
        ]


class TableScope(NamedTuple):
    """The stretch of history that a table covers, and the day on which it stands."""

    span: Span
    day: dt.date
    league: League
    """The league, with the `min_games` and `active_days` that apply to this table."""
    label: Label | None = None
    """The label whose matches alone it goes by."""


class TablePlayer(NamedTuple):
    """A player whom a table shows. `line` has their rating at its end, and their record in it."""

    name: str
    line: Line
    provisional: bool
    stored_rating: float
    """The rating after their last event, without the decay since then."""

    @property
    def last_played(self) -> dt.date | None:
        return day_of(self.line.last_played) if self.line.games else None


def standings(
    club: Session,
    *,
    as_of: When | None = None,
    season: str | None = None,
    top: int | None = None,
    min_games: int | None = None,
    active: int | None = None,
    label: str | None = None,
) -> list[StandingRow]:
    """Rank the players by rating: now, `as_of` a day, or at the end of a `season`."""
    with club.reading() as view:
        span = Span() if season is None else find_span(view, season)
        scope = table_scope(view, span, as_of, min_games, active, label)
        return list(read_table(view, scope, top).values())


def table_span(view: View, season: str | None, as_of: When | None, *, by_points: bool) -> Span:
    """Return the named season. Otherwise points are for the season under way, ratings for all."""
    if not by_points:
        return find_span(view, season or ALL_SEASONS)
    point = view.present if as_of is None else (end_of(parse_day(view, as_of)), 0)
    return span_at(view, point) if season is None else find_span(view, season)


def table_scope(
    view: View,
    span: Span,
    as_of: When | None,
    min_games: int | None,
    active: int | None,
    label: str | None = None,
) -> TableScope:
    """End a span on the day `as_of`, and override the league's `min_games` and `active_days`."""
    day, league = span.last_day or view.today, view.league
    if span.is_over(view):
        league = league._replace(active_days=None)  # Its winner may have finished early.
    if as_of is not None:
        day = min(parse_day(view, as_of), span.last_day or dt.date.max)
        end = max((end_of(day), 0), span.start)
        span = span._replace(end=min(end, span.end or end))
    if min_games is not None:
        league = league._replace(min_games=int(limits.GAMES.check(Option("min_games"), min_games)))
    if active is not None:
        league = league._replace(active_days=int(limits.DAYS.check(Option("active"), active)))
    return TableScope(span, day, league, find_label(view, label))


def read_table(view: View, scope: TableScope, top: int | None = None) -> dict[int, StandingRow]:
    """Read a table by rating, keyed by player id."""
    if scope.label:
        players, earlier = _label_players(view, scope, scope.label, top)
    else:
        players = read_table_players(view, scope, top)
        earlier = _ratings_a_week_earlier(view, scope.span.end, list(players))
    places = ranks(player.line.rating for player in players.values())
    table = {}
    for rank, (player_id, player) in zip(places, players.items(), strict=True):
        line, stored = player.line, player.stored_rating
        table[player_id] = StandingRow(
            rank=rank if line.games else None,
            player=player.name,
            rating=line.rating,
            games=line.games,
            wins=line.wins,
            draws=line.draws,
            losses=line.losses,
            provisional=player.provisional,
            last_played=player.last_played,
            form=latest_form(line.form, line.games) if line.games else "",
            movement=stored - earlier.get(player_id, stored) if line.games else 0.0,
            deviation=line.deviation,
        )
    return table


def read_table_players(
    view: View, scope: TableScope, top: int | None = None
) -> dict[int, TablePlayer]:
    """Read the players whom a table shows: highest rated first, and then those without a match."""
    players = read_ranked_players(view, scope, top)
    if len(players) == top:
        return players
    return dict(islice((players | read_unranked_players(view, scope)).items(), top))


def read_unranked_players(view: View, scope: TableScope) -> dict[int, TablePlayer]:
    """Read those without a match. A table of the past, of regulars or of a label has none."""
    league = scope.league
    if scope.label or scope.span.is_over(view) or league.min_games or league.active_days:
        return {}
    return _players_without_a_match(view, scope)


def read_ranked_players(
    view: View, scope: TableScope, top: int | None = None
) -> dict[int, TablePlayer]:
    """Read the players who have a rank in a table, highest rated first."""
    if scope.label:
        return _label_players(view, scope, scope.label, top)[0]
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    league, lines = scope.league, _table_lines(view, scope.span).c
    idleness = Idleness(view, (end_of(scope.day), 0))
    query = (
        select(Player.id, Player.name, *lines[LINE_COLUMNS])
        .where(Player.id == lines.player_id, has_rank(lines, league, scope.day))
        .order_by(lines.rating.desc(), Player.name)
        # Decay is not stored as it accrues, so with decay the order is known only afterwards.
        .limit(None if idleness.decay else top)
    )
    players = {
        player: _table_player(league, name, Line(*values), idleness)
        for player, name, *values in tuples(view.connection, query)
    }
    return _best_first(players, top) if idleness.decay else players


def _best_first(players: dict[int, TablePlayer], top: int | None) -> dict[int, TablePlayer]:
    order = sorted(players, key=lambda player: (-players[player].line.rating, players[player].name))
    return {player: players[player] for player in order[:top]}


def _label_players(
    view: View, scope: TableScope, label: Label, top: int | None
) -> tuple[dict[int, TablePlayer], dict[int, float]]:
    """Return those who have a rank under a label, and their ratings a week earlier."""
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    table = LabelTable(view, label, scope.span.start, scope.span.end, _MOVEMENT_DAYS)
    names, retired = read_names(view, table.lines), read_retirements(view)
    idleness = Idleness(view, (end_of(scope.day), 0))
    players = {
        player: _table_player(scope.league, names[player], line, idleness)
        for player, line in table.lines.items()
        if is_ranked(line, retired.get(player), scope.league, scope.day)
    }
    return _best_first(players, top), table.earlier_ratings


def _table_player(league: League, name: str, line: Line, idleness: Idleness | None) -> TablePlayer:
    stored_rating = line.rating
    if idleness:
        idleness.bring_up(line)
    return TablePlayer(name, line, line.experience < league.provisional_below, stored_rating)


def _table_lines(view: View, span: Span) -> Subquery:
    """Select each player's line at the end of a span. Its record counts only that span."""
    if span.end is None:
        last = select(Standing).where(in_league(Standing, view.league.id)).subquery()
    else:
        last = lines_before(view.league.id, span.end)
    if not span.id:
        return last
    have_played = select(Standing.player_id).where(in_league(Standing, view.league.id))
    first = lines_before(view.league.id, span.start, Player.id.in_(have_played))
    record = ("wins", "draws", "losses")
    kept = [column for column in last.c if column.name not in record]
    counts = [(last.c[name] - func.coalesce(first.c[name], 0)).label(name) for name in record]
    return select(*kept, *counts).join(first, first.c.player_id == last.c.player_id).subquery()


def _ratings_a_week_earlier(
    view: View, end: Position | None, players: list[int]
) -> dict[int, float]:
    """Read the ratings with which these players began the last week, if they have moved since."""
    within = [in_league(History, view.league.id), *([~at_or_after(History, end)] if end else [])]
    newest = select(History.moment).where(*within).order_by(History.moment.desc()).limit(1)
    if (moment := view.connection.scalar(newest)) is None:
        return {}
    since = start_of(day_of(moment) - dt.timedelta(_MOVEMENT_DAYS - 1))
    first = select(History.rating_before).where(*within, History.player_id == Player.id)
    first = first.where(History.moment >= since, History.cause != "decay")
    first = first.order_by(History.moment, History.seq).limit(1)
    query = select(Player.id, first.scalar_subquery()).where(*among(Player.id, players))
    return {player: old for player, old in tuples(view.connection, query) if old is not None}


def _players_without_a_match(view: View, scope: TableScope) -> dict[int, TablePlayer]:
    """Read the league's players who have no match in a span, highest rated first."""
    lines = _table_lines(view, scope.span)
    rows = view.rows(
        select(Player.id, Player.name, *lines.c[LINE_COLUMNS])
        .outerjoin(lines, lines.c.player_id == Player.id)
        .where(belongs_to_league(view), not_retired(Player.id, scope.day))
        .where(func.coalesce(lines.c.wins + lines.c.draws + lines.c.losses, 0) == 0)
    )
    starts = starting_lines(view, [player for player, *_ in rows])
    players, idleness = {}, Idleness(view, (end_of(scope.day), 0))
    for player, name, rating, *rest in rows:
        if rating is None:
            players[player] = _table_player(scope.league, name, starts[player], None)
        else:
            players[player] = _table_player(scope.league, name, Line(rating, *rest), idleness)
    order = sorted(
        players,
        key=lambda player: (-players[player].line.rating, alphabetical_key(players[player].name)),
    )
    return {player: players[player] for player in order}


class Coverage(NamedTuple):
    """What a table covers. `hidden` counts those whom `min_games` and `active_days` keep out."""

    season: str | None
    min_games: int
    active_days: int | None
    hidden: int
    retired: int
    """How many would be in the table, had they not retired."""


def table_coverage(
    club: Session,
    *,
    by_points: bool = False,
    as_of: When | None = None,
    season: str | None = None,
    min_games: int | None = None,
    active: int | None = None,
) -> Coverage:
    """Say which season a table by rating or `by_points` covers, and count those left out of it."""
    with club.reading() as view:
        span = table_span(view, season, as_of, by_points=by_points)
        scope = table_scope(view, span, as_of, min_games, active)
        league, lines = scope.league, _table_lines(view, scope.span).c

        def count(*where: ColumnElement[bool]) -> int:
            played = select(func.count()).where(lines.wins + lines.draws + lines.losses > 0)
            return view.connection.execute(played.where(*where)).scalar_one()

        in_club, hidden = not_retired(lines.player_id, scope.day), 0
        if league.min_games or league.active_days:
            hidden = count(in_club, ~has_rank(lines, league, scope.day))
            # A past table, or a season's points table, never lists players without a match.
            if not (scope.span.is_over(view) or (by_points and span.id)):
                hidden += len(_players_without_a_match(view, scope))
        name = span.name if span.id else None
        return Coverage(name, league.min_games, league.active_days, hidden, count(~in_club))
