import codecs
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder import Club
from ladder.files.write.reports import escape_formula, unescape_formula, write_atomically
from tests.refusals import refused


@given(st.text("'=+-@\ta1"))
def test_guarded_text_starts_no_formula_and_comes_back_whole(text):
    assert not escape_formula(text).startswith(tuple("=+-@\t"))
    assert unescape_formula(escape_formula(text)) == text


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
        with refused("file_exists", saying="is a database"):
            club.export("standings", name, file_format="csv", force=True)
    assert Path("club.db").read_bytes() == before


def test_a_file_is_written_whole_or_not_at_all():
    def fail_half_way(stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    Path("table.csv").write_text("old")
    with refused("cannot_write", naming="No space left"):
        write_atomically(Path("table.csv"), fail_half_way)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("table.csv", "old")]
