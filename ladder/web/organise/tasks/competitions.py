"""Tasks on competitions and their entrants."""

from collections.abc import Mapping
from typing import Any

from ladder.club.api import Club
from ladder.club.competitions.options import KIND_WORDS, OPTIONS, CompetitionOptions
from ladder.club.competitions.tournament.options import TournamentOptions
from ladder.errors import NotFoundError
from ladder.formats.facts import Kind
from ladder.messages import Command
from ladder.text import alphabetical
from ladder.web.organise.tasks.fields import Field, as_text, declared_fields, menu
from ladder.web.organise.tasks.task import ON, Prepared, Task, back_to

COMPETITION = Field("competition", "Competition", required=True, option="in")
_SIDE = Field("side", "Who", "side", required=True)
_FOLDED = (
    *("loss_points", "game_points", "best_of", "walkover_points", "bye_points", "score_points"),
    *("tiebreaks", "rematch_days", "idle_days", "idle_drop", "movement"),
)
_OPTIONS = declared_fields(CompetitionOptions, _FOLDED)
_ITS_PAGE = back_to("organise.competition", name="competition")


def _of_kind(_: Club, kind: Kind) -> Prepared:
    if kind not in OPTIONS:
        raise NotFoundError("There is no such kind of competition.")
    return Prepared(f"A {KIND_WORDS[kind]}", only=["name", "sides", "order", "on", *OPTIONS[kind]])


def _settings(club: Club, name: str) -> Prepared:
    found = club.competition(name)
    now = {"name": found.competition, "starts": found.started, **club.competition_settings(name)}
    only = ["name", "on" if found.kind == "challenge" else "starts", *OPTIONS[found.kind]]
    return Prepared(found.competition, {key: as_text(value) for key, value in now.items()}, only)


def _next(club: Club, name: str) -> Prepared:
    found = club.competition_name(name)
    if found.kind == "swiss":
        return Prepared(found.name, only=["on"])
    now = {key: as_text(value) for key, value in club.competition_settings(name).items()}
    del now["ends"]
    return Prepared(found.name, now, ["name", "on", *OPTIONS[found.kind]])


def _named(club: Club, name: str) -> Prepared:
    return Prepared(club.competition_name(name).name)


def _joining(club: Club, name: str) -> Prepared:
    found = club.competition_name(name)
    return Prepared(found.name, only=["side", "on"] if found.kind == "table" else None)


def with_entrants(club: Club, name: str) -> Prepared:
    """Offer a competition's entrants for each field that names a side."""
    found = club.competition_name(name)
    if found.kind == "challenge":
        entrants = menu(*(row.player for row in club.positions(name)))
    else:
        entrants = menu(*sorted(club.tournament_overview(name).players, key=alphabetical))
    only = ["side", "challenger", "defender", "to", "until", "on"]
    return Prepared(
        found.name,
        only=only if found.kind == "challenge" else [*only, "expunge"],
        choices=dict.fromkeys(("side", "challenger", "defender"), entrants),
    )


def _to_the_next(values: Mapping[str, Any], result: Any) -> tuple[str, dict[str, Any]]:
    return "organise.competition", {"name": result.competition if result else values["competition"]}


def _to_the_named(values: Mapping[str, Any], _: Any) -> tuple[str, dict[str, Any]]:
    name = values.get("name") or values.get("competition")
    return ("organise.competition", {"name": name}) if name else ("organise.competitions", {})


TASKS = [
    Task(
        "add_competition",
        command=Command("competition add"),
        title="Start a competition",
        fields=[
            Field("name", "Name", required=True),
            Field("kind", "Kind", "choice", required=True, choices=menu(*KIND_WORDS)),
            Field(
                "sides",
                "Entrants",
                "lines",
                "One on each line, with a pair as A + B. Leave it empty for everyone.",
            ),
            Field(
                "order",
                "Seeds",
                "choice",
                "By rating, unless you choose.",
                choices={"rating": "By rating", "given": "As listed"},
            ),
            Field("on", "First day", "day", "Leave it empty for today."),
            *_OPTIONS,
        ],
        back=_to_the_named,
        subject=["kind"],
        prepare=_of_kind,
        positional=["name", "sides"],
    ),
    Task(
        "set_competition",
        command=Command("competition set"),
        title="Change the rules or the name",
        fields=[
            COMPETITION,
            Field("name", "Name"),
            *_OPTIONS,
            Field("starts", "First day", "day", "It can be made earlier.", is_folded=True),
            Field("on", "From", "day", "Leave it empty for now.", is_folded=True),
        ],
        back=_to_the_named,
        subject=["competition"],
        prepare=_settings,
    ),
    Task(
        "next_in_competition",
        command=Command("competition next"),
        title="Draw what comes next",
        fields=[
            COMPETITION,
            Field("name", "Name of the next cycle", help="Leave it empty to count on."),
            ON,
            *declared_fields(TournamentOptions, tuple(TournamentOptions.__annotations__)),
        ],
        back=_to_the_next,
        subject=["competition"],
        prepare=_next,
        is_careful=True,
    ),
    Task(
        "close_competition",
        command=Command("competition close"),
        title="Close",
        help="Its table stays.",
        fields=[COMPETITION, ON],
        back=_ITS_PAGE,
        subject=["competition"],
        prepare=_named,
        is_careful=True,
    ),
    Task(
        "void_competition",
        command=Command("competition void"),
        title="Take it back altogether",
        help="For a competition that should never have been. Its matches stay, as friendlies.",
        fields=[COMPETITION],
        back=back_to("organise.competitions"),
        subject=["competition"],
        prepare=_named,
    ),
    Task(
        "join_competition",
        command=Command("competition join"),
        title="Enter someone",
        fields=[
            COMPETITION,
            _SIDE._replace(help="A player, or a pair as A + B."),
            Field(
                "to",
                "Position, group or seed",
                "whole",
                "Without one, they join last, or in the next cycle.",
            ),
            ON,
        ],
        back=_ITS_PAGE,
        subject=["competition"],
        prepare=_joining,
    ),
    Task(
        "withdraw_entrant",
        command=Command("competition withdraw"),
        title="Withdraw someone",
        fields=[
            COMPETITION,
            _SIDE,
            Field("expunge", "Take their results out too", "flag", "They stay rated."),
            ON,
        ],
        back=_ITS_PAGE,
        subject=["competition"],
        prepare=with_entrants,
    ),
    Task(
        "move_entrant",
        command=Command("competition move"),
        title="Move someone",
        fields=[
            COMPETITION,
            _SIDE,
            Field("to", "New position, group or seed", "whole", required=True),
            ON,
        ],
        back=_ITS_PAGE,
        subject=["competition"],
        prepare=with_entrants,
    ),
    Task(
        "mark_away",
        command=Command("competition away"),
        title="Mark someone away",
        help="They keep their place.",
        fields=[
            COMPETITION,
            _SIDE,
            Field("until", "Last day away", "day", "Yesterday, if they are back.", required=True),
            ON._replace(label="From"),
        ],
        back=_ITS_PAGE,
        subject=["competition"],
        prepare=with_entrants,
    ),
]
