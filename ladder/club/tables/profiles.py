"""The list of players, and their profiles."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from ladder.club.core.idleness import Idleness
from ladder.club.core.roster import (
    current_lines,
    named_player,
    read_former_names,
    read_names,
    read_official_details,
    read_players_called,
    read_retirements,
)
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.labels.lists import LabelRecord, records_by_label
from ladder.club.matches.history import HistoryRow, history_rows, stored_steps
from ladder.club.players.adjustments import describe_adjustment
from ladder.club.players.edits import start_words
from ladder.club.tables.ranks import has_rank, read_ranking
from ladder.columns import PLAYER, Column, Hide, OnPage
from ladder.files.official_details import OfficialDetails
from ladder.files.write.reports import Rating
from ladder.forecast.uncertainty import Record, half_range
from ladder.rating import events
from ladder.rating.lines import Line
from ladder.rating.moments import day_of
from ladder.rating.results import actual_score
from ladder.store.bulk import tuples
from ladder.store.conditions import among, counted_in, in_league
from ladder.store.facts import read_starts
from ladder.store.matches import read_matches
from ladder.store.models import (
    Adjustment,
    History,
    Match,
    Participant,
    Player,
    Standing,
    Start,
)
from ladder.text import alphabetical_key

# By then the range has long stopped narrowing.
_MOST_EARLIER_GAMES = 1000
# Enough to tell how far apart a league's players are.
_MOST_RECORDS = 200

_Past = list[tuple[HistoryRow, events.Match | None]]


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


def players(club: Session, only: Collection[str] | None = None) -> list[PlayerRow]:
    """List the club's players by name, retired ones too: all, or `only` those now so called."""
    with club.reading() as view:
        names = read_names(view) if only is None else read_players_called(view, only)
        retired = read_retirements(view)
        former = {} if club.audience else _former_names(view, names)
        lines = current_lines(view, names.keys())
    rows = []
    for player_id, name in names.items():
        line, retired_on = lines[player_id], retired.get(player_id)
        formerly = former.get(player_id)
        rows.append(PlayerRow(name, line.rating, line.games, retired_on, formerly, player_id))
    return sorted(rows, key=lambda row: alphabetical_key(row.player))


def _former_names(view: View, chosen: Collection[int] | None) -> dict[int, str]:
    return {player: "; ".join(own) for player, own in read_former_names(view, chosen).items()}


def player(club: Session, name: str) -> Profile:
    """Show the player of this `name`: rating and its range, peak, best win, rivals and history."""
    with club.reading() as view:
        player_id, name = named_player(view, name)
        return read_profiles(view, [player_id])[name]


def read_profiles(view: View, chosen: Collection[int] | None = None) -> dict[str, Profile]:
    """Read the profiles of the `chosen` players or of all, by name."""
    league = view.league
    matches, names = _matches_and_names(view, chosen)
    everyone = list(names if chosen is None else chosen)
    theirs = in_league(History, league.id), *among(History.player_id, chosen)
    pasts: defaultdict[str, _Past] = defaultdict(list)
    for step in history_rows(stored_steps(view, *theirs), iter(matches), names):
        pasts[step[0].player].append(step)
    lines, records = current_lines(view, everyone), _league_records(view)
    ranks, retired = _ranks(view, lines), read_retirements(view)
    starts = read_starts(view.connection, league.id, *among(Start.player_id, chosen))
    former = _former_names(view, chosen) if view.is_for_organiser else {}
    adjustments, official = _adjustments(view, chosen, names), read_official_details(view, chosen)
    venues = dict(view.rows(select(Player.id, Player.venue).where(*among(Player.id, chosen))))

    def profile(player_id: int) -> Profile:
        line, start = lines[player_id], starts.get(player_id, events.Start())
        past = pasts[names[player_id]]
        played = [match for _, match in past if match]
        wins = [row for row, match in past if match and row.outcome == "W" and match.result.weight]
        best = min(wins, key=lambda row: row.expected or 0, default=None)
        row = ProfileRow(
            rank=ranks.get(player_id),
            player=names[player_id],
            rating=line.rating,
            games=line.games,
            wins=line.wins,
            draws=line.draws,
            losses=line.losses,
            provisional=line.experience < league.provisional_below,
            last_played=day_of(line.last_played) if line.games else None,
            form=line.form,
            plus_minus=_plus_minus(view, player_id, line, start, past, records),
            peak=line.peak,
            peak_date=next((row.date for row, _ in past if row.rating_after == line.peak), None),
            best_win=best
            and f"{best.opponents} on {best.date}, with a chance of {best.expected:.0%}",
            best_win_match=best and best.match,
            retired_on=retired.get(player_id),
            former_names=former.get(player_id),
            id=player_id,
            deviation=line.deviation,
        )
        return Profile(
            row,
            [row for row, _ in past],
            _rivals(player_id, played, names),
            start_words(start),
            adjustments.get(player_id, {}),
            venues[player_id],
            official[player_id],
            records_by_label(player_id, played),
        )

    return {names[player_id]: profile(player_id) for player_id in everyone}


def _adjustments(
    view: View, players: Collection[int] | None, names: Mapping[int, str]
) -> dict[int, dict[int, str]]:
    """Describe these players' adjustments, by player and then by their own ids."""
    query = (
        select(Adjustment)
        .where(Adjustment.league_id == view.league.id, ~Adjustment.voided)
        .where(*among(Adjustment.player_id, players))
        .order_by(Adjustment.moment, Adjustment.seq)
    )
    described: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for row in view.load(query):
        if row.player_id in names:
            described[row.player_id][row.id] = describe_adjustment(view, names[row.player_id], row)
    return described


def _league_records(view: View) -> list[Record]:
    query = select(Standing.wins, Standing.draws, Standing.losses)
    query = query.where(in_league(Standing, view.league.id)).order_by(Standing.player_id)
    return [*tuples(view.connection, query.limit(_MOST_RECORDS))]


def _plus_minus(
    view: View, player_id: int, line: Line, start: events.Start, past: _Past, league: list[Record]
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
    return half_range(matches, moved, league, rules.scale)


def _ranks(view: View, lines: Mapping[int, Line]) -> dict[int, int | None]:
    """Return the ranks of those of these players who have one."""
    if Idleness(view).decay:
        ranking = read_ranking(view)
        return {player: ranking.rank(player) for player in lines}
    ranked = in_league(Standing, view.league.id), has_rank(Standing, view.league, view.today)
    players = select(Standing.player_id).where(*ranked, *among(Standing.player_id, lines.keys()))
    above = select(func.count()).where(*ranked, Standing.rating > bindparam("rating"))
    return {
        player: 1 + view.connection.execute(above, {"rating": lines[player].rating}).scalar_one()
        for player in lines.keys() & view.connection.scalars(players)
    }


def read_rivals(view: View, player_id: int) -> list[RivalRow]:
    """Read a player's record against each opponent, most often met first."""
    return _rivals(player_id, *_matches_and_names(view, [player_id]))


def _matches_and_names(
    view: View, players: Collection[int] | None
) -> tuple[list[events.Match], dict[int, str]]:
    """Read the counted matches of these players or of all, and the names of all concerned."""
    counted = counted_in(view.league.id)
    if players is None:
        return list(read_matches(view.connection, *counted)), read_names(view)
    theirs = select(Participant.match_id).where(*among(Participant.player_id, players))
    matches = list(read_matches(view.connection, *counted, Match.id.in_(theirs)))
    met = events.players_in({side for match in matches for side in match.sides})
    return matches, read_names(view, {*players, *met})


def _rivals(
    player_id: int, matches: Iterable[events.Match], names: Mapping[int, str]
) -> list[RivalRow]:
    scores: defaultdict[int, list[float]] = defaultdict(list)
    last_met = {}
    for match in matches:
        side = match.side_of(player_id)
        for other, opponents in enumerate(match.sides):
            for opponent in opponents if other != side else ():
                scores[opponent].append(actual_score(match.result, side, other))
                last_met[opponent] = match.moment
    rows = []
    for opponent, results in scores.items():
        record = len(results), results.count(1), results.count(0.5), results.count(0)
        rows.append(RivalRow(names[opponent], *record, day_of(last_met[opponent])))
    return sorted(rows, key=lambda row: (-row.games, alphabetical_key(row.opponent)))
