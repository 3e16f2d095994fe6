"""Tasks on competitions, their entrants, their fixtures and their challenges."""

from collections.abc import Callable
from functools import partial

from ladder.club.api import Club
from ladder.club.competitions.options import TournamentOptions
from ladder.club.core.action import Receipt
from ladder.club.public import Continued
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Kind
from ladder.messages import Command
from ladder.web.context import visit
from ladder.web.organise.tasks.fields import as_text, menu
from ladder.web.organise.tasks.task import Destination, Prepared, Task, Values, back_to
from ladder.web.pages.competitions import entrant_names

_FOLDED = (
    *("loss_points", "game_points", "best_of", "walkover_points", "bye_points", "score_points"),
    *("tiebreaks", "rematch_days", "idle_days", "idle_drop", "movement"),
)
_ITS_PAGE = back_to("organise.competition", name="competition")


def _new_competition(_: Club, kind: Kind) -> Prepared:
    only = ["name", "sides", "order", "on", *FORMATS[kind].options]
    return Prepared(f"A {FORMATS[kind].wording.noun}", only=only)


def _settings_form(club: Club, name: str) -> Prepared:
    about = club.competition(name)
    now = {"name": about.competition, "starts": about.started, **club.competition_settings(name)}
    only = ["name", about.format.day_setting, *about.format.options]
    return Prepared(about.competition, {key: as_text(value) for key, value in now.items()}, only)


def _next_form(club: Club, name: str) -> Prepared:
    about = club.competition_name(name)
    if about.format.draws_next == "round":
        return Prepared(about.name, only=["on"])
    now = {key: as_text(value) for key, value in club.competition_settings(name).items()}
    now.pop("ends", None)
    return Prepared(about.name, now, ["name", "on", *about.format.options])


def _named(club: Club, name: str) -> Prepared:
    return Prepared(club.competition_name(name).name)


def _join_form(club: Club, name: str) -> Prepared:
    about = club.competition_name(name)
    return Prepared(about.name, only=None if about.format.placement else ["side", "on"])


def _with_entrants(club: Club, name: str) -> Prepared:
    """Offer a competition's entrants for each field that names a side."""
    about = club.competition_name(name)
    entrants = menu(*entrant_names(club, about))
    only = ["side", "challenger", "defender", "to", "until", "on", *about.format.withdrawal_options]
    choices = dict.fromkeys(("side", "challenger", "defender"), entrants)
    return Prepared(about.name, only=only, choices=choices)


def _to_next_cycle(values: Values, result: object) -> Destination:
    name = result.competition if isinstance(result, Continued) else values["competition"]
    return "organise.competition", {"name": name}


def _to_competition(values: Values, _: object) -> Destination:
    name = values.get("name") or values.get("competition")
    return ("organise.competition", {"name": name}) if name else ("organise.competitions", {})


_competition_task = partial(Task, subject=["competition"], back=_ITS_PAGE)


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
    Task(
        Club.add_competition,
        command=Command("competition add"),
        title="Start a competition",
        back=_to_competition,
        subject=["kind"],
        prepare=_new_competition,
        folded=_FOLDED,
    ),
    Task(
        Club.set_competition,
        command=Command("competition set"),
        title="Change the rules or the name",
        back=_to_competition,
        subject=["competition"],
        prepare=_settings_form,
        folded=[*_FOLDED, "starts", "on"],
        last=["starts", "on"],
    ),
    Task(
        Club.next_in_competition,
        command=Command("competition next"),
        title="Draw what comes next",
        back=_to_next_cycle,
        subject=["competition"],
        prepare=_next_form,
        is_careful=True,
        folded=TournamentOptions.__annotations__,
    ),
    _competition_task(
        Club.close_competition,
        command=Command("competition close"),
        title="Close",
        help="Its table stays.",
        prepare=_named,
        is_careful=True,
    ),
    Task(
        Club.void_competition,
        command=Command("competition void"),
        title="Take it back altogether",
        help="For a competition that should never have been. Its matches stay, as friendlies.",
        back=back_to("organise.competitions"),
        subject=["competition"],
        prepare=_named,
    ),
    _competition_task(
        Club.join_competition,
        command=Command("competition join"),
        title="Enter someone",
        prepare=_join_form,
    ),
    _competition_task(
        Club.withdraw_entrant,
        command=Command("competition withdraw"),
        title="Withdraw someone",
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.move_entrant,
        command=Command("competition move"),
        title="Move someone",
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.mark_away,
        command=Command("competition away"),
        title="Mark someone away",
        help="They keep their place.",
        prepare=_with_entrants,
    ),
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
        title="Take back an award",
        help="The fixture can then be played.",
        prepare=_to_award,
    ),
    _competition_task(
        Club.issue_challenge,
        command=Command("challenge issue"),
        title="Issue a challenge",
        prepare=_with_entrants,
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
