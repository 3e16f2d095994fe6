"""The inputs of the actions on competitions, their entrants, fixtures and challenges."""

from typing import Annotated, Required

from ladder.club.competitions.options import Order
from ladder.club.inputs.matches import AddUnknown
from ladder.formats.facts import Kind
from ladder.inputs import ActionOptions, Described, Labelled, Side, When, argument

_TODAY = Labelled("Day", "Leave it empty for today.")
_HAPPENED = Described("When it happened, if not now.", "WHEN")
_On = Annotated[When | None, _HAPPENED, _TODAY]


class Dated(ActionOptions, total=False):
    on: _On


# Competitions

_NAME = argument("The competition's name.", "NAME")
NewCompetitionName = Annotated[str, _NAME, Labelled("Name")]
Competition = Annotated[str, _NAME._replace(option="in"), Labelled("Competition")]
CompetitionKind = Annotated[Kind, Described("What sort of competition it is."), Labelled("Kind")]
FirstEntrant = Annotated[
    Side,
    Labelled(
        "Entrants",
        "One on each line: a player, a squad, or a pair as A + B. Leave it empty for everyone.",
    ),
]
Seeding = Annotated[
    Order,
    Described("How the entrants are seeded."),
    Labelled(
        "Seeds",
        "By rating, unless you choose.",
        choices={"rating": "By rating", "official": "By official rating", "given": "As listed"},
    ),
]
FirstDay = Annotated[
    When | None,
    Described("Its first day, if not today.", "DAY"),
    Labelled("First day", "Leave it empty for today."),
]
ChangedName = Annotated[str | None, Described("A new name.", "NAME"), Labelled("Name")]
EarlierStart = Annotated[
    When | None,
    Described("An earlier first day, or for a draft any.", "DAY"),
    Labelled("First day", "Once it is published, this can only be made earlier."),
]
RulesStart = Annotated[
    When | None,
    Described("When a ladder's new rules start, if not now.", "WHEN"),
    Labelled("From", "Leave it empty for now."),
]
CycleName = Annotated[
    str | None,
    argument("A name for the next cycle.", "NEW"),
    Labelled("Name of the next cycle", "Leave it empty to count on."),
]
DrawDay = Annotated[When | None, Described("Its day, if not today.", "DAY"), _TODAY]
AsDraft = Annotated[
    bool,
    Described("Draw it up for organisers only, to change and then publish."),
    Labelled("As a draft", "Only organisers see it, until it is published."),
]
Source = Annotated[
    str | None,
    Described("Take the entrants and seeds from this competition's table.", "NAME", "from"),
    Labelled("Or take them from the table of", "Sides from one group meet as late as they can."),
]
Qualifying = Annotated[
    int | None,
    Described("How many to take from each of its groups, if not all.", "N"),
    Labelled("How many of each group", "Leave it empty for all."),
]
GroupsFrom = Annotated[
    str | None,
    Described("Make the groups from this field of the members, as in Box.", "FIELD"),
    Labelled("Make the groups from", "One of the club's own fields."),
]
OpenEntries = Annotated[
    bool | None,
    Described("Let members enter and leave by themselves.", has_negative=True),
    Labelled(
        "Members may enter and leave by themselves",
        "A new draft then starts empty, unless you name entrants.",
    ),
]
RoundNumber = Annotated[int, argument("The round's number.", "ROUND"), Labelled("Round")]
Deduction = Annotated[float, argument("How many points to take.", "POINTS"), Labelled("Points")]


class Publication(ActionOptions, total=False):
    redraw: Annotated[
        bool,
        Described("First follow the results that have come in since it was drafted."),
        Labelled("Follow the results since it was drafted"),
    ]
    keep: Annotated[
        bool,
        Described("Publish it as it is, whatever has come in since."),
        Labelled("Keep it as it is"),
    ]


class RoundMove(ActionOptions, total=False):
    on: Required[Annotated[When, Described("Its new day.", "DAY"), Labelled("New day")]]
    with_later: Annotated[
        bool,
        Described("Move the later rounds with it."),
        Labelled("Move the later rounds too", "They stay as far apart, and leave out holidays."),
    ]


# Entrants

_SIDE = argument("A player, or a pair as A+B.", "SIDE")
Entrant = Annotated[Side, _SIDE, Labelled("Who")]
NewEntrant = Annotated[Side, _SIDE, Labelled("Who", "A player, or a pair as A + B.")]
OtherEntrant = Annotated[Side, argument("The side to swap with.", "OTHER"), Labelled("With")]
Leaver = Annotated[
    Side, argument("The side that leaves, or has left.", "OLD"), Labelled("Who leaves")
]
Successor = Annotated[
    Side,
    argument("The side that takes its place.", "NEW"),
    Labelled("Who takes their place", "A player, or a pair as A + B."),
]


class EntrantJoin(ActionOptions, total=False):
    to: Annotated[
        int | None,
        Described("Their position, group or seed.", "N"),
        Labelled(
            "Position, group or seed",
            "Without one, they join last, in the next cycle, or in a Swiss by rating.",
        ),
    ]
    on: _On
    add: AddUnknown


class EntrantWithdrawal(ActionOptions, total=False):
    expunge: Annotated[
        bool,
        Described("Take their results out of the table too."),
        Labelled("Take their results out too", "They stay rated."),
    ]
    on: _On


class EntrantMove(ActionOptions, total=False):
    to: Required[
        Annotated[
            int,
            Described("Their new position, group or seed.", "N"),
            Labelled("New position, group or seed"),
        ]
    ]
    on: _On


class EntrantAbsence(ActionOptions, total=False):
    until: Required[
        Annotated[
            When,
            Described("Their last day away; yesterday if they are back.", "DAY"),
            Labelled("Last day away", "Yesterday, if they are back."),
        ]
    ]
    on: Annotated[When | None, _HAPPENED, _TODAY._replace(label="From")]


# The rounds of a Swiss

White = Annotated[
    Side,
    argument("A player, who in chess has White.", "WHITE"),
    Labelled("Player", "In chess, they have White."),
]
Black = Annotated[
    Side, argument("Their opponent; or bye, to give them the bye.", "BLACK"), Labelled("Opponent")
]
ResultOfBoard = Annotated[
    str, Labelled("Results", "Each is a board and 1-0, draw, 0-1, +/-, -/+, -/- or none: 3=1-0.")
]
WhichRound = Annotated[int | None, Described("The round, if not the latest.", "N")]


class BoardChoice(ActionOptions, total=False):
    board: Annotated[
        int | None,
        Described("The board's number, if not the one that their scores give.", "N"),
        Labelled("Board", "Leave it empty, and their scores give its number."),
    ]


class ByeRequest(ActionOptions, total=False):
    round: Required[
        Annotated[int, Described("The round that they sit out.", "N"), Labelled("Round")]
    ]
    points: Annotated[
        float | None,
        Described("What it earns: a draw's points, unless you give 0.", "POINTS"),
        Labelled("It earns", "A draw's points, or 0."),
    ]
    cancel: Annotated[
        bool, Described("Take the request back."), Labelled("Cancel the bye that they asked for")
    ]


class RoundResults(ActionOptions, total=False):
    round: WhichRound
    on: Annotated[When | None, Described("When they were played, if not now.", "WHEN"), _TODAY]


# Fixtures

FixtureId = Annotated[
    int, argument("The fixture's number, as `fixture list` shows it.", "ID"), Labelled("Fixture")
]
WalkoverSide = Annotated[
    Side | None, argument("The side that has the walkover.", "SIDE"), Labelled("Walkover to")
]


class FixtureEdit(ActionOptions, total=False):
    on: Annotated[
        When | None,
        Described("Its new day, with a time if it has one; or none.", "WHEN"),
        Labelled("When", "As in 2026-03-01, or 2026-03-01 19:30.", "when"),
    ]
    home: Annotated[
        Side | None,
        Described("Who is at home, or has White.", "NAME", aliases=("white",)),
        Labelled("At home"),
    ]
    neutral: Annotated[bool, Described("Nobody is at home."), Labelled("Nobody is at home")]
    note: Annotated[
        str | None,
        Described("A note, such as the court."),
        Labelled("Note", "Such as the court. Only members see it."),
    ]


class FixtureAward(ActionOptions, total=False):
    neither: Annotated[bool, Described("Both sides lose."), Labelled("Both sides lose")]
    on: _On


# Challenges

ChallengeId = Annotated[int, argument("The challenge's number.", "ID"), Labelled("Challenge")]
Challenger = Annotated[
    Side, argument("Who challenges: a player, or a pair as A+B.", "SIDE"), Labelled("Challenger")
]
Defender = Annotated[Side, argument("Whom they challenge.", "SIDE"), Labelled("Defender")]
ChallengeWinner = Annotated[
    Side, argument("The side that gets the win.", "SIDE"), Labelled("Winner")
]
Ladder = Annotated[
    str | None,
    Described("The ladder, if the league has several.", "NAME", "in"),
    Labelled("Competition"),
]


class NewChallenge(ActionOptions, total=False):
    competition: Ladder
    on: _On
