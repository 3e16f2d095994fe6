"""The bot in Discord, through the gateway.

It asks for no intents, and answers only through interactions. So it needs only the
`applications.commands` scope, and gets no message.
"""

import logging
from typing import TypedDict

import aiohttp
import discord
from discord import app_commands

from ladder.chat.answering import LONGEST_COMMAND
from ladder.chat.posts import SLASH, Answer, Button, Event, Post, shortened
from ladder.chat.services.interface import BotsClub, CannotConnectError, TokenRefusedError
from ladder.chat_services import ChatAccount
from ladder.text import without_markup

_LONGEST_TEXT, _LONGEST_LABEL, _LONGEST_BUTTON_COMMAND = 2000, 80, 100
_AUTHENTICATION_FAILED = 4004
_UNREACHABLE = (discord.DiscordException, aiohttp.ClientError, OSError)
_log = logging.getLogger(__name__)


async def serve(club: BotsClub) -> None:
    """Connect, and answer from then on. The library mends a lost connection by itself."""
    try:
        async with _Bot(club) as bot:
            await bot.start(club.login.token)
    except _UNREACHABLE as error:
        is_shut_out = getattr(error, "code", None) == _AUTHENTICATION_FAILED
        if isinstance(error, discord.LoginFailure) or is_shut_out:
            raise TokenRefusedError("Discord refuses its token. Give it a new one.") from None
        raise CannotConnectError("Discord cannot be reached.") from None


class _Bot(discord.Client):
    def __init__(self, club: BotsClub) -> None:
        super().__init__(intents=discord.Intents.none(), max_messages=None)
        self._club, self._tree = club, app_commands.CommandTree(self)

    async def setup_hook(self) -> None:
        """Put the command in the server's menu. Elsewhere, nobody is offered it."""
        server = discord.Object(self._club.login.server)

        @self._tree.command(
            name=SLASH[1:], description="Enter a result, or see the table", guild=server
        )
        @app_commands.describe(text="beat @someone 11-7, table, help")
        async def command(
            interaction: discord.Interaction, text: app_commands.Range[str, 1, LONGEST_COMMAND]
        ) -> None:
            self._club.start(_answer(self._club, interaction, text.replace("<@!", "<@")))

        try:
            await self._tree.sync(guild=server)
        except discord.Forbidden:
            link = discord.utils.oauth_url(
                self.application_id or 0, guild=server, scopes=["applications.commands"]
            )
            raise CannotConnectError(f"It has not been added to the server. Open {link}") from None
        await self._club.connected(self._club.login.server)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component and interaction.data:
            command = str(interaction.data.get("custom_id"))
            self._club.start(_answer(self._club, interaction, command))


async def _answer(club: BotsClub, interaction: discord.Interaction, text: str) -> None:
    event = _event_of(interaction, text)
    try:
        # If this fails, Discord tells the sender so, and the command must not be carried out.
        await interaction.response.defer(ephemeral=True)
        await _send(interaction, event, await club.answer(event))
    except _UNREACHABLE as error:
        _log.warning("Discord did not take an answer: %s.", type(error).__name__)


def _event_of(interaction: discord.Interaction, text: str) -> Event:
    user, message = interaction.user, interaction.message
    account = ChatAccount("discord", str(interaction.guild_id), str(user.id))
    event = Event(
        str(interaction.id), account, user.display_name, str(interaction.channel_id), text
    )
    if message is None:
        return event
    return (
        event.in_private(str(message.id))
        if message.flags.ephemeral
        else event._replace(button_in="public")
    )


async def _send(interaction: discord.Interaction, event: Event, answer: Answer) -> None:
    private = answer.private
    if event.button_in != "public":
        # Until the private "thinking" message is edited, Discord puts any follow-up in its place.
        await interaction.edit_original_response(**_message(private or Post("Done.")))
        private = None
    elif answer.update:
        await interaction.edit_original_response(**_message(answer.update))
    for post, is_private in ((answer.public, False), (private, True)):
        if post:
            await interaction.followup.send(
                **_message(post), ephemeral=is_private, suppress_embeds=True
            )


class _Message(TypedDict):
    content: str
    view: discord.ui.View
    allowed_mentions: discord.AllowedMentions


def _message(post: Post) -> _Message:
    """Write a post so that its text stays text, and only those whom it is for are notified."""
    fitting = [own for own in post.buttons if len(own.command) <= _LONGEST_BUTTON_COMMAND]
    to_type = [
        f"{own.label}: type {SLASH} {own.command}" for own in post.buttons if own not in fitting
    ]
    text = discord.utils.escape_markdown("\n".join([post.text, *to_type]), ignore_links=False)
    before, after = (
        f"<@{post.asker}> " if post.asker else "",
        "".join(f" <@{user}>" for user in post.notify),
    )
    text = shortened(without_markup(text), _LONGEST_TEXT - len(before + after))
    allowed = discord.AllowedMentions.none()
    allowed.users = [discord.Object(user) for user in post.notify]
    return {"content": before + text + after, "view": _view(fitting), "allowed_mentions": allowed}


def _view(buttons: list[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for label, command in buttons:
        view.add_item(discord.ui.Button(label=shortened(label, _LONGEST_LABEL), custom_id=command))
    # The library would keep a live view in memory. `on_interaction` takes every press instead.
    view.stop()
    return view
