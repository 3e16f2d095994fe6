"""Importing DataFrames, mappings and text streams."""

import csv
import io
import subprocess
import sys
from datetime import date
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ladder import BadRowsError, Club, SheetChangedError
from tests.refusals import refused

CSV = """date,home,away,home score,away score,neutral,weight,note
2026-03-02 00:00:00,Zoë,"Li, Bo",2,1,False,0.1,"wet; windy"
2026-03-02 19:30:00,Ann,Zoë,0,0,True,,
2026-04-03 00:00:00,"Li, Bo",Ann,1,3,False,2,
2026-05-04 00:00:00,Ann,Zoë,,,False,,
"""


def frame():
    return pd.read_csv(io.StringIO(CSV), parse_dates=["date"])


@pytest.fixture
def from_csv(clock):
    Path("results.csv").write_text(CSV, encoding="utf-8")
    other = Club.create("other.db", timezone="UTC", clock=clock)
    other.import_results("results.csv")
    return other


@pytest.mark.parametrize(
    "source",
    [
        frame,
        lambda: frame().convert_dtypes(),
        lambda: frame().astype({"weight": "float32", "home": "category"}),
        lambda: frame().astype({"weight": "Float32"}),
        lambda: frame().set_index("date"),
        lambda: frame().set_index("date", drop=False),
        lambda: frame().set_index("date").rename_axis(None),
        lambda: frame().set_index(["date", "home"]),
        lambda: frame().set_axis([7, 3, 9, 1]),
        lambda: frame().to_dict("records"),
        lambda: (row for _, row in frame().iterrows()),
        lambda: (row.dropna().to_dict() for _, row in frame().iterrows()),
        lambda: csv.DictReader(io.StringIO(CSV)),
        lambda: io.StringIO(CSV),
        lambda: io.StringIO(frame().to_csv(index=False)),
    ],
    ids=count(),
)
def test_the_same_data_gives_the_same_club_as_its_csv_and_only_once(empty, from_csv, source):
    done = empty.import_results(source())
    assert (done.added, done.unplayed) == (3, 1)
    assert (empty.matches(), empty.history()) == (from_csv.matches(), from_csv.history())
    assert empty.import_results(source()).added == 0
    assert empty.import_results("results.csv").added == 0
    assert from_csv.import_results(source()).added == 0


def test_dates_keep_their_meaning_under_any_date_order_and_zone(empty):
    days = date(2026, 3, 4), np.datetime64("2026-03-05"), pd.Timestamp("2026-03-07 01:00+09:00")
    rows = [{"date": day, "winner": "Ann", "loser": "Bo"} for day in days]
    done = empty.import_results(rows, date_order="dmy")
    assert [row.date for row in empty.history("Ann")] == [date(2026, 3, day) for day in (4, 5, 6)]
    assert done.receipt.summary.startswith("Imported 3 matches from Python data")


def test_cells_may_hold_teams_scores_and_numbers_for_names(empty):
    rows = [{"winner": ["Ann", "Bo"], "loser": ("Cy", "Di"), "score": (2, 1.0)}]
    empty.import_results(rows)
    assert (empty.history("Bo")[0].opponents, empty.history("Bo")[0].score) == ("Cy + Di", "2–1")
    assert empty.import_results(pd.DataFrame(rows)).added == 0
    empty.import_results(pd.DataFrame({"winner": [101.0], "loser": [202]}), source="ids")
    assert empty.history("101")[0].opponents == "202"


def test_a_frame_without_headers_and_named_tuples_are_read(empty):
    bare = pd.DataFrame([["Ann", "Bo"], ["Bo", "Cy"]])
    assert (
        empty.import_results(bare, header=False, columns={"winner": "A", "loser": "B"}).added == 2
    )
    named = pd.DataFrame({"winner": ["Di"], "loser": ["Ed"]})
    assert empty.import_results(named.itertuples(index=False)).added == 1


def test_a_changed_frame_is_followed_like_a_sheet(empty):
    changed = frame()
    empty.import_results(changed, source="league")
    changed.loc[0, "home score"] = 5
    with pytest.raises(SheetChangedError):
        empty.import_results(changed, source="league")
    empty.import_results(changed, source="league", sync=True)
    assert empty.history("Zoë")[0].score == "5–1"


def test_a_bad_row_has_the_line_that_it_would_have_in_a_csv(empty):
    with pytest.raises(BadRowsError) as refusal:
        empty.import_results(pd.DataFrame({"winner": ["Ann", "Bo"], "loser": ["Bo", pd.NA]}))
    assert [problem.line for problem in refusal.value.problems] == [3]


def test_players_come_from_a_frame_too(empty):
    players = pd.DataFrame({"name": ["Ann", "Bo"], "rating": [1612.5, None], "games": [30, None]})
    empty.import_players(players.set_index("name"))
    assert {row.player: row.rating for row in empty.players()} == {"Ann": 1612.5, "Bo": 1500}
    assert empty.import_players(players.to_dict("records")).entry is None


def test_a_text_stream_is_not_decoded_twice(empty):
    empty.import_results(io.StringIO("\ufeffwinner,loser\nZoë,李\n"), encoding="cp1252")
    assert empty.history("Zoë")[0].opponents == "李"


def _closed():
    stream = io.StringIO(CSV)
    stream.close()
    return stream


@pytest.mark.parametrize(
    ("source", "code", "named"),
    [
        (lambda: None, "wrong_type", "None"),
        (lambda: np.nan, "wrong_type", "float"),
        (lambda: {"winner": ["Ann"]}, "wrong_type", "type dict"),
        (list, "empty_file", []),
        (lambda: frame()[:0], "empty_file", []),
        (lambda: [("Ann", "Bo")], "wrong_type", ["Row 1", "tuple"]),
        (lambda: csv.DictReader(["winner,loser", "Li,Bo,Ann"]), "unreadable_file", "Row 1"),
        (
            lambda: io.TextIOWrapper(io.BytesIO(b"Zo\xeb,"), "utf-8"),
            "unreadable_file",
            ["utf-8", '"rb"'],
        ),
        (_closed, "unreadable_file", "closed file"),
    ],
)
def test_what_holds_no_rows_is_refused(empty, source, code, named):
    for method in (empty.import_results, empty.import_players):
        with refused(code, naming=named):
            method(source())


def test_rows_need_no_pandas():
    script = (
        "import sys, ladder;"
        "ladder.Club.create('c.db').import_results([{'winner': 'Ann', 'loser': 'Bo'}]);"
        "print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
