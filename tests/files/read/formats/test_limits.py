"""Input past a limit is refused by a process that may use no more than 600 MB."""

import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from ladder.files.read.formats import limits
from tests.effort import long_only
from tests.files.grids import rewritten
from tests.files.saving import as_ods, read
from tests.refusals import refused

CAP = 600 * limits.MEGABYTE


def huge(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


def one_line(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES - 1)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range(513):
            part.write(b" " * limits.MEGABYTE)


def far_corner(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ALL1048576"] = "x"
    book.save(path)


RESULTS = [["Winner", "Loser", "Note"], ["Ann", "Bo", "x"]]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a memory cap")


def stray_in_xlsx(cell):
    def write(path):
        book = openpyxl.Workbook()
        for row in RESULTS:
            book.active.append(row)
        book.active[cell] = " "
        book.save(path)

    return write


def stray_in_ods(row, column):
    repeated = f'table:number-rows-repeated="{row - 3}"'
    gap = f"<table:table-row {repeated}><table:table-cell/></table:table-row>"
    margin = f'<table:table-cell table:number-columns-repeated="{column - 1}"/>'
    cell = '<table:table-cell office:value-type="string"><text:p> </text:p></table:table-cell>'
    end = f"{gap}<table:table-row>{margin}{cell}</table:table-row></table:table>"
    return lambda path: path.write_bytes(rewritten(as_ods(RESULTS), {"</table:table>": end}))


def import_under_the_cap(run, write):
    run("init")
    write(Path("input"))
    return subprocess.run(
        [sys.executable, "-m", "ladder", "import", "input"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
    )


@linux_only
@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (huge, "The file is past the limit of 512 MB"),
        (one_line, "The length of a line"),
        (zip_bomb, "The unpacked workbook"),
        (far_corner, "20,000,000 cells"),
        (stray_in_xlsx("S1048576"), "reaches to S1048576"),
        (stray_in_xlsx("XFD3"), "reaches to XFD3"),
        (stray_in_ods(1_048_576, 19), "reaches to S1048576"),
        (stray_in_ods(4, 16_384), "reaches to XFD4"),
        (
            lambda path: path.write_bytes(
                as_ods([["x"]], 'table:number-rows-repeated="999999999"')
            ),
            "cells",
        ),
        (lambda path: path.write_text("winner,loser\n" + "x," * 5000), "1,000 columns"),
        (lambda path: path.write_text("winner,loser\nA," + "x" * 20_000), "10,000 characters"),
        (lambda path: path.write_text("winner,loser\nA," + "x" * 900_000), "A cell on line 2"),
    ],
)
@long_only
def test_input_past_a_limit_is_refused_under_a_memory_cap(run, write, limit):
    result = import_under_the_cap(run, write)
    assert result.returncode == 1
    assert limit in result.stderr


@linux_only
@pytest.mark.parametrize("write", [stray_in_xlsx("ALL3000"), stray_in_ods(3000, 1000)])
@long_only
def test_the_largest_nearly_empty_sheet_imports_under_a_memory_cap(run, write):
    result = import_under_the_cap(run, write)
    assert result.returncode == 0, result.stderr
    assert run.ratings().keys() == {"Ann", "Bo"}


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    with refused("over_limit"):
        read("winner,loser\n" + "A,B\n" * 101)
