"""Refusals and notices as data: what is wrong, in which field, and the remedy.

A message names options and commands as values, and each face words those in its own way. As a
string, a message reads as it does in a terminal.
"""

from collections.abc import Callable
from typing import NamedTuple, Self


class Option(NamedTuple):
    """An input that a message names, such as `best_of`, and any value to give it."""

    name: str
    value: object = None


class Command(NamedTuple):
    """The words that follow `ladder` in a command. A long one may go `on_own_line`."""

    line: str
    on_own_line: bool = False


Face = Callable[[Option | Command], str | None]
"""How one interface writes an option or a command. It returns None for one that it lacks."""


def terminal_text(part: Option | Command) -> str:
    """Write an option or a command as it is typed in a terminal."""
    if isinstance(part, Command):
        return f"\n  ladder {part.line}" if part.on_own_line else f"`ladder {part.line}`"
    flag = "--" + part.name.replace("_", "-")
    return flag if part.value is None else f"{flag} {part.value}"


class Words(str):
    """A sentence with a `{}` for each value. Users' text is a value, and never in the template."""

    template: str
    values: tuple[object, ...]

    def __new__(cls, template: str, *values: object) -> Self:
        words = super().__new__(cls, _fill_template(template, values, terminal_text))
        words.template, words.values = template, values
        return words

    def __reduce__(self) -> tuple[object, ...]:
        return Words, (self.template, *self.values)


class Message(str):
    """A problem and its remedies, each of them a sentence."""

    problem: str
    remedies: tuple[str, ...]

    def __new__(cls, problem: str, *remedies: str) -> Self:
        sentences = [problem, *remedies]
        if isinstance(problem, Message):
            sentences[:1] = problem.problem, *problem.remedies
        message = super().__new__(cls, _join_sentences(sentences))
        message.problem, message.remedies = sentences[0], tuple(filter(None, sentences[1:]))
        return message

    def __reduce__(self) -> tuple[object, ...]:
        return Message, (self.problem, *self.remedies)


def join_lines(*lines: str) -> Words:
    """Put sentences or messages one under the other."""
    return Words("\n".join(["{}"] * len(lines)), *lines)


def render_for(text: str, face: Face) -> str:
    """Write a message for a face, and leave out the remedies that the face does not offer."""
    if isinstance(text, Message):
        offered = [
            remedy for remedy in text.remedies if all(map(face, options_and_commands(remedy)))
        ]
        return _join_sentences(
            [render_for(sentence, face) for sentence in (text.problem, *offered)]
        )
    return _fill_template(text.template, text.values, face) if isinstance(text, Words) else text


def options_and_commands(text: object) -> list[Option | Command]:
    """Return the options and commands that a sentence, or a message's problem, names."""
    if isinstance(text, Option | Command):
        return [text]
    if isinstance(text, Message):
        return options_and_commands(text.problem)
    values = text.values if isinstance(text, Words) else ()
    return [part for value in values for part in options_and_commands(value)]


def _fill_template(template: str, values: tuple[object, ...], face: Face) -> str:
    def word(value: object) -> object:
        if isinstance(value, Option):
            return face(value) or value.name.replace("_", " ")
        if isinstance(value, Command):
            return face(value) or terminal_text(value)
        return render_for(value, face) if isinstance(value, str) else value

    return template.format(*map(word, values))


def _join_sentences(sentences: list[str]) -> str:
    text, *rest = sentences
    for sentence in filter(None, rest):
        text += sentence if sentence.startswith("\n") else f" {sentence}"
    return text
