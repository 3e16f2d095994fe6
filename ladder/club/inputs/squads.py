"""The inputs of the actions on squads, and on the results of fixtures."""

from typing import Annotated

from ladder.club.inputs.matches import AddUnknown
from ladder.inputs import ActionOptions, Described, Labelled, When, argument

NewSquadName = Annotated[str, argument("The squad's name.", "SQUAD"), Labelled("Name")]
SquadName = Annotated[str, argument("The squad.", "SQUAD"), Labelled("Squad")]
FirstMember = Annotated[str, Labelled("Players", "One on each line.")]
Joiner = Annotated[str, argument("The player.", "PLAYER"), Labelled("Player", control="side")]
SquadLeaver = Annotated[str, argument("The player.", "PLAYER"), Labelled("Player")]
FixtureScore = Annotated[
    str | None,
    argument("In the order of the fixture's sides. Between squads, the card's total.", "SCORE"),
    Labelled("Score", "In the order of the fixture's sides."),
]
_Captain = Annotated[
    str | None,
    Described("The player who sends and confirms its cards; or none.", "NAME"),
    Labelled("Captain", "They send and confirm its cards."),
]
_Venue = Annotated[
    str | None,
    Described("Where it plays at home; or none."),
    Labelled("Venue", "Where it plays at home."),
]
_Version = Annotated[
    str | None, Labelled("Version", "A card that has changed since it had this is refused.")
]


class NewSquad(ActionOptions, total=False):
    captain: _Captain
    venue: _Venue
    add: AddUnknown


class SquadEdit(ActionOptions, total=False):
    name: Annotated[str | None, Described("A new name.", "NAME"), Labelled("Name")]
    captain: _Captain
    venue: _Venue


class SquadLeaving(ActionOptions, total=False):
    on: Annotated[
        When | None,
        Described("From which day, if not today.", "DAY"),
        Labelled("From", "Leave it empty for today."),
    ]


class SquadJoining(SquadLeaving, total=False):
    add: AddUnknown


class CardAnswer(ActionOptions, total=False):
    version: _Version


class CardEntry(CardAnswer, total=False):
    on: Annotated[
        When | None,
        Described("When it was played, if not now.", "WHEN"),
        Labelled("Day", "Leave it empty for today."),
    ]
    add: AddUnknown


class FixtureResult(CardEntry, total=False):
    rubbers: Annotated[
        list[str] | None,
        Described(
            'One rubber of the card: "Ann beat Cy 3-1", "Ann+Bo drew with Cy+Di", "Crown w/o" or '
            "unplayed. Repeat it for each.",
            "RUBBER",
            option="rubber",
        ),
        Labelled("Rubbers", 'Each as in "Ann beat Cy 3-1", "Crown w/o" or "unplayed".'),
    ]
