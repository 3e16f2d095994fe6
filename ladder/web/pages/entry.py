"""Entering a result, and answering one that someone else entered."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import TournamentOverview
from ladder.club.competitions.tournament.places import place_in
from ladder.club.core.action import Receipt
from ladder.club.matches.reports import AlreadyEnteredError, Reported
from ladder.errors import LadderError, NotAllowedError, NotFoundError, StaleError, StorageError
from ladder.web.context import visit, whole_number
from ladder.web.forms import AnswerBody, EntryForm, checked
from ladder.web.organise.previews import decide, form_lock, repeat
from ladder.web.pages.league import has_home, match_page, name_menu
from ladder.web.server.access import allow
from ladder.web.server.parameters import check_form

blueprint = Blueprint("entry", __name__)


@blueprint.get("/enter")
@allow("reader")
def enter() -> ResponseReturnValue:
    return _form() if visit().visitor else render_template("sign_in.html")


@blueprint.post("/enter")
@allow("player")
def send_result() -> ResponseReturnValue:
    check_form(*EntryForm.model_fields)
    visitor = visit().signed_in
    try:
        # The organiser's form has a field for the player, which must be filled in.
        own = {"player": "" if visitor.organiser else visitor.name}
        form = checked(EntryForm, own | request.form.to_dict())
        sides, details = form.sides(), form.details()
        if form.challenge is not None:
            visit().club.check_result_fits(form.challenge, sides, on=details["on"])
            details["challenge"] = form.challenge
        report = partial(
            visit().club.report_result,
            sides,
            details,
            in_order=True,
            outcome=form.outcome(),
            reason=form.reason,
            **form.same_match(),
        )
        if visitor.organiser and (answer := _as_organiser(report)):
            return answer
        reported = report()
    except AlreadyEnteredError as error:
        return render_template("same_match.html", found=error.found, given=error.given), 409
    except StorageError:
        return _form("The club's records cannot be reached just now. Try again soon."), 503
    except LadderError as error:
        return _form(error.message), status_of(error)
    if reported.match.status == "void":
        problem = (
            "You entered this result before, and it was withdrawn or voided. "
            "To enter it afresh, send it again."
        )
        return _form(problem, is_new=True), 409
    match_id = reported.match.match
    return redirect(visit().url("pages.match", match_id=match_id, done=reported.done), 303)


def _as_organiser(report: Callable[..., Reported]) -> ResponseReturnValue | None:
    """Enter a result with a receipt, and a preview if it is backdated, unless it is on file."""
    with form_lock():
        if (repeated := repeat()) or report(dry_run=True).done == "repeated":
            return repeated
        return decide(
            lambda dry_run: report(dry_run=dry_run),
            lambda reported: visit().url("pages.match", match_id=reported.match.match),
            back=visit().url("entry.enter"),
            only_past=True,
        )


def decide_on_match(
    match_id: int, attempt: Callable[[bool], Receipt], can_be_changed: bool = False
) -> ResponseReturnValue:
    """Change a match as the organiser, and return to its page."""
    page = visit().url("pages.match", match_id=match_id)
    return decide(attempt, lambda _: page, back=page, only_past=True, can_be_changed=can_be_changed)


def status_of(error: LadderError) -> int:
    """Return the status of a page that is shown again with a refusal."""
    return (
        409 if isinstance(error, StaleError) else 403 if isinstance(error, NotAllowedError) else 400
    )


def _form(problem: str | None = None, is_new: bool = False) -> str:
    request_key = None if is_new else request.form.get("request_key")
    number = whole_number("challenge")
    challenge = None if number is None else visit().club.challenge_state(number)
    if challenge and request.method != "POST" and not challenge.may_enter:
        return render_template(
            "challenge.html", state=challenge, problem="There is no result for you to enter here."
        )
    overview, fixture = _asked_fixture()
    start, hosts = {}, []
    if challenge:
        start = _filled_in(challenge.challengers, challenge.defenders, f"challenge:{number}")
    elif overview and fixture:
        if request.method != "POST" and not visit().competitions.may_enter(overview, fixture):
            return render_template(
                "no_entry.html", overview=overview, fixture=fixture, why=_why_not(overview, fixture)
            )
        hosts, guests = (
            overview.players.get(side or "", []) for side in (fixture.side1, fixture.side2)
        )
        start = _filled_in(hosts, guests, f"fixture:{fixture.fixture}")
    return render_template(
        "enter.html",
        typed=request.form or start,
        fixture=fixture,
        overview=overview,
        is_at_home=start.get("player") in hosts,
        challenge=challenge,
        **_where_it_can_count(),
        problem=problem,
        names=name_menu(),
        has_home=has_home(),
        request_key=request_key or secrets.token_urlsafe(12),
    )


def _filled_in(own: list[str], other: list[str], counts: str) -> dict[str, str]:
    """Return the form's values for a match between two sides, from the visitor's side of it."""
    name = visit().signed_in.name
    if name in other:
        own, other = other, own
    own = sorted(own, key=lambda each: each != name)
    return {
        **dict(zip(("player", "partner"), own, strict=False)),
        **dict(zip(("opponent", "opponent2"), other, strict=False)),
        "counts": counts,
    }


def _asked_fixture() -> tuple[TournamentOverview, FixtureRow] | tuple[None, None]:
    if (number := whole_number("fixture")) is None:
        return None, None
    fixture = visit().club.fixture(number)
    overview = visit().competitions.overview(fixture.competition)
    if all(each.fixture != number for each in overview.fixtures):
        raise NotFoundError(f"Fixture {number} is in another league.")
    return overview, fixture


def _why_not(overview: TournamentOverview, fixture: FixtureRow) -> str:
    if fixture.status == "waiting":
        return "This fixture's result is entered, and waits to be settled."
    if fixture.status == "played":
        return f"This fixture has been played, as match {fixture.match}."
    if overview.today < overview.about.started:
        return f"{fixture.competition} starts on {overview.about.started}."
    return "There is no result for you to enter here."


def _where_it_can_count() -> dict[str, Any]:
    """Return the open competitions in which the visitor can enter a result, and what it fills."""
    here, visitor = visit(), visit().signed_in
    if visitor.organiser:
        ladders = [each.name for each in here.competitions.open if each.kind == "challenge"]
    else:
        on_ladders = here.club.places(visitor.name) if here.competitions.ladders else ()
        ladders = [place.competition for place in on_ladders if place.rank and not place.is_closed]
    challenges = here.club.fillable_challenges() if ladders and not visitor.organiser else []
    begun = [each for each in here.competitions.tournaments() if each.about.started <= each.today]
    places = [place for each in begun if (place := place_in(each, visitor.name)) and place.to_play]
    own = {place.overview.about.competition for place in places}
    tournaments = [
        each.about
        for each in begun
        if visitor.organiser or each.about.kind == "table" or each.about.competition in own
    ]
    return {
        "ladders": ladders,
        "challenges": challenges,
        "tournaments": tournaments,
        "places": [] if visitor.organiser else places,
    }


@blueprint.post("/matches/<int:match_id>/<any(confirm, dispute, withdraw):verb>")
@allow("player")
def answer(match_id: int, verb: str) -> ResponseReturnValue:
    fields = AnswerBody.__annotations__
    check_form(*fields)
    try:
        said = checked(AnswerBody, {name: request.form.get(name) for name in fields})
        if visit().signed_in.organiser:
            return decide_on_match(match_id, partial(settle, match_id, verb, said))
        settle(match_id, verb, said)
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        return match_page(match_id, error.message), status_of(error)
    return redirect(visit().url("pages.match", match_id=match_id, done=verb), 303)


def settle(match_id: int, verb: str, answer: AnswerBody, dry_run: bool = False) -> Receipt:
    """Confirm, dispute or withdraw a result as the visitor."""
    club, score = visit().club, (answer.get("score") or "").strip()
    version, reason = answer.get("version"), answer.get("reason")
    if verb == "dispute":
        return club.dispute_match(
            match_id, score=score, version=version, reason=reason, dry_run=dry_run
        )
    if score:
        raise LadderError(
            "A score goes only with a dispute.", code="conflicting_options", field="score"
        )
    act = club.confirm_match if verb == "confirm" else club.withdraw_match
    return act(match_id, version=version, reason=reason, dry_run=dry_run)
