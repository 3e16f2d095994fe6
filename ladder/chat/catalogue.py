"""Every command of a chat, and finding the one that was typed."""

import difflib
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from ladder.chat.calls import Call
from ladder.chat.commands import challenges, confirmation, joining, reports, results
from ladder.chat.posts import SLASH, Answer, Button, UnclearError, privately
from ladder.text import listed, quoted


class ChatCommand(NamedTuple):
    verb: str
    example: str
    """What follows the verb."""
    run: Callable[[Call], Answer]
    who: Literal["anyone", "reader", "member"] = "member"
    stands_alone: bool = False
    """Whether words after it are refused. `unlink Bo` must not disconnect its sender."""

    @property
    def usage(self) -> str:
        return f"{self.verb} {self.example}".strip()


_HELP = f"""\
Type {SLASH} and then:
beat @Bo 11-7, lost to @Bo 7-11, drew with @Bo: enter a result
beat @Cy @Di with @Bo: doubles
confirm, dispute, withdraw: answer a result that waits
match 12: see where your match stands, and any dispute of it
table, me, vs @Bo, odds @Bo, fixtures: only you see these
challenge @Bo, accept, decline, cancel: on a ladder. To decline is to forfeit
teams @Ann @Bo @Cy @Di: fair teams
join NAME: become a player
link NAME, link CODE, unlink: connect to a player, or stop
Plain names work too. After a result you can add: yesterday, on DAY, home, away, as white, \
friendly, in COMPETITION, label NAME, again for a rematch, or corrects NUMBER to mend your entry."""


def _help(call: Call) -> Answer:
    if call.visitor is None:
        return privately(joining.HOW_TO_START, _HELP)
    is_organiser = call.visitor.organiser
    return privately(_HELP, "admit, reject: answer those who ask to join" if is_organiser else "")


COMMANDS = [
    ChatCommand("beat", "@Bo 11-7", results.enter),
    ChatCommand("lost to", "@Bo 7-11", results.enter),
    ChatCommand("drew with", "@Bo", results.enter),
    ChatCommand("confirm", "", confirmation.answer_result),
    ChatCommand("dispute", "", confirmation.answer_result),
    ChatCommand("withdraw", "", confirmation.answer_result),
    ChatCommand("match", "12", confirmation.show_match),
    ChatCommand("another", "12", results.enter_as_another),
    ChatCommand("table", "", reports.table, "reader"),
    ChatCommand("me", "", reports.me, stands_alone=True),
    ChatCommand("vs", "@Bo", reports.versus),
    ChatCommand("odds", "@Bo", reports.odds),
    ChatCommand("fixtures", "", reports.fixtures, stands_alone=True),
    ChatCommand("teams", "@Ann @Bo @Cy @Di", reports.teams, "reader"),
    ChatCommand("challenge", "@Bo", challenges.challenge),
    ChatCommand("accept", "", challenges.answer_challenge),
    ChatCommand("decline", "", challenges.answer_challenge),
    ChatCommand("cancel", "", challenges.answer_challenge),
    ChatCommand("join", "Ann Lee", joining.join, "anyone"),
    ChatCommand("link", "Ann Lee", joining.link, "anyone"),
    ChatCommand("unlink", "", joining.unlink, stands_alone=True),
    ChatCommand("admit", "", joining.answer_request),
    ChatCommand("reject", "", joining.answer_request),
    ChatCommand("help", "", _help, "anyone"),
]
_RESULTS = [command for command in COMMANDS if command.run is results.enter]
_BY_FIRST_WORD = {command.verb.split()[0]: command for command in COMMANDS}
_OTHER_WORDS = {
    **dict.fromkeys(("won", "win", "record"), "beat"),
    **dict.fromkeys(("draw", "tied", "tie"), "drew"),
    **dict.fromkeys(("standings", "leaderboard", "ratings", "rankings"), "table"),
    **dict.fromkeys(("undo", "void", "delete"), "withdraw"),
    "lose": "lost",
    "yes": "confirm",
    "no": "dispute",
}
"""What people try in place of a command's first word. These are offered, and never taken."""
_START = re.compile(rf"(?:{SLASH}\b\s*)?(?:i\s+)?(\S*)\s*(.*)", re.IGNORECASE)


def find_command(text: str) -> tuple[ChatCommand, str]:
    """Return the command that a text starts with and the rest of it, or offer the nearest."""
    start = _START.fullmatch(" ".join(text.split()))
    assert start
    word, rest = start[1].casefold() or "help", start[2]
    if command := _BY_FIRST_WORD.get(word):
        if rest and command.stands_alone:
            raise UnclearError(f"{SLASH} {word} is about you, and takes nothing after it.")
        return command, _after_verb(command, rest)
    problem, more = f"{quoted(start[1])} is not a command.", f"{SLASH} help lists them all."
    words = [word, *rest.casefold().split()]
    if "by" in words or any(_BY_FIRST_WORD.get(later) in _RESULTS for later in words):
        # As in "Bo beat me". Who won cannot be taken from that, so there is no button.
        usages = listed((f"{SLASH} {command.usage}" for command in _RESULTS), "or")
        raise UnclearError(f"{problem} Start with what you did, as in {usages}")
    if near := _nearest(word, 0.7):
        line = f"{near.verb} {_after_verb(near, rest)}".strip()
        question = f"Did you mean {near.verb}, as in {SLASH} {near.usage}?"
        raise UnclearError(f"{problem} {question}", buttons=[Button(f"Yes: {near.verb}", line)])
    later = next(filter(None, map(_BY_FIRST_WORD.get, words)), None)
    if near := later or _nearest(word, 0.4):
        problem += f" The nearest is {SLASH} {near.usage}"
    raise UnclearError(problem, more)


def _after_verb(command: ChatCommand, rest: str) -> str:
    """Take off the second word of a verb such as `lost to`, which may be left out."""
    first, _, after = rest.partition(" ")
    return after if first.casefold() in command.verb.split()[1:] else rest


def _nearest(word: str, likeness: float) -> ChatCommand | None:
    for near in difflib.get_close_matches(word, [*_BY_FIRST_WORD, *_OTHER_WORDS], 1, likeness):
        return _BY_FIRST_WORD[_OTHER_WORDS.get(near, near)]
    return None
