"""Finding what a command such as `confirm` is about: by its number, or as the only one."""

from collections.abc import Callable, Mapping

from ladder.chat.conversation import MOST_CHOICES, Conversation
from ladder.chat.phrases import NUMBER
from ladder.chat.posts import Button, UnclearError


def chosen(
    talk: Conversation, waiting: Callable[[], Mapping[int, str]], if_none: str
) -> tuple[int, str]:
    """Return the number of what is meant, and the words after it.

    `waiting` describes all that it could be, by number. Words without a number may be meant to say
    which, so then even the only one is shown first.
    """
    first, _, after = talk.rest.partition(" ")
    if NUMBER.fullmatch(first):
        return int(first), after
    choices = waiting()
    if not choices:
        raise UnclearError(if_none)
    if len(choices) == 1 and not talk.rest:
        return next(iter(choices)), ""
    shown = list(choices)[-2 * MOST_CHOICES :]
    raise UnclearError(
        "Which do you mean?" if len(choices) > 1 else "Do you mean this?",
        *(choices[number] for number in shown),
        f"These are the latest of {len(choices)}." if len(choices) > len(shown) else "",
        buttons=[
            Button(
                f"{talk.verb.capitalize()} {number}", f"{talk.verb} {number} {talk.rest}".strip()
            )
            for number in shown
        ],
    )
