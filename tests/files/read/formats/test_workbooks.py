import io

import openpyxl
import pytest
import xlsxwriter

from tests.files.grids import case, finishes, grid, rewritten
from tests.files.saving import as_ods, as_xlsx, read
from tests.refusals import refused

RESULTS = [["Winner", "Loser"], ["Ann", "Bo"]]


def merged(rows, *ranges):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for each in ranges:
        book.active.merge_cells(each)
    book.save(packed)
    return packed.getvalue()


def test_a_cell_merged_down_a_column_counts_in_each_row():
    assert [row.league for row in read(case("merged-league.xlsx")).rows] == ["chess"] * 3
    (row,) = read(case("merged-teams.xlsx")).rows
    assert list(map(len, row.sides)) == [2, 2]


def test_merged_cells_count_in_ods_too():
    rows = [["League", "Winner", "Loser"], ["chess", "A", "B"], ["old", "C", "D"], ["", "E", "F"]]
    cell = 'office:value-type="string"><text:p>chess'
    data = rewritten(as_ods(rows), {cell: f'table:number-rows-spanned="2" {cell}'})
    assert [row[0] for row in grid(data)] == ["League", "chess", "chess", ""]


def test_titles_and_headers_are_not_repeated():
    rows = [
        ["Spring", "", "", ""],
        ["", "", "", ""],
        ["Season:", "2026", "", ""],
        ["Winner", "Loser", "Score", ""],
        ["", "", "for", "against"],
        ["Ann", "Bo", "3", "1"],
        ["Winner", "Loser", "Score", ""],
        ["", "", "for", "against"],
    ]
    ranges = "A1:D2", "A4:A5", "B4:B5", "C4:D4", "A7:A8", "B7:B8", "C7:D7"
    assert grid(merged(rows, *ranges)) == rows


def test_a_match_two_rows_tall_counts_once():
    assert finishes(merged([*RESULTS, [], ["Cy", "Di"]], "A2:A3", "B2:B3")) == ["Ann Bo", "Cy Di"]
    rows = [["Winner", "Loser", "Notes"], ["Ann", "Bo", "close"], [None, None, "and long"]]
    assert grid(merged(rows, "A2:A3", "B2:B3"))[2] == ["", "", "and long"]


def test_without_a_header_the_first_row_may_be_merged():
    data = merged([["Ann", "Bo"], [None, "Cy"]], "A1:A2")
    assert grid(data, header=False) == [["Ann", "Bo"], ["Ann", "Cy"]]


def test_empty_rows_and_columns_keep_their_place():
    assert grid(as_xlsx([[], [None, None, "x"]]), sheet="2") == [["", "", ""], ["", "", "x"]]


def with_formula(value=None):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Home", "Away", "Score 1", "Score 2"])
        sheet.write_row(1, 0, ["Ann", "Bo", 1])
        sheet.write_formula("D2", "=1+1", None, value or 0)
    return packed.getvalue()


def ods_with(cell):
    end = "Bo</text:p></table:table-cell>"
    return rewritten(as_ods(RESULTS), {end: end + cell})


@pytest.mark.parametrize(
    ("data", "cell"),
    [
        (case("formula-without-value.xlsx"), "D3"),
        (with_formula(), "D2"),
        (ods_with('<table:table-cell table:formula="of:=1+1"/>'), "C2"),
    ],
    ids=["no value", "0 for every formula", "ods"],
)
def test_a_formula_that_was_never_worked_out_is_refused(data, cell):
    with refused("unreadable_file", naming=f"Cell {cell}", saying="save it"):
        read(data)


def test_a_formula_that_was_worked_out_gives_its_value_even_0_or_nothing():
    assert finishes(with_formula(2)) == ["Bo Ann"]
    saved = rewritten(with_formula(), {' fullCalcOnLoad="1"': ""})
    assert finishes(saved) == ["Ann Bo"]
    empty = rewritten(saved, {'"D2"><f>1+1</f><v>0</v>': '"D2" t="str"><f>""</f><v></v>'})
    assert grid(empty)[1][:3] == ["Ann", "Bo", "1"]
    cell = '<table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>'
    assert finishes(ods_with(cell)) == ["Ann Bo"]


@pytest.mark.parametrize(
    ("row", "code"),
    [(["=1+1"], "unreadable_file"), ([*[None] * 2000, "x"], "over_limit")],
    ids=["formula", "stray cell"],
)
def test_a_fault_on_another_sheet_is_avoided_by_naming_the_sheet(row, code):
    data = as_xlsx(RESULTS, [row])
    with refused(code, naming=['"Sheet2"', "--sheet"]):
        read(data)
    assert finishes(data, sheet="Sheet1") == ["Ann Bo"]


def test_what_is_no_part_of_the_results_does_not_stop_them():
    assert finishes(case("empty-part.ods")) == ["Ann Bo"]
    assert len(finishes(case("long-cell-on-another-sheet.xlsx"))) == 2


def test_a_note_that_is_too_long_is_a_problem_and_is_not_shortened():
    data = as_xlsx([["Winner", "Loser", "Note"], ["Ann", "Bo", "x" * 20_000]])
    assert "longer than" in read(data).problems[0].cause
