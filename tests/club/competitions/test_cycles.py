"""The next round of a Swiss, and the next cycle of boxes."""

import pytest

from tests.observing import groups, pairings, play, points, signed_in
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def test_a_swiss_pairs_by_score_and_gives_each_bye_its_points(draw):
    club = draw("swiss", "ABCDE", bye_points=1)
    assert (pairings(club), points(club)["E"]) == ("AC DB", 1)
    play(club, "AC")
    with refused("results_outstanding", naming="board 2"):
        club.next_in_competition("T")
    play(club, "BD")
    assert club.next_in_competition("T").round == 2
    assert pairings(club, round=2) == "BA CE"
    assert [each.byes for each in club.tournament_overview().rounds] == [["E"], ["D"]]
    club.undo()
    assert (pairings(club), points(club)["D"]) == ("AC DB", 0)


def test_a_swiss_stops_after_its_rounds_and_repeats_a_game_if_it_must(draw):
    club = draw("swiss", "ABCD", rounds=1)
    play(club, "AC BD")
    with refused("already_done"):
        club.next_in_competition("T")
    club.set_competition("T", rounds=3)
    club.withdraw_entrant("T", "B")
    club.withdraw_entrant("T", "D")
    departure, repeat = club.next_in_competition("T").receipt.notices
    assert "departs from FIDE's rules" in departure
    assert repeat.startswith("A and C meet again in round 2")


def test_latecomers_leavers_and_absentees_in_a_swiss(draw, clock):
    club = draw("swiss", "ABCD", rounds=3)
    club.add_players("E")
    play(club, "AC")
    assert club.join_competition("T", "E").summary == "E joined T from round 2, as seed 5."
    club.withdraw_entrant("T", "D")
    club.mark_away("T", "C", until="2026-03-08")
    club.next_in_competition("T", on="2026-03-08")
    assert pairings(club, round=2) == "BA"
    club.join_competition("T", "D")
    assert points(club) == {"A": 3, "B": 3, "E": 3, "C": 0, "D": 0}


@pytest.fixture
def boxes(draw, clock):
    """Boxes of ABC and DEF, played so that C is to go down and F up."""
    club = draw("boxes", "ABCDEF", group_size=3, up=1, down=1)
    play(club, "FD3-0 AB3-0 BC3-0")
    clock.advance(days=29)
    return club


def test_the_next_cycle_promotes_relegates_and_keeps_the_rules(boxes):
    boxes.set_league(front_page="T")
    continued = boxes.next_in_competition("T", game_points=0)
    assert (continued.competition, continued.receipt.after) == ("T 2", "Up: F. Down: C.")
    assert groups(boxes, "T 2") == "BAF CDE"
    old, new = boxes.competitions()
    assert (str(old.closed), str(new.ends), new.is_front_page) == ("2026-03-30", "2026-04-27", True)
    play(boxes, "FA3-0")
    assert (points(boxes, "T 2")["F"], points(boxes)["F"]) == (2, 5)
    with refused("already_done"):
        boxes.next_in_competition("T")


def test_leavers_are_left_out_and_newcomers_seated_by_rating(boxes):
    boxes.add_players("N", rating=1900)
    boxes.add_players("O", rating=1000)
    for name in "NO":
        assert "in its next cycle" in boxes.join_competition("T", name).summary
    boxes.withdraw_entrant("T", "E")
    boxes.retire_player("A")
    assert groups(boxes) == "BAC FDE"
    boxes.next_in_competition("T", "April")
    assert groups(boxes, "April") == "BNF CDO"


@pytest.mark.parametrize(
    ("name", "after"),
    [
        ("2025/26", "2026/27"),
        ("Box 09", "Box 10"),
        ("1999-2000", "2000-2001"),
        ("November", "December"),
        ("Boxes May 2026", "Boxes June 2026"),
        ("December 2026", "January 2027"),
        ("Mayfair", "Mayfair 2"),
    ],
)
def test_a_cycles_name_counts_on(draw, name, after):
    assert draw("boxes", name=name).next_in_competition(name).competition == after


def test_a_late_result_reseats_the_next_cycle_until_those_who_move_have_played(boxes):
    boxes.next_in_competition("T")
    play(boxes, "AB")
    late = boxes.record("E", "F", score="3-0", on="2026-03-20")
    boxes.record("E", "D", score="3-0", on="2026-03-20")
    assert late.receipt.notices == []
    assert sorted(map(sorted, groups(boxes, "T 2").split())) == [[*"ABE"], [*"CDF"]]
    assert len(boxes.fixtures(competition="T 2")) == 6
    play(boxes, "EA")
    (notice,) = boxes.void_match(6).notices
    assert "would put F in box 1 and E in box 2. T 2 stays as it is" in notice
    assert "E" in groups(boxes, "T 2").split()[0]
    assert boxes.edit_match(1, note="Court 2").notices == []


def test_someone_changes_box_only_until_they_have_a_result(boxes):
    boxes.move_entrant("T", "E", to=1)
    assert pairings(boxes, side="E") == "AE BE CE"
    with refused("already_begun", "to"):
        boxes.move_entrant("T", "D", to=1)


def test_a_latecomer_to_a_season_under_way_gets_fixtures_without_days(draw):
    club = draw("round-robin", "ABC", every=7)
    play(club, "BC")
    before = club.fixtures()
    club.add_players("D")
    club.join_competition("T", "D", to=1)
    assert club.fixtures()[:3] == before
    assert [(row.date, row.round) for row in club.fixtures("D")] == [(None, None)] * 3


def test_a_swiss_lists_its_rounds_in_order_though_only_the_later_have_days(draw):
    club = draw("swiss")
    play(club, "AC")
    play(club, "BD")
    club.next_in_competition("T", on="2026-03-08")
    assert [row.round for row in club.fixtures(competition="T")] == [1, 1, 2, 2]


def test_notices_about_a_cycle_name_it(draw):
    club = draw("boxes", "ABCDEF", group_size=3)
    club.add_players("Zed Young")
    assert "move T 'Zed Young' --to N" in club.join_competition("T", "Zed Young").notices[0]
    assert "6 of the 6 fixtures of T had" in club.next_in_competition("T").receipt.notices[0]


def test_a_result_that_counts_by_itself_after_the_close_reseats_the_next_cycle(draw, clock):
    club = draw("boxes", "ABCD", group_size=2, up=1, down=1)
    play(club, "AB")
    signed_in(club, "D").report_result(["D", "C"], {})
    club.next_in_competition("T")
    clock.advance(days=4)
    assert sorted(groups(club, "T 2").split()[0]) == ["A", "D"]


def test_newcomers_without_a_rating_start_at_the_bottom_and_push_nobody_down(draw):
    club = draw("boxes", "ABCDEFGHIJKLMNOP", group_size=4, up=1, down=1)
    play(club, "AB AC BC EF EG FG IJ IK JK MN MO NO")
    club.add_players("Y", "Z")
    for name in "YZ":
        club.join_competition("T", name)
    club.next_in_competition("T", "U")
    assert groups(club, "U") == "ABCE DFGI HJKM LNO PYZ"


@pytest.mark.parametrize("on", [None, "2026-03-05"])
@pytest.mark.parametrize("way", ["replace", "join", "move"])
def test_a_leavers_place_is_filled_only_once(draw, clock, on, way):
    club = draw("boxes", "ABCDEFGH", group_size=4, up=1, down=1, on=on)
    club.add_players("Z")
    club.withdraw_entrant("T", "A", expunge=way == "move")
    if way == "replace":
        club.replace_entrant("T", "A", "Z")
    else:
        club.join_competition("T", "Z", to=1 if way == "join" else 2)
    if way == "move":
        club.move_entrant("T", "E", to=1)
    clock.advance(days=9)
    play(club, "BC BD CD FG")
    club.next_in_competition("T", "U")
    assert [len(box) for box in groups(club, "U").split()] == [4, 4]
