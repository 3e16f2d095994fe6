"""A task: one action of `Club`, with the words and the fields of its form."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ladder.club.api import Club
from ladder.errors import LadderError
from ladder.messages import Command, Option, Words
from ladder.text import listed, quoted
from ladder.web.organise.tasks.fields import Field

Back = Callable[[Mapping[str, Any], Any], tuple[str, dict[str, Any]]]

REASON = Field("reason", "Reason", help="For the audit.", is_folded=True)
DRY_RUN = Field("dry_run", "Dry run", "flag", "Say what would happen, and write nothing.")
REQUEST_KEY = Field("request_key", "Request key", help="The same body with this key acts once.")
OF_THE_API = (REASON, DRY_RUN, REQUEST_KEY)
"""What every task takes in a request of the API."""
ON = Field("on", "Day", "day", "Leave it empty for today.")


class Prepared(NamedTuple):
    """How a task's form stands for one subject."""

    about: str | None = None
    """What the subject is, in words."""
    current: Mapping[str, str] = {}
    """Present settings. Only those that are changed are sent, so a stale form undoes nothing."""
    only: Collection[str] | None = None
    """The fields that apply, if not all."""
    choices: Mapping[str, Mapping[str, str]] = {}
    """Menus that depend on the club."""


class Task(NamedTuple):
    """One thing that an organiser can change."""

    method: str
    """The method of `Club`, which names it in addresses too."""
    title: str
    fields: Sequence[Field]
    back: Back
    """Gives the endpoint to return to and its values, from the task's values and its result.

    If the form is cancelled, it gets only the subject, and None.
    """
    command: Command | None = None
    """What messages call it, if they do."""
    help: str = ""
    subject: Sequence[str] = ()
    """The fields that the link to the form gives, such as which player it is about."""
    prepare: Callable[..., Prepared] | None = None
    """Takes the club and the subject's values."""
    positional: Sequence[str] = ()
    """The fields that are passed by position, in order. A list among them is spread out."""
    is_careful: bool = False
    """Whether it is shown before it is done, even if it moves no rating."""
    page: str | None = None
    """The endpoint of its own page, which takes the subject, if the general form will not do."""
    found_at: str | None = None
    """Where a message sends people for it, if no link bears its title."""

    def field(self, name: str) -> Field:
        return next(each for each in (*self.fields, REASON) if each.name == name)

    def run(self, club: Club, values: Mapping[str, Any], dry_run: bool = False) -> Any:
        """Do it, and return what the method does."""
        keywords, arguments = dict(values), []
        for name in self.positional:
            value = keywords.pop(name, [])
            arguments += value if isinstance(value, list) else [value]
        return getattr(club, self.method)(*arguments, **keywords, dry_run=dry_run)

    def from_json(self, body: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values of a request's object."""
        known = [each.name for each in (*self.fields, REASON)]
        for name in body.keys() - known:
            raise LadderError(
                f"There is no field {quoted(name)}. This takes {listed(known)}.",
                code="unknown_field",
            )
        return self.complete({name: self.field(name).from_json(body[name]) for name in body})

    def complete(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return values, unless one that is required is missing."""
        for field in self.fields:
            if field.required and values.get(field.name) in (None, "", []):
                raise LadderError(Words("{} is needed.", Option(field.name)), code="missing")
        return values


def back_to(endpoint: str, **names: str) -> Back:
    """Return to a page, whose parameters are taken from the task's fields of these names."""
    return lambda values, _: (endpoint, {key: values.get(name) for key, name in names.items()})
