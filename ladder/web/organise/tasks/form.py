"""A task's form for one subject: what it shows, and what a filled one asks for."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ladder.club.api import Club
from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.web.organise.tasks.fields import Field
from ladder.web.organise.tasks.task import REASON, Prepared, Task


class TaskForm:
    """`asked` is the query of the link that led here, and `typed` the form if it has been sent."""

    def __init__(
        self, task: Task, club: Club, asked: Mapping[str, str], typed: Mapping[str, str]
    ) -> None:
        self.task = task
        if not all(asked.get(name) for name in task.subject):
            raise LadderError("This link does not say what it is about.", code="missing")
        self.subject = {name: task.field(name).from_text(asked[name]) for name in task.subject}
        prepared = task.prepare(club, *self.subject.values()) if task.prepare else Prepared()
        self.about = prepared.about
        self.fields = [
            each._replace(choices=prepared.choices.get(each.name, each.choices))
            for each in task.fields
            if each.name not in task.subject
            and (prepared.only is None or each.name in prepared.only)
        ] + [REASON]
        names = [each.name for each in self.fields]
        self.was = {name: prepared.current[name] for name in names if name in prepared.current}
        """The settings as they were when the form was first shown."""
        with suppress(ValueError, RecursionError):
            if isinstance(sent := json.loads(typed.get("was", "")), dict):
                self.was = {name: str(sent.get(name, text)) for name, text in self.was.items()}
        # A form that lacks a setting was drawn before that applied. Only a box is lacking when off.
        kept = (each.name for each in self.fields if each.kind != "flag" and each.name in self.was)
        shown = {name: self.was[name] for name in kept} | dict(typed.items())
        if not typed:
            # A link may fill fields in, as the advice of tuning does.
            shown = self.was | dict(asked)
        self.texts = {name: shown.get(name, "").replace("\r\n", "\n").strip() for name in names}

    @property
    def has_changed_folded(self) -> bool:
        return any(each.is_folded and self.is_changed(each) for each in self.fields)

    def is_changed(self, field: Field) -> bool:
        return self.texts[field.name] != self.was.get(field.name, "")

    def values(self) -> dict[str, Any]:
        """Return the subject, and each field that has been filled in or changed."""
        given = {each.name: self._value(each) for each in self.fields if self.is_changed(each)}
        return self.task.complete(self.subject | given)

    def _value(self, field: Field) -> Any:
        text = self.texts[field.name]
        if not text and field.kind not in ("text", "when", "lines", "flag"):
            said = "{} cannot be left empty. It was {}."
            raise LadderError(Words(said, Option(field.name), self.was[field.name]), code="missing")
        return field.from_text(text)
