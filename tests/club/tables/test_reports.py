import re
from datetime import date

import pytest

from tests.observing import ratings, sql
from tests.refusals import refused


def names(rows):
    return "".join(row.player for row in rows)


@pytest.fixture
def year(club):
    club.apply_replay(regress=0.5)
    club.start_season("Winter", on="2026-01-01")
    club.record("A", "B", on="2026-01-10", score="3-0")
    club.record("A", "C", on="2026-01-20", score="1-1")
    club.start_season("Spring", on="2026-03-01")
    club.record("B", "C", on="2026-06-10", score="2-1")
    return club


def test_standings_have_record_form_and_the_last_weeks_movement(year):
    rows = {row.player: row for row in year.standings()}
    assert rows["B"][3:10] == (2, 1, 0, 1, True, date(2026, 6, 10), "LW")
    assert [round(rows[name].movement, 1) for name in "ABC"] == [0, 16.4, -16.4]
    assert rows["D"][:4] == (None, "D", 1500, 0)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "BACD"),
        ({"top": 2}, "BA"),
        ({"as_of": "2026-01-10"}, "AB"),
        ({"as_of": "2026-01-09"}, ""),
        ({"as_of": "today"}, "BACD"),
        ({"active": 5}, "BC"),
        ({"active": 4}, ""),
        ({"min_games": 2, "as_of": "2026-02-01"}, "A"),
        ({"season": "winter"}, "ACB"),
        ({"season": "Spring"}, "BCAD"),
    ],
)
@pytest.mark.every_case_on_postgres
def test_standings_filters(year, filters, expected):
    assert names(year.standings(**filters)) == expected


def test_a_season_counts_its_own_matches_with_ratings_as_they_stood_at_its_end(year):
    winter = year.standings(season="Winter")
    assert [(row.games, round(row.rating, 2)) for row in winter] == [
        (2, 1515.26),
        (1, 1500.74),
        (1, 1484),
    ]
    assert year.standings(season="Spring")[0][3:7] == (1, 1, 0, 0)
    assert year.seasons() == [
        ("Winter", date(2026, 1, 1), date(2026, 2, 28), 2),
        ("Spring", date(2026, 3, 1), None, 1),
    ]


def test_a_league_keeps_its_usual_view_and_a_report_can_override_it(year):
    year.set_league(active_days=30)
    assert (names(year.standings()), names(year.standings(active=0))) == ("BC", "BACD")
    assert (year.player("A").row.rank, year.player("C").row.rank) == (None, 2)


def test_matches_played_elsewhere_count_against_being_provisional(club):
    club.edit_player("A", games=19)
    club.record("A", "B")
    assert [row.provisional for row in club.standings(top=2)] == [False, True]


def test_the_points_table_is_for_the_current_season_unless_another_is_named(year):
    def table(**filters):
        return [
            (row.player, row.goals_for, row.goals_against, row.points)
            for row in year.points_table(**filters)
            if row.rank
        ]

    assert table() == [("B", 2, 1, 3), ("C", 1, 2, 0)]
    assert table(season="all") == [("A", 4, 1, 4), ("B", 2, 4, 3), ("C", 2, 3, 1)]
    year.adjust_player("A", points=-4, on="2026-02-01")
    assert table(season="Winter") == [("C", 1, 1, 1), ("A", 4, 1, 0), ("B", 0, 3, 0)]
    assert table() == [("B", 2, 1, 3), ("C", 1, 2, 0)]


def test_points_go_by_difference_and_then_goals_for(club):
    club.add_players(*"EF")
    for sides, score in (("AB", "1-0"), ("CD", "3-2"), ("EF", "2-0")):
        club.record(*sides, score=score)
    assert names(club.points_table()) == "ECADBF"


def test_chess_scores_one_and_a_half(club):
    club.add_league("chess", preset="chess")
    chess = club.in_league("chess")
    chess.record("A", "B")
    chess.record("A", "B", draw=True)
    assert [row.points for row in chess.points_table(top=2)] == [1.5, 0.5]


def test_a_season_says_whether_ratings_moved(year):
    assert "Ratings moved 1/2 of the way" in year.start_season("Summer").summary
    year.set_rules(regress=0)
    assert "No rating moved" in year.start_season("Autumn").summary


def test_history_against_another_player_leaves_out_matches_as_team_mates(club):
    club.record("A", "B", score="3-1")
    club.record("A+B", "C+D")
    club.record("B+C", "A+D", score="2-0")
    rows = club.history("A", vs="B")
    assert [(row.match, row.outcome, row.opponents, row.score) for row in rows] == [
        (1, "W", "B", "3–1"),
        (3, "L", "B + C", "0–2"),
    ]


def test_among_several_sides_finishing_ahead_is_a_win_against_that_player(club):
    club.record("A", "B", "C")
    assert [club.history("B", vs=other)[0].outcome for other in "AC"] == ["L", "W"]


def test_a_season_that_starts_tomorrow_is_not_yet_the_current_one(club):
    club.start_season("Now")
    club.start_season("Next", on="2026-06-16")
    assert (club.current_season(), len(club.points_table())) == ("Now", 4)


def test_new_rules_name_a_later_change_that_overrides_them(club):
    club.record("A", "B")
    club.set_rules(k=10)
    assert "Rule change 2 sets --k again" in club.set_rules(k=20, since="today").notices[0]


def test_a_replay_writes_nothing_keeps_other_rules_and_counts_tiered_matches(club):
    club.apply_replay(k_until={1: 64})
    club.record("A", "B")
    club.record("A", "B")
    before = ratings(club)
    rows, notices = club.replay(k=1)
    assert round(rows[0].replay_rating, 2) == 1532.41
    assert notices[0].startswith("In 1 match a tier")
    assert ratings(club) == before


def test_a_replay_adopts_a_rule_that_the_first_rules_are_too_old_to_name(club):
    sql(club, """UPDATE rule_changes SET changes = '{"k": 32.0}'""")
    club.apply_replay(gap_cap=100)
    assert club.rules_now().gap_cap == 100


def test_rules_read_as_sentences_with_their_days(club):
    club.set_rules(k=20, margin="share", since="2026-03-01")
    first, second = club.rules()
    assert (first.since, first.summary.split("\n")[0]) == (None, "K is 32.")
    assert (second.since, second.k, second.start) == (date(2026, 3, 1), 20, 1500)
    assert "a favourite can lose rating" in second.summary
    with refused("not_applicable"):
        club.void_rules(first.id)


@pytest.mark.parametrize("margin", ["none", "goals", "log", "share"])
@pytest.mark.parametrize(
    ("sides", "score"), [(["A", "B"], "1-4"), (["A+C", "B+D"], "2-2"), (["A", "B", "C"], "5-9-5")]
)
def test_the_working_adds_up_to_the_stored_change(club, margin, sides, score):
    club.apply_replay(
        margin=margin, home_advantage=50, gap_cap=200, k_until={1: 40}, k_above={1800: 10}
    )
    club.edit_player("A", rating=1900, games=5)
    club.record(*sides, score=score, home="A", weight=1.5)
    detail = club.match(1)
    for row in detail.players:
        line = next(
            line for line in detail.working if re.match(rf"{row.player}( \(\w+\))?: K", line)
        )
        sums, _, said = line.partition(": ")[2].partition(" = ")
        worked = eval(re.sub("K|weight", "", sums).translate(str.maketrans("×−[]", "*-()")))
        assert worked == pytest.approx(row.rating_after - row.rating_before, abs=0.15)
        assert float(said) == round(row.rating_after - row.rating_before, 2)
    working = "\n".join(detail.working)
    for term in (
        "+ 50 at home",
        "capped at 200",
        "A has reached 1800",
        "B has fewer than 1",
        "weight 1.5",
    ):
        assert term in working


def test_a_profile_has_peak_best_win_and_rivals(year):
    profile = year.player("b")
    assert (profile.row.best_win_match, profile.row.peak_date) == (3, date(2026, 6, 10))
    assert [rival[:5] for rival in profile.rivals] == [("A", 1, 0, 0, 1), ("C", 1, 1, 0, 0)]
    assert profile.row.plus_minus < year.player("D").row.plus_minus


def test_a_finished_season_keeps_its_points_unless_it_is_named(year):
    def leaders_points():
        return [year.points_table(season=name)[0].points for name in ("Winter", "Spring")]

    assert "keep their points: Winter" in year.set_league(win_points=2).notices[0]
    assert leaders_points() == [4, 2]
    assert year.points_table(as_of="2026-02-01")[0].points == 4
    assert year.table_notes(by_points=True, season="Winter") == [
        "This season gives 3 points for a win and 1 for a draw."
    ]
    year.edit_match(2, score="2-1")
    assert leaders_points() == [6, 2]
    year.set_league(win_points=5, season="Winter")
    assert leaders_points() == [10, 2]
    year.set_league(win_points=2, season="all")
    assert leaders_points() == [4, 2]
    with refused("conflicting_options", "season"):
        year.set_league(win_points=2, min_games=1, season="Winter")


def test_a_finished_season_hides_nobody_for_idleness(year):
    year.set_league(active_days=7)
    assert names(year.standings(season="Winter")) == "ACB"
    assert names(year.points_table(season="Winter")) == "ACB"
    assert (year.table_notes(season="Winter"), names(year.standings())) == ([], "BC")
