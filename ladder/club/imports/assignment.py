"""Assigning an import's new matches to the named competition, or to a challenge or fixture."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from ladder.club.competitions.assignment import (
    AUTOMATIC,
    Assigner,
    Assignment,
    CompetitionChoice,
    format_of,
)
from ladder.club.competitions.lookup import league_competitions
from ladder.club.core.action import Action
from ladder.club.core.dates import moment_for
from ladder.club.core.roster import read_names
from ladder.club.core.view import View
from ladder.club.imports.names import BadRowsError, PlayerNames
from ladder.club.imports.request import ImportRequest
from ladder.club.imports.row_checks import check_venues
from ladder.club.imports.rows import Row
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, end_of, moment_of
from ladder.text import counted, find_named, listed, name_key, numbered, quoted

Assigned = list[tuple[events.Match, Assignment]]
_FRIENDLY = CompetitionChoice(friendly=True)


def assignment_problems(
    action: Action,
    rows: Sequence[Row],
    reading: ParsedFile[MatchLine],
    names: PlayerNames,
    request: ImportRequest,
) -> Iterator[Problem]:
    """Yield a problem for each new row that cannot count where it is said to."""
    if not action.competitions():
        return
    known, undated = read_names(action), moment_for(action, request.on).moment
    for league, run in groupby(rows, lambda row: row.league):
        view, own = action.in_league(league), list(run)
        drafts = [events.Match(_moment(row, undated), 0, 0, row.sides, row.result) for row in own]
        assigner = _assigner(view, drafts)
        open_to_all = {
            name_key(table.name)
            for table in assigner.competitions
            if format_of(table).is_open_to_all
        }
        choices = row_choices(view, own, reading, request)
        for row, draft, choice in zip(own, drafts, choices, strict=True):
            new = [names.shown[player] for player in players_in(row.sides) if player not in known]
            if new and choice.competition and name_key(choice.competition) not in open_to_all:
                yield Problem(row.line, f"{new[0]} is not in {choice.competition}.")
                continue
            try:
                assigner.assign(draft, choice)
            except LadderError as error:
                yield Problem(row.line, error.message)


def assign_rows(
    action: Action,
    rows: Sequence[Row],
    matches: list[events.Match],
    reading: ParsedFile[MatchLine],
    request: ImportRequest,
) -> Assigned:
    """Find where these rows' matches count. If the file does not say, fixtures give the venues."""
    if reading.is_exported and request.choice == AUTOMATIC:
        _notice_unknown_competitions(action, rows, reading)
    if not league_competitions(action):
        check_venues(action, rows, reading)
        return []
    assigner, choices = _assigner(action, matches), row_choices(action, rows, reading, request)
    assigned: Assigned = []
    friendlies = []
    for index, (row, choice) in enumerate(zip(rows, choices, strict=True)):
        try:
            assignment = assigner.assign(matches[index], choice)
        except LadderError as error:
            raise BadRowsError([Problem(row.line, error.message)], reading.notices) from None
        if not reading.knows_home:
            matches[index] = assigner.with_fixture_home(matches[index], assignment)
        if assignment:
            assigned.append((matches[index], assignment))
        elif not choice.friendly:
            friendlies.append(matches[index])
    without_home = [
        row for row, match in zip(rows, matches, strict=True) if match.result.home is None
    ]
    check_venues(action, without_home, reading)
    for name, count in Counter(assignment.competition.name for _, assignment in assigned).items():
        action.notices.append(f"Counted {counted(count, 'new match')} in {name}.")
    _notice_friendlies(action, assigner, friendlies)
    return assigned


def _notice_friendlies(action: Action, assigner: Assigner, matches: Sequence[events.Match]) -> None:
    missed = defaultdict(list)
    for match in matches:
        for draw in assigner.draws_for(match):
            missed[draw.name].append(match.id)
    for name, ids in missed.items():
        action.notices.append(
            Message(
                f"Took {numbered('match', ids)} as friendly: the same sides have an open fixture "
                f"in {name}, but it was due at another time.",
                Words(
                    "To count one there, run {}.",
                    Command(f"match edit {ids[0]} --in {shlex.quote(name)}"),
                ),
            )
        )


def _notice_unknown_competitions(
    action: Action, rows: Sequence[Row], reading: ParsedFile[MatchLine]
) -> None:
    known = {name_key(stored.name) for stored in league_competitions(action)} | {"friendly"}
    lines = {row.line for row in rows}
    named = {line.competition for line in reading.rows if line.line in lines}
    if unknown := sorted(name for name in named if name and name_key(name) not in known):
        action.notices.append(
            f"Matches of {listed(map(quoted, unknown), most=10)} are friendlies, as the league has "
            "no such competition."
        )


def _moment(row: Row, undated: int) -> int:
    if row.day is None:
        return undated
    return moment_of(row.day, row.clock) if row.clock else end_of(row.day)


def _assigner(view: View, matches: Sequence[events.Match]) -> Assigner:
    moments = [match.moment for match in matches]
    return Assigner(view, day_of(min(moments)), day_of(max(moments)))


def row_choices(
    view: View, rows: Sequence[Row], reading: ParsedFile[MatchLine], request: ImportRequest
) -> list[CompetitionChoice]:
    """Return where each row is said to count.

    A cell that names no competition of this league is ignored, since sheets have their own words.
    In an export it makes the match a friendly, so that it fills no other competition's fixture.
    """
    competitions = league_competitions(view)

    @cache
    def choice_in(cell: str) -> CompetitionChoice:
        if competition := find_named(cell, competitions):
            return CompetitionChoice(competition.name)
        is_unknown = cell and reading.is_exported and request.choice == AUTOMATIC
        return _FRIENDLY if is_unknown or name_key(cell) == "friendly" else request.choice

    cells = {line.line: line.competition for line in reading.rows if line.competition}
    # What was said today outranks the file, which outranks what was said last time.
    if request.choice != AUTOMATIC and not request.is_as_last_time:
        cells = {}
    choices = (choice_in(cells.get(row.line, "")) for row in rows)
    return [
        choice._replace(fixture=request.fixtures.get(row.line))
        if choice.competition == request.choice.competition
        else choice
        for row, choice in zip(rows, choices, strict=True)
    ]
