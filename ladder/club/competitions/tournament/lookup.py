"""Finding a tournament, an entrant or a fixture from what a person typed."""

import shlex
from collections.abc import Collection
from datetime import date

from sqlalchemy import select

from ladder.club.competitions.lookup import entrant_name, find_among, not_entered, parse_entrant
from ladder.club.competitions.tournament.ratings import event_ratings
from ladder.club.competitions.tournament.shortlist import groups_of
from ladder.club.core.view import LARGEST_ID, View
from ladder.errors import LadderError, NotFoundError
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.formats.points import PointsScheme
from ladder.formats.scoring import LeagueDefaults
from ladder.formats.tournament import FixtureState
from ladder.inputs import Side
from ladder.messages import Command, Words
from ladder.rating.moments import day_of
from ladder.store.models import Competition, Fixture
from ladder.store.tournaments import StoredTournament, read_groups, read_tournament


def find_tournament(
    view: View,
    name: str | None,
    why_not: str = "which has no fixtures, rounds or points",
    *remedies: str,
) -> Competition:
    """Return the league's tournament of this name, or for None its only one that is open."""
    what, objection = "competition with fixtures or points", f"is a challenge ladder, {why_not}"
    tournaments = view.tournaments(with_drafts=name is not None)
    return find_among(view, tournaments, name, what, objection, *remedies)


def league_defaults(view: View) -> LeagueDefaults:
    """Return the settings that a league's tournaments take from it."""
    league = view.league
    scheme = PointsScheme(league.win_points, league.draw_points)
    return LeagueDefaults(scheme, league.terms.is_chess, league.lowest_wins)


def load_tournament(
    view: View, competition: Competition, last: int | None = None
) -> StoredTournament:
    """Read a tournament as it stands, or as it stood after the moment `last`."""
    defaults = league_defaults(view.in_league(competition.league_id))
    return _with_ratings(view, read_tournament(view.connection, competition, defaults, last))


def load_groups(view: View, competition: Competition, groups: Collection[int]) -> StoredTournament:
    """Read at least these groups of a tournament as it stands. That is not enough for a draw."""
    defaults = league_defaults(view.in_league(competition.league_id))
    return _with_ratings(view, read_groups(view.connection, competition, defaults, groups))


def load_groups_of(
    view: View, competition: Competition, players: Collection[int]
) -> StoredTournament:
    """Read at least the groups in which these players, or their squads, have a place."""
    return load_groups(view, competition, groups_of(view, competition, players))


def _with_ratings(view: View, tournament: StoredTournament) -> StoredTournament:
    if "average-rating" in tournament.format.scoring.tiebreaks:
        tournament.ratings = event_ratings(view, tournament)
    return tournament


def find_tournament_entrant(view: View, tournament: StoredTournament, side: Side) -> Entrant:
    """Return an entrant of a tournament. One player's name stands for their pair."""
    entrant = parse_entrant(view, side)
    if seated := [pair for pair in tournament.seats if set(entrant) <= set(pair)]:
        return min(seated, key=tournament.withdrawn.__contains__)
    if any(set(entrant) <= set(side) for played in tournament.results for side in played.sides):
        return entrant
    raise not_entered(view, tournament.competition, entrant, view.today)


def find_active_entrant(
    view: View, tournament: StoredTournament, side: Side
) -> tuple[Entrant, str]:
    """Return an entrant who has not withdrawn, and their name."""
    entrant = find_tournament_entrant(view, tournament, side)
    name, seat = entrant_name(view, entrant), tournament.seats.get(entrant)
    if seat and seat.left:
        raise LadderError(
            f"{name} withdrew from {tournament.name} on {day_of(seat.left)}.",
            Words("{} brings them back.", Command("competition join")),
            code="not_an_entrant",
        )
    return entrant, name


def competition_of_fixture(view: View, fixture_id: int) -> Competition:
    """Return the tournament of the fixture whose number a person typed."""
    if 0 < fixture_id <= LARGEST_ID:
        owner = view.connection.scalar(select(Fixture.competition_id).filter_by(id=fixture_id))
        for competition in view.competitions(with_drafts=True):
            if competition.id == owner:
                return competition
    raise _no_fixture(fixture_id)


def _no_fixture(fixture_id: int) -> NotFoundError:
    return NotFoundError(
        f"There is no fixture {fixture_id}.",
        Words("{} shows the numbers.", Command("fixture list")),
        field="fixture",
    )


def find_fixture(view: View, fixture_id: int) -> tuple[StoredTournament, FixtureState]:
    """Return a fixture with its group of its tournament, and switch the view to its league."""
    competition = competition_of_fixture(view, fixture_id)
    view.league = view.in_league(competition.league_id).league
    groups = view.connection.scalars(select(Fixture.group_number).filter_by(id=fixture_id)).all()
    tournament = load_groups(view, competition, groups)
    for state in tournament.states():
        if state.fixture.id == fixture_id:
            return tournament, state
    raise draft_round_refusal(tournament) if view.is_for_organiser else _no_fixture(fixture_id)


def draft_round_refusal(swiss: StoredTournament) -> LadderError:
    """Return the refusal of what only a published round can take."""
    publish = Command(f"competition publish {shlex.quote(swiss.name)}")
    problem = f"Round {swiss.draft_round} of {swiss.name} is still a draft."
    return LadderError(problem, Words("To open it, run {}.", publish), code="draft")


def next_cycle_of(
    view: View, competition: Competition, *, with_drafts: bool = False
) -> Competition | None:
    """Return the cycle that follows a tournament, if one does."""
    every = view.competitions(with_drafts=with_drafts)
    return next((row for row in every if row.follows_id == competition.id), None)


def earlier_cycle_of(view: View, competition: Competition) -> Competition | None:
    """Return the cycle that a tournament follows, if it follows one."""
    return next((row for row in view.competitions() if row.id == competition.follows_id), None)


def last_day(fixture: facts.Fixture, ends: date | None) -> date | None:
    """Return the day by which a fixture is to be played: its own, or its tournament's last."""
    return fixture.day or ends


def taking_back(state: FixtureState) -> Command:
    """Return the command that takes a fixture's result back: its match, or else its card."""
    match = state.played and state.played.match
    return Command(f"match void {match}" if match else f"fixture reopen {state.fixture.id}")
