"""The options of an import."""

from collections.abc import Mapping
from typing import Literal

from typing_extensions import TypedDict

from ladder.files.rows import DateOrder

Duplicates = Literal["skip", "add"]


class FileOptions(TypedDict, total=False):
    """How to read a file that does not speak for itself. See `ladder.files.rows.ReadOptions`."""

    columns: Mapping[str, str]
    header: bool
    date_order: DateOrder | None
    sheet: str | None
    encoding: str | None
