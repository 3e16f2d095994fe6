"""The arbiter's page of a Swiss: one round's boards, with a tap for each result."""

from collections.abc import Mapping

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from ladder.errors import LadderError, StorageError
from ladder.web.context import visit
from ladder.web.forms import refusal_status
from ladder.web.organise.previews import decide
from ladder.web.server.parameters import check_form, page_of, query_number
from ladder.web.server.security import allow

blueprint = Blueprint("boards", __name__, url_prefix="/organise")


@blueprint.route("/boards", methods=["GET", "POST"])
@allow("organiser")
def results() -> ResponseReturnValue:
    name = request.args.get("competition", "")
    if request.method != "POST":
        return boards_page(name)
    check_form("board-*", "was-*", "version-*", "on", in_address=["competition", "round", "page"])
    form, number = request.form, query_number("round")
    # Only what was tapped is sent on, so a stale page takes back nobody else's result.
    tapped = {
        int(board): result
        for field, result in form.items()
        if (board := field.removeprefix("board-")).isdecimal() and len(board) <= 4
        if result != form.get(f"was-{board}")
    }
    versions = {board: form[key] for board in tapped if (key := f"version-{board}") in form}
    back = visit().url("boards.results", competition=name, round=number, page=query_number("page"))
    try:
        return decide(
            lambda dry_run: visit().club.record_boards(
                name,
                *(f"{board}={result}" for board, result in tapped.items()),
                round=number,
                on=form.get("on") or None,
                versions=versions,
                dry_run=dry_run,
            ),
            lambda _: back,
            back=back,
            only_past=True,
        )
    except StorageError:
        raise
    except LadderError as error:
        return boards_page(name, error, tapped), refusal_status(error)


def boards_page(
    name: str, error: LadderError | None = None, tapped: Mapping[int, str] | None = None
) -> str:
    """Draw the round that is asked for, or the latest. A refused form keeps what was `tapped`."""
    club, number = visit().club, query_number("round")
    overview = visit().competitions.overview(club.competition_name(name).name)
    # A round that was taken back may still be in the address.
    latest = overview.draft_round or len(overview.rounds)
    pairings = club.pairings(name, round=min(number or latest, latest)) if latest else None
    return render_template(
        "organise/swiss.html",
        summary=overview.about,
        overview=overview,
        pairings=pairings,
        page=page_of(pairings.boards if pairings else []),
        error=error,
        tapped=tapped or {},
    )


@blueprint.get("/report.trf")
@allow("organiser")
def report() -> Response:
    data = visit().club.tournament_report(request.args.get("competition", "")).data
    headers = {"Content-Disposition": "attachment; filename=report.trf"}
    return Response(data, mimetype="text/plain", headers=headers)
