from dataclasses import replace
from datetime import date, timedelta
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.forecast.accuracy import Errors, forecasts
from ladder.forecast.batch import BatchFold
from ladder.forecast.tuning import Best, Findings, tune
from ladder.rating.events import Adjustment, Match, RuleChange
from ladder.rating.fold import Fold, Step
from ladder.rating.moments import moment_of
from ladder.rating.results import LOSS, WIN, Result, places_by
from ladder.rating.rules import SYSTEM_NAMES, Rules, apply_rule_options
from tests.strategies import histories, rule_changes, starts

each_system = pytest.mark.parametrize("system", SYSTEM_NAMES)


def plain_fold(events, given_starts, changes, on_step=None):
    overridden = [
        replace(event, changes={**event.changes, **changes})
        if isinstance(event, RuleChange)
        else event
        for event in events
    ]
    first, *rest = overridden
    return Fold(Rules().changed(first.changes), given_starts, on_step=on_step).run(rest)


def expected_scores(found):
    return [expected for pairs in found for expected, _ in pairs]


@each_system
@given(histories, rule_changes, starts, st.lists(rule_changes, min_size=1, max_size=4))
def test_the_numpy_path_agrees_with_the_plain_fold_under_every_rule(
    system, events, first, given_starts, candidates
):
    events = [RuleChange(0, 0, first), *events]
    # Either fold may put off taking decay until it matters. An adjustment makes both take it.
    played = Fold(Rules(), given_starts).run(events).lines
    events += [Adjustment(events[-1].moment, 0, each, 0.0, relative=True) for each in played]
    candidates = [{**each, "system": system, "tau": 0} for each in candidates]
    batch = BatchFold(Rules().changed(first), given_starts, candidates)
    expected = expected_scores(batch.run(events))
    for column, candidate in enumerate(candidates):
        plain = plain_fold(events, given_starts, candidate).lines
        theirs = {player: values[column] for player, values in batch.ratings().items()}
        assert theirs == pytest.approx(
            {player: line.rating for player, line in plain.items()}, abs=1e-9, rel=0
        )
        assert [values[column] for values in expected] == pytest.approx(
            expected_scores(forecasts(events, given_starts, candidate)), abs=1e-9, rel=0
        )


def league(seed, matches, spread, k=32):
    random = Random(seed)
    strengths = [random.gauss(0, spread) for _ in range(10)]
    events = [RuleChange(0, 0, {"k": k})]
    for number in range(matches):
        a, b = random.sample(range(10), 2)
        won = random.random() < 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400))
        day = moment_of(date(2020, 1, 1) + timedelta(number))
        events.append(Match(day, number, number, ((a,), (b,)), WIN if won else LOSS))
    return events


def league_with_scores(seed, matches=600, days_apart=1, unit=1, **rules):
    """Leads tell much more than results do here, and the players' strengths wander."""
    random = Random(seed)
    strengths = [random.gauss(0, 3) for _ in range(20)]
    events = [RuleChange(0, 0, rules)]
    for number in range(matches):
        strengths = [each + random.gauss(0, 0.2) for each in strengths]
        a, b = random.sample(range(20), 2)
        lead = round(random.gauss(strengths[a] - strengths[b], 3))
        scores = (unit * max(lead, 0), unit * max(-lead, 0))
        moment = moment_of(date(2020, 1, 1) + timedelta(number * days_apart))
        events.append(
            Match(moment, number, number, ((a,), (b,)), Result(places_by(scores), scores))
        )
    return events


@pytest.mark.parametrize(
    "rules", [{}, {"system": "glicko2", "deviation": 400, "volatility": 0.1}], ids=SYSTEM_NAMES
)
def test_the_numpy_path_agrees_under_decay_that_begins_and_changes(rules):
    events = league_with_scores(0, 150, days_apart=2, tau=0, **rules)
    for at, changes in ((40, {"decay": 8}), (90, {"decay": 3, "decay_after": 5})):
        events.insert(at, RuleChange(events[at].moment, 0, changes))
    candidates = [{"decay": 0}, {}, {"decay_after": 0}, {"start": 1200}]
    batch = BatchFold(Rules().changed(events[0].changes), {}, candidates)
    list(batch.run(events))
    plain = [plain_fold(events, {}, each).lines for each in candidates]
    for player, values in batch.ratings().items():
        assert list(values) == pytest.approx([lines[player].rating for lines in plain], abs=1e-9)
    assert len({lines[0].rating for lines in plain}) == len(candidates)


@pytest.mark.parametrize("systems", [["elo"], ["elo", "glicko2"]], ids=["own", "all"])
def test_where_the_rules_are_already_right_a_change_is_advised_in_at_most_1_of_20_leagues(systems):
    # For coin tosses the smallest K is the best, so any advice here would be a false alarm.
    found = [tune(league(seed, 120, spread=0, k=1), {}, systems) for seed in range(40)]
    assert sum(each.advised is not None for each in found) <= 2


def test_a_k_that_is_plainly_wrong_is_found_out():
    found = tune(league(1, 2000, spread=150, k=200), {})
    assert found.advised.changes["k"] < 32
    assert found.advised.errors.brier < found.current.brier < found.coin_toss.brier


def test_the_scores_are_those_of_the_real_fold_though_the_search_holds_volatility_still():
    events = league_with_scores(1, 200, system="glicko2", tau=5, decay=5, decay_after=0)
    found = tune(events, {})

    def brier(changes):
        rows = []
        plain_fold(events, {}, changes, rows.append)
        steps = [step for step in map(Step.of, rows) if step.cause == "match" and not step.slot]
        actual = {(1, 2): 1, (1, 1): 0.5, (2, 1): 0}
        return fmean(
            (actual[match.result.places] - step.expected) ** 2
            for match, step in zip(events[-50:], steps[-50:], strict=True)
        )

    (best,) = found.bests
    assert found.current.brier == pytest.approx(brier({}), abs=1e-12)
    assert best.errors.brier == pytest.approx(brier(best.changes), abs=1e-12)
    assert found.current.brier != pytest.approx(brier({"tau": 0}), abs=1e-6)


@pytest.mark.parametrize(
    "rules",
    [
        {"margin": "log", "k_until": ((5, 60),)},
        {"system": "glicko2", "margin": "lead", "lead_spread": 3},
    ],
    ids=SYSTEM_NAMES,
)
def test_the_best_rules_hold_no_option_of_the_other_system(rules):
    now = Rules().changed(rules)
    found = tune(league_with_scores(2, 150, **rules), {}, list(SYSTEM_NAMES))
    assert {apply_rule_options(best.changes, now).system for best in found.bests} == set(
        SYSTEM_NAMES
    )
    assert ["system" in best.changes for best in found.bests].count(True) == 1


def test_the_spread_of_leads_is_sought_in_the_leagues_own_units():
    small, large = (
        tune(league_with_scores(3, unit=unit), {}, ["glicko2"]).bests[0].changes
        for unit in (1, 1000)
    )
    assert small["margin"] == large["margin"] == "lead"
    assert large["lead_spread"] == pytest.approx(1000 * small["lead_spread"])


def test_glicko2s_advice_is_refitted_to_the_later_matches_but_only_once_it_has_passed():
    events = league_with_scores(3, k=0.1)
    for match in events[-150:]:  # Leads treble, which the earlier matches cannot show.
        match.result = match.result._replace(scores=tuple(3 * x for x in match.result.scores))
    found = tune(events, {}, ["glicko2"])
    assert found.refitted.changes["lead_spread"] > found.advised.changes["lead_spread"]
    assert found.refitted.errors == Errors.of(
        list(forecasts(events, {}, found.refitted.changes, found.earlier))
    )
    assert tune(league(0, 120, spread=0, k=1), {}, ["glicko2"]).refitted is None


def test_scores_that_never_differ_give_no_spread_to_try():
    (best,) = tune(league_with_scores(0, 100, unit=0), {}, ["glicko2"]).bests
    assert "lead_spread" not in best.changes


def test_results_of_one_day_leave_the_volatility_as_it_is():
    events = league_with_scores(4, 100, days_apart=0, system="glicko2", volatility=0.033)
    assert tune(events, {}).bests[0].changes["volatility"] == 0.033


@pytest.mark.parametrize(
    ("own_gain", "other_gain", "others_errors", "advised"),
    [
        (3, 3, [0.1, 0.11, 0.1, 0.09], "glicko2"),
        (3, 3, [0.1, 0.3, 0.1, 0.25], "elo"),
        (1, 3, [0.1, 0.3, 0.1, 0.25], "glicko2"),
        (3, 1, [0.1, 0.3, 0.1, 0.25], "elo"),
        (1, 1, [0.1, 0.11, 0.1, 0.09], None),
    ],
)
def test_a_league_keeps_its_system_unless_another_is_surely_better(
    own_gain, other_gain, others_errors, advised
):
    own_errors = Errors(0.2, 0, [0.2] * 4)
    errors = Errors(fmean(others_errors), 0, others_errors)
    bests = [
        Best("glicko2", {"system": "glicko2"}, errors, other_gain, "volatility", []),
        Best("elo", {"k": 20}, own_errors, own_gain, "k", []),
    ]
    found = Findings(300, 100, own_errors, own_errors, bests).advised
    assert (found and found.system) == advised
