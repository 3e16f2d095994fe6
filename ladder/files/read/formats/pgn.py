"""The games of a PGN file, as rows. Of the moves, only the result that ends them is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from ladder.errors import LadderError
from ladder.files.rows import NumberedRow
from ladder.typed_times import read_time

_HEADER = ["Date", "White", "Black", "Result"]
_RATINGS = ["WhiteElo", "BlackElo"]

# The standard escapes a quote with a backslash. Some programs do not, hence the other two forms.
_TAG_VALUE = (
    r'(?:[^"\\\r\n]|\\.){0,1000}'
    r'|[^\r\n]{0,1000}?(?="[ \t]*\][ \t]*(?:[\[\r\n]|\Z))'
    r"|[^\r\n]{0,1000}?"
)
_TAG = rf'\[[ \t]*(?P<tag>\w{{1,255}})[ \t]*"(?P<value>{_TAG_VALUE})"[ \t]*\]'
_TOKEN = re.compile(
    rf"(?P<comment>\{{[^}}]*\}}?|;[^\r\n]*|^%[^\r\n]*)|{_TAG}|(?P<broken>\[)|(?P<moves>[^\s\[{{;][^\[{{;\r\n]*)",
    re.MULTILINE,
)
_PLAYER_TAG = re.compile(r'^\[(?:White|Black) "', re.MULTILINE)
_RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "½-½": "1/2-1/2"}
_WALKOVERS = {"1-0": "+/-", "0-1": "-/+", "1/2-1/2": "*"}
_MOVE = re.compile("[a-h][1-8]")
_FORFEIT = re.compile(
    r"\b(?:(?<!time )forfeit(?:s|ed)?(?! on time)|default(?:ed)?|walk ?over|w/o|no[- ]show"
    r"|unplayed|not played|abandoned|rules infraction|kampflos|forfait)\b",
    re.IGNORECASE,
)


@dataclass
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    last_word: str = ""
    """What ends the moves, which the standard says is the result."""
    has_moves: bool = False
    has_forfeit_comment: bool = False


def looks_like_pgn(start: str) -> bool:
    """Whether a file that starts with this text is PGN."""
    return bool(re.match(_TAG, start) or _PLAYER_TAG.search(start))


def pgn_rows(text: str) -> list[NumberedRow]:
    """Return a header, and then a row for each game at the line of its first tag."""
    rows: list[NumberedRow] = []
    has_ratings = False
    for game in _games(re.sub("\r\n?", "\n", text)):
        # An unknown name is "?".
        white, black = (game.tags.get(side, "").strip("? ") for side in ("white", "black"))
        ratings = [game.tags.get(tag.lower()) for tag in _RATINGS]
        has_ratings |= ratings != [None, None]
        cells = [_date_cell(game.tags), white, black, _result_cell(game)]
        rows.append((game.line, [*cells, *map(_rating_cell, ratings)]))
    return with_chess_header(rows, has_ratings)


def with_chess_header(games: list[NumberedRow], has_ratings: bool) -> list[NumberedRow]:
    """Put the header on rows that end in two ratings, and drop those if the file has none."""
    header = _HEADER + _RATINGS if has_ratings else _HEADER
    return [(0, header), *((line, cells[: len(header)]) for line, cells in games)]


def _rating_cell(rating: str | None) -> str:
    """Return a rating, or nothing for the "-", "?" or "0" of a player who has none."""
    return rating.strip() if rating and rating.strip("-?0 ") else ""


def _result_cell(game: _Game) -> str:
    tag = game.tags.get("result", "").strip()
    by_tag, by_moves = _RESULTS.get(tag), _RESULTS.get(game.last_word)
    # These two are problems of their row, where an empty cell would be an unplayed game.
    if by_tag and by_moves and by_tag != by_moves:
        return "(the tag and the moves disagree)"
    if not (tag or by_moves or game.last_word == "*"):
        return "(missing)"
    result = (by_moves or "*") if tag in ("", "*", "?") else by_tag or tag
    termination = game.tags.get("termination", "")
    # A game that was begun counts, however it was lost.
    is_forfeit = not game.has_moves and (game.has_forfeit_comment or _FORFEIT.search(termination))
    if is_forfeit or termination.lower() == "unplayed":
        return _WALKOVERS.get(result, result)
    return result


def _date_cell(tags: dict[str, str]) -> str:
    """Return a game's date, with its UTC time if the tags give one that agrees."""
    day, utc_day = tags.get("date", "?"), tags.get("utcdate", "?")
    utc_time = tags.get("utctime", "").strip()
    without_time = utc_day if "?" in day and "?" not in utc_day else day
    if not utc_time or "?" in utc_time:
        return without_time
    try:
        midnight = datetime.strptime(f"{utc_day}Z", "%Y.%m.%d%z")
        moment = datetime.combine(midnight, read_time(utc_time))
    except ValueError:
        return without_time
    except LadderError:
        return f"{utc_day} {utc_time}"  # The row is then refused, with its line.
    # Date may be local. If no zone gives it, the UTC tags tell when the game was typed in.
    is_same_game = any(
        _may_be_day(day, (moment + timedelta(hours=hours)).date())
        for hours in (-12, 0, 14)
        if 1 < moment.year < 9999
    )
    return f"{moment:%Y.%m.%d %H:%M:%S} UTC" if is_same_game else day


def _may_be_day(written: str, day: date) -> bool:
    """Whether a date that may have "?" for some of its parts can be this day."""
    parts = zip(re.split("[-./]", written), day.timetuple(), strict=False)
    return all(part.strip("?").lstrip("0") in ("", str(number)) for part, number in parts)


def _games(text: str) -> Iterator[_Game]:
    game = _Game(1)
    line = 1
    counted_to = 0
    for token in _TOKEN.finditer(text):
        if moves := token["moves"]:
            game.has_moves = game.has_moves or bool(_MOVE.search(moves))
            game.last_word = moves.rsplit(maxsplit=1)[-1]
            continue
        line += text.count("\n", counted_to, token.start())
        counted_to = token.start()
        if token["broken"]:
            raise LadderError(
                f'Line {line} has a broken tag. A tag reads [White "Name"].', code="unreadable_file"
            )
        if comment := token["comment"]:
            if _PLAYER_TAG.search(comment):
                raise LadderError(
                    f"Line {line} opens a comment with {{ and never closes it.",
                    code="unreadable_file",
                )
            if not game.has_moves and _FORFEIT.search(comment):
                game.has_forfeit_comment = True
            continue
        name = token["tag"].lower()
        is_repeated = name in game.tags and name in ("event", "white", "black")
        if game.last_word or is_repeated or not game.tags:
            if game.tags:
                yield game
            game = _Game(line)
        game.tags[name] = re.sub(r'\\(["\\])', r"\1", token["value"])
    if game.tags:
        yield game
