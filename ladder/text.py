"""Checking and comparing names, and writing numbers and lists in sentences."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from ladder.errors import LadderError

LONGEST_NAME = 100
LONGEST_NOTE = 1000

# Control characters, direction overrides and lone surrogates: each can garble a terminal or a page.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Pasted text may hold these invisible characters. They must not make a name a different one.
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")
# Phones and word processors curl these as they are typed, and some keyboards offer an accent.
_STRAIGHT_QUOTES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u02bc`\xb4", "'") | dict.fromkeys("\u201c\u201d\u201e", '"')
)
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Unicode does not take these letters apart into a plain one and a mark.
_PLAIN = str.maketrans(
    dict(zip("øłđðħŧıŋəɛɔ", "olddhtineeo", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'\u02bb", "")
    | dict.fromkeys("-\u2010\u2013.,", " ")
)
_MARKDOWN = re.compile(r"[\\*_~|`\[]|^[#>-]", re.M)
# Every service's mentions, tags and disguised links need one of these to touch what follows it.
_MARKUP = re.compile(r"[@<]|\](?=\()")
_PASSWORD = re.compile(r"(:/+[^\s:/]*:)\S*(?=@)|(password=)\S+", re.IGNORECASE)


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=_HasName)


def name_key(name: str) -> str:
    """Return the form in which names are compared.

    Accents count. Capitals, spacing and the shape of apostrophes and quotation marks do not.
    """
    if name.isascii() and name.isprintable():  # Most names are, and a list may have thousands.
        return " ".join(name.replace("`", "'").lower().split())
    straight = _INVISIBLE.sub("", name).translate(_STRAIGHT_QUOTES)
    folded = unicodedata.normalize("NFKC", straight).casefold()
    return " ".join(printable(unicodedata.normalize("NFKC", " ".join(folded.split()))).split())


def find_named(name: str, candidates: Iterable[Named]) -> Named | None:
    """Return the candidate that has this name, if one does.

    A club from 0.2.0 can have two whose names differ only in an apostrophe's shape. Each is
    then found by its own spelling, so that it can be merged or renamed.
    """
    key, spelling = name_key(name), name.strip().casefold()
    matches = [candidate for candidate in candidates if name_key(candidate.name) == key]
    return min(matches, key=lambda candidate: candidate.name.casefold() != spelling, default=None)


def search_key(name: str) -> str:
    """Return a name as it is searched for: without case, accents, hyphens or apostrophes."""
    letters = unicodedata.normalize("NFKD", name_key(name)).translate(_PLAIN)
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(letters.split())


@lru_cache(maxsize=20_000)  # Each list or search goes through the same names again.
def alphabetical_key(name: str) -> tuple[str, str]:
    """Return the key that sorts names for people to read, with Íñigo among the I's."""
    return search_key(name), name


def clean_name(name: str) -> str:
    """Return a name as it will be shown, or refuse it."""
    cleaned = _clean(name.strip(), "name", LONGEST_NAME)
    if not name_key(cleaned):
        raise LadderError("A name cannot be empty.", code="missing")
    return cleaned


def clean_note(note: str | None, what: str = "note", longest: int = LONGEST_NOTE) -> str | None:
    """Return free text on one line, or None where there is none."""
    return _clean(" ".join(note.split()), what, longest) or None if note else None


def _clean(text: str, what: str, longest: int) -> str:
    if _UNSAFE.search(text):
        raise LadderError(
            f"The {what} {quoted(text)} holds a control character. Type it again.", code="bad_text"
        )
    cleaned = " ".join(unicodedata.normalize("NFC", text).split())
    if len(cleaned) > longest:
        raise LadderError(
            f"The {what} {quoted(text)} is longer than {longest} characters.", code="over_limit"
        )
    return cleaned


def normalise_width(text: str) -> str:
    """Turn the full-width digits of East Asian keyboards into plain ones."""
    return text.translate(_NARROW)


def printable(text: str) -> str:
    """Escape the control characters that a terminal would act on."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def without_markup(text: str) -> str:
    """Break a chat's mentions, tags and links with a zero-width space, which nobody sees."""
    return _MARKUP.sub(lambda mark: mark[0] + "\u200b", text)


def without_markdown(text: str) -> str:
    """Escape what Discord would draw as formatting."""
    return _MARKDOWN.sub(r"\\\g<0>", text)


def without_password(text: str) -> str:
    """Hide the password of any URL in text that a message is about to quote."""
    return _PASSWORD.sub(lambda match: f"{match[1] or match[2]}***", text)


def quoted(text: str) -> str:
    """Quote a value for a message, cut short if it is long."""
    text = without_password(text[:LONGEST_NOTE])
    return f'"{printable(text if len(text) <= 60 else text[:59] + "…")}"'


def listed(items: Iterable[object], last: str = "and", most: int | None = None) -> str:
    """Join as in "A, B and C", or "A, B and 5 more" past `most` items."""
    words = [str(item) for item in items]
    if most is not None and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    comma = "; " if any(", " in word for word in words) else ", "
    return f"{comma.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: float, noun: str) -> str:
    """Write "1 match" or "1,200 matches"."""
    return f"{count:,.10g} {_plural(count, noun)}"


def numbered(noun: str, numbers: Sequence[int], most: int = 5) -> str:
    """Write "match 4" or "matches 4 and 7"."""
    return f"{_plural(len(numbers), noun)} {listed(numbers, most=most)}"


def _plural(count: float, noun: str) -> str:
    return noun if count == 1 else noun + ("es" if noun.endswith(("ch", "s", "x")) else "s")


def number(value: float) -> str:
    """Write a number as a person would: 32, not 32.0."""
    return f"{value + 0:.12g}"
