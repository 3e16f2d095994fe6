"""Round robins, brackets and groups, for every size from 2 to 40."""

import random
from collections import Counter
from itertools import combinations

import pytest

from ladder.formats.groups import Finish, even_sizes, fixture_count, groups_by_seed, next_groups
from ladder.formats.knockout import draw_bracket, round_count
from ladder.formats.round_robin import draw_rounds

SIZES = range(2, 41)


def field(size):
    return [(seed,) for seed in range(1, size + 1)]


@pytest.mark.parametrize("meetings", [1, 2, 3])
def test_all_play_all_evenly_and_once_in_a_round(meetings):
    for size in SIZES:
        fixtures = list(draw_rounds(field(size), meetings))
        pairs = Counter(tuple(sorted(each.sides)) for each in fixtures)
        assert pairs == dict.fromkeys(combinations(field(size), 2), meetings)
        assert len(fixtures) == fixture_count(size, meetings)
        appearances = Counter((each.round, side) for each in fixtures for side in each.sides)
        assert set(appearances.values()) == {1}
        assert fixtures[-1].round == meetings * (size - 1 + size % 2)
        homes = Counter(each.sides[each.home] for each in fixtures)
        counts = [homes[entrant] for entrant in field(size)]
        assert max(counts) - min(counts) <= 1
        assert all(abs(2 * count - meetings * (size - 1)) <= 1 for count in counts)


def test_in_one_leg_nobody_is_at_home_or_away_three_times_running():
    for size in SIZES:
        fixtures = list(draw_rounds(field(size), 1))
        for entrant in field(size):
            venues = "".join(
                "HA"[each.sides.index(entrant)] for each in fixtures if entrant in each.sides
            )
            assert "HHH" not in venues
            assert "AAA" not in venues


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


def regrouped(cycle, sizes):
    """After a name, + goes up, - goes down and * is new. A small letter did not play."""
    finishes = []
    for group, words in enumerate(cycle.split(), 1):
        for at, name in enumerate(words):
            if name.isalpha():
                way = {"+": "up", "-": "down", "*": "new"}.get(words[at + 1 : at + 2], "stays")
                finishes.append(Finish(name, group, way, name.isupper()))
    groups = next_groups(finishes, sizes)
    return " ".join(
        "".join(name for name in groups if groups[name] == group + 1) for group in range(len(sizes))
    )


@pytest.mark.parametrize(
    ("cycle", "sizes", "after"),
    [
        ("ABC- D+EF- G+HI", [3, 3, 3], "ABD CEG FHI"),
        ("BC- D+EF", [3, 2], "BDC EF"),  # A short group keeps someone who would go down.
        ("B dE", [2, 1], "BE d"),  # Or it takes the best from below who has played.
        ("ABC-N* D+EF", [4, 3], "ABND CEF"),
        ("ABC-N* D+E", [3, 3], "AND BCE"),  # One that is over sends down its lowest.
        ("abc- def", [3, 3], "abc def"),  # If nobody plays, nobody moves.
    ],
)
def test_sizes_are_evened(cycle, sizes, after):
    assert regrouped(cycle, sizes) == after


def test_a_next_cycle_loses_and_doubles_nobody_and_keeps_every_promotion():
    chance = random.Random(1)
    for size in [*SIZES] * 10:
        largest, moving = chance.randint(2, 7), chance.randint(0, 3)
        old = even_sizes(size, -(-size // largest))
        finishes, seats = [], iter(field(size))
        for group, count in enumerate(old, 1):
            staying = [
                each for each in (next(seats) for _ in range(count)) if chance.random() > 0.1
            ]
            most = min(moving, len(staying) // 2)
            for at, entrant in enumerate(staying):
                way = "up" if at < most and group > 1 else "stays"
                way = "down" if at >= len(staying) - most and group < len(old) else way
                finishes.append(Finish(entrant, group, way))
        joining = chance.randint(2 - min(2, len(finishes)), 4)
        total = len(finishes) + joining
        sizes = even_sizes(total, -(-total // largest))
        places = chance.sample(groups_by_seed(sizes), joining)
        finishes += [Finish((100 + at,), group, "new") for at, group in enumerate(places)]

        groups = next_groups(finishes, sizes)

        assert sorted(groups) == sorted(each.entrant for each in finishes)
        assert list(groups.values()) == groups_by_seed(sizes)
        assert all(groups[each.entrant] < each.group for each in finishes if each.direction == "up")
