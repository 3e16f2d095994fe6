"""What an action does about the facts that it leaves in breach of a competition's rules.

The folds report every such fact. An action compares those reports before and after it. A new fact
that breaks a rule is refused, and anything else goes ahead with a notice of what no longer holds.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import select

from ladder.club.competitions.lookup import ladder_now
from ladder.club.core.action import Rerated
from ladder.errors import LadderError
from ladder.formats.breaches import OUT_OF_REACH, Breach, Rule
from ladder.messages import Command, Words
from ladder.rating.moments import day_of
from ladder.store.bulk import tuples
from ladder.store.models import Competition, CompetitionMatch, Match
from ladder.text import numbered

_TOO_FAR_APART = (
    "The sides of {these} were out of each other's reach, which {name} counts all the same."
)
_OF_CHALLENGES: dict[Rule, str] = {
    "challenge after the close": "The rules cancel {these}: {name} had closed.",
    "challenge of an outsider": "The rules cancel {these}: a side was not in {name} then.",
    "challenge while away": "The rules cancel {these}: a side was away.",
    "played while away": "A side of {these} was away, but the result stands.",
    "second challenge": "The rules cancel {these}: a side still had {others} to play.",
    "overtaken challenge": "A side has one at a time, so {others} ended {these} unplayed.",
    "challenge out of reach": _TOO_FAR_APART,
    "challenge too soon": "The sides of {these} met again too soon, which {name} lets stand.",
    "side left": "The rules cancel {these}: a side has left.",
    "side went away": "The rules cancel {these}: a side has gone away.",
    "ladder closed": "The rules cancel {these}: {name} has closed.",
    "void answer": "The award or forfeit of {these} no longer holds.",
}
_OF_MATCHES: dict[Rule, str] = {
    "match after the close": "{name} does not count {these}: it had closed by then.",
    "match of an outsider": "{name} does not count {these}: a side was not in it then.",
    "match out of reach": _TOO_FAR_APART,
    "match after leaving": "A side of {these} had left {name} by then, but the result stands.",
    "second result": "{name} does not count {these}: the same fixture has {others}.",
    "too many games": "{name} takes the score of {these} as one game: it cannot be games won.",
    "wrong total": "In {name}, the score of {these} is missing, or does not add up to the total.",
}
_OF_FIXTURES: dict[Rule, str] = {
    "level tie": "In {name}, {these} is level, so nobody goes on until its card has a winner.",
    "void award": "In {name}, the award of {these} no longer holds.",
}
_SENTENCES = {"challenge": _OF_CHALLENGES, "match": _OF_MATCHES, "fixture": _OF_FIXTURES}

_TWO_AT_ONCE: tuple[Rule, ...] = ("second challenge", "overtaken challenge")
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


def settle_ladder_breaches(later: Rerated, ladder: Competition, known: Collection[Breach]) -> None:
    """Refuse an action that gives a side two challenges at once. Tell of any other new breach."""
    action, now = later.action, ladder_now(later, ladder).breaches
    new = [breach for breach in now if breach.rule != OUT_OF_REACH and breach not in known]
    doubled = [breach for breach in new if breach.rule in _TWO_AT_ONCE]
    if doubled and action.name in _NEW_CHALLENGES:
        # A new challenge has the highest number, which it loses with this refusal.
        clashing = sorted(doubled[0][1:])[: 1 if action.name == "challenge issue" else 2]
        raise LadderError(
            "A side has one challenge at a time, and on some days this would give one two: "
            f"see {numbered('challenge', clashing)} in {ladder.name}.",
            Words("Check the date. {} shows each one's days.", Command("challenge list")),
            code="cannot_challenge",
            field="on",
        )
    action.notices += breach_notices(ladder.name, new + _entered_out_of_reach(later, ladder))


def _entered_out_of_reach(later: Rerated, ladder: Competition) -> list[Breach]:
    """Return the breaches of the matches without a challenge that the action entered or edited."""
    query = select(Match.id, Match.moment).join(CompetitionMatch)
    query = query.filter_by(competition_id=ladder.id, challenge_id=None)
    moments: dict[int, int] = {}
    written = Match if later.action.name == "match edit" else CompetitionMatch
    for first, last in later.action.journal.written(written):
        moments.update(tuples(later.connection, query.where(Match.id.between(first, last))))
    if not moments:
        return []
    breaches = ladder_now(later, ladder, day_of(min(moments.values()))).breaches
    return [
        breach for breach in breaches if breach.rule == OUT_OF_REACH and breach.number in moments
    ]
