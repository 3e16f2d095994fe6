"""What a score earns, deductions, and tie-breaks that must not change by themselves."""

import pytest

from tests.observing import file, groups, play, points, signed_in
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres
REMEDIES = ["competition set T --best-of 19", "competition set T --scores-are points"]


def test_a_score_with_too_many_games_is_refused_by_every_way_in(draw):
    club = draw("boxes")
    play(club, "CD3-1")
    for attempt in (
        lambda: club.record("A", "B", score="11-7"),
        lambda: signed_in(club, "A").report_result(["A", "B"], {"score": "11-7"}),
        lambda: club.edit_match(1, score="11-7"),
    ):
        with refused("bad_score", "score", naming=REMEDIES):
            attempt()
    with refused("bad_rows", naming=["Line 2", *REMEDIES]):
        club.import_results(file("winner,loser,score", "A,B,11-7"))
    with refused("bad_score", naming="match 1"):
        club.set_competition("T", best_of=3)
    assert club.record("A", "B", score="11-7", friendly=True).match == 2


def test_where_scores_are_points_every_lone_pair_is_one_game(draw):
    club = draw("boxes", scores_are="points")
    play(club, "AB11-7 CD3-1")
    assert points(club) == {"A": 3, "C": 3, "B": 1, "D": 1}


def test_an_undo_that_leaves_too_many_games_goes_ahead_and_says_so(draw):
    club = draw("boxes")
    longer = club.set_competition("T", best_of=9)
    play(club, "AB8-1")
    assert "takes the score of match 1 as one game" in club.undo(longer.entry).notices[0]
    assert points(club)["A"] == 3


def test_adjusting_points_asks_which_table_is_meant(draw):
    club = draw("round-robin")
    club.add_players("Z")
    with refused("missing", "competition", naming=["--in T", "--league-table"]):
        club.adjust_player("A", points=-3)
    for name, options in (("A", {"league_table": True}), ("Z", {})):
        assert "in the points table" in club.adjust_player(name, points=-3, **options).summary
    assert points(club)["A"] == 0


def test_a_deduction_is_listed_with_its_reason_until_it_is_voided(draw):
    club = draw("round-robin")
    club.deduct_points("T", "A", 3, reason="No team")
    (row,) = club.for_visitor(None).tournament_overview().adjustments
    assert (row.words, points(club)["A"]) == ("A: 3 points deducted on 2026-03-01 (No team)", -3)
    with refused("out_of_range", "points"):
        club.deduct_points("T", "A", -3)
    club.adjust_player("A", void=row.adjustment)
    assert club.tournament_overview().adjustments == []


def test_head_to_head_is_applied_again_among_those_whom_it_leaves_level(draw):
    club = draw("round-robin", "ABC", tiebreaks="head-to-head")
    play(club, "BA2-1 AC2-1 CB1-0")
    assert [(row.rank, row.player) for row in club.competition_table()] == [*enumerate("ACB", 1)]


def test_changing_which_score_wins_does_not_flip_an_open_table(draw):
    club = draw("round-robin")
    play(club, "AB1-0 CD5-0")
    before = groups(club)
    club.set_league(lowest_wins=True)
    assert groups(club) == before == "CABD"


def test_a_simulation_plays_one_game_where_scores_are_points(draw):
    chances = draw("boxes", "AB", scores_are="points").simulate_competition("T")
    assert sum(row.mean_points for row in chances.rows) == pytest.approx(4)
    assert "best of 1," in chances.notices[0]
