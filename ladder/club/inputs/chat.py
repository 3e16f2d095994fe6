"""The inputs of the actions on bots and chat accounts."""

from typing import Annotated

from ladder.chat_services import ChatService
from ladder.inputs import Described, Labelled, argument

ChannelLink = Annotated[
    str,
    argument("The channel's link. Right-click its name to copy that.", "CHANNEL"),
    Labelled("The channel's link", "Right-click the channel's name, and copy its link."),
]
SlackBotToken = Annotated[
    str, Labelled("Bot token", "It is under Install App, and starts with xoxb-.", "secret")
]
SlackAppToken = Annotated[
    str,
    Labelled("App-level token", "It is under Basic Information, and starts with xapp-.", "secret"),
]
DiscordToken = Annotated[str, Labelled("Token", "It is on the application's Bot page.", "secret")]
BotService = Annotated[ChatService, argument("The bot's service.", "SERVICE"), Labelled("Service")]
AsOrganiser = Annotated[bool | None, Described("Make them an organiser once they use it.")]
