"""Commands that tell people what has happened."""

import sys
from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.records import ChannelId, ChannelUrl, NewChannel
from ladder.inputs import Described, argument

app = typer.Typer()
notify = subcommands(app, "notify", "Send news by mail, chat or a hook.")


@command(notify)
def add(url: ChannelUrl, options: NewChannel, club: Club, act: Act) -> None:
    """Add a channel: the club's, a player's or the organiser's."""
    url = sys.stdin.readline() if url == "-" else url
    act.done(club.add_channel(url, **options))


@command(notify, "list")
def list_channels(club: Club, out: Out) -> None:
    """List the channels, with what waits and what has failed."""
    rows = club.channels()
    out.report(
        rows, ladder.ChannelRow, empty="There are no channels. `ladder notify add` adds one."
    )
    if any(row.failure or row.given_up for row in rows):
        out.notices(["`ladder notify send --again` tries them all now."])


@command(notify)
def remove(channel_id: ChannelId, club: Club, act: Act) -> None:
    """Remove a channel, and its unsent messages."""
    act.done(club.remove_channel(channel_id, **act.options))


@command(notify, "test")
def try_channels(
    club: Club,
    out: Out,
    channel_id: Annotated[int | None, argument("A channel; all if left out.", "ID")] = None,
) -> None:
    """Send a test message now."""
    _report(out, club.try_channels(channel_id))


@command(notify)
def send(
    club: Club,
    out: Out,
    again: Annotated[bool, Described("Also try what has failed or was given up.")] = False,
) -> None:
    """Send reminders and waiting messages, as from cron."""
    # Cron mails whatever is printed.
    empty = "Nothing is due to be sent." if sys.stderr.isatty() else ""
    _report(out, club.send_messages(again=again), empty)


def _report(out: Out, rows: list["ladder.DeliveryRow"], empty: str = "") -> None:
    out.report(rows, ladder.DeliveryRow, empty=empty)
    if any(row.failure for row in rows):
        raise typer.Exit(1)
