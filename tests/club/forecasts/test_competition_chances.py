"""`simulate --in`."""

import io

import pytest

from tests.observing import signed_in
from tests.refusals import refused


def by_player(club, name, **options):
    return {row.player: row for row in club.simulate_competition(name, **options).rows}


def test_a_closed_competition_gives_its_real_table(club):
    club.add_competition("Boxes", kind="boxes", group_size=2, meetings=2)
    club.record("B", "A", score="3-1")
    club.record("D", "C", score="3-2")
    club.close_competition("Boxes")
    rows = by_player(club, "Boxes")
    for line in club.competition_table("Boxes"):
        own = rows[line.player]
        assert (own.group, own.title, own.mean_points) == (line.group, line.rank == 1, line.points)
        assert (own.up or 0, own.down or 0) == (line.zone == "up", line.zone == "down")
    assert (rows["A"].up, rows["C"].down) == (None, None)


def test_boxes_score_their_games_and_a_waiting_result_is_unplayed(club):
    club.add_competition("Boxes", "A", "B", kind="boxes", best_of=3)
    signed_in(club, "A").report_result(["A", "B"], {"score": "2-0"})
    rows = by_player(club, "Boxes")
    assert rows == by_player(club, "Boxes") != by_player(club, "Boxes", seed=1)
    assert (rows["A"].points, rows["A"].remaining) == (0, 1)
    assert rows["A"].mean_points == pytest.approx((4 + 1.5) / 2, abs=0.05)


@pytest.mark.parametrize("kind", ["round-robin", "knockout", "swiss"])
def test_the_home_side_has_its_advantage(club, kind):
    club.set_rules(home_advantage=100)
    club.add_competition("Final", "A", "B", kind=kind)
    club.edit_fixture(1, home="B")
    assert by_player(club, "Final")["B"].title == pytest.approx(0.64, abs=0.015)


@pytest.mark.parametrize(
    ("kind", "options", "code"),
    [
        ("challenge", {}, "not_applicable"),
        ("table", {}, "not_applicable"),
        ("swiss", {}, "results_outstanding"),
        ("round-robin", {"meetings": 100}, "over_limit"),
    ],
)
def test_what_cannot_be_played_out_is_refused(club, kind, options, code):
    club.add_competition("It", kind=kind, **options)
    with refused(code):
        club.simulate_competition("It", runs=1_000_000)


def test_a_cup_that_closed_early_has_no_winner(club):
    club.add_competition("Cup", kind="knockout")
    assert {row.final for row in by_player(club, "Cup").values()} == {0.5}
    club.close_competition("Cup")
    with refused("closed"):
        club.simulate_competition("Cup")


def test_the_command_refuses_what_it_would_ignore(run):
    for line in ("init", "player add A B C D", "competition add Cup --kind knockout"):
        run(line)
    assert [float(row["title"]) for row in run.rows("simulate --in Cup")] == [0.25] * 4
    for extra in ("--top 2", "--sheet One", "--no-header", "--round-robin 2", "fixtures.csv"):
        run(f"simulate --in Cup {extra}", exit_code=2)


@pytest.mark.parametrize("is_competition", [False, True])
def test_a_fixture_has_the_chances_that_predict_gives_it(club, is_competition):
    """However common draws are, the weaker side can still win."""
    for day in range(1, 10):
        club.record("C", "D", draw=True, on=f"2026-06-0{day}")
    club.set_league(win_points=1, draw_points=0)
    club.adjust_player("B", by=-150)
    if is_competition:
        club.add_competition("Final", "A", "B", kind="round-robin")
        rows = club.simulate_competition("Final").rows
    else:
        rows = club.simulate(io.BytesIO(b"player1,player2,score\nA,B,\n")).rows
    wins = {row.player: row.mean_points for row in rows}
    win, _, loss = (row.chance for row in club.predict("A", "B").stakes.rows)
    assert wins["A"] == pytest.approx(win, abs=0.015)
    assert wins["B"] == pytest.approx(loss, rel=0.3)


def test_a_sport_without_draws_is_simulated_without_them_though_one_is_on_record(club):
    club.record("C", "D", draw=True)
    club.set_league(sport="squash", win_points=1, draw_points=0)
    club.add_competition("Final", "A", "B", kind="round-robin")
    assert sum(row.mean_points for row in by_player(club, "Final").values()) == pytest.approx(1)


def test_chess_boxes_are_simulated_with_the_points_that_a_game_earns(club):
    """A win earns 2 points and a loss 1, with none for games."""
    club.set_league(sport="chess")
    club.add_competition("Boxes", "A", "B", kind="boxes")
    simulated = sum(row.mean_points for row in by_player(club, "Boxes").values())
    club.record("A", "B", score="1-0")
    assert simulated == pytest.approx(sum(row.points for row in club.competition_table("Boxes")))
