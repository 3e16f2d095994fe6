"""Which fixture a result fills."""

import pytest

from ladder import WhichFixtureError
from tests.observing import pairings, play, points, signed_in
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def filled(club, *sides, **details):
    return club.match(club.record(*sides, **details).match).fixture


def test_a_result_takes_the_earlier_fixture_and_its_home_side(draw):
    club = draw("round-robin", "AB", meetings=2)
    club.set_rules(home_advantage=100)
    recorded = club.record("B", "A", score="2-0")
    assert recorded.receipt.summary.endswith("fixture 1 in T. B gets 3 points and A 0.")
    assert (club.matches()[0].home_side, club.fixtures()[0].score) == (2, "0-2")
    assert filled(club, "A", "B") == 2
    with refused("missing", "home"):
        club.record("A", "B")
    with refused("no_open_fixture", "competition", naming=["fixture 2", "match 2"]):
        club.record("A", "B", competition="T")


@pytest.mark.parametrize(
    ("details", "fixture"),
    [({"home": "B"}, 2), ({"fixture": 2}, 2), ({"neutral": True}, 1), ({"friendly": True}, None)],
)
def test_what_is_said_tells_fixtures_apart(draw, details, fixture):
    assert filled(draw("round-robin", "AB", meetings=2), "A", "B", **details) == fixture


def test_the_only_open_fixture_is_filled_however_late(draw, clock):
    club = draw("round-robin", "AB", every=7)
    clock.advance(days=400)
    assert filled(club, "B", "A") == 1


def test_the_only_open_fixture_is_asked_about_if_it_is_over_14_days_ahead(draw, clock):
    club = draw("round-robin", "AB", meetings=2, every=60)
    play(club, "AB")
    clock.advance(days=45)
    with refused("missing", "fixture", WhichFixtureError, naming=["--fixture 2", "--friendly"]):
        club.record("A", "B")
    assert "fixture 2" in club.record("A", "B", competition="T", dry_run=True).receipt.summary
    clock.advance(days=1)
    assert filled(club, "A", "B") == 2


def test_of_several_fixtures_only_the_day_or_the_home_side_decides(draw, clock):
    club = draw("round-robin", "AB", meetings=2, every=49)
    clock.advance(days=40)
    with refused("missing", "fixture", naming=["fixture 1", "fixture 2"]) as caught:
        club.record("A", "B")
    assert caught.value.fixtures[1] == "T, round 1, 2026-03-01, A at home"
    assert filled(club, "B", "A", home="A") == 1
    club.undo()
    assert filled(club, "B", "A", on="2026-03-01") == 1
    club.undo()
    with refused("missing", "fixture"):  # The day says one, and the home side the other.
        club.record("A", "B", on="2026-03-01", home="B")


def test_after_the_last_day_a_result_fills_its_fixture_but_a_players_waits(draw, clock):
    club = draw("boxes", "ABC")
    clock.advance(days=29)
    assert pairings(club, overdue=True) == "AB AC BC"
    assert filled(club, "A", "B") == 1
    signed_in(club, "B").report_result(["B", "C"], {})
    clock.advance(days=10)
    assert club.fixture(3).status == "waiting"
    club.confirm_match(2)
    assert pairings(club, overdue=True) == "AC"


def test_two_competitions_with_a_fixture_are_asked_about(draw):
    draw("boxes", "AB")
    club = draw("knockout", "AB", name="Cup")
    with refused("missing", "competition", naming=["T and Cup", "--in"]):
        club.record("A", "B")
    assert (filled(club, "A", "B", competition="cup"), filled(club, "A", "B")) == (2, 1)


@pytest.mark.parametrize(
    ("sides", "details", "code"),
    [
        ("AC", {"competition": "T"}, "no_open_fixture"),
        ("AZ", {"competition": "T"}, "not_an_entrant"),
        ("ABC", {"competition": "T"}, "bad_sides"),
        ("AB", {"fixture": 2}, "no_open_fixture"),
        ("AB", {"fixture": 99}, "not_found"),
        ("AB", {"fixture": 1, "friendly": True}, "conflicting_options"),
        ("AB", {"competition": "T", "on": "2026-02-28"}, "outside_dates"),
    ],
)
def test_a_result_with_no_fixture_is_refused(draw, sides, details, code):
    club = draw("boxes", group_size=2)
    club.add_players("Z")
    with refused(code):
        club.record(*sides, **details)
    assert club.matches() == []


def test_a_void_match_opens_its_fixture_and_comes_back_as_a_friendly_if_that_is_taken(draw):
    club = draw("boxes", "AB")
    play(club, "AB3-0")
    voided = club.void_match(1)
    play(club, "BA3-0")
    with refused("in_use"):
        club.undo(voided.entry)
    assert "is now a friendly" in club.restore_match(1).notices[0]
    assert points(club) == {"B": 5, "A": 1}


def test_a_corrected_opponent_moves_the_result_to_that_fixture_and_its_venue(draw):
    club = draw("round-robin")
    play(club, "AD1-0")
    club.edit_match(1, "A", "C")
    assert [(row.side1, row.side2) for row in club.fixtures() if row.match] == [("C", "A")]
    assert club.matches()[0].home_side == 2


def test_a_players_result_waits_even_if_lost_and_only_its_players_see_that(draw):
    club = draw("boxes", "ABC")
    signed_in(club, "B").report_result(["A", "B"], {"score": "3-2"})
    seen = [each.fixture(1).status for each in (signed_in(club, "A"), club.for_visitor(None))]
    assert (seen, points(club)["B"]) == (["waiting", "open"], 0)
    signed_in(club, "A").confirm_match(1)
    assert points(club) == {"A": 5, "B": 3, "C": 0}


def test_the_organisers_record_of_a_waiting_result_keeps_its_fixture_and_venue(draw):
    club = draw("round-robin", "AB", meetings=2)
    club.set_rules(home_advantage=100)
    signed_in(club, "B").report_result(["B", "A"], {})
    club.record("B", "A", competition="T")
    assert [row.match for row in club.fixtures()] == [1, None]
    assert [row.home_side for row in club.matches()] == [2]


def test_a_fixture_is_postponed_and_changes_venue(draw):
    club = draw("round-robin", "AB", every=7)
    receipt = club.edit_fixture(1, on="2026-03-04 19:30", home="B", note="Court 2")
    assert receipt.before == "A v B, 2026-03-01, A at home"
    assert receipt.after == 'B v A, 2026-03-04 19:30, B at home, note "Court 2"'
    assert club.for_visitor(None).fixture(1).note is None
    assert club.edit_fixture(1, on="none", neutral=True, note="").after == "A v B, no day"
    with refused("dates_out_of_order", "on"):
        club.edit_fixture(1, on="2026-02-01")


def test_a_second_result_for_a_fixture_is_said_to_be_a_friendly(draw):
    club = draw("boxes")
    club.record("A", "B", score="3-1")
    (notice,) = club.record("B", "A", score="3-1").receipt.notices
    assert "It is a friendly, as their fixture in T has match 1 as its result." in notice
    assert "`ladder match edit 1 B A --score 3-1`" in notice
    assert "`ladder match edit 1 A B --draw`" in club.record("A=B").receipt.notices[0]
    assert club.record("B", "A", friendly=True).receipt.notices == []


def test_a_result_for_an_awarded_fixture_is_said_to_be_a_friendly(draw):
    club = draw("boxes")
    club.award_fixture(1, "A")
    (notice,) = club.record("B", "A").receipt.notices
    assert "their fixture in T was awarded." in notice
    assert "fixture reopen 1" in notice


def test_a_result_that_misses_an_open_table_says_how_to_count_it(draw, clock):
    club = draw("table")
    (notice,) = club.record("A", "B", "C").receipt.notices
    assert "earns no points in T." in notice
    assert "match edit 1 --in T" in notice
    assert club.record("A", "D", on="2026-02-01").receipt.notices == []


def test_a_home_side_other_than_the_fixtures_is_pointed_out(draw):
    club = draw("round-robin")
    first, second = club.fixtures(round=1)
    swapped = club.record(first.side1, first.side2, home=first.side2).receipt.summary
    assert swapped.endswith(f"It has {first.side2} at home, though the fixture has {first.side1}.")
    assert "though" not in club.record(second.side1, second.side2).receipt.summary


@pytest.fixture
def season(draw):
    club = draw("round-robin", "PQ", "Season", meetings=2, every=21)
    club.set_rules(home_advantage=100, since="2026-01-01")
    return club


def test_a_second_result_is_not_taken_for_the_return_fixture(season):
    season.record("P", "Q", score="1-2")
    with refused("missing", "fixture", naming="fixture 2"):
        season.record("P", "Q", score="2-1")
    assert filled(season, "P", "Q", score="2-2", neutral=True, friendly=True) is None


@pytest.mark.parametrize("where", [{}, {"competition": "Season"}])
def test_a_fixtures_very_result_is_taken_again_only_as_another_match(season, where):
    season.record("P", "Q", score="1-2")
    with refused("same_match", "another", naming=["Match 1", "Q beat P 2-1"]):
        season.record("Q", "P", score="2-1", **where)
    assert len(season.matches()) == 1
    assert filled(season, "Q", "P", score="2-1", competition="Season", another=True) == 2


def test_another_score_for_that_days_win_is_asked_about_even_in_the_next_cycle(draw):
    club = draw("boxes")
    club.record("A", "B", score="3-1")
    club.next_in_competition("T")
    with refused("same_match", "another", naming="`ladder match edit 1 A B --score 3-2`"):
        club.record("B", "A", score="2-3")
    assert len(club.matches()) == 1
    assert filled(club, "B", "A", score="2-3", competition="T 2") is not None


def test_a_result_from_just_before_the_start_says_how_to_count_it(season):
    match, _, receipt = season.record("P", "Q", neutral=True, on="2026-02-26")
    assert receipt.notices == [
        "It is a friendly, as Season started later, on 2026-03-01. To count it there, run "
        "`ladder competition set Season --starts 2026-02-26`, and then "
        f"`ladder match edit {match} --in Season`."
    ]
    assert season.record("P", "Q", neutral=True, on="2026-02-01").receipt.notices == []


def test_a_second_row_for_one_cup_tie_is_told_of_the_first(draw, tmp_path):
    club, sheet = draw("knockout", on="2026-02-01"), tmp_path / "cup.csv"
    sheet.write_text("date,winner,loser\n2026-02-02,A,D\n2026-02-03,D,A\n")
    with refused("bad_rows", naming=["Line 3", "fixture 1"], saying="earlier row"):
        club.import_results(sheet, competition="T")
