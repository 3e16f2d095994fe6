"""The yardstick: read a benchmark league, rate it with evalica, and print the table."""

import csv
import sys

import evalica

first, second, winners = [], [], []
outcomes = evalica.Winner.Draw, evalica.Winner.X, evalica.Winner.Y
with open(sys.argv[1], newline="") as file:  # noqa: PTH123
    rows = csv.reader(file)
    next(rows)
    for _, one, two, own, theirs in rows:
        first.append(one)
        second.append(two)
        winners.append(outcomes[(own > theirs) - (own < theirs)])  # Scores have one digit.
print(
    evalica.elo(first, second, winners, initial=1500.0, k=32.0).scores.to_csv(header=False), end=""
)
