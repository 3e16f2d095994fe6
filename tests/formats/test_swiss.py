import random

import pytest

from ladder.formats.knockout import round_count
from ladder.formats.swiss import BLACK, WHITE, Contender, pair_round


def played_out(size, rounds, chance):
    """Yield each round's field and pairing, with results by chance."""
    field = [Contender(seed) for seed in range(size)]
    for _ in range(rounds):
        field.sort(key=lambda each: (-each.points, each.entrant))
        pairing = pair_round(field)
        yield list(field), pairing
        at = {each.entrant: place for place, each in enumerate(field)}
        for white, black in pairing.boards:
            score = chance.choice([0, 0.5, 1])
            for own, other, colour, points in (
                (white, black, WHITE, score),
                (black, white, BLACK, 1 - score),
            ):
                was = field[at[own]]
                field[at[own]] = was._replace(
                    points=was.points + points,
                    colours=(*was.colours, colour),
                    met={*was.met, other},
                )
        if pairing.bye is not None:
            was = field[at[pairing.bye]]
            field[at[pairing.bye]] = was._replace(points=was.points + 1, had_bye=True)


def test_the_first_round_sets_the_top_half_against_the_bottom_with_colours_in_turn():
    assert pair_round([Contender(seed) for seed in range(1, 10)]) == (
        [(1, 5), (6, 2), (3, 7), (8, 4)],
        9,
    )


def test_there_is_no_rematch_or_second_bye_and_colours_stay_balanced():
    for size in range(2, 41):
        rounds = max(round_count(size), min(7, size // 2))
        pairs, byes = [], []
        for field, pairing in played_out(size, rounds, random.Random(size)):
            sides = [side for board in pairing.boards for side in board]
            byes += [pairing.bye] * (size % 2)
            assert sorted(sides + byes[-1:]) == list(range(size))
            assert all(abs(sum(each.colours)) <= 2 for each in field)
            assert all(abs(sum(each.colours[-3:])) < 3 for each in field)
            pairs += map(frozenset, pairing.boards)
        assert len(set(pairs)) == len(pairs)
        assert len(set(byes)) == len(byes)


def every_pairing(field):
    if not field:
        yield []
    for at, other in enumerate(field[1:], 1):
        if other.entrant not in field[0].met:
            for rest in every_pairing(field[1:at] + field[at + 1 :]):
                yield [(field[0], other), *rest]


def cost(pairs):
    forced = sum(one.preference * other.preference == 9 for one, other in pairs)
    return forced, sum((one.points - other.points) ** 2 for one, other in pairs)


@pytest.mark.parametrize("seed", range(5))
def test_no_other_pairing_has_closer_scores(seed):
    for field, pairing in played_out(10, 5, random.Random(seed)):
        named = {each.entrant: each for each in field}
        chosen = [(named[white], named[black]) for white, black in pairing.boards]
        assert cost(chosen) == min(map(cost, every_pairing(field)))


def test_the_bye_goes_to_the_lowest_score_that_has_had_none():
    field = [Contender("A", 2), Contender("B", 1), Contender("C", 0, had_bye=True)]
    assert pair_round(field).bye == "B"


def test_no_pairing_is_given_where_none_is_legal():
    assert pair_round([Contender("A", met="B"), Contender("B", met="A")]) is None
    assert pair_round([Contender(name, had_bye=True) for name in "ABC"]) is None


def test_huge_points_still_pair_the_closest():
    field = [Contender(at, 1_000_000 - 9999.99 * (at // 2), (WHITE, WHITE)) for at in range(60)]
    boards = sorted(map(sorted, pair_round(field).boards))
    assert boards == [[at, at + 1] for at in range(0, 60, 2)]
