"""The services in which a club can have a bot, and how their accounts and channels are named."""

import re
from typing import Literal, NamedTuple

from ladder.errors import LadderError

ChatService = Literal["slack", "discord"]

_SLACK_CHANNEL = re.compile(
    r"(?:https://[\w.-]+\.slack\.com/(?:archives|client/\w+)/)?([CG][A-Z0-9]{6,20})(?:[/?]\S*)?",
    re.A,
)
_DISCORD_CHANNEL = re.compile(
    r"https://(?:\w+\.)?discord(?:app)?\.com/channels/([0-9]{1,20})/([0-9]{1,20})(?:[/?]\S*)?", re.A
)


class ChatAccount(NamedTuple):
    """Someone in a Slack workspace or a Discord server, by the ids that the service gives."""

    service: ChatService
    workspace: str
    user: str

    @property
    def key(self) -> str:
        """The text that is stored."""
        return " ".join(self)

    def of_user(self, user: str) -> "ChatAccount":
        """Return another account of the same workspace."""
        return self._replace(user=user)


def account_from(key: str) -> ChatAccount:
    """Return the account that a stored key stands for."""
    service, workspace, user = key.split(" ")
    return ChatAccount("slack" if service == "slack" else "discord", workspace, user)


class ChannelAddress(NamedTuple):
    """A channel's id. Only Discord's links name the workspace too."""

    service: ChatService
    workspace: str | None
    channel: str


def parse_channel(text: str) -> ChannelAddress:
    """Read a channel's link, or in Slack its id. A refusal does not quote what may be a token."""
    if slack := _SLACK_CHANNEL.fullmatch(text.strip()):
        return ChannelAddress("slack", None, slack[1])
    if discord := _DISCORD_CHANNEL.fullmatch(text.strip()):
        return ChannelAddress("discord", discord[1], discord[2])
    raise LadderError(
        "That is not the link of a channel in Slack or Discord.",
        "Right-click the channel's name there, and copy its link.",
        code="bad_address",
        field="channel",
    )
