"""Entering a result, and answering one that someone else entered."""

import re
from functools import partial
from typing import Literal

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import TournamentOverview
from ladder.club.matches.explanation import MatchDetail
from ladder.club.matches.reports.second_reports import AlreadyEnteredError
from ladder.club.matches.result_state import OpenResult
from ladder.errors import (
    LadderError,
    NotAllowedError,
    NotFoundError,
    StorageError,
    WhichFixtureError,
)
from ladder.web.context import visit
from ladder.web.forms import (
    AnswerBody,
    EntryForm,
    checked,
    has_home_advantage,
    name_menu,
    refusal_status,
)
from ladder.web.organise.previews import decide
from ladder.web.pages.match_page import answer_result, decide_on_match, match_page
from ladder.web.server.parameters import check_form, query_number
from ladder.web.server.security import allow
from ladder.web.wording import UNREACHABLE

blueprint = Blueprint("entry", __name__)

_NOTHING_TO_ENTER = "There is no result for you to enter here."


@blueprint.get("/enter")
@allow("reader")
def enter() -> ResponseReturnValue:
    if not visit().visitor:
        return render_template("sign_in.html")
    overview, fixture = _requested_fixture()
    if overview and fixture and overview.about.scorecard:
        return redirect(visit().url("squads.card", fixture=fixture.fixture))
    return _entry_page()


@blueprint.post("/enter")
@allow("player")
def send_result() -> ResponseReturnValue:
    check_form(*EntryForm.model_fields)
    visitor, club = visit().signed_in, visit().club
    sent = club.sent_result(key) if (key := request.form.get("request_key")) else None
    if sent and (sent.match.status == "void" or not club.earlier_receipt()):
        return _entry_page(sent=sent), 409
    try:
        # The organiser's form has a field for the player, which must be filled in.
        defaults = {"player": "" if visitor.organiser else visitor.name}
        form = checked(EntryForm, defaults | request.form.to_dict())
        sides, details = form.sides(), form.details()
        if form.challenge is not None:
            club.check_result_fits(form.challenge, sides, on=details["on"])
            details["challenge"] = form.challenge
        report = partial(
            club.report_result,
            sides,
            details,
            in_order=True,
            outcome=form.outcome(),
            reason=form.reason,
            **form.same_match(),
        )
        if visitor.organiser:
            return decide(
                lambda dry_run: report(dry_run=dry_run),
                lambda reported: visit().url("pages.match", match_id=reported.match.match),
                back=visit().url("entry.enter"),
                only_past=True,
            )
        reported = report()
    except AlreadyEnteredError as error:
        return render_template("same_match.html", candidates=error.found, given=error.given), 409
    except WhichFixtureError as error:
        question = f"{error.message.problem} Choose below where it counts."
        return _entry_page(question, openings=error.fixtures), 400
    except StorageError:
        return _entry_page(UNREACHABLE), 503
    except LadderError as error:
        return _entry_page(error.message), refusal_status(error)
    match_id = reported.match.match
    return redirect(visit().url("pages.match", match_id=match_id, done=reported.done), 303)


@blueprint.get("/enter/sent")
@allow("player")
def sent_form() -> ResponseReturnValue:
    """Say which match a form was sent as. A browser asks this when Back shows the form again."""
    sent = visit().club.sent_result(request.args.get("key", ""))
    return render_template("sent.html", sent=sent) if sent else ("", 204)


def _entry_page(
    problem: str | None = None,
    sent: OpenResult | None = None,
    openings: dict[int, str] | None = None,
) -> str:
    """Draw the form. `openings` are the fixtures to choose from, where a result fits several."""
    number = query_number("challenge")
    challenge = None if number is None else visit().club.challenge_state(number)
    if challenge and request.method != "POST" and not challenge.may_enter:
        return render_template("challenge.html", state=challenge, problem=_NOTHING_TO_ENTER)
    overview, fixture = _requested_fixture()
    values, hosts = {}, []
    if challenge:
        values = _prefilled(challenge.challengers, challenge.defenders, f"challenge:{number}")
    elif overview and fixture:
        if request.method != "POST" and not visit().competitions.may_enter(overview, fixture):
            why = _why_no_entry(overview, fixture)
            return render_template("no_entry.html", overview=overview, fixture=fixture, why=why)
        hosts, guests = (
            overview.players.get(side or "", []) for side in (fixture.side1, fixture.side2)
        )
        values = _prefilled(hosts, guests, f"fixture:{fixture.fixture}")
    earlier = query_number("correct") or query_number("again")
    detail = None if earlier is None else visit().club.match(earlier)
    corrected = detail if "correct" in request.args else None
    if detail:
        values = _as_entered(detail) if corrected else _same_sides(detail)
    return render_template(
        "enter.html",
        sent=sent,
        openings=openings or _chosen_opening(fixture),
        corrected=corrected,
        counted=corrected and _as_entered(corrected)["counts"],
        typed=request.form or values,
        fixture=fixture,
        overview=overview,
        is_at_home=values.get("player") in hosts,
        challenge=challenge,
        **_competition_choices(),
        problem=problem,
        names=name_menu(),
        has_home=has_home_advantage(),
    )


def _chosen_opening(linked: FixtureRow | None) -> dict[int, str]:
    """Keep a fixture that was chosen on the form, when that is shown again for another reason."""
    chosen = re.fullmatch("fixture:([0-9]{1,9})", request.form.get("counts", ""))
    return {int(chosen[1]): "As you chose"} if chosen and not linked else {}


def _prefilled(own: list[str], other: list[str], counts: str) -> dict[str, str]:
    """Return the form's values for a match between two sides, from the visitor's side of it."""
    name = visit().signed_in.name
    if name in other:
        own, other = other, own
    own = sorted(own, key=lambda player: player != name)
    return {
        **dict(zip(("player", "partner"), own, strict=False)),
        **dict(zip(("opponent", "opponent2"), other, strict=False)),
        "counts": counts,
    }


def _same_sides(detail: MatchDetail) -> dict[str, str]:
    """Return the form's values for another match of these sides, in the same place."""
    counts = f"in:{detail.competition}" if detail.competition else "friendly"
    counts = "" if detail.challenge or detail.fixture else counts
    # A match that was given its day has no time, and the next game is of that day too.
    day = {} if detail.match.time else {"on": str(detail.match.date)}
    kept = day | {"label": detail.match.label or ""}
    sides = [[row.player for row in detail.players if row.side == side] for side in (1, 2)]
    if detail.match.more_sides or {len(side) for side in sides} not in ({1}, {2}):
        return {"order": "\n".join(detail.sides), "counts": counts} | kept
    return _prefilled(sides[0], sides[1], counts) | kept


def _as_entered(detail: MatchDetail) -> dict[str, str]:
    """Return the form's values for all of a match, so that it can be corrected."""
    values, match = _same_sides(detail), detail.match
    values |= {"score": detail.score, "note": match.note or "", "on": str(match.date)}
    values |= {"corrects": str(match.match), "version": detail.version}
    values |= {"counts": f"fixture:{detail.fixture}"} if detail.fixture else {}
    name = values.get("player", visit().signed_in.name)
    for own in (row for row in detail.players if row.player == name):
        values["home"] = "own" if own.home else "other" if match.home_side else "neutral"
        if "order" not in values:
            is_draw = match.places == "1 1"
            values["result"] = "draw" if is_draw else "won" if own.place == 1 else "lost"
    return values


def _requested_fixture() -> tuple[TournamentOverview, FixtureRow] | tuple[None, None]:
    if (number := query_number("fixture")) is None:
        return None, None
    fixture = visit().club.fixture(number)
    overview = visit().competitions.overview(fixture.competition, groups=[fixture.group])
    if all(row.fixture != number for row in overview.fixtures):
        raise NotFoundError(f"Fixture {number} is in another league.")
    return overview, fixture


def _why_no_entry(overview: TournamentOverview, fixture: FixtureRow) -> str:
    if fixture.status == "waiting":
        return "This fixture's result is entered, and waits to be settled."
    if fixture.status == "played":
        return f"This fixture has been played, as match {fixture.match}."
    if overview.today < overview.about.started:
        return f"{fixture.competition} starts on {overview.about.started}."
    return _NOTHING_TO_ENTER


def _competition_choices() -> dict[str, object]:
    """Return the ladders, challenges, tournaments and fixtures that the form offers the visitor."""
    club, competitions, visitor = visit().club, visit().competitions, visit().signed_in
    today = club.day("today")
    begun = [
        row for row in competitions.tournaments() if row.started <= today and not row.is_for_squads
    ]
    if visitor.organiser:
        ladders = [row.name for row in competitions.open if row.name in competitions.ladders]
        return {"ladders": ladders, "challenges": [], "tournaments": begun, "places": []}
    on_ladders = club.places(visitor.name) if competitions.ladders else ()
    ladders = [place.competition for place in on_ladders if place.rank and not place.is_closed]
    own = {
        place.overview.about.competition: place
        for place in competitions.places(visitor.name, to_play=True)
    }
    tournaments = [row for row in begun if row.name in own or row.format.is_open_to_all]
    places = [own[row.name] for row in begun if row.name in own]
    return {
        "ladders": ladders,
        "challenges": club.fillable_challenges() if ladders else [],
        "tournaments": tournaments,
        "places": places,
    }


@blueprint.post("/matches/<int:match_id>/<any(confirm, dispute, withdraw):verb>")
@allow("player")
def answer(match_id: int, verb: Literal["confirm", "dispute", "withdraw"]) -> ResponseReturnValue:
    fields = AnswerBody.__annotations__.keys() - {"request_key"}  # The club has the form's key.
    check_form(*fields)
    try:
        body = checked(AnswerBody, {name: request.form.get(name) for name in fields})
        if visit().signed_in.organiser:
            return decide_on_match(match_id, partial(answer_result, match_id, verb, body))
        answer_result(match_id, verb, body)
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        return match_page(match_id, error.message), refusal_status(error)
    return redirect(visit().url("pages.match", match_id=match_id, done=verb), 303)


@blueprint.post("/matches/<int:match_id>/another")
@allow("player")
def enter_as_another(match_id: int) -> ResponseReturnValue:
    check_form()
    try:
        entered = visit().club.enter_as_another(match_id)
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        return match_page(match_id, error.message), refusal_status(error)
    return redirect(visit().url("pages.match", match_id=entered.match, done="entered"), 303)
