import codecs
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder import Club, LadderError
from ladder.files.write.reports import guarded, unguarded, write_whole
from ladder.store.database import Database
from tests.store.freeze import fill


@given(st.text("'=+-@\ta1"))
def test_guarded_text_starts_no_formula_and_comes_back_whole(text):
    assert not guarded(text).startswith(tuple("=+-@\t"))
    assert unguarded(guarded(text)) == text


@pytest.fixture
def club():
    club = Club.create("club.db")
    club.record(["=SUM(A1)"], ["Zoë with a long name"], on="2026-01-02", add=True)
    return club


def test_a_csv_file_opens_in_excel_with_its_accents_and_negative_numbers_intact(club):
    club.export("standings", "table.csv")
    data = Path("table.csv").read_bytes()
    assert data.startswith(
        codecs.BOM_UTF8 + b"rank,player,rating,games,wins,draws,losses,provisional,last_played"
    )
    assert data.decode().splitlines()[1:] == [
        "1,'=SUM(A1),1516.00,1,1,0,0,true,2026-01-02,W,16.00,",
        "2,Zoë with a long name,1484.00,1,0,0,1,true,2026-01-02,L,-16.00,",
    ]


def test_a_workbook_has_real_numbers_and_dates_and_names_stay_text(club):
    club.export("standings", "table.xlsx")
    sheet = openpyxl.load_workbook("table.xlsx").active
    assert (sheet["B2"].value, sheet["B2"].data_type) == ("=SUM(A1)", "s")
    assert (sheet["C2"].value, sheet["I2"].value) == (1516, datetime(2026, 1, 2))
    assert sheet.freeze_panes == "A2"
    assert sheet.column_dimensions["B"].width >= len("Zoë with a long name")


def test_an_export_never_lands_on_a_database(club):
    Path("link.csv").symlink_to("club.db")
    Path("twin.csv").hardlink_to("club.db")
    before = Path("club.db").read_bytes()
    for name in ("club.db", "./club.db", "link.csv", "twin.csv", "club.db-journal"):
        with pytest.raises(LadderError, match="is a database"):
            club.export("standings", name, file_format="csv")
    assert Path("club.db").read_bytes() == before


def test_an_export_replaces_an_earlier_one_but_not_a_file_that_was_imported(club):
    Path("results.csv").write_text("winner,loser\nA,B\n")
    club.import_results("results.csv")
    with pytest.raises(LadderError, match="was imported"):
        club.export("standings", "results.csv")
    club.export("standings", "table.csv")
    assert "in place of the old file" in club.export("standings", "table.csv")[0]


def is_protected(club, name):
    Path(name).write_text("precious")
    with suppress(LadderError):
        club.export("standings", name)
    return Path(name).read_text("utf-8") == "precious"


def test_a_file_stays_protected_once_its_sheet_has_moved_on_or_its_import_is_undone(club):
    Path("week 1.csv").write_text("date,winner,loser\n2026-01-03,Ann,Bob\n")
    Path("week 2.csv").write_text("date,winner,loser\n2026-01-03,Ann,Bob\n2026-01-04,Bob,Ann\n")
    club.import_results("week 1.csv", source="weekly")
    club.import_results("week 2.csv", source="weekly")
    club.undo()
    assert all(is_protected(club, name) for name in ("week 1.csv", "week 2.csv", "WEEK 1.csv"))
    assert not is_protected(club, "week")


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_list_of_players_is_protected_once_it_is_imported(club, dry_run):
    Path("members.csv").write_text("name,rating\nAnn,1600\n")
    club.import_players("members.csv", dry_run=dry_run)
    assert is_protected(club, "members.csv") != dry_run


def test_an_upgrade_protects_the_files_that_were_imported_before_it(db):
    fill(db, "0002", "0002-imports")
    with Database(db).writing() as connection:
        connection.exec_driver_sql(
            "INSERT INTO audit (id, at, actor, action, summary) VALUES (99, '2026-06-15 00:00:00', "
            "'o', 'player import', 'Imported 2 new players from list from Al (2).csv.')"
        )
        connection.commit()
    club = Club(db)
    names = "first weeks.csv", "results.csv", "b.csv", "week.csv", "list from Al (2).csv"
    assert all(is_protected(club, name) for name in names)
    assert not is_protected(club, "table.csv")


def test_a_file_is_written_whole_or_not_at_all():
    def fail_half_way(stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    Path("table.csv").write_text("old")
    with pytest.raises(LadderError, match="No space left"):
        write_whole(Path("table.csv"), fail_half_way)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("table.csv", "old")]
