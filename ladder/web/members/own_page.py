"""A member's own page, and what it lets them do."""

import json
from collections.abc import Callable
from typing import Literal, cast

from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.contact import SHARE_WORDS, TOPIC_WORDS, Share, Topic
from ladder.errors import LadderError, StorageError
from ladder.web.context import visit
from ladder.web.forms import refusal_status
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("own", __name__)
blueprint.add_app_template_global(lambda: SHARE_WORDS, "share_choices")

Section = Literal["details", "away", "competitions", "mail", "devices"]


@blueprint.get("/me")
@allow("player")
def page() -> str:
    return _page()


def _page(
    section: Section | None = None, error: LadderError | None = None, code: str | None = None
) -> str:
    club, plays = visit().club, visit().signed_in.id is not None
    address = visit().address or request.url_root.rstrip("/")
    return render_template(
        "members/own_page.html",
        member=club.member() if plays else None,
        entries=club.own_entries() if plays else [],
        calendar=plays and f"{address}/calendar/{club.calendar_key()}.ics",
        devices=club.devices(),
        can_mail=club.can_mail(),
        has_bot=club.has_bot(),
        code=code,
        topics=TOPIC_WORDS,
        problems={section: error.message} if error else {},
    )


def _do(section: Section, act: Callable[[], object]) -> ResponseReturnValue:
    """Carry out a form, and return to its part of the page, with any refusal."""
    try:
        act()
    except StorageError:
        raise
    except LadderError as error:
        return _page(section, error), refusal_status(error)
    return redirect(visit().url("own.page", league=None, saved=section, _anchor=section), 303)


@blueprint.post("/me/details")
@allow("player")
def details() -> ResponseReturnValue:
    check_form("email", "was-email", "phone", "share")
    form = request.form
    # An address that is sent back as it was shown must not be mailed another link.
    email = None if form.get("email") == form.get("was-email") else form.get("email")
    share = cast(Share | None, form.get("share"))  # The club checks it.
    return _do(
        "details",
        lambda: visit().club.change_own_details(email=email, phone=form.get("phone"), share=share),
    )


@blueprint.post("/me/sharing")
@allow("player")
def sharing() -> ResponseReturnValue:
    check_form("share")
    visit().club.change_own_details(share=cast(Share, request.form.get("share", "")))
    return redirect(visit().url("pages.standings"), 303)


@blueprint.post("/me/mail")
@allow("player")
def mail() -> ResponseReturnValue:
    check_form("hears")
    hears = cast(list[Topic], request.form.getlist("hears"))
    return _do("mail", lambda: visit().club.change_own_details(hears=hears))


@blueprint.post("/me/away")
@allow("player")
def away() -> ResponseReturnValue:
    check_form("until", "back")
    club, until = visit().club, request.form.get("until", "")
    return _do("away", club.come_back if "back" in request.form else lambda: club.go_away(until))


@blueprint.post("/me/entry/<any(enter, leave, rest, play):verb>")
@allow("player")
def entry(verb: Literal["enter", "leave", "rest", "play"]) -> ResponseReturnValue:
    check_form("competition")
    club, name = visit().club, request.form.get("competition", "")
    if verb in ("enter", "leave"):
        return _do("competitions", lambda: club.set_own_entry(name, is_in=verb == "enter"))
    return _do("competitions", lambda: club.sit_out(name, cancel=verb == "play"))


@blueprint.post("/me/devices")
@allow("player")
def devices() -> ResponseReturnValue:
    check_form("key")
    return _do("devices", lambda: visit().club.sign_out_device(request.form.get("key", "")))


@blueprint.post("/me/chat")
@allow("player")
def chat_code() -> Response:
    check_form()
    response = Response(_page(code=visit().club.chat_code().code))
    response.cache_control.no_store = True
    return response


@blueprint.get("/me/data.json")
@allow("player")
def data() -> Response:
    held = visit().club.member_data(request.args.get("name") or None)
    text = json.dumps(held, indent=1, ensure_ascii=False, default=str)
    headers = {"Content-Disposition": "attachment; filename=member.json"}
    response = Response(text, mimetype="application/json", headers=headers)
    response.cache_control.no_store = True
    return response


@blueprint.get("/calendar/<key>.ics")
@allow("anyone")
def calendar(key: str) -> Response:
    return Response(visit().club.own_calendar(key), mimetype="text/calendar")
