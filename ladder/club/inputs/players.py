"""The inputs of the actions on players and their links."""

from typing import Annotated

from ladder.club.imports.options import Duplicates
from ladder.contact import SHARE_WORDS, Share
from ladder.inputs import ActionOptions, Described, Labelled, When, argument

_PLAYER = Labelled("Name", control="player")
PlayerName = Annotated[str, argument("A player.", "NAME"), _PLAYER]
NewPlayer = Annotated[str, Labelled("Names", "One on each line.")]
OldName = Annotated[str, argument("The present name.", "OLD"), _PLAYER]
NewName = Annotated[str, argument("The new name.", "NEW"), Labelled("New name")]
Duplicate = Annotated[str, argument("The duplicate, who goes.", "FROM"), _PLAYER]
Survivor = Annotated[
    str,
    argument("The player who stays.", "INTO"),
    Labelled("The player who stays", control="player"),
]

LinkHolder = Annotated[str | None, Labelled("Name", "Leave it empty for everyone.", "side")]
OrganiserName = Annotated[str, Labelled("Name")]
IsOrganiser = Annotated[
    bool | None,
    Described(
        "Let them run the club, or take that away. Otherwise they keep their role.",
        has_negative=True,
    ),
    Labelled(
        "Role",
        "Leave it empty to keep it. An organiser can change everything.",
        "yes_no",
        {"no": "Player", "yes": "Organiser"},
    ),
]
ClubAddress = Annotated[str, Labelled("Address", "As in https://ladder.example.org.")]


GivenShare = Annotated[
    Share | None,
    Described("Who sees their address and number, if you have their word for it."),
    Labelled(
        "Who sees their address and number",
        "Only if you have their word for it. Their own choice wins.",
        choices={**SHARE_WORDS},
    ),
]


class PlayerStart(ActionOptions, total=False):
    email: Annotated[
        str | None, Described("Their mail address; or none.", "ADDRESS"), Labelled("Mail address")
    ]
    phone: Annotated[
        str | None, Described("Their phone number; or none.", "NUMBER"), Labelled("Phone number")
    ]
    share: GivenShare
    fields: Annotated[
        list[str] | None,
        Described("A field of the club's own, as in Box=2. Repeatable.", "NAME=VALUE", "field"),
        Labelled("The club's own fields", "One on each line, as in Box=2. Box= removes one."),
    ]
    rating: Annotated[
        float | None,
        Described("The starting rating in this league.", "R"),
        Labelled("Starting rating", "For someone who is known to be strong or weak."),
    ]
    games: Annotated[
        int | None,
        Described("Matches played elsewhere.", "N"),
        Labelled("Matches played elsewhere", "They make a rating less provisional."),
    ]
    fide_id: Annotated[
        int | None, Described("Their FIDE id, or 0 for none.", "ID", label="FIDE id")
    ]
    federation: Annotated[
        str | None, Described("Their chess federation, as in ENG; or none.", "CODE")
    ]
    title: Annotated[str | None, Described("Their FIDE title, as in IM; or none.", "TITLE")]
    official_rating: Annotated[
        int | None, Described("Their rating on a federation's list, or 0 for none.", "R")
    ]


class PlayerEdit(PlayerStart, total=False):
    venue: Annotated[
        str | None,
        Described("Where they play at home; or none.", "VENUE"),
        Labelled("Home venue", "Their fixtures show it. Two who share one take turns at home."),
    ]


class Merge(ActionOptions, total=False):
    duplicates: Annotated[
        Duplicates | None,
        Described("For matches on file under both names: void one of each two, or keep both."),
        Labelled(
            "Matches under both names",
            "Only if the merge asks.",
            choices={"add": "They are different matches", "skip": "Each pair is one match"},
        ),
    ]


class Retirement(ActionOptions, total=False):
    on: Annotated[
        When | None,
        Described("The day they left, if not today.", "DAY"),
        Labelled("Day", "Leave it empty for today."),
    ]


class PlayerAdjustment(ActionOptions, total=False):
    to: Annotated[
        float | None, Described("Set the rating to this.", "R"), Labelled("Set the rating to")
    ]
    by: Annotated[
        float | None,
        Described("Move the rating by this.", "D"),
        Labelled("Move the rating by", "With a minus sign to lower it."),
    ]
    points: Annotated[
        float | None,
        Described("Add this in the points table: -6 deducts six.", "D"),
        Labelled("Add points", "-3 deducts three."),
    ]
    competition: Annotated[
        str | None,
        Described("Give the points in this competition.", "NAME", "in"),
        Labelled("Add the points in", "Your reason is shown under its table."),
    ]
    league_table: Annotated[
        bool,
        Described("Give the points in the league's own table, and in no competition."),
        Labelled("Add them in the league's own table"),
    ]
    void: Annotated[
        int | None,
        Described("Void an adjustment, numbered as in `player show`.", "ID"),
        Labelled("Take back an adjustment"),
    ]
    on: Annotated[
        When | None,
        Described("From the start of this day, if not now.", "DAY"),
        Labelled("Day", "Leave it empty for today."),
    ]
