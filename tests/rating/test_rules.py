import json
import re
from typing import get_args

import pytest
from hypothesis import given

from ladder.errors import LadderError
from ladder.rating.rules import (
    KINDS,
    Margin,
    RuleOptions,
    Rules,
    check_rule_options,
    rule_sentences,
)
from tests.strategies import rule_changes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "--k must be above 0 and at most 1,000, not 0"),
        ({"k": float("nan")}, "not nan"),
        ({"start": float("inf")}, "--start must be from -1,000,000 to 1,000,000, not inf"),
        ({"regress": 1.5}, "--regress must be from 0 to 1, not 1.5"),
        ({"scale": 0}, "--scale must be from 1"),
        ({"gap_cap": -1}, "--gap-cap must be above 0"),
        ({"k_until": {10: -5}}, "The K of --k-until must be above 0"),
        ({"k_until": {2.5: 40}}, "whole number of games, not 2.5"),
        ({"k_above": [(2400, 10), (2400, 12)]}, "both K 10 and K 12"),
        ({"margin": "big"}, 'none, goals, log, share or lead, not "big"'),
        ({"kk": 3}, 'no rule "kk"'),
    ],
)
def test_a_senseless_rule_is_refused_with_its_value_and_range(options, message):
    with pytest.raises(LadderError, match=re.escape(message)):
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
