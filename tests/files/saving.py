"""Rows saved in each format, and read back."""

import csv
import io
import shlex
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import openpyxl

from ladder.club.core.phrases import result_words
from ladder.files.read.results import read_results
from ladder.files.rows import Choice, ReadOptions


def read(data, known=("A+B",), **options):
    data = data.encode() if isinstance(data, str) else data
    return read_results(io.BytesIO(data), ReadOptions(**options), known.__contains__)


def said(reading):
    return [result_words(row.sides, row.result) for row in reading.rows]


def words(data, **options):
    reading = read(data, **options)
    assert reading.problems == []
    return said(reading)


def problem(data, **options):
    (found,) = read(data, **options).problems
    return found.cause


def choices_in(error):
    return [remedy for remedy in error.message.remedies if isinstance(remedy, Choice)]


def options_of(choice):
    pairs = (shlex.split(option.value)[0].split("=") for option in choice.options if option.value)
    return {"columns": dict(pairs), "header": all(option.value for option in choice.options)}


def as_csv(rows, encoding="utf-8", cell=str, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(
        [map(cell, row) for row in rows]
    )
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


def as_ods(rows, row_attributes=""):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        kind, name = ("date", "date-value") if isinstance(value, date) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}"/>'

    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text")
    )
    body = "".join(
        f"<table:table-row {row_attributes}>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<table:table table:name="Results">{body}</table:table>'
        inner = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{inner}</office:document-content>"
        )
    return packed.getvalue()
