"""The options that say how a file is read."""

import sys
from typing import Annotated

from ladder.cli.help import UsageError
from ladder.cli.registration import Shared
from ladder.club.imports.options import FileOptions
from ladder.files.rows import Source
from ladder.inputs import Described
from ladder.text import quoted


def _file_options(
    column: Annotated[
        list[str] | None,
        Described("Which column holds a field, by header or number. Repeatable.", "FIELD=HEADER"),
    ] = None,
    no_header: Annotated[bool, Described("The first row is data.")] = False,
    *,
    others: FileOptions,
) -> FileOptions:
    columns = {}
    for typed in column or []:
        name, equals, header = typed.partition("=")
        if not equals or name.strip() in columns:
            raise UsageError(f"Give each field once, as in --column winner=2, not {quoted(typed)}.")
        columns[name.strip()] = header.strip()
    return {"columns": columns, "header": not no_header, **others}


Reading = Annotated[FileOptions, Shared(_file_options, "How the file is read")]


def file_or_stdin(file: str) -> Source:
    """Return a path, or standard input for "-"."""
    return sys.stdin.buffer if file == "-" else file
