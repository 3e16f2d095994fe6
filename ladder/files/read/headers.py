"""Header keys: titles in a normal form, and what a key says about its column."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read import vocabulary
from ladder.files.read.vocabulary import (
    ALIASES,
    PLAYER_WORDS,
    SCORE_WORDS,
    TRANSLATIONS,
    Family,
    fold_text,
)
from ladder.messages import Option, Words
from ladder.text import listed, quoted

ChosenColumns = Mapping[str, int | None]
"""For each field that `--column` names, its column, or None to leave the field out."""

SIDE_NUMBERS = {"1", "2", "3", "4", "a", "b", "c", "d"}
TEAM_ROLES = ("player", "partner", "third", "fourth")

_LONGEST_KEY = 30
_SIDE_OF_WORD = {
    word: (family, side)
    for family, sides in vocabulary.SIDE_WORDS.items()
    for side, words in enumerate(sides)
    for word in words.split()
}
# The longest word comes first in these two, so that "players" is tried before "player".
_SIDE_HEADER_WORDS = sorted(
    {*_SIDE_OF_WORD, *PLAYER_WORDS, *SCORE_WORDS, "partner"}, key=len, reverse=True
)
_COMPOUND_PARTS = sorted(
    {word for word in (*_SIDE_HEADER_WORDS, *TRANSLATIONS, *TRANSLATIONS.values()) if word[2:]},
    key=len,
    reverse=True,
)
_SYNONYMS = (
    vocabulary.COMMON_HEADERS,
    vocabulary.TWO_SIDES_HEADERS,
    vocabulary.GAME_HEADERS,
    vocabulary.ROW_PER_PLAYER_HEADERS,
)
_OTHER_FIELDS = (
    r"(?:player|score|place)\d+|rating[12]|game\d[ab]|ignore\d*|forfeit|pairing|startnumber"
    "|(?:points|places|rounds)from"
)
_RESULT_FIELDS = (
    "winner, loser, home, away, player1, player2, partner1, partner2, pairing, score1, score2, "
    "score, result, draw, game1, tiebreak, pens, forfeit, rating1, rating2, match, player, place, "
    "team, place1, points-from, places-from, rounds-from, start-number, low, running, "
    f"winner-first, ignore, neutral, {listed(vocabulary.COMMON_HEADERS)}"
)
_RESULT = re.compile("score|points|pts|result|winner|place|pos|rank")


class SideHeader(NamedTuple):
    """The header of a column that belongs to one side, such as "Home goals"."""

    family: Family
    side: int
    role: str
    """One of `TEAM_ROLES`, or "score"."""
    word: str
    """The word that names the side, such as "home" or "b"."""
    column: int = 0

    @property
    def field(self) -> str:
        return f"{self.role}{self.side + 1}"

    def swapped(self) -> "SideHeader":
        """Return the same header for the other of two sides."""
        return self._replace(side=1 - self.side)


def plain_key(title: str) -> str:
    """Return a title without case, accents, spaces or punctuation."""
    key = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", title.casefold()))
    return ALIASES.get(key, key)


@lru_cache(maxsize=4096)
def english_words(title: str) -> tuple[str, ...]:
    """Return a title's words in English, where they are known: "Heimtore" is home and goals."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b|\b[ld]['’]|\bà\b", " ", title)
    return tuple(
        TRANSLATIONS.get(part, part)
        for word in re.findall(r"[^\W\d_]+|\d+", fold_text(spaced))
        if word not in vocabulary.FILLERS
        for part in _split_compound(word, _COMPOUND_PARTS) or [word]
    )


@lru_cache(maxsize=4096)
def english_key(title: str) -> str:
    """Return a title's key in English, without filler words such as "what" and "the"."""
    if (key := plain_key(title)) in ALIASES.values():
        return key
    key = re.sub("(?<=s)(?:won|scored)", "", "".join(english_words(title))) or key
    return ALIASES.get(key, key)


def header_keys(
    titles: list[str],
    chosen: ChosenColumns,
    field_of: Callable[[str], object],
    known_fields: str,
    key_of: Callable[[str], str] = plain_key,
) -> list[str]:
    """Return the key of each title, after applying `--column`.

    A chosen column gets its field's key, and any other column of that field gets an empty key.
    `field_of` gives the field that a key stands for, or None. `known_fields` lists them in words.
    """
    for field in chosen:
        if not field_of(plain_key(field)):
            template = "{} has no field called {}. The fields are {}."
            problem = Words(template, Option("column"), quoted(field), known_fields)
            raise LadderError(problem, code="unknown_field")
    short_keys = [key_of(re.sub(r"\s*\([^)]*\)$", "", title)) for title in titles]
    keys = []
    for title, short in zip(titles, short_keys, strict=True):
        # "Date (d/m/y)" is the date, but "Score (half time)" is not the score.
        is_hint = short_keys.count(short) == 1 and not re.search(r"(?i)\((ht|half|set|game)", title)
        keys.append(short if is_hint and not field_of(key_of(title)) else key_of(title))
    chosen_fields = {field_of(plain_key(field)) for field in chosen}
    keys = ["" if field_of(key) in chosen_fields else key for key in keys]
    for field, column in chosen.items():
        if column is not None:
            keys[column] = plain_key(field)
    return keys


def result_keys(titles: list[str], chosen: ChosenColumns) -> list[str]:
    """Return the English key of each title in a file of results, after applying `--column`."""
    keys = header_keys(titles, chosen, field_of, _RESULT_FIELDS, english_key)
    for column, title in enumerate(titles):
        if column in chosen.values():
            continue
        # "Local" is the home side in Spanish, and the venue in Portuguese.
        if plain_key(title) == "local" and list(map(field_of, keys)).count(field_of("home")) > 1:
            keys[column] = "venue"
        # "Against" is the opponent, unless it comes after "For".
        if (
            column > 0
            and keys[column]
            and (keys[column - 1], title.casefold()) in (("for", "against"), ("f", "a"))
            and column - 1 not in chosen.values()
            and "opponent" in (*keys[:column], *keys[column + 1 :])
        ):
            keys[column - 1 : column + 1] = "score1", "score2"
    # Beside another result, strokes may be those that a handicap gives.
    if not any(_RESULT.search(key) for key in keys if "strokes" not in key):
        keys = [key.replace("strokes", "score") for key in keys]
    return keys


def find_fields(keys: list[str], synonyms: Mapping[str, str]) -> dict[str, int]:
    """Return the column of each field that has a synonym among the keys. Earlier synonyms win."""
    fields = {}
    for field, words in synonyms.items():
        if word := next((word for word in words.split() if word in keys), None):
            fields[field] = keys.index(word)
    return fields


@lru_cache(maxsize=4096)
def parse_side_header(key: str, column: int = 0) -> SideHeader | None:
    """Read a key such as "homegoals", "winner2" or "teamaplayer1"."""
    words = _split_compound(key, _SIDE_HEADER_WORDS) or []
    side_words = [word for word in words if word in _SIDE_OF_WORD]
    if not 0 < len(side_words) <= 2 or key in SIDE_NUMBERS - {"a", "b"}:
        return None
    # In "Player 1 Team A" and "Player 1 home", the 1 numbers a member and not the side.
    after_team = [word for before, word in pairwise(words) if before in ("team", "side")]
    side, *member = sorted(side_words, key=lambda w: (w in SIDE_NUMBERS, w not in after_team))
    is_score = not SCORE_WORDS.isdisjoint(words)
    if member and (member[0] not in SIDE_NUMBERS or is_score):
        return None
    role = TEAM_ROLES[_SIDE_OF_WORD[member[0]][1] if member else int("partner" in words)]
    return SideHeader(*_SIDE_OF_WORD[side], "score" if is_score else role, side, column)


def _split_compound(key: str, known: list[str]) -> list[str] | None:
    """Split a key into known words, or return None if it holds anything else."""
    if not 0 < len(key) <= _LONGEST_KEY:
        return None if key else []
    for word in known:
        if key.startswith(word) and (rest := _split_compound(key[len(word) :], known)) is not None:
            return [word, *rest]
    return None


def is_total(label: str) -> bool:
    """Whether a label is one such as "Grand total" or "Pts", unlike the team "Average Joes"."""
    words = set(english_words(label)) - vocabulary.TOTAL_QUALIFIERS
    return bool(words) and words <= vocabulary.TOTALS | SCORE_WORDS


@lru_cache(maxsize=4096)
def field_of(key: str) -> str | None:
    """Return the field that an English key stands for. A side's field starts with its family."""
    if side := parse_side_header(key):
        return f"{side.family} {side.field}"
    field = next((field for synonyms in _SYNONYMS for field in find_fields([key], synonyms)), None)
    return field or (key if re.fullmatch(_OTHER_FIELDS, key) else None)
