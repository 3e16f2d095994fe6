"""The inputs of the actions on matches. See also `MatchDetails`."""

from collections.abc import Collection
from typing import Annotated

from ladder.club.matches.details import MatchAction, MatchDetails
from ladder.inputs import ActionOptions, Described, Labelled, Side, When, argument

MatchId = Annotated[int, argument("The match's number.", "ID"), Labelled("Match")]
NewSide = Annotated[Side, Labelled("Sides", "In finishing order. A+B is a team, and A=B a tie.")]
AddUnknown = Annotated[
    bool,
    Described("Add players who are not known yet."),
    Labelled("Add", "Add unknown names as players."),
]
_InOrder = Annotated[
    bool, Labelled("In order", "Refuse a score that overrules the order of the sides.")
]
IsAnother = Annotated[bool, Described("It is another match, though a like one is on file.")]
SameAs = Annotated[int | None, Described("It is this match, which is on file.", "ID")]


class NewMatch(MatchAction, total=False):
    add: AddUnknown
    another: IsAnother
    same_as: SameAs


class NewMatches(ActionOptions, total=False):
    on: Annotated[When | None, Labelled("Day", "For the results that give none.")]
    competition: Annotated[str | None, Labelled("Competition", "For the results that give none.")]
    friendly: Annotated[bool, Labelled("Friendly", "For the results that name no competition.")]
    newcomers: Annotated[Collection[str], Labelled("Newcomers", "The names to add as players.")]
    in_order: _InOrder


class Versioned(ActionOptions, total=False):
    version: Annotated[
        str | None, Labelled("Version", "A match that has changed since it had this is refused.")
    ]


class MatchCorrection(MatchDetails, Versioned, total=False):
    in_order: _InOrder


class MatchEdit(MatchCorrection, total=False):
    add: AddUnknown


class MatchSettlement(MatchCorrection, total=False):
    disputer: Annotated[str | None, Labelled("Disputer", "Take this player's version.", "player")]
