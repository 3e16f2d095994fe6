"""The list of players, and one player's profile."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.core.idleness import Idleness
from ladder.club.core.roster import (
    current_lines,
    named_player,
    read_names,
    read_official_details,
    read_retirements,
    read_venue,
)
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.labels.lists import LabelRecord, records_by_label
from ladder.club.matches.history import HistoryRow, history_with_matches
from ladder.club.matches.queries import played_by
from ladder.club.players.adjustments import describe_adjustment
from ladder.club.players.edits import start_words
from ladder.club.tables.ranks import has_rank, read_ranking
from ladder.columns import PLAYER, Column, Hide, OnPage
from ladder.files.official_details import OfficialDetails
from ladder.files.write.reports import Rating
from ladder.forecast.uncertainty import half_range
from ladder.rating import events
from ladder.rating.lines import Line
from ladder.rating.moments import day_of
from ladder.rating.results import actual_score
from ladder.store.bulk import tuples
from ladder.store.conditions import in_league
from ladder.store.facts import read_starts
from ladder.store.matches import read_matches
from ladder.store.models import Adjustment, History, Match, Player, PlayerName, Standing, Start
from ladder.text import alphabetical_key

# By then the range has long stopped narrowing.
_MOST_EARLIER_GAMES = 1000
# Enough to tell how far apart a league's players are.
_MOST_RECORDS = 200


class PlayerRow(NamedTuple):
    """A line in the list of the club's players."""

    player: str
    rating: Rating
    games: int
    retired_on: dt.date | None
    former_names: str | None
    """Only the organiser is told them."""
    id: int

    @staticmethod
    def columns() -> list[Column]:
        return [
            PLAYER,
            Column("Rating", "rating", places=0),
            Column("Played", "games"),
            Column("Retired", "retired_on", "day"),
            Column("Formerly", "former_names", "words"),
        ]


class ProfileRow(NamedTuple):
    """One player's figures in a league."""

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
    plus_minus: Rating
    """Under Elo, a rough guide to how far off the rating may be. Under Glicko-2, its deviation."""
    peak: Rating
    peak_date: dt.date | None
    best_win: str | None
    best_win_match: int | None
    retired_on: dt.date | None
    former_names: str | None
    """Only the organiser is told them."""
    id: int
    deviation: Rating | None = None


class RivalRow(NamedTuple):
    """A player's record against one opponent."""

    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    last_met: dt.date

    @staticmethod
    def columns() -> list[Column]:
        last_met = Column("Last met", "last_met", "day", page=OnPage(style="quiet"))
        return [
            Column("Rival", "opponent", "player", page=OnPage("Opponent")),
            last_met._replace(hide=Hide.TERMINAL | Hide.PHONE),
            Column("P", "games", hide=Hide.PAGE),
            Column("W", "wins", page=OnPage("Won")),
            Column("D", "draws", page=OnPage("Drawn")),
            Column("L", "losses", page=OnPage("Lost")),
            last_met._replace(hide=Hide.PAGE),
        ]


class Profile(NamedTuple):
    """All that a player's page shows."""

    row: ProfileRow
    history: list[HistoryRow]
    rivals: list[RivalRow]
    """Most often met first."""
    start: str
    adjustments: dict[int, str]
    venue: str | None = None
    official: OfficialDetails = OfficialDetails()
    labels: Sequence[LabelRecord] = ()
    """Their record under each label, the most played first."""

    @property
    def decayed(self) -> float:
        """What idle weeks have cost since the last row of the history."""
        return self.history[-1].rating_after - self.row.rating if self.history else 0.0


def players(club: Session) -> list[PlayerRow]:
    """List every player of the club by name, retired ones too."""
    with club.reading() as view:
        names, retired = read_names(view), read_retirements(view)
        former = {} if club.audience else _former_names(view)
        lines = current_lines(view, names.keys())
    rows = []
    for player_id, name in names.items():
        line, retired_on = lines[player_id], retired.get(player_id)
        formerly = former.get(player_id)
        rows.append(PlayerRow(name, line.rating, line.games, retired_on, formerly, player_id))
    return sorted(rows, key=lambda row: alphabetical_key(row.player))


def _former_names(view: View, *where: ColumnElement[bool]) -> dict[int, str]:
    query = select(Player.id, PlayerName.name).join(PlayerName).order_by(PlayerName.id)
    former = defaultdict(list)
    for player_id, name in view.rows(query.where(PlayerName.name != Player.name, *where)):
        former[player_id].append(name)
    return {player_id: "; ".join(names) for player_id, names in former.items()}


def player(club: Session, name: str) -> Profile:
    """Show the player of this `name`: rating and its range, peak, best win, rivals and history."""
    with club.reading() as view:
        player_id, name = named_player(view, name)
        league, line = view.league, current_lines(view, [player_id])[player_id]
        starts = read_starts(view.connection, league.id, Start.player_id == player_id)
        start = starts.get(player_id, events.Start())
        is_theirs = in_league(History, league.id), History.player_id == player_id
        past = list(history_with_matches(view, *is_theirs))
        played = [(row, match) for row, match in past if match]
        wins = [row for row, match in played if row.outcome == "W" and match.result.weight]
        best = min(wins, key=lambda row: row.expected or 0, default=None)
        former = {} if club.audience else _former_names(view, Player.id == player_id)
        row = ProfileRow(
            rank=_rank(view, player_id, line.rating),
            player=name,
            rating=line.rating,
            games=line.games,
            wins=line.wins,
            draws=line.draws,
            losses=line.losses,
            provisional=line.experience < league.provisional_below,
            last_played=day_of(line.last_played) if line.games else None,
            form=line.form,
            plus_minus=_plus_minus(view, player_id, line, start, past),
            peak=line.peak,
            peak_date=next((row.date for row, _ in past if row.rating_after == line.peak), None),
            best_win=best
            and f"{best.opponents} on {best.date}, with a chance of {best.expected:.0%}",
            best_win_match=best and best.match,
            retired_on=read_retirements(view).get(player_id),
            former_names=former.get(player_id),
            id=player_id,
            deviation=line.deviation,
        )
        return Profile(
            row,
            [row for row, _ in past],
            _rivals(view, player_id, [match for _, match in played]),
            start_words(start),
            _adjustments(view, player_id, name),
            read_venue(view, player_id),
            read_official_details(view, [player_id])[player_id],
            records_by_label(player_id, [match for _, match in played]),
        )


def _adjustments(view: View, player_id: int, name: str) -> dict[int, str]:
    query = (
        select(Adjustment)
        .where(Adjustment.league_id == view.league.id, Adjustment.player_id == player_id)
        .where(~Adjustment.voided)
        .order_by(Adjustment.moment, Adjustment.seq)
    )
    return {row.id: describe_adjustment(view, name, row) for row in view.load(query)}


def _plus_minus(
    view: View,
    player_id: int,
    line: Line,
    start: events.Start,
    past: list[tuple[HistoryRow, events.Match | None]],
) -> float:
    """Return a rating's deviation, or under Elo an estimate of how far off it may be."""
    if line.deviation is not None:
        return line.deviation
    rules = view.rules()
    matches = [(rules.k, 1)] * min(start.games, _MOST_EARLIER_GAMES) + [
        (row.k, len(match.sides[match.side_of(player_id)]))
        for row, match in past
        if match and row.k
    ]
    earned = (row for row, _ in past if row.cause not in ("adjustment", "decay"))
    moved = sum(row.rating_after - row.rating_before for row in earned)
    query = select(Standing.wins, Standing.draws, Standing.losses)
    query = query.where(in_league(Standing, view.league.id)).order_by(Standing.player_id)
    league_records = [*tuples(view.connection, query.limit(_MOST_RECORDS))]
    return half_range(matches, moved, league_records, rules.scale)


def _rank(view: View, player_id: int, rating: float) -> int | None:
    if Idleness(view).decay:
        return read_ranking(view).rank(player_id)
    ranked = select(func.count()).where(in_league(Standing, view.league.id))
    ranked = ranked.where(has_rank(Standing, view.league, view.today))
    if not view.connection.scalar(ranked.where(Standing.player_id == player_id)):
        return None
    return 1 + view.connection.execute(ranked.where(Standing.rating > rating)).scalar_one()


def read_rivals(view: View, player_id: int) -> list[RivalRow]:
    """Read a player's record against each opponent, most often met first."""
    matches = read_matches(view.connection, Match.status == "counted", played_by(view, player_id))
    return _rivals(view, player_id, matches)


def _rivals(view: View, player_id: int, matches: Iterable[events.Match]) -> list[RivalRow]:
    scores: defaultdict[int, list[float]] = defaultdict(list)
    last_met = {}
    for match in matches:
        side = match.side_of(player_id)
        for other, opponents in enumerate(match.sides):
            for opponent in opponents if other != side else ():
                scores[opponent].append(actual_score(match.result, side, other))
                last_met[opponent] = match.moment
    names = read_names(view, scores.keys())
    rows = []
    for opponent, results in scores.items():
        record = len(results), results.count(1), results.count(0.5), results.count(0)
        rows.append(RivalRow(names[opponent], *record, day_of(last_met[opponent])))
    return sorted(rows, key=lambda row: (-row.games, alphabetical_key(row.opponent)))
