"""Files as the cells that they give, and as the matches that those add up to."""

import io
import zipfile
from pathlib import Path

from ladder.files.read.formats.sources import open_file
from ladder.files.rows import ReadOptions
from tests.files.saving import read


def case(name):
    return (Path(__file__).parent / "cases" / name).read_bytes()


def sheets(data, **options):
    data = data.encode() if isinstance(data, str) else data
    opened = open_file(io.BytesIO(data), ReadOptions(**options))
    return {sheet.name: [cells for _, cells in sheet.rows()] for sheet in opened.sheets}


def grid(data, **options):
    (rows,) = sheets(data, **options).values()
    return rows


def finishes(data, **options):
    """Each match as its sides in finishing order, such as "Ann+Bo Cy+Di"."""
    reading = read(data, **options)
    assert reading.problems == []
    return [
        " ".join(
            "+".join(side) for _, side in sorted(zip(row.result.places, row.sides, strict=True))
        )
        for row in reading.rows
    ]


def rewritten(workbook, changes):
    """A workbook with some of its XML replaced."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(packed, "w") as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        for before, after in changes.items():
            (name,) = (name for name, text in parts.items() if before in text)
            parts[name] = parts[name].replace(before, after, 1)
        for name, text in parts.items():
            new.writestr(name, text)
    return packed.getvalue()
