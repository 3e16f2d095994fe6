"""Known matches written in each shape, under nonsense headers and among distracting columns.

`python -m tests.files.scrambling` prints the shares that docs/performance.md gives.
"""

import random
import sys
from collections import Counter
from datetime import date, timedelta
from itertools import combinations
from typing import NamedTuple

from ladder.errors import LadderError
from tests.files.saving import as_csv, choices_in, options_of, read

NAMES = [
    "Ann",
    "Bo",
    "Cy",
    "Dara",
    "Edda",
    "Femi",
    "Gus",
    "Hana",
    "Ivo",
    "Jun",
    "Kofi",
    "Lena",
    "Milo",
    "Nour",
    "Oona",
    "Piet",
    "Quinn",
    "Rosa",
    "Sami",
    "Tove",
]


class Sheet(NamedTuple):
    matches: list
    """Each as a list of its sides' names, places and, if the sheet has them, scores."""
    columns: list
    """The cells of each column, in an order that is kept."""
    free: list = ()
    """Columns that may stand anywhere."""
    titles: list | None = None
    """Titles of `columns` that are data, such as players' names."""
    match_of_row: list | None = None
    me: str | None = None


def scored(rng, sides, may_draw=True):
    """A match with a score for each side, in one of three sorts of game."""
    while True:
        if len(sides) > 2:
            scores = [rng.randint(20, 90) for _ in sides]
        elif rng.sort == "goals":
            scores = [rng.choice([0, 0, 1, 1, 1, 2, 2, 3, 4]) for _ in sides]
        elif rng.sort == "race":
            scores = rng.sample([11, rng.randint(0, 9)], 2)
        else:
            scores = [rng.randint(280, 480) for _ in sides]
        if len(set(scores)) == len(scores) or (may_draw and len(sides) == 2):
            places = [1 + sum(other > own for other in scores) for own in scores]
            return list(zip(sides, places, scores, strict=True))


def played(rng, sides=2, team=1, may_draw=True):
    pool = rng.sample(NAMES, rng.randint(sides * team + 1, 16))
    draws = (rng.sample(pool, sides * team) for _ in range(rng.choice([6, 12, 40, 120])))
    teams = ([tuple(names[n : n + team]) for n in range(0, len(names), team)] for names in draws)
    return [scored(rng, own, may_draw) for own in teams]


def unscored(matches):
    return [[(side, place, None) for side, place, _ in match] for match in matches]


def seats(matches):
    rows = ([name for side, _, _ in match for name in side] for match in matches)
    return [list(column) for column in zip(*rows, strict=True)]


def numbers(matches):
    return [[match[n][2] for match in matches] for n in range(len(matches[0]))]


def score_cells(rng, matches):
    dash = rng.choice(["-", ":", " - ", "–"])
    return [f"{first[2]}{dash}{second[2]}" for first, second in matches]


def in_order(matches):
    return [sorted(match, key=lambda side: side[1]) for match in matches]


def winner_and_loser(rng):
    matches = in_order(played(rng, may_draw=False))
    return Sheet(unscored(matches), seats(matches))


def result_codes(rng):
    matches, codes = played(rng), rng.choice(["WDL", "HDA", "1X2", ["1-0", "½-½", "0-1"]])
    cells = [codes[1 + first[1] - second[1]] for first, second in matches]
    return Sheet(unscored(matches), seats(matches), [cells])


def named_winner(rng):
    matches = played(rng, may_draw=False)
    return Sheet(unscored(matches), seats(matches), seats(in_order(matches))[:1])


def two_scores(rng, team=1):
    matches = played(rng, team=team)
    names, scores = seats(matches), numbers(matches)
    if rng.random() < 0.5:
        return Sheet(matches, [*names, *scores])
    return Sheet(matches, [*names[:team], scores[0], *names[team:], scores[1]])


def one_score(rng, team=1):
    matches = played(rng, team=team)
    return Sheet(matches, seats(matches), [score_cells(rng, matches)])


def winner_and_score(rng):
    matches = played(rng, may_draw=False)
    return Sheet(matches, seats(matches), [score_cells(rng, matches), seats(in_order(matches))[0]])


def a_column_for_each_set(rng):
    matches, columns = [], [[], [], []]
    for (first, place, _), (second, other, _) in played(rng, may_draw=False):
        won = rng.choice([[1, 1], [1, 0, 1], [0, 1, 1]])
        won = [own if place == 1 else 1 - own for own in won]
        sets = [f"6-{rng.randint(0, 4)}"[:: 1 if own else -1] for own in won]
        for column, cell in zip(columns, [*sets, ""], strict=False):
            column.append(cell)
        matches.append([(first, place, sum(won)), (second, other, len(won) - sum(won))])
    return Sheet(matches, [*seats(matches), *columns])


def doubles(rng):
    return rng.choice([one_score, two_scores])(rng, team=2)


def teams_in_a_cell(rng):
    matches, joiner = played(rng, team=2), rng.choice([" + ", " & ", "/"])
    sides = [[joiner.join(match[n][0]) for match in matches] for n in (0, 1)]
    return Sheet(matches, sides, [score_cells(rng, matches)])


def pairing_in_a_cell(rng):
    matches = played(rng)
    cells = [" vs ".join(names) for names in zip(*seats(matches), strict=True)]
    return Sheet(matches, [cells], [score_cells(rng, matches)])


def places_across(rng):
    matches = in_order(played(rng, sides=rng.choice([3, 4, 5])))
    return Sheet(unscored(matches), seats(matches))


def several_players(rng):
    matches = played(rng, sides=rng.choice([3, 4]))
    pairs = zip(seats(matches), numbers(matches), strict=True)
    return Sheet(matches, [column for pair in pairs for column in pair])


def side_by_side(rng):
    both = played(rng, sides=4)
    halves = [[scored(rng, [side for side, _, _ in m[n : n + 2]]) for m in both] for n in (0, 2)]
    pairs = (pair for half in halves for pair in zip(seats(half), numbers(half), strict=True))
    matches = [match for row in zip(*halves, strict=True) for match in row]
    return Sheet(matches, [column for pair in pairs for column in pair])


def diary(rng):
    matches = [[(("Zia",), *first[1:]), second] for first, second in played(rng)]
    return Sheet(matches, seats(matches)[1:], [score_cells(rng, matches)], me="Zia")


def row_per_player(rng, team=1):
    matches = played(rng, sides=rng.choice([3, 4]) if team == 1 else 2, team=team, may_draw=False)
    rows = [
        (number, name, place, score, int(place == 1), "XY"[seat % 2])
        for number, match in enumerate(matches)
        for seat, (side, place, score) in enumerate(match)
        for name in side
    ]
    of_row, names, places, scores, flags, teams = map(list, zip(*rows, strict=True))
    results = rng.choice([[places], [scores], [places, scores], [flags, scores]])
    results = results if team == 1 else [teams, scores]
    matches = unscored(matches) if results == [places] else matches
    return Sheet(matches, [], [[n + 1 for n in of_row], names, *results], match_of_row=of_row)


def team_sheet(rng):
    return row_per_player(rng, team=rng.choice([2, 3]))


def column_per_player(rng):
    matches = played(rng, sides=rng.choice([3, 4]))
    names = sorted({name for column in seats(matches) for name in column})
    points = [{side[0]: score for side, _, score in match} for match in matches]
    return Sheet(matches, [[own.get(name, "") for own in points] for name in names], titles=names)


def cross_table(rng):
    names = rng.sample(NAMES, rng.randint(4, 8))
    matches = [scored(rng, [(one,), (two,)]) for one, two in combinations(names, 2)]
    cells = {(a[0][0], b[0][0]): f"{a[2]}-{b[2]}" for m in matches for a, b in (m, m[::-1])}
    columns = [[cells.get((row, column), "") for row in names] for column in names]
    return Sheet(matches, columns, [names], titles=names)


def wall_chart(rng):
    names, matches, rounds = rng.sample(NAMES, rng.randint(7, 20)), [], []
    is_american = rng.random() < 0.5
    for _ in range(rng.randint(3, 7)):
        order = rng.sample(range(len(names)), len(names))
        rounds.append(cells := ["B" if is_american else "-1"] * len(names))
        for white, black in zip(order[::2], order[1::2], strict=False):
            half_points = rng.randint(0, 2)
            places = 1 + (half_points == 0), 1 + (half_points == 2)
            matches.append(
                [((names[n],), p, None) for n, p in zip((white, black), places, strict=True)]
            )
            for own, other, colour, n in (
                (white, black, "w", half_points),
                (black, white, "b", 2 - half_points),
            ):
                cells[own] = (
                    f"{'LDW'[n]}{other + 1}" if is_american else f"{other + 1}{colour}{'0½1'[n]}"
                )
    return Sheet(matches, rounds, [names, list(range(1, len(names) + 1))])


SHAPES = [
    *(winner_and_loser, result_codes, named_winner, two_scores, one_score, winner_and_score),
    *(a_column_for_each_set, doubles, teams_in_a_cell, pairing_in_a_cell, places_across),
    *(several_players, side_by_side, diary, row_per_player, team_sheet, column_per_player),
    *(cross_table, wall_chart),
]
DISTRACTIONS = {
    "venue": lambda rng, _: rng.choice(["Mill Lane", "The Rec", "North Hall"]),
    "referee": lambda rng, _: rng.choice(["R Okafor", "T Lindqvist", "M Aydin", "P Novak"]),
    "note": lambda rng, _: rng.choice(
        ["", "", "", "a close one", "played in the rain all evening"]
    ),
    "crowd": lambda rng, _: rng.randint(40, 2500),
    "minutes": lambda rng, _: rng.randint(20, 75),
    "court": lambda rng, _: rng.randint(1, 4),
    "paid": lambda rng, _: rng.choice(["yes", "yes", "no"]),
    "count": lambda _, number: number + 101,
    "week": lambda _, number: number // 4 + 1,
    "season": lambda *_: "2025/26",
    "time": lambda rng, _: rng.choice(["18:30", "19:00", "20:15"]),
    "code": lambda rng, _: f"{rng.getrandbits(64):016x}",
}


def scrambled(shape, seed):
    """Return a sheet in this shape, and its file."""
    rng = random.Random(f"{shape.__name__} {seed}")
    rng.sort = rng.choice(["goals", "race", "points"])
    sheet = shape(rng)
    of_row = sheet.match_of_row or range(len([*sheet.columns, *sheet.free][0]))
    free = list(sheet.free)
    for name in rng.sample(sorted(DISTRACTIONS), rng.randint(0, 3)):
        if (shape, name) == (column_per_player, "minutes"):
            continue  # Nobody could tell these from a player's points.
        cells = {number: DISTRACTIONS[name](rng, number) for number in dict.fromkeys(of_row)}
        free.append([cells[number] for number in of_row])
    if shape not in (cross_table, wall_chart):
        free.append([date(2026, 1, 5) + timedelta(number // 3) for number in of_row])

    def nonsense():
        return "".join(rng.choices("fgjkmqvxz", k=rng.randint(4, 7)))

    columns = [
        [title, *cells]
        for title, cells in zip(sheet.titles or iter(nonsense, ""), sheet.columns, strict=False)
    ]
    for cells in free:
        columns.insert(rng.randint(0, len(columns)), [nonsense(), *cells])
    return sheet, as_csv(zip(*columns, strict=True))


def is_right(sheet, data, **options):
    reading = read(data, known=(), **options)
    has_scores = sheet.matches[0][0][2] is not None

    def facts(sides):
        return frozenset(
            (frozenset(side), place, score if has_scores else None) for side, place, score in sides
        )

    found = (
        zip(row.sides, row.result.places, row.result.scores or [None] * len(row.sides), strict=True)
        for row in reading.rows
    )
    return not reading.problems and Counter(map(facts, found)) == Counter(map(facts, sheet.matches))


def outcome(shape, seed):
    """Return "right", "asked" if a question has the right answer, "refused", or "wrong"."""
    sheet, data = scrambled(shape, seed)
    given = {}
    while True:
        try:
            return ("asked" if given else "right") if is_right(sheet, data, **given) else "wrong"
        except LadderError as error:
            if not sheet.me or given or "--me" not in str(error):
                choices = choices_in(error)
                assert len(choices) <= 3
                is_there = any(is_right(sheet, data, **given, **options_of(own)) for own in choices)
                return "asked" if is_there else "refused"
            given = {"me": sheet.me}


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:] or (2000, 2200)))
    counts = {shape.__name__: Counter(outcome(shape, seed) for seed in seeds) for shape in SHAPES}
    for name, own in (counts | {"all": sum(counts.values(), Counter())}).items():
        shares = (
            f"{kind} {own[kind] / own.total():6.1%}"
            for kind in ("right", "asked", "refused", "wrong")
        )
        print(f"{name:24}", *shares, sep="  ")
