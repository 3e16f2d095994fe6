"""The bot in Discord, through the gateway.

It asks for no intents, and answers only through interactions. So it needs only the
`applications.commands` scope, and gets no message.
"""

import asyncio
import logging
from collections.abc import Awaitable
from typing import TypedDict

import aiohttp
import discord
from discord import app_commands

from ladder.chat.answering import LONGEST_COMMAND
from ladder.chat.posts import SLASH, Answer, Button, Event, Post, shortened
from ladder.chat.services.responder import CannotConnectError, Responder, TokenRefusedError
from ladder.chat_services import ChatAccount
from ladder.text import without_markdown, without_markup

_LONGEST_TEXT, _LONGEST_LABEL, _LONGEST_BUTTON_COMMAND = 2000, 80, 100
_OFFLINE_SECONDS = 45.0
"""How long the library may try to connect. It would go on for ever, and tell nobody."""
_AUTHENTICATION_FAILED = 4004
_UNREACHABLE = (discord.DiscordException, aiohttp.ClientError, OSError)
_log = logging.getLogger(__name__)


async def serve(responder: Responder) -> None:
    """Connect, and answer from then on. The library mends a lost connection by itself."""
    try:
        async with (
            asyncio.timeout(_OFFLINE_SECONDS) as time_limit,
            _Bot(responder, time_limit) as bot,
        ):
            await bot.start(responder.login.token)
    except _UNREACHABLE as error:
        is_shut_out = getattr(error, "code", None) == _AUTHENTICATION_FAILED
        if isinstance(error, discord.LoginFailure) or is_shut_out:
            raise TokenRefusedError("Discord refuses its token. Give it a new one.") from None
        raise CannotConnectError("Discord cannot be reached.") from None


class _Bot(discord.Client):
    def __init__(self, responder: Responder, time_limit: asyncio.Timeout) -> None:
        super().__init__(intents=discord.Intents.none(), max_messages=None)
        self._responder, self._tree = responder, app_commands.CommandTree(self)
        self._time_limit = time_limit

    async def connect(self, *, reconnect: bool = True) -> None:
        try:
            await super().connect(reconnect=reconnect)
        except AttributeError:
            if self.ws is not None:
                raise
            # The first try has failed, and discord.py tries to resume a socket that it never had.
            raise ConnectionError from None

    async def setup_hook(self) -> None:
        """Put the command in the server's menu. Elsewhere, nobody is offered it."""
        server = discord.Object(self._responder.login.server)

        @self._tree.command(
            name=SLASH[1:], description="Enter a result, or see the table", guild=server
        )
        @app_commands.describe(text="beat @someone 11-7, table, help")
        async def command(
            interaction: discord.Interaction, text: app_commands.Range[str, 1, LONGEST_COMMAND]
        ) -> None:
            self._responder.start(_answer(self._responder, interaction, text.replace("<@!", "<@")))

        try:
            await self._tree.sync(guild=server)
        except discord.Forbidden:
            link = discord.utils.oauth_url(
                self.application_id or 0, guild=server, scopes=["applications.commands"]
            )
            raise CannotConnectError(f"It has not been added to the server. Open {link}") from None

    async def on_connect(self) -> None:
        self._responder.connected(self._responder.login.server)
        await self.on_resumed()

    async def on_resumed(self) -> None:
        self._time_limit.reschedule(None)

    async def on_disconnect(self) -> None:
        if self._time_limit.when() is None and not self.is_closed():
            self._time_limit.reschedule(self.loop.time() + _OFFLINE_SECONDS)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component and interaction.data:
            command = str(interaction.data.get("custom_id"))
            self._responder.start(_answer(self._responder, interaction, command))


async def _answer(responder: Responder, interaction: discord.Interaction, text: str) -> None:
    event = _event_of(interaction, text)
    # If this fails, Discord tells the sender so, and the command must not be carried out.
    if await _discord_accepts(interaction.response.defer(ephemeral=True)):
        await _send(interaction, event, await responder.answer(event))


async def _discord_accepts(request: Awaitable[object]) -> bool:
    try:
        await request
    except (*_UNREACHABLE, RuntimeError) as error:  # The last is that of a client that has closed.
        _log.warning("Discord did not take an answer: %s.", type(error).__name__)
        return False
    return True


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
    edit, private = answer.update, answer.private
    if event.button_in != "public":
        # Until the private "thinking" message is edited, Discord puts any follow-up in its place.
        edit, private = private or Post("Done."), None
    if edit:
        await _discord_accepts(interaction.edit_original_response(**_message(edit)))
    for post, is_private in ((answer.public, False), (private, True)):
        if post:
            send = interaction.followup.send
            await _discord_accepts(
                send(**_message(post), ephemeral=is_private, suppress_embeds=True)
            )


class _Message(TypedDict):
    content: str
    view: discord.ui.View
    allowed_mentions: discord.AllowedMentions


def _message(post: Post) -> _Message:
    """Write a post so that its text stays text, and only those whom it is for are notified."""
    fitting = [button for button in post.buttons if len(button.command) <= _LONGEST_BUTTON_COMMAND]
    others = (button for button in post.buttons if button not in fitting)
    to_type = [f"{label}: type {SLASH} {command}" for label, command in others]
    text = without_markdown("\n".join([post.text, *to_type]))
    before = f"<@{post.asker}> " if post.asker else ""
    after = "".join(f" <@{user}>" for user in post.notify)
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
