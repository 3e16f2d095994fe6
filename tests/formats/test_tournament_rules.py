import pytest

from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.points import PointsScheme
from ladder.formats.scoring import LeagueDefaults
from ladder.scores.decisions import decide
from ladder.scores.parser import parse_score

BY_SCORE = {"score_points": [[3, 0, 7, 1], [3, 1, 6, 2], [3, 2, 5, 3]]}


def scoring(kind, options, league):
    return TOURNAMENT_FORMATS[kind].from_options(options, league).scoring


@pytest.mark.parametrize(
    ("kind", "options", "score", "points"),
    [
        ("boxes", {}, "3-1", [5, 2]),
        ("boxes", {}, "2-3", [3, 5]),
        ("boxes", {}, "2-2", [3, 3]),
        ("boxes", {}, "21-15", [3, 1]),
        ("boxes", {}, "7-6(5)", [3, 1]),
        ("boxes", {}, "4-1", [6, 2]),  # Dead games count.
        ("boxes", {"scores_are": "points"}, "3-1", [3, 1]),
        ("boxes", {"scores_are": "points"}, "11-9 9-11 11-7", [4, 2]),
        ("round-robin", {"game_points": 1, "best_of": 9}, "8-1", [11, 1]),
        ("round-robin", {"game_points": 1, "best_of": 9}, "5-4", [8, 4]),
        ("boxes", {"best_of": 7}, "4-1", [6, 2]),
        ("boxes", {}, "11-9 9-11 11-7", [4, 2]),
        ("boxes", {}, "11-9 11-9 9-11 11-7 11-7", [6, 2]),
        ("boxes", {}, "1-2 ret", [3, 3]),
        ("boxes", {}, "11-5 3-2 ret", [3, 1]),
        ("boxes", {}, "11-5 2-3 ret", [3, 1]),
        ("boxes", {}, "11-5 3-3 ret", [3, 1]),
        ("boxes", {}, "11-5 11-12 ret", [3, 1]),
        ("boxes", {}, "11-5 9-11 ret", [3, 2]),
        ("boxes", {}, "12-10 7-11 ret", [3, 2]),
        ("boxes", {}, "21-15 7-11 ret", [3, 1]),
        ("boxes", {}, "15-13 11-5 ret", [4, 1]),
        ("boxes", {}, "16-14 5-11 ret", [3, 2]),
        ("boxes", {}, "26-24 21-10 ret", [4, 1]),
        ("boxes", {}, "15-14 15-14 ret", [4, 1]),
        ("boxes", {}, "15-14 1-2 ret", [3, 1]),
        ("boxes", {}, "11-9 5-7 ret", [3, 1]),
        ("boxes", {}, "3-7 ret", [2, 1]),
        ("boxes", {}, "5-11 ret", [2, 2]),
        ("boxes", {}, "6-4 5-6 ret", [3, 1]),
        ("boxes", {}, "7-5 6-7(3) ret", [3, 2]),
        ("boxes", {}, "6-4 3-6 [4-7] ret", [3, 2]),
        ("boxes", {}, None, [2, 1]),
        ("boxes", {}, "w/o", [5, 0]),
        ("boxes", {"best_of": 3}, "w/o", [4, 0]),
        ("boxes", {"walkover_points": 1}, "w/o", [1, 0]),
        ("boxes", BY_SCORE, "1-3", [2, 6]),
        ("boxes", BY_SCORE, "11-9 11-9 11-9", [7, 1]),
        ("boxes", BY_SCORE, "2-1", [4, 2]),
        ("boxes", BY_SCORE, "w/o", [7, 0]),
        ("round-robin", {}, "3-1", [3, 0]),
        ("round-robin", {}, "1-1", [1, 1]),
        ("round-robin", {}, "1-1 (4-3 pens)", [3, 0]),
        ("round-robin", {}, "w/o", [3, 0]),
        ("table", {}, "5-9-7", [0, 3, 0]),
        ("table", {"place_points": [25, 18, 15]}, "9-7-7-1", [25, 16.5, 16.5, 0]),
        ("table", {"place_points": [25, 18, 15]}, "9, 7, DNF", [25, 18, 0]),
    ],
)
def test_the_points_for_a_result(kind, options, score, points):
    places = tuple(range(1, len(points) + 1))
    result = decide(places, score and parse_score(score, len(places)))
    assert scoring(kind, options, LeagueDefaults(PointsScheme(3, 1))).points(result) == points


@pytest.mark.parametrize(
    ("kind", "is_chess", "tiebreaks"),
    [
        ("swiss", False, ("difference", "for")),
        ("swiss", True, ("buchholz", "sonneborn-berger")),
        ("round-robin", True, ("sonneborn-berger", "wins")),
        ("boxes", True, ("head-to-head", "wins", "difference")),
    ],
)
def test_the_usual_tiebreaks(kind, is_chess, tiebreaks):
    assert scoring(kind, {}, LeagueDefaults(PointsScheme(1, 0.5), is_chess)).tiebreaks == tiebreaks
