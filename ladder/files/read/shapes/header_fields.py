"""Which field each header of a file of results stands for."""

import re
from functools import lru_cache

from ladder.errors import LadderError
from ladder.files.read.headers import (
    english_key,
    find_fields,
    header_keys,
    parse_side_header,
    plain_key,
)
from ladder.files.read.tables import HeaderCandidate
from ladder.files.read.vocabulary import (
    COMMON_HEADERS,
    GAME_HEADERS,
    ROW_PER_PLAYER_HEADERS,
    TWO_SIDES_HEADERS,
)
from ladder.messages import Option, Words
from ladder.text import listed, quoted

_SYNONYMS = COMMON_HEADERS, TWO_SIDES_HEADERS, GAME_HEADERS, ROW_PER_PLAYER_HEADERS
_OTHER_FIELDS = r"(?:player|score|place)\d+|rating[12]|ignore\d*|forfeit|(?:points|places)from"
_RESULT = re.compile("score|points|pts|result|winner|place|pos|rank")


@lru_cache(maxsize=4096)
def field_of(key: str) -> str | None:
    """Return the field that an English key stands for. A side's field starts with its family."""
    if side := parse_side_header(key):
        return f"{side.family} {side.field}"
    field = next((field for synonyms in _SYNONYMS for field in find_fields([key], synonyms)), None)
    return field or (key if re.fullmatch(_OTHER_FIELDS, key) else None)


def result_keys(candidate: HeaderCandidate) -> list[str]:
    """Return the English key of each title in a file of results, after applying `--column`."""
    for field in candidate.chosen:
        if not field_of(plain_key(field)):
            template = (
                "{} has no field called {}. The fields are winner, loser, home, away, player1, "
                "player2, partner1, partner2, score1, score2, score, result, draw, game1, "
                "tiebreak, pens, forfeit, rating1, rating2, match, player, place, team, place1, "
                "points-from, places-from, low, running, winner-first, ignore, neutral, {}."
            )
            problem = Words(template, Option("column"), quoted(field), listed(COMMON_HEADERS))
            raise LadderError(problem, code="unknown_field")
    keys = header_keys(candidate.titles, candidate.chosen, field_of, english_key)
    for column, title in enumerate(candidate.titles):
        if candidate.is_chosen(column):
            continue
        # "Local" is the home side in Spanish, and the venue in Portuguese.
        if plain_key(title) == "local" and list(map(field_of, keys)).count(field_of("home")) > 1:
            keys[column] = "venue"
        # "Against" is the opponent, unless it comes after "For".
        if (
            column > 0
            and keys[column]
            and (keys[column - 1], title.casefold()) in (("for", "against"), ("f", "a"))
            and not candidate.is_chosen(column - 1)
            and "opponent" in (*keys[:column], *keys[column + 1 :])
        ):
            keys[column - 1 : column + 1] = "score1", "score2"
    # Beside another result, strokes may be those that a handicap gives.
    if not any(_RESULT.search(key) for key in keys if "strokes" not in key):
        keys = [key.replace("strokes", "score") for key in keys]
    return keys
