"""An import's questions and notices for a page, where an option is a button or a control."""

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from ladder.club.imports.request import RememberedOptions
from ladder.files.read.first_rows import FirstRows
from ladder.files.rows import Choice, TerminalWords
from ladder.messages import Command, Message, Option, Words, options_and_commands, render_for
from ladder.text import listed
from ladder.web.organise.tasks.catalogue import title_of
from ladder.web.organise.uploads.answers import Answers, column_words, page_fields

_MENUS = "the menus above the file's columns"
_KINDS = {"import": "results", "player import": "players"}
_RIVALS = {"sync": "keep", "keep": "sync"}
_VERBS_FOR_A_PAGE = {
    r"(?:pass|add) \{\}": "use {}",
    r"Pass \{\}": "Use {}",
    r"run:? ?\{\}": "use {}",
}


class Wording:
    """Words the messages of one page, and gathers the answers and controls that they name."""

    def __init__(self, answers: Answers, top: FirstRows) -> None:
        self._answers, self._top = answers, top
        self._fields = page_fields(answers["kind"])
        self.choices: list[tuple[list[str], Answers]] = []
        """Each reading that a message offers: some of its matches, and the answers for it."""
        self.named: set[str] = set()
        """The controls that a message has named."""
        self.statuses: list[str] = []
        """The statuses whose meanings were remembered."""
        self._buttons: dict[str, Answers] = {}

    def lines_and_buttons(self, *messages: str) -> tuple[list[str], dict[str, Answers]]:
        """Return the lines of some messages, and the answers that each of their buttons gives."""
        self._buttons = {}
        texts = [render_for(self._for_a_page(message), self._face) for message in messages]
        return [line for text in texts for line in text.split("\n") if line.strip()], self._buttons

    def for_a_receipt(self, notices: Sequence[str]) -> list[str]:
        """Return the notices that offer no choice, since it is too late for one."""
        plain = [self._as_last_time(notice) or notice for notice in notices]
        return [
            notice
            for notice in plain
            if not any(type(part) is Option for part in options_and_commands(notice))
        ]

    def _for_a_page(self, text: str) -> str:
        if isinstance(text, Message):
            return Message(*map(self._for_a_page, (text.problem, *text.remedies)))
        if not isinstance(text, Words):
            return text
        if last_time := self._as_last_time(text):
            return last_time
        if isinstance(text, Choice):
            answers = reduce(self._with_column, text.options, self._answers)
            self.choices.append(([words for _, words in text.matches], answers))
            return ""
        template = text.page_template if isinstance(text, TerminalWords) else text.template
        for pattern, words in _VERBS_FOR_A_PAGE.items():
            template = re.sub(pattern, words, template)
        values = (
            self._for_a_page(value) if isinstance(value, str) else value for value in text.values
        )
        return Words(template, *values)

    def _as_last_time(self, text: str) -> str | None:
        if not isinstance(text, RememberedOptions):
            return None
        settings = [
            self._setting(part) for part in options_and_commands(text) if isinstance(part, Option)
        ]
        return f"Read as last time: {listed(settings)}."

    def _setting(self, option: Option) -> str:
        value = str(option.value)
        if option.name == "column":
            field, _, column = value.partition("=")
            words = column_words(self._answers["kind"], re.sub(r"(?<=ignore)\d+", "", field))
            return f"column {column} as “{words}”" if column else f"without “{words}”"
        if option.name == "status":
            word, _, meaning = _unquoted(option).rpartition("=")
            self.statuses.append(word)
            return f"“{word}” as {meaning}"
        self.named |= {"me"} & {option.name}
        return {
            "me": f"the diary of {_unquoted(option)}",
            "in": f"in {value}",
            "no_header": "without headings",
            "order": f"the {value} match first",
            "home": "the first side at home" if value == "first" else "nobody at home",
        }[option.name]

    def _with_column(self, answers: Answers, option: Option) -> Answers:
        if option.name == "no_header":
            return answers | {"no_header": "yes"}
        if option.name == "sheet":
            return answers | {"sheet": _unquoted(option)}
        field, _, column = _unquoted(option).partition("=")
        field = re.sub(r"(?<=ignore)\d+", "", field)
        others = {
            name: answer
            for name, answer in answers.items()
            if not (name.startswith("column_") and answer == field != "ignore")
        }
        if not column:
            return others | {f"without_{field}": "yes"}
        return others | {f"column_{self._top.letter_of(column) or column}": field}

    def _button(self, label: str, answers: Answers) -> str:
        self._buttons[label] = answers
        return f"“{label}”"

    def _face(self, part: Option | Command) -> str | None:
        if isinstance(part, Option):
            return self._option(part)
        if kind := _KINDS.get(part.line):
            return self._button(f"Read it as {kind}", {"kind": kind})
        return title_of(part)

    def _option(self, option: Option) -> str | None:
        answers, value = self._answers, _unquoted(option)
        if option.name == "column":
            if not value.endswith("="):
                return _MENUS
            words = column_words(answers["kind"], value[:-1]).lower()
            return self._button(f"Read no {words}", self._with_column(answers, option))
        if option.name == "league":
            return self._button(
                f"Import into {option.value}", answers | {"league": str(option.value)}
            )
        field = next(
            (field for field in self._fields if option.name in (field.name, field.option)), None
        )
        if field is None:
            return None
        if field.kind == "flag":
            rival = {_RIVALS[field.name]: ""} if field.name in _RIVALS else {}
            return self._button(field.label, answers | rival | {field.name: "yes"})
        if label := value and self._label(field.name, value):
            rivals = (
                {"sync": "", "keep": ""} if (field.name, value) == ("duplicates", "add") else {}
            )
            return self._button(label, answers | rivals | {field.name: value})
        self.named.add(field.name)
        return f"“{field.label}”"

    def _label(self, name: str, value: str) -> str | None:
        """Return the words on the button that gives a field this value, if a button does."""
        if name == "source":
            return f"Treat it as the sheet {value}"
        if name == "new":
            return "They are new matches"
        field = next(field for field in self._fields if field.name == name)
        return field.choices.get(value) if name in ("duplicates", "home", "encoding") else None


def _unquoted(option: Option) -> str:
    """Return an option's value without the quotes that a terminal needs."""
    value = "" if option.value is None else str(option.value)
    with suppress(ValueError):
        if value.startswith("'"):
            return shlex.split(value)[0]
    return value


def sheet_of_choices(refusal: str) -> Answers:
    """Return as an answer the worksheet that a refusal's readings are of, if there are several."""
    remedies = refusal.remedies if isinstance(refusal, Message) else ()
    options = (option for own in remedies if isinstance(own, Choice) for option in own.options)
    return {option.name: _unquoted(option) for option in options if option.name == "sheet"}
