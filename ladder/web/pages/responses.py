"""Responses that several routes share: a CSV download, and the status of a refused form."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from flask import Response

from ladder.errors import LadderError, NotAllowedError, StaleError
from ladder.files.write.reports import write_report


def csv_download(stem: str, row_type: type, rows: Sequence[NamedTuple]) -> Response:
    """Answer with rows as a CSV file. The `stem` of its name must not be a user's text."""
    stream = io.BytesIO()
    write_report(stream, "csv", row_type, rows)
    attachment = {"Content-Disposition": f'attachment; filename="{stem}.csv"'}
    return Response(stream.getvalue(), mimetype="text/csv", headers=attachment)


def refusal_status(error: LadderError) -> int:
    """Return the HTTP status of a page that is shown again with a refusal."""
    if isinstance(error, StaleError):
        return 409
    return 403 if isinstance(error, NotAllowedError) else 400
