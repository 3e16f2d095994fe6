"""The options that say how a file is read."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from ladder.cli.help import UsageError
from ladder.cli.options import flag, text
from ladder.cli.registration import Shared
from ladder.files.rows import DateOrder
from ladder.text import quoted

if TYPE_CHECKING:
    from ladder.club.imports.options import FileOptions


def _file_options(
    column: Annotated[
        list[str] | None,
        text("Which column holds a field, by header or number. Repeatable.", "FIELD=HEADER"),
    ] = None,
    no_header: Annotated[bool, flag("--no-header", "The first row is data.")] = False,
    date_order: Annotated[
        DateOrder | None, Option(help="The order of day, month and year.")
    ] = None,
    sheet: Annotated[
        str | None,
        text("The sheet of a workbook by name or number, or the list in a JSON file.", "SHEET"),
    ] = None,
    encoding: Annotated[str | None, text("The text's encoding, such as cp1250.", "NAME")] = None,
) -> "FileOptions":
    columns = {}
    for each in column or []:
        name, equals, header = each.partition("=")
        if not equals or name.strip() in columns:
            raise UsageError(f"Give each field once, as in --column winner=2, not {quoted(each)}.")
        columns[name.strip()] = header.strip()
    return {
        "columns": columns,
        "header": not no_header,
        "date_order": date_order,
        "sheet": sheet,
        "encoding": encoding,
    }


Reading = Annotated["FileOptions", Shared(_file_options, "How the file is read")]
