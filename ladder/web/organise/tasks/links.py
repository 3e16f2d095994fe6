"""Tasks on sign-in links and organisers."""

from collections.abc import Mapping
from typing import Any

from ladder.messages import Command
from ladder.web.organise.tasks.fields import Field
from ladder.web.organise.tasks.task import Prepared, Task, back_to

_WHOSE = Field("player", "Name", "side", "Leave it empty for everyone.")
_NAME = Field("name", "Name", required=True)
_ROLES = {"no": "Player", "yes": "Organiser"}
_LINKS = back_to("links.index")


def _to_the_new_links(_: Mapping[str, Any], issued: Any) -> tuple[str, dict[str, Any]]:
    return "links.new" if issued else "links.index", {}


TASKS = [
    Task(
        "issue_links",
        command=Command("player link"),
        title="Give a new link",
        help="One person's earlier links stop working. Links for everyone sign nobody out.",
        fields=[
            _WHOSE,
            Field(
                "organiser",
                "Role",
                "yes_no",
                "Leave it empty to keep it. An organiser can change everything.",
                choices=_ROLES,
            ),
        ],
        back=_to_the_new_links,
    ),
    Task(
        "revoke_links",
        command=Command("player link NAME --revoke"),
        title="Revoke links",
        help="They are signed out everywhere, and lose any role. You stay signed in.",
        fields=[_WHOSE],
        back=_LINKS,
        is_careful=True,
    ),
    Task(
        "add_organiser",
        command=Command("player link NAME --not-playing"),
        title="Give a link to an organiser who does not play",
        help="They can change everything, and appear in no table. Any link that they had stops.",
        fields=[_NAME],
        back=_to_the_new_links,
    ),
    Task(
        "remove_organiser",
        command=Command("player link NAME --not-playing --revoke"),
        title="Remove an organiser",
        help="They are signed out everywhere. What they entered stays.",
        fields=[_NAME],
        back=_LINKS,
        subject=["name"],
        prepare=lambda _, name: Prepared(name),
    ),
]
