"""Tasks on one fixture or one challenge."""

from collections.abc import Mapping
from typing import Any

from ladder.club.api import Club
from ladder.messages import Command
from ladder.web.context import visit
from ladder.web.organise.tasks.competitions import COMPETITION, with_entrants
from ladder.web.organise.tasks.fields import Field, menu
from ladder.web.organise.tasks.task import ON, Prepared, Task, back_to

_FIXTURE = Field("fixture_id", "Fixture", "whole", required=True)
_CHALLENGE = Field("challenge_id", "Challenge", "whole", required=True)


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
    return _fixture(club, fixture_id)._replace(current={})


def _challenge(club: Club, challenge_id: int) -> Prepared:
    row = club.challenge_state(challenge_id).row
    about = f"{row.challenger} challenges {row.defender}, in {row.competition}"
    return Prepared(about, choices={"side": menu(row.challenger, row.defender)})


def _to_its_competition(values: Mapping[str, Any], _: Any) -> tuple[str, dict[str, Any]]:
    club = visit().club
    if "fixture_id" in values:
        return "organise.competition", {"name": club.fixture(values["fixture_id"]).competition}
    state = club.challenge_state(values["challenge_id"])
    return "organise.competition", {"name": state.row.competition}


def _answer(verb: str, title: str, help_text: str, *fields: Field) -> Task:
    return Task(
        f"{verb}_challenge",
        command=Command(f"challenge {verb}"),
        title=title,
        help=help_text,
        fields=[_CHALLENGE, *fields, ON],
        back=_to_its_competition,
        subject=["challenge_id"],
        prepare=_challenge,
    )


TASKS = [
    Task(
        "edit_fixture",
        command=Command("fixture edit"),
        title="Rearrange a fixture",
        fields=[
            _FIXTURE,
            Field("on", "When", "when", "As in 2026-03-01, or 2026-03-01 19:30."),
            Field("home", "At home", "side"),
            Field("neutral", "Nobody is at home", "flag"),
            Field("note", "Note", help="Such as the court. Only members see it."),
        ],
        back=_to_its_competition,
        subject=["fixture_id"],
        prepare=_fixture,
    ),
    Task(
        "award_fixture",
        command=Command("fixture award"),
        title="Award a fixture",
        help="No rating moves.",
        fields=[
            _FIXTURE,
            Field("side", "Walkover to", "side"),
            Field("neither", "Both sides lose", "flag"),
            ON,
        ],
        back=_to_its_competition,
        subject=["fixture_id"],
        prepare=_to_award,
    ),
    Task(
        "reopen_fixture",
        command=Command("fixture reopen"),
        title="Take back an award",
        help="The fixture can then be played.",
        fields=[_FIXTURE],
        back=_to_its_competition,
        subject=["fixture_id"],
        prepare=_to_award,
    ),
    Task(
        "issue_challenge",
        command=Command("challenge issue"),
        title="Issue a challenge",
        fields=[
            COMPETITION,
            Field("challenger", "Challenger", "side", required=True),
            Field("defender", "Defender", "side", required=True),
            ON,
        ],
        back=back_to("organise.competition", name="competition"),
        subject=["competition"],
        prepare=with_entrants,
    ),
    _answer("accept", "Accept a challenge", "For the defender."),
    _answer("decline", "Decline a challenge", "For the defender, who forfeits it."),
    _answer("cancel", "Cancel a challenge", "Nobody moves."),
    _answer(
        "award",
        "Award a challenge",
        "No rating moves.",
        Field("side", "Winner", "side", required=True),
    ),
]
