from datetime import UTC, date, datetime, time

import pytest

from tests.observing import every_report, faults, file, ratings, summaries
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def test_the_reply_says_who_won_what_was_expected_and_who_moved(club):
    club.record("A", "B")
    match, rows, receipt = club.record("A", "B", score="1-3")
    assert receipt.summary == "Match 2: B beat A 3-1."
    assert [(row.match, row.player, round(row.expected, 3)) for row in rows] == [
        (match, "A", 0.546),
        (match, "B", 0.454),
    ]
    assert [(move.player, move.rank_before, move.rank_after) for move in receipt.moves] == [
        ("B", 2, 1),
        ("A", 1, 2),
    ]


def test_a_result_given_only_a_day_goes_after_what_that_day_has_and_before_what_comes_later(
    club, clock
):
    club.record("A", "B")
    club.record("A", "C", on="today")
    club.record("A", "D", on="2026-06-15 09:00")
    clock.advance(minutes=1)
    club.record("B", "C")
    assert [row.match for row in club.matches()] == [3, 1, 2, 4]


def test_rules_then_the_season_then_adjustments_open_a_day(club):
    club.record("A", "B", on="2026-02-01")
    club.record("A", "B", on="2026-03-01")
    club.adjust_player("A", by=100, on="2026-03-01")
    club.start_season("Spring", on="2026-03-01")
    club.set_rules(regress=1, since="2026-03-01")
    steps = [(row.cause, row.rating_before) for row in club.history("A")]
    assert steps == [("match", 1500), ("season", 1516), ("adjustment", 1500), ("match", 1600)]


def test_days_are_the_leagues_own_and_a_change_of_zone_moves_nothing(club):
    club.set_league(timezone="Pacific/Kiritimati")
    club.record("A", "B")
    club.record("A", "B", on=datetime(2026, 6, 1, 11, tzinfo=UTC))
    club.set_league(timezone="UTC")
    assert [(row.date, row.time) for row in club.matches()] == [
        (date(2026, 6, 2), time(1)),
        (date(2026, 6, 16), time(2)),
    ]


@pytest.mark.parametrize(
    ("sides", "options", "code", "field"),
    [
        (["Alise", "B"], {}, "unknown_player", "sides"),
        (["A", "B", "3-1"], {"add": True}, "bad_sides", "sides"),
        (["A"], {}, "bad_sides", "sides"),
        (["A", " "], {"add": True}, "missing", "sides"),
        (["A", "B\x1b[31m"], {"add": True}, "bad_text", "sides"),
        (["A", "\u202eB"], {"add": True}, "bad_text", "sides"),
        (["A", "x" * 101], {"add": True}, "over_limit", "sides"),
        (["A", "B"], {"on": "2026-02-30"}, "bad_date", "on"),
        (["A", "B"], {"on": "2026-06-17"}, "future_date", "on"),
        (["A", "B"], {"on": "0026-06-01"}, "out_of_range", "on"),
        (["A", "B"], {"weight": float("nan")}, "out_of_range", "weight"),
        (["A", "B"], {"score": "w/o", "weight": 1}, "conflicting_options", "weight"),
        (["A", "B"], {"score": "3-1", "draw": True}, "contradictory_result", "score"),
        (["A", "B"], {"home": "C"}, "not_a_side", "home"),
        (["A", "B"], {"note": "bell\x07"}, "bad_text", "note"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(club, sides, options, code, field):
    club.add_players("Alice")
    before = every_report(club), club.audit()
    with refused(code, field):
        club.record(*sides, **options)
    assert (every_report(club), club.audit()) == before


@pytest.mark.parametrize(
    ("name", "code", "named"),
    [
        ("Alise", "unknown_player", ['"Alise"', '"Alice"', "--add"]),
        ("3-1", "bad_sides", ['"3-1"', "--score"]),
        ("B\x1b[31m", "bad_text", r'"B\x1b[31m"'),
    ],
)
def test_a_refusal_quotes_the_name_at_fault(club, name, code, named):
    club.add_players("Alice")
    with refused(code, "sides", naming=named):
        club.record("A", name)


@pytest.mark.parametrize(
    ("sides", "options", "is_remarked"),
    [
        (("Ann", "Bo"), {"score": "3-1"}, True),
        (("Bo", "Ann"), {"score": "1-3"}, True),
        (("Ann", "Bo"), {"score": "11-9 9-11 11-7 11-3"}, False),
        (("Ann", "Bo"), {"score": "3-1", "home": "Bo"}, False),
        (("Ann", "Bo"), {"score": "3-1", "on": "today 00:05"}, False),
        (("Ann", "Bo"), {"score": "3-1", "another": True}, False),
        (("Ann", "Bo"), {"score": "3-1", "on": "yesterday"}, False),
        (("Ann", "Bo"), {"score": "3-2"}, False),
        (("Bo", "Ann"), {"score": "3-1"}, False),
    ],
)
def test_the_same_result_twice_running_counts_twice_and_says_so(club, sides, options, is_remarked):
    first = club.record("Ann", "Bo", score="3-1", add=True).match
    notices = club.record(*sides, **options).receipt.notices
    remark = (
        f"This has the same sides, result and day as match {first}, and both count. "
        f"If they are one match, run `ladder match void {first + 1}`."
    )
    assert notices == [remark] * is_remarked
    assert [each.status for each in club.matches()[-2:]] == ["counted", "counted"]


def test_a_dry_run_of_a_repeat_names_no_match_to_void(club):
    first = club.record("Ann", "Bo", add=True).match
    assert club.record("Ann", "Bo", dry_run=True).receipt.notices == [
        f"This has the same sides, result and day as match {first}, and both would count."
    ]


def test_the_same_result_fills_a_second_fixture_that_is_due_and_says_so(club):
    club.add_players("Ann", "Bo")
    club.add_competition("Twice", "Ann", "Bo", kind="boxes", meetings=2)
    _, second = (club.record("Ann", "Bo", score="3-0") for _ in range(2))
    assert club.match(second.match).fixture == 2
    assert "the same sides, result and day" in second.receipt.notices[0]


def test_a_level_score_with_a_winner_points_to_a_draw(club):
    with refused("contradictory_result", naming="draw"):
        club.edit_match(
            club.record("Ann", "Bo", add=True).match, "Ann", "Bo", score="1-1", in_order=True
        )


def test_a_misspelt_dry_run_writes_nothing(club):
    with pytest.raises(TypeError):
        club.record("A", "B", dryrun=True)
    assert club.matches() == []


def test_a_player_whose_name_holds_a_mark_is_found_first(club):
    club.add_players("A+B", "E=mc2", "C++")
    for sides in (["A+B", "C"], ["E=mc2+A", "C++ + D"], ["A", "B=C"]):
        club.record(*sides)
    assert summaries(club) == ["A+B beat C", "E=mc2 + A beat C++ + D", "1st A, 2nd B = C"]
    assert ratings(club)["A+B"] == 1516


def test_home_is_never_assumed_where_it_matters(club):
    club.set_rules(home_advantage=100, since="2026-06-01")
    with refused("missing", "home"):
        club.record("A", "B")
    assert round(club.record("A", "B", home="B").rows[0].expected, 2) == 0.36
    assert club.record("C", "D", on="2026-05-01").rows[0].expected == 0.5


def test_only_the_first_team_match_in_a_league_of_singles_gets_a_notice(club):
    club.record("A", "B")
    assert "league add" in club.record("A+B", "C+D").receipt.notices[0]
    assert club.record("A+C", "B+D").receipt.notices == []


def test_a_retired_player_plays_only_before_retiring(club):
    club.retire_player("A", on="2026-06-01")
    with refused("retired"):
        club.record("A", "B")
    club.record("A", "B", on="2026-05-31")
    with refused("retired"):
        club.edit_match(1, on="2026-06-02")
    assert "A" not in ratings(club)
    assert club.standings(as_of="2026-05-31")[0].player == "A"


def test_leagues_never_touch_each_other(club):
    club.record("A", "B", on="2026-01-01")
    before = club.standings(), club.history(), club.rules()
    club.add_league("Chess", preset="chess", regress=0.5)
    chess = club.in_league("chess")
    chess.edit_player("B", rating=2000)
    chess.record("B", "A", on="2025-01-01")
    chess.start_season("One", on="2025-06-01")
    chess.adjust_player("A", to=100)
    chess.apply_replay(k=10)
    club.void_match(2)
    assert (club.standings(), club.history(), club.rules()) == before
    assert ratings(chess)["B"] == 2000
    assert faults(club) == []


@pytest.fixture
def chess(club):
    club.add_league("chess", preset="chess")
    return club.in_league("chess")


@pytest.mark.parametrize("score", ["1-0", "0-1", "½-½", "-/+", "1-0 FF"])
def test_chess_notation_is_read_as_an_import_reads_it_and_is_no_score(chess, score):
    chess.record("A", "B", score=score, home="A", on="2026-01-01")
    chess.import_results(file("date,white,black,result", f"2026-01-08,A,B,{score}"))
    chess.import_results(file("date,home,away,score", f"2026-01-15,A,B,{score}"))
    typed, *imported = (row[3:] for row in chess.matches())
    assert imported == [typed, typed]
    assert chess.matches()[0].score1 is None


def test_in_chess_nil_nil_is_no_match(chess):
    with refused("bad_score", "score"):
        chess.record("A", "B", score="0-0")
    assert chess.import_results(file("p1,p2,score", "A,B,0-0"))[:3] == (0, 0, 1)


@pytest.mark.parametrize("name", ["bye", "BYE", "TBD", "?"])
def test_a_placeholder_does_not_become_a_player(club, name):
    with refused("bad_sides", "sides"):
        club.record("A", name, add=True)
    club.add_players(name)
    assert club.record("A", name).match == 1


@pytest.mark.parametrize("is_chess_from_the_start", [True, False])
def test_in_chess_a_win_with_its_notation_is_level_with_one_without(club, is_chess_from_the_start):
    if is_chess_from_the_start:
        club.set_league(sport="chess")
    club.record("A", "B", score="1-0")
    club.record("C", "D")
    club.set_league(sport="chess")
    assert [(row.rank, row.difference) for row in club.points_table(top=2)] == [(1, 0), (1, 0)]


@pytest.mark.parametrize(
    ("sides", "joined"),
    [(("A & B", "C & D"), "A+B"), (("Ann & Bo", "Cy/Di"), "Ann+Bo"), (("A and B", "C"), "A+B")],
)
def test_a_team_written_with_another_mark_points_to_the_plus(club, sides, joined):
    with refused("bad_sides", "sides", naming=f'"{joined}"'):
        club.record(*sides, add=True)
    assert club.record("Brighton & Hove", "A", add=True).match == 1


def test_a_name_without_its_quotes_is_pointed_out(club):
    club.add_players("Ann", "Mei Lin")
    with refused("unknown_player", "sides", naming='"Mei Lin"', saying="quotes"):
        club.record("Ann", "Mei", "Lin")


@pytest.mark.parametrize(("score", "remarks"), [("3-1", 1), (None, 0)])
def test_a_repeat_later_in_the_day_is_remarked_on_only_if_it_has_a_score(club, score, remarks):
    club.record("Ann", "Bo", score=score, add=True)
    club.record("Bo", "Ann")
    assert len(club.record("Ann", "Bo", score=score).receipt.notices) == remarks
