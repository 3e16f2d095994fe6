"""What an action does about the facts that it leaves in breach of a competition's rules.

The folds report every such fact. An action compares those reports before and after it. A new fact
that breaks a rule is refused, and anything else goes ahead with a notice of what no longer holds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ladder.club.core.action import Action
from ladder.errors import LadderError
from ladder.formats.breaches import Breach, Rule
from ladder.messages import Command, Words
from ladder.text import numbered

_OUT_OF_REACH = (
    "The sides of {these} were out of each other's reach, which {name} counts all the same."
)
_OF_CHALLENGES: dict[Rule, str] = {
    "challenge after the close": "The rules cancel {these}: {name} had closed.",
    "challenge of an outsider": "The rules cancel {these}: a side was not in {name} then.",
    "challenge while away": "The rules cancel {these}: a side was away.",
    "played while away": "A side of {these} was away, but the result stands.",
    "second challenge": "The rules cancel {these}: a side still had {others} to play.",
    "overtaken challenge": "A side has one at a time, so {others} ended {these} unplayed.",
    "challenge out of reach": _OUT_OF_REACH,
    "challenge too soon": "The sides of {these} met again too soon, which {name} lets stand.",
    "side left": "The rules cancel {these}: a side has left.",
    "side went away": "The rules cancel {these}: a side has gone away.",
    "ladder closed": "The rules cancel {these}: {name} has closed.",
    "void answer": "The award or forfeit of {these} no longer holds.",
}
_OF_MATCHES: dict[Rule, str] = {
    "match after the close": "{name} does not count {these}: it had closed by then.",
    "match of an outsider": "{name} does not count {these}: a side was not in it then.",
    "match out of reach": _OUT_OF_REACH,
    "match after leaving": "A side of {these} had left {name} by then, but the result stands.",
    "second result": "{name} does not count {these}: the same fixture has {others}.",
    "too many games": "{name} takes the score of {these} as one game: it cannot be games won.",
}
_OF_FIXTURES: dict[Rule, str] = {
    "void award": "In {name}, the award of {these} no longer holds.",
}
_SENTENCES = {"challenge": _OF_CHALLENGES, "match": _OF_MATCHES, "fixture": _OF_FIXTURES}

_NEW_CHALLENGES = ("challenge issue", "challenge accept")
"""The actions that make a side busy for some days, which may be days that have passed."""


def breach_notices(competition: str, breaches: Iterable[Breach]) -> Iterator[str]:
    """Yield a sentence for each rule that is broken."""
    by_rule = defaultdict(list)
    for breach in breaches:
        by_rule[breach.rule].append(breach)
    for noun, sentences in _SENTENCES.items():
        for rule in filter(by_rule.__contains__, sentences):
            these = numbered(noun, sorted({breach.number for breach in by_rule[rule]}), most=10)
            others = numbered(noun, sorted({breach.other for breach in by_rule[rule]}), most=10)
            yield sentences[rule].format(name=competition, these=these, others=others)


def settle_ladder_breaches(action: Action, ladder: str, new: Sequence[Breach]) -> None:
    """Refuse an action that gives a side two challenges at once. Tell of any other new breach."""
    for rule, *numbers in new if action.name in _NEW_CHALLENGES else ():
        if rule in ("second challenge", "overtaken challenge"):
            # A new challenge has the highest number, which it loses with this refusal.
            clashing = sorted(numbers)[: 1 if action.name == "challenge issue" else 2]
            raise LadderError(
                "A side has one challenge at a time, and on some days this would give one two: "
                f"see {numbered('challenge', clashing)} in {ladder}.",
                Words("Check the date. {} shows each one's days.", Command("challenge list")),
                code="cannot_challenge",
                field="on",
            )
    action.notices += breach_notices(ladder, new)
