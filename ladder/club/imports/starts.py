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
    own = {kind: dict(before.get(kind, {})) for kind in ("seasons", "ratings")}
    has_seasons = own["seasons"] or any(line.season for line in reading.rows)
    has_ratings = any(line.ratings for line in reading.rows)
    added = set(plan.new) if (has_seasons or has_ratings) and (plan.new or request.sync) else None
    taken = [] if added is None else [row for row in rows if row.match or row in added]
    may_move = not (request.keep or plan.is_rolling)
    is_whole = request.sync and may_move and not reading.problems and len(taken) == len(rows)
    for league_id, run in groupby(taken, attrgetter("league")):
        action.league, theirs = action.in_league(league_id).league, list(run)
        if has_seasons:
            _start_seasons(action, reading, theirs, own["seasons"], may_move, is_whole)
        if has_ratings:
            _set_starting_ratings(action, reading, theirs, own["ratings"], may_move)
    file.remembered.update({kind: values for kind, values in own.items() if values})
    action.league = league


def _start_seasons(
    action: Action,
    reading: ParsedFile[MatchLine],
    rows: Sequence[Row],
    own: JsonObject,
    may_move: bool,
    is_whole: bool,
) -> None:
    """Start each season on the day of its first row, if that is new and the league has not had it.

    `own` has the moment that the sheet gave each of its seasons. If the rows are the whole sheet,
    and the club has changed none of the league's seasons, old rows start and remove seasons too.
    """
    names = {line.line: line.season for line in reading.rows if line.season}
    by_name = {names[row.line]: row for row in reversed(rows) if row.line in names}
    latest_first = sorted(by_name.values(), key=attrgetter("played_on"), reverse=True)
    first_rows = {name_key(names[row.line]): row for row in latest_first}
    seasons = action.load(select(Season).where(Season.league_id == action.league.id))
    follows = is_whole and all(_is_as_given(action, season, own) for season in seasons)
    moved, started = [], 0
    for season in seasons if may_move else ():
        row, place = first_rows.get(season.key or ""), _place(action, season.key)
        if row and own.get(place) == season.moment != _start_at(row):
            action.journal.change(Season, [season.id], moment=_start_at(row))
            action.notices.append(f"The season {season.name} now starts on {row.played_on}.")
            own[place] = _start_at(row)
            moved.append(Problem(row.line, "Another season starts on this day."))
        elif follows and not row:
            action.journal.remove(Season, [season.id])
            action.notices.append(f"Removed the season {season.name}, as no row has it any more.")
            del own[place]
    if moved and seasons_clash(action):
        raise BadRowsError(moved[:1], reading.notices)
    taken = {name_key(season.name) for season in seasons}
    for key, row in reversed(first_rows.items()):
        is_new = key not in taken and _place(action, key) not in own
        if row.day and is_new and (follows or not row.match):
            try:
                add_season(action, clean_name(names[row.line]), _start_at(row))
            except LadderError as error:
                raise BadRowsError([Problem(row.line, error.message)], reading.notices) from None
            own[_place(action, key)], started = _start_at(row), started + 1
    if started:
        count = counted(started, "season")
        action.notices.append(f"Started {count}, each on the day of its first match.")
    elif first_rows and rows[0].day is None:
        action.notices.append("Without dates no season can start, so that column was ignored.")


def _start_at(row: Row) -> int:
    return moment_of(row.played_on, phase=Phase.SEASON)


def _place(action: Action, key: str | None) -> str:
    """Return what the sheet remembers a season of the action's league under."""
    return f"{action.league.id} {key}"


def _is_as_given(action: Action, season: Season, own: JsonObject) -> bool:
    """Whether the sheet started a season, and the club has not changed it since."""
    is_own = own.get(_place(action, season.key)) == season.moment
    return is_own and not season.reset and season.win_points is None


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
