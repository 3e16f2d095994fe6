"""Seeded leagues of invented matches."""

import random
from datetime import date, timedelta

MATCHES_A_PLAYER = 200
DAYS = 3650


def write_league(path, matches, seed=1):
    """Write ten years of matches, among so many players that each has about 200."""
    generator = random.Random(seed)
    players = max(2, 2 * matches // MATCHES_A_PLAYER)
    strengths = [generator.gauss(0, 150) for _ in range(players)]
    with path.open("w") as file:
        file.write("date,player1,player2,score1,score2\n")
        for number in range(matches):
            day = date(2010, 1, 1) + timedelta(number * DAYS // matches)
            a, b = generator.sample(range(players), 2)
            chance = 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 800))
            won = sum(generator.random() < chance for _ in range(4))
            file.write(f"{day},Player {a},Player {b},{won},{4 - won}\n")
