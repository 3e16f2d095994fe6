"""Reading what follows a command's verb, as in `Cy Lee Di with Bo 11-7 yesterday`.

A name may have spaces, so a text may be read in several ways. All of them are found, and nothing
chooses between them.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.scores.parser import parse_score
from ladder.typed_days import WEEKDAYS

MENTION = re.compile(r"<@(\w+)>")
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_WORD = re.compile(
    rf"{MENTION.pattern}|{_QUOTED.pattern}|[,+&]|(?:at home|as white|as black|on pen\w*)(?![^\s,)])"
    r"|(?:(?!<@)[^\s,+&])+|\S",
    re.IGNORECASE,
)
_JOINERS = (",", "+", "&", "and")
_MOST_WORDS_IN_A_NAME = 12

_FLAGS = {
    "again": ("again", ""),
    "friendly": ("friendly", ""),
    **dict.fromkeys(("home", "at home", "as white"), ("venue", "home")),
    **dict.fromkeys(("away", "as black"), ("venue", "away")),
    "neutral": ("venue", "neutral"),
    **{day: ("on", day) for day in ("today", "yesterday", *WEEKDAYS)},
}
"""The words that stand alone, each with its clause and its value. White alone may be a surname."""
_TAKE_TEXT = ("on", "in", "label")
_TAKE_NUMBER = ("fixture", "same", "corrects")
VERSION = re.compile(r"#([0-9a-f]{10}-[0-9a-f]{10})")
"""A button says how a match stood when it was shown."""
NUMBER = re.compile(r"[0-9]{1,9}")
RESULT_CLAUSES = (
    "with",
    "score",
    "again",
    "friendly",
    "venue",
    "version",
    *_TAKE_TEXT,
    *_TAKE_NUMBER,
)


class Phrase(NamedTuple):
    """One reading: the names after the verb, those after `with`, and the other clauses."""

    names: tuple[str, ...]
    partners: tuple[str, ...] = ()
    clauses: Mapping[str, str] = {}

    @property
    def has_even_sides(self) -> bool:
        return len(self.names) == 1 + len(self.partners)

    def adding(self, **clauses: object) -> "Phrase":
        """Return the same phrase, with these clauses too."""
        added = {clause: str(value) for clause, value in clauses.items()}
        return self._replace(clauses={**self.clauses, **added})

    def label(self) -> str:
        """Show where the names end, for someone who chooses between readings."""
        partners = f"with {' + '.join(self.partners)}" if self.partners else ""
        others = (value or clause for clause, value in self.clauses.items())
        return " · ".join(filter(None, [" + ".join(self.names), partners, *others]))

    def text(self) -> str:
        """Write the phrase so that it is read in only this way."""
        words = [", ".join(map(in_quotes, self.names)), self.clauses.get("score", "")]
        words += ["with", ", ".join(map(in_quotes, self.partners))] if self.partners else []
        for clause, value in self.clauses.items():
            if clause == "version":
                words.append(f"#{value}")
            elif clause != "score":
                words += [value] if clause == "venue" else [clause, in_quotes(value)]
        return " ".join(filter(None, words))


def in_quotes(name: str) -> str:
    """Put quotes round a name that could be taken for something else."""
    is_plain = not re.search(r"[\s,+&]", name) and name.casefold() not in (
        *_FLAGS,
        *RESULT_CLAUSES,
        "and",
    )
    return name if is_plain or re.search('["“”]', name) else f'"{name}"'


def without_quotes(text: str) -> str:
    return quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text


class Reader:
    """Finds the readings of a text that have only the `allowed` clauses.

    `find` returns the name of the player whom a piece of the text stands for, if there is one.
    """

    def __init__(
        self, text: str, find: Callable[[str], str | None], allowed: Collection[str]
    ) -> None:
        self._text, self._find, self._allowed = text, find, allowed
        self._words = list(_WORD.finditer(text))
        self._furthest = 0

    def readings(self) -> list[Phrase]:
        phrases = (
            phrase for names, end in self._names(0, ()) for phrase in self._rest(end, Phrase(names))
        )
        return list({phrase.text(): phrase for phrase in phrases}.values())

    def obstacle(self) -> tuple[str, str, str]:
        """Split the text round the words at which every reading stopped."""
        at = self._furthest
        if at == len(self._words):
            return self._text, "", ""
        end = at + 1
        while end < len(self._words) and self._word(end)[0].isalpha():
            if self._starts_clause(end) or self._word(end) in _JOINERS:
                break
            end += 1
        start, stop = self._words[at].start(), self._words[end - 1].end()
        return self._text[:start], self._text[start:stop], self._text[stop:]

    def _word(self, at: int) -> str:
        return self._words[at][0].casefold() if at < len(self._words) else ""

    def _between(self, at: int, end: int) -> str:
        return self._text[self._words[at].start() : self._words[end - 1].end()].rstrip(" ,")

    def _names(self, at: int, named: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
        """Yield each run of names that starts at a word, with the word after it."""
        self._furthest = max(self._furthest, at)
        for end in range(at + 1, min(len(self._words), at + _MOST_WORDS_IN_A_NAME) + 1):
            name = self._word(end - 1) != "," and self._find(self._between(at, end))
            if name and name not in named:
                yield (*named, name), end
                for skipped in range(1 + (self._word(end) in _JOINERS)):
                    yield from self._names(end + skipped, (*named, name))

    def _rest(self, at: int, phrase: Phrase) -> Iterator[Phrase]:
        """Yield each way to finish a phrase from a word on."""
        self._furthest = max(self._furthest, at)
        word = self._word(at)
        if not word:
            yield phrase
        elif word == ",":
            yield from self._rest(at + 1, phrase)
        elif word == "with" and "with" in self._allowed and not phrase.partners:
            for partners, end in self._names(at + 1, ()):
                yield from self._rest(end, phrase._replace(partners=partners))
        elif found := self._clause(at):
            clause, value, end = found
            if clause in self._allowed and clause not in phrase.clauses:
                yield from self._rest(end, phrase.adding(**{clause: value}))

    def _clause(self, at: int) -> tuple[str, str, int] | None:
        """Return the clause that starts at a word, its value, and the word after it."""
        word = self._word(at)
        if word in _FLAGS:
            return *_FLAGS[word], at + 1
        if version := VERSION.fullmatch(word):
            return "version", version[1], at + 1
        if word in _TAKE_NUMBER:
            number = self._word(at + 1)
            return (word, number, at + 2) if NUMBER.fullmatch(number) else None
        if word in _TAKE_TEXT:
            if not self._word(at + 1):
                return None
            # Any text is a label, so a long one would swallow a score.
            end = at + 2 if word == "label" else self._next_clause(at + 2)
            return word, without_quotes(self._between(at + 1, end)), end
        end = self._next_clause(at + 1)
        return ("score", score, end) if _may_be_a_score(score := self._between(at, end)) else None

    def _starts_clause(self, at: int) -> bool:
        word = self._word(at)
        is_keyword = word in ("with", *_FLAGS, *_TAKE_TEXT, *_TAKE_NUMBER)
        return is_keyword or bool(VERSION.fullmatch(word))

    def _next_clause(self, at: int) -> int:
        return next(filter(self._starts_clause, range(at, len(self._words))), len(self._words))


def _may_be_a_score(text: str) -> bool:
    """Whether a text starts as a score does. Whether it is one, the league's rules say."""
    if re.match(r"[-+]?[\d½]|dnf\b", text, re.IGNORECASE):
        return True
    with suppress(LadderError):
        parse_score(text)
        return True
    return False
