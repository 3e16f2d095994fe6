"""The commands of `chat`: setting up the bots in Slack and Discord, and running and trying them."""

import sys
import time
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import ladder
from ladder.chat_services import ChatService, parse_channel
from ladder.cli.options import Act, Club, Db, Out
from ladder.cli.output.terminal import print_notice, print_output
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.chat import AsOrganiser, BotService, ChannelLink
from ladder.errors import LadderError
from ladder.inputs import Described, argument
from ladder.text import listed

if TYPE_CHECKING:
    from ladder.chat.posts import Post

_NO_BOT = "There is no bot. `ladder chat add` adds one."

app = typer.Typer()
chat = subcommands(app, "chat", "Take results and questions in Slack or Discord.")


@command(chat)
def manifest() -> None:
    """Print the text from which Slack makes the club's app."""
    from ladder.chat.services import slack_manifest

    print(slack_manifest(), end="")


@command(chat)
def add(service: BotService, channel: ChannelLink, club: Club, act: Act) -> None:
    """Add a bot, or give it new tokens. It asks for them, or reads them from standard input."""
    from ladder.chat.running import require_libraries

    require_libraries(service)
    parse_channel(channel)  # Before anyone goes to fetch the tokens.
    if service == "slack":
        tokens = _secret("Bot token (xoxb-…)"), _secret("App-level token (xapp-…)")
        # They may come in either order.
        bot_token, app_token = tokens[::-1] if tokens[0].startswith("xapp-") else tokens
        act.done(club.add_slack_bot(channel, bot_token, app_token, **act.options))
    else:
        act.done(club.add_discord_bot(channel, _secret("Token"), **act.options))
    if not act.dry_run:
        print_notice("It connects while `ladder serve` or `ladder chat run` is running.")


def _secret(name: str) -> str:
    typed: str = (
        typer.prompt(name, hide_input=True, err=True)
        if sys.stdin.isatty()
        else sys.stdin.readline()
    )
    return typed.strip()


@command(chat, "channel")
def change_channel(
    channel: ChannelLink,
    club: Club,
    act: Act,
    remove: Annotated[bool, Described("Stop answering there.")] = False,
) -> None:
    """Have the bot answer in one more channel, for the league that --league names."""
    change = club.remove_bot_channel if remove else club.add_bot_channel
    act.done(change(channel, **act.options))


@command(chat, "list")
def list_bots(club: Club, out: Out) -> None:
    """List the bots and their channels, with whether each connects."""
    out.report(club.bots(), ladder.BotRow, empty=_NO_BOT)


@command(chat)
def remove(service: BotService, club: Club, act: Act) -> None:
    """Remove a bot, with its tokens and its connected accounts."""
    act.done(club.remove_bot(service, **act.options))


@command(chat)
def code(
    player: Annotated[str, argument("A player, or an organiser who does not play.", "NAME")],
    club: Club,
    act: Act,
    organiser: AsOrganiser = None,
) -> None:
    """Make a code that connects someone's chat account. It works once, for 10 minutes."""
    from ladder.club.access.devices import CODE_MINUTES

    made, receipt = club.chat_code(player, organiser=organiser, **act.options)
    act.out.notices([receipt.summary])
    if made:
        print_notice(f"They type this in the bot's channel, within {CODE_MINUTES} minutes:")
        print(f"/ladder link {made}")
    act.out.receipt_notices(receipt, dry_run=act.dry_run)


@command(chat)
def run(db: Db = "ladder.db") -> None:
    """Run the bots alone: without the pages, notifications or backups."""
    from ladder.chat.running import require_libraries
    from ladder.cli.serving import until_stopped
    from ladder.web.hosting import jobs
    from ladder.web.hosting.club_server import ClubServer
    from ladder.web.server.settings import NO_BACKUPS, Settings

    server = ClubServer(Settings(db, backups=NO_BACKUPS))
    services: list[ChatService] = [login.service for login in server.site().club.bot_logins()]
    if not services:
        moved = (row.state for row in server.site().club.bots())
        raise LadderError(next(moved, _NO_BOT), code="too_few")
    for service in services:
        require_libraries(service)
    with until_stopped() as running:
        running.enter_context(jobs.in_background(partial(jobs.keep_bots_up, server)))
        print(f"Answering in {listed(map(str.title, services))}.", flush=True)
        print_notice("If a server of this club runs the bots already, this stands by.")
        print_notice("Press Ctrl-C to stop.")
        while True:
            time.sleep(60)


@command(chat, "try")
def try_text(
    player: Annotated[str, argument("Who gives the command.", "PLAYER")],
    text: Annotated[str, argument('What they type after /ladder, as in "beat Bo 11-7".', "TEXT")],
    club: Club,
    dry_run: Annotated[bool, Described("Show what would happen, and write nothing.")] = False,
) -> None:
    """Run one command as a player, and print the bot's answer. Nothing goes to a chat."""
    from ladder.chat.answering import try_command
    from ladder.chat.posts import UnclearError
    from ladder.chat.wording import for_chat

    try:
        answer = try_command(club, player, text, dry_run=dry_run)
    except UnclearError as question:
        print_notice(f"Error: {_as_text(question.post)}")
        raise typer.Exit(1) from None
    except LadderError as error:
        raise LadderError(for_chat(error.message), code=error.code) from None
    for heading, post in (("To the channel:", answer.public), ("To them alone:", answer.private)):
        if post:
            print_output(heading, "bold")
            print_output(_as_text(post))
    if dry_run:
        print_notice("This was a dry run: nothing was written.")


def _as_text(post: "Post") -> str:
    """Write a post, with the command that each of its buttons gives."""
    return "\n".join([post.text, *(f"  [{label}]  {line}" for label, line in post.buttons)])
