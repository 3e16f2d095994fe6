"""An Americano: rounds that repeat as few partners, and then as few opponents, as can be found."""

from random import Random

from ladder.formats.social.courts import Meetings, improve

_WHIST = {
    4: (0, 3, 1, 2),
    8: (4, 6, 1, 5, 7, 0, 2, 3),
    12: (5, 6, 1, 3, 4, 10, 2, 9, 8, 0, 11, 7),
    16: (1, 14, 11, 8, 7, 15, 6, 10, 13, 5, 0, 9, 4, 3, 12, 2),
    20: (17, 4, 18, 8, 11, 0, 13, 16, 15, 14, 7, 2, 12, 5, 3, 1, 10, 6, 19, 9),
    24: (15, 20, 23, 17, 5, 3, 10, 22, 8, 1, 2, 16, 19, 18, 6, 14, 12, 9, 21, 11, 4, 0, 7, 13),
}
"""The first round of a cyclic whist tournament, in which all partner once and meet twice."""
_MOST_TRIES = 150_000
"""For all rounds together, in each of the two stages. That takes a fraction of a second."""
_TRIES_A_SEAT = 5
_MOST_PASSES = 60
_FIRST_RISK = 0.1


def is_whist(players: int, rounds: int) -> bool:
    """Whether `cyclic_rounds` gives a whole whist tournament, on which no search can improve."""
    return players in _WHIST and rounds >= players - 1


def cyclic_rounds(players: int, rounds: int) -> list[list[int]]:
    """Return rounds in which all partner once before any partner twice. One at most sits out.

    Everyone moves one place round a circle. Of an even number, the last stays outside it.
    """
    circle = players - 1 + players % 2
    across = [player for step in range(1, (circle + 1) // 2) for player in (step, circle - step)]
    first = _WHIST.get(players) or across + [0, circle] * (circle < players)
    return [
        [player if player == circle else (player + turn) % circle for player in first]
        for turn in range(rounds)
    ]


def mix(rounds: list[list[int]], meetings: Meetings, random: Random) -> None:
    """Change who plays with whom in these rounds, which follow those counted in `meetings`."""
    size = sum(map(len, rounds))
    passes = min(_MOST_PASSES, max(2, _MOST_TRIES // (_TRIES_A_SEAT * size or 1)))
    for seats in rounds:
        meetings.count(seats)
    # Partners come first by themselves, because a search moves more freely among equal costs.
    for cost, risk in ((meetings.repeated_partners, 0.0), (meetings.repeats, _FIRST_RISK)):
        for done in range(1, passes + 1):
            left, chance = 0.0, risk * max(0, 1 - 1.25 * done / passes)
            for seats in rounds:
                meetings.count(seats, -1)
                left += improve(seats, cost, _TRIES_A_SEAT * len(seats), random, chance)
                meetings.count(seats)
            if not left:
                break
