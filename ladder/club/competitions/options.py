"""The options of every format, and the checks on them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from typing_extensions import TypedDict

from ladder.errors import LadderError, about_field
from ladder.files.official_details import parse_federation
from ladder.formats.facts import Kind, Pairing
from ladder.formats.positions import LadderRules, Movement
from ladder.formats.scoring import ScoresAre, Scoring, TieBreak
from ladder.inputs import Described, Labelled, When, check_keywords
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.rating.limits import Range
from ladder.text import LONGEST_NAME, clean_note, counted, listed, normalise_width, number, quoted

if TYPE_CHECKING:
    from ladder.club.core.view import View

_Points = float | None
Order = Literal["rating", "official", "given"]
Colour = Literal["white", "black"]


class LadderOptions(TypedDict, total=False):
    reach: Annotated[
        int | None, Described("How many places up one may challenge. Usually 4, and 0 is any.", "N")
    ]
    movement: Annotated[
        Movement | None,
        Described("Usually leapfrog: a winner takes the loser's place. Or the two swap."),
    ]
    reply_days: Annotated[int | None, Described("Days to accept a challenge. Usually 5.", "DAYS")]
    play_days: Annotated[
        int | None, Described("Days to play a challenge, from its issue. Usually 14.", "DAYS")
    ]
    rematch_days: Annotated[
        int | None, Described("Days before the same two may meet again. Usually 7.", "DAYS")
    ]
    idle_days: Annotated[
        int | None,
        Described("Days without a match before a side drops. Usually 0, for never.", "DAYS"),
    ]
    idle_drop: Annotated[
        int | None, Described("How many places an idle side drops. Usually 2.", "N")
    ]


class TournamentOptions(TypedDict, total=False):
    group_size: Annotated[int | None, Described("The most in one box. Usually 5.", "N")]
    groups: Annotated[int | None, Described("How many divisions. Usually 1.", "N")]
    meetings: Annotated[int | None, Described("How often each pair meets. Usually 1.", "N")]
    every: Annotated[int | None, Described("Date the rounds this many days apart.", "DAYS")]
    skip: Annotated[
        list[str] | None,
        Described(
            "A day without a round, or a range such as 2026-12-21..2027-01-03. Repeat it for each.",
            "DAYS",
        ),
        Labelled("Holidays", "One on each line: a day, or 2026-12-21 to 2027-01-03."),
    ]
    ends: Annotated[
        When | None, Described("The last day to play. In boxes it is usually 28 days on.", "DAY")
    ]
    up: Annotated[int | None, Described("How many go up from each group. Usually 2.", "N")]
    down: Annotated[int | None, Described("How many go down from each group. Usually 2.", "N")]
    third_place: Annotated[bool | None, Described("Play a tie for third place in a knockout.")]
    rounds: Annotated[int | None, Described("The rounds of a Swiss or a social evening.", "N")]
    pairing: Annotated[
        Pairing | None,
        Described("How a social evening is paired. Usually americano."),
        Labelled(
            "Partners",
            "Americano, unless you choose.",
            choices={
                "americano": "Americano: a new partner in each round",
                "mexicano": "Mexicano: each round from the table",
                "balanced": "Balanced: close matches by rating",
            },
        ),
    ]
    courts: Annotated[int | None, Described("How many courts, if not enough for all.", "N")]
    total: Annotated[
        int | None, Described("What the scores of a match add up to, as in 24; or 0 for any.", "N")
    ]
    scorecard: Annotated[
        str | None,
        Described(
            "Between squads, the singles and doubles of a fixture, as in 2s,1d; or any.", "LIST"
        ),
    ]
    win_points: Annotated[_Points, Described("Points for a win.", "POINTS")]
    draw_points: Annotated[_Points, Described("Points for a draw.", "POINTS")]
    loss_points: Annotated[_Points, Described("Points for a loss.", "POINTS")]
    game_points: Annotated[_Points, Described("Points for each game or set won.", "POINTS")]
    scores_are: Annotated[
        ScoresAre | None,
        Described("Where games earn points: whether 3-1 is games won, as usual, or one game."),
        Labelled(
            "A score counts",
            "It matters where games earn points.",
            choices={"games": "Games won, as in 3-1", "points": "Points in one game, as in 11-7"},
        ),
    ]
    best_of: Annotated[int | None, Described("The most games in a match. Usually 5.", "N")]
    walkover_points: Annotated[_Points, Described("Points for a win by walkover.", "POINTS")]
    bye_points: Annotated[_Points, Described("Points for a bye in a Swiss.", "POINTS")]
    score_points: Annotated[
        list[str] | None,
        Described("The points for one score, as in 3-0=7-1. Repeat it for others.", "SCORE=POINTS"),
    ]
    place_points: Annotated[
        str | None, Described("Points for first, second and so on, as in 25,18,15.", "LIST")
    ]
    tiebreaks: Annotated[
        str | None, Described(f"In order, from {', '.join(get_args(TieBreak))}.", "LIST")
    ]
    first_colour: Annotated[
        Colour | None,
        Described("The top seed's colour in round 1 of a Swiss. Usually white."),
        Labelled("The top seed's first colour", choices={"white": "White", "black": "Black"}),
    ]
    place: Annotated[str | None, Described("Where a Swiss is played, for its report.")]
    federation: Annotated[
        str | None, Described("The federation that it is played in, as in ENG.", "CODE")
    ]
    arbiter: Annotated[str | None, Described("Its chief arbiter.", "NAME")]
    time_control: Annotated[str | None, Described("Its time control, as in 90+30.")]


class CompetitionOptions(LadderOptions, TournamentOptions, total=False):
    """The options of every format. Each format names those that it takes."""


NEED_A_NEW_DRAW = ("group_size", "groups", "meetings", "every", "skip", "first_colour")
MOST_RUBBERS = 40
LONGEST_MATCH = 199
"""The most games that `best_of` may be."""

_COUNTS = {
    "reach": Range(0, 100_000),
    "reply_days": Range(1, 365),
    "play_days": Range(1, 365),
    "rematch_days": Range(0, 365),
    "idle_days": Range(0, 3650),
    "idle_drop": Range(1, 100_000),
    "group_size": Range(2, 1000),
    "groups": Range(1, 1000),
    "meetings": Range(1, 100),
    "every": Range(1, 365),
    "up": Range(0, 500),
    "down": Range(0, 500),
    "rounds": Range(1, 100),
    "courts": Range(1, 1000),
    "total": Range(0, 1000),
    "best_of": Range(1, LONGEST_MATCH),
}
_CHOICES = {
    "scores_are": get_args(ScoresAre),
    "first_colour": get_args(Colour),
    "pairing": get_args(Pairing),
}
_NUMBER = r" *([0-9]{1,9}(?:\.[0-9]{1,9})?) *"
_SCORE_POINTS = re.compile(f"{_NUMBER}[-–:]{_NUMBER}={_NUMBER}[-–:]{_NUMBER}")
_NONE = ("", "none")
_UP_TO = re.compile(r"\.{2,}|\s(?:to|-)\s|–", re.IGNORECASE)
_MOST_HOLIDAYS, _LONGEST_HOLIDAY = 100, timedelta(366)


def options_given_for(kind: Kind, options: Mapping[str, object]) -> Mapping[str, object]:
    """Return the options that are given, unless one is for another kind."""
    from ladder.formats.catalogue import FORMATS  # Every command loads this module for its types.

    check_keywords(options, CompetitionOptions)
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in FORMATS[kind].options:
            takers = [other.wording.noun for other in FORMATS.values() if name in other.options]
            kinds = listed((f"a {noun}" for noun in takers), "or")
            problem = "{} is for {}, and not for a {}."
            raise LadderError(
                Words(problem, Option(name), kinds, FORMATS[kind].wording.noun),
                code="not_applicable",
            )
    return given


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a value that is none of an option's choices."""
    if value not in choices:
        parts = Option(option), listed(choices, "or"), quoted(str(value))
        raise LadderError(Words("{} must be {}, not {}.", *parts), code="invalid_choice")


def checked_ladder_options(options: Mapping[str, Any], rules: LadderRules) -> dict[str, Any]:
    """Return a ladder's options as they are stored, or refuse them as a change to these rules."""
    given = dict(options)
    for name, value in given.items():
        if name == "movement":
            check_choice(name, value, get_args(Movement))
        else:
            given[name] = _COUNTS[name].check_whole(Option(name), value)
    new = rules._replace(**given)
    if new.reply_days > new.play_days:
        raise LadderError(
            f"The {counted(new.reply_days, 'day')} to reply would end after the "
            f"{counted(new.play_days, 'day')} to play.",
            Words("Lower {}, or raise {}.", Option("reply_days"), Option("play_days")),
            code="conflicting_options",
        )
    return given


def stored_options(view: "View", given: Mapping[str, Any]) -> dict[str, object]:
    """Check each of a tournament's options by itself, and return them as they are stored."""
    # `--help` loads this module, and must not wait for the store.
    from ladder.club.core.dates import parse_day

    stored: dict[str, object] = {}
    for name, value in given.items():
        with about_field(name):
            if name == "ends":
                stored[name] = parse_day(view, value, "ahead").isoformat()
            elif name == "skip":
                stored[name] = _holidays(view, value)
            elif name in _CHOICES:
                check_choice(name, value, _CHOICES[name])
                stored[name] = value
            elif name in _READERS:
                stored[name] = _READERS[name](value)
            elif name in _COUNTS:
                stored[name] = _COUNTS[name].check_whole(Option(name), value)
            else:
                stored[name] = limits.POINTS.check(Option(name), value)
    return stored


def _holidays(view: "View", given: Sequence[str]) -> list[list[str]]:
    """Return the first and last day of each holiday, in order."""
    from ladder.club.core.dates import parse_day

    Range(0, _MOST_HOLIDAYS).check("The number of holidays", len(given))
    holidays = set()
    for text in (text for text in given if text.strip().casefold() not in _NONE):
        days = [parse_day(view, part.strip(), "ahead") for part in _UP_TO.split(text, 1)]
        if not timedelta(0) <= days[-1] - days[0] <= _LONGEST_HOLIDAY:
            raise LadderError(
                f"A holiday cannot last from {days[0]} to {days[-1]}. Give its first day and then "
                "its last, within a year.",
                code="dates_out_of_order",
            )
        holidays.add((str(days[0]), str(days[-1])))
    return list(map(list, sorted(holidays)))


def _items(given: Iterable[object]) -> list[str]:
    """Split a list that was typed with commas, or given as a list."""
    text = given if isinstance(given, str) else ",".join(map(str, given))
    items = [item.strip() for item in normalise_width(text).casefold().split(",")]
    return [] if len(items) == 1 and items[0] in _NONE else items


def _score_points(given: Iterable[object]) -> list[list[float]]:
    table: dict[tuple[float, float], tuple[float, float]] = {}
    for item in _items(given):
        if not (parsed := _SCORE_POINTS.fullmatch(item)):
            problem = "{} takes a score and its points, as in 3-0=7-1, not {}."
            raise LadderError(
                Words(problem, Option("score_points"), quoted(item)), code="bad_score"
            )
        (high, first), (low, second) = sorted(
            ((float(parsed[at]), float(parsed[at + 2])) for at in (1, 2)), reverse=True
        )
        limits.POINTS.check(Option("score_points"), max(first, second))
        if high == low and first != second:
            raise LadderError(
                f"{quoted(item)} gives unequal points for a level score.", code="out_of_range"
            )
        if table.setdefault((high, low), (first, second)) != (first, second):
            raise LadderError(
                f"The score {number(high)}-{number(low)} is given points twice.", code="repeated"
            )
    return [[*score, *points] for score, points in table.items()]


def _place_points(given: Iterable[object]) -> list[float]:
    items = _items(given)
    if not all(re.fullmatch(_NUMBER, item) for item in items):
        problem = "{} takes numbers with commas between, as in 25,18,15, not {}."
        raise LadderError(
            Words(problem, Option("place_points"), quoted(",".join(items))), code="bad_number"
        )
    points = [limits.POINTS.check(Option("place_points"), float(item)) for item in items]
    if points != sorted(points, reverse=True):
        problem = "{} starts with first place, and no later place may be worth more."
        raise LadderError(Words(problem, Option("place_points")), code="out_of_range")
    return points


def _tiebreaks(given: Iterable[object]) -> list[str]:
    items = [re.sub("[ _]+", "-", item) for item in _items(given)]
    for item in items:
        if item not in get_args(TieBreak):
            known = listed(get_args(TieBreak))
            raise LadderError(
                f"There is no tie-break {quoted(item)}. There are {known}.", code="invalid_choice"
            )
        if items.count(item) > 1:
            raise LadderError(f"The tie-break {item} is named twice.", code="repeated")
    return items


def _scorecard(text: str) -> list[int]:
    from ladder.formats.scorecards import LETTERS

    if (items := _items(text)) == ["any"]:
        return []
    parts = [
        re.fullmatch("([0-9]{0,3}) *(s|d|t)(?:ingles?|oubles?|riples?)?", item) for item in items
    ]
    sizes = [LETTERS[part[2]] for part in parts if part for _ in range(int(part[1] or 1))]
    if not (sizes and all(parts)):
        problem = "{} takes how many singles, doubles and triples there are, as in 2s,1d, not {}."
        raise LadderError(Words(problem, Option("scorecard"), quoted(text)), code="bad_number")
    Range(1, MOST_RUBBERS).check("The number of rubbers", len(sizes))
    return sizes


def _detail(text: str) -> str | None:
    return None if text.strip().casefold() in _NONE else clean_note(text, "text", LONGEST_NAME)


_READERS: dict[str, Callable[[str], object]] = {
    "scorecard": _scorecard,
    "place": _detail,
    "federation": parse_federation,
    "arbiter": _detail,
    "time_control": _detail,
    "third_place": bool,
    "score_points": _score_points,
    "place_points": _place_points,
    "tiebreaks": _tiebreaks,
}


def check_scoring(scoring: Scoring) -> None:
    """Refuse points under which it would pay to do worse."""
    if scoring.best_of % 2 == 0:
        problem = "{} must be odd, so that someone wins, not {}."
        raise LadderError(Words(problem, Option("best_of"), scoring.best_of), code="out_of_range")
    if not scoring.win_points >= scoring.draw_points >= scoring.loss_points:
        win, draw, loss = map(
            number, (scoring.win_points, scoring.draw_points, scoring.loss_points)
        )
        options = map(Option, ("win_points", "draw_points", "loss_points"))
        raise LadderError(
            f"A win would be worth {win}, a draw {draw} and a loss {loss}.",
            Words("Give {}, {} and {} so that none is above the one before it.", *options),
            code="out_of_range",
            field="win_points",
        )
    Range(0, limits.POINTS.high).check(Option("game_points"), scoring.game_points)
    for high, low, first, second in scoring.score_points:
        if first != second and (first < second) != scoring.lowest_wins:
            score, points = f"{number(high)}-{number(low)}", f"{number(first)}-{number(second)}"
            raise LadderError(
                f"{score}={points} gives the loser more than the winner.",
                code="out_of_range",
                field="score_points",
            )
