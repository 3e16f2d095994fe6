from datetime import UTC, datetime

import pytest


@pytest.fixture
def start(empty, clock):
    """Starts a ladder of A to F in that order, at noon on 1 March."""
    clock.now = datetime(2026, 3, 1, 12, tzinfo=UTC)
    empty.add_players(*"ABCDEF")

    def started(name="Squash", **options):
        empty.add_competition(name, *"ABCDEF", kind="challenge", order="given", **options)
        return empty

    return started


@pytest.fixture
def club(start):
    return start()


@pytest.fixture
def draw(empty, clock):
    """Starts a tournament of one-letter players, seeded as given, at noon on 1 March."""
    clock.now = datetime(2026, 3, 1, 12, tzinfo=UTC)

    def drawn(kind, players="ABCD", name="T", **options):
        if new := sorted(set(players) - {row.player for row in empty.players()}):
            empty.add_players(*new)
        empty.add_competition(name, *players, kind=kind, order="given", **options)
        return empty

    return drawn
