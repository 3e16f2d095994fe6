"""The form of each of the organiser's tasks: what it shows, and what a filled one asks for."""

import json
import secrets
from collections.abc import Mapping
from contextlib import suppress

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.api import Club
from ladder.errors import LadderError, StorageError
from ladder.messages import Option, Words
from ladder.web.context import visit
from ladder.web.forms import name_menu, refusal_status
from ladder.web.organise.previews import decide, form_lock, repeat, shown_receipt
from ladder.web.organise.receipts import ActionResult
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.organise.tasks.fields import REASON, Field, menu, read_form
from ladder.web.organise.tasks.task import Prepared, Task, Values
from ladder.web.organise.tasks.wording import for_organiser
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("tasks", __name__)
blueprint.add_app_template_global(TASKS.__getitem__, "task_named")
blueprint.add_app_template_global(shown_receipt)
blueprint.add_app_template_filter(for_organiser)
blueprint.add_app_template_global(secrets.token_urlsafe, "new_request_key")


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
        self.about, self.makes_draft = prepared.about, prepared.makes_draft
        self.remarks = prepared.remarks
        self.is_careful = task.is_careful and not (prepared.makes_draft or prepared.has_been_seen)
        self.fields = [
            field._replace(
                choices=prepared.choices.get(field.name, field.choices),
                required=field.required or field.name in prepared.asked,
                is_folded=field.is_folded and field.name not in prepared.asked,
            )
            for field in task.fields
            if field.name not in task.subject
            and (prepared.only is None or field.name in prepared.only)
        ] + [task.reason]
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
            if not self.texts[field.name] and field.kind not in (
                "text",
                "when",
                "lines",
                "prose",
                "flag",
            ):
                problem = "{} cannot be left empty. It was {}."
                raise LadderError(
                    Words(problem, Option(field.name), self.was[field.name]), code="missing"
                )
        texts = self._subject_texts | {field.name: self.texts[field.name] for field in changed}
        values = read_form([*self.task.fields, REASON], texts)
        return values | {"draft": True} if self.makes_draft else values


@blueprint.route("/organise/do/<method>", methods=["GET", "POST"])
@allow("organiser")
def form(method: str) -> ResponseReturnValue:
    task, club = TASKS.get(method) or abort(404), visit().club
    if task.page:
        return redirect(
            visit().url(task.page, **TaskForm(task, club, request.args, {}).subject), 303
        )
    if request.method != "POST":
        return _page(TaskForm(task, club, request.args, {}))
    names = [field.name for field in (*task.fields, REASON)]
    check_form(*names, "was", in_address=names)
    with form_lock():
        # The first tap of two may have renamed or removed what this form is about.
        if repeated := repeat():
            return repeated
        filled = TaskForm(task, club, request.args, request.form)
        try:
            values = filled.values()
            return decide(
                lambda dry_run: task.run(club, values, dry_run),
                lambda result: _way_back(task, values, result),
                back=_way_back(task, filled.subject, None),
                is_careful=filled.is_careful,
                button=task.last_button,
            )
        except StorageError:
            raise
        except LadderError as error:
            return _page(filled, error), refusal_status(error)


def _way_back(task: Task, values: Values, result: ActionResult | None) -> str:
    endpoint, parameters = task.back(values, result)
    return visit().url(endpoint, **parameters)


def _page(filled: TaskForm, error: LadderError | None = None) -> str:
    has_names = any(
        field.kind in ("player", "side") and not field.choices for field in filled.fields
    )
    names = name_menu() if has_names else None
    filled.fields = [
        field._replace(choices=menu(*names or ())) if field.kind == "player" else field
        for field in filled.fields
    ]
    blamed = error and error.field
    named = (
        field.name for field in filled.fields if blamed and blamed in (field.name, field.option)
    )
    return render_template(
        "task.html",
        form=filled,
        back=_way_back(filled.task, filled.subject, None),
        problem=error and for_organiser(error.message, filled.task),
        at_fault=next(named, None),
        names=names,
    )
