"""Names that may be one player spelt in two ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from ladder.text import name_key

_SHORTEST_WITH_A_TYPO = 4
_SHORTEST_STEM = 4
_CLIPPED_LENGTHS = (3, 4, 5)
_MOST_WORDS_ABBREVIATED = 4
_MOST_PER_FORM = 3
_CONTRACTION = re.compile("[a-z][b-df-hj-np-tv-xz]{1,3}")


def lookalikes(new: Iterable[str], known: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Pair each new name with the known or earlier new names that it resembles.

    Two names look alike if they differ only in accents, punctuation, the order of their words or
    one mistyped letter, or if one is short for the other. Two names that are merely short for the
    same thing, or share a word, do not. Numbers tell players apart, so must agree.

    Each name is indexed by its forms, so that 10,000 names do not need 50 million comparisons.
    """
    names = [(name, False) for name in known] + [(name, True) for name in new]
    words_of = {name: _words(name) for name, _ in names}
    vocabulary = _Vocabulary(word for words in words_of.values() for word in words)
    index: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    pairs: list[tuple[str, str]] = []
    for name, is_new in names:
        words = words_of[name]
        whole = _in_any_order(words)
        same = [("letters", "".join(words)), *(("typo", form) for form in _typo_forms(words))]
        short = dict.fromkeys(map(_in_any_order, _short_forms(words, vocabulary)))
        if is_new:
            sought = [("whole", whole), *same, ("short", whole)]
            sought += [("whole", form) for form in short]
            alike = (other for form in sought for other in index.get(form, [])[:_MOST_PER_FORM])
            pairs += [(name, other) for other in dict.fromkeys(alike)]
        for form in (("whole", whole), *same, *(("short", form) for form in short)):
            index[form].append(name)
    return pairs


class _Vocabulary:
    """The words of all the names. Only these are tried as short forms, which keeps them few."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = set(words)
        self._contractions: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(filter(_CONTRACTION.fullmatch, self.words)):
            self._contractions[word[0] + word[-1]].append(word)

    def abbreviations(self, word: str) -> list[str]:
        """Return a word's abbreviations, such as "man" for "manchester" and "utd" for "united"."""
        if word.isdigit():
            return []
        forms = [word[:length] for length in _CLIPPED_LENGTHS if word[:length] in self.words]
        for contraction in self._contractions.get(word[0] + word[-1], []):
            letters = iter(word)
            if all(letter in letters for letter in contraction):
                forms.append(contraction)
        return [form for form in dict.fromkeys(forms) if form != word]

    def nicknames(self, word: str) -> list[str]:
        """Return a word's nicknames, such as "wolves" for "wolverhampton"."""
        plurals = (word[:length] + "s" for length in range(_SHORTEST_STEM, len(word) - 1))
        return [form for form in plurals if form in self.words and not word.startswith(form)]


def _words(name: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name_key(name)))
    return re.findall(r"[^\W\d_]+|\d+", bare) or [bare or name]


def _in_any_order(words: Iterable[str]) -> str:
    return " ".join(sorted(words))


def _long_words(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each word that may hold a typo, with the other words. "Tim" is no typo for "Tom"."""
    for at, word in enumerate(words):
        if len(word) >= _SHORTEST_WITH_A_TYPO and not word.isdigit():
            yield word, words[:at] + words[at + 1 :]


def _typo_forms(words: list[str]) -> Iterator[str]:
    """Yield the forms that stay the same if a name has one letter wrong, or two swapped."""
    for word, others in _long_words(words):
        rest = _in_any_order(others)
        for at in range(len(word)):
            yield f"{word[:at]}?{word[at + 1 :]} {rest}"
        for at in range(len(word) - 1):
            yield f"{word[:at]}({''.join(sorted(word[at : at + 2]))}){word[at + 2 :]} {rest}"


def _short_forms(words: list[str], vocabulary: _Vocabulary) -> Iterator[Iterable[str]]:
    """Yield a name without a letter, a word or its last words, and abbreviations of those."""
    for word, others in _long_words(words):
        shorter = (word[:at] + word[at + 1 :] for at in range(len(word)))
        yield from ([form, *others] for form in shorter if form in vocabulary.words)
    numbers = sum(map(str.isdigit, words))
    spellings = {word: [word, *vocabulary.abbreviations(word)] for word in words}
    less_one = (words[:at] + words[at + 1 :] for at in range(len(words)))
    starts = (words[:length] for length in range(1, len(words) + 1))
    for kept in (*less_one, *starts):
        if not kept or sum(map(str.isdigit, kept)) != numbers:
            continue
        # Alone, "Dan" is as likely another person as it is short for "Daniela".
        if 1 < len(kept) <= _MOST_WORDS_ABBREVIATED:
            yield from product(*(spellings[word] for word in kept))
        else:
            yield kept
    if not numbers:
        yield from ([nickname] for nickname in vocabulary.nicknames(words[0]))
