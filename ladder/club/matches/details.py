"""The details of a match besides its sides, as a command, a form or a request gives them."""

from collections.abc import Sequence
from typing import Annotated, Required

from typing_extensions import TypedDict

from ladder.inputs import ActionOptions, Described, GivenScore, Side, When


class MatchDetails(TypedDict, total=False):
    score: Annotated[
        GivenScore | None,
        Described(
            'In the order of the names: 3-1, "11-9 9-11 11-7", "1-1 pens", w/o, "9 DNF".', "SCORE"
        ),
    ]
    draw: Annotated[bool, Described("The sides drew.")]
    on: Annotated[
        When | None,
        Described(
            'When it was played: 2026-03-01, "2026-03-01 19:30", yesterday or monday.', "WHEN"
        ),
    ]
    home: Annotated[
        str | None, Described("Who is at home, or has White.", "NAME", aliases=("white",))
    ]
    neutral: Annotated[bool, Described("Nobody was at home, or the colours are not known.")]
    weight: Annotated[
        float | None,
        Described(
            "How much it counts, which is usually 1. At 0 no rating moves.", "W", who="organiser"
        ),
    ]
    note: Annotated[str | None, Described("A note, which every member with a link can read.")]
    label: Annotated[
        str | None, Described("What sort of match it was, such as the game; or none.", "LABEL")
    ]
    competition: Annotated[
        str | None, Described("The competition in which it counts.", "NAME", option="in")
    ]
    challenge: Annotated[int | None, Described("The challenge that it fills, if two fit.", "ID")]
    fixture: Annotated[int | None, Described("The fixture that it fills, if two fit.", "ID")]
    friendly: Annotated[bool, Described("It counts in no competition.")]


class MatchAction(MatchDetails, ActionOptions, total=False):
    """A match's details, with what every action takes."""


class GivenResult(MatchDetails, total=False):
    """One of several results, with what `record` takes."""

    sides: Required[Sequence[Side]]
    another: bool
    same_as: int | None


class SameMatch(TypedDict, total=False):
    """How a visitor says whether a result is one that is on file."""

    another: bool
    same_as: int | None
    corrects: int | None
    version: str | None
