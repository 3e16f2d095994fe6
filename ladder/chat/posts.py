"""What comes from a chat and what goes back, in the same form for every service."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ladder.chat_services import ChatAccount

SLASH = "/ladder"


class Event(NamedTuple):
    """A command that someone typed, or that a button held."""

    id: str
    """The same for every delivery of it."""
    account: ChatAccount
    shown_as: str
    """The name that the chat shows, which anyone can choose and so proves nothing."""
    channel: str
    text: str
    """What follows the slash command. A mention is `<@ID>`."""
    button_in: Literal["public", "private"] | None = None
    """The kind of message whose button was pressed, if one was."""

    def in_private(self, message: str) -> "Event":
        """Return this press as one in a private message. A second tap there is the same event."""
        return self._replace(id=f"message {message}", button_in="private")


class Button(NamedTuple):
    """A command, which runs as whoever presses it. So a button gives nobody any right."""

    label: str
    command: str


class Post(NamedTuple):
    """A message. Its text is plain, and each service shows it as it is."""

    text: str
    buttons: Sequence[Button] = ()
    notify: Sequence[str] = ()
    """The ids of those who are mentioned after the text."""
    asker: str | None = None
    """The id of someone who is mentioned before it."""


class Answer(NamedTuple):
    private: Post | None = None
    """For the sender alone."""
    public: Post | None = None
    update: Post | None = None
    """What takes the place of the public message whose button was pressed."""


def privately(*lines: str, buttons: Sequence[Button] = ()) -> Answer:
    """Return an answer for the sender alone. Empty lines are left out."""
    return Answer(Post("\n".join(filter(None, lines)), buttons))


class UnclearError(Exception):
    """A command cannot be carried out until its sender says more."""

    def __init__(self, *lines: str, buttons: Sequence[Button] = ()) -> None:
        self.post = Post("\n".join(filter(None, lines)), buttons)


def shortened(text: str, longest: int) -> str:
    """Cut a text to the length that a service takes."""
    return text if len(text) <= longest else text[: longest - 1] + "…"
