"""Storing a tournament's entrants and its draw, and keeping the two in step."""

from collections.abc import Collection, Iterable

from ladder.club.competitions.social.rounds import draw_coming_rounds
from ladder.club.competitions.swiss.rounds import draw_first_round
from ladder.club.competitions.tournament.lookup import (
    earlier_cycle_of,
    load_tournament,
    next_cycle_of,
)
from ladder.club.competitions.tournament.redrawn_fixtures import replace_fixtures
from ladder.club.core.action import Action
from ladder.club.core.dates import check_not_after_today, moment_for
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.tournament import Seat
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of, moment_of
from ladder.store.models import Competition, CompetitionStep
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import add_fixtures, change_fixture, remove_fixtures


def moment_within(action: Action, tournament: StoredTournament, on: When | None) -> int:
    """Return the moment of something done now or on a day, kept within a tournament's days."""
    if tournament.competition.is_draft:
        return tournament.competition.moment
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


def _dated(tournament: StoredTournament, fixtures: Iterable[Fixture]) -> list[Fixture]:
    """Give fixtures the days of their rounds, if the rules date the rounds."""
    fixtures, format = list(fixtures), tournament.format
    if not format.every:
        return fixtures
    last = max((fixture.round or 1 for fixture in fixtures), default=1)
    days = format.round_days(day_of(tournament.competition.moment), last)
    return [fixture._replace(due=moment_of(days[(fixture.round or 1) - 1])) for fixture in fixtures]


def date_rounds(action: Action, tournament: StoredTournament) -> None:
    """Date the rounds again, from a new first day. What has been arranged stays."""
    as_drawn = [fixture for fixture in tournament.fixtures if not fixture.is_arranged]
    for old, new in zip(as_drawn, _dated(tournament, as_drawn), strict=True):
        if new != old:
            change_fixture(action.journal, new)


def draw_into_group(action: Action, seat: Seat, group: int) -> None:
    """Give an entrant another group, as if the draw had put them there."""
    steps = [seat.first_step.id, seat.placed_by]
    action.journal.change(CompetitionStep, steps, rates=False, place=group)


def redraw(action: Action, competition: Competition, is_new: bool = False) -> None:
    """Store the first draw, or make it again."""
    if FORMATS[competition.kind].has_boards:
        draw_first_round(action, competition, is_new)
        return
    if FORMATS[competition.kind].has_courts:
        draw_coming_rounds(action, competition, is_new)
        return
    tournament = load_tournament(action, competition)
    if tournament.format.has_rounds and (earlier := earlier_cycle_of(action, competition)):
        tournament.earlier_fixtures = load_tournament(action, earlier).fixtures
    first_day = day_of(competition.moment)
    drawn = tournament.format.draw(tournament, first_day) if tournament.drawn[1:] else ()
    replace_fixtures(action, tournament, tournament.fixtures, _dated(tournament, drawn))


def is_as_drawn(tournament: StoredTournament) -> bool:
    """Whether nothing has been played, and every fixture has the round and day of the draw."""
    fixtures = tournament.fixtures
    is_changed = any(fixture.is_arranged or not fixture.round for fixture in fixtures)
    return not (tournament.has_begun or is_changed) and fixtures == _dated(tournament, fixtures)


def update_draw(action: Action, before: StoredTournament, moved: Collection[Entrant]) -> None:
    """Bring the fixtures up to date for entrants who have joined, moved or been taken out.

    Seeds are drawn again. So are groups that play in rounds, unless that would lose a result or an
    arrangement. Otherwise only these entrants' fixtures change.
    """
    competition, has_rounds = before.competition, before.format.has_rounds
    if before.format.placement != "group" or (has_rounds and is_as_drawn(before)):
        redraw(action, competition)
        return
    tournament = load_tournament(action, competition)
    stored = tournament.format.keyed_fixtures([state.as_fixture for state in tournament.states()])
    drawn = list(tournament.format.draw(tournament, day_of(competition.moment)))
    new, active = [], set(tournament.active)
    for key, fixture in tournament.format.keyed_fixtures(drawn).items():
        old = stored.get(key)
        if old and old.group == fixture.group:
            del stored[key]
        elif active.issuperset(fixture.sides) and not set(fixture.sides).isdisjoint(moved):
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
