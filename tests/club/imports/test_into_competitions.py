"""Imported results fill fixtures, and lists of fixtures arrange them."""

from datetime import date, time
from pathlib import Path

import pytest

from ladder import BadRowsError
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres

RESULTS = "Date,Player 1,Player 2,Score"
LIST = [
    "Round,Date,Time,Home,Away,Venue,Score",
    "1,2026-06-06,15:00,A,B,The Rec,",
    "1,2026-06-06,,C,D,,",
    "2,2026-06-13,,D,A,,",
    "2,2026-06-13,,B,C,,",
    "3,2026-07-04,,A,C,,",
    "3,2026-07-04,,B,D,,",
]


def sheet(*lines, name="sheet.csv"):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def changed(lines, old, new):
    assert any(old in line for line in lines)
    return [line.replace(old, new) for line in lines]


def start(club, kind="round-robin", name="L", **options):
    club.add_competition(name, *"ABCD", kind=kind, order="given", on="2026-06-01", **options)


def fixtures(club, name="L"):
    return {f"{row.side1}{row.side2}": row for row in club.fixtures(competition=name)}


def said(imported):
    return "\n".join([*imported.receipt.notices, imported.receipt.summary])


def test_a_row_takes_its_fixtures_home_side_where_home_advantage_counts(club):
    club.set_rules(home_advantage=50)
    start(club)
    home, away = next(iter(fixtures(club)))
    club.import_results(sheet(RESULTS, f"2026-06-02,{away},{home},2-1"))
    assert club.matches()[0].home_side == 2
    assert club.import_results("sheet.csv").receipt.entry is None
    club.import_results(sheet(RESULTS, f"2026-06-02,{away},{home},3-1"), sync=True)
    assert (club.matches()[0].home_side, fixtures(club)[home + away].score) == (2, "1-3")
    with refused("missing"):
        club.import_results(sheet(RESULTS, "2026-05-02,A,B,2-1", name="may.csv"))


def test_a_cup_advances_as_it_is_read_and_follows_a_corrected_winner(club):
    start(club, "knockout")
    semis = [RESULTS, "2026-06-02,A,D,2-0", "2026-06-02,B,C,2-0"]
    club.import_results(sheet(*semis, "2026-06-09,A,B,1-0"), competition="L")
    assert fixtures(club)["AB"].winner == "A"
    club.undo()
    club.import_results(sheet(*semis), competition="L")
    club.import_results(sheet(*changed(semis, "C,2-0", "C,0-2"), "2026-06-09,A,C,0-1"), sync=True)
    assert fixtures(club)["AC"].winner == "C"


def test_a_drawn_tie_and_sides_without_a_fixture_are_listed_with_other_bad_rows(club):
    start(club, "knockout")
    rows = ["2026-06-02,A,D,1-1", "2026-06-02,A,B,2-0", "2026-06-02,B,C,x", "2026-06-03,B,C,1-0"]
    with pytest.raises(BadRowsError) as refusal:
        club.import_results(sheet(RESULTS, *rows), competition="L")
    assert [each.line for each in refusal.value.problems] == [2, 3, 4]
    assert club.import_results("sheet.csv", competition="L", skip_bad=True).added == 1


def test_a_tie_that_is_corrected_to_a_draw_is_a_bad_row(club):
    start(club, "knockout")
    club.import_results(sheet(RESULTS, "2026-06-02,A,D,2-0"))
    with refused("bad_rows", naming=["Line 2", "1-1 (4-3 pens)", "--friendly"]):
        club.import_results(sheet(RESULTS, "2026-06-02,A,D,2-2"), sync=True)
    club.import_results("sheet.csv", sync=True, skip_bad=True)
    assert fixtures(club)["AD"].score == "2-0"


def test_a_table_takes_new_names_and_its_sheet_remembers_it_under_a_new_name(club):
    club.add_competition("Night", kind="table", on="2026-06-01")
    club.import_results(sheet(RESULTS, "2026-06-02,A,Zed,2-0"), competition="Night")
    club.set_competition("Night", name="Games")
    again = club.import_results(sheet(RESULTS, "2026-06-02,A,Zed,2-0", "2026-06-03,Yan,A,2-0"))
    assert "Read as last time, with --in Games." in said(again)
    assert {row.player for row in club.competition_table("Games")} == {"A", "Yan", "Zed"}


def test_a_sheet_forgets_a_competition_that_has_closed(club):
    club.add_competition("Night", kind="table", on="2026-06-01")
    club.import_results(sheet(RESULTS, "2026-06-02,A,B,2-0"), competition="Night")
    club.close_competition("Night", on="2026-06-03")
    assert (
        club.import_results(sheet(RESULTS, "2026-06-02,A,B,2-0", "2026-06-09,C,A,2-0")).added == 1
    )


def test_a_division_column_places_rows_and_a_far_fixture_is_asked_about(club):
    start(club, every=60)
    first, second = (key for key, row in fixtures(club).items() if row.round == 3)
    rows = [f"2026-06-02,{','.join(first)},2-0,L", f"2026-06-02,{','.join(second)},2-0,"]
    with refused("bad_rows", naming=["Line 3", "--in", "friendly"]):
        club.import_results(sheet(f"{RESULTS},Division", *rows))
    club.import_results(sheet(f"{RESULTS},Division", rows[0], rows[1] + "friendly"))
    assert (fixtures(club)[first].match, fixtures(club)[second].match) == (1, None)


def test_a_list_arranges_fixtures_keeps_their_numbers_and_can_be_undone(club):
    start(club)
    drawn = fixtures(club)
    club.import_results(sheet(*LIST), competition="L", dry_run=True)
    assert fixtures(club) == drawn
    club.import_results("sheet.csv", competition="L")
    now = fixtures(club)
    assert list(now) == ["CD", "AB", *list(now)[2:]]
    assert (now["AB"].date, now["AB"].time, now["AB"].note) == (
        date(2026, 6, 6),
        time(15),
        "The Rec",
    )
    rounds = {key: row.round for key, row in now.items()}
    assert rounds == {"AB": 1, "CD": 1, "DA": 2, "BC": 2, "AC": 3, "BD": 3}
    assert {(frozenset(k), row.fixture) for k, row in now.items()} == {
        (frozenset(k), row.fixture) for k, row in drawn.items()
    }
    club.undo()
    assert fixtures(club) == drawn


def test_a_sheet_lasts_a_season(club):
    start(club)
    club.import_results(sheet(*LIST), competition="L")
    assert club.import_results("sheet.csv").receipt.entry is None
    lines = changed(LIST, "2026-06-13,,D,A", "2026-08-01,,D,A")
    assert "Arranged 1 fixture of L." in said(club.import_results(sheet(*lines)))
    lines = changed(lines, "The Rec,", "The Rec,2-1")
    assert club.import_results(sheet(*lines)).added == 1
    lines = changed(changed(lines, "C,D,,", "C,D,,0-0"), "2026-06-13,,B,C", "TBC,,B,C")
    assert club.import_results(sheet(*lines, name="sheet (1).csv"), source="sheet.csv").added == 1
    now = fixtures(club)
    assert (now["AB"].score, now["CD"].score) == ("2-1", "0-0")
    assert (now["DA"].date, now["BC"].date) == (date(2026, 8, 1), None)


def test_an_unchanged_row_leaves_the_clubs_postponement_unless_synced(club):
    start(club)
    club.import_results(sheet(*LIST), competition="L")
    club.edit_fixture(fixtures(club)["AC"].fixture, on="2026-09-01")
    assert "Kept the club's own changes" in said(club.import_results("sheet.csv"))
    assert fixtures(club)["AC"].date == date(2026, 9, 1)
    club.import_results("sheet.csv", sync=True)
    assert fixtures(club)["AC"].date == date(2026, 7, 4)


@pytest.mark.parametrize(
    ("row", "named", "words"),
    [
        ("2026-07-01,A,Zed", ['"Zed"', "competition join"], ""),
        ("2026-07-01,B,A", ["--meetings 2"], ""),
        ("2026-05-01,C,D", ["--starts 2026-05-01"], ""),
        ("2026-13-45,C,D", ["2026-13-45"], ""),
        ("2062-07-01,C,D", ["2062-07-01"], "Check the year"),
        ("2026-07-01,C,C", [], "itself"),
    ],
)
def test_a_row_that_does_not_fit_is_refused(club, row, named, words):
    start(club)
    drawn = fixtures(club)
    with refused("bad_rows", naming=["Line 3", *named], saying=words):
        club.import_results(sheet("Date,Home,Away", "2026-06-20,A,B", row), competition="L")
    assert fixtures(club) == drawn
    rest = said(club.import_results("sheet.csv", competition="L", skip_bad=True))
    assert "Arranged 1 fixture" in rest
    assert f"leaves out {4 if 'C,D' in row else 5} open fixtures" in rest


def test_a_cups_sheet_lists_the_tie_that_its_own_results_decide(club):
    start(club, "knockout")
    rows = ["2026-06-02,D,A,0-2", "2026-06-02,B,C,0-1", "2026-06-27,C,A,"]
    club.import_results(sheet("Date,Home,Away,Score", *rows), competition="L")
    assert list(fixtures(club)) == ["DA", "BC", "CA"]
    assert fixtures(club)["CA"].date == date(2026, 6, 27)
    assert club.import_results("sheet.csv").receipt.entry is None


def test_a_postponed_row_gives_way_to_its_new_day(club):
    start(club)
    rows = ["Date,Home,Away,Score", "2026-06-06,A,B,P-P", "2026-06-27,A,B,"]
    club.import_results(sheet(*rows), competition="L")
    assert fixtures(club)["AB"].date == date(2026, 6, 27)


def test_a_date_that_is_written_once_serves_its_round(club):
    start(club)
    rows = ["Round,Date,Home,Away", "1,2026-06-06,A,B", ",,C,D", "2,,A,C"]
    club.import_results(sheet(*rows), competition="L")
    assert (fixtures(club)["CD"].date, fixtures(club)["AC"].date) == (date(2026, 6, 6), None)


def test_a_round_is_read_however_it_is_written(club):
    start(club)
    rows = ["Week 7,A,B", ",C,D", "8.0,A,C", "9,B,D", "#REF!,A,D"]
    imported = club.import_results(sheet("Round,Home,Away", *rows), competition="L")
    assert [fixtures(club)[each].round for each in ("AB", "CD", "AC", "BD")] == [7, 7, 8, 9]
    assert "Found no round's number on line 6." in said(imported)


def test_scores_under_an_unknown_header_are_not_taken_for_mere_fixtures(club):
    start(club)
    file = sheet("Date,Home,Away,Wynik", "2026-06-06,A,B,2-1")
    assert club.import_results(file, competition="L").added == 1


def test_nor_are_two_columns_of_goals(club):
    start(club)
    with refused("unclear_file", naming="--column score1=D --column score2=E"):
        club.import_results(
            sheet("Date,Home,Away,Gd1,Gd2", "2026-06-06,Ana,Bo,2,1"), competition="L"
        )


def test_a_list_that_names_no_home_side_starts_a_season_without_any(empty):
    sheet("Date,Team 1,Team 2", "2026-09-05,Ana,Bo", "2026-10-05,Cy,Bo", "2026-11-05,Cy,Ana")
    assert "--home first" in said(empty.import_results("sheet.csv", competition="L", create=True))
    assert not any(row.has_home for row in empty.fixtures())
    empty.import_results("sheet.csv", home="first")
    assert list(fixtures(empty)) == ["AnaBo", "CyBo", "CyAna"]


def test_a_list_alone_starts_a_season_in_an_empty_club(empty):
    rows = ["Division,Date,Home,Away", "Top,2026-09-05,A,B", "Top,2026-10-05,B,A"]
    sheet(*rows, "Low,2026-09-05,C,D", "Low,2026-10-05,D,C")
    with refused("unclear_file", naming="--in NAME"):
        empty.import_results("sheet.csv")
    with refused("not_found", "competition", naming="--create"):
        empty.import_results("sheet.csv", competition="L")
    assert empty.import_results("sheet.csv", competition="L", create=True).new_players == [*"ABCD"]
    now = {key: (row.group, row.date.month) for key, row in fixtures(empty).items()}
    assert now == {"AB": (1, 9), "BA": (1, 10), "CD": (2, 9), "DC": (2, 10)}
    assert empty.import_results("sheet.csv", competition="L", create=True).receipt.entry is None
    empty.undo()
    assert (empty.competitions(), empty.players()) == ([], [])


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("kind", ["round-robin", "boxes", "knockout"])
def test_exported_fixtures_read_back(club, ending, kind):
    start(club, kind)
    first, *_, last = club.fixtures()
    club.record(first.side1, first.side2, score="3-1")
    club.edit_fixture(last.fixture, on="2026-06-20 19:30", note="=Court 2")
    before = club.fixtures()
    club.export("fixtures", f"out.{ending}", competition="L")
    club.edit_fixture(last.fixture, on="2026-06-27", note="")
    imported = club.import_results(f"out.{ending}", competition="L")
    assert (imported.added, club.fixtures()) == (0, before)
    assert "Arranged 1 fixture" in said(imported)


def test_a_score_typed_into_exported_fixtures_becomes_a_result(club):
    start(club, every=7)
    club.export("fixtures", "out.csv")
    text = Path("out.csv").read_text(encoding="utf-8")
    Path("out.csv").write_text(text.replace(",overdue,,", ",overdue,1-3,", 1), encoding="utf-8")
    club.import_results("out.csv", competition="L")
    assert [row.score for row in club.fixtures() if row.match] == ["1-3"]
