"""Wording a refusal or a notice for an organiser, who has forms in place of commands."""

import re

from ladder.messages import Command, Option, render_for
from ladder.web.organise.tasks.catalogue import title_of
from ladder.web.organise.tasks.task import Task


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
