"""The points table, from matches and a scheme alone."""

import pytest

from ladder.formats.points import PointsLine, PointsScheme, rank_by_points, ranks
from ladder.rating.events import Match
from ladder.rating.results import WIN, Result, places_by

A, B, C, D = EVERYONE = 1, 2, 3, 4
FOOTBALL = PointsScheme(win_points=3, draw_points=1)


def scored(*sides):
    """A match from each side's players and then its score."""
    scores = tuple(score for *_, score in sides)
    players = tuple(tuple(players) for *players, _ in sides)
    return Match(0, 0, 0, players, Result(places_by(scores), scores))


def order(table):
    return [(player, line.rank) for player, line in table.items()]


def test_a_line_adds_up_a_players_matches():
    matches = [scored((A, 3), (B, 1)), scored((C, 2), (A, 2)), scored((A, 0), (D, 1))]
    assert rank_by_points(matches, FOOTBALL, EVERYONE)[A] == PointsLine(
        rank=1, games=3, wins=1, draws=1, losses=1,
        goals_for=5, goals_against=4, difference=1, points=4,
    )  # fmt: skip


@pytest.mark.parametrize(("scheme", "leader"), [(FOOTBALL, A), (PointsScheme(1, 0.75), B)])
def test_the_scheme_weighs_a_win_against_two_draws(scheme, leader):
    matches = [scored((A, 1), (C, 0)), scored((B, 0), (C, 0)), scored((B, 0), (D, 0))]
    assert next(iter(rank_by_points(matches, scheme, EVERYONE))) == leader


@pytest.mark.parametrize(
    ("goals", "expected"),
    [
        ((3, 0), [(B, 1), (A, 2)]),
        ((5, 4), [(A, 1), (B, 2)]),
        ((4, 2), [(B, 1), (A, 2)]),
        ((3, 1), [(A, 1), (B, 1)]),
    ],
)
def test_level_points_go_by_difference_and_then_goals_for(goals, expected):
    matches = [scored((A, 3), (C, 1)), scored(*zip((B, D), goals, strict=True))]
    assert order(rank_by_points(matches, FOOTBALL, [A, B])) == expected


def test_those_who_are_level_keep_the_order_in_which_they_were_given():
    assert order(rank_by_points([scored((A, 1), (B, 1))], FOOTBALL, [B, A])) == [(B, 1), (A, 1)]


def test_a_player_without_a_match_comes_last_and_has_no_rank():
    table = rank_by_points([scored((A, 1), (B, 0))], FOOTBALL, [C, B, A], {A: -6, C: 9})
    assert order(table) == [(B, 1), (A, 2), (C, None)]
    assert (table[A].points, table[A].adjustment, table[C].points) == (-3, -6, 9)


def test_each_of_a_team_gets_its_result_and_concedes_the_best_other_score():
    table = rank_by_points([scored((A, B, 9), (C, 7), (D, 4))], FOOTBALL, EVERYONE)
    assert table[A] == table[B]
    assert [line.points for line in table.values()] == [3, 3, 0, 0]
    assert [line.goals_against for line in table.values()] == [7, 7, 9, 9]


def test_a_result_without_a_score_gives_points_and_no_goals():
    table = rank_by_points([Match(0, 0, 0, ((A,), (B,)), WIN)], FOOTBALL, [A])
    assert table == {A: PointsLine(rank=1, games=1, wins=1, points=3)}


def test_fractions_that_add_up_alike_are_level():
    matches = [scored((A, 0.1), (C, 1)), scored((A, 0.2), (C, 1))]
    matches += [scored((B, 0.3), (D, 1)), scored((B, 0), (D, 1))]
    assert order(rank_by_points(matches, FOOTBALL, [B, A])) == [(B, 1), (A, 1)]


def test_equal_values_share_a_rank():
    assert list(ranks([9, 9, 7, 5, 5])) == [1, 1, 3, 4, 4]
