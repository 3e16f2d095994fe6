"""What must hold of any tournament, in lines that share no code with the product."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise
from typing import NamedTuple

BOX_POINTS = {"win_points": 2, "draw_points": 1, "loss_points": 1, "game_points": 1}
LEAGUE_POINTS = {"win_points": 3, "draw_points": 1, "loss_points": 0, "game_points": 0}


class Seen(NamedTuple):
    """A tournament as it is shown, with the options that were given for it."""

    kind: str
    options: dict
    overview: object
    fixtures: list
    results: list
    """Each match that is in it and is not void, with its fixture's number."""
    adjustments: dict
    is_replaced: bool = False

    @property
    def table(self):
        return {row.player: row for group in self.overview.groups for row in group.rows}

    @property
    def active(self):
        """The group of each side that has not withdrawn."""
        return {name: row.group for name, row in self.table.items() if not row.withdrawn}

    @property
    def byes(self):
        return Counter(name for each in self.overview.rounds for name in each.byes)

    @property
    def half_point_byes(self):
        rows = (row for each in self.overview.rounds for row in each.boards)
        return Counter(row.side1 for row in rows if row.result == "half-point bye")

    @property
    def has_played(self):
        return {side for match, _ in self.results for side in sides_of(match)}


def players_of(side):
    return sorted(side.split(" + "))


def sides_of(row):
    return [side and " + ".join(players_of(side)) for side in (row.side1, row.side2)]


def textbook_points(seen):
    """Return what each result or walkover brings each side, and the points for a bye."""
    rules = (BOX_POINTS if seen.kind == "boxes" else LEAGUE_POINTS) | seen.options
    straight_win = rules["win_points"] + 3 * rules["game_points"]
    walkover, earned = rules.get("walkover_points", straight_win), defaultdict(list)
    for match, _ in seen.results:
        sides, places = sides_of(match), match.places.split()
        if match.status != "counted" or (seen.kind != "table" and set(sides) - set(seen.table)):
            continue
        for side, own, other, score in zip(
            sides, places, places[::-1], (match.score1, match.score2), strict=True
        ):
            outcome = "win" if own < other else "loss" if own > other else "draw"
            is_one_game = (score or 0) > 3 or (
                rules.get("scores_are") == "points" and score is not None
            )
            games = outcome == "win" if is_one_game else score or 0
            points = rules[f"{outcome}_points"] + games * rules["game_points"]
            earned[side].append(walkover * (own < other) if match.ending == "w/o" else points)
    for row in seen.fixtures:
        if row.status in ("walkover", "both lost") and all(sides_of(row)):
            for side in sides_of(row):
                earned[side].append(walkover * (side == row.winner))
    return earned, rules.get("bye_points", straight_win)


def check_points(seen):
    (earned, for_a_bye), for_a_half = textbook_points(seen), LEAGUE_POINTS["draw_points"]
    for name, row in seen.table.items():
        assert row.played == len(earned[name]) == row.wins + row.draws + row.losses, name
        if seen.kind != "knockout":
            given = sum(seen.adjustments.get(player, 0) for player in players_of(name))
            for_byes = for_a_bye * seen.byes[name] + for_a_half * seen.half_point_byes[name]
            assert row.points == sum(earned[name]) + given + for_byes, name
    for group in seen.overview.groups:
        points = [row.points or 0 for row in group.rows]
        assert points == sorted(points, reverse=True)


def check_results(seen):
    """Each result has a fixture of its own, between its sides."""
    rows = {row.fixture: row for row in seen.fixtures}
    held = {fixture: match for match, fixture in seen.results}
    assert len(held) == len(seen.results)
    for fixture, match in held.items():
        row = rows[fixture]
        assert set(sides_of(row)) == set(sides_of(match))
        if row.status != "cancelled":
            assert row.status == ("played" if match.status == "counted" else "waiting")
    assert all(held[row.fixture].match == row.match for row in seen.fixtures if row.match)


def check_groups(seen):
    """Those in a group meet as often as the rules say, and meet nobody else."""
    active, meetings = seen.active, seen.options.get("meetings", 1)
    drawn = Counter(
        (row.group, *sorted(sides_of(row)))
        for row in seen.fixtures
        if set(sides_of(row)) <= set(active)
    )
    pairs = combinations(sorted(active), 2)
    due = Counter({(active[a], a, b): meetings for a, b in pairs if active[a] == active[b]})
    assert drawn <= due if seen.is_replaced else drawn == due


def check_swiss(seen):
    """Nobody is in a round twice, and whoever meets again or has a second bye is remarked on."""
    met, had_bye = set(), set()
    for each in seen.overview.rounds:
        sides = [side for row in each.boards for side in (row.side1, row.side2) if side]
        numbers = [row.board for row in each.boards if row.board]
        assert (len(sides), len(numbers)) == (len(set(sides)), len(set(numbers)))
        games = [row for row in each.boards if row.board and "/" not in (row.result or "")]
        pairs = {frozenset((row.side1, row.side2)) for row in games}
        assert len(pairs & met) == sum("meet again" in remark for remark in each.remarks)
        assert len(had_bye & {*each.byes}) <= sum("the bye" in remark for remark in each.remarks)
        met, had_bye = met | pairs, had_bye | {*each.byes}


def check_cup(seen):
    """A tie that has no result is between those whom the round before sends to it."""
    if not (bracket := seen.overview.bracket):
        return
    rounds = list(bracket.rounds.values())
    shown = [tie for ties in (*rounds, [bracket.third_place]) for tie in ties if tie]
    assert sum(bool(tie.fixture) for tie in shown) == len(seen.fixtures)
    assert all(tie.fixture.winner for tie in shown if tie.fixture and tie.fixture.match)

    def sent(tie, winners):
        is_decided = any(side.has_won for side in tie.sides)
        return next((s.name for s in tie.sides if is_decided and s.has_won == winners), None)

    due = [
        (tie, [sent(each, True) for each in before[2 * at : 2 * at + 2]])
        for before, ties in pairwise(rounds)
        for at, tie in enumerate(ties)
    ]
    if bracket.third_place:
        due.append((bracket.third_place, [sent(each, False) for each in rounds[-2]]))
    for tie, sides in due:
        if tie.fixture.status not in ("played", "waiting", "cancelled"):
            for side, sent_on in zip(tie.sides, sides, strict=True):
                is_handed_over = seen.is_replaced and sent_on and sent_on not in seen.active
                assert side.name == sent_on or is_handed_over


def check_promotions(earlier, later):
    """While a cycle is as it was drawn, those who went up are whom the one before now sends."""
    is_alike = len(earlier.overview.groups) == len(later.overview.groups) > 1
    if is_alike and set(earlier.active) == set(later.table):
        for name, row in earlier.table.items():
            assert row.zone != "up" or later.table[name].group < row.group, name


CHECKS = {
    "boxes": (check_results, check_groups),
    "round-robin": (check_results, check_groups),
    "knockout": (check_results, check_cup),
    "swiss": (check_results, check_swiss),
    "table": (),
}


def check(seen):
    assert len(seen.table) == sum(len(group.rows) for group in seen.overview.groups)
    players = [each for side in (*seen.active, *seen.overview.waiting) for each in players_of(side)]
    assert len(players) == len(set(players))
    assert all(row.side1 != row.side2 for row in seen.fixtures if row.side1)
    for each in (*CHECKS[seen.kind], check_points):
        each(seen)
