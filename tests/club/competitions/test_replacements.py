"""Giving a leaver's fixtures to a newcomer, and swapping entrants in an open competition."""

import pytest

from tests.observing import groups, order, pairings, play, points
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


@pytest.fixture
def draw(draw, empty):
    empty.add_players("Y", "Z")
    return draw


@pytest.mark.parametrize("has_withdrawn", [False, True])
def test_a_newcomer_gets_the_unplayed_fixtures_with_their_days_and_home_sides(draw, has_withdrawn):
    club = draw("round-robin", meetings=2, every=7)
    play(club, "AD")
    theirs = club.fixtures("A", to_play=True)
    if has_withdrawn:
        club.withdraw_entrant("T", "A")
    assert club.replace_entrant("T", "A", "Z").summary.endswith("with 5 fixtures.")
    assert [(row.fixture, row.date, row.side1 == "Z") for row in club.fixtures("Z")] == [
        (row.fixture, row.date, row.side1 == "A") for row in theirs
    ]
    assert (points(club)["A"], points(club)["Z"]) == (3, 0)
    club.join_competition("T", "Y", to=1)
    assert len(club.fixtures("Z")) == 7  # The two against Y, and none that A had played.


@pytest.mark.parametrize("kind", ["boxes", "round-robin", "knockout", "swiss"])
def test_a_leaver_who_never_played_leaves_no_trace(draw, kind):
    club = draw(kind)
    before = pairings(club)
    club.withdraw_entrant("T", "B")
    club.replace_entrant("T", "B", "Z")
    assert (pairings(club), sorted(groups(club))) == (before.replace("B", "Z"), [*"ACDZ"])


@pytest.mark.parametrize("kind", ["boxes", "round-robin", "knockout", "swiss"])
def test_a_fixture_is_the_leavers_exactly_while_they_have_its_result(draw, clock, kind):
    club = draw(kind)
    row = club.fixtures("A")[0]
    rival = row.side2 if row.side1 == "A" else row.side1
    clock.advance(days=2)
    club.replace_entrant("T", "A", "Z")
    clock.advance(days=1)
    assert club.match(club.record("A", rival).match).fixture is None
    late = club.record("A", rival, on="2026-03-02").match
    assert club.fixture(row.fixture) == row._replace(match=late, status="played", winner="A")
    assert "A" in groups(club)
    club.void_match(late)
    assert club.fixture(row.fixture).is_to_play
    assert ("A" in groups(club), "A" in pairings(club)) == (False, False)
    with refused("already_an_entrant", naming="Z"):
        club.join_competition("T", "A")


def test_a_leavers_voided_result_passes_its_fixture_on(draw):
    club = draw("round-robin")
    play(club, "AD")
    club.replace_entrant("T", "A", "Z")
    club.void_match(1)
    play(club, "ZD")
    assert (points(club)["Z"], len(club.fixtures("Z"))) == (3, 3)


def test_in_a_cup_the_newcomer_goes_on_from_where_the_leaver_had_come(draw):
    club = draw("knockout", "ABCDEFGH")
    club.withdraw_entrant("T", "H")
    play(club, "DE AD")
    assert club.replace_entrant("T", "A", "Z").summary.endswith("with 1 fixture.")
    club.replace_entrant("T", "Z", "Y")
    assert pairings(club, round=1).startswith("AH")
    assert (pairings(club, round=2), pairings(club, round=3)) == ("AD ??", "Y?")
    play(club, "BG CF BC YB")
    assert club.tournament_overview().bracket.winner == "Y"


def test_in_a_swiss_only_the_present_round_is_handed_over(draw):
    club = draw("swiss", rounds=2)
    play(club, "AC BD")
    with refused("no_open_fixture", naming="competition join"):
        club.replace_entrant("T", "A", "Z")
    club.next_in_competition("T")
    club.replace_entrant("T", "A", "Z")
    assert (pairings(club, round=1), pairings(club, round=2)[:2]) == ("AC DB", "BZ")


@pytest.mark.parametrize(
    ("kind", "new", "code"),
    [
        ("boxes", "B", "already_an_entrant"),
        ("boxes", "A", "already_an_entrant"),
        ("boxes", "Y+Z", "bad_sides"),
        ("challenge", "Z", "not_applicable"),
        ("table", "Z", "not_applicable"),
    ],
)
def test_a_replacement_that_cannot_be_is_refused(draw, kind, new, code):
    with refused(code):
        draw(kind).replace_entrant("T", "A", new)


def test_two_swap_places_in_an_open_competition_until_one_has_played(draw):
    club = draw("challenge", name="L")
    club.swap_entrants("L", "D", "B")
    club.swap_entrants("L", "A", "C")
    draw("knockout", name="Cup").swap_entrants("Cup", "D", "B")
    draw("boxes", group_size=2).swap_entrants("T", "A", "D")
    assert (order(club), groups(club, "Cup"), groups(club)) == ("CDAB", "ADCB", "BD AC")
    play(club, "BD", competition="T")
    with refused("already_begun"):
        club.swap_entrants("T", "A", "D")


def test_a_walkover_stands_once_its_winner_has_played_on(draw):
    club = draw("knockout")
    club.withdraw_entrant("T", "D")
    play(club, "BC AB")
    with refused("no_open_fixture"):
        club.replace_entrant("T", "D", "Z")


def test_a_pairs_deduction_does_not_pass_to_a_players_next_pair(empty):
    empty.add_players(*"ABCDE")
    empty.add_competition("T", "A+B", "C+D", kind="round-robin", meetings=2)
    empty.record("A+B", "C+D")
    assert "A + B loses 2 points" in empty.deduct_points("T", "A+B", 2).summary
    empty.replace_entrant("T", "A+B", "A+E")
    empty.deduct_points("T", "A+E", 5)
    empty.deduct_points("T", "A+B", 0.5)
    assert points(empty) == {"A + B": 0.5, "C + D": 0, "A + E": -5}
    assert [row.player for row in empty.tournament_overview().adjustments] == [
        *["A + B", "A + E"],
        "A + B",
    ]
