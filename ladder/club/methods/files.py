"""The methods of `Club` for imports and exports."""

import os
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.imports import PlayersImport, ResultsImport
from ladder.club.methods.base import ClubBase, club_method
from ladder.files.rows import Source
from ladder.files.write.reports import ExportFormat, Report


class FileMethods(ClubBase):
    @club_method
    def import_results(self, file: Source, **options: Unpack[ResultsImport]) -> "ladder.Imported":
        """Import a file of results: its new rows, and with `sync` its changed and removed ones.

        `file` is a path, a stream, a DataFrame, or a mapping for each row. `source` names the sheet
        that it is a version of. `keep` adds the new rows and leaves the club's matches as they are.
        A `rolling` sheet holds only recent results, so its missing rows void nothing. `force` lets
        `sync` void more matches than it keeps.

        `new` lists lines that hold new matches. `duplicates` is "skip" if doubtful rows are on
        file, or "add" if every row is new. `skip_bad` leaves bad rows out, and `add` takes new
        names that look like known players'. New matches fill their challenges and fixtures, unless
        each is a `friendly`, or all go in a `competition`. There, rows without a result arrange its
        fixtures. `create` starts it, as a round robin of the file's sides, or from TRF as a Swiss.

        `on` dates a file without dates. `order` says whether the "oldest" or "newest" match is
        first, and `home` whether the "first" side or "none" was at home. `ratings` takes the file's
        ratings as newcomers' starting ratings. `progress` is called with the stage, rows done and
        their total.

        `columns` gives fields their columns, as in {"winner": "B"}, and `header` is False if the
        first row is a match. `date_order` is "dmy", "mdy" or "ymd". `sheet` chooses a workbook's
        sheet, and `encoding` names a text file's. `me` says whose diary the file is. `statuses`
        gives each unknown status its meaning: "played", "unplayed", "forfeit" or "retired".
        """
        from ladder.club.imports.run import import_results

        return import_results(self._session, file, **options)

    @club_method
    def import_players(self, source: Source, **options: Unpack[PlayersImport]) -> Receipt:
        """Add the players in a file, with their starting ratings. A dated rating is an adjustment.

        `source` is a path, a stream, a DataFrame, or a mapping for each row. `add` takes new names
        that look like known players'. `columns` gives fields their columns, as in {"name": "B"},
        and `header` is False if the first row is a player. `date_order`, `sheet` and `encoding` are
        as for `import_results`.

        Mail addresses and phone numbers are read too, and `share` says who sees them until each
        member chooses. `fields` are the headers of other columns to keep.
        """
        from ladder.club.imports.player_lists import import_players

        return import_players(self._session, source, **options)

    @club_method
    def export(
        self,
        /,
        report: Report,
        path: str | os.PathLike[str],
        *,
        file_format: ExportFormat | None = None,
        force: bool = False,
        **filters: object,
    ) -> list[str]:
        """Write a `report`, with its own method's `filters`, to `path`, and return any notices.

        The file is written whole or not at all. `file_format` is for a name whose ending does not
        say. It replaces only an earlier export of the same report into which no results were typed.
        With `force` it replaces any file but a database.
        """
        from ladder.club.tables.exports import export

        return export(self._session, report, path, file_format=file_format, force=force, **filters)

    @club_method
    def export_rows(
        self, /, report: Report, **filters: object
    ) -> tuple[type, Sequence[Any], list[str]]:
        """Return the row type, rows and notices of a `report`, with its own method's `filters`."""
        from ladder.club.tables.exports import export_rows

        row_type, rows, notices = export_rows(self._session, report, **filters)
        return row_type, list(rows), notices

    @club_method
    def spooled_rows(
        self, /, report: Report, **filters: object
    ) -> tuple[type, Collection[NamedTuple], list[str]]:
        """Do as `export_rows` for a `report` and its `filters`, in little memory.

        Matches and history wait in a temporary file. They can be counted and looped over.
        """
        from ladder.club.tables.exports import spooled_rows

        return spooled_rows(self._session, report, **filters)
