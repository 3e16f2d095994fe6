"""Writing an import's matches: the new ones, and those that follow a changed row."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import groupby

from sqlalchemy import select

from ladder.club.competitions.assignment import Wanted
from ladder.club.competitions.assignment_changes import place_new
from ladder.club.core.action import Action
from ladder.club.core.dates import latest_moments, moment_for
from ladder.club.core.roster import read_names
from ladder.club.imports.assignment import place_rows
from ladder.club.imports.differences import with_row
from ladder.club.imports.names import BadRowsError, Names
from ladder.club.imports.older_rules import notice_older_rules
from ladder.club.imports.plan import Plan
from ladder.club.imports.request import Request
from ladder.club.imports.rows import Row
from ladder.club.leagues.seasons import add_season
from ladder.club.matches.claims import OPEN, set_status
from ladder.club.matches.corrections import correct, moved
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.same_match import confirm_with
from ladder.club.players.new_players import give_start
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, Problem, Reading
from ladder.inputs import When
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import Phase, moment_of
from ladder.store import models
from ladder.store.conditions import in_league
from ladder.store.facts import read_starts
from ladder.store.matches import add_matches
from ladder.store.models import Player, Season, Standing
from ladder.text import clean_name, counted, name_key


def add_new(
    action: Action, rows: Sequence[Row], reading: Reading[MatchLine], request: Request
) -> None:
    """Store the rows of the action's league as matches, where they count. Give each its match."""
    journal = action.journal
    first_id, first_seq = journal.take("matches", len(rows)), journal.take("seq", len(rows))
    matches = []
    for at, (row, moment) in enumerate(zip(rows, _moments(action, rows, request.on), strict=True)):
        row.match = first_id + at
        matches.append(events.Match(moment, first_seq + at, row.match, row.sides, row.result))
    placed = place_rows(action, rows, matches, reading, request)
    extras = ((row.clock is not None, row.note) for row in rows)
    source: models.Source = "file" if rows[0].day else "undated file"
    add_matches(journal, action.league.id, matches, extras, source)
    journal.use(Player, players_in({side for row in rows for side in row.sides}))
    place_new(action, placed)
    notice_older_rules(action, matches)


def _moments(action: Action, rows: Sequence[Row], on: When | None) -> Iterator[int]:
    first, last = rows[0].day, rows[-1].day
    if not (first and last):
        yield from [moment_for(action, on).moment] * len(rows)
        return
    latest = latest_moments(action, first, last)
    for day, own in groupby(rows, lambda row: row.day or first):
        moment = max(moment_of(day), latest.get(day, 0))
        for row in own:
            # A row without a time stays behind the row above it.
            moment = moment if row.clock is None else moment_of(day, row.clock)
            yield moment


def follow_changes(
    action: Action, plan: Plan, names: Names, bad_lines: Collection[int] = ()
) -> list[Problem]:
    """Make the plan's corrections that are still to make, but for those with a new player."""
    own_league, problems = action.league, []
    known = read_names(action) if plan.edits else {}
    for stored, row, old in plan.edits:
        is_ready = row.line not in bad_lines and all(
            each in known for each in players_in(row.sides)
        )
        if is_ready and stored.match.id not in plan.done:
            try:
                follow_row(action, stored, row, old, names)
            except LadderError as error:
                problems.append(Problem(row.line, error.message))
            else:
                plan.done.add(stored.match.id)
    changes: list[tuple[list[StoredMatch], models.Status]] = [
        (plan.voids, "void"),
        (plan.returned, "counted"),
    ]
    for matches, status in changes:
        for stored in matches:
            if stored.match.id not in plan.done:
                set_status(action, stored, status)
                plan.done.add(stored.match.id)
    action.league = own_league
    return problems


def follow_row(
    action: Action, stored: StoredMatch, row: Row, old: Row | None, names: Names
) -> StoredMatch:
    """Edit a match to agree with a row, and return it."""
    action.league = action.in_league(stored.league_id).league
    match, timed = moved(action, stored, _when(row))
    edited = with_row(stored._replace(match=match, timed=timed), row, old)
    edited = edited._replace(names=names.shown)
    correct(action, stored, edited)
    return edited


def _when(row: Row) -> date | datetime | None:
    return datetime.combine(row.day, row.clock) if row.day and row.clock else row.day


def confirm_entries(
    action: Action, same: dict[Row, StoredMatch], on: When | None, wanted: Wanted
) -> int:
    """Confirm the players' entries that rows have turned out to be. Return how many."""
    entries = {row: stored for row, stored in same.items() if stored.status in OPEN}
    for row, entry in entries.items():
        action.league = action.in_league(entry.league_id).league
        when = _when(row) or on
        moment, timed = moment_for(action, when)
        match = replace(entry.match, moment=moment, sides=row.sides, result=row.result)
        account = entry._replace(match=match, timed=timed, note=row.note, wanted=wanted)
        confirm_with(action, entry, account, is_dated=when is not None)
    return len(entries)


def start_seasons(
    action: Action, reading: Reading[MatchLine], rows: Sequence[Row], new: Sequence[Row]
) -> None:
    """Start each season whose first row in the file is new, unless the league has had it."""
    seasons = {line.line: line.season for line in reading.rows if line.season}
    firsts: dict[str, Row] = {}
    for row in rows if seasons else ():
        if row.league == action.league.id and row.line in seasons:
            firsts.setdefault(seasons[row.line], row)
    names = select(Season.name).where(Season.league_id == action.league.id)
    had = set(map(name_key, action.connection.scalars(names)))
    is_new, started = set(new if firsts else ()), 0
    for season, row in firsts.items():
        if row in is_new and row.day and name_key(season) not in had:
            try:
                add_season(action, clean_name(season), moment_of(row.day, phase=Phase.SEASON))
            except LadderError as error:
                raise BadRowsError([Problem(row.line, error.message)], reading.notices) from None
            had.add(name_key(season))
            started += 1
    if started:
        action.notices.append(
            f"Started {counted(started, 'season')}, each on the day of its first match."
        )
    elif firsts and new[0].day is None:
        action.notices.append("Without dates no season can start, so that column was ignored.")


def give_ratings(action: Action, reading: Reading[MatchLine], new: Sequence[Row]) -> None:
    """Start each newcomer to the league at the first rating that the file gives them."""
    given = {(line.line, line.sides): line.ratings for line in reading.rows if line.ratings}
    if not given:
        return
    league = action.league.id
    has_line = select(Standing.player_id).where(in_league(Standing, league))
    rated = {*action.connection.scalars(has_line)}
    rated |= {
        each
        for each, start in read_starts(action.connection, league).items()
        if start.rating is not None
    }
    before = len(rated)
    for row in new:
        ratings = given.get((row.line, row.names), {})
        for name, player in zip(sum(row.names, ()), players_in(row.sides), strict=True):
            if name in ratings and player not in rated:
                give_start(action, player, ratings[name], None)
                rated.add(player)
    action.notices.append(
        f"Took the starting ratings of {counted(len(rated) - before, 'newcomer')}."
    )
