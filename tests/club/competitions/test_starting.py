"""Starting a tournament, and changing its rules."""

import pytest

from tests.observing import groups, pairings, play, points
from tests.refusals import refused


def test_23_players_in_boxes_of_five_have_42_fixtures(draw):
    club = draw("boxes", "ABCDEFGHIJKLMNOPQRSTUVW")
    assert groups(club) == "ABCDE FGHIJ KLMNO PQRS TUVW"
    assert len(club.fixtures()) == 42
    assert str(club.competition().ends) == "2026-03-29"


def test_the_leagues_players_enter_in_order_of_rating(empty):
    empty.add_players(*"ABCDE")
    empty.record("D", "A")
    empty.retire_player("E")
    empty.add_competition("T", kind="boxes", group_size=2)
    assert groups(empty) == "DB CA"


@pytest.mark.parametrize(
    ("kind", "sides", "options", "code", "field"),
    [
        ("boxes", ["A"], {}, "too_few", None),
        ("boxes", ["A+B", "B+C"], {}, "already_an_entrant", None),
        ("knockout", ["A+B", "C"], {}, "bad_sides", None),
        ("knockout", "ABC", {"third_place": True}, "too_few", "third_place"),
        ("round-robin", "ABC", {"groups": 2}, "too_few", "groups"),
        ("swiss", "ABCD", {"rounds": 4}, "too_few", "rounds"),
        ("boxes", "AB", {"reach": 1}, "not_applicable", "reach"),
        ("boxes", "AB", {"group_size": 1}, "out_of_range", "group_size"),
        ("boxes", "AB", {"meetings": 1.5}, "wrong_type", "meetings"),
        ("boxes", "AB", {"best_of": 4}, "out_of_range", "best_of"),
        ("boxes", "AB", {"ends": "2026-02-01"}, "dates_out_of_order", "ends"),
        ("boxes", "AB", {"on": "2036-01-01"}, "out_of_range", "on"),
        ("boxes", "AB", {"win_points": float("nan")}, "out_of_range", "win_points"),
        ("boxes", "AB", {"score_points": ["3-0=7"]}, "bad_score", "score_points"),
        ("boxes", "AB", {"score_points": ["3-0=7-1", "0-3=1-6"]}, "repeated", "score_points"),
        ("table", "", {"place_points": "25;18"}, "bad_number", "place_points"),
        ("table", "", {"place_points": "1,2,3"}, "out_of_range", "place_points"),
        ("table", "", {"tiebreaks": "goals"}, "invalid_choice", "tiebreaks"),
        ("table", "", {"tiebreaks": "wins,wins"}, "repeated", "tiebreaks"),
        ("league", "AB", {}, "invalid_choice", "kind"),
    ],
)
def test_what_cannot_be_played_is_refused(empty, kind, sides, options, code, field):
    empty.add_players(*"ABCD")
    with refused(code, field):
        empty.add_competition("T", *sides, kind=kind, **options)
    assert empty.competitions() == []


@pytest.mark.parametrize(
    ("kind", "sides", "options", "code", "field", "named"),
    [
        ("boxes", "AB", {"rounds": 3}, "not_applicable", "rounds", ["Swiss", "box league"]),
        (
            "challenge",
            "AB",
            {"up": 1},
            "not_applicable",
            "up",
            ["box league", "round robin", "table"],
        ),
        (
            "round-robin",
            "ABCD",
            {"every": 7, "ends": "2026-06-20"},
            "dates_out_of_order",
            "ends",
            "2026-06-29",
        ),
        ("boxes", "AB", {"win_points": 0}, "out_of_range", "win_points", "--draw-points"),
        ("boxes", "AB", {"score_points": ["3-0=1-7"]}, "out_of_range", "score_points", "loser"),
        ("boxes", "AB", {"score_points": ["2-2=4-3"]}, "out_of_range", "score_points", "level"),
    ],
)
def test_a_refusal_of_options_says_what_is_wrong_with_them(
    empty, kind, sides, options, code, field, named
):
    empty.add_players(*"ABCD")
    with refused(code, field, naming=named):
        empty.add_competition("T", *sides, kind=kind, **options)
    assert empty.competitions() == []


def test_more_than_200_000_fixtures_are_refused(empty):
    empty.add_players(*(f"Player {at}" for at in range(64)))
    with refused("over_limit"):
        empty.add_competition("T", kind="round-robin", meetings=100)


def test_a_season_can_be_drawn_up_ahead_and_changed_before_it_starts(draw):
    club = draw("round-robin", "ABC", every=7, on="2026-08-01")
    numbers = {frozenset((row.side1, row.side2)): row.fixture for row in club.fixtures()}
    club.add_players("D")
    club.join_competition("T", "D")
    club.set_competition("T", every=14)
    rows = club.fixtures()
    assert [str(row.date) for row in rows[::2]] == ["2026-08-01", "2026-08-15", "2026-08-29"]
    assert (
        numbers.items() <= {frozenset((row.side1, row.side2)): row.fixture for row in rows}.items()
    )
    assert "friendly" not in club.record("A", "B").receipt.summary
    assert club.competition().settled == 0


def test_the_draw_can_change_only_before_play(draw):
    club = draw("boxes", "ABCDEF")
    club.set_competition("T", group_size=2)
    assert (groups(club), pairings(club)) == ("AB CD EF", "AB CD EF")
    play(club, "AB")
    with refused("already_begun", "group_size"):
        club.set_competition("T", group_size=3)


def test_points_change_for_all_results_until_the_close(draw):
    club = draw("round-robin", "AB")
    play(club, "AB")
    club.set_league(win_points=2)
    assert points(club) == {"A": 2, "B": 0}
    club.set_competition("T", loss_points=1)
    assert club.close_competition("T").summary == "Closed T on 2026-03-01, with A first."
    club.set_league(win_points=5)
    assert points(club) == {"A": 2, "B": 1}
    with refused("closed"):
        club.set_competition("T", win_points=4)


def test_it_cannot_close_before_one_of_its_results(draw, clock):
    club = draw("boxes")
    clock.advance(days=5)
    play(club, "AB")
    with refused("dates_out_of_order", "on"):
        club.close_competition("T", on="2026-03-03")


def test_the_start_can_be_made_earlier_to_take_in_older_results(draw):
    club = draw("table", "")
    club.add_players("A", "B")
    with refused("outside_dates", naming="competition set T --starts 2025-01-01"):
        play(club, "AB", competition="T", on="2025-01-01")
    club.set_competition("T", starts="2025-01-01")
    play(club, "AB", competition="T", on="2025-01-01")
    assert points(club, as_of="2025-01-01") == {"A": 3, "B": 0}
