from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.rating.events import Adjustment, Match, RuleChange, SeasonStart, Start
from ladder.rating.fold import Fold
from ladder.rating.results import DRAW, WIN, Result
from ladder.rating.rules import Rules
from tests.strategies import PLAYERS, dated, histories, matches, rule_changes, starts, systems

SINGLES = ((1,), (2,))


def rated(events, rules=Rules(), starts=None):  # noqa: B008
    return {player: line.rating for player, line in Fold(rules, starts).run(events).lines.items()}


def match(result=WIN, sides=SINGLES):
    return Match(1, 1, 1, sides, result)


@pytest.mark.parametrize(
    ("rules", "result", "change"),
    [
        (Rules(home_advantage=100), WIN._replace(home=0), 11.52),
        (Rules(home_advantage=100), WIN._replace(home=1), 20.48),
        (Rules(home_advantage=100), WIN, 16),
        (Rules(home_advantage=300, gap_cap=100), WIN._replace(home=0), 11.52),
        (Rules(margin="goals"), Result((1, 2), (4, 1)), 28),
        (Rules(margin="goals"), WIN, 16),
        (Rules(margin="log"), Result((1, 2), (4, 1)), 22.18),
        (Rules(margin="log"), Result((1, 2), (1, 1), ending="pens"), 16),
        (Rules(margin="share"), Result((1, 2), (3, 1)), 8),
        (Rules(), WIN._replace(weight=2), 32),
        (Rules(), DRAW, 0),
    ],
)
def test_each_rule_gives_its_change(rules, result, change):
    assert round(rated([match(result)], rules)[1] - 1500, 2) == change


def test_under_share_a_favourite_loses_points_by_a_narrow_win():
    after = rated([match(Result((1, 2), (11, 9)))], Rules(margin="share"), {1: Start(1700)})
    assert after[1] < 1700


def test_a_walkover_is_in_the_record_but_is_no_experience():
    line = Fold(Rules()).run([match(WIN._replace(weight=0))]).lines[1]
    assert (line.rating, line.wins, line.experience) == (1500, 1, 0)


def test_a_rating_once_reached_keeps_its_k_for_good():
    events = [Adjustment(1, 1, 1, 2400, False), Adjustment(1, 2, 1, 1500, False), match()]
    assert rated(events, Rules(k_above=((2400, 10),))) == {1: 1505, 2: 1484}


def test_regression_goes_to_the_first_start_even_after_that_changes():
    events = [match(), RuleChange(1, 2, {"start": 1000}), SeasonStart(1, 3)]
    assert rated(events, Rules(regress=0.5)) == {1: 1508, 2: 1492}


@given(st.lists(matches(), max_size=20), rule_changes)
def test_with_one_k_and_equal_sides_the_sum_of_ratings_is_constant(events, changes):
    rules = replace(Rules().changed(changes), k_until=(), k_above=(), decay=0)
    after = rated(events, rules)
    assert sum(after.values()) == pytest.approx(rules.start * len(after), abs=1e-6)


@given(
    st.lists(matches(), max_size=15),
    rule_changes,
    systems,
    starts,
    st.randoms(use_true_random=False),
)
def test_the_order_in_which_sides_and_team_mates_are_listed_changes_nothing(
    events, changes, system, given_starts, random
):
    def shuffled(event):
        order = random.sample(range(len(event.sides)), len(event.sides))
        old = event.result
        result = old._replace(
            places=tuple(old.places[side] for side in order),
            scores=old.scores and tuple(old.scores[side] for side in order),
            home=None if old.home is None else order.index(old.home),
        )
        return replace(event, result=result, sides=tuple(event.sides[side][::-1] for side in order))

    rules = Rules(system=system).changed(changes)
    assert rated(dated(map(shuffled, events)), rules, given_starts) == pytest.approx(
        rated(dated(events), rules, given_starts), abs=1e-9
    )


@given(
    st.lists(matches() | st.just(SeasonStart(1, 1)), max_size=15).map(dated),
    rule_changes,
    systems,
    st.floats(-900, 900),
)
def test_shifting_all_starting_ratings_shifts_all_ratings_alike(events, changes, system, shift):
    rules = replace(Rules(system=system).changed(changes), k_above=(), regress_to=None)

    def from_start(offset):
        own = {player: Start(1400 + 50 * player + offset) for player in PLAYERS[:3]}
        return rated(events, replace(rules, start=rules.start + offset), own)

    shifted = {player: rating + shift for player, rating in from_start(0).items()}
    assert from_start(shift) == pytest.approx(shifted, abs=1e-6)


@given(histories, rule_changes, systems, starts, st.integers(0, 20))
def test_a_fold_resumed_from_its_lines_ends_where_a_whole_one_does(
    events, changes, system, given_starts, cut
):
    rules = Rules(system=system).changed(changes)
    lines = Fold(rules, given_starts).run(events[:cut]).lines
    earlier_rules = [event for event in events[:cut] if isinstance(event, RuleChange)]
    resumed = Fold(rules, given_starts, lines).run([*earlier_rules, *events[cut:]])
    assert resumed.lines == Fold(rules, given_starts).run(events).lines
