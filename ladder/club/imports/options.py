"""The options that say how a file is read."""

from collections.abc import Mapping
from typing import Annotated, Literal

from typing_extensions import TypedDict

from ladder.files.rows import DateOrder
from ladder.inputs import ActionOptions, Described, Labelled

Duplicates = Literal["skip", "add"]


class FileOptions(TypedDict, total=False):
    """How to read a file whose layout is not clear. See `ladder.files.rows.ReadOptions`."""

    columns: Annotated[Mapping[str, str], Labelled("Columns", "The header of each field's column.")]
    header: Annotated[bool, Labelled("Header", "False if the first row is data.")]
    date_order: Annotated[
        DateOrder | None,
        Described("The order of day, month and year."),
        Labelled(
            "Order of dates",
            choices={"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
        ),
    ]
    sheet: Annotated[
        str | None,
        Described(
            "The sheet of a workbook by name or number, or the list in a JSON file.", "SHEET"
        ),
        Labelled("Worksheet"),
    ]
    encoding: Annotated[
        str | None,
        Described("The text's encoding, such as cp1250.", "NAME"),
        Labelled("Alphabet", "If accents look wrong."),
    ]


class FileAction(FileOptions, ActionOptions, total=False):
    """How to read a file, with what every action takes."""
