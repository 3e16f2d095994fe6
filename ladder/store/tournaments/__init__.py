"""Reading a tournament's facts from their tables, and writing its fixtures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from ladder.formats import facts
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import entrant_of
from ladder.formats.scoring import LeagueDefaults
from ladder.formats.tournament import Tournament
from ladder.store.bulk import tuples
from ladder.store.competitions import entrant_values, played_of, step_of
from ladder.store.journal import Journal
from ladder.store.matches import read_matches
from ladder.store.models import (
    Adjustment,
    Card,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Fixture,
    Match,
    Player,
    load,
)
from ladder.store.tournaments.cards import read_cards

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
    query = select(CompetitionStep).where(CompetitionStep.competition_id == competition.id)
    steps = [step_of(row, {}) for row in load(connection, query.order_by(CompetitionStep.seq))]
    if any(step.kind == "rules" and "scorecard" in (step.options or {}) for step in steps):
        results, rubbers = read_cards(connection, competition.id, last)
    else:
        results, rubbers = _read_results(connection, competition.id, last), {}
    tournament = StoredTournament(
        TOURNAMENT_FORMATS[competition.kind],
        league,
        _read_fixtures(connection, competition.id),
        results,
        _read_adjustments(connection, competition.id, last),
        rubbers=rubbers,
        name=competition.name,
        last_old_match=competition.last_old_match,
        has_old_closing=competition.has_old_closing,
        venues=_read_venues(connection),
        competition=competition,
    )
    tournament.apply(steps if last is None else _steps_as_of(tournament, steps, last))
    if last is not None and tournament.format.has_boards:
        _drop_later_rounds(tournament)
    return tournament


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


def _read_venues(connection: Connection) -> dict[int, str]:
    query = select(Player.id, Player.venue).where(Player.venue.is_not(None))
    return {player: venue for player, venue in tuples(connection, query) if venue}


def _read_fixtures(connection: Connection, competition_id: int) -> list[facts.Fixture]:
    query = (
        select(Fixture.first_id, Fixture.first_partner_id)
        .add_columns(Fixture.second_id, Fixture.second_partner_id, Fixture.timed, Fixture.note)
        .add_columns(Fixture.id, Fixture.group_number, Fixture.round, Fixture.slot)
        .add_columns(Fixture.home_side, Fixture.due, Fixture.is_arranged, Fixture.is_fixed)
        .where(Fixture.competition_id == competition_id)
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
    connection: Connection, competition_id: int, last: int | None
) -> list[facts.Played]:
    own = CompetitionMatch.competition_id == competition_id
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


def _fixture_values(fixture: facts.Fixture) -> dict[str, Any]:
    """Return a fixture as the values of its columns."""
    return {
        **entrant_values(fixture.sides[0], "first_id"),
        **entrant_values(fixture.sides[1], "second_id"),
        "group_number": fixture.group,
        "round": fixture.round,
        "slot": fixture.slot,
        "home_side": fixture.home,
        "due": fixture.due,
        "timed": fixture.timed,
        "note": fixture.note,
        "is_arranged": fixture.is_arranged,
        "is_fixed": fixture.is_fixed,
    }


def add_fixtures(journal: Journal, competition_id: int, fixtures: Sequence[facts.Fixture]) -> None:
    """Give new fixtures their numbers, and store them."""
    if fixtures:
        first = journal.take(Fixture.__tablename__, len(fixtures))
        ids = range(first, first + len(fixtures))
        rows = (
            (number, competition_id, *_fixture_values(fixture).values())
            for number, fixture in zip(ids, fixtures, strict=True)
        )
        journal.add_many(
            Fixture, ids, ["id", "competition_id", *_fixture_values(fixtures[0])], rows
        )


def change_fixture(journal: Journal, fixture: facts.Fixture) -> None:
    """Write a fixture over the stored one of the same number."""
    journal.change(Fixture, [fixture.id], **_fixture_values(fixture))


def remove_fixtures(journal: Journal, competition_id: int, ids: set[int]) -> None:
    """Delete fixtures and their walkovers. A match that one had becomes a friendly."""
    for table, key in (
        (CompetitionMatch, CompetitionMatch.match_id),
        (CompetitionStep, CompetitionStep.id),
    ):
        query = select(key, table.fixture_id).where(table.competition_id == competition_id)
        rows = journal.connection.execute(query) if ids else ()
        journal.remove(table, [row_id for row_id, fixture in rows if fixture in ids])
    cards = select(Card.id, Card.fixture_id).join(Fixture).filter_by(competition_id=competition_id)
    rows = journal.connection.execute(cards) if ids else ()
    journal.remove(Card, [card for card, fixture in rows if fixture in ids])
    journal.remove(Fixture, ids)
