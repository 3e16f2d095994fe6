"""From what people type to a tournament, its entrants and its fixtures, and back."""

from datetime import date
from typing import Any

from sqlalchemy import select

from ladder.club.competitions.lookup import (
    find_competition,
    not_entered,
    only_one,
    own_competitions,
    typed_entrant,
)
from ladder.club.core.view import LARGEST_ID, View
from ladder.errors import LadderError, NotFoundError
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.formats.knockout import is_for_third_place, round_name
from ladder.formats.points import Scheme
from ladder.formats.tournament import FixtureState, Tournament
from ladder.formats.tournament_rules import LeagueWays
from ladder.inputs import Side
from ladder.messages import Command, Words
from ladder.rating.moments import day_of
from ladder.store.competitions import read_competitions
from ladder.store.models import Competition, Fixture
from ladder.store.tournaments import read_tournament


def own_tournaments(view: View) -> list[Any]:
    """Read the league's competitions that are not challenge ladders, oldest first."""
    return own_competitions(view, Competition.kind != "challenge")


def find_tournament(view: View, name: str | None) -> Any:
    """Return the league's tournament of this name, or for None its only one that is open."""
    if name is None:
        return only_one(view, own_tournaments(view), "competition with fixtures or points")
    found = find_competition(view, name)
    if found.kind == "challenge":
        raise LadderError(
            f"{found.name} is a challenge ladder, which has no fixtures, rounds or points.",
            code="not_applicable",
            field="competition",
        )
    return found


def league_ways(view: View) -> LeagueWays:
    league = view.league
    scheme = Scheme(league.win_points, league.draw_points)
    return LeagueWays(scheme, league.terms.is_chess, league.lowest_wins)


def tournament_of(view: View, found: Any, last: int | None = None) -> Tournament:
    """Read a tournament as it stands, or as it stood after the moment `last`."""
    ways = league_ways(view.in_league(found.league_id))
    return read_tournament(view.connection, found, ways, last)


def find_seated(view: View, found: Any, tournament: Tournament, side: Side) -> Entrant:
    """Return an entrant of a tournament. One player's name stands for their pair."""
    entrant = typed_entrant(view, side)
    theirs = [each for each in tournament.seats if set(entrant) <= set(each)]
    if theirs:
        return min(theirs, key=lambda each: bool(tournament.seats[each].left))
    if any(set(entrant) <= set(each) for played in tournament.results for each in played.sides):
        return entrant
    raise not_entered(view, found, entrant, view.today)


def competition_of_fixture(view: View, fixture_id: int) -> Any:
    """Return the tournament of the fixture whose number a person typed."""
    owner = select(Fixture.competition_id).where(Fixture.id == fixture_id).scalar_subquery()
    if 0 < fixture_id <= LARGEST_ID:
        for found in read_competitions(view.connection, Competition.id == owner):
            return found
    raise NotFoundError(
        f"There is no fixture {fixture_id}.",
        Words("{} shows the numbers.", Command("fixture list")),
        field="fixture",
    )


def find_fixture(view: View, fixture_id: int) -> tuple[Any, Tournament, FixtureState]:
    """Return a fixture with its tournament, and turn to its league."""
    found = competition_of_fixture(view, fixture_id)
    view.league = view.in_league(found.league_id).league
    tournament = tournament_of(view, found)
    return found, tournament, next(s for s in tournament.states() if s.fixture.id == fixture_id)


def successor_of(view: View, found: Any) -> Any:
    """Return the next cycle of a tournament, if it has one."""
    return next(iter(read_competitions(view.connection, Competition.follows_id == found.id)), None)


def group_title(tournament: Tournament, group: int) -> str:
    """Name a group, as in "Box 2"."""
    return f"{'Box' if tournament.kind == 'boxes' else 'Division'} {group}"


def round_title(kind: facts.Kind, fixture: facts.Fixture, rounds: int) -> str | None:
    """Name a fixture's round, as in "Round 3" or "Final"."""
    if fixture.round is None:
        return None
    if kind != "knockout":
        return f"Round {fixture.round}"
    return (
        "Third place" if is_for_third_place(fixture, rounds) else round_name(fixture.round, rounds)
    )


def last_day(fixture: facts.Fixture, ends: date | None) -> date | None:
    """Return the day by which a fixture is to be played: its own, or its tournament's last."""
    return day_of(fixture.due) if fixture.due else ends
