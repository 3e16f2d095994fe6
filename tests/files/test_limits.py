"""Input past a limit is refused by a process that may use no more than 600 MB."""

import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from ladder import LadderError
from ladder.files import limits
from tests.files.saving import as_ods, read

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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a memory cap")
@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (huge, "The file is past the limit of 512 MB"),
        (one_line, "The length of a line"),
        (zip_bomb, "The unpacked workbook"),
        (far_corner, "20,000,000 cells"),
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
def test_input_past_a_limit_is_refused_under_a_memory_cap(run, write, limit):
    run("init")
    write(Path("input"))
    result = subprocess.run(
        [sys.executable, "-m", "ladder", "import", "input"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
    )
    assert result.returncode == 1
    assert limit in result.stderr


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    with pytest.raises(LadderError, match="100 rows"):
        read("winner,loser\n" + "A,B\n" * 101)
