"""Which files an export replaces."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from ladder import Club
from tests.refusals import refused

ENDINGS = ["csv", "json", "xlsx"]
OLD_MATCHES = (
    "match,date,time,side1,side2,score1,score2,places,more_sides,more_scores,games,ending,"
    "home_side,weight,note,status,summary\n1,2026-03-22,,A,B,,,1 2,,,,,,1,,counted,A beat B\n"
)


@pytest.fixture
def club(clock):
    """A round robin with a result, a walkover and open fixtures."""
    club = Club.create("ladder.db", timezone="UTC", clock=clock)
    club.add_players(*"ABCD")
    club.add_competition("League", *"ABCD", kind="round-robin", on="2026-06-01")
    club.record("A", "B", score="3-1")
    (walkover,) = (row for row in club.fixtures("C") if "D" in (row.side1, row.side2))
    club.award_fixture(walkover.fixture, "C")
    return club


def refusal(club, report, name):
    """Return why an export was refused, once it is known that only `force` replaces the file."""
    before = Path(name).read_bytes()
    with refused("file_exists", naming="--force") as caught:
        club.export(report, name)
    assert Path(name).read_bytes() == before
    club.export(report, name, force=True)
    assert Path(name).read_bytes() != before
    return str(caught.value)


def change_rows(name, change):
    """Edit an exported file by hand. `change` takes its rows as dictionaries."""
    path = Path(name)
    if path.suffix == ".json":
        change(rows := json.loads(path.read_text("utf-8")))
        path.write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")
    elif path.suffix == ".csv":
        change(rows := list(csv.DictReader(path.read_text("utf-8-sig").splitlines())))
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    else:
        book = openpyxl.load_workbook(path)
        header, *values = book.active.values
        change(rows := [dict(zip(header, row, strict=True)) for row in values])
        book.active.delete_rows(2, len(values))
        for row in rows:
            book.active.append(list(row.values()))
        book.save(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.csv", b"Date,Winner,Loser\n2026-03-01,A,B\n"),
        ("mine.csv", "Spieler;Björn\n".encode("cp1252")),
        ("mine.json", b'[\n{"winner": "A", "loser": "B"}\n]'),
        ("mine.json", b'{"theme": "dark"}'),
        ("mine.json", b"[1, 2]"),
        ("mine.xlsx", b"not a workbook"),
        ("mine.ics", b"BEGIN:VCALENDAR\r\nPRODID:-//Google Inc//Google Calendar//EN\r\n"),
        ("mine.txt", b"Buy balls"),
    ],
)
def test_someones_own_file_needs_force(club, name, content):
    Path(name).write_bytes(content)
    assert "is not an earlier export" in refusal(club, "fixtures", name)


@pytest.mark.parametrize("ending", ENDINGS)
def test_another_reports_export_needs_force(club, ending):
    club.export("matches", f"out.{ending}")
    assert "is not an earlier export" in refusal(club, "standings", f"out.{ending}")


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("report", ["standings", "matches", "fixtures", "history"])
def test_an_earlier_export_is_replaced_even_once_it_is_saved_again(club, report, ending):
    name = f"out.{ending}"
    club.export(report, name)
    assert "in place of the old file" in club.export(report, name)[0]
    change_rows(name, lambda rows: None)
    assert "in place of the old file" in club.export(report, name)[0]


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_export_without_rows_and_an_empty_file_are_replaced(club, ending):
    Path(f"out.{ending}").touch()
    assert "Wrote 0 rows" in club.export("matches", f"out.{ending}", until="2020-01-01")[0]
    assert "Wrote 1 row" in club.export("matches", f"out.{ending}")[0]


def test_an_earlier_calendar_is_replaced(club):
    club.export("fixtures", "out.ics")
    assert "in place of the old file" in club.export("fixtures", "out.ics")[0]


def test_an_export_that_was_imported_is_replaced(club):
    club.export("matches", "out.csv")
    club.import_results("out.csv")
    assert "in place of the old file" in club.export("matches", "out.csv")[0]


@pytest.mark.parametrize(
    ("report", "content"),
    [
        ("matches", OLD_MATCHES),
        (
            "standings",
            "rank,player,rating,games,wins,draws,losses,provisional,last_played,form,"
            "movement,deviation",
        ),
        (
            "history",
            "match,date,player,rating_before,rating_after,expected,k,cause,outcome,"
            "opponents,score,deviation",
        ),
        (
            "fixtures",
            "fixture,competition,group,round,date,side1,side2,match,status,score,winner,"
            "time,play_by,has_home,stage,note",
        ),
    ],
)
def test_what_version_0_2_0_wrote_is_replaced(club, report, content):
    Path("out.csv").write_text(content, "utf-8-sig")
    assert "in place of the old file" in club.export(report, "out.csv")[0]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("typed", [{"score": "2-0"}, {"winner": "A"}])
def test_fixtures_with_a_typed_result_need_force(club, ending, typed):
    club.export("fixtures", f"out.{ending}")
    change_rows(
        f"out.{ending}",
        lambda rows: next(row for row in rows if row["status"] == "open").update(typed),
    )
    assert "results that were typed" in refusal(club, "fixtures", f"out.{ending}")


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("report", "cells"),
    [
        ("matches", {"match": None}),
        ("matches", {"match": 2, "summary": None}),
        ("matches", {"side2": "C"}),
        ("fixtures", {"fixture": None}),
    ],
)
def test_an_export_with_an_added_row_needs_force(club, ending, report, cells):
    club.export(report, f"out.{ending}")
    change_rows(f"out.{ending}", lambda rows: rows.append(rows[0] | cells))
    assert "added by hand" in refusal(club, report, f"out.{ending}")


@pytest.mark.parametrize("addition", ["column", "far cell", "visible", "hidden"])
def test_a_workbook_with_another_column_or_sheet_needs_force(club, addition):
    club.export("standings", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    if cell := {"column": "T2", "far cell": "XFD1048576"}.get(addition):
        book.active[cell] = "paid"
    else:
        book.create_sheet("Mine").sheet_state = addition
    book.save("out.xlsx")
    assert "is not an earlier export" in refusal(club, "standings", "out.xlsx")


def test_the_command_takes_force(club, run):
    Path("mine.csv").write_text("Winner,Loser\nA,B\n")
    assert "pass --force" in run("export matches -o mine.csv", 1).output
    run("export matches -o mine.csv --force")
    assert "A beat B 3-1" in Path("mine.csv").read_text("utf-8")


@pytest.mark.parametrize("ending", ["csv", "json"])
def test_a_score_typed_over_a_played_fixture_is_kept(club, ending):
    club.record("A", "D", score="3-1", competition="League")
    second = club.record("B", "C", score="2-2", competition="League").match
    path = Path(f"fixtures.{ending}")
    club.export("fixtures", path)
    club.edit_match(second, "C", "B", score="1-0")
    club.export("fixtures", path)
    path.write_text(typed := path.read_text("utf-8").replace("3-1", "3-2"), "utf-8")
    with refused("file_exists", saying="changed by hand"):
        club.export("fixtures", path)
    assert path.read_text("utf-8") == typed
