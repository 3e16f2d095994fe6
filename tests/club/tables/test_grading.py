from pathlib import Path

import pytest

from ladder.web.app import create_app
from tests.refusals import refused


def listed(club, **period):
    return {row.player: row for row in club.grading(**period)}


def play(club, *games):
    """Let A meet a new opponent of each rating, and score 1, 0.5 or 0."""
    for at, (rating, score) in enumerate(games):
        club.add_players(f"Guest {at}", rating=rating)
        club.record(*["A", f"Guest {at}"][:: 1 if score else -1], draw=score == 0.5)
    return listed(club)["A"]


@pytest.mark.parametrize(
    ("games", "mean_opponent", "performance"),
    [
        ([(1800, 0.5)], 1800, 1800),
        ([(1800, 1), (1800, 0.5)], 1800, 1990.85),  # 1800 + 400 log 3
        ([(1800, 0), (1800, 0), (1800, 1)], 1800, 1679.59),  # 1800 - 400 log 2
        ([(1400, 1), (2000, 0)], 1700, 1700),
        ([(1600, 1), (1600, 1)], 1600, 2400),
        ([(1600, 0)], 1600, 800),
    ],
)
def test_known_performances(club, games, mean_opponent, performance):
    row = play(club, *games)
    assert (row.games, row.score) == (len(games), sum(score for _, score in games))
    assert (row.mean_opponent, round(row.performance, 2)) == (mean_opponent, performance)


def test_against_a_mixed_field_the_expected_scores_sum_to_the_score(club):
    field = [(1000, 1), (1750, 0.5), (1900, 0), (2300, 1)]
    rating = play(club, *field).performance
    assert sum(1 / (1 + 10 ** ((each - rating) / 400)) for each, _ in field) == pytest.approx(2.5)


def test_a_perfect_score_is_twice_the_leagues_scale_above(club):
    club.apply_replay(scale=200)
    assert play(club, (1600, 1)).performance == pytest.approx(2000)


def test_a_period_has_both_its_days_and_tells_adjustments_apart(club):
    club.record("A", "B", on="2026-02-28 23:59")
    club.adjust_player("A", by=-16, on="2026-03-01")
    club.record("A", "C", on="2026-03-31 23:59")
    club.record("B", "D", on="2026-04-01")
    assert club.grading(since="2026-03-01", until="2026-03-31") == [
        ("A", 1516, 1516, 1, 1, 1500, pytest.approx(2300), -16),
        ("B", 1484, 1484, 0, 0, None, None, 0),
        ("C", 1500, 1484, 1, 0, 1500, pytest.approx(700), 0),
    ]
    assert list(listed(club, until="2026-02-28")) == ["A", "B"]
    assert list(listed(club, since="2026-04-01", min_games=1)) == ["B", "D"]
    assert list(listed(club, top=1)) == ["A"]
    assert club.grading(until="2026-01-01") == []


def test_only_rated_matches_are_games_and_each_is_one(club):
    club.record("A", "B", score="w/o")
    club.record("A", "C", weight=0)
    club.void_match(club.record("A", "C").match)
    club.record("A", "D", draw=True, weight=3)
    assert [listed(club)[name].games for name in "ABCD"] == [1, 0, 0, 1]
    assert listed(club)["A"].score == 0.5


def test_partners_who_score_as_expected_perform_at_their_own_ratings(club):
    club.edit_player("A", rating=1700)
    club.edit_player("B", rating=1300)
    club.record("A+B", "C+D", draw=True)
    rows = listed(club)
    assert [rows[name].performance for name in "ABC"] == pytest.approx([1700, 1300, 1500])
    assert rows["A"].mean_opponent == 1500


def test_second_of_four_is_two_thirds_of_one_game(club):
    club.record(*"ABCD")
    row = listed(club)["B"]
    assert (row.games, round(row.score, 3), round(row.performance, 2)) == (1, 0.667, 1620.41)


def test_someone_who_has_left_is_listed_only_where_they_played(club):
    club.record("A", "B", on="2026-03-01")
    club.retire_player("B", on="2026-03-05")
    assert list(listed(club, since="2026-03-01")) == ["A", "B"]
    assert list(listed(club, since="2026-03-02")) == ["A"]


def test_days_in_the_wrong_order_are_refused(club):
    with refused("dates_out_of_order", "since"):
        club.grading(since="2026-03-02", until="2026-03-01")


def test_the_command_the_export_and_the_api_give_the_same_list(club, db, run, monkeypatch):
    monkeypatch.setenv("LADDER_DB", db)
    club.record("A", "B", on="2026-03-01")
    rows = run.rows("standings --until 2026-03-01")
    assert [row["performance"] for row in rows] == pytest.approx([2300, 700])
    client = create_app(club).test_client()
    assert client.get("/api/standings?until=2026-03-01").json == rows
    assert client.get("/api/standings?until=2026-03-01&by=points").status_code == 400
    run("export standings --since 2026-03-01 -o list.csv")
    assert "A,1500.00,1516.00,1,1,1500.00,2300.00,0.00" in Path("list.csv").read_text("utf-8")
    for other in ("--by points", "--as-of today", "--season all", "--active 9"):
        for command in ("standings", "export standings"):
            assert "--since or --until" in run(f"{command} --since today {other}", 2).output
