import pytest

from ladder import Club
from tests.refusals import refused


@pytest.fixture
def club(clock):
    club = Club.create("ladder.db", timezone="UTC", clock=clock)
    club.add_players(
        "Zoë", "Íñigo Peña", "Ivy", "Ian", "Łukasz", "Øyvind", "Joanna", "Ann", "Annie"
    )
    return club


def found(club, text):
    return [row.player for row in club.find_players(text)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("INIGO", ["Íñigo Peña"]),
        ("pena ini", ["Íñigo Peña"]),
        ("luk", ["Łukasz"]),
        ("oyv", ["Øyvind"]),
        ("ann", ["Ann", "Annie", "Joanna"]),
        ("lukash", ["Łukasz"]),
        ("%", []),
        ("\x00", []),
    ],
)
def test_a_search_ignores_case_and_accents_and_puts_the_best_fit_first(club, text, names):
    assert found(club, text) == names


def test_names_are_listed_as_if_they_had_no_accents(club):
    order = ["Ann", "Annie", "Ian", "Íñigo Peña", "Ivy", "Joanna", "Łukasz", "Øyvind", "Zoë"]
    assert found(club, "") == [row.player for row in club.players()] == order


def test_the_list_of_players_can_be_narrowed_to_present_names(club):
    club.merge_players("Annie", "Ann")
    rows = club.players(["Zoë", "Annie", "Ann", "ivy", "\0", "\ud800"])
    assert [(row.player, row.former_names) for row in rows] == [("Ann", "Annie"), ("Zoë", None)]
    assert club.players([]) == []


def test_a_renamed_or_merged_player_is_found_once_under_their_present_name(club):
    club.rename_player("Ivy", "Hazel O'Neill")
    club.merge_players("Annie", "Ann")
    assert club.find_players("ivy") == [("Hazel O'Neill", "Ivy", False)]
    assert found(club, "oneill") == ["Hazel O'Neill"]
    assert club.find_players("ann") == [("Ann", None, False), ("Joanna", None, False)]
    assert [club.present_name(each) for each in ("annie", "Nobody")] == ["Ann", None]


def test_a_player_is_ranked_by_whichever_of_their_names_fits_best(club):
    club.rename_player("Ann", "Suzanne")
    assert club.find_players("ann")[:2] == [("Suzanne", "Ann", False), ("Annie", None, False)]


def test_matches_against_an_opponent_leave_out_those_as_partners(club):
    club.record("Ann+Ian", "Ivy+Zoë")
    club.record("Ian", "Ann")
    club.record("Ann", "Ivy")
    assert [row.match for row in club.matches("Ann", vs="Ian")] == [2]
    assert [row.match for row in club.matches("Ann", vs="Ivy")] == [1, 3]
    for player, code in ((None, "conflicting_options"), ("Ann", "repeated")):
        with refused(code, "vs"):
            club.matches(player, vs="Ann")
