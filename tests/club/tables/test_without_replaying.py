"""What the database adds up or searches must equal a walk through every match."""

from itertools import combinations
from random import Random

import pytest

from ladder import Club
from ladder.formats.points import PointsScheme, rank_by_points
from ladder.scores.decisions import chess_result
from ladder.store.matches import read_matches

NAMES = list("ABCDEFGH")


@pytest.mark.parametrize("sport", ["goals", "golf", "chess"])
@pytest.mark.every_case_on_postgres
def test_every_top_of_the_points_table_is_that_of_all_matches_added_up(db, clock, sport):
    random, is_golf = Random(1), sport == "golf"
    club = Club.create(db, timezone="UTC", clock=clock, lowest_wins=is_golf)
    club.add_players(*NAMES)
    for _ in range(30):
        count, size = random.choice([(2, 1), (2, 1), (2, 2), (3, 1)])
        players = random.sample(NAMES, count * size)
        scores = [str(random.randint(0, 2)) for _ in range(count)]
        if is_golf and random.random() < 0.3:
            scores[-1] = "DNF"
        club.record(*(players[at::count] for at in range(count)), score="-".join(scores))
    if sport == "chess":
        club.set_league(sport="chess")
    with club.database.reading() as connection:
        matches = list(read_matches(connection))
    for match in matches if sport == "chess" else ():
        match.result = chess_result(match.result) or match.result
    league = club.about().league
    scheme = PointsScheme(league.win_points, league.draw_points)
    lines = rank_by_points(matches, scheme, range(1, 9), lowest_wins=is_golf)
    fields = "rank", "games", "wins", "draws", "losses", "goals_for", "goals_against", "points"
    expected = [
        [NAMES[at - 1], *(getattr(line, name) for name in fields)] for at, line in lines.items()
    ]
    for top in (None, *range(1, 10)):
        rows = club.points_table(top=top)
        assert [[row.player, *(getattr(row, name) for name in fields)] for row in rows] == expected[
            :top
        ]


def test_a_cup_run_takes_nobodys_place_at_the_top(db, clock):
    club = Club.create(db, timezone="UTC", clock=clock)
    club.add_players(*"ABCD")
    club.add_competition("Cup", *"ABCD", kind="knockout")
    for sides in ("AD", "BC", "AB"):
        club.record(*sides, competition="Cup")
    club.record("D", "A")
    assert [(row.player, row.games) for row in club.points_table(top=1)] == [("D", 1)]


def test_a_prediction_warns_just_where_no_chain_of_rated_matches_links_the_players(db, clock):
    club = Club.create(db, timezone="UTC", clock=clock)
    club.add_players(*NAMES)
    for sides in ("AB", "BC", "CD", "DE", "FG", "GH"):
        club.record(*sides)
    club.void_match(6)
    club.record("E", "F", weight=0)
    for pair in combinations(NAMES, 2):
        is_linked = set(pair) <= set("ABCDE") or pair == ("F", "G")
        assert bool(club.predict(*pair).stakes.notices) != is_linked, pair
    assert club.predict(["A", "B"], ["C", "F"]).stakes.notices
