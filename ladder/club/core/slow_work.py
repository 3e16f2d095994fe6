"""Slow work that an action needs, such as pairing a round, done while the club is not locked.

The action stops where it needs an answer that it has not got, and its transaction rolls back. The
answer is worked out, and the action runs again from its start. If the club has changed meanwhile,
the action asks another question, so it never gets a stale answer.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

Question = TypeVar("Question", bound=Hashable)
Answer = TypeVar("Answer")


class UnansweredError(Exception):
    """An action needs an answer first. This is not a refusal, and no user sees it."""


class SlowWork:
    """The answers that one call of an action has asked for."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, object] = {}
        self._wanted: dict[Hashable, Callable[[], object]] = {}

    def answer(self, work: Callable[[Question], Answer], question: Question) -> Answer:
        """Return what a pure function gives for a question, or stop the action to work that out."""
        if (work, question) not in self._answers:
            self._wanted[work, question] = lambda: work(question)
            raise UnansweredError
        return cast(Answer, self._answers[work, question])

    def run(self, action: Callable[[], Answer]) -> Answer:
        """Run an action, and again after each question that stops it."""
        while True:
            try:
                return action()
            except UnansweredError:
                key, work = self._wanted.popitem()
            self._answers[key] = work()
