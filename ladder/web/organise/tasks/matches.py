"""Tasks on a match. They have pages of their own, so these serve the API and messages."""

from ladder.club.matches.details import MatchDetails
from ladder.inputs import fields_of
from ladder.messages import Command
from ladder.web.organise.tasks.fields import Field, Kind, label_for
from ladder.web.organise.tasks.task import Task, back_to

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("draw", "neutral", "friendly"), "flag"),
    **dict.fromkeys(("challenge", "fixture"), "whole"),
    "weight": "number",
    "on": "when",
}
_MATCH = Field("match_id", "Match", "whole", required=True)
_VERSION = Field(
    "version", "Version", help="A match that has changed since it had this is refused."
)
_CHANGES = [
    Field("sides", "Sides", "lines", "In finishing order. A+B is a team, and A=B a tie."),
    *(
        Field(name, label_for(name), _KINDS.get(name, "text"), said.help, option=said.option)
        for name, _, said in fields_of(MatchDetails)
    ),
    Field("in_order", "In order", "flag", "Refuse a score that overrules the order of the sides."),
]


def _task(method: str, title: str, *fields: Field, page: str = "pages.match") -> Task:
    return Task(
        f"{method}_match",
        command=Command(f"match {method}"),
        title=title,
        fields=[_MATCH, *fields, _VERSION],
        back=back_to("pages.match", match_id="match_id"),
        subject=["match_id"],
        positional=["match_id", "sides"],
        page=page,
        found_at="“Edit or void” on the match's page" if method in ("edit", "void") else None,
    )


TASKS = [
    _task(
        "edit",
        "Edit a match",
        *_CHANGES,
        Field("add", "Add", "flag", "Add unknown names as players."),
        page="corrections.edit",
    ),
    _task("void", "Void a match", page="corrections.edit"),
    _task("restore", "Restore a match"),
    _task("confirm", "Confirm a result"),
    _task(
        "settle",
        "Settle a dispute",
        Field("disputer", "Disputer", "player", "Take this player's version."),
        *_CHANGES,
        page="corrections.edit",
    ),
]
