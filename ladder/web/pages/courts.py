"""Taking a court's score on the page of a social evening."""

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from ladder.errors import LadderError, NotFoundError, StaleError, StorageError
from ladder.web.context import visit
from ladder.web.forms import refusal_status
from ladder.web.organise.previews import decide
from ladder.web.pages.competitions import competition_page
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("courts", __name__)


@blueprint.post("/courts/<int:fixture_id>")
@allow("player")
def score(fixture_id: int) -> ResponseReturnValue:
    check_form("first", "second", in_address=["name"])
    club, name = visit().club, request.args.get("name", "")
    back = visit().url("competitions.show", name=name)
    try:
        had_score, typed = _has_score(fixture_id), _typed_score(name)
        if visit().signed_in.organiser:
            return decide(
                lambda dry_run: club.score_fixture(fixture_id, typed, dry_run=dry_run),
                lambda _: back,
                back=back,
                only_past=not had_score,
                is_careful=had_score,
            )
        club.score_fixture(fixture_id, typed)
    except StorageError:
        raise
    except LadderError as error:
        return competition_page(name, error.message), refusal_status(error)
    # Someone was quicker. The match's page shows whether the two scores agree.
    match = club.fixture(fixture_id).match if had_score else None
    return redirect(visit().url("pages.match", match_id=match) if match else back, 303)


def _has_score(fixture_id: int) -> bool:
    try:
        return visit().club.fixture(fixture_id).match is not None
    except NotFoundError:
        raise StaleError("The round has been drawn again since. Nothing was entered.") from None


def _typed_score(name: str) -> str:
    """Return the two boxes as a score. Where they add up to a total, either alone will do."""
    first, second = (request.form.get(box, "").strip() for box in ("first", "second"))
    total = visit().club.competition_settings(name).get("total")
    if isinstance(total, int) and not first and second.isdecimal() and len(second) < 5:
        first = str(max(0, total - int(second)))
    if not (first and (second or total)):
        raise LadderError("Give the score of each side.", code="missing")
    return f"{first}-{second}" if second else first
