"""Tasks on a match. They have pages of their own, so these serve the API and messages."""

from collections.abc import Callable

from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.messages import Command
from ladder.web.organise.tasks.task import Task, back_to


def _task(method: Callable[..., Receipt], verb: str, title: str, page: str) -> Task:
    return Task(
        method,
        command=Command(f"match {verb}"),
        title=title,
        back=back_to("pages.match", match_id="match_id"),
        subject=["match_id"],
        page=page,
        found_at="“Edit or void” on the match's page" if verb in ("edit", "void") else None,
    )


TASKS = [
    _task(Club.edit_match, "edit", "Edit a match", "corrections.edit"),
    _task(Club.void_match, "void", "Void a match", "corrections.edit"),
    _task(Club.restore_match, "restore", "Restore a match", "pages.match"),
    _task(Club.confirm_match, "confirm", "Confirm a result", "pages.match"),
    _task(Club.settle_match, "settle", "Settle a dispute", "corrections.edit"),
]
