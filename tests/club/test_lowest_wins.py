"""Leagues in which less is better, and sides that did not finish, by every way in."""

from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder import Club, LadderError
from ladder.rating.results import Result
from ladder.scores.decisions import decide
from ladder.scores.formatter import score_text
from ladder.scores.parser import parse_score
from ladder.scores.totals import read_total, shared_notation, total_text
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


@pytest.fixture
def golf(club):
    club.set_league(lowest_wins=True)
    return club


def summaries(club):
    return [row.summary for row in club.matches()]


def sheet(text):
    Path("sheet.csv").write_text(text.replace("|", "\n") + "\n")
    return "sheet.csv"


@pytest.mark.parametrize(
    ("text", "places", "written"),
    [
        ("75 72", (2, 1), "75-72"),
        ("72-75-72", (1, 3, 1), "72-75-72"),
        ("1:02.4-59.8", (2, 1), "1:02.4, 0:59.8"),
        ("2:03:59, 63:00", (2, 1), "2:03:59, 1:03:00"),
        ("+2 E -3", (3, 2, 1), "+2, E, -3"),
        ("-1 -3", (2, 1), "-1 to -3"),
        ("DNF 1:10 dsq", (2, 1, 2), "DNF, 1:10, DNF"),
        ("DNF-72", (2, 1), "DNF, 72"),
    ],
)
def test_a_score_is_read_and_written_back(text, places, written):
    named = tuple(range(1, len(places) + 1))
    result = decide(named, parse_score(text, len(places), lowest_wins=True))
    assert (result.places, score_text(result)) == (places, written)
    assert decide(named, parse_score(written, len(places), lowest_wins=True)) == result


@pytest.mark.parametrize(
    "text", ["1:12", "1:62 1:04", "1:02.4 +1.3", "1:02 72", "25 +3", "6-4 6-3", "DNF DNF", "72 -75"]
)
def test_a_doubtful_score_is_refused(text):
    with pytest.raises(LadderError):
        decide((1, 2), parse_score(text, lowest_wins=True))


@given(st.integers(0, 10**9))
def test_any_time_reads_back(thousandths):
    assert read_total(total_text(thousandths / 1000, "time"), True) == thousandths / 1000


def test_sums_are_times_if_any_score_is():
    plain = Result((1, 2), (58, 59))
    assert shared_notation([plain, plain._replace(notation="time")]) == "time"
    assert shared_notation([plain, plain._replace(notation="par")]) is None


@pytest.mark.parametrize(
    ("score", "code"), [("1:02 1:04", "ambiguous_score"), ("+2 E", "bad_score")]
)
def test_a_refusal_points_to_the_setting(club, score, code):
    with refused(code, "score", naming="league set --lowest-wins"):
        club.record("Ann", "Bo", score=score, add=True)


def test_a_dnf_is_last_in_any_league(club):
    club.record("Ann", "Bo", "Cy", score="DNF -5 3", add=True)
    club.record("Ann", "Bo=Cy", score="DNF")
    assert summaries(club) == ["1st Cy, 2nd Bo, DNF Ann (3, -5, DNF)", "1st Ann, DNF Bo = Cy"]
    assert {row.player: row.goals_against for row in club.points_table()}["Cy"] == -5


RACE = "1st Bo, 2nd Ann, DNF Cy (0:59.123, 1:02.4, DNF)"


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("Player1,Player2,Score1,Score2|Ann,Bo,+2,-1", "Bo beat Ann -1, +2"),
        ("Player1,Player2,Score1,Score2|Ann,Bo,DNF,80", "Bo beat Ann 80, DNF"),
        ("Player1,Player2,Score|Ann,Bo,1:04.1 1:02.4", "Bo beat Ann 1:02.4, 1:04.1"),
        ("Winner,Loser,Score|Bo,Ann,72-75", "Bo beat Ann 72-75"),
        ("Winner,Loser,Score|Bo,Ann,DNF", "Bo beat Ann DNF"),
        (",Ann,Bo,Cy|Ann,,75-72,|Bo,72-75,,|Cy,,,", "Bo beat Ann 72-75"),
        ("Race,Driver,Time|1,Ann,1:02.4|1,Bo,59.123|1,Cy,DNF", RACE),
        ("Race,Driver,Place,Time|1,Ann,2,1:02.4|1,Bo,1,59.123|1,Cy,DNF,", RACE),
        ("Race,Driver,Place|1,Ann,2|1,Bo,1|1,Cy,DNF", "1st Bo, 2nd Ann, DNF Cy"),
        ("Match,Golfer,Strokes|1,Ann,80|1,Bo,72", "Bo beat Ann 72-80"),
        ("Date,Ann,Bo,Cy|2026-03-01,1:02.4,59.123,DNF", RACE),
        ("Date,Course,Par,Ann,Bo|2026-03-01,Links,72,3,E", "Bo beat Ann E, +3"),
        ("Player1,Score1,Player2,Score2,Player3,Score3|Ann,1:02.4,Bo,59.123,Cy,DNF", RACE),
    ],
)
def test_every_shape_of_sheet(golf, text, summary):
    golf.import_results(sheet(text))
    golf.import_results("sheet.csv")
    assert summaries(golf) == [summary]


def test_a_workbook_keeps_the_fractions_of_a_time(golf):
    import xlsxwriter

    with xlsxwriter.Workbook("race.xlsx") as book:
        page, style = book.add_worksheet(), book.add_format({"num_format": "[mm]:ss.0"})
        page.write_row(0, 0, ["Player1", "Player2", "Score1", "Score2"])
        page.write_row(1, 0, ["Ann", "Bo"])
        page.write_row(1, 2, [timedelta(seconds=62.4), timedelta(seconds=62.1)], style)
    golf.import_results("race.xlsx")
    assert summaries(golf) == ["Bo beat Ann 1:02.1, 1:02.4"]


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.xlsx"])
def test_an_export_gives_the_same_results_in_any_league(club, name):
    club.record("Ann", "Bo", score="3-1", add=True)
    club.record("Ann", "Bo", "Cy", score="DNF 1 2", add=True)
    club.set_league(lowest_wins=True)
    for score in ("75 72", "+2 -1", "DNF 1:02.4", "DNF", "70 70"):
        club.record("Ann", "Bo", score=score)
    club.record("Ann", "Bo", "Cy", score="1:02.4 59 DNF")
    club.export("matches", name)
    other = Club.create("other.db", timezone="UTC")
    for each in (club, other):
        for lowest_wins in (False, True):
            each.set_league(lowest_wins=lowest_wins)
            each.import_results(name)
    assert len(summaries(club)) == 8
    assert summaries(other) == summaries(club)


@pytest.mark.parametrize("was_lowest", [False, True])
def test_switching_flips_nothing(club, was_lowest):
    club.set_league(lowest_wins=was_lowest)
    rows = "Date,Player1,Player2,Score,Note|2026-03-01,Ann,Bo,75-72,|2026-03-02,Ann,Cy,70-71,"
    club.import_results(sheet(rows))
    before = summaries(club), club.standings()
    club.set_league(lowest_wins=not was_lowest)
    club.import_results("sheet.csv")
    club.import_results(sheet(rows + "windy"), sync=True)
    assert (summaries(club), club.standings()) == before
    assert club.matches()[1].note == "windy"
    club.edit_match(1, note="wet", on="2026-02-01")
    assert summaries(club) == before[0]
    score = "72-75" if was_lowest else "75-72"
    club.edit_match(1, "Cy", "Bo")
    assert summaries(club)[0] == f"Cy beat Bo {score}"
    club.edit_match(1, "Ann", "Bo", score=score, in_order=True)
    assert summaries(club)[0] == f"Ann beat Bo {score}"
    with refused("ambiguous_score", naming="match edit 1 Bo Ann"):
        club.edit_match(1, score=score)
    club.edit_match(1, "Ann", "Bo", score=score)
    assert summaries(club)[0].startswith("Bo beat Ann")


def test_a_row_for_a_league_that_reads_the_other_way_is_refused(golf):
    golf.add_league("darts")
    with refused("bad_rows", naming="--league darts", saying="highest"):
        golf.import_results(sheet("League,Player1,Player2,Score|darts,Ann,Bo,3-1"))


@pytest.mark.parametrize(
    ("margin", "score", "gain"),
    [
        ("share", "1 3", 8),
        ("goals", "70 72", 24),
        ("goals", "1:00 9:00", 16),
        ("goals", "70 DNF", 16),
    ],
)
def test_margins(margin, score, gain):
    club = Club.create("margins.db", timezone="UTC", k=32, margin=margin, lowest_wins=True)
    club.record("Ann", "Bo", score=score, add=True)
    assert club.standings()[0][1:3] == ("Ann", 1500 + gain)


def test_the_points_table_turns_round(golf):
    golf.record("Ann", "Bo", "Cy", score="1:00 1:10.5 1:20", add=True)
    cells = [
        [
            column.value(row)
            for column in row.columns()
            if column.heading in ("For", "Against", "Diff")
        ]
        for row in golf.points_table(top=3)
    ]
    assert cells == [
        ["1:00", "1:10.5", "-0:10.5"],
        ["1:10.5", "1:00", "+0:10.5"],
        ["1:20", "1:00", "+0:20"],
    ]


def test_giving_up_does_not_beat_finishing_last(golf):
    golf.record("A", "B", "C", score="70 DNF 90")
    assert [row.player for row in golf.points_table(top=3)] == ["A", "C", "B"]


def test_form_shows_places(club):
    names = [f"Player {letter * 3}" for letter in "ABCDEFGHIJ"]
    club.record(*names, add=True)
    for _ in range(4):
        club.record(names[9], names[1])
    club.record(names[9], names[8])
    forms = {row.player: row.form for row in club.standings()}
    assert [forms[names[at]] for at in (0, 1, 8, 9)] == ["1", "2 L L L L", "9 L", "WWWWW"]


def test_the_setting_refuses_what_cannot_be(golf):
    with refused("conflicting_options", "lowest_wins"):
        golf.set_league(lowest_wins=True, highest_wins=True)
    with refused("conflicting_options"):
        golf.add_league("blitz", preset="chess", lowest_wins=True)
    golf.set_league(highest_wins=True)
    assert [each.lowest_wins for each in golf.leagues()] == [False]
