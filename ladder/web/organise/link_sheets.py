"""Sign-in links as QR codes: on a terminal, and on a sheet to print and cut up."""

import io
from collections.abc import Sequence

import segno
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from ladder.club.access.links import LinkRow


def terminal_code(link: str) -> str:
    """Draw a link's QR code in block characters, for light text on a dark ground."""
    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()


def inline_code(link: str) -> Markup:
    """Draw a link's QR code for a page, which may load no image from its own text."""
    return Markup(segno.make_qr(link).svg_inline(light="white", omitsize=True))


def sheet(club_name: str, rows: Sequence[LinkRow]) -> str:
    """Return a page with a card for each player."""
    template = Environment(loader=PackageLoader("ladder.web"), autoescape=True).get_template(
        "links.html"
    )
    cards = [(row, segno.make_qr(row.link).svg_data_uri(light="white")) for row in rows]
    return template.render(club_name=club_name, cards=cards)
