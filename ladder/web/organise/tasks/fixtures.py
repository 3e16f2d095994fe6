"""Tasks on one fixture, or on one challenge."""

from collections.abc import Callable
from functools import partial

from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.club.public import Arrangement
from ladder.messages import Command
from ladder.web.context import visit
from ladder.web.organise.tasks.fields import menu
from ladder.web.organise.tasks.task import Destination, Prepared, Task, Values


def _fixture(club: Club, fixture_id: int) -> Prepared:
    row = club.fixture(fixture_id)
    sides = menu(*filter(None, (row.side1, row.side2)))
    where = ", ".join(filter(None, (row.competition, row.stage)))
    current = {"on": row.date and row.when, "note": row.note, "home": row.has_home and row.side1}
    return Prepared(
        f"{row.side1 or '?'} v {row.side2 or '?'}, in {where}",
        {name: str(text or "") for name, text in current.items()},
        choices={"home": sides, "side": sides},
    )


def _to_award(club: Club, fixture_id: int) -> Prepared:
    prepared = _fixture(club, fixture_id)
    return prepared._replace(current={}, remarks=_who_tried(club.arrangement(fixture=fixture_id)))


def _who_tried(arrangement: Arrangement) -> list[str]:
    return [row.words for row in arrangement.proposals] or ["Nobody has proposed a time here."]


def _challenge(club: Club, challenge_id: int) -> Prepared:
    row = club.challenge_state(challenge_id).row
    about = f"{row.challenger} challenges {row.defender}, in {row.competition}"
    remarks = _who_tried(club.arrangement(challenge=challenge_id))
    return Prepared(about, choices={"side": menu(row.challenger, row.defender)}, remarks=remarks)


def _to_its_competition(values: Values, _: object) -> Destination:
    club = visit().club
    if "fixture_id" in values:
        name = club.fixture(int(str(values["fixture_id"]))).competition
    else:
        name = club.challenge_state(int(str(values["challenge_id"]))).row.competition
    return "organise.competition", {"name": name}


def _answer(method: Callable[..., Receipt], verb: str, title: str, help_text: str) -> Task:
    return Task(
        method,
        command=Command(f"challenge {verb}"),
        title=title,
        help=help_text,
        back=_to_its_competition,
        subject=["challenge_id"],
        prepare=_challenge,
    )


_fixture_task = partial(Task, subject=["fixture_id"], back=_to_its_competition)


TASKS = [
    _fixture_task(
        Club.edit_fixture,
        command=Command("fixture edit"),
        title="Rearrange a fixture",
        prepare=_fixture,
    ),
    _fixture_task(
        Club.award_fixture,
        command=Command("fixture award"),
        title="Award a fixture",
        help="No rating moves.",
        prepare=_to_award,
    ),
    _fixture_task(
        Club.reopen_fixture,
        command=Command("fixture reopen"),
        title="Take back an award or a card",
        help="The fixture can then be played.",
        prepare=_to_award,
    ),
    _answer(Club.accept_challenge, "accept", "Accept a challenge", "For the defender."),
    _answer(
        Club.decline_challenge,
        "decline",
        "Decline a challenge",
        "For the defender, who forfeits it.",
    ),
    _answer(Club.cancel_challenge, "cancel", "Cancel a challenge", "Nobody moves."),
    _answer(Club.award_challenge, "award", "Award a challenge", "No rating moves."),
]
