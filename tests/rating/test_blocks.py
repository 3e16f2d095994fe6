"""Matches in columns, and the quick fold over them, against the ordinary fold."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.rating.blocks import Block, interleaved
from ladder.rating.events import Match, RuleChange
from ladder.rating.fold import Fold
from ladder.rating.quick_fold import QuickFold, needs_ratings_alone
from ladder.rating.results import WIN
from ladder.rating.rules import Rules
from ladder.store.bulk import batched
from tests.strategies import PLAYERS, histories, rule_changes, starts

SIMPLE = {"system": "elo", "k_until": (), "k_above": (), "decay": 0}


def numbered(events):
    return [replace(event, seq=seq) for seq, event in enumerate(events, 1)]


def in_blocks(events, size):
    matches = [event for event in events if isinstance(event, Match)]
    others = [event for event in events if not isinstance(event, Match)]
    return interleaved(map(Block.of, batched(matches, size)), others)


@given(histories.map(numbered), st.integers(1, 8), st.sampled_from(["Pool", "Golf"]))
def test_blocks_give_back_their_matches_in_their_places(events, size, label):
    parts = [part if isinstance(part, Block) else [part] for part in in_blocks(events, size)]
    assert [event for part in parts for event in part] == events
    for block in (part for part in parts if isinstance(part, Block)):
        assert list(block.with_label(label)) == [match for match in block if match.label == label]


def test_scores_that_differ_only_as_written_are_one_kind():
    results = [
        WIN._replace(scores=(2.0, 0.0), detail=games) for games in ("11-1 11-2", "11-3 11-4")
    ]
    assert len(Block.of([Match(1, 1, 1, ((1,), (2,)), result) for result in results]).kinds) == 1


@settings(max_examples=300)
@given(histories.map(numbered), rule_changes, starts, st.integers(1, 8))
def test_the_quick_fold_gives_the_ratings_that_the_fold_does(events, changes, given_starts, size):
    rules = Rules().changed(changes | SIMPLE)
    events = [
        replace(event, changes=event.changes | SIMPLE) if isinstance(event, RuleChange) else event
        for event in events
    ]
    lines = Fold(rules, given_starts).run(events).lines
    quick = QuickFold(rules, given_starts, max(PLAYERS)).run(in_blocks(events, size))
    expected = [lines[player].rating for player in PLAYERS]
    assert [quick.ratings[player] for player in PLAYERS] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("changes", "is_enough"),
    [
        ({"k": 16, "margin": "log", "regress": 0.5}, True),
        ({"system": "glicko2"}, False),
        ({"k_until": [[30, 40]]}, False),
        ({"k_above": [[2400, 10]]}, False),
        ({"decay": 1}, False),
    ],
)
def test_ratings_alone_are_enough_only_if_they_always_were(changes, is_enough):
    periods = [RuleChange(0, 0, {}), RuleChange(1, 1, changes), RuleChange(2, 2, SIMPLE)]
    assert needs_ratings_alone(periods) == is_enough
