"""What a chess federation knows of a player, and how each of those details is written."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ladder.errors import LadderError
from ladder.text import listed, normalise_width, quoted

TITLES = ("GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM", "AGM", "AIM", "AFM", "ACM")
"""FIDE's, in the order in which they part players of one rating. Those of its Arena come last."""
_OLD_TITLES = {"G": "GM", "M": "IM", "F": "FM", "C": "CM"}
_OLD_TITLES |= {f"W{letter}": f"W{title}" for letter, title in _OLD_TITLES.items()}
_NOTHING = ("", "-", "0", "NONE", "N/A", "UNRATED")

_Detail = TypeVar("_Detail")


class OfficialDetails(NamedTuple):
    """A player's details, any of which may be missing."""

    fide_id: int | None = None
    federation: str | None = None
    title: str | None = None
    official_rating: int | None = None

    @property
    def words(self) -> str:
        """Say them, as in "IM, NOR, rated 2410, FIDE id 1500000". It is empty if there are none."""
        rating = self.official_rating and f"rated {self.official_rating}"
        parts = self.title, self.federation, rating, self.fide_id and f"FIDE id {self.fide_id}"
        return ", ".join(str(part) for part in parts if part)

    def or_else(self, other: "OfficialDetails") -> "OfficialDetails":
        """Return these details, with those that are missing taken from the other."""
        return OfficialDetails._make(own or theirs for own, theirs in zip(self, other, strict=True))


def parse_fide_id(text: str) -> int | None:
    return _whole_number(text, 11, "FIDE id")


def parse_official_rating(text: str) -> int | None:
    return _whole_number(text, 4, "rating")


def _whole_number(text: str, digits: int, what: str) -> int | None:
    # A spreadsheet may put a mark between the thousands, or a zero after the point.
    plain = re.sub(r"[.,]0{1,2}$|[\s.,'](?=[0-9]{3}(?![0-9]))", "", normalise_width(text).strip())
    if plain.upper() in _NOTHING:
        return None
    if not re.fullmatch(f"[0-9]{{1,{digits}}}", plain):
        problem = f"{quoted(text)} is no {what}, which is a whole number of up to {digits} digits."
        raise LadderError(problem, code="bad_number")
    return int(plain) or None


def parse_federation(text: str) -> str | None:
    if (code := text.strip().upper()) in _NOTHING:
        return None
    if not re.fullmatch("[A-Z]{3}", code):
        problem = f"{quoted(text)} is no federation. Give FIDE's three letters, as in ENG."
        raise LadderError(problem, code="bad_text")
    return code


def parse_title(text: str) -> str | None:
    if (title := text.strip().upper()) in _NOTHING:
        return None
    if (title := _OLD_TITLES.get(title, title)) not in TITLES:
        problem = f"{quoted(text)} is no title of FIDE's. Those are {listed(TITLES)}."
        raise LadderError(problem, code="invalid_choice")
    return title


def if_readable(parse: Callable[[str], _Detail], text: str) -> _Detail | None:
    """Return a detail, or None for a text that is none."""
    try:
        return parse(text)
    except LadderError:
        return None


PARSERS: dict[str, Callable[[str], int | str | None]] = {
    "fide_id": parse_fide_id,
    "federation": parse_federation,
    "title": parse_title,
    "official_rating": parse_official_rating,
}
"""What reads each detail. An empty text, "none" or 0 gives None."""
