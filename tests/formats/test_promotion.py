"""The promises that a next cycle's groups keep."""

from random import Random

import pytest

from ladder.formats.promotion import Finish, promote, reshape

MARKS = {"+": "up", "-": "down", "*": "new"}


def regrouped(cycle, sizes, most=4):
    """After a name, + goes up, - goes down and * is new. A small letter did not play."""
    finishes = [
        Finish(name, group, MARKS.get(words[at + 1 : at + 2], "stays"), name.isupper(), at)
        for group, words in enumerate(cycle.split(), 1)
        for at, name in enumerate(words)
        if name.isalpha()
    ]
    groups = reshape(promote(finishes, sizes), 3, most)
    return " ".join("".join(finish.entrant for finish in group) for group in groups)


@pytest.mark.parametrize(
    ("cycle", "sizes", "after"),
    [
        ("ABC- D+EF- G+HI", [3, 3, 3], "ABD CEG FHI"),
        ("BC- D+EFG", [3, 4], "BCD EFG"),  # A leaver's place keeps someone who would go down.
        ("BC- D+eFGH", [4, 4], "BCDF eGH"),  # Then it takes the best from below who has played.
        ("BC-N* D+EF", [3, 3], "BND CEF"),  # Unless a newcomer has taken it.
        ("ABC-N* D+EF", [3, 3], "ABND CEF"),  # A group grows for a newcomer.
        ("ABC- D+EFGN*", [3, 4], "ABD CEFGN"),  # Halves of three and two would be too small.
        ("ABC- D+EFGN*O*", [3, 4], "ABD CEF GNO"),
        ("ABC- D+E", [3, 3], "ABDCE"),  # A bottom group of under three joins the one above.
        ("abc- def", [3, 3], "abc def"),  # If nobody plays, nobody moves.
    ],
)
def test_the_groups_of_a_next_cycle(cycle, sizes, after):
    assert regrouped(cycle, sizes) == after


def test_whoever_moves_has_earned_it_and_moves_one_group():
    chance = Random(1)
    for _ in range(500):
        size, count, moving = chance.randint(4, 7), chance.randint(2, 8), chance.randint(1, 2)
        finishes = []
        for group in range(1, count + 1):
            staying = size - (chance.random() < 0.3)
            played, most = (
                [chance.random() < 0.85 for _ in range(staying)],
                min(moving, staying // 2),
            )
            ups = [at for at in range(staying - most) if played[at]][:most] if group > 1 else []
            for at in range(staying):
                is_down = at >= staying - most and group < count
                way = "up" if at in ups else "down" if is_down else "stays"
                finishes.append(Finish((group, at), group, way, played[at], at))
        finishes += [Finish((0, at), count, "new", line=at) for at in range(chance.randint(0, 5))]
        promoted = promote(finishes, [size] * count)
        groups = reshape(promoted, 3, size)
        assert sorted(finish for group in groups for finish in group) == sorted(finishes)
        assert min(map(len, groups)) >= 2
        kept = min(len(groups), count) - 1
        assert groups[:kept] == promoted[:kept]  # Only the bottom is split or joined.
        for number, group in enumerate(promoted, 1):
            for finish in group:
                allowed = {"up": {-1}, "down": {0, 1}, "new": {0}, "stays": {0, -finish.has_played}}
                assert number - finish.group in allowed[finish.direction], finish
