import json
from typing import get_args

import pytest
from hypothesis import given

from ladder.rating.rules import (
    KINDS,
    Margin,
    RuleOptions,
    Rules,
    check_rule_options,
    rule_sentences,
)
from tests.refusals import refused
from tests.strategies import rule_changes


@pytest.mark.parametrize(
    ("options", "code", "field", "named"),
    [
        ({"k": 0}, "out_of_range", "k", ["above 0", "1,000", "not 0"]),
        ({"k": float("nan")}, "out_of_range", "k", "nan"),
        ({"start": float("inf")}, "out_of_range", "start", ["-1,000,000 to 1,000,000", "inf"]),
        ({"regress": 1.5}, "out_of_range", "regress", ["0 to 1", "1.5"]),
        ({"scale": 0}, "out_of_range", "scale", "from 1"),
        ({"gap_cap": -1}, "out_of_range", "gap_cap", "above 0"),
        ({"k_until": {10: -5}}, "out_of_range", "k_until", ["above 0", "-5"]),
        ({"k_until": {2.5: 40}}, "wrong_type", "k_until", "2.5"),
        ({"k_above": [(2400, 10), (2400, 12)]}, "repeated", "k_above", ["K 10", "K 12"]),
        (
            {"margin": "big"},
            "invalid_choice",
            "margin",
            ["none, goals, log, share or lead", '"big"'],
        ),
        ({"kk": 3}, "unknown_field", None, '"kk"'),
    ],
)
def test_a_senseless_rule_is_refused_with_its_value_and_range(options, code, field, named):
    with refused(code, field, naming=named):
        check_rule_options(options)


def test_the_keywords_that_editors_see_are_the_declared_rules():
    assert list(RuleOptions.__annotations__) == ["preset", *KINDS]
    assert tuple(KINDS["margin"].says) == get_args(Margin)


@given(rule_changes)
def test_every_rule_comes_back_from_storage_with_its_value_and_its_sentence(changes):
    stored = json.loads(json.dumps(changes))
    assert Rules().changed(stored) == Rules().changed(changes)
    assert rule_sentences(stored, 1500) == rule_sentences(changes, 1500)


def test_other_options_override_a_preset():
    rules = Rules().changed(check_rule_options({"k": 15, "preset": "chess", "gap_cap": None}))
    assert rules == Rules(k=15, k_until=((30, 40),), k_above=((2400, 10),))


def test_a_preset_leaves_the_starting_rating_alone():
    assert Rules(start=1200).changed(check_rule_options({"preset": "football"})).start == 1200


@pytest.mark.parametrize(
    ("experience", "peak", "k"),
    [(9, 2500, 60), (10, 2500, 40), (30, 1999, None), (30, 2000, 20), (30, 2400, 10)],
)
def test_the_smallest_games_tier_wins_and_then_the_highest_rating_tier(experience, peak, k):
    rules = Rules().changed(
        check_rule_options({"k_until": {30: 40, 10: 60}, "k_above": {2400: 10, 2000: 20}})
    )
    tier = rules.tier(experience, peak)
    assert (tier and tier.k) == k
