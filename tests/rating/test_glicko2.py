import math
from datetime import date, timedelta

import pytest

from ladder.rating.events import Match, Start
from ladder.rating.fold import Fold
from ladder.rating.moments import moment_of
from ladder.rating.results import WIN, Result
from ladder.rating.rules import Rules
from ladder.rating.systems.glicko2 import evidence_of_result, new_variance, new_volatility

A, B, C, D = range(1, 5)


def match(*sides, day=0, result=WIN):
    teams = tuple(side if isinstance(side, tuple) else (side,) for side in sides)
    return Match(moment_of(date(2026, 3, 1) + timedelta(day)), 0, 1, teams, result)


def after(*matches, starts=None, **rules):
    return Fold(Rules(system="glicko2", **rules), starts).run(matches).lines


@pytest.mark.parametrize(
    ("matches", "rules", "rating", "deviation"),
    [
        ([match(A, B)], {}, 1662.21, 290.23),
        ([match(B, A)], {}, 1337.79, 290.23),
        ([match(A, B), match(B, A)], {}, 1433.34, 260.27),
        ([match(A, B), match(B, A, day=70)], {}, 1431.68, 261.71),
        ([match((A, B), (C, D))], {}, 1612.26, 329.00),
        (
            [match(A, B, result=Result((1, 2), (3, 1)))],
            {"margin": "lead", "lead_spread": 2},
            1603.81,
            277.24,
        ),
        ([match(A, B)], {"margin": "lead", "lead_spread": 2}, 1662.21, 290.23),
        ([match(A, B, result=Result((1, 2), (9, 0)))], {"margin": "goals"}, 1662.21, 290.23),
        ([match(A, B, result=WIN._replace(weight=0))], {}, 1500, 350),
    ],
)
def test_known_answers(matches, rules, rating, deviation):
    line = after(*matches, **rules)[A]
    assert (round(line.rating, 2), round(line.deviation, 2)) == (rating, deviation)


def test_the_papers_own_example():
    q = math.log(10) / 400
    games = [(1400, 30, 1), (1550, 100, 0), (1700, 300, 0)]
    terms = [
        evidence_of_result(q * (1500 - rating), (q * doubt) ** 2, score)
        for rating, doubt, score in games
    ]
    information, surprise = map(sum, zip(*terms, strict=True))
    volatility = new_volatility(0.06, (q * 200) ** 2, information, surprise, tau=0.5, most=2)
    variance = new_variance((q * 200) ** 2 + volatility**2, information)
    assert 1500 + variance * surprise / q == pytest.approx(1464.06, abs=0.02)
    assert round(math.sqrt(variance) / q, 2) == 151.52
    assert volatility == pytest.approx(0.05999, abs=1e-5)


@pytest.mark.parametrize("surprise", [0, 0.1, 0.9, 5, 90])
@pytest.mark.parametrize("information", [1e-6, 0.01, 0.25, 20])
def test_the_volatility_is_a_root_of_the_papers_function(information, surprise):
    v, delta, variance, tau = 1 / information, surprise / information, 0.3, 1.2

    def f(volatility):
        step, x = volatility**2, math.log(volatility**2)
        rise = step * (delta**2 - variance - v - step) / (2 * (variance + v + step) ** 2)
        return rise - (x - math.log(0.06**2)) / tau**2

    found = new_volatility(0.06, variance, information, surprise, tau, most=2)
    assert abs(f(found)) < 1e-4 or (found == pytest.approx(2) and f(2) > 0)


def test_singles_are_rated_as_the_general_update_would():
    result = Result((2, 1), (1, 3), home=0, weight=1.5)
    rules = {"home_advantage": 80, "margin": "lead", "lead_spread": 2}
    starts = {A: Start(1700), B: Start(1400), C: Start(1400)}
    single = after(match(A, B, result=result), starts=starts, **rules)[A]
    # Two equal rivals at half a game each are one rival.
    many = result._replace(places=(3, 1, 1), scores=(1, 3, 3))
    general = after(match(A, B, C, result=many), starts=starts, **rules)[A]
    assert (single.rating, single.deviation) == pytest.approx((general.rating, general.deviation))


@pytest.mark.parametrize("rules", [{}, {"tau": 10, "volatility": 10}, {"scale": 1}])
def test_extremes_give_finite_numbers(rules):
    wins = [match(A, B, day=at // 10) for at in range(10_000)]
    upsets = [match(B, A, day=day, result=WIN._replace(weight=100)) for day in (1000, 20_000)]
    for line in after(*wins, *upsets, **rules).values():
        assert all(map(math.isfinite, (line.rating, line.volatility)))
        assert 0 < line.deviation <= 350
