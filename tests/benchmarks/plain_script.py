"""A further yardstick: the least that Python can do to rate a benchmark league."""

import csv
import sys
from collections import defaultdict

ratings = defaultdict(lambda: 1500.0)
with open(sys.argv[1], newline="") as file:  # noqa: PTH123
    rows = csv.reader(file)
    next(rows)
    for _, one, two, own, theirs in rows:
        expected = 1 / (1 + 10 ** ((ratings[two] - ratings[one]) / 400))
        change = 32 * ((1 if own > theirs else 0.5 if own == theirs else 0) - expected)
        ratings[one] += change
        ratings[two] -= change
csv.writer(sys.stdout).writerows(ratings.items())
