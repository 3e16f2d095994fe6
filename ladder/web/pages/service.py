"""What programs ask of the site: whether it is healthy, and how it looks on a home screen."""

from flask import Blueprint, Response, jsonify, request, url_for

from ladder.errors import StorageError
from ladder.web.context import visit
from ladder.web.server.security import allow

blueprint = Blueprint("service", __name__)
_ICON_SIZES = (192, 512)
_COLOUR = "#0f766e"


@blueprint.get("/health")
@allow("anyone")
def health() -> Response:
    try:
        visit().site.club.as_it_stands().about()
    except StorageError as error:
        request.environ["wsgi.errors"].write(f"{error}\n")
        return Response("The club does not open.\n", 503, mimetype="text/plain")
    return Response("The club opens.\n", mimetype="text/plain")


@blueprint.get("/manifest.json")
@allow("reader")
def manifest() -> Response:
    front_page = url_for("pages.standings")
    icons = [
        {
            "src": url_for("static", filename=f"icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in _ICON_SIZES
    ]
    response = jsonify(
        name=visit().about.name,
        start_url=front_page,
        scope=front_page,
        # The pages rely on Back. And a standalone site on an iPhone has cookies of its own, which
        # a link that is opened in the browser would not reach.
        display="minimal-ui",
        theme_color=_COLOUR,
        background_color=_COLOUR,
        icons=icons,
    )
    response.mimetype = "application/manifest+json"
    return response
