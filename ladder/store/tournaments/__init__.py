"""Reading a tournament's facts from their tables: all of them, or those of some groups."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from sqlalchemy import ColumnElement, Connection, delete, select, union_all

from ladder.formats import facts
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import entrant_of
from ladder.formats.points import PointsScheme
from ladder.formats.scoring import LeagueDefaults
from ladder.formats.tournament import Excerpt, Outline, Tournament
from ladder.rating.events import players_in
from ladder.store.bulk import tuples
from ladder.store.competitions import played_of, step_of
from ladder.store.conditions import among, likely
from ladder.store.matches import read_matches
from ladder.store.models import (
    Adjustment,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Fixture,
    Match,
    Player,
    StoredOutline,
    load,
)
from ladder.store.tournaments.cards import read_cards
from ladder.store.tournaments.outlines import read_outlines, store_outline

PLACINGS = ("join", "move")
"""The steps that give an entrant their group."""
_OF_EVERY_GROUP = ("rules", "close")
_HOLD_THROUGHOUT = ("rules", "close", "move", "round", "requested bye", "rating")


@dataclass(kw_only=True)
class StoredTournament(Tournament):
    """A tournament with its row in the table of competitions."""

    competition: Competition


def read_tournament(
    connection: Connection,
    competition: Competition,
    league: LeagueDefaults,
    last: int | None = None,
) -> StoredTournament:
    """Read a tournament: all of it, or up to the moment `last` under its present rules."""
    steps = _read_steps(connection, CompetitionStep.competition_id == competition.id)
    own = Fixture.competition_id == competition.id
    links = CompetitionMatch.competition_id == competition.id
    tournament = _empty(competition, league)
    _read_play(connection, tournament, steps, own, links, last)
    tournament.apply(steps if last is None else _steps_as_of(tournament, steps, last))
    if last is not None and tournament.format.has_boards:
        _drop_later_rounds(tournament)
    return tournament


def read_groups(
    connection: Connection,
    competition: Competition,
    league: LeagueDefaults,
    groups: Collection[int],
) -> StoredTournament:
    """Read at least these groups of a tournament."""
    outline = read_outlines(connection, [competition.id]).get(competition.id)
    chosen = set(range(1, outline.group_count + 1)).intersection(groups) if outline else set()
    if outline is None or len(chosen) == outline.group_count:
        return read_tournament(connection, competition, league)
    steps = _read_steps(connection, _steps_of_groups(connection, competition.id, chosen))
    if any("replaces" in (step.options or {}) for step in steps):
        # A successor who has moved may still have a fixture in the leaver's group.
        return read_tournament(connection, competition, league)
    tournament = _empty(competition, league, Excerpt(chosen, outline))
    if chosen:
        own = (Fixture.competition_id == competition.id) & Fixture.group_number.in_(chosen)
        links = CompetitionMatch.fixture_id.in_(select(Fixture.id).where(own))
        _read_play(connection, tournament, steps, own, links)
    tournament.apply(steps)
    return tournament


def read_rules_and_outlines(
    connection: Connection, competitions: Sequence[Competition], league: LeagueDefaults
) -> Iterator[StoredTournament]:
    """Read many tournaments at once, with none of their groups."""
    ids = [competition.id for competition in competitions]
    outlines, steps = read_outlines(connection, ids), defaultdict(list)
    query = select(CompetitionStep).where(
        CompetitionStep.competition_id.in_(ids), CompetitionStep.kind.in_(_OF_EVERY_GROUP)
    )
    for row in load(connection, query.order_by(CompetitionStep.seq)):
        steps[row.competition_id].append(step_of(row, {}))
    for competition in competitions:
        if outline := outlines.get(competition.id):
            tournament = _empty(competition, league, Excerpt((), outline))
            tournament.apply(steps[competition.id])
            yield tournament
        else:
            yield read_tournament(connection, competition, league)


def fresh_outline(connection: Connection, competition: Competition) -> Outline:
    """Work out a tournament's outline from its facts. Nothing in it depends on the league."""
    return read_tournament(connection, competition, LeagueDefaults(PointsScheme(1, 0))).outline()


def outline_every_tournament(connection: Connection) -> None:
    """Store the outlines of a whole club anew."""
    connection.execute(delete(StoredOutline))
    query = select(Competition).where(Competition.kind.in_(TOURNAMENT_FORMATS), ~Competition.voided)
    for competition in load(connection, query):
        store_outline(connection, competition.id, fresh_outline(connection, competition))


def _empty(
    competition: Competition, league: LeagueDefaults, excerpt: Excerpt | None = None
) -> StoredTournament:
    return StoredTournament(
        TOURNAMENT_FORMATS[competition.kind],
        league,
        name=competition.name,
        last_old_match=competition.last_old_match,
        has_old_closing=competition.has_old_closing,
        excerpt=excerpt,
        competition=competition,
    )


def _read_play(
    connection: Connection,
    tournament: StoredTournament,
    steps: list[facts.Step],
    fixtures: ColumnElement[bool],
    links: ColumnElement[bool],
    last: int | None = None,
) -> None:
    """Give a tournament the `fixtures` and the matches of `links`, with all that bears on them."""
    if any(step.kind == "rules" and "scorecard" in (step.options or {}) for step in steps):
        tournament.results, tournament.rubbers = read_cards(connection, fixtures, links, last)
    else:
        tournament.results = _read_results(connection, links, last)
    tournament.fixtures = _read_fixtures(connection, fixtures)
    tournament.adjustments = _read_adjustments(connection, tournament.competition.id, last)
    tournament.venues = _read_venues(connection, set(players_in(step.entrant for step in steps)))


def _read_steps(connection: Connection, chosen: ColumnElement[bool]) -> list[facts.Step]:
    query = select(CompetitionStep).where(chosen).order_by(CompetitionStep.seq)
    return [step_of(row, {}) for row in load(connection, query)]


def _steps_of_groups(
    connection: Connection, competition_id: int, groups: Collection[int]
) -> ColumnElement[bool]:
    """Pick the steps of everyone who has ever been in these groups, or has waited for one."""
    step, own = CompetitionStep, CompetitionStep.competition_id == competition_id
    placed = select(step.player_id, step.partner_id).where(own, likely(step.kind.in_(PLACINGS)))
    seated = union_all(placed.where(step.place.in_(groups)), placed.where(step.place.is_(None)))
    players = set(filter(None, chain(*connection.execute(seated)))) if groups else set()
    picks = (
        step.kind.in_(_OF_EVERY_GROUP),
        step.player_id.in_(players),
        step.partner_id.in_(players),
    )
    return step.id.in_(union_all(*(select(step.id).where(own, pick) for pick in picks)))


def _drop_later_rounds(swiss: Tournament) -> None:
    """Drop the rounds of which nothing had happened yet. They would count as missed by some."""
    begun = [state.fixture.round for state in swiss.states() if state.played or state.is_awarded]
    last = max(filter(None, [1, *begun, *(step.place for step in swiss.byes)]))
    swiss.fixtures = [fixture for fixture in swiss.fixtures if (fixture.round or 0) <= last]


def _steps_as_of(
    tournament: Tournament, steps: list[facts.Step], last: int
) -> Iterator[facts.Step]:
    """Yield the steps up to a moment, and the later ones that its draw and results rest on.

    Only today's draw is stored, and a result may be dated before its side joined or moved.
    """
    unseated = {side for played in tournament.results for side in played.sides}
    unseated |= {step.entrant for step in steps if step.kind == "bye" and step.moment <= last}
    format = tournament.format
    for fixture in tournament.fixtures if format.placement == "seed" else ():
        if not format.has_boards or fixture.round == 1:
            unseated.update(fixture.sides)
    for step in steps:
        is_needed = step.kind == "join" and step.entrant in unseated
        if step.kind == "join":
            unseated.discard(step.entrant)
        if is_needed or step.moment <= last or step.kind in _HOLD_THROUGHOUT:
            yield step


def _read_venues(connection: Connection, players: Collection[int]) -> dict[int, str]:
    query = select(Player.id, Player.venue).where(
        Player.venue.is_not(None), *among(Player.id, players)
    )
    return {player: venue for player, venue in tuples(connection, query) if venue}


def _read_fixtures(connection: Connection, chosen: ColumnElement[bool]) -> list[facts.Fixture]:
    query = (
        select(Fixture.first_id, Fixture.first_partner_id)
        .add_columns(Fixture.second_id, Fixture.second_partner_id, Fixture.timed, Fixture.note)
        .add_columns(Fixture.id, Fixture.group_number, Fixture.round, Fixture.slot)
        .add_columns(Fixture.home_side, Fixture.due, Fixture.is_arranged, Fixture.is_fixed)
        .where(chosen)
        .order_by(Fixture.id)
    )
    fixtures = []
    for row in tuples(connection, query):
        *players, timed, note, fixture_id, group, number, slot, home, due, arranged, fixed = row
        sides = entrant_of(players[:2]), entrant_of(players[2:])
        plan = group, number, slot, home, due, bool(timed)
        fixtures.append(facts.Fixture(sides, *plan, note, fixture_id, bool(arranged), bool(fixed)))
    return fixtures


def _read_results(
    connection: Connection, own: ColumnElement[bool], last: int | None
) -> list[facts.Played]:
    query = select(Match.id, Match.status, CompetitionMatch.fixture_id).join(CompetitionMatch)
    links = {
        match: (status, fixture) for match, status, fixture in tuples(connection, query.where(own))
    }
    theirs = Match.id.in_(select(CompetitionMatch.match_id).where(own))
    results = []
    for match in read_matches(connection, theirs) if links else ():
        status, fixture = links[match.id]
        if status != "void" and (last is None or match.moment <= last):
            results.append(played_of(match, status == "counted", fixture=fixture))
    return results


def _read_adjustments(
    connection: Connection, competition_id: int, last: int | None
) -> list[facts.Adjusted]:
    query = (
        select(Adjustment.seq, Adjustment.player_id, Adjustment.amount)
        .where(Adjustment.competition_id == competition_id, ~Adjustment.voided)
        .where(*([] if last is None else [Adjustment.moment <= last]))
    )
    return [facts.Adjusted(*row) for row in tuples(connection, query)]
