"""The competition that a file is for, and what the file does to it beside bringing results."""

from dataclasses import replace
from typing import NamedTuple

from ladder.club.competitions.assignment import AUTOMATIC, CompetitionChoice
from ladder.club.competitions.lookup import closing_moments, find_competition, league_competitions
from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.club.imports.fixture_lists import Schedule, plan_schedule
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.request import ImportRequest, RememberedOptions
from ladder.club.imports.sheets import Sheet
from ladder.files.rows import MatchLine, ParsedFile
from ladder.formats.catalogue import FORMATS
from ladder.messages import Option, Words
from ladder.store.models import Competition, JsonObject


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
    before = ((sheet and sheet.reading) or {}).get("fixtures", {})
    file = reading.fixture_list
    if not FORMATS[competition.kind].has_fixtures or not (
        file and (reading.fixtures or before or request.create)
    ):
        return Destination(request, None, remembered)
    schedule = plan_schedule(
        action, competition, file, reading.knows_home, names, {} if request.sync else before
    )
    remembered["fixtures"] = before | schedule.listed
    reading.notices[:] = [
        notice for notice in reading.notices if notice != reading.skipped_fixtures
    ]
    return Destination(replace(request, fixtures=schedule.to_fill), schedule, remembered)


def fixture_list_hint() -> str:
    """Say how a list of fixtures is taken."""
    return Words(
        "For a list of fixtures, name their competition with {}. {} starts it from the file.",
        Option("in", "NAME"),
        Option("create"),
    )
