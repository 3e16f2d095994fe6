"""How the pages and the API word a refusal or a notice."""

from collections.abc import Collection
from datetime import date

from ladder.messages import Command, Option, Words, render_for

UNREACHABLE = "The club's records cannot be reached just now. Try again soon."
_LABELS = {"k": "K", "best_of": '"Best of"', "in": '"Where it counts"', "vs": '"Opponent"'}
_FIELDS = {"in": "competition", "white": "home"}


def for_page(message: str) -> str:
    """Word a message for someone who has a form, and neither options nor commands."""
    return render_for(
        message, lambda part: _LABELS.get(part.name) if isinstance(part, Option) else None
    )


def with_short_days(words: str) -> str:
    """Write a sentence's days as the pages do, as in 4 Jul."""
    if not isinstance(words, Words):
        return words
    values = (
        f"{value.day} {value:%b}" if isinstance(value, date) else value for value in words.values
    )
    return words.template.format(*values)


def for_api(message: str, fields: Collection[str]) -> str:
    """Word a message for a program whose request takes these fields."""

    def face(part: Option | Command) -> str | None:
        name = _FIELDS.get(part.name, part.name) if isinstance(part, Option) else None
        return f'"{name}"' if name in fields else None

    return render_for(message, face)
