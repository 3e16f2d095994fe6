"""Tasks on competitions and their entrants."""

import statistics
from functools import partial

from ladder.club.api import Club
from ladder.club.competitions.options import TournamentOptions
from ladder.club.competitions.tournament.fixtures import TO_PLAY
from ladder.club.public import CompetitionName, Continued
from ladder.files.sides import BYE
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Kind
from ladder.messages import Command
from ladder.web.context import visit
from ladder.web.organise.tasks.fields import REASON, as_text, menu
from ladder.web.organise.tasks.task import Destination, Prepared, Task, Values, back_to
from ladder.web.pages.competitions import entrant_names

_FOLDED = (
    *("loss_points", "game_points", "best_of", "walkover_points", "bye_points", "score_points"),
    *("scores_are", "tiebreaks", "rematch_days", "idle_days", "idle_drop", "movement"),
    *("first_colour", "place", "federation", "arbiter", "time_control", "groups_from"),
)
_ITS_PAGE = back_to("organise.competition", name="competition")


def _new_competition(club: Club, kind: Kind) -> Prepared:
    format, tables = FORMATS[kind], [row.name for row in visit().competitions.of_league()]
    only = ["name", "sides", "on", *format.options] + ["order"] * (not format.has_courts)
    only = [name for name in only if name != "scorecard" or club.squads()]
    makes_draft = format.has_fixtures and not format.has_courts
    only += ["source", "top"] * bool(tables) + ["draft"] * (not makes_draft)
    only += ["open_entries"] + ["groups_from"] * (format.placement == "group")
    return Prepared(
        f"A {format.wording.noun}",
        only=only,
        choices={"source": menu(*tables)},
        asked=format.asked_options,
        makes_draft=makes_draft,
    )


def _settings_form(club: Club, name: str) -> Prepared:
    about = club.competition(name)
    now = {"name": about.competition, "starts": about.started, **club.competition_settings(name)}
    only = ["name", "starts" if about.is_draft else about.format.day_setting, *about.format.options]
    now["open_entries"] = club.competition_name(name).takes_entries
    only += ["open_entries"] * (about.is_draft or about.format.placement != "seed")
    only = [name for name in only if name != "scorecard" or about.scorecard]
    return Prepared(about.competition, {key: as_text(value) for key, value in now.items()}, only)


def _next_form(club: Club, name: str) -> Prepared:
    about = club.competition_name(name)
    if about.format.has_courts:
        return Prepared(about.name, only=[], has_been_seen=True)
    if about.format.has_boards:
        return Prepared(about.name, only=["on"], makes_draft=True)
    now = {key: as_text(value) for key, value in club.competition_settings(name).items()}
    now.pop("ends", None)
    options = [name for name in about.format.options if name != "scorecard" or now[name]]
    return Prepared(about.name, now, ["name", "on", *options], makes_draft=True)


def _named(club: Club, name: str) -> Prepared:
    return Prepared(club.competition_name(name).name)


def _publishing_form(club: Club, name: str) -> Prepared:
    about = club.competition_name(name)
    if about.format.has_boards and not about.is_draft:
        return Prepared(about.name, only=["redraw", "keep"], has_been_seen=True)
    draft = club.draft(name)
    return Prepared(draft.about.competition, only=None if draft.changes else ())


def _join_form(club: Club, name: str) -> Prepared:
    about = club.competition_name(name)
    only = ["side", "add", *["to"] * bool(about.format.placement), *["on"] * (not about.is_draft)]
    choices, remarks = _groups_of_draft(club, about), _about_the_round(club, about)
    return Prepared(about.name, only=only, choices=choices, remarks=remarks)


def _about_the_round(club: Club, about: CompetitionName) -> list[str]:
    """Warn that a change of players at a social evening would draw the round on court again."""
    is_on = about.format.has_courts and not about.is_draft
    now = club.tournament_overview(about.name).current_round if is_on else None
    if not (now and all(row.is_to_play for row in now.fixtures)):
        return []
    return [
        f"{now.title} has no score yet, so it will be drawn again. If it is being played, wait "
        "for one of its scores first."
    ]


def _groups_of_draft(club: Club, about: CompetitionName) -> dict[str, dict[str, str]]:
    """Offer a draft's groups as a menu, with a new one at the bottom."""
    if not (about.is_draft and about.format.placement == "group"):
        return {}
    last = max((row.group for row in club.draft(about.name).rows), default=0)
    noun = about.format.wording.group
    groups = {str(group): f"{noun.capitalize()} {group}" for group in range(1, last + 1)}
    return {"to": groups | {str(last + 1): f"A new {noun} at the bottom"}}


def _with_entrants(club: Club, name: str) -> Prepared:
    """Offer a competition's entrants for each field that names a side."""
    about = club.competition_name(name)
    sides = ("side", "other", "challenger", "defender")
    only = [*sides, "new", "to", "until", "points"]
    only += [] if about.is_draft else ["on", *about.format.withdrawal_options]
    choices = dict.fromkeys(sides, menu(*entrant_names(club, about)))
    choices |= _groups_of_draft(club, about)
    return Prepared(about.name, only=only, choices=choices, remarks=_about_the_round(club, about))


def _board_form(club: Club, name: str) -> Prepared:
    about = club.competition_name(name)
    sides = menu(*entrant_names(club, about))
    return Prepared(about.name, choices={"white": sides, "black": sides | {BYE: "The bye"}})


def _bye_form(club: Club, name: str) -> Prepared:
    about, settings = club.competition_name(name), club.competition_settings(name)
    rounds, for_a_draw = (
        range(1, int(str(settings["rounds"])) + 1),
        as_text(settings["draw_points"]),
    )
    choices = {
        "side": menu(*entrant_names(club, about)),
        "round": {str(number): f"Round {number}" for number in rounds},
        "points": {for_a_draw: f"A draw's points: {for_a_draw}", "0": "Nothing"},
    }
    return Prepared(about.name, choices=choices)


def _with_rounds(club: Club, name: str) -> Prepared:
    overview, rounds = club.tournament_overview(name), {}
    for view in overview.rounds:
        days = [row.date for row in view.fixtures if row.status in (*TO_PLAY, "pending")]
        if view.number and days:
            day = statistics.mode(days)
            rounds[str(view.number)] = f"{view.title}, {day}" if day else view.title
    return Prepared(overview.about.competition, choices={"round": rounds})


def _to_its_group(values: Values, result: object) -> Destination:
    """Return to a competition, and in a draft to the group that someone was moved to."""
    name = str(values["competition"])
    is_in_draft = result and visit().club.competition_name(name).is_draft
    anchor = f"place-{values['to']}" if is_in_draft else None
    return "organise.competition", {"name": name, "_anchor": anchor}


def _to_next_cycle(values: Values, result: object) -> Destination:
    name = result.competition if isinstance(result, Continued) else values["competition"]
    return _to_its_courts({"competition": name}, result)


def _to_new_competition(values: Values, result: object) -> Destination:
    if not result:
        return _to_competition(values, result)
    return _to_its_courts({"competition": values["name"]}, result)


def _to_its_courts(values: Values, _: object) -> Destination:
    """Return to a competition. A social evening is run from the page that everyone sees."""
    about = visit().club.competition_name(str(values["competition"]))
    is_on = about.format.has_courts and not about.is_draft
    return "competitions.show" if is_on else "organise.competition", {"name": about.name}


def _to_competition(values: Values, _: object) -> Destination:
    name = values.get("name") or values.get("competition")
    return ("organise.competition", {"name": name}) if name else ("organise.competitions", {})


_competition_task = partial(Task, subject=["competition"], back=_ITS_PAGE)


TASKS = [
    Task(
        Club.add_competition,
        command=Command("competition add"),
        title="Start a competition",
        back=_to_new_competition,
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
        Club.redraw_draft,
        command=Command("competition redraw"),
        title="Make these changes",
        help="The draft follows the results that have come in. Whoever you have moved stays.",
        prepare=_named,
        back=_to_its_courts,
        found_at="the draft's page",
    ),
    _competition_task(
        Club.publish_competition,
        command=Command("competition publish"),
        title="Publish",
        help="Everyone sees it, and its players are told.",
        prepare=_publishing_form,
        back=_to_its_courts,
        is_careful=True,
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
        back=_to_its_courts,
        prepare=_join_form,
    ),
    _competition_task(
        Club.withdraw_entrant,
        command=Command("competition withdraw"),
        title="Withdraw someone",
        back=_to_its_courts,
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.move_entrant,
        command=Command("competition move"),
        title="Move someone",
        back=_to_its_group,
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.swap_entrants,
        command=Command("competition swap"),
        title="Swap two entrants",
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.replace_entrant,
        command=Command("competition replace"),
        title="Replace someone",
        help="The newcomer gets the fixtures that have not been played.",
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.deduct_points,
        command=Command("competition deduct"),
        title="Deduct points",
        prepare=_with_entrants,
        reason=REASON._replace(help="Everyone sees it under the table.", is_folded=False),
    ),
    _competition_task(
        Club.reschedule_round,
        command=Command("competition reschedule"),
        title="Move a round",
        help="A fixture that has been given a day of its own keeps that.",
        prepare=_with_rounds,
        is_careful=True,
    ),
    _competition_task(
        Club.mark_away,
        command=Command("competition away"),
        title="Mark someone away",
        help="They keep their place.",
        prepare=_with_entrants,
    ),
    _competition_task(
        Club.fix_board,
        command=Command("competition pair"),
        title="Fix a board",
        help="The rest of the latest round is paired around it.",
        prepare=_board_form,
    ),
    _competition_task(
        Club.request_bye,
        command=Command("competition bye"),
        title="Give a requested bye",
        help="It also serves for a round that a latecomer has missed.",
        prepare=_bye_form,
    ),
    _competition_task(
        Club.unpair_round,
        command=Command("competition unpair"),
        title="Take the round back",
        help="It can then be paired again.",
        prepare=_named,
    ),
    _competition_task(
        Club.record_boards,
        command=Command("competition results"),
        title="Enter a round's results",
        page="boards.results",
        found_at="the round's page",
    ),
    _competition_task(
        Club.issue_challenge,
        command=Command("challenge issue"),
        title="Issue a challenge",
        prepare=_with_entrants,
    ),
]
