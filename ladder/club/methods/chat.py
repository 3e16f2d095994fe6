"""The methods of `Club` for its bots in Slack and Discord, and for chat accounts."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.chat_services import ChatAccount
from ladder.club.core.action import Receipt
from ladder.club.inputs.chat import (
    AsOrganiser,
    BotService,
    ChannelLink,
    DiscordToken,
    SlackAppToken,
    SlackBotToken,
)
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions


class ChatMethods(ClubBase):
    @club_method
    def add_slack_bot(
        self,
        channel: ChannelLink,
        bot_token: SlackBotToken,
        app_token: SlackAppToken,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Have a Slack app answer in a `channel`, or give it a new `bot_token` and `app_token`."""
        from ladder.club.notifications.bots import add_slack_bot

        return add_slack_bot(self._session, channel, bot_token, app_token, **acting)

    @club_method
    def add_discord_bot(
        self, channel: ChannelLink, bot_token: DiscordToken, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Have a Discord application answer in a `channel`, or give it a new `bot_token`."""
        from ladder.club.notifications.bots import add_discord_bot

        return add_discord_bot(self._session, channel, bot_token, **acting)

    @club_method
    def add_bot_channel(self, channel: ChannelLink, **acting: Unpack[ActionOptions]) -> Receipt:
        """Have the bot answer in one more `channel`, or turn one of its channels to this league."""
        from ladder.club.notifications.bots import add_bot_channel

        return add_bot_channel(self._session, channel, **acting)

    @club_method
    def remove_bot_channel(self, channel: ChannelLink, **acting: Unpack[ActionOptions]) -> Receipt:
        """Stop the bot from answering in a `channel`, which is given by its link or its id."""
        from ladder.club.notifications.bots import remove_bot_channel

        return remove_bot_channel(self._session, channel, **acting)

    @club_method
    def remove_bot(self, service: BotService, **acting: Unpack[ActionOptions]) -> Receipt:
        """Forget the bot of a `service`, with its tokens, channels and connected accounts."""
        from ladder.club.notifications.bots import remove_bot

        return remove_bot(self._session, service, **acting)

    @club_method
    def bots(self) -> "list[ladder.BotRow]":
        """List the bots and their channels, with whether each connects."""
        from ladder.club.notifications.bots import bots

        return bots(self._session)

    @club_method
    def has_bot(self) -> bool:
        """Whether the club has a bot in any service."""
        from ladder.club.notifications.bots import has_bot

        return has_bot(self._session)

    @club_method
    def bot_logins(self) -> "list[ladder.BotLogin]":
        """Return the bots' tokens. No visitor gets them, not even an organiser."""
        from ladder.club.notifications.bots import bot_logins

        return bot_logins(self._session)

    def note_bot_connected(self, login: "ladder.BotLogin", workspace: str) -> None:
        """Store that the bot with this `login` has connected, and to which `workspace`."""
        from ladder.club.notifications.bots import note_bot_connected

        note_bot_connected(self._session, login, workspace)

    def note_bot_failure(self, login: "ladder.BotLogin", failure: str, *, tell: bool) -> None:
        """Store the `failure` of the bot with this `login`, and perhaps `tell` the organiser."""
        from ladder.club.notifications.bots import note_bot_failure

        note_bot_failure(self._session, login, failure, tell=tell)

    @club_method
    def chat_league(self, account: ChatAccount, channel: str) -> str | None:
        """Name the league of a `channel` in an `account`'s workspace, if a bot answers there."""
        from ladder.club.notifications.bots import chat_league

        return chat_league(self._session, account, channel)

    @club_method
    def chat_code(
        self,
        player: str | None = None,
        *,
        organiser: AsOrganiser = None,
        **acting: Unpack[ActionOptions],
    ) -> "ladder.ChatCode":
        """Make a code that connects a chat account to a `player`, or without one to the visitor.

        It works once, for 10 minutes. They keep their role, unless it makes them an `organiser`.
        """
        from ladder.club.access.chat_accounts import chat_code

        return chat_code(self._session, player, organiser=organiser, **acting)

    @club_method
    def connect_chat(
        self, account: ChatAccount, code: str, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Spend a `code`, and connect an `account` to the person whom it was made for."""
        from ladder.club.access.chat_accounts import connect_chat

        return connect_chat(self._session, account, code, **acting)

    @club_method
    def ask_in_chat(
        self, account: ChatAccount, shown_as: str, name: str, *, is_member: bool = False
    ) -> "ladder.NewcomerRow":
        """Have an `account` wait to be let in under a `name`.

        `shown_as` is what the chat calls it. With `is_member`, it asks to be connected to the
        player who has that name.
        """
        from ladder.club.members.newcomers import ask_in_chat

        return ask_in_chat(self._session, account, shown_as, name, is_member=is_member)

    @club_method
    def chat_visitor(self, account: ChatAccount) -> "ladder.Visitor | None":
        """Return the person to whom an `account` is connected."""
        from ladder.club.access.chat_accounts import chat_visitor

        return chat_visitor(self._session, account)

    @club_method
    def trial_visitor(self, player: str) -> "ladder.Visitor":
        """Return a `player` as a chat would know them, for a command that the organiser tries."""
        from ladder.club.access.chat_accounts import trial_visitor

        return trial_visitor(self._session, player)

    @club_method
    def chat_users(
        self, account: ChatAccount, players: Sequence[str], *, organisers: bool = False
    ) -> list[str]:
        """Return the ids of these `players`, and any `organisers`, in an `account`'s workspace."""
        from ladder.club.access.chat_accounts import chat_users

        return chat_users(self._session, account, players, organisers=organisers)
