"""The web application."""

import mimetypes
from collections.abc import Iterable
from urllib.parse import urlsplit, urlunsplit

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException
from werkzeug.routing import RequestRedirect

from ladder.club.api import Club
from ladder.club.records.dated_backups import DatedBackups
from ladder.errors import (
    LadderError,
    NotAllowedError,
    NotFoundError,
    StaleError,
    StorageError,
    WhichFixtureError,
)
from ladder.refusal_codes import Code
from ladder.web.api import actions
from ladder.web.api import competitions as api_competitions
from ladder.web.api import league as api
from ladder.web.api import members as api_members
from ladder.web.api import squads as api_squads
from ladder.web.api.operations import check_request
from ladder.web.context import install, visit
from ladder.web.members import arranging, joining, mailed_links, own_page
from ladder.web.organise import (
    boards,
    corrections,
    links,
    members,
    night,
    overview,
    records,
    restoring,
    task_pages,
    upload_pages,
)
from ladder.web.pages import (
    competitions,
    courts,
    embeds,
    entry,
    ladders,
    league,
    service,
    sign_in,
    squads,
    swiss,
)
from ladder.web.server import limits, security
from ladder.web.server.parameters import apply_request_key, check_parameters
from ladder.web.server.settings import Settings
from ladder.web.server.site import Site
from ladder.web.wording import UNREACHABLE, for_api

_STATUS = {NotFoundError: 404, NotAllowedError: 403, StaleError: 409, StorageError: 503}
_CODES: dict[int, Code] = {
    401: "needs_link",
    403: "not_allowed",
    404: "not_found",
    413: "over_limit",
    415: "wrong_type",
    429: "over_limit",
}
"""The refusal code for each HTTP error that has a fitting one."""
# Python takes these from the system, and Windows may say text/plain, which `nosniff` then blocks.
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def bare_app() -> Flask:
    """Return an application with the templates, the static files and the limits, but no route."""
    for suffix, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = limits.LARGEST_REQUEST
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    return app


def create_app(club: Club, hosts: Iterable[str] = (), backups: DatedBackups | None = None) -> Flask:
    """Return a WSGI application. `hosts` are further names under which it may be reached."""
    app = pages_app()
    app.extensions["ladder"] = Site(
        club, Settings(club.database.target), {host.lower() for host in hosts}, backups
    )
    app.wsgi_app = club.database.kept_open()(app.wsgi_app)  # type: ignore[method-assign]
    return app


def pages_app() -> Flask:
    """Return an application that serves whichever `Site` a request's environment has."""
    app = bare_app()
    install(app)
    limits.install(app)
    security.install(app)
    app.before_request(check_parameters)
    app.before_request(check_request)
    app.before_request(apply_request_key)
    for module in (
        league,
        ladders,
        competitions,
        swiss,
        courts,
        squads,
        boards,
        embeds,
        sign_in,
        mailed_links,
        joining,
        own_page,
        arranging,
        members,
        entry,
        corrections,
        night,
        overview,
        links,
        records,
        restoring,
        service,
        task_pages,
        upload_pages,
        api,
        api_competitions,
        api_members,
        api_squads,
        actions,
    ):
        app.register_blueprint(module.blueprint)
    app.register_error_handler(LadderError, _refused)
    app.register_error_handler(HTTPException, _failed)
    app.after_request(_redirect_by_path)
    return app


def _redirect_by_path(response: Response) -> Response:
    """Drop the scheme and host from the router's own redirects: behind a proxy, both are wrong."""
    if isinstance(request.routing_exception, RequestRedirect) and response.location:
        target = urlsplit(response.location)
        response.location = urlunsplit(("", "", f"/{target.path.lstrip('/')}", target.query, ""))
    return response


def _refused(error: LadderError) -> Response:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)
    if status == 503:
        # The database's place and its state are for the organiser's terminal only.
        request.environ["wsgi.errors"].write(f"{error}\n")
        return _problem(status, "storage_failed", UNREACHABLE)
    more = {"fixtures": list(error.fixtures)} if isinstance(error, WhichFixtureError) else {}
    return _problem(status, error.code, error.message, error.field, **more)


def _failed(error: HTTPException) -> Response:
    status = error.code or 500
    message = limits.request_limit().refusal if status == 413 else error.description
    response = _problem(status, _CODES.get(status, "refused"), message or "")
    for name, value in error.get_headers():
        response.headers.setdefault(name, value)
    return response


def _problem(
    status: int, code: Code, message: str, field: str | None = None, **more: object
) -> Response:
    if visit().is_api:
        at_fault = {"field": field} if field in visit().fields else {}
        sentence = for_api(message, visit().fields)
        return make_response(jsonify(error=sentence, code=code, **at_fault, **more), status)
    return make_response(render_template("problem.html", status=status, message=message), status)
