"""The inputs of the actions on mail, on newcomers, and on forgetting someone."""

from typing import Annotated

from ladder.inputs import ActionOptions, Described, Labelled, argument

SenderUrl = Annotated[
    str,
    argument("An Apprise URL for mail, or - to read it from standard input.", "URL"),
    Labelled("Address", "An Apprise URL, as in mailtos://USER:PASSWORD@example.org.", "secret"),
]
Invitee = Annotated[
    str | None, Labelled("Name", "Leave it empty for everyone who has had no link by mail.", "side")
]
Subject = Annotated[str, argument("The mail's subject.", "SUBJECT"), Labelled("Subject")]
MailText = Annotated[
    str,
    argument("Its text, or - to read that from standard input.", "TEXT"),
    Labelled("Text", control="prose"),
]
NewcomerId = Annotated[
    int, argument("Their number in `player waiting`.", "ID"), Labelled("Newcomer")
]


class NewSender(ActionOptions, total=False):
    trial: Annotated[
        bool,
        Described("First send a trial to the sender's own address, and stop if that fails."),
        Labelled("Send a trial first"),
    ]


class Readership(ActionOptions, total=False):
    competition: Annotated[
        str | None,
        Described("Only to this competition's entrants.", "NAME", "in"),
        Labelled("Only to the entrants of", "Leave it empty for the whole club."),
    ]
    group: Annotated[
        int | None,
        Described("Only to this box or division of it.", "N"),
        Labelled("Only to its box or division number"),
    ]
    to_play: Annotated[
        bool,
        Described("Only to those who still have matches to play in it.", option="open"),
        Labelled("Only to those who still have matches to play in it"),
    ]


class Admission(ActionOptions, total=False):
    name: Annotated[
        str | None,
        Described("Another name for them, as when theirs is taken.", "NAME"),
        Labelled("Their name in the club"),
    ]


class Forgetting(ActionOptions, total=False):
    yes: Annotated[
        bool,
        Described("Go ahead, although it cannot be undone."),
        Labelled("I know that this cannot be undone"),
    ]
