"""Tasks on squads, and on the cards of their fixtures."""

from collections.abc import Callable
from functools import partial

from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.messages import Command
from ladder.web.organise.tasks.fields import menu
from ladder.web.organise.tasks.task import Destination, Prepared, Task, Values, back_to


def _named(club: Club, name: str) -> Prepared:
    return Prepared(club.squad(name).row.squad)


def _with_members(club: Club, name: str) -> Prepared:
    row, members = club.squad(name)
    present = menu(*(member.player for member in members if member.is_member))
    now = {"name": row.squad, "captain": row.captain or "none", "venue": row.venue or ""}
    return Prepared(
        row.squad, now, choices={"player": present, "captain": {"none": "Nobody"} | present}
    )


def _to_the_squad(values: Values, _: object) -> Destination:
    name = values.get("name") or values.get("squad")
    return ("pages.player", {"name": name}) if name else ("organise.squads", {})


_squad_task = partial(Task, subject=["squad"], back=_to_the_squad)


def _card_task(method: Callable[..., Receipt], verb: str, title: str) -> Task:
    """Return a task that has a page of its own, and so serves only the API and messages."""
    return Task(
        method,
        command=Command(f"fixture {verb}"),
        title=title,
        back=back_to("organise.competitions"),
        subject=["fixture_id"],
        page="squads.result",
        found_at="the fixture's own page",
    )


TASKS = [
    Task(Club.add_squad, command=Command("squad add"), title="Add a squad", back=_to_the_squad),
    _squad_task(
        Club.edit_squad,
        command=Command("squad edit"),
        title="Change its name, captain or venue",
        prepare=_with_members,
    ),
    _squad_task(
        Club.join_squad, command=Command("squad join"), title="Put a player in it", prepare=_named
    ),
    _squad_task(
        Club.leave_squad,
        command=Command("squad leave"),
        title="Take a player out of it",
        help="Their rubbers stay.",
        prepare=_with_members,
    ),
    _card_task(Club.score_fixture, "score", "Enter a fixture's result"),
    _card_task(Club.confirm_card, "confirm", "Confirm a card"),
]
