"""Brackets and first groups, for every size from 2 to 40."""

from itertools import combinations

import pytest

from ladder.formats.groups import even_sizes
from ladder.formats.knockout import draw_bracket, keep_apart, round_count, seed_order

SIZES = range(2, 41)


def field(size):
    return [(seed,) for seed in range(1, size + 1)]


def test_in_a_knockout_of_five_the_winner_of_four_and_five_meets_the_top_seed():
    ties = [(each.round, each.slot, each.sides) for each in draw_bracket(field(5))]
    assert ties == [
        (1, 1, ((4,), (5,))),
        (2, 0, ((1,), ())),
        (2, 1, ((2,), (3,))),
        (3, 0, ((), ())),
    ]


def test_the_best_seeds_have_the_byes_and_meet_last():
    for size in SIZES:
        ties, rounds, winners = list(draw_bracket(field(size))), round_count(size), {}
        assert len(ties) == size - 1
        playing = {side for each in ties if each.round == 1 for side in each.sides}
        assert set(field(size)) - playing == set(field(2**rounds - size))
        for tie in ties:
            sides = [
                side or winners[tie.round - 1, 2 * tie.slot + at]
                for at, side in enumerate(tie.sides)
            ]
            winners[tie.round, tie.slot] = min(sides)
            assert sum(seed for (seed,) in sides) == 2 ** (rounds - tie.round + 1) + 1


@pytest.mark.parametrize(
    ("entrants", "groups", "sizes"),
    [(23, 5, [5, 5, 5, 4, 4]), (6, 2, [3, 3]), (3, 2, [3]), (2, 1, [2])],
)
def test_groups_are_even_with_the_larger_on_top_and_nobody_alone(entrants, groups, sizes):
    assert even_sizes(entrants, groups) == sizes


@pytest.mark.parametrize("top", [2, 3, 4])
@pytest.mark.parametrize("groups", range(2, 9))
def test_sides_from_one_group_meet_as_late_as_they_can(groups, top):
    tables = [[(group, place) for place in range(top)] for group in range(groups)]
    seeds = keep_apart(tables)
    assert [place for _, place in seeds] == sorted(place for table in tables for _, place in table)
    assert seeds[:groups] == [table[0] for table in tables]
    lines = {seeds[seed]: at for at, seed in enumerate(seed_order(len(seeds))) if seed is not None}
    earliest = min(
        (lines[first] ^ lines[second]).bit_length()
        for table in tables
        for first, second in combinations(table, 2)
    )
    # Two can be kept apart until the final, and three or four until the semi-finals.
    assert round_count(len(seeds)) - earliest == round_count(top) - 1
