from random import Random

import pytest

from ladder import Club
from ladder.club.forecasts.tuning import as_options
from tests.observing import file, ratings
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


@pytest.fixture
def spread(empty):
    for name, rating in zip("ABCDE", (1800, 1600, 1500, 1450, 1200), strict=True):
        empty.add_players(name, rating=rating)
    return empty


def test_a_prediction_is_what_recording_then_does(spread):
    spread.apply_replay(home_advantage=50)
    win = spread.predict("A+E", "B+C", home="B").stakes.rows[0]
    first = spread.record("A+E", "B+C", home="B").rows[0]
    assert (win.expected, win.change_a) == pytest.approx(
        (first.expected, first.rating_after - 1800)
    )
    assert spread.predict("C+B", "E+A")[2:] == (0, 0, 1)


def test_a_prediction_says_when_no_match_links_the_sides(spread):
    spread.record("A", "B")
    spread.record("C", "D")
    assert "do not compare" in spread.predict("A", "D").stakes.notices[0]
    spread.record("B", "C")
    assert spread.predict("A", "D").stakes.notices == []


def test_suggestions_are_close_and_not_met_lately(spread):
    assert [row.player for row in spread.suggest("C")] == ["D", "B", "A", "E"]
    spread.record("C", "D", draw=True, on="yesterday")
    assert [row.player for row in spread.suggest("C")] == ["B", "E", "A", "D"]


def test_the_fairest_teams_come_first(spread):
    splits = spread.teams(*"ABCE")
    assert [(row.team_a, row.team_b) for row in splits] == [
        ("A + E", "B + C"),
        ("A + C", "B + E"),
        ("A + B", "C + E"),
    ]


def test_the_best_seeds_get_the_byes(spread):
    rows = spread.seed(*"EDCBA")
    assert [(row.player, row.opponent) for row in rows] == [
        ("A", None),
        ("D", "E"),
        ("E", "D"),
        ("B", None),
        ("C", None),
    ]
    assert sum(row.title for row in rows) == pytest.approx(1)


def test_a_simulation_starts_from_the_table_and_repeats_with_its_seed(club):
    club.record("A", "B", score="1-0")
    club.adjust_player("A", points=10)

    def simulated(seed):
        return club.simulate(
            file("home,away,score", "A,B,1-0", "B,A,", "C,A,"), seed=seed, runs=500
        ).rows

    assert simulated(1) == simulated(1) != simulated(2)
    assert {row.player: (row.title, row.remaining) for row in simulated(1)}["A"] == (1, 2)


def test_a_simulation_takes_a_bare_list_of_fixtures_and_names_an_unknown_side(club):
    assert len(club.simulate(file("Home,Away", "A,B")).rows) == 2
    with refused("bad_rows", naming=["Line 2", '"Q"', "player list"]):
        club.simulate(file("Home,Away", "A,Q"))


def test_simulated_draws_follow_the_leagues_own_rate(club):
    for draw in (True, False, False, False):
        club.record("A", "B", draw=draw)
    rows = club.simulate(round_robin=6, runs=20_000).rows
    drawn = club.predict("A", "B").stakes.rows[1].chance
    assert 0.1 < drawn < 0.25
    assert sum(row.mean_points - row.points for row in rows) == pytest.approx(
        2 * (3 - drawn), abs=0.02
    )


def remaining(simulation):
    return {row.player: row.remaining for row in simulation.rows}


@pytest.mark.parametrize("home", [None, "A"])
@pytest.mark.parametrize("day", ["", "2026-06-17", "2026-06-24"])
def test_a_fixture_that_has_been_recorded_is_not_played_again(club, day, home):
    club.record("A", "B", home=home)
    rows = (f"{day},{sides}," for sides in ("A,B", "B,A", "A,C"))
    found = club.simulate(file("date,home,away,score", *rows))
    assert remaining(found) == {"A": 2, "B": 1, "C": 1}
    assert "Left out 1 fixture" in found.notices[1]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (["2026-06-20,B,A,"], {}),
        (["2026-01-01,A,B,1-0", "2026-06-20,B,A,"], {}),
        ([",B,A,"], {"since": "2026-06-01"}),
    ],
)
def test_an_earlier_meeting_is_not_taken_for_a_fixture(club, rows, options):
    club.record("A", "B", on="2026-01-01")
    found = club.simulate(file("date,home,away,score", *rows), **options)
    assert remaining(found) == {"A": 1, "B": 1}


def test_a_round_robin_counts_the_meetings_already_played_this_season(club):
    club.record("A", "C", on="2026-01-01")
    club.start_season("Now", on="2026-02-01")
    for sides in ("AB", "BA", "BC"):
        club.record(*sides)
    assert remaining(club.simulate(round_robin=2)) == {"A": 2, "B": 1, "C": 3}


def test_stats_account_for_every_point_and_name_groups_upsets_and_streaks(spread):
    spread.record("E", "A", on="2026-04-01")
    spread.record("E", "A", on="2026-06-01")
    spread.record("B", "C", on="2026-06-02")
    spread.adjust_player("B", by=40)
    found = {(row.topic, row.subject): row for row in spread.stats()}
    assert found["drift", "Mean rating now"].value - found[
        "drift", "Mean starting rating"
    ].value == pytest.approx(10)
    assert found["drift", "Points from adjustments"].value == pytest.approx(40)
    assert (found["calibration", "90–100%"].value, found["calibration", "60–70%"].value) == (0, 1)
    assert {subject for topic, subject in found if topic == "groups"} == {"A and E", "B and C"}
    assert round(found["upsets", "E beat A on 2026-04-01 (match 1)"].expected, 3) == 0.031
    assert found["longest streaks", "E"].total == 2
    assert [row.total for (topic, _), row in found.items() if topic == "activity"] == [1, 0, 2]


def test_matches_from_until_on_do_not_alter_the_advice():
    def advice(name, seed_of_the_later):
        rows = ["date,home,away,result"]
        for day, random in (("2025-01-01", Random(0)), ("2026-01-01", Random(seed_of_the_later))):
            pairs = (random.sample(range(8), 2) for _ in range(600))
            rows += [f"{day},P{a},P{b},{'H' if random.random() < 0.75 else 'A'}" for a, b in pairs]
        club = Club.create(name)
        club.import_results(file(*rows))
        return club.tune(until="2026-01-01"), ratings(club)

    (one, ratings_one), (other, ratings_other) = advice("one.db", 1), advice("other.db", 2)
    assert ratings_one != ratings_other
    assert one == other
    assert one.advice["home_advantage"] >= 150


def test_tuning_keeps_to_the_leagues_system_unless_asked_to_compare(club):
    club.apply_replay(system="glicko2")
    club.import_results(file("winner,loser", *["A,B", "A,B", "B,A"] * 40))
    own, both = club.tune(), club.tune(system="all")
    assert [row.rules for row in own.rows] == ["current", "best found", "coin toss"]
    assert own.curve_of == "volatility"
    options = {row.rules: row.options for row in both.rows}
    assert options["best Glicko-2"] == own.rows[1].options
    assert options["best Elo"].startswith("--system elo --k ")
    assert "Elo" in both.verdict
    assert "Glicko-2" in both.verdict


def test_refitted_rules_are_the_advice_and_follow_the_row_that_was_tested(club):
    club.apply_replay(k=0.1)
    earlier, later = ["A,B", "A,B", "B,A"] * 50, ["C,D"] * 50
    club.import_results(file("winner,loser", *earlier, *later))
    found = club.tune(system="glicko2")
    _, tested, refitted, _ = found.rows
    assert (tested.advised, refitted.advised) == (False, True)
    assert refitted.options == as_options(found.advice) != tested.options
    club.apply_replay(**found.advice)
    assert club.rules_now().system == "glicko2"


def test_an_unknown_system_is_not_tuned(club):
    with refused("invalid_choice", "system"):
        club.tune(system="glicko")


@pytest.mark.parametrize("system", [None, "glicko2", "all"])
def test_too_few_matches_give_no_advice(club, system):
    club.record("A", "B")
    found = club.tune(system=system)
    assert found.advice is None
    assert "too few" in found.verdict
