"""Which tournaments are read for a player."""

import pytest

EVERY = ["Pairs", "Singles", "Squads", "Open"]


@pytest.fixture
def club(club):
    club.add_competition("Pairs", "A+B", "C+D", kind="knockout")
    club.add_competition("Singles", "A", "E", kind="round-robin")
    club.add_squad("Crown", "B")
    club.add_squad("Anchor", "E")
    club.add_competition("Squads", "Crown", "Anchor", kind="round-robin", scorecard="1s")
    club.add_competition("Open", "C", kind="table")
    return club


@pytest.mark.parametrize(
    ("player", "entered"),
    [
        ("A", ["Pairs", "Singles"]),
        ("B", ["Pairs", "Squads"]),
        ("Crown", ["Squads"]),
        ("F", []),
        ("An organiser who does not play", []),
    ],
)
def test_a_player_is_found_alone_in_a_pair_or_in_a_squad(club, player, entered):
    assert club.shortlist(player, EVERY, to_play=True) == entered
    assert club.shortlist(player, EVERY) == [*entered, "Open"]


def test_a_tournament_has_nothing_to_play_only_while_its_matches_count(club):
    (card,) = club.fixtures(competition="Squads")
    club.record("A", "E", competition="Singles")
    club.score_fixture(card.fixture, rubbers=["B beat E"])
    assert club.shortlist("E", EVERY, to_play=True) == []
    assert club.fixtures("E", to_play=True) == []
    assert len(club.fixtures("E")) == 2
    club.void_match(1)
    club.void_match(2)
    assert club.shortlist("E", EVERY, to_play=True) == ["Singles", "Squads"]
    assert {row.competition for row in club.fixtures("E", to_play=True)} == {"Singles", "Squads"}
