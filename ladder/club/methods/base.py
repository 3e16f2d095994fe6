"""What every method of `Club` does before its own work."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast, get_type_hints

from ladder.club.core.action import Receipt, repeated_receipt
from ladder.club.core.arguments import checking
from ladder.club.core.requests import RepeatedRequestError, find_entry
from ladder.club.core.session import Session
from ladder.club.core.slow_work import SlowWork
from ladder.club.matches.deadlines import has_overdue
from ladder.store.previews import preview


class ClubBase:
    """The session that a club's methods share."""

    _session: Session
    _catches_up = True

    def catch_up(self) -> None:
        """Do what has fallen due: count the results that nobody disputed in time."""
        has_results, has_cards = has_overdue(self._session)
        if has_results:
            from ladder.club.matches.confirmation import count_overdue

            count_overdue(self._session)
        if has_cards:
            from ladder.club.squads.answers import count_overdue_cards

            count_overdue_cards(self._session)

    def for_request(self, key: str | None, *body: object) -> Self:
        """Return the same club, which carries out an action once for this `key` and `body`.

        This is for a face whose requests are more than a method's arguments, as a form is.
        """
        return self._with(request=self._session.for_request(key, *body).request)

    def earlier_receipt(self) -> Receipt | None:
        """Return the receipt of the request that `for_request` named, if it was carried out."""
        if not (request := self._session.request):
            return None
        with self._session.database.reading() as connection:
            entry = find_entry(connection, *request)
        return repeated_receipt(entry) if entry else None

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
    checked = checking(once(with_slow_work(previewing(method))))

    @wraps(method)
    def run(club: ClubBase, /, *values: object, **options: object) -> object:
        with club._session.database.kept_open():
            if club._catches_up and not options.get("dry_run"):
                club.catch_up()
            return checked(club, *values, **options)

    # Typed as the method itself, because some editors cannot follow a ParamSpec.
    return cast(Method, run)


def once(
    action: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """Take an action's `request_key`, and answer a retry from the audit."""

    @wraps(action)
    def run(club: Owner, /, *values: Arguments.args, **options: Arguments.kwargs) -> Answer:
        if isinstance(key := options.pop("request_key", None), str):
            body = {name: value for name, value in options.items() if name != "dry_run"}
            club = club.for_request(key, action.__name__, values, body)
        try:
            return action(club, *values, **options)
        except RepeatedRequestError as repeat:
            receipt, answer_type = repeated_receipt(repeat.entry), get_type_hints(action)["return"]
            fields = repeat.entry.answer or ()
            return cast(
                Answer, receipt if answer_type is Receipt else answer_type(*fields, receipt)
            )

    return run


def with_slow_work(
    action: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """Let an action stop for slow work, and then run again. So it must not use up arguments."""

    @wraps(action)
    def run(club: Owner, /, *values: Arguments.args, **options: Arguments.kwargs) -> Answer:
        work = SlowWork()
        return work.run(lambda: action(club._with(slow_work=work), *values, **options))

    return run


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
