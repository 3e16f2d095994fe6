"""A report as a file to save."""

import io
from collections.abc import Sequence
from typing import Any

from flask import Response

from ladder.files.write.reports import write_report


def csv_download(stem: str, row_type: type, rows: Sequence[Any]) -> Response:
    """Answer with rows as a CSV file. The `stem` of its name must not be a user's text."""
    stream = io.BytesIO()
    write_report(stream, "csv", row_type, rows)
    attachment = {"Content-Disposition": f'attachment; filename="{stem}.csv"'}
    return Response(stream.getvalue(), mimetype="text/csv", headers=attachment)
