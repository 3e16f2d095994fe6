"""Undoing, merging and correcting in tournaments."""

import pytest

from tests.refusals import refused


@pytest.fixture
def club(empty):
    empty.add_players(*"ABCDEFGH")
    return empty


def add(club, kind, sides="ABCD", **options):
    club.add_competition("T", *sides, kind=kind, order="given", on="2026-06-01", **options)


def groups(club, name="T", **filters):
    views = club.tournament_overview(name, **filters).groups
    return ["".join(sorted(row.player for row in each.rows)) for each in views]


def pairs(club, name):
    return sorted("".join(sorted(row.side1 + row.side2)) for row in club.fixtures(competition=name))


@pytest.fixture
def cycled(club):
    """Two boxes, from which C has gone up by match 2 and B down."""
    add(club, "boxes", group_size=2)
    club.record("A", "B", on="2026-06-02")
    club.record("C", "D", on="2026-06-02")
    club.close_competition("T")
    club.next_in_competition("T", "U")
    assert groups(club, "U") == ["AC", "BD"]
    return club


@pytest.mark.parametrize("day", ["2026-05-01", "2026-06-02"])
def test_a_cup_can_be_seen_as_of_a_day_before_its_sides_joined(club, day):
    add(club, "knockout", "ABC")
    club.join_competition("T", "D")
    ties = club.tournament_overview("T", as_of=day).bracket.rounds["Semi-final"]
    assert [side.name for tie in ties for side in tie.sides] == list("ADBC")


def test_a_result_from_before_a_move_counts_in_the_new_group_as_of_its_day(club):
    add(club, "boxes", "ABCDEF", group_size=3)
    club.move_entrant("T", "C", to=2)
    club.join_competition("T", "G", to=2)
    club.record("C", "G", on="2026-06-02")
    assert groups(club, as_of="2026-06-02") == ["AB", "CDEFG"]


def test_coming_back_keeps_a_result_against_someone_who_is_taken_out(club):
    add(club, "boxes")
    club.record("A", "B")
    club.withdraw_entrant("T", "A")
    club.withdraw_entrant("T", "B", expunge=True)
    club.join_competition("T", "A")
    club.join_competition("T", "B")
    assert [row.match for row in club.fixtures("A")] == [1, None, None]


def test_a_join_cannot_be_redone_against_someone_who_has_been_merged_away(club):
    add(club, "boxes")
    club.join_competition("T", "E")
    undone = club.undo().entry
    later = club.merge_players("A", "F")
    with refused("in_use", naming=later.summary):
        club.undo(undone)


def test_a_join_cannot_be_redone_once_a_merge_has_given_that_player_a_seat(club):
    add(club, "swiss")
    club.record("A", "C")
    club.join_competition("T", "E")
    undone = club.undo().entry
    later = club.merge_players("B", "E")
    with refused("in_use", naming=later.summary):
        club.undo(undone)


def test_a_merge_cannot_be_undone_once_others_are_drawn_against_the_one_who_stayed(club):
    add(club, "boxes")
    merged = club.merge_players("A", "F").entry
    later = club.join_competition("T", "E")
    with refused("in_use", naming=later.summary):
        club.undo(merged)


def test_a_merge_cannot_be_undone_once_the_one_who_stayed_has_played_a_later_tie(club):
    add(club, "knockout")
    club.record("A", "D")
    club.record("B", "C")
    merged = club.merge_players("A", "F").entry
    later = club.record("F", "B").receipt
    with refused("in_use", naming=later.summary):
        club.undo(merged)


def test_a_void_tournament_cannot_come_back_with_a_player_drawn_against_themselves(club):
    add(club, "boxes")
    voided = club.void_competition("T").entry
    later = club.merge_players("A", "B")
    with refused("in_use", naming=later.summary):
        club.undo(voided)


def test_a_tie_for_third_place_fits_a_bracket_that_has_lost_an_entrant(club):
    add(club, "knockout", "ABCDE")
    club.merge_players("E", "D")
    club.set_competition("T", third_place=True)
    assert [row.stage for row in club.fixtures()][1:] == [
        *("Semi-final", "Semi-final", "Final", "Third place")
    ]


def test_a_swiss_in_its_second_round_is_not_drawn_again(club):
    add(club, "swiss", "ABCDEF")
    for name in "ABC":
        club.withdraw_entrant("T", name)
    club.next_in_competition("T")
    with refused("already_begun", "every"):
        club.set_competition("T", every=7)


@pytest.mark.parametrize("take_back", ["undo", "void"])
def test_a_cycle_that_comes_back_follows_the_corrections_made_meanwhile(cycled, take_back):
    gone = cycled.undo() if take_back == "undo" else cycled.void_competition("U")
    cycled.edit_match(2, "D", "C")
    cycled.undo(gone.entry)
    assert (groups(cycled, "U"), pairs(cycled, "U")) == (["AD", "BC"], ["AD", "BC"])


def test_a_correction_reseats_someone_who_has_left_and_come_back(cycled):
    cycled.withdraw_entrant("U", "C")
    cycled.join_competition("U", "C")
    cycled.edit_match(2, "D", "C")
    assert (groups(cycled, "U"), pairs(cycled, "U")) == (["AD", "BC"], ["AD", "BC"])


def test_a_correction_reseats_nobody_once_one_who_would_move_has_played(cycled):
    cycled.record("A", "C")
    assert "U stays as it is" in cycled.edit_match(2, "D", "C").notices[0]
    assert groups(cycled, "U") == ["AC", "BD"]


def test_an_absence_from_a_swiss_can_be_undone_and_redone(club):
    add(club, "swiss", "ABC")
    club.record("A", "B")
    club.mark_away("T", "C", until="2026-07-01")
    undone = club.undo().entry
    assert club.next_in_competition("T", dry_run=True).receipt.notices == []
    club.undo(undone)
    club.next_in_competition("T")
    assert [row.result for row in club.pairings("T").boards] == [None, "not paired"]


def test_a_swiss_that_a_merge_leaves_without_a_fixture_refuses_a_next_round(club):
    add(club, "swiss", "AB", every=7)
    club.merge_players("A", "B")
    with refused("too_few"):
        club.next_in_competition("T")
