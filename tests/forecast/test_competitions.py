"""The chances in a competition, against playing out every possible ending with the real tables."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from math import prod
from random import Random
from typing import get_args

import pytest

from ladder.forecast.cups import cup_chances
from ladder.forecast.groups import Unplayed, play_group
from ladder.forecast.score_models import game_chance, game_score_odds, outcome_odds
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Adjusted, Fixture, Played, Step
from ladder.formats.home_and_away import draw_divisions
from ladder.formats.knockout import draw_bracket
from ladder.formats.points import PointsScheme
from ladder.formats.scoring import LeagueDefaults, TieBreak
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Tournament
from ladder.rating.results import LOSS, WIN, Result, places_by

TIEBREAKS = get_args(TieBreak)
GOALS = [Result(places_by(score), score) for score in product(range(3), repeat=2)]
GOALS += [Result((1, 2), (2, 0), has_dnf=True)]


def tournament(kind, size, **options):
    entrants = [(each,) for each in range(size, 0, -1)]
    drawn = (
        draw_bracket(entrants, True) if kind == "knockout" else draw_divisions({1: entrants}, 1, {})
    )
    fixtures = [each._replace(id=at) for at, each in enumerate(drawn, 1)]
    made = Tournament(
        TOURNAMENT_FORMATS[kind], LeagueDefaults(PointsScheme(3, 1)), fixtures, options=options
    )
    made.ratings = {entrant: 1500 + 50 * (entrant[0] % 3) for entrant in entrants}
    made.apply(
        Step(1, 0, "join", each, place=1 if kind != "knockout" else None) for each in entrants
    )
    return made


def with_results(made, results):
    played = [Played(1, 0, 0, s.sides, result, fixture=s.fixture.id) for s, result in results]
    return replace(made, results=[*made.results, *played])


def enumerated(made, odds):
    totals = defaultdict(lambda: [0, 0, 0, 0])
    for ending in product(*(each.items() for each in odds.values())):
        chance = prod(p for _, p in ending)
        table = group_tables(with_results(made, zip(odds, [r for r, _ in ending], strict=True)))[1]
        firsts = sum(line.rank == 1 for line in table)
        for line in table:
            own = (line.rank == 1) / firsts, line.zone == "up", line.zone == "down", line.points
            totals[line.entrant] = [
                a + chance * b for a, b in zip(totals[line.entrant], own, strict=True)
            ]
    return totals


def simulated(made, odds, runs=20_000):
    fixtures = [
        Unplayed(state.sides, each, state.fixture.round, state.away) for state, each in odds.items()
    ]
    return play_group(made, 1, group_tables(made)[1], fixtures, runs=runs, seed=1)


def under_way(random, left):
    """A group with random rules, results, a deduction, a walkover and perhaps a leaver."""
    options = {"tiebreaks": random.sample(TIEBREAKS, random.randint(0, 4)), "up": 2, "down": 1}
    options |= {"game_points": random.choice([0, 0, 1]), "win_points": random.choice([1, 2])}
    made = tournament("round-robin", random.randint(4, 6), **options)
    awarded, *states = random.sample(made.states(), len(made.fixtures))
    made = with_results(made, [(each, random.choice(GOALS)) for each in states[left:]])
    made.apply([Step(2, 0, "forfeit", awarded.sides[0], fixture=awarded.fixture.id)])
    made.apply([Step(3, 0, "withdraw", (1,))] * (random.random() < 0.3))
    made.adjustments.append(Adjusted(0, 2, -1))
    return made, [each for each in made.states() if each.status == "open"]


def test_any_one_ending_is_ranked_as_the_real_table_ranks_it():
    for seed in range(150):
        random = Random(seed)
        made, left = under_way(random, seed % 4)
        odds = {state: {random.choice(GOALS): 1.0} for state in left}
        exact = enumerated(made, odds)
        for entrant, own in simulated(made, odds, runs=2).items():
            assert list(own) == pytest.approx(exact[entrant]), seed


def last_round_of_a_swiss(random):
    """Three rounds of any pairings, with byes, absences and forfeits, and the last to play."""
    fitting = [name for name in TIEBREAKS if name not in ("koya", "difference", "for")]
    made = tournament("swiss", 7, rounds=3, tiebreaks=random.sample(fitting, 3), win_points=2)
    made.fixtures, steps = [], []
    for round in (1, 2, 3):
        absent, resting, *field = random.sample(made.drawn, random.choice([6, 6, 4]))
        steps += [Step(1, 0, "bye", resting, place=round)]
        steps += [Step(1, 0, "requested bye", absent, place=round, options={"worth": "D"})]
        for sides in zip(field[::2], field[1::2], strict=True):
            if not any(set(sides) == set(fixture.sides) for fixture in made.fixtures):
                made.fixtures.append(Fixture(sides, round=round, home=0, id=len(made.fixtures) + 1))
    first, *played = (state for state in made.states() if state.fixture.round < 3)
    made.apply([*steps, Step(2, 0, "forfeit", first.sides[0], fixture=first.fixture.id)])
    return with_results(made, [(state, random.choice(GOALS[:9])) for state in played])


def test_any_one_ending_of_a_swiss_has_the_winners_of_the_real_table():
    for seed in range(300):
        random = Random(seed)
        made = last_round_of_a_swiss(random)
        odds = {s: {random.choice(GOALS[:9]): 1.0} for s in made.states() if s.status == "open"}
        exact = enumerated(made, odds)
        for entrant, own in simulated(made, odds, runs=2).items():
            assert list(own) == pytest.approx(exact[entrant]), seed


@pytest.mark.parametrize("seed", range(4))
def test_the_chances_are_those_of_every_ending_weighed(seed):
    random = Random(seed)
    made, left = under_way(random, 3)
    odds = {state: game_score_odds(random.uniform(0.2, 0.8), 0.1, 3) for state in left}
    exact = enumerated(made, odds)
    for entrant, own in simulated(made, odds).items():
        assert own[:3] == pytest.approx(exact[entrant][:3], abs=0.015)
        assert own.mean_points == pytest.approx(exact[entrant][3], abs=0.06)


def test_where_the_lowest_wins_a_simulated_win_has_the_points_of_a_real_one():
    made = tournament("round-robin", 2, lowest_wins=True, game_points=1)
    [state] = made.states()
    exact = enumerated(made, {state: {Result((1, 2), (70, 74)): 1}})
    chances = simulated(made, {state: outcome_odds(1, 0)}, runs=2)
    assert {entrant: list(own) for entrant, own in chances.items()} == exact


def test_without_scores_a_tie_goes_by_lot_and_not_by_seed():
    made = tournament("round-robin", 2, down=1)
    chances = simulated(made, {made.states()[0]: outcome_odds(0.5, 1)})
    assert [own.down for own in chances.values()] == pytest.approx([0.5, 0.5], abs=0.015)


@pytest.mark.parametrize("best_of", [1, 3, 5, 35])
@pytest.mark.parametrize("expected", [0, 0.03, 0.5, 0.7, 1])
def test_scores_in_games_keep_the_expected_score(expected, best_of):
    odds = game_score_odds(expected, 0.2, best_of)
    share = {(1, 2): 1, (1, 1): 0.5, (2, 1): 0}
    assert sum(odds.values()) == pytest.approx(1)
    assert sum(p * share[result.places] for result, p in odds.items()) == pytest.approx(expected)


def test_a_game_is_closer_than_the_match():
    assert game_chance(0.648, 3) == pytest.approx(0.6)
    assert game_score_odds(0.648, 0, 3)[WIN._replace(scores=(2, 0))] == pytest.approx(0.36)


@pytest.mark.parametrize("leavers", [(), (6,), (6, 3, 2)])
def test_a_cup_has_the_chances_of_every_ending_weighed(leavers):
    def beats(first, second, home):
        return first[0] / (first[0] + second[0])

    title, final = defaultdict(float), defaultdict(float)

    def play(cup, chance):
        if tie := next((each for each in cup.states() if each.status == "open"), None):
            won = beats(*tie.sides, None)
            play(with_results(cup, [(tie, WIN)]), chance * won)
            play(with_results(cup, [(tie, LOSS)]), chance * (1 - won))
        else:
            last = cup.states()[-2]
            title[last.winner] += chance
            for side in last.sides:
                final[side] += chance

    cup = tournament("knockout", 6)
    cup = with_results(cup, [(cup.states()[0], WIN)])
    cup.apply(Step(5 + at, 0, "withdraw", (each,)) for at, each in enumerate(leavers))
    play(cup, 1)
    assert cup_chances(cup, beats) == (pytest.approx(dict(title)), pytest.approx(dict(final)))
