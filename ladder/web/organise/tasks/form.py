"""A task's form for one subject: what it shows, and what a filled one asks for."""

import json
from collections.abc import Mapping
from contextlib import suppress

from ladder.club.api import Club
from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.web.organise.tasks.fields import REASON, Field, read_form
from ladder.web.organise.tasks.task import Prepared, Task, Values


class TaskForm:
    """`asked` is the query of the link that led here, and `typed` the form if it has been sent."""

    def __init__(
        self, task: Task, club: Club, asked: Mapping[str, str], typed: Mapping[str, str]
    ) -> None:
        self.task = task
        if not all(asked.get(name) for name in task.subject):
            raise LadderError("This link does not say what it is about.", code="missing")
        self._subject_texts = {name: asked[name].strip() for name in task.subject}
        subject_fields = [field for field in task.fields if field.name in task.subject]
        self.subject: Values = read_form(subject_fields, self._subject_texts)
        prepared = task.prepare(club, *self.subject.values()) if task.prepare else Prepared()
        self.about = prepared.about
        self.fields = [
            field._replace(choices=prepared.choices.get(field.name, field.choices))
            for field in task.fields
            if field.name not in task.subject
            and (prepared.only is None or field.name in prepared.only)
        ] + [REASON]
        names = [field.name for field in self.fields]
        self.was = {name: prepared.current[name] for name in names if name in prepared.current}
        """The settings as they were when the form was first shown."""
        with suppress(ValueError, RecursionError):
            if isinstance(sent := json.loads(typed.get("was", "")), dict):
                self.was = {name: str(sent.get(name, text)) for name, text in self.was.items()}
        # A setting that was not sent did not apply when the form was drawn, so it is unchanged.
        # A checkbox is the exception: it is not sent when it is off.
        kept = (
            field.name for field in self.fields if field.kind != "flag" and field.name in self.was
        )
        shown = {name: self.was[name] for name in kept} | dict(typed.items())
        if not typed:
            # A link may fill fields in, as the advice of tuning does.
            shown = self.was | dict(asked)
        self.texts = {name: shown.get(name, "").replace("\r\n", "\n").strip() for name in names}

    @property
    def has_changed_folded(self) -> bool:
        return any(field.is_folded and self.is_changed(field) for field in self.fields)

    def is_changed(self, field: Field) -> bool:
        return self.texts[field.name] != self.was.get(field.name, "")

    def values(self) -> Values:
        """Return the subject, and each field that has been filled in or changed."""
        changed = list(filter(self.is_changed, self.fields))
        for field in changed:
            if not self.texts[field.name] and field.kind not in ("text", "when", "lines", "flag"):
                problem = "{} cannot be left empty. It was {}."
                raise LadderError(
                    Words(problem, Option(field.name), self.was[field.name]), code="missing"
                )
        texts = self._subject_texts | {field.name: self.texts[field.name] for field in changed}
        return read_form([*self.task.fields, REASON], texts)
