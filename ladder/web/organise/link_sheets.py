"""Links as QR codes: on a terminal, on a sheet to print and cut up, and on a poster."""

import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import segno
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from ladder.club.access.links import LinkRow
from ladder.club.members.newcomers import Poster

_POSTER_MARK = "ladder poster"


def terminal_code(link: str) -> str:
    """Draw a link's QR code in block characters, for light text on a dark ground."""
    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()


def inline_code(link: str) -> Markup:
    """Draw a link's QR code for a page, which may load no image from its own text."""
    return Markup(segno.make_qr(link).svg_inline(light="white", omitsize=True))


def _printed(template: str, **values: object) -> str:
    files = Environment(loader=PackageLoader("ladder.web"), autoescape=True)
    return files.get_template(template).render(**values)


def sheet(club_name: str, rows: Sequence[LinkRow]) -> str:
    """Return a page with a card for each player."""
    cards = [(row, segno.make_qr(row.link).svg_data_uri(light="white")) for row in rows]
    return _printed("links.html", club_name=club_name, cards=cards)


def poster_page(poster: Poster) -> str:
    """Return a page for the wall, with the club's invitation."""
    return _printed("poster.html", poster=poster, code=inline_code(poster.link), mark=_POSTER_MARK)


def is_poster(path: Path) -> bool:
    """Whether a file is an earlier poster, which a new one may replace."""
    with suppress(OSError), path.open("rb") as file:
        return _POSTER_MARK.encode() in file.read(200)
    return False
