"""Tasks on the club's records: its matches, its audit, its address, its channels and its bots."""

from collections.abc import Callable

from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.errors import NotFoundError
from ladder.messages import Command
from ladder.web.organise.tasks.task import Prepared, Task, back_to

_CHANNELS, _CHAT = back_to("organise.notifications"), back_to("organise.chat")


def _entry(club: Club, entry_id: int) -> Prepared:
    return Prepared(club.audit_entry(entry_id).summary)


def _channel(club: Club, channel_id: int) -> Prepared:
    for row in club.channels():
        if row.channel == channel_id:
            return Prepared(f"{row.service}, for {row.recipient}")
    raise NotFoundError(f"There is no channel {channel_id}.")


def _league_of_channel(club: Club) -> Prepared:
    about = club.about()
    return Prepared(f"The channel is for {about.league.name}." if about.leagues[1:] else None)


def _match_task(method: Callable[..., Receipt], verb: str, title: str, page: str) -> Task:
    """Return a task that has a page of its own, and so serves only the API and messages."""
    return Task(
        method,
        command=Command(f"match {verb}"),
        title=title,
        back=back_to("pages.match", match_id="match_id"),
        subject=["match_id"],
        page=page,
        found_at="“Edit or void” on the match's page" if verb in ("edit", "void") else None,
    )


TASKS = [
    Task(
        Club.undo,
        command=Command("undo"),
        title="Undo",
        back=back_to("records.audit"),
        subject=["entry_id"],
        prepare=_entry,
    ),
    Task(
        Club.repair,
        title="Rebuild the ratings",
        help="They are worked out again from the results, which stay as they are.",
        back=back_to("records.safety"),
        is_careful=True,
    ),
    Task(
        Club.set_address,
        title="Change the club's address",
        help="Links and messages use it, and the server answers to it.",
        back=back_to("organise.index"),
        prepare=lambda club: Prepared(club.about().address and f"It is {club.about().address}."),
    ),
    Task(
        Club.add_channel,
        command=Command("notify add"),
        title="Add a channel",
        help="It gets the club's news, unless it is for a player or the organiser.",
        back=_CHANNELS,
    ),
    Task(
        Club.remove_channel,
        command=Command("notify remove"),
        title="Remove a channel",
        help="Its unsent messages go too. This cannot be undone.",
        back=_CHANNELS,
        subject=["channel_id"],
        prepare=_channel,
    ),
    Task(
        Club.add_slack_bot,
        command=Command("chat add slack"),
        title="Give Slack's tokens",
        back=_CHAT,
        prepare=_league_of_channel,
    ),
    Task(
        Club.add_discord_bot,
        command=Command("chat add discord"),
        title="Give Discord's token",
        back=_CHAT,
        prepare=_league_of_channel,
    ),
    Task(
        Club.add_bot_channel,
        title="Answer in another channel",
        help="If the bot answers there already, this changes the channel's league.",
        back=_CHAT,
        prepare=_league_of_channel,
    ),
    Task(
        Club.remove_bot_channel,
        title="Stop answering in a channel",
        back=_CHAT,
        subject=["channel"],
        prepare=lambda _, channel: Prepared(f"Channel {channel}"),
    ),
    Task(
        Club.remove_bot,
        command=Command("chat remove"),
        title="Remove the bot",
        help="Its tokens go, and everyone's account is disconnected. This cannot be undone.",
        back=_CHAT,
        subject=["service"],
        prepare=lambda _, service: Prepared(service.title()),
    ),
    _match_task(Club.edit_match, "edit", "Edit a match", "corrections.edit"),
    _match_task(Club.void_match, "void", "Void a match", "corrections.edit"),
    _match_task(Club.restore_match, "restore", "Restore a match", "pages.match"),
    _match_task(Club.confirm_match, "confirm", "Confirm a result", "pages.match"),
    _match_task(Club.settle_match, "settle", "Settle a dispute", "corrections.edit"),
]
