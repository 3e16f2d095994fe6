import pytest


def add_members(club):
    club.set_league(timezone="Europe/London")
    for at, name in enumerate(("Ann", "Bo", "Cy", "Di"), 1):
        club.add_players(name, email=f"{name.lower()}@example.org", phone=f"07700 90000{at}")


@pytest.fixture
def club(db, ready):
    """Ann, Bo, Cy and Di, each with an address and a number, and none with a link."""
    return ready(db, add_members)


@pytest.fixture
def mailed(club, inbox):
    """Gives the club a sender, and returns a function that takes its mail."""
    inbox.serve(club)
    return lambda **options: inbox.take(club, **options)
