"""Which field of a file of results a header stands for."""

import re
from functools import lru_cache

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.headers import find_fields, header_names, side_column, squashed, translated
from ladder.files.read.shapes.layout import GAME_HEADERS
from ladder.files.read.tables import Heading
from ladder.messages import Option, Words
from ladder.text import listed, quoted

_TABLES = words.OF_ANY_MATCH, words.OF_TWO_SIDES, GAME_HEADERS, words.OF_A_PLAYER
_OTHER_FIELDS = r"(?:player|score|place)\d+|rating[12]|ignore\d*|forfeit|(?:points|places)from"
_RESULT = re.compile("score|points|pts|result|winner|place|pos|rank")


@lru_cache(maxsize=4096)
def meaning(name: str) -> object:
    """Return what a translated header stands for, or None."""
    if column := side_column(name):
        return column[:3]
    field = next((field for table in _TABLES for field in find_fields([name], table)), None)
    return field or (name if re.fullmatch(_OTHER_FIELDS, name) else None)


def names_of(heading: Heading) -> list[str]:
    """Return the headers in English, as `--column` has changed them."""
    for field in heading.given:
        if not meaning(squashed(field)):
            raise LadderError(
                Words(
                    "{} knows no field {}. The fields are winner, loser, home, away, player1, "
                    "player2, partner1, partner2, score1, score2, score, result, draw, game1, "
                    "tiebreak, pens, forfeit, rating1, rating2, match, player, place, team, "
                    "place1, points-from, places-from, low, running, winner-first, ignore, "
                    "neutral, {}.",
                    Option("column"),
                    quoted(field),
                    listed(words.OF_ANY_MATCH),
                ),
                code="unknown_field",
            )
    names = header_names(heading.cells, heading.given, meaning, translated)
    for at, cell in enumerate(heading.cells):
        # "Local" is the home side in Spanish, and the venue in Portuguese.
        if squashed(cell) == "local" and at not in heading.given.values():
            rivals = [name for name in names if meaning(name) == meaning("home")]
            names[at] = "venue" if rivals[1:] else names[at]
        # "Against" is the opponent, unless it comes after "For".
        if (
            at
            and (names[at - 1], cell.casefold()) in (("for", "against"), ("f", "a"))
            and names[at]
        ):
            is_free = {at - 1, at}.isdisjoint(heading.given.values())
            if is_free and "opponent" in (*names[:at], *names[at + 1 :]):
                names[at - 1 : at + 1] = "score1", "score2"
    # Beside another result, strokes may be those that a handicap gives.
    if not any(_RESULT.search(name) for name in names if "strokes" not in name):
        names = [name.replace("strokes", "score") for name in names]
    return names


def common_fields(names: list[str]) -> dict[str, int]:
    """Return the columns that any shape may have, such as the date."""
    return find_fields(names, words.OF_ANY_MATCH)
