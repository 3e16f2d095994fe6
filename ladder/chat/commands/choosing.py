"""Finding what a command such as `confirm` is about: by its number, or as the only one."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ladder.chat.calls import MOST_CHOICES, Call
from ladder.chat.phrases import NUMBER, VERSION
from ladder.chat.posts import SLASH, Button, UnclearError


class Choice(NamedTuple):
    words: str
    is_expected: bool = True
    """Whether a command without a number surely means it, if it is the only one."""


def given_number(call: Call) -> int:
    """Return the number that is all that follows a verb."""
    if not NUMBER.fullmatch(call.rest):
        raise UnclearError(f"Give the number alone, as in {SLASH} {call.example}")
    return int(call.rest)


def chosen(
    call: Call,
    waiting: Callable[[], Mapping[int, Choice]],
    if_none: str,
    *,
    takes_reason: bool = False,
) -> tuple[int, str]:
    """Return the number of what is meant, and a button's version or any reason.

    `waiting` has all that it could be. Other words may say which, or that it is not meant at all,
    as in `confirm 1 no it was 11-9`. So with those, the sender is asked first.
    """
    first, _, after = call.rest.partition(" ")
    number = int(first) if NUMBER.fullmatch(first) else None
    if number is not None and (not after or VERSION.fullmatch(after)):
        return number, after
    choices = waiting()
    # A reason may start with a number, as in `dispute 1 point was missed`.
    if number is not None and takes_reason and (number in choices or not choices):
        return number, after
    if not choices:
        raise UnclearError(if_none)
    shown = list(choices)[-2 * MOST_CHOICES :]
    if len(choices) == 1 and choices[shown[0]].is_expected and not call.rest:
        return shown[0], ""
    reason = call.rest if takes_reason else ""
    raise UnclearError(
        "Which do you mean?" if len(choices) > 1 else "Do you mean this?",
        *(choices[own].words for own in shown),
        f"These are the latest of {len(choices)}." if len(choices) > len(shown) else "",
        buttons=[
            Button(f"{call.verb.capitalize()} {own}", f"{call.verb} {own} {reason}".strip())
            for own in shown
        ],
    )
