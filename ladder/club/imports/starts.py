"""The seasons and the starting ratings that a sheet gives.

It remembers those that it set, and moves them with its rows unless the club has changed them.
"""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.imports.names import BadRowsError
from ladder.club.imports.planning.plan import Plan
from ladder.club.imports.request import ImportRequest
from ladder.club.imports.rows import Row
from ladder.club.imports.sheet_file import SheetFile
from ladder.club.leagues.seasons import add_season, seasons_clash
from ladder.club.players.new_players import set_start
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.rating.events import players_in
from ladder.rating.moments import Phase, moment_of
from ladder.store.conditions import in_league
from ladder.store.facts import read_starts
from ladder.store.models import JsonObject, Season, Standing
from ladder.text import clean_name, counted, name_key


def write_starts(
    action: Action, plan: Plan, file: SheetFile, rows: list[Row], request: ImportRequest
) -> None:
    """Write the file's seasons and starting ratings, and remember which are the sheet's."""
    reading, league = file.reading, action.league
    before = (plan.sheets and plan.sheets[0].reading) or {}
    may_move = bool(request.sync or plan.new) and not (request.keep or plan.is_rolling)
    for kind, write, is_given in (
        ("seasons", _start_seasons, any(line.season for line in reading.rows)),
        ("ratings", _set_starting_ratings, any(line.ratings for line in reading.rows)),
    ):
        own = dict(before.get(kind, {}))
        added = set(plan.new) if is_given and (plan.new or request.sync) else None
        taken = [] if added is None else [row for row in rows if row.match or row in added]
        for league_id, theirs in groupby(taken, attrgetter("league")):
            action.league = action.in_league(league_id).league
            write(action, reading, list(theirs), own, may_move)
        file.remembered.update({kind: own} if own else {})
    action.league = league


def _start_seasons(
    action: Action,
    reading: ParsedFile[MatchLine],
    rows: Sequence[Row],
    own: JsonObject,
    may_move: bool,
) -> None:
    """Start each season on the day of its first row, if that is new and the league has not had it.

    `own` has the moment that the sheet gave each of its seasons.
    """
    names = {line.line: line.season for line in reading.rows if line.season}
    first_rows = {names[row.line]: row for row in reversed(rows) if row.line in names}
    seasons = action.load(select(Season).where(Season.league_id == action.league.id))
    taken, started = {name_key(season.name): season for season in seasons}, set()
    for name, row in sorted(first_rows.items(), key=lambda item: item[1].played_on):
        key, moment = name_key(name), moment_of(row.played_on, phase=Phase.SEASON)
        season, place = taken.get(key), f"{row.league} {key}"
        try:
            if row.day and not (season or row.match or key in started):
                add_season(action, clean_name(name), moment)
                started.add(key)
            elif season and may_move and own.get(place) == season.moment != moment:
                action.journal.change(Season, [season.id], moment=moment)
                action.notices.append(f"The season {season.name} now starts on {row.played_on}.")
                if seasons_clash(action):
                    raise LadderError("Another season starts on this day.", code="repeated")
            else:
                continue
        except LadderError as error:
            raise BadRowsError([Problem(row.line, error.message)], reading.notices) from None
        own[place] = moment
    if started:
        count = counted(len(started), "season")
        action.notices.append(f"Started {count}, each on the day of its first match.")
    elif first_rows and rows[0].day is None:
        action.notices.append("Without dates no season can start, so that column was ignored.")


def _set_starting_ratings(
    action: Action,
    reading: ParsedFile[MatchLine],
    rows: Sequence[Row],
    own: JsonObject,
    may_move: bool,
) -> None:
    """Start each newcomer to the league at the first rating that the file gives them.

    `own` has the rating that the sheet gave each of its players.
    """
    given = {(line.line, line.sides): line.ratings for line in reading.rows if line.ratings}
    league, done, newcomers = action.league.id, set(), 0
    starts = {
        player: start.rating for player, start in read_starts(action.connection, league).items()
    }
    has_line = select(Standing.player_id).where(in_league(Standing, league))
    rated = {*action.connection.scalars(has_line), *(p for p in starts if starts[p] is not None)}
    for row in rows:
        ratings = given.get((row.line, row.names), {})
        for name, player in zip(sum(row.names, ()), players_in(row.sides), strict=True):
            place = f"{league} {player}"
            is_own = may_move and place in own and own[place] == starts.get(player)
            if name in ratings and player not in done and (is_own or player not in rated):
                set_start(action, player, ratings[name], None)
                own[place], newcomers = ratings[name], newcomers + (not is_own)
                done.add(player)
    action.notices.append(f"Took the starting ratings of {counted(newcomers, 'newcomer')}.")
