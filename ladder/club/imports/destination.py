"""The competition that a file is for: finding it, or starting it from the file."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ladder.club.competitions.assignment import AUTOMATIC, CompetitionChoice
from ladder.club.competitions.lookup import closing_moments, find_competition, league_competitions
from ladder.club.competitions.naming import store_competition
from ladder.club.competitions.steps import NewSeat, check_may_enter
from ladder.club.competitions.tournament import lifecycle
from ladder.club.core.action import Action
from ladder.club.core.roster import read_squads
from ladder.club.core.view import View
from ladder.club.imports import swiss_reports, swiss_results
from ladder.club.imports.fixture_lists import Schedule
from ladder.club.imports.names import BadRowsError, PlayerNames
from ladder.club.imports.request import ImportRequest, RememberedOptions
from ladder.club.imports.rows import Row
from ladder.club.imports.sheets import Sheet
from ladder.club.players.new_players import add_memberships
from ladder.errors import LadderError, NotFoundError
from ladder.files.rows import FixtureLine, MatchLine, ParsedFile, Problem
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, entrant_of
from ladder.messages import Message, Option, Words
from ladder.rating.events import players_in
from ladder.store.models import Competition, Fixture, JsonObject
from ladder.text import counted, name_key


class Destination(NamedTuple):
    """A request with its competition settled, and what its sheet is to remember of that."""

    request: ImportRequest
    schedule: Schedule | None
    remembered: JsonObject


def remembered_competition(view: View, sheet: Sheet | None) -> Competition | None:
    """Return the competition that a sheet last went into, while that is open."""
    wanted = sheet and (sheet.reading or {}).get("competition")
    if not wanted or wanted in closing_moments(view):
        return None
    return next((stored for stored in league_competitions(view) if stored.id == wanted), None)


def find_destination(
    action: Action,
    reading: ParsedFile[MatchLine],
    names: PlayerNames,
    request: ImportRequest,
    sheet: Sheet | None,
) -> Destination:
    """Settle a file's competition, and plan its fixtures if it lists any."""
    competition, named = None, request.choice.competition
    if named is not None:
        competition = find_competition(action, named)
    elif request.choice == AUTOMATIC and (competition := remembered_competition(action, sheet)):
        request = replace(request, is_as_last_time=True)
        reading.notices.append(RememberedOptions(Option("in", competition.name)))
    if competition is None:
        any_has_fixtures = any(
            FORMATS[other.kind].has_fixtures for other in league_competitions(action)
        )
        if reading.fixtures and (any_has_fixtures or not reading.rows):
            reading.notices.append(fixture_list_hint())
        return Destination(request, None, {})

    request = replace(request, choice=CompetitionChoice(competition.name))
    remembered: JsonObject = {"competition": competition.id}
    if reading.report and FORMATS[competition.kind].has_boards:
        _drop_notice_of_fixtures(reading)
        fixtures = swiss_results.open_boards(action, competition, reading.report)
        return Destination(replace(request, fixtures=fixtures), None, remembered)
    before = ((sheet and sheet.reading) or {}).get("fixtures", {})
    file = reading.fixture_list
    if not FORMATS[competition.kind].has_fixtures or not (
        file and (reading.fixtures or before or request.create)
    ):
        return Destination(request, None, remembered)
    schedule = Schedule(action, competition, file, reading.knows_home)
    schedule.plan(names, {} if request.sync else before)
    remembered["fixtures"] = before | schedule.listed
    _drop_notice_of_fixtures(reading)
    return Destination(replace(request, fixtures=schedule.to_fill), schedule, remembered)


def _drop_notice_of_fixtures(reading: ParsedFile[MatchLine]) -> None:
    """Take out the notice that the rows without a result are skipped."""
    with suppress(ValueError):
        reading.notices.remove(reading.skipped_fixtures)


def fixture_list_hint() -> str:
    """Say how a list of fixtures is taken."""
    return Words(
        "For a list of fixtures, name their competition with {}. {} starts it from the file.",
        Option("in", "NAME"),
        Option("create"),
    )


def start_competition(
    action: Action, reading: ParsedFile[MatchLine], request: ImportRequest
) -> tuple[str, list[str]]:
    """With `create`, start the file's competition. Return a summary and the new players.

    A Swiss that is there already gets the rounds that only FIDE's report of it has.
    """
    if (name := request.choice.competition) is None:
        return "", []
    report = None if reading.report is None or reading.report.is_round_robin else reading.report
    try:
        competition = find_competition(action, name)
    except NotFoundError as error:
        if request.create and report:
            return swiss_reports.start_swiss(action, name, report, reading, request)
        if request.create:
            return _start_round_robin(action, name, reading, request.add)
        kind = "a Swiss" if report else "a round robin"
        remedy = Words("{} starts it from this file, as {}.", Option("create"), kind)
        raise NotFoundError(error.message, remedy, field=error.field) from None
    if report and FORMATS[competition.kind].has_boards:
        swiss_results.drop_known_forfeits(action, competition, report, reading)
        return swiss_reports.extend_swiss(action, competition, report, reading, request)
    return "", []


def finish_report(
    action: Action, reading: ParsedFile[MatchLine], request: ImportRequest, rows: Sequence[Row]
) -> bool:
    """Take what FIDE's report says besides its new games. Return whether that wrote anything."""
    report, name = reading.report, request.choice.competition
    competition = find_competition(action, name) if report and name else None
    if report and competition and FORMATS[competition.kind].has_boards:
        return swiss_results.take_other_results(action, competition, report, rows)
    if report and request.choice == AUTOMATIC and not report.is_round_robin:
        template = "Only its games were taken. For its rounds, byes and table too, pass {} and {}."
        action.notices.append(Words(template, Option("in", "NAME"), Option("create")))
    return False


def _start_round_robin(
    action: Action, name: str, reading: ParsedFile[MatchLine], add: bool
) -> tuple[str, list[str]]:
    """Start a round robin with a file's sides, divisions and first day."""
    lines = reading.fixture_list.lines if reading.fixture_list else []
    others = {name_key(other.name) for other in league_competitions(action)}
    lines = [line for line in lines if name_key(line.match.competition or "") not in others]
    lines = [line for line in lines if len(line.match.sides) == 2]
    if not lines:
        raise LadderError(
            f"The file has no row of two sides from which to start {name}.", code="empty_file"
        )
    names = PlayerNames(action)
    new = _add_new_players(action, names, lines, add)
    meetings: Counter[frozenset[Entrant]] = Counter()
    groups: dict[Entrant, int] = {}
    divisions: dict[str, int] = {}
    for line in lines:
        sides = [entrant_of(side) for side in names.sides(line.match.sides)]
        meetings[frozenset(sides)] += not line.is_called_off
        group = len(divisions) or 1
        if line.group:
            group = divisions.setdefault(name_key(line.group), len(divisions) + 1)
        for side, written in zip(sides, line.match.sides, strict=True):
            if groups.setdefault(side, group) != group:
                cause = Message(
                    f"{'+'.join(written)} is in another division further up.",
                    "Correct it, or give each competition a file of its own.",
                )
                raise BadRowsError([Problem(line.match.line, cause)], ())
    check_may_enter(action, list(groups))
    days = [line.day for line in lines if line.day]
    day = lifecycle.first_day(action, min(days, default=None))
    competition = store_competition(action, name, "round-robin", day)
    # The usual number, so that a row that was typed twice is refused and not drawn for everyone.
    pairs_that_meet = Counter(filter(None, meetings.values()))
    usual = max(pairs_that_meet, key=lambda n: (n * pairs_that_meet[n], n), default=1)
    options: JsonObject = {"meetings": usual, "groups": len(divisions) or 1}
    if next(iter(groups))[0] in read_squads(action):
        options["scorecard"] = []
    lifecycle.checked_format(action, competition, options)
    lifecycle.check_enough_entrants(competition, options, len(groups))
    seats = [NewSeat(entrant, group) for entrant, group in groups.items()]
    tournament = lifecycle.store_tournament(action, competition, options, seats)
    if not reading.knows_home:
        # The league has its own venues, which a draw here would only guess.
        action.journal.change(
            Fixture,
            [fixture.id for fixture in tournament.fixtures],
            home_side=None,
            is_arranged=True,
        )
    size = counted(len(groups), "squad" if "scorecard" in options else action.league.terms.player)
    drawn = lifecycle.describe_draw(tournament)
    return f"Drew up the round robin {competition.name} from {day}, with {size}{drawn}.", new


def _add_new_players(
    action: Action, names: PlayerNames, lines: Sequence[FixtureLine], add: bool
) -> list[str]:
    rows: dict[int, list[int]] = {}
    for line in lines:
        try:
            rows[line.match.line] = players_in(names.sides(line.match.sides))
        except LadderError as error:
            raise BadRowsError([Problem(line.match.line, error.message)], ()) from None

    def have_met(_players: Collection[int]) -> set[frozenset[int]]:
        return set(map(frozenset, rows.values()))

    first_lines = {player: line for line in reversed(rows) for player in rows[line]}
    if objections := names.objections(first_lines, add, have_met):
        raise BadRowsError(
            [Problem(first_lines[player], why) for player, why in objections.items()], ()
        )
    new = names.add_new(first_lines)
    add_memberships(action, action.league.id, [names.id(name) for name in new])
    return new
