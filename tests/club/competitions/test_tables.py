"""A tournament's table: points, tie-breaks, walkovers and withdrawals."""

import random
from itertools import combinations

import pytest

from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Played, Step
from ladder.formats.home_and_away import draw_divisions
from ladder.formats.points import PointsScheme
from ladder.formats.scoring import LeagueDefaults
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Tournament
from ladder.rating.results import Result, places_by
from tests.observing import groups, play, points, ratings
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres

EVERY_TIEBREAK = ["head-to-head", "sonneborn-berger", "wins", "buchholz", "difference", "for"]


def ranking(club):
    return [(row.rank, row.player, row.decided_by) for row in club.competition_table()]


def test_the_table_says_which_tiebreak_decided(draw):
    club = draw("round-robin")
    play(club, "AB1-0 AD0-1 BC5-0 BD2-1 AC1-0 CD0-0")
    assert ranking(club)[:3] == [(1, "B", "difference"), (2, "A", "difference"), (3, "D", None)]
    club.set_competition("T", tiebreaks="Head to head, difference")
    assert ranking(club)[:2] == [(1, "A", "head-to-head"), (2, "B", "head-to-head")]
    assert [row.head_to_head for row in club.competition_table()] == [3, 0, None, None]
    club.set_competition("T", tiebreaks="none")
    assert ranking(club)[:3] == [(1, "A", None), (1, "B", None), (3, "D", None)]


def test_head_to_head_goes_on_to_the_goals_among_those_level(draw):
    club = draw("round-robin", tiebreaks="head-to-head")
    play(club, "AB0-0 AC1-1 BC2-2 AD9-0 BD1-0 CD1-0")
    assert groups(club) == "CBAD"


def test_buchholz_and_sonneborn_berger(draw):
    club = draw("round-robin", tiebreaks="buchholz,sonneborn-berger", win_points=1, draw_points=0.5)
    play(club, "AB BC CD AC0-0")
    club.adjust_player("B", points=-1, competition="T")
    assert [
        (row.player, row.points, row.buchholz, row.sonneborn_berger)
        for row in club.competition_table()
    ] == [("A", 1.5, 2.5, 1.75), ("C", 1.5, 2.5, 0.75), ("B", 0, 3, 1.5), ("D", 0, 1.5, 0)]


def test_the_order_of_entry_does_not_change_a_table():
    chance = random.Random(1)
    for size in range(2, 41):
        entrants = [(seed,) for seed in range(1, size + 1)]
        fixtures = [
            each._replace(id=at) for at, each in enumerate(draw_divisions({1: entrants}, 1, {}))
        ]
        results = []
        for fixture in chance.sample(fixtures, min(len(fixtures), 2 * size)):
            scores = chance.randint(0, 2), chance.randint(0, 2)
            result = Result(places_by(scores), scores)
            results.append(Played(0, 0, 0, fixture.sides, result, fixture=fixture.id))
        options = {
            "tiebreaks": chance.sample(EVERY_TIEBREAK, 3),
            "win_points": 0.3,
            "draw_points": 0.1,
        }
        tables = []
        for kind in ("round-robin", "table") * 2:
            chance.shuffle(results)
            own = fixtures if kind == "round-robin" else []
            tournament = Tournament(
                TOURNAMENT_FORMATS[kind],
                LeagueDefaults(PointsScheme(3, 1)),
                own,
                results,
                options=options,
            )
            tournament.apply(
                Step(0, 0, "join", each, place=1 if own else None) for each in entrants
            )
            lines = group_tables(tournament)[1]
            tables.append(
                [(each.entrant, each.rank, each.points, each.tiebreaks) for each in lines]
            )
        assert all(table == tables[0] for table in tables)


def test_a_deduction_counts_in_its_competition_alone_and_from_its_day(draw, clock):
    club = draw("round-robin", "AB")
    play(club, "AB")
    clock.advance(days=2)
    receipt = club.adjust_player("A", points=-4, competition="T")
    club.adjust_player("B", points=10, league_table=True)
    assert "A loses 4 points in T" in receipt.summary
    assert (points(club), points(club, as_of="2026-03-02")) == ({"B": 0, "A": -1}, {"A": 3, "B": 0})
    assert [row.points for row in club.points_table()] == [10, 3]
    club.add_players("C")
    with refused("not_an_entrant"):
        club.adjust_player("C", points=1, competition="T")


def test_an_award_moves_no_rating_and_can_be_taken_back(draw):
    club = draw("boxes", "ABC")
    club.award_fixture(1, "B")
    club.award_fixture(2, neither=True)
    rows = [(row.player, row.played, row.losses, row.points) for row in club.competition_table()]
    assert rows == [("B", 1, 0, 5), ("A", 2, 2, 0), ("C", 1, 1, 0)]
    assert [row.outcome for row in club.fixtures()] == ["walkover to B", "both lost", None]
    assert set(ratings(club).values()) == {1500}
    with refused("no_open_fixture", "competition"):
        play(club, "AB", competition="T")
    club.reopen_fixture(1)
    play(club, "AB3-0")
    assert points(club) == {"A": 5, "B": 1, "C": 0}
    with refused("no_open_fixture"):
        club.award_fixture(1, "B")
    with refused("conflicting_options"):
        club.award_fixture(2, "A", neither=True)
    with refused("not_a_side", "side"):
        club.award_fixture(3, "A")


def test_a_leavers_results_stay_unless_they_are_expunged(draw, clock):
    club = draw("round-robin")
    play(club, "AD DB")
    clock.advance(days=2)
    club.withdraw_entrant("T", "D")
    assert points(club) == {"A": 3, "D": 3, "B": 0, "C": 0}
    assert [row.status for row in club.fixtures("C") if "D" in row] == ["cancelled"]
    clock.advance(minutes=1)
    play(club, "CD")
    play(club, "CD", on="2026-03-02")
    assert [club.match(each).competition for each in (3, 4)] == [None, "T"]
    rated = ratings(club)
    club.withdraw_entrant("T", "D", expunge=True)
    assert (points(club), ratings(club)) == ({"A": 0, "B": 0, "C": 0}, rated)


def test_in_a_table_players_enter_by_playing_and_partners_may_change(draw):
    club = draw("table", "")
    club.add_players(*"ABCDE")
    club.record("A+B", "C+D", competition="T")
    club.record("A+C", "B+D", competition="T")
    club.record("D", "A")
    assert points(club) == {"A": 6, "B": 3, "C": 3, "D": 0}
    assert club.competition().entrants == 4


def test_where_the_lowest_wins_the_tiebreaks_turn_round(draw):
    club = draw("table", "ABC", place_points="3,2,1")
    club.set_league(lowest_wins=True)
    club.record("A", "B", "C", score="1:05 1:01.5 DNF", competition="T")
    club.record("A", "B", "C", score="1:00 1:09 1:10", competition="T")
    assert ranking(club) == [(1, "A", "difference"), (2, "B", "difference"), (3, "C", None)]
    rows = club.competition_table()
    assert [row.points for row in rows] == [5, 5, 1]
    shown = {each.heading: each.values(rows)[1] for each in rows[0].columns(rows)}
    assert (shown["For"], shown["Diff"]) == ("2:10.5", "+0:05.5")


def test_a_grid_has_each_score_as_its_row_sees_it(draw):
    club = draw("boxes", "ABCDEF", group_size=3, up=1, down=1)
    for one, other in combinations("CBA", 2):
        club.record(one, other, score="3-1")
    top, bottom = club.tournament_overview().groups
    assert [[[cell.text for cell in cells] for cells in row] for row in top.grid] == [
        [[], ["3-1"], ["3-1"]],
        [["1-3"], [], ["3-1"]],
        [["1-3"], ["1-3"], []],
    ]
    assert [(each.up_line, each.down_line) for each in (top, bottom)] == [(None, 2), (1, None)]
    assert [row.zone for row in top.rows + bottom.rows] == [None, None, "down", None, None, None]


@pytest.mark.parametrize("kind", ["knockout", "swiss"])
def test_a_draw_that_a_latecomer_changed_can_be_shown_as_of_before_they_joined(draw, clock, kind):
    club = draw(kind)
    clock.advance(days=3)
    club.add_players("E")
    club.join_competition("T", "E")
    then, now = club.tournament_overview("T", as_of="2026-03-02"), club.tournament_overview("T")
    assert (then.rounds, then.bracket) == (now.rounds, now.bracket)


def test_a_result_from_before_a_join_or_a_move_stands_in_its_own_group(draw, clock):
    club = draw("boxes", "ABCDEF", group_size=3)
    clock.advance(days=5)
    club.add_players("G", "H")
    club.join_competition("T", "G", to=2)
    club.join_competition("T", "H", to=2)
    club.move_entrant("T", "C", to=2)
    club.record("G", "C", score="3-0", on="2026-03-02")
    rows = club.competition_table("T", group=2, as_of="2026-03-03")
    assert [row.player for row in rows] == [*"GCDEF"]
