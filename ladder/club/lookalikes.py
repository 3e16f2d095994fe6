"""Names that may be one player spelt in two ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ladder.text import name_key

_SHORTEST_WITH_A_TYPO = 4


def lookalikes(new: Iterable[str], known: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Pair each new name with the known or earlier new names that it resembles.

    Two names look alike if they differ only in accents, punctuation, the order of their words, one
    whole word, or one slip of a letter. Numbers and initials tell players apart, so must agree.
    Each name is filed under its forms with one letter or word left out, so that 10,000 names need
    no 50 million comparisons.
    """
    filed: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    pairs: list[tuple[str, str]] = []
    for names, is_new in ((known, False), (new, True)):
        for name in names:
            same, shortened, whole = _forms(name)
            if is_new:
                sought = [*same, ("shortened", whole), *(("whole", form) for form in shortened)]
                alike = {other: None for form in sought for other in filed.get(form, [])[:3]}
                pairs += [(name, other) for other in alike]
            for form in (*same, ("whole", whole), *(("shortened", form) for form in shortened)):
                filed[form].append(name)
    return pairs


def _forms(name: str) -> tuple[list[tuple[str, str]], list[str], str]:
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name_key(name)))
    words = re.findall(r"[^\W\d_]+|\d+", bare) or [bare]
    whole = " ".join(sorted(words))
    marks = " ".join(word for word in words if word.isdigit() or len(word) == 1)
    letters = "".join(word for word in words if not word.isdigit() and len(word) > 1)
    slips = [letters]
    if len(letters) >= _SHORTEST_WITH_A_TYPO:
        slips += [letters[:at] + letters[at + 1 :] for at in range(len(letters))]
    shortened = [
        " ".join(sorted(words[:at] + words[at + 1 :]))
        for at, word in enumerate(words)
        if len(words) > 1 and not word.isdigit()
    ]
    same = [("words", whole), *((f"slip {marks}", slip) for slip in dict.fromkeys(slips))]
    return same, shortened, whole
