"""Who has a link, and the page that shows new ones."""

from flask import Blueprint, make_response, render_template, request
from werkzeug import Response

from ladder.club.access.links import HolderRow, Issued, LinkRow
from ladder.web.context import visit, with_sign_in_cookie
from ladder.web.organise.link_sheets import inline_code
from ladder.web.organise.previews import own_receipts
from ladder.web.organise.receipts import Receipts
from ladder.web.server.parameters import page_of
from ladder.web.server.security import allow

blueprint = Blueprint("links", __name__, url_prefix="/organise/links")
blueprint.add_app_template_filter(inline_code)

# The second tap of two can throw away the page that the first one fetched.
_DOUBLE_TAP_SECONDS = 5


@blueprint.get("")
@allow("organiser")
def index() -> str:
    return render_template("organise/links.html", page=page_of(visit().club.link_holders()))


@blueprint.get("/new")
@allow("organiser")
def new() -> Response:
    key = request.args.get("receipt", "").partition("-")[2]
    rows = _shown_once(key)
    response = make_response(render_template("organise/new_links.html", rows=rows))
    response.cache_control.no_store = True
    if len(rows) == 1 and _renews_own(rows[0]):
        with_sign_in_cookie(response, rows[0].token)
        if done := own_receipts().get(key):  # The second tap of two may come with that cookie.
            Receipts(visit().site.work, rows[0].token).keep(key, done)
    return response


def _shown_once(key: str) -> list[LinkRow]:
    receipts, now = own_receipts(), visit().club.clock().timestamp()
    done = receipts.get(key)
    if not (done and isinstance(done.result, Issued)):
        return []
    shown_at = done.shown_at or now
    rows = [] if now - shown_at > _DOUBLE_TAP_SECONDS else done.result.rows
    receipts.keep(key, done._replace(shown_at=shown_at, result=done.result._replace(rows=rows)))
    return rows


def _renews_own(row: LinkRow) -> bool:
    visitor = visit().signed_in
    holder = visit().club.visitor(row.token, peek=True) if row.player == visitor.name else None
    return holder is not None and holder.organiser and holder.person == visitor.person


@blueprint.app_template_global()
def players_with_links(names: list[str]) -> dict[str, HolderRow]:
    return {row.name: row for row in visit().club.link_holders(names)}
