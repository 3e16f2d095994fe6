from itertools import combinations
from random import Random

import pytest

from ladder.formats.swiss.cards import BLACK, BYE, WHITE, CardEntry, opponents
from ladder.formats.swiss.dutch import dutch_boards
from ladder.formats.swiss.pairing import pair_round
from ladder.formats.swiss.rounds import RoundToPair

POINTS = {"W": 1, "D": 0.5, "L": 0}


def add_round(cards, boards, outcomes):
    for (white, black), (own, other) in zip(boards, outcomes, strict=True):
        if black == BYE:
            cards[white] += (CardEntry("bye", "W", 1),)
        else:
            cards[white] += (CardEntry("game", own, POINTS[own], black, WHITE),)
            cards[black] += (CardEntry("game", other, POINTS[other], white, BLACK),)


def next_round(cards, rounds, **changes):
    everyone, later = frozenset(cards), rounds - len(cards[1]) - 1
    return RoundToPair(tuple(cards.values()), everyone, rounds, (everyone,) * later)._replace(
        **changes
    )


def after(size, *rounds):
    """The cards after rounds such as "12 34", in which every game was drawn. 0 is the bye."""
    cards = dict.fromkeys(range(1, size + 1), ())
    for text in rounds:
        boards = [tuple(map(int, board)) for board in text.split()]
        add_round(cards, boards, ["DD"] * len(boards))
    return cards


def played_out(size, rounds, seed):
    chance, cards = Random(seed), after(size)
    for _ in range(rounds):
        round = next_round(cards, rounds)
        yield round, (pairing := pair_round(round))
        add_round(
            cards, pairing.boards, [chance.choice(["WL", "LW", "DD"]) for _ in pairing.boards]
        )


@pytest.mark.parametrize(
    ("colour", "boards"),
    [
        ("white", {(1, 5), (6, 2), (3, 7), (8, 4), (9, BYE)}),
        ("black", {(5, 1), (2, 6), (7, 3), (4, 8), (9, BYE)}),
    ],
)
def test_the_first_round_sets_the_top_half_against_the_bottom(colour, boards):
    pairing = pair_round(next_round(after(9), 5, first_colour=colour))
    assert (set(pairing.boards), pairing.departure) == (boards, None)


@pytest.mark.parametrize(("size", "rounds"), [(5, 5), (6, 4), (6, 5), (7, 7), (8, 7), (10, 9)])
def test_a_small_field_finishes_without_a_repeat_or_a_second_bye(size, rounds):
    for seed in range(8):
        events = list(played_out(size, rounds, seed))
        pairs = [frozenset(board) for _, pairing in events for board in pairing.boards]
        assert len(set(pairs)) == len(pairs) == rounds * ((size + 1) // 2)
        for round, pairing in events:
            assert (pairing.departure is None) == (pairing.boards == dutch_boards(round))


def test_the_dutch_pairing_gives_way_only_where_it_would_leave_two_triangles():
    """Six players can go on after three rounds unless those have split them into two threes."""
    departures = 0
    for seed in range(30):
        round, pairing = list(played_out(6, 4, seed))[2]
        met = {frozenset(board) for board in dutch_boards(round)}
        met |= {
            frozenset((own, other)) for own in round.players for other in opponents(round.card(own))
        }
        unmet = [
            three
            for three in combinations(round.players, 3)
            if met.isdisjoint(map(frozenset, combinations(three, 2)))
        ]
        is_stuck = any(set(one).isdisjoint(other) for one, other in combinations(unmet, 2))
        assert pairing.departure == ("to finish" if is_stuck else None)
        if is_stuck:
            departures += 1
            assert len(set(pairing.boards) & set(dutch_boards(round))) <= 1
    assert departures


def test_the_colours_give_way_before_a_game_is_repeated():
    pairing = pair_round(next_round(after(4, "13 24", "14 23"), 3))
    assert (set(map(frozenset, pairing.boards)), pairing.departure) == (
        {frozenset((1, 2)), frozenset((3, 4))},
        "no pairing",
    )


def test_a_second_bye_comes_before_a_repeat():
    cards = after(3, "12 30", "31 20")
    cards[1] = (cards[1][0], cards[1][1]._replace(kind="forfeit", outcome="W", points=1))
    cards[3] = (cards[3][0], cards[3][1]._replace(kind="forfeit", outcome="L", points=0))
    pairing = pair_round(next_round(cards, 3))
    assert pairing.departure == "no pairing"
    assert frozenset((1, 2)) not in map(frozenset, pairing.boards)


def test_where_all_have_met_a_repeat_has_the_colours_reversed():
    assert pair_round(next_round(after(2, "12"), 2)) == (((2, 1),), "no pairing")


def test_whoever_has_won_by_forfeit_gets_no_bye():
    cards = after(5, "13 42 50")
    cards[4] = (CardEntry("forfeit", "W", 1, 2, WHITE),)
    cards[2] = (CardEntry("forfeit", "L", 0, 4, BLACK),)
    round = next_round(cards, 3, adjustments=((4, -1.0), (2, 2.0)))
    assert (3, BYE) in pair_round(round).boards


def test_scores_below_zero_are_paired():
    round = next_round(after(4, "13 42"), 3, adjustments=((1, -6.0), (4, -6.0)))
    assert set(map(frozenset, pair_round(round).boards)) == {frozenset((1, 4)), frozenset((2, 3))}
