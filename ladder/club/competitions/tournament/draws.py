"""Storing a tournament's entrants and its draw, and keeping the two in step."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date, timedelta

from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.lookup import load_tournament, next_cycle_of
from ladder.club.core.action import Action
from ladder.club.core.dates import check_not_after_today, moment_for
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.tournament import Direction
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, moment_of
from ladder.store.competitions import entrant_values
from ladder.store.models import Competition, CompetitionStep, Player
from ladder.store.tournaments import StoredTournament, add_fixtures, change_fixture, remove_fixtures


def moment_within(action: Action, tournament: StoredTournament, on: When | None) -> int:
    """Return the moment of something done now or on a day, kept within a tournament's days."""
    moment = moment_for(action, on).moment
    check_not_after_today(day_of(moment), action.today)
    within = max(moment, tournament.competition.moment)
    if tournament.closing:
        within = min(within, tournament.closing.moment)
    if on is not None and day_of(within) != day_of(moment):
        end = "first" if within > moment else "last"
        action.notice_once(
            f"This is dated {day_of(within)}, which is the {end} day of {tournament.name}."
        )
    return within


def read_for_change(
    action: Action, competition: Competition, *, even_if_closed: bool = False
) -> StoredTournament:
    """Read a tournament whose entrants, rules or rounds the action will change."""
    tournament = load_tournament(action, competition)
    if tournament.closing and not even_if_closed:
        later = next_cycle_of(action, competition)
        raise LadderError(
            f"{competition.name} is closed.",
            f"{later.name} follows it." if later else "",
            code="closed",
        )
    # Each such change builds on the last, so they can be undone only in turn.
    action.journal.change(Competition, [competition.id], rates=False)
    return tournament


def add_joins(
    action: Action,
    competition: Competition,
    groups: Mapping[Entrant, int | None],
    arrivals: Mapping[Entrant, Direction],
) -> None:
    """Store a new tournament's entrants, in order of seed."""
    if not groups:
        return
    journal = action.journal
    first, seq = journal.take("competition_steps", len(groups)), journal.take("seq", len(groups))
    columns = ("id", "seq", "league_id", "moment", "competition_id", "kind", "place", "options")
    shared = competition.league_id, competition.moment, competition.id, "join"
    rows = (
        (
            *(first + at, seq + at, *shared, group),
            json.dumps({"came": arrivals[entrant]}) if arrivals else None,
            *entrant_values(entrant).values(),
        )
        for at, (entrant, group) in enumerate(groups.items())
    )
    ids = range(first, first + len(groups))
    journal.add_many(CompetitionStep, ids, (*columns, *entrant_values(())), rows)
    journal.use(Player, players_in(groups))


def _first_draw(tournament: StoredTournament) -> list[Fixture]:
    """Return the fixtures with which a tournament starts, dated if its rules date the rounds."""
    start = day_of(tournament.competition.moment)
    fixtures = tournament.format.draw(tournament, start)
    if not tournament.format.every:
        return list(fixtures)
    apart = timedelta(tournament.format.every)
    return [
        fixture._replace(due=moment_of(start + apart * ((fixture.round or 1) - 1)))
        for fixture in fixtures
    ]


def add_byes(
    action: Action, tournament: StoredTournament, fixtures: list[Fixture], day: date, moment: int
) -> None:
    """Give a bye to whoever is present on a day and has none of a round's fixtures."""
    paired = {side for fixture in fixtures for side in fixture.sides}
    for entrant in set(tournament.present_on(day)) - paired:
        add_step(action, tournament.competition, moment, "bye", entrant, place=fixtures[0].round)


def redraw(action: Action, competition: Competition) -> None:
    """Store the first draw. A fixture that it still has keeps its number, note and own date."""
    tournament, journal = load_tournament(action, competition), action.journal
    fixtures, new = _first_draw(tournament), []
    stored = tournament.format.keyed_fixtures(tournament.fixtures)
    for key, fixture in tournament.format.keyed_fixtures(fixtures).items():
        if not (old := stored.pop(key, None)):
            new.append(fixture)
            continue
        kept = fixture._replace(id=old.id, note=old.note)
        kept = kept if kept.due else kept._replace(due=old.due, timed=old.timed)
        if kept != old:
            change_fixture(journal, kept)
    remove_fixtures(journal, competition.id, {fixture.id for fixture in stored.values()})
    add_fixtures(journal, competition.id, new)
    if tournament.format.draws_next == "round":
        journal.remove(CompetitionStep, [step.id for step in tournament.byes])
        start = competition.moment
        add_byes(action, tournament, fixtures, day_of(start), start)


def _is_as_drawn(tournament: StoredTournament) -> bool:
    """Whether nothing has been played, and no fixture has been given another day or venue."""

    def plan(fixtures: list[Fixture]) -> Counter[Fixture]:
        return Counter(fixture._replace(id=0, note=None) for fixture in fixtures)

    if tournament.has_begun:
        return False
    return plan(tournament.fixtures) == plan(_first_draw(tournament))


def update_draw(action: Action, before: StoredTournament, moved: Collection[Entrant]) -> None:
    """Bring the fixtures up to date for entrants who have joined, moved or been taken out.

    Seeds are drawn again. So are groups that play in rounds, unless that would lose a result or an
    arrangement. Otherwise only these entrants' fixtures change.
    """
    competition, has_rounds = before.competition, before.format.has_rounds
    if before.format.placement != "group" or (has_rounds and _is_as_drawn(before)):
        redraw(action, competition)
        return
    tournament = load_tournament(action, competition)
    stored = tournament.format.keyed_fixtures(tournament.fixtures)
    drawn = list(tournament.format.draw(tournament, day_of(competition.moment)))
    new, active = [], set(tournament.active)
    for key, fixture in tournament.format.keyed_fixtures(drawn).items():
        old = stored.get(key)
        if old and old.group == fixture.group:
            del stored[key]
        elif active.issuperset(fixture.sides):
            new.append(fixture._replace(round=None, slot=0))
    obsolete = {old.id for old in stored.values() if not set(old.sides).isdisjoint(moved)}
    # A result against someone who is expunged counts again if they come back.
    obsolete -= {played.fixture for played in tournament.results}
    remove_fixtures(action.journal, competition.id, obsolete)
    add_fixtures(action.journal, competition.id, new)
    if new and has_rounds:
        action.notices.append(
            Words(
                "The other fixtures stay as they are, so the new ones have no round or day. {} "
                "with {} gives one a day.",
                Command("fixture edit"),
                Option("on"),
            )
        )
