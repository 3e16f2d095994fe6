"""The form of each of the organiser's tasks."""

import re
import secrets

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.errors import LadderError, StorageError
from ladder.messages import Command, Option, render_for
from ladder.web.context import visit
from ladder.web.organise.previews import decide, form_lock, repeat, shown_receipt
from ladder.web.organise.receipts import ActionResult
from ladder.web.organise.tasks.catalogue import TASKS, title_of
from ladder.web.organise.tasks.fields import REASON, menu
from ladder.web.organise.tasks.form import TaskForm
from ladder.web.organise.tasks.task import Task, Values
from ladder.web.pages.form_choices import name_menu
from ladder.web.pages.responses import refusal_status
from ladder.web.server.access import allow
from ladder.web.server.parameters import check_form

blueprint = Blueprint("tasks", __name__)
blueprint.add_app_template_global(TASKS.__getitem__, "task_named")
blueprint.add_app_template_global(shown_receipt)
blueprint.add_app_template_global(secrets.token_urlsafe, "new_request_key")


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
                is_careful=task.is_careful,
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


@blueprint.app_template_filter()
def for_organiser(message: str, task: Task | None = None) -> str:
    """Word a message with the labels of a task's form, and the titles of other tasks."""

    def face(part: Option | Command) -> str | None:
        if isinstance(part, Command):
            return title_of(part)
        fields = task.fields if task else ()
        return next(
            (f"“{field.label}”" for field in fields if part.name in (field.name, field.option)),
            None,
        )

    # A command is run and an option is passed, but a form is used.
    sentence = re.sub(r"\b(run|pass)[ :]“", "use “", render_for(message, face))
    return re.sub(r"\b(Run|Pass) “", "Use “", sentence)
