import pytest

from tests.observing import pairings, play
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def ranks(club):
    return [(row.rank, row.player) for row in club.competition_table()]


def test_winners_go_on_to_the_final_and_losers_to_the_tie_for_third(draw):
    club = draw("knockout", "ABCDE", third_place=True)
    assert pairings(club) == "DE A? BC ?? ??"
    assert club.record("E", "D").receipt.summary.endswith("E meets A in the semi-final.")
    play(club, "EA CB")
    assert pairings(club, to_play=True) == "EC AB"
    assert club.record("C", "E").receipt.summary.endswith("C wins T.")
    assert ranks(club) == [(1, "C"), (2, "E"), (3, "A"), (3, "B"), (5, "D")]
    play(club, "BA")
    assert ranks(club)[2:4] == [(3, "B"), (4, "A")]
    bracket = club.tournament_overview().bracket
    assert [tie.fixture is None for tie in bracket.rounds["Quarter-final"]] == [1, 0, 1, 1]
    assert bracket.winner == "C"


def test_a_tie_cannot_be_drawn_or_corrected_to_a_draw(draw):
    club = draw("knockout", "AB")
    with refused("contradictory_result", "score"):
        club.record("A", "B", score="1-1")
    club.record("B", "A", score="1-1 (4-3 pens)")
    for details in ({}, {"on": "2026-03-02"}):
        with refused("contradictory_result", "score"):
            club.edit_match(1, score="2-2", **details)
    assert club.fixture(1).outcome == "B won 1-1 (3-4) pens"


def test_a_cup_tie_earns_no_points_in_the_leagues_table(draw):
    club = draw("knockout", "AB")
    play(club, "AB BA")
    assert [(row.player, row.points) for row in club.points_table()] == [("B", 3), ("A", 0)]


def test_a_correction_rewrites_only_what_has_not_been_played(draw):
    club = draw("knockout")
    play(club, "AD BC")
    assert club.edit_match(1, "D", "A").notices == []
    assert pairings(club) == "AD BC DB"
    play(club, "DB")
    (notice,) = club.edit_match(2, "C", "B").notices
    assert "D v B (final) no longer follows" in notice
    assert pairings(club) == "AD BC DB"
    club.void_match(3)
    assert pairings(club, to_play=True) == "DC"


def test_walkovers_and_withdrawals_carry_a_side_through(draw, clock):
    club = draw("knockout", "ABCDEFGH")
    club.award_fixture(1, neither=True)
    club.withdraw_entrant("T", "E")
    assert pairings(club, round=3) == "D?"
    clock.advance(days=1)
    club.withdraw_entrant("T", "D")
    play(club, "BG CF CB")
    assert club.fixture(2).winner == "D"
    assert club.tournament_overview().bracket.winner == "C"


def test_the_draw_changes_only_before_play(draw):
    club = draw("knockout", "ABC")
    club.add_players("D", "E")
    club.join_competition("T", "D", to=1)
    assert pairings(club) == "DC AB ??"
    club.move_entrant("T", "C", to=2)
    club.withdraw_entrant("T", "A", expunge=True)
    assert pairings(club) == "CB D?"
    play(club, "CB")
    with refused("already_begun"):
        club.join_competition("T", "E")
    with refused("already_begun", "to"):
        club.move_entrant("T", "D", to=2)
    with refused("not_applicable", naming="--expunge", saying="has begun"):
        club.withdraw_entrant("T", "D", expunge=True)


def test_a_tie_that_both_sides_lost_does_not_look_unplayed(draw):
    club = draw("knockout")
    club.award_fixture(1, neither=True)
    lost, unplayed = club.tournament_overview().bracket.rounds["Semi-final"]
    assert [side.score for side in (*lost.sides, *unplayed.sides)] == ["lost", "lost", "", ""]
