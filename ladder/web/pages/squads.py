"""The pages of squads: a squad, the averages, and a fixture's card with its form."""

from collections.abc import Callable
from typing import Literal

from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.core.action import Receipt
from ladder.club.squads.cards import CardView
from ladder.errors import LadderError, NotAllowedError, StaleError, StorageError
from ladder.web.context import visit
from ladder.web.forms import refusal_status
from ladder.web.organise.previews import decide
from ladder.web.pages.card_form import FIELDS, CardForm
from ladder.web.pages.selection import csv_download
from ladder.web.server.parameters import check_form, query_number, query_text, takes
from ladder.web.server.security import allow

blueprint = Blueprint("squads", __name__)


def squad_page(name: str) -> str:
    return render_template("squads/squad.html", squad=visit().club.squad(name))


@blueprint.get("/competition/averages")
@allow("reader")
@takes("name")
def averages() -> str:
    name = visit().club.competition_name(query_text("name")).name
    return render_template("squads/averages.html", name=name, rows=visit().club.averages(name))


@blueprint.get("/competition/<any(averages, rubbers):report>.csv")
@allow("reader")
@takes("name")
def download(report: Literal["averages", "rubbers"]) -> Response:
    row_type, rows, _ = visit().club.export_rows(report, competition=query_text("name"))
    return csv_download(report, row_type, rows)


def _asked_card() -> CardView:
    return visit().club.card(query_number("fixture") or 0)


def _card_page(form: CardForm | None = None, problem: str | None = None) -> str:
    shown = _asked_card()
    return render_template(
        "squads/card.html",
        card=shown,
        form=form or CardForm.of(shown),
        is_sent=bool(form),
        problem=problem,
    )


@blueprint.get("/card")
@allow("reader")
@takes("fixture")
def card() -> str:
    return _card_page()


@blueprint.get("/fixtures/<int:fixture_id>/result")
@allow("organiser")
def result(fixture_id: int) -> ResponseReturnValue:
    """Lead to wherever a fixture takes its result: its card, or the form for a match."""
    return redirect(visit().url("entry.enter", fixture=fixture_id))


@blueprint.post("/card")
@allow("player")
def send_card() -> ResponseReturnValue:
    check_form(*FIELDS, in_address=["fixture"])
    club, shown, form = visit().club, _asked_card(), CardForm.read(request.form)
    if button := request.form.get("arrange"):
        return _card_page(form.arranged(button))
    number, on = shown.fixture.fixture, form.on or None

    def send(dry_run: bool) -> Receipt:
        if not (rubbers := form.rubbers(shown.fixture)):
            return club.score_fixture(
                number, form.total, on=on, version=form.version, dry_run=dry_run
            )
        return club.enter_card(
            number, rubbers, on=on, add=True, version=form.version, dry_run=dry_run
        )

    return _carry_out(send, shown, form)


@blueprint.post("/card/<any(confirm, dispute):verb>")
@allow("player")
def answer(verb: str) -> ResponseReturnValue:
    check_form("version", "reason", in_address=["fixture"])
    club, shown = visit().club, _asked_card()
    act = club.confirm_card if verb == "confirm" else club.dispute_card
    version, reason = request.form.get("version"), request.form.get("reason")
    return _carry_out(
        lambda dry_run: act(shown.fixture.fixture, version=version, reason=reason, dry_run=dry_run),
        shown,
    )


def _carry_out(
    attempt: Callable[[bool], Receipt], shown: CardView, form: CardForm | None = None
) -> ResponseReturnValue:
    league = visit().league_if_several(shown.league)
    back = visit().url("squads.card", fixture=shown.fixture.fixture, league=league)
    try:
        if visit().signed_in.organiser:
            return decide(attempt, lambda _: back, back=back, only_past=shown.status != "counted")
        attempt(False)
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        kept = None if isinstance(error, StaleError) else form
        return _card_page(kept, error.message), refusal_status(error)
    return redirect(back, 303)
