"""Seeded leagues of invented matches."""

import random
from datetime import date, timedelta

MATCHES_A_PLAYER = 200
DAYS = 3650


def write_league(path, matches, seed=1, side=1):
    """Write ten years of matches, among so many players that each has about 200.

    `side` is how many play on each side. The first of them decides how strong it is.
    """
    generator = random.Random(seed)
    players = max(2 * side, 2 * side * matches // MATCHES_A_PLAYER)
    strengths = [generator.gauss(0, 150) for _ in range(players)]
    with path.open("w") as file:
        file.write("date,player1,player2,score1,score2\n")
        for number in range(matches):
            day = date(2010, 1, 1) + timedelta(number * DAYS // matches)
            chosen = generator.sample(range(players), 2 * side)
            a, b = chosen[0], chosen[side]
            chance = 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 800))
            won = sum(generator.random() < chance for _ in range(4))
            names = [f"Player {player}" for player in chosen]
            one, two = " & ".join(names[:side]), " & ".join(names[side:])
            file.write(f"{day},{one},{two},{won},{4 - won}\n")
