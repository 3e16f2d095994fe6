"""A task: one action of `Club`, with the title and the layout of its form."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ladder.club.api import Club
from ladder.messages import Command
from ladder.web.organise.receipts import ActionResult
from ladder.web.organise.tasks.fields import DRY_RUN, REASON, REQUEST_KEY, Field, method_fields

Values = Mapping[str, object]
"""A task's checked inputs, by name."""
Destination = tuple[str, Values]
"""An endpoint, and the parameters of its address."""
Back = Callable[[Values, ActionResult | None], Destination]

API_FIELDS = (REASON, DRY_RUN, REQUEST_KEY)
"""What every task takes in a request of the API, besides its own fields."""


class Prepared(NamedTuple):
    """What a task's form shows for one subject."""

    about: str | None = None
    """What the subject is, in words."""
    current: Mapping[str, str] = {}
    """Present settings. Only those that are changed are sent, so a stale form undoes nothing."""
    only: Collection[str] | None = None
    """The fields that apply, if not all."""
    choices: Mapping[str, Mapping[str, str]] = {}
    """Menus that depend on the club."""
    asked: Collection[str] = ()
    """The fields that must be answered for this subject, though others may leave them folded."""
    makes_draft: bool = False
    """Whether what it draws is a draft first, which then needs no other look before saving."""
    has_been_seen: bool = False
    """Whether the page that leads to it has shown all that it does."""
    remarks: Sequence[str] = ()
    """What else to know before deciding."""


@dataclass(frozen=True)
class Task:
    """One thing that an organiser can change. Its fields are those that its method declares."""

    method: Callable[..., ActionResult]
    """A method of `Club`, such as `Club.award_fixture`."""
    title: str
    back: Back
    """Gives the page to return to, from the task's values and its result.

    If the form is cancelled, it gets only the subject, and None.
    """
    command: Command | None = None
    """What messages call it, if they do."""
    help: str = ""
    subject: Sequence[str] = ()
    """The fields that the link to the form gives, such as which player it is about."""
    prepare: Callable[..., Prepared] | None = None
    """Takes the club and the subject's values."""
    required: Collection[str] = ()
    """The fields that must be given, besides the subject and those that the method requires."""
    folded: Collection[str] = ()
    """The fields that the form keeps under "More settings"."""
    last: Collection[str] = ()
    """The fields that the form moves to its end."""
    reason: Field = REASON
    is_careful: bool = False
    """Whether it is shown before it is done, even if it moves no rating."""
    last_button: str = "Save"
    """What carries it out, once it has been shown."""
    page: str | None = None
    """The endpoint of its own page, which takes the subject, if the general form will not do."""
    found_at: str | None = None
    """Where a message sends people for it, if no link bears its title."""

    @property
    def name(self) -> str:
        """What addresses call it."""
        return self.method.__name__

    @cached_property
    def fields(self) -> list[Field]:
        required = {*self.subject, *self.required}
        return [
            field._replace(
                required=field.required or field.name in required,
                is_folded=field.name in self.folded,
            )
            for field in sorted(
                method_fields(self.method), key=lambda field: field.name in self.last
            )
        ]

    def run(self, club: Club, values: Values, dry_run: bool = False) -> ActionResult:
        """Call the method with these values."""
        call = inspect.signature(self.method).bind_partial(club)
        keywords = dict(values)
        # Binding by name lets a list such as `sides` fill the method's `*sides`.
        for name, parameter in list(call.signature.parameters.items())[1:]:
            if name in keywords and parameter.kind is not parameter.VAR_KEYWORD:
                call.arguments[name] = keywords.pop(name)
        return self.method(*call.args, **call.kwargs, **keywords, dry_run=dry_run)


def back_to(endpoint: str, **names: str) -> Back:
    """Return to a page, whose parameters are taken from the task's fields of these names."""
    return lambda values, _: (endpoint, {key: values.get(name) for key, name in names.items()})
