"""The rules that a competition's facts can break, and what the fold does about each.

Backdating, a correction, a merge or an undo can leave a fact that no command would have taken. The
fold gives what the rules would have given, and reports the fact as a `Breach`.
"""

from typing import Literal, NamedTuple

Rule = Literal[
    # Challenges
    "challenge after the close",
    "challenge of an outsider",
    "challenge while away",
    "played while away",
    "second challenge",
    "overtaken challenge",
    "challenge out of reach",
    "challenge too soon",
    "side left",
    "side went away",
    "ladder closed",
    "void answer",
    # Matches
    "match after the close",
    "match of an outsider",
    "match out of reach",
    "match after leaving",
    "second result",
    "too many games",
    "wrong total",
    # Fixtures
    "level tie",
    "void award",
    "tie does not follow",
    "shared venue",
    "played for two squads",
    # The rounds of a Swiss
    "repeated game",
    "second bye",
    "same colour thrice",
    "uneven colours",
]
OUT_OF_REACH: Rule = "match out of reach"


class Breach(NamedTuple):
    """A fact that breaks a rule."""

    rule: Rule
    number: int
    """That of the challenge, match, fixture or round, as the rule has it."""
    other: int = 0
    """The one that it clashes with, if the rule is about two. In a round or card, the player."""
