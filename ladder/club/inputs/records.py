"""The inputs of the actions on the audit and on channels."""

from typing import Annotated

from ladder.inputs import ActionOptions, Described, Labelled, argument

EntryId = Annotated[
    int | None, argument("An audit entry; your latest if left out.", "ID"), Labelled("Audit entry")
]
ChannelId = Annotated[int, argument("The channel's number.", "ID"), Labelled("Channel")]
ChannelUrl = Annotated[
    str,
    argument("An Apprise URL, or - to read it from standard input.", "URL"),
    Labelled(
        "Address",
        "An Apprise URL, as in ntfy://TOPIC or mailtos://USER:PASSWORD@example.org. "
        "It must lead to a public address.",
        "secret",
    ),
]


class NewChannel(ActionOptions, total=False):
    player: Annotated[
        str | None,
        Described("Send this player's own news there.", "NAME"),
        Labelled("For one player's own news", control="player"),
    ]
    organiser: Annotated[
        bool,
        Described("Send what needs the organiser there."),
        Labelled("For what needs the organiser"),
    ]
