"""Tasks on the club's records, its address and its channels."""

from ladder.club.api import Club
from ladder.errors import NotFoundError
from ladder.messages import Command
from ladder.web.organise.tasks.fields import Field
from ladder.web.organise.tasks.task import Prepared, Task, back_to

_CHANNELS = back_to("organise.notifications")


def _entry(club: Club, entry_id: int) -> Prepared:
    return Prepared(club.audit_entry(entry_id).summary)


def _channel(club: Club, channel_id: int) -> Prepared:
    for row in club.channels():
        if row.channel == channel_id:
            return Prepared(f"{row.service}, for {row.recipient}")
    raise NotFoundError(f"There is no channel {channel_id}.")


TASKS = [
    Task(
        "undo",
        command=Command("undo"),
        title="Undo",
        fields=[Field("entry_id", "Audit entry", "whole", required=True)],
        back=back_to("records.audit"),
        subject=["entry_id"],
        prepare=_entry,
    ),
    Task(
        "repair",
        title="Rebuild the ratings",
        help="They are worked out again from the results, which stay as they are.",
        fields=[],
        back=back_to("records.safety"),
        is_careful=True,
    ),
    Task(
        "set_address",
        title="Change the club's address",
        help="Links and messages use it, and the server answers to it.",
        fields=[
            Field("address", "Address", help="As in https://ladder.example.org.", required=True)
        ],
        back=back_to("organise.index"),
        prepare=lambda club: Prepared(club.about().address and f"It is {club.about().address}."),
    ),
    Task(
        "add_channel",
        command=Command("notify add"),
        title="Add a channel",
        help="It gets the club's news, unless it is for a player or the organiser.",
        fields=[
            Field(
                "url",
                "Address",
                "secret",
                "An Apprise URL, as in ntfy://TOPIC or mailtos://USER:PASSWORD@example.org. "
                "It must lead to a public address.",
                required=True,
            ),
            Field("player", "For one player's own news", "player"),
            Field("organiser", "For what needs the organiser", "flag"),
        ],
        back=_CHANNELS,
    ),
    Task(
        "remove_channel",
        command=Command("notify remove"),
        title="Remove a channel",
        help="Its unsent messages go too. This cannot be undone.",
        fields=[Field("channel_id", "Channel", "whole", required=True)],
        back=_CHANNELS,
        subject=["channel_id"],
        prepare=_channel,
    ),
]
