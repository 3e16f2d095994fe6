"""Signing in, entering a result, and answering one that someone else entered."""

import secrets

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.claims import AlreadyEnteredError
from ladder.club.roster import Side
from ladder.errors import LadderError, NotAllowedError, StorageError
from ladder.web.context import visit
from ladder.web.pages import has_home, name_menu

blueprint = Blueprint("entry", __name__)

_COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers keep one.


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    token = request.form.get("token", "").strip().rpartition("#")[2]
    if not visit().club.visitor(token):
        problem = "This link is not valid, or has been replaced. Ask the organiser for a new one."
        return render_template("sign_in.html", problem=problem), 403
    response = redirect(visit().url("pages.standings"), 303)
    is_https = visit().address.lower().startswith("https:")
    response.set_cookie(
        visit().cookie_name,
        token,
        _COOKIE_SECONDS,
        path=request.script_root or "/",
        secure=is_https,
        httponly=True,
        samesite="Lax",
    )
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    response = redirect(visit().url("pages.standings"), 303)
    response.delete_cookie(visit().cookie_name, request.script_root or "/")
    return response


@blueprint.route("/enter", methods=["GET", "POST"])
def enter() -> ResponseReturnValue:
    if request.method != "POST":
        return _form() if visit().visitor else render_template("sign_in.html")
    form = request.form
    try:
        sides, home = _line_up()
        reported = visit().club.report_result(
            visit().signed_in,
            *sides,
            score=form.get("score", "").strip() or None,
            draw=form.get("result") == "draw" and not form.get("order", "").strip(),
            on=form.get("on") or None,
            home=home,
            neutral=form.get("home") == "neutral",
            note=form.get("note"),
            request_key=form.get("request_key"),
            another="another" in form,
            in_order=True,
        )
    except AlreadyEnteredError as found:
        theirs = visit().club.open_results(visit().signed_in)
        rights = next((each for each in theirs if each.match.match == found.match.match), None)
        return render_template("same_match.html", found=found, rights=rights), 409
    except StorageError:
        return _form("The club's records cannot be reached just now. Try again soon."), 503
    except LadderError as error:
        return _form(str(error)), 403 if isinstance(error, NotAllowedError) else 400
    done = "entered" if reported.is_new else "repeated"
    return redirect(visit().url("pages.match", match_id=reported.match.match, done=done), 303)


def _form(problem: str | None = None) -> str:
    return render_template(
        "enter.html",
        problem=problem,
        names=name_menu(),
        has_home=has_home(),
        request_key=request.form.get("request_key") or secrets.token_urlsafe(12),
    )


def _line_up() -> tuple[list[Side], str | None]:
    """Return the form's sides in finishing order, and who was at home."""
    form = request.form
    player = form.get("player") or visit().signed_in.name
    own = [player, *filter(None, [form.get("partner")])]
    other = list(filter(None, [form.get("opponent"), form.get("opponent2")]))
    home = {"own": player, "other": form.get("opponent")}.get(form.get("home", ""))
    if order := lines(form.get("order", "")):
        if other or own[1:]:
            raise LadderError("Give an opponent, or a list of sides, and not both.")
        if form.get("home") == "other":
            raise LadderError("With a list of sides, only you can be entered as at home.")
        return list(order), home
    if not form.get("opponent"):
        raise LadderError("Choose the opponent.")
    if form.get("result") not in ("won", "lost", "draw"):
        raise LadderError("Choose the result.")
    return ([other, own] if form["result"] == "lost" else [own, other]), home


def lines(text: str) -> list[str]:
    """Return the lines of a text box that are not empty."""
    return [line.strip() for line in text.splitlines() if line.strip()]


@blueprint.post("/matches/<int:match_id>/<any(confirm, dispute, withdraw):verb>")
def answer(match_id: int, verb: str) -> ResponseReturnValue:
    settle(match_id, verb, request.form.get("reason"))
    return redirect(visit().url("pages.match", match_id=match_id, done=verb), 303)


def settle(match_id: int, verb: str, reason: str | None) -> None:
    """Confirm, dispute or withdraw a result as the visitor."""
    club = visit().club
    actions = {
        "confirm": club.confirm_match,
        "dispute": club.dispute_match,
        "withdraw": club.withdraw_match,
    }
    actions[verb](match_id, visit().signed_in, reason=reason)
