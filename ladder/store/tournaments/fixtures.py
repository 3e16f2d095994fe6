"""Writing a tournament's fixtures."""

from collections.abc import Sequence

from sqlalchemy import select

from ladder.formats import facts
from ladder.store.competitions import entrant_values
from ladder.store.journal import Journal
from ladder.store.models import Card, CompetitionMatch, CompetitionStep, Fixture, JsonObject


def _fixture_values(fixture: facts.Fixture) -> JsonObject:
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
