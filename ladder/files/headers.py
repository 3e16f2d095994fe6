"""What one header says about its column."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

Family = Literal["plain", "home", "colour", "ranked"]
Given = Mapping[str, int | None]
"""For each field that `--column` names, its column, or None to leave the field out."""

STEMS = {"player", "players", "team", "side", "name", "p", "competitor", "spieler", "pair", "who"}
SCORES = {"score", "goals", "points", "pts", "games", "sets", "frames", "legs", "runs", "tore"}
NUMBERED = {"1", "2", "3", "4", "a", "b", "c", "d"}
MEMBERS = ("player", "partner", "third", "fourth")

_WORDS_FOR_SIDES: dict[Family, tuple[str, ...]] = {
    "plain": (
        "1 a one first red left challenger",
        "2 b two second blue right defender opponent opp",
        "3 c",
        "4 d",
    ),
    "home": ("home host heim", "away visitor visitors visiting guest gast"),
    "colour": ("white weiss", "black schwarz"),
    "ranked": ("winner winners winning victor sieger", "loser losers losing looser verlierer"),
}
_MARKS = {
    word: (family, side)
    for family, sides in _WORDS_FOR_SIDES.items()
    for side, words in enumerate(sides)
    for word in words.split()
}
_WORDS = sorted({*_MARKS, *STEMS, *SCORES, "partner"}, key=len, reverse=True)
_LONGEST_HEADER = 30
_ALIASES = {
    alias: meaning
    for meaning, aliases in {
        "homescore": "fthg hg",
        "awayscore": "ftag ag",
        "winnerscore": "wsets",
        "loserscore": "lsets",
        "winner": "wonby whowon",
        "loser": "wholost",
        "score1": "gf goalsfor pointsfor",
        "score2": "ga goalsagainst pointsagainst",
    }.items()
    for alias in aliases.split()
}


class SideColumn(NamedTuple):
    """A column that belongs to one side. `role` is one of `MEMBERS`, or "score"."""

    family: Family
    side: int
    role: str
    mark: str
    """The word that tells the side, such as "home" or "b"."""
    at: int = 0

    @property
    def field(self) -> str:
        return f"{self.role}{self.side + 1}"


def squashed(header: str) -> str:
    """Return a header without case, accents, spaces or punctuation."""
    name = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", header.casefold()))
    return _ALIASES.get(name, name)


def header_names(header: list[str], given: Given, meaning: Callable[[str], object]) -> list[str]:
    """Return squashed headers, where `--column` has renamed some and silenced their rivals.

    `meaning` gives the field that a squashed header stands for, or None.
    """
    bare = [squashed(re.sub(r"\s*\([^)]*\)$", "", cell)) for cell in header]
    names = []
    for cell, short in zip(header, bare, strict=True):
        # "Date (d/m/y)" is the date, but "Score (half time)" is not the score.
        is_hint = bare.count(short) == 1 and not re.search(r"(?i)\((?:ht|half|set|game)", cell)
        names.append(short if is_hint and not meaning(squashed(cell)) else squashed(cell))
    taken = {meaning(squashed(field)) for field in given}
    names = ["" if meaning(name) in taken else name for name in names]
    for field, at in given.items():
        if at is not None:
            names[at] = squashed(field)
    return names


def find_fields(names: list[str], synonyms: Mapping[str, str]) -> dict[str, int]:
    """Return the column of each field that a squashed header stands for. Earlier synonyms win."""
    found = {}
    for field, words in synonyms.items():
        if word := next((word for word in words.split() if word in names), None):
            found[field] = names.index(word)
    return found


def side_column(name: str, at: int = 0) -> SideColumn | None:
    """Read a squashed header such as "homegoals", "winner2" or "teamaplayer1"."""
    words = _words(name) or []
    marks = [word for word in words if word in _MARKS]
    if not 0 < len(marks) <= 2 or name in NUMBERED - {"a", "b"}:
        return None
    # In "Player 1 Team A" and "Player 1 home", the second mark is the side's.
    of_team = [mark for stem, mark in pairwise(words) if stem in ("team", "side")]
    marks.sort(key=lambda mark: (mark in NUMBERED, mark not in of_team))
    is_score = not SCORES.isdisjoint(words)
    if marks[1:] and (marks[1] not in NUMBERED or is_score):
        return None
    member = _MARKS[marks[1]][1] if marks[1:] else int("partner" in words)
    return SideColumn(*_MARKS[marks[0]], "score" if is_score else MEMBERS[member], marks[0], at)


def _words(name: str) -> list[str] | None:
    """Split a squashed header into known words, if it is made of nothing else."""
    if not 0 < len(name) <= _LONGEST_HEADER:
        return None if name else []
    for word in _WORDS:
        if name.startswith(word) and (rest := _words(name.removeprefix(word))) is not None:
            return [word, *rest]
    return None
