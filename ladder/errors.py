"""The ways in which a request is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

from ladder.messages import Message, Option, options_and_commands
from ladder.refusal_codes import Code


class LadderError(Exception):
    """A refusal, after which nothing has been written.

    `code` says why, and `field` names the input at fault. `message` has the problem and its
    remedies apart.
    """

    code: Code = "refused"

    def __init__(
        self, problem: str, *remedies: str, code: Code | None = None, field: str | None = None
    ) -> None:
        self.code = code or self.code
        self.message = Message(problem, *remedies)
        named = (part.name for part in options_and_commands(problem) if isinstance(part, Option))
        self.field = field or next(named, None)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[object, ...]:
        # Kinds of refusal take other arguments than they keep, which copying would trip over.
        return Exception.__new__, (type(self), *self.args), vars(self)


@contextmanager
def about_field(field: str) -> Iterator[None]:
    """Put any refusal down to this input, unless it names another."""
    try:
        yield
    except LadderError as error:
        error.field = error.field or field
        raise


class NotFoundError(LadderError):
    """No player, match, league, season or audit entry goes by that name or number."""

    code = "not_found"


class StorageError(LadderError):
    """The database is missing, locked, read-only, full, damaged or not a ladder."""

    code: Code = "storage_failed"


class NotAllowedError(LadderError):
    """A signed-in player asked for something that only another player or the organiser may do."""

    code = "not_allowed"


class StaleError(LadderError):
    """A match has changed since it was shown to the person who now acts on it."""

    code = "stale"


class WhichFixtureError(LadderError):
    """A result may be for a fixture, and someone must say which, or that it is a friendly."""

    code = "missing"

    def __init__(self, fixtures: dict[int, str], problem: str, *remedies: str, field: str) -> None:
        super().__init__(problem, *remedies, field=field)
        self.fixtures = fixtures
        """Each fixture that it could fill, in words, by its number."""
