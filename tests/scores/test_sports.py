"""The sports' exact chances, against known answers and against matches played point by point."""

from collections import Counter
from math import sqrt
from random import Random

import pytest

from ladder import Club
from ladder.scores.chances import draw_chance, draws_between_equals
from ladder.scores.decisions import decide
from ladder.scores.parser import parse_score
from ladder.scores.sports.catalogue import MODELS, model_for, score_fault
from ladder.scores.sports.interface import inputs_for
from tests.refusals import refused


@pytest.mark.parametrize(
    ("asked", "outcome", "chance"),
    [
        ("tennis 0.6 0.6", "A holds serve", 0.7357),
        ("tennis 0.65 0.62", "win", 0.6466),
        ("tennis 0.65 0.62 --best-of 5", "win", 0.6809),
        ("table-tennis 0.58 0.52", "win", 0.7088),
        ("squash 0.55 0.50", "win", 0.6751),
        ("badminton 0.52 0.46", "win", 0.7240),
        ("football 1.6 1.1", "win", 0.4896),
        ("football 1.6 1.1", "draw", 0.2489),
        ("football 1.6 1.1", "loss", 0.2615),
        ("penalties 0.78 0.72", "win", 0.6057),
        ("tennis 1 0", "2-0", 1),
        ("squash 1 1", "3-0", 0.5),
        ("badminton 0 0", "deuce", 1),
        ("football 0 0", "0-0", 1),
        ("penalties 1 0", "3-0", 1),
    ],
)
def test_known_answers(run, asked, outcome, chance):
    rows = {row["outcome"]: row["chance"] for row in run.rows(f"odds {asked}")}
    assert list(rows)[:3] == ["win", "draw", "loss"]
    assert rows[outcome] == pytest.approx(chance, abs=0.00005)
    scores = [p for name, p in rows.items() if name[0].isdigit() or name == "other scores"]
    assert sum(scores) == pytest.approx(1, abs=0.0001)


def test_the_handicap_at_a_gap_of_400_in_squash():
    squash = model_for("squash")
    inputs = inputs_for(squash, 10 / 11)
    assert inputs[0] == pytest.approx(0.573, abs=0.0005)
    assert squash.handicap(inputs) == pytest.approx((1, 3, 0.469), abs=0.0005)
    assert squash.handicap(inputs[::-1])[:2] == (0, 3)
    assert squash.handicap((0.5, 0.5)).points == 0


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("squash 1.2 0.5", "from 0 to 1, not 1.2"),
        ("tennis 0.5 -0.2", "B's share of points won on serve must be from 0 to 1, not -0.2"),
        ("penalties nan 0.5", "from 0 to 1, not nan"),
        ("football 1e9 1", "from 0 to 50, not 1000000000"),
        ("squash 0.5 0.5 --best-of 4", "not 4. It can be from 1 to 99"),
        ("squash 0.5 0.5 --best-of 1000000001", "from 1 to 99, not 1000000001"),
        ("squash 0.5 0.5 --to 1000000000", "from 2 to 99, not 1000000000"),
        ("tennis 0.5 0.5 --to 11", "goes with table-tennis, squash or badminton"),
        ("football 1 1 --best-of 3", "the sport here is football"),
        ("chess 0.5 0.5", 'or penalties, not "chess"'),
        *((f"{sport} 0 0", "never ends") for sport in ("tennis", "squash", "table-tennis")),
        *((f"{sport} 1 1", "never ends") for sport in ("tennis", "table-tennis", "penalties")),
    ],
)
def test_bad_input_is_refused_with_the_value_and_the_range(run, asked, said):
    assert said in run(f"odds {asked}", 1).stderr


def test_python_refuses_part_of_a_game():
    with refused("wrong_type", "best_of"):
        Club.odds("squash", 0.5, 0.5, best_of=2.5)


@pytest.mark.parametrize("sport", MODELS)
@pytest.mark.parametrize("expected", [0, 1e-9, 0.2, 0.5, 0.97, 1])
def test_the_inputs_found_for_an_expected_score_give_it_back(sport, expected):
    model = model_for(sport)
    assert model.odds(inputs_for(model, expected)).expected == pytest.approx(expected, abs=1e-7)


def play_game(random, serves, to, server_of, cap=None):
    """Return the winner, and whether there was a deuce."""
    points, winner = [0, 0], None
    while max(points) != cap and (max(points) < to or abs(points[0] - points[1]) < 2):
        server = server_of(sum(points), winner)
        winner = server if random.random() < serves[server] else 1 - server
        points[winner] += 1
    return winner, min(points) >= to - 1


def play_rallies(random, serves, sport, best_of, to, cap):
    games, first, seen = [0, 0], random.randrange(2), []

    def server_of(played, winner):
        if sport != "table-tennis":
            return first if winner is None else winner
        return (first + (played // 2 if played < 2 * to - 2 else played - (to - 1))) % 2

    while max(games) <= best_of // 2:
        winner, had_deuce = play_game(random, serves, to, server_of, cap)
        if not any(games):
            seen = ["game"] * (winner == 0) + ["deuce"] * had_deuce
        games[winner] += 1
        first = 1 - first if sport == "table-tennis" else winner
    return games, seen


def play_tennis(random, serves):
    sets, server, seen = [0, 0], random.randrange(2), []
    while max(sets) < 2:
        games = [0, 0]
        while max(games) < 7 and (max(games) < 6 or min(games) > 4):
            if games == [6, 6]:
                turns = lambda played, _, first=server: (first + (played + 1) // 2) % 2  # noqa: E731
                winner, _ = play_game(random, serves, 7, turns)
            else:
                winner, _ = play_game(random, serves, 4, lambda *_, first=server: first)
            games[winner] += 1
            server = 1 - server
        if not any(sets):
            seen = ["set"] * (winner == 0) + ["tie-break"] * (sum(games) == 13)
        sets[winner] += 1
    return sets, seen


def play_football(random, means):
    goals = [0, 0]
    for side, mean in enumerate(means):
        clock = 0
        while (clock := clock + random.expovariate(mean)) < 1:
            goals[side] += 1
    return goals, ["both score"] * all(goals)


def play_penalties(random, shares):
    goals, taken, side = [0, 0], [0, 0], random.randrange(2)
    while True:
        goals[side] += random.random() < shares[side]
        taken[side] += 1
        kicks = max(5, *taken)
        if any(goals[each] + kicks - taken[each] < goals[1 - each] for each in (0, 1)):
            return goals, ["sudden death"] * (kicks > 5)
        side = 1 - side


def rallies(sport, inputs, best_of, to, cap=None):
    lengths = {"best_of": best_of, "to": to}
    return sport, inputs, lengths, lambda *given: play_rallies(*given, sport, best_of, to, cap)


@pytest.mark.parametrize(
    ("sport", "inputs", "lengths", "play"),
    [
        ("tennis", (0.7, 0.64), {}, play_tennis),
        ("football", (1.6, 1.1), {}, play_football),
        ("penalties", (0.8, 0.6), {}, play_penalties),
        rallies("table-tennis", (0.7, 0.6), 5, 11),
        rallies("table-tennis", (0.9, 0.7), 3, 4),
        rallies("squash", (0.8, 0.7), 5, 11),
        rallies("squash", (0.3, 0.1), 3, 3),
        rallies("badminton", (0.52, 0.46), 3, 21, 30),
        rallies("badminton", (0.2, 0.05), 3, 7, 10),
    ],
)
def test_exact_chances_agree_with_matches_played_point_by_point(sport, inputs, lengths, play):
    random, seen, matches = Random(1), Counter(), 4000
    for _ in range(matches):
        (own, theirs), parts = play(random, inputs)
        result = "win" if own > theirs else "loss" if own < theirs else "draw"
        seen.update([result, f"{own}-{theirs}", *parts])
    for outcome, chance in Club.odds(sport, *inputs, **lengths):
        if outcome != "other scores" and "serve" not in outcome:
            error = sqrt(chance * (1 - chance) / matches)
            assert seen[outcome] / matches == pytest.approx(chance, abs=4 * error + 0.0005), outcome


SCORES = {
    "squash": (
        ["3-0", "2-3", "11-9 9-11 15-13 11-0", "3-0 (11-1 11-2 11-3)", "1-0 ret", "11-3 4-2 ret"],
        ["2-0", "4-1", "3-3", "11-9", "2.5-3", "11-10 11-1 11-1", "13-9 11-1 11-1", "11-1 11-1"],
    ),
    "table-tennis": (["3-1"], ["11-1 11-1 11-1 1-11", "3-0 (11-1 11-2 9-3)"]),
    "badminton": (
        ["30-29 30-28", "21-19 20-22 21-0"],
        ["31-29 21-0", "30-27 21-0", "29-28 21-0", "31-30 21-0"],
    ),
    "tennis": (
        ["2-1", "7-6(5) 7-5", "7-6 (7-5) 6-0", "6-4 3-6 [10-8]", "2-0 (6-1 6-2)", "6-1 6-2 (2-0)"],
        ["6-5 6-0", "7-4 6-0", "8-6 6-0", "3-0", "6-4"],
    ),
    "football": (["0-0", "12-0", "2-1 (1-0)", "1-1 (4-3 pens)"], ["1.5-1", "3 to -1", "2-1 1-0"]),
    "penalties": (["3-0", "5-3", "1-0", "12-11", "1-1 (4-3 pens)"], ["4-0", "5-2", "6-4", "3-3"]),
}


@pytest.mark.parametrize("sport", SCORES)
def test_which_scores_a_sport_can_produce(sport):
    possible, impossible = SCORES[sport]
    results = {text: decide((1, 2), parse_score(text)) for text in possible + impossible}
    assert [text for text in results if score_fault(MODELS[sport], results[text])] == impossible


def test_a_match_of_one_game_may_be_given_in_points():
    results = [decide((1, 2), parse_score(text)) for text in ("1-0", "21-19", "21-20")]
    faults = [score_fault(model_for("table-tennis", 1, 21), each) for each in results]
    assert faults == [None, None, "a game goes to 21 by two clear points"]


@pytest.mark.parametrize("level", [0.01, 0.3, 0.5, 0.9])
def test_draws_leave_the_weaker_side_a_chance_and_can_be_fitted(level):
    expected = [0.001, 0.3, 0.5, 0.8, 0.99]
    assert draw_chance(0.5, level) == pytest.approx(level)
    assert all(0 < draw_chance(each, level) < 2 * min(each, 1 - each) for each in expected)
    draws = round(200 * sum(draw_chance(each, level) for each in expected))
    assert draws_between_equals(expected * 200, draws) == pytest.approx(level, abs=0.01)
