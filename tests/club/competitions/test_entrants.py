"""Who is on a ladder, and what moves them apart from results."""

import pytest

from tests.observing import order
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def test_everyone_who_has_not_retired_enters_by_rating(empty):
    for name, rating in (("A", 1400), ("B", 1600), ("C", 1700), ("D", 1500)):
        empty.add_players(name, rating=rating)
    empty.retire_player("C")
    empty.add_competition("Squash", kind="challenge")
    assert order(empty) == "BDA"


@pytest.mark.parametrize(
    ("name", "sides", "code"),
    [
        ("New", ["A"], "too_few"),
        ("New", ["A", "a"], "already_an_entrant"),
        ("New", ["A+B", "B+C"], "already_an_entrant"),
        ("New", ["A+B", "C"], "bad_sides"),
        ("New", ["A+B+C", "D"], "bad_sides"),
        ("squash", [], "name_taken"),
        ("Ratings", [], "bad_text"),
    ],
)
def test_a_ladder_that_cannot_be_is_refused(club, name, sides, code):
    with refused(code):
        club.add_competition(name, *sides, kind="challenge")
    assert len(club.competitions()) == 1


def test_newcomers_join_and_leavers_close_up(club):
    club.add_players("G", "H")
    club.join_competition("Squash", "G")
    club.join_competition("Squash", "H", to=2)
    club.issue_challenge("C", "B")
    assert club.withdraw_entrant("Squash", "B").notices == [
        "The rules cancel challenge 1: a side has left."
    ]
    assert (order(club), club.challenges()[0].status) == ("AHCDEFG", "cancelled")
    with refused("out_of_range", "to"):
        club.join_competition("Squash", "B", to=9)
    with refused("already_an_entrant"):
        club.join_competition("Squash", "A")


def test_a_joining_cannot_be_undone_from_under_a_challenge(club):
    club.add_players("G")
    joined = club.join_competition("Squash", "G")
    club.issue_challenge("G", "F")
    with refused("in_use"):
        club.undo(joined.entry)


def test_a_player_who_retires_leaves_and_does_not_get_their_place_back(club):
    club.retire_player("B")
    club.undo()
    assert order(club) == "ABCDEF"
    club.retire_player("B")
    club.reinstate_player("B")
    assert order(club) == "ACDEF"


def test_merged_players_have_one_place(club):
    club.issue_challenge("F", "B")
    club.merge_players("F", "B")
    assert (order(club), club.challenges()[0].status) == ("ABCDE", "cancelled")
    club.withdraw_entrant("Squash", "B")
    assert order(club) == "ACDE"
    club.undo()
    club.undo()
    assert (order(club), club.challenges()[0].status) == ("ABCDEF", "open")


def test_withdrawing_a_double_before_the_merge_keeps_the_player(club):
    club.withdraw_entrant("Squash", "F")
    club.merge_players("F", "B")
    assert order(club) == "ABCDE"


def test_pairs_climb_together_and_go_by_either_name(club):
    club.add_competition("Doubles", "A+B", "C+D", "E+F", kind="challenge", order="given")
    with refused("missing", "competition", naming="--in NAME"):
        club.issue_challenge("E", "B")
    club.issue_challenge("F", "B+A", competition="Doubles")
    with refused("bad_sides"):
        club.record("E", "A", competition="Doubles")
    club.record("F+E", "A+B")
    assert [row.player for row in club.positions("Doubles")] == ["E + F", "A + B", "C + D"]
    assert order(club, "Squash") == "ABCDEF"
    with refused("cannot_merge", naming=["Doubles", "competition withdraw"]):
        club.merge_players("C", "A")
    with refused("cannot_merge", naming="Doubles", saying="a pair"):
        club.merge_players("C", "D")


def test_going_away_cancels_a_challenge_and_ends_by_itself(club, clock):
    club.issue_challenge("E", "B")
    club.mark_away("Squash", "B", until="2026-03-10")
    clock.advance(days=9)
    assert (order(club), club.challenges()[0].status) == ("ABCDEF", "cancelled")
    for sides in ("EB", "BA"):
        with refused("cannot_challenge", "defender", naming="2026-03-10", saying="B is away"):
            club.issue_challenge(*sides)
    assert (
        club.mark_away("Squash", "B", until="yesterday", dry_run=True).summary
        == "B is back in Squash."
    )
    clock.advance(days=1)
    club.issue_challenge("E", "B")


def keep_playing(club, *pairs):
    for pair in pairs:
        club.record(*pair, draw=True, competition="Squash")


def test_an_idle_side_drops_after_each_stretch_but_the_first_never(start, clock):
    club = start(idle_days=10)
    for days, after in ((10, "ABCDEF"), (1, "ACDBEF"), (9, "ACDBEF"), (1, "ACDEFB")):
        clock.advance(days=days)
        keep_playing(club, "CD", "EF")
        assert order(club) == after


def test_idle_neighbours_keep_their_order_and_nobody_away_drops(start, clock):
    club = start(idle_days=10)
    club.mark_away("Squash", "D", until="2026-03-20")
    clock.advance(days=5)
    keep_playing(club, "AE")
    clock.advance(days=6)
    assert order(club) == "ADEBCF"


def test_a_challenge_holds_off_a_drop_but_cancelling_it_does_not_reset_the_count(start, clock):
    club = start(idle_days=10)
    clock.advance(days=9)
    keep_playing(club, "CD", "EF")
    club.issue_challenge("B", "A")
    clock.advance(days=3)
    assert order(club) == "ABCDEF"
    club.cancel_challenge(1)
    assert order(club) == "ACDBEF"


def test_idleness_counts_from_when_the_rule_came(club, clock):
    clock.advance(days=100)
    keep_playing(club, "EF")
    club.set_competition("Squash", idle_days=10)
    clock.advance(days=10)
    assert order(club) == "ABCDEF"


def test_a_closed_ladder_stays_as_it_was_and_a_void_one_is_gone(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=1)
    club.close_competition("Squash")
    clock.advance(days=10)
    assert (order(club), club.challenges()[0].status) == ("ABCDEF", "cancelled")
    with refused("closed"):
        club.issue_challenge("F", "E")
    club.record("E", "B", on="2026-03-01")
    assert order(club) == "AEBCDF"
    club.set_league(front_page="squash")
    assert club.front_page() == "Squash"
    club.void_competition("Squash")
    assert (club.competitions(), club.challenges(), club.front_page()) == ([], [], None)
    assert len(club.matches()) == 1


def test_an_earlier_day_of_joining_does_not_bring_back_someone_who_left(club, clock):
    club.add_players("G")
    clock.advance(days=10)
    club.join_competition("Squash", "G", on="2026-03-05")
    club.withdraw_entrant("Squash", "G")
    club.join_competition("Squash", "G", on="2026-03-02")
    assert (order(club, as_of="2026-03-03"), order(club)) == ("ABCDEFG", "ABCDEF")
    club.undo()
    assert [order(club, as_of=f"2026-03-0{day}") for day in (3, 5)] == ["ABCDEF", "ABCDEFG"]


def test_a_challenge_that_leaving_cancelled_takes_no_later_result(club):
    club.issue_challenge("E", "B")
    club.withdraw_entrant("Squash", "E")
    club.join_competition("Squash", "E")
    club.record("E", "B")
    assert (order(club), club.challenges()[0].status) == ("ABCDFE", "cancelled")


@pytest.mark.parametrize("is_redo", [False, True])
def test_no_undo_or_redo_puts_a_player_in_two_pairs(club, is_redo):
    club.add_players("G")
    club.add_competition("Doubles", "A+B", "C+D", kind="challenge", order="given")
    club.join_competition("Doubles", "E+F")
    left = club.undo() if is_redo else club.withdraw_entrant("Doubles", "E+F")
    club.join_competition("Doubles", "E+G")
    with refused("in_use"):
        club.undo(left.entry)
    assert [row.player for row in club.positions("Doubles")] == ["A + B", "C + D", "E + G"]


@pytest.mark.parametrize("kind", ["challenge", "boxes"])
def test_an_unknown_entrant_is_refused_with_the_way_to_add_them(draw, kind):
    club = draw(kind)
    with refused("unknown_player", naming="--add"):
        club.join_competition("T", "Zed")
    with refused("unknown_player", naming="player add"):
        club.add_competition("U", "A", "Zed", kind=kind)
