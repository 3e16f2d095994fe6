"""What every method of `Club` does before its own work."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from ladder.club.core.arguments import checking
from ladder.club.core.session import Session
from ladder.club.matches.deadlines import has_overdue
from ladder.store.previews import preview


class ClubBase:
    """The session that a club's methods share."""

    _session: Session
    _catches_up = True

    def catch_up(self) -> None:
        """Do what has fallen due: count the results that nobody disputed in time."""
        if has_overdue(self._session):
            from ladder.club.matches.confirmation import count_overdue

            count_overdue(self._session)

    def _with(self, **changes: Any) -> Self:
        other = copy.copy(self)
        other._session = replace(self._session, **changes)
        return other


Method = TypeVar("Method", bound=Callable[..., object])
Owner = TypeVar("Owner", bound=ClubBase)
Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def club_method(method: Method) -> Method:
    """Catch up, since a `Club` may live for days. Then check the arguments, and run the method."""
    checked = checking(previewing(method))

    @wraps(method)
    def run(club: ClubBase, /, *values: object, **options: object) -> object:
        if club._catches_up and not options.get("dry_run"):
            club.catch_up()
        return checked(club, *values, **options)

    # Typed as the method itself, because some editors cannot follow a ParamSpec.
    return cast(Method, run)


def previewing(
    action: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """Run a dry run through `preview`. That may call it twice, so it must not use up arguments."""

    @wraps(action)
    def run(club: Owner, /, *values: Arguments.args, **options: Arguments.kwargs) -> Answer:
        if not options.get("dry_run"):
            return action(club, *values, **options)
        return preview(lambda place: action(club._with(dry_run_place=place), *values, **options))

    return run
