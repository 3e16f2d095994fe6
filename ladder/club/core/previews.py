"""Running a dry run so that it holds up no writer."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from ladder.club.core.session import Session
from ladder.store.previews import TooSlowError

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def previewing(
    action: Callable[Concatenate[Session, Arguments], Answer],
) -> Callable[Concatenate[Session, Arguments], Answer]:
    """Return the action, with a dry run that starts again on a copy of the club if it is slow.

    Most dry runs end long before a large club could be copied, so each is first tried in place.
    The action may be called twice, so it must not use up or change its arguments.
    """

    @wraps(action)
    def run(club: Session, /, *values: Arguments.args, **options: Arguments.kwargs) -> Answer:
        if not options.get("dry_run"):
            return action(club, *values, **options)
        try:
            return action(replace(club, dry_run_place="time limit"), *values, **options)
        except TooSlowError:
            pass  # Leaving this clause frees the memory of the first try.
        return action(replace(club, dry_run_place="copy"), *values, **options)

    return run
