"""The audit, checking the club, and its backup."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from zoneinfo import ZoneInfo

from flask import Blueprint, Response, render_template, request

from ladder.club.inputs.reports import AuditFilters
from ladder.errors import LadderError, StorageError
from ladder.web.context import visit
from ladder.web.forms import name_menu
from ladder.web.server.parameters import PAGE_ROWS, check_form, page_number, page_of, query_number
from ladder.web.server.security import allow

blueprint = Blueprint("records", __name__)


@blueprint.get("/audit")
@allow("organiser")
def audit() -> tuple[str, int]:
    club, problem, rows = visit().club, None, []
    filters: AuditFilters = {
        "player": request.args.get("player") or None,
        "since": request.args.get("since") or None,
        "until": request.args.get("until") or None,
    }
    try:
        filters["match"] = query_number("match")
        rows = club.audit(**filters | {"last": PAGE_ROWS + 1}, skip=(page_number() - 1) * PAGE_ROWS)
    except StorageError:
        raise
    except LadderError as error:
        problem = error.message
    page = render_template(
        "audit.html",
        page=page_of(rows[::-1], skipped=True),
        matches=club.matches_of_entries([row.id for row in rows]),
        filters=filters,
        names=name_menu(),
        problem=problem,
    )
    return page, 400 if problem else 200


@blueprint.route("/organise/safety", methods=["GET", "POST"])
@allow("organiser")
def safety() -> str:
    check_form()
    checks = visit().club.verify() if request.method == "POST" else None
    zone = ZoneInfo(visit().about.league.timezone)
    return render_template("organise/safety.html", checks=checks, zone=zone)


@blueprint.post("/organise/backup")
@allow("organiser")
def backup() -> Response:
    check_form()
    return backup_download()


def backup_download() -> Response:
    """Answer with a checked copy of the whole club."""
    club, folder = visit().club, tempfile.TemporaryDirectory()
    path = Path(folder.name, "backup.db")

    def chunks() -> Iterator[bytes]:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(2**16), b"")

    try:
        club.backup(path)
    except LadderError:
        folder.cleanup()
        raise
    headers = {
        "Content-Disposition": f'attachment; filename="ladder-{club.clock():%Y-%m-%d}.db"',
        "Content-Length": str(path.stat().st_size),
    }
    response = Response(chunks(), mimetype="application/vnd.sqlite3", headers=headers)
    response.call_on_close(folder.cleanup)
    return response
