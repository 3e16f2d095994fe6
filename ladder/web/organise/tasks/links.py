"""Tasks on sign-in links and organisers."""

from ladder.club.api import Club
from ladder.messages import Command
from ladder.web.organise.tasks.task import Destination, Prepared, Task, Values, back_to

_LINKS = back_to("links.index")


def _to_the_new_links(_: Values, issued: object) -> Destination:
    return "links.new" if issued else "links.index", {}


TASKS = [
    Task(
        Club.issue_links,
        command=Command("player link"),
        title="Give a new link",
        help="One person's earlier links stop working. Links for everyone sign nobody out.",
        back=_to_the_new_links,
    ),
    Task(
        Club.revoke_links,
        command=Command("player link NAME --revoke"),
        title="Revoke links",
        help="They are signed out everywhere, and lose any role. You stay signed in.",
        back=_LINKS,
        is_careful=True,
    ),
    Task(
        Club.add_organiser,
        command=Command("player link NAME --not-playing"),
        title="Give a link to an organiser who does not play",
        help="They can change everything, and appear in no table. Any link that they had stops.",
        back=_to_the_new_links,
    ),
    Task(
        Club.remove_organiser,
        command=Command("player link NAME --not-playing --revoke"),
        title="Remove an organiser",
        help="They are signed out everywhere. What they entered stays.",
        back=_LINKS,
        subject=["name"],
        prepare=lambda _, name: Prepared(name),
    ),
]
