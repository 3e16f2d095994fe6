"""The tag pairs of a PGN file, as rows. The moves are passed over."""

import re
from collections.abc import Iterator

from ladder.errors import LadderError
from ladder.files.rows import Cells

_TAG = r'\[[ \t]*(?P<tag>\w{1,255})[ \t]*"(?P<value>[^\r\n]{0,1000}?)"[ \t]*\]'
_TOKEN = re.compile(
    rf"(?P<comment>\{{[^}}]*\}}?|;[^\r\n]*|^%[^\r\n]*)|{_TAG}|(?P<broken>\[)|(?P<moves>[^\s\[{{;][^\[{{;\r\n]*)",
    re.MULTILINE,
)
_PLAYER_TAG = re.compile(r'^\[(?:White|Black) "', re.MULTILINE)
_HEADER = ["Date", "White", "Black", "Result"]


def looks_like_pgn(start: str) -> bool:
    """Tell PGN from the start of a file."""
    return bool(re.match(_TAG, start) or _PLAYER_TAG.search(start))


def pgn_rows(text: str) -> list[Cells]:
    """Return a header, and then a row for each game at the line of its first tag."""
    rows: list[Cells] = [(0, _HEADER)]
    for line, tags in _games(re.sub("\r\n?", "\n", text)):
        # An unknown name is "?". A missing tag must be a problem, not an unplayed game.
        white, black = (tags.get(side, "").strip("? ") for side in ("white", "black"))
        rows.append((line, [_when(tags), white, black, tags.get("result") or "(missing)"]))
    return rows


def _when(tags: dict[str, str]) -> str:
    day, utc_day = tags.get("date", "?"), tags.get("utcdate", "?")
    if "?" in utc_day or ("?" not in day and day != utc_day):
        return day
    # The day stays as written. The time only puts that day's games in order.
    clock = tags.get("utctime", "")
    return f"{utc_day} {clock}" if re.fullmatch(r"\d\d:\d\d:\d\d", clock) else utc_day


def _games(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    tags: dict[str, str] = {}
    line = first_line = 1
    counted_to = 0
    in_moves = False
    for token in _TOKEN.finditer(text):
        if token["moves"]:
            in_moves = True
            continue
        line += text.count("\n", counted_to, token.start())
        counted_to = token.start()
        if token["broken"]:
            raise LadderError(f'Line {line} has a broken tag. A tag reads [White "Name"].')
        if token["comment"]:
            if _PLAYER_TAG.search(token["comment"]):
                raise LadderError(f"Line {line} opens a comment with {{ and never closes it.")
            continue
        name = token["tag"].lower()
        if tags and (in_moves or (name in tags and name in ("event", "white", "black"))):
            yield first_line, tags
            tags = {}
        if not tags:
            first_line = line
        tags[name] = re.sub(r'\\(["\\])', r"\1", token["value"])
        in_moves = False
    if tags:
        yield first_line, tags
