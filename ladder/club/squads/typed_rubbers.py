"""A rubber as people give it: "Ann beat Cy 3-1", "Ann+Bo drew with Cy+Di" or "Crown w/o"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ladder.club.core.roster import known_name, split_sides
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.inputs import Side
from ladder.text import clean_note, quoted

_VERB = re.compile(r" (beats?|lost to|drew with|drew) ", re.IGNORECASE)
_SCORE = re.compile(r" (?=[0-9½.]+ ?[-–:/] ?[0-9½]|(?:w/o|ret)\.?$)", re.IGNORECASE)
_FORFEIT = re.compile(r"(.+) (?:(w/o|by forfeit)|forfeit(?:s|ed)?)", re.IGNORECASE)
_UNPLAYED = ("unplayed", "not played")


class GivenRubber(NamedTuple):
    """One rubber of a card. With no sides, it was not played and nobody gets it."""

    sides: Sequence[Side] = ()
    """Winner first. For a forfeit they are squads, and the winner alone will do."""
    score: str | None = None
    """In the order of the sides."""
    draw: bool = False
    first: int | None = None
    """The index of the side that played for the fixture's first squad, if that is said."""
    in_order: bool = True
    """False lets the score say who won."""
    is_loser_first: bool = False


def parse_rubber(view: View, typed: str) -> GivenRubber:
    """Read a rubber in words."""
    text = clean_note(typed, "rubber") or ""
    if text.casefold() in _UNPLAYED:
        return GivenRubber()
    verbs = list(_VERB.finditer(text))
    # A name may hold a verb, so the one after a known side comes first.
    if verb := min(verbs, key=lambda verb: not _is_known(view, text[: verb.start()]), default=None):
        rest, score = text[verb.end() :], None
        if not _is_known(view, rest):
            starts = [start.start() for start in _SCORE.finditer(rest)]
            at = min(starts, key=lambda at: not _is_known(view, rest[:at]), default=len(rest))
            rest, score = rest[:at], rest[at:].strip() or None
        word, sides = verb[1].casefold(), [text[: verb.start()], rest]
        return GivenRubber(sides, score, word.startswith("drew"), is_loser_first=word == "lost to")
    if forfeit := _FORFEIT.fullmatch(text):
        return GivenRubber([forfeit[1]], is_loser_first=not forfeit[2])
    raise LadderError(
        f"The rubber {quoted(text)} does not say who won.",
        'Write it as in "Ann beat Cy 3-1", "Ann+Bo drew with Cy+Di" or "unplayed".',
        'For a forfeit, name the squad that gets it, as in "Crown w/o".',
        code="bad_sides",
    )


def _is_known(view: View, side: str) -> bool:
    return all(known_name(view, name) for team in split_sides(view, [side])[0] for name in team)
