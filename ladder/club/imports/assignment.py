"""Assigning an import's new matches to the named competition, or to a challenge or fixture."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ladder.club.competitions.assignment import (
    AUTOMATIC,
    Assigner,
    Assignment,
    CompetitionChoice,
    format_of,
)
from ladder.club.competitions.assignment_changes import store_assignments
from ladder.club.competitions.lookup import league_competitions
from ladder.club.core.action import Action
from ladder.club.core.dates import latest_moments, moment_for
from ladder.club.core.roster import read_names
from ladder.club.core.view import View
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.request import ImportRequest
from ladder.club.imports.rows import Row
from ladder.errors import LadderError, WhichFixtureError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.inputs import When
from ladder.messages import Command, Message, Option, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, moment_of
from ladder.rating.results import Result
from ladder.text import counted, find_named, listed, name_key, quoted

_FRIENDLY = CompetitionChoice(friendly=True)


class Placement(NamedTuple):
    """Where a new row counts."""

    assignment: Assignment | None
    result: Result
    """The row's, with its fixture's home side if the file names none."""


def moments_of(view: View, rows: Sequence[Row], on: When | None) -> Iterator[int]:
    """Yield the moment of each new row of the view's league."""
    first, last = rows[0].day, rows[-1].day
    if not (first and last):
        yield from [moment_for(view, on).moment] * len(rows)
        return
    latest = latest_moments(view, first, last)
    for day, rows_of_day in groupby(rows, lambda row: row.day or first):
        moment = max(moment_of(day), latest.get(day, 0))
        for row in rows_of_day:
            # A row without a time stays behind the row above it.
            moment = moment if row.clock is None else moment_of(day, row.clock)
            yield moment


def place_rows(
    action: Action,
    rows: Sequence[Row],
    reading: ParsedFile[MatchLine],
    names: PlayerNames,
    request: ImportRequest,
) -> tuple[dict[Row, Placement], list[Problem]]:
    """Find where new rows count, in leagues that have competitions, or why they cannot."""
    placements: dict[Row, Placement] = {}
    problems, has_competitions = [], bool(action.competitions(with_drafts=True))
    for league, run in groupby(rows if has_competitions else (), lambda row: row.league):
        view, own, known = action.in_league(league), list(run), read_names(action)
        moments = list(moments_of(view, own, request.on))
        assigner = Assigner(view, day_of(min(moments)), day_of(max(moments)))
        open_to_all = {
            table.name for table in assigner.competitions if format_of(table).is_open_to_all
        }
        choices = row_choices(view, own, reading, request)
        for row, moment, choice in zip(own, moments, choices, strict=True):
            draft = events.Match(moment, 0, 0, row.sides, row.result)
            new = [names.shown[player] for player in players_in(row.sides) if player not in known]
            if new and choice.competition and choice.competition not in open_to_all:
                problems.append(Problem(row.line, f"{new[0]} is not in {choice.competition}."))
                continue
            try:
                assignment = assigner.assign(draft, choice)
                assigner.check_score(draft, assignment)
            except WhichFixtureError as error:
                problems.append(Problem(row.line, _which_fixture(error)))
                continue
            except LadderError as error:
                problems.append(Problem(row.line, error.message))
                continue
            if assignment:
                at_home = (
                    draft if reading.knows_home else assigner.with_fixture_home(draft, assignment)
                )
                placements[row] = Placement(assignment, at_home.result)
    return placements, problems


def _which_fixture(error: WhichFixtureError) -> Message:
    """Word the question for a row, which cannot name a fixture by its number."""
    if error.field == "competition":
        return error.message
    if len(error.fixtures) == 1:
        remedy = Words("If they played that early, pass {}.", Option("in", "NAME"))
    else:
        steps = Option("home", "first"), Command("fixture edit")
        remedy = Words("Say who was at home, as with {}, or give one this day with {}.", *steps)
    friendly = 'For a friendly, write "friendly" in a column headed Competition.'
    return Message(error.message.problem, remedy, friendly)


def store_placements(action: Action, placed: Sequence[tuple[events.Match, Placement]]) -> None:
    """Store where new matches count, and say so."""
    assigned = [(match, place.assignment) for match, place in placed if place.assignment]
    for name, count in Counter(assignment.competition.name for _, assignment in assigned).items():
        action.notices.append(f"Counted {counted(count, 'new match')} in {name}.")
    store_assignments(action, assigned)


def notice_unknown_competitions(
    action: Action, rows: Sequence[Row], reading: ParsedFile[MatchLine]
) -> None:
    """Say which competitions of an exported file the league lacks."""
    known = {name_key(stored.name) for stored in league_competitions(action)} | {"friendly"}
    lines = {row.line for row in rows}
    named = {line.competition for line in reading.rows if line.line in lines}
    if unknown := sorted(name for name in named if name and name_key(name) not in known):
        action.notices.append(
            f"Matches of {listed(map(quoted, unknown), most=10)} are friendlies, as the league has "
            "no such competition."
        )


def row_choices(
    view: View, rows: Sequence[Row], reading: ParsedFile[MatchLine], request: ImportRequest
) -> list[CompetitionChoice]:
    """Return where each row is said to count.

    A cell that names no competition of this league is ignored, since sheets have their own words.
    In an export it makes the match a friendly, so that it fills no other competition's fixture.
    """
    competitions = league_competitions(view, with_drafts=True)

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
