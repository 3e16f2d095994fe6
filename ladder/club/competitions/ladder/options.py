"""The options of a challenge ladder, and their limits."""

from collections.abc import Mapping
from typing import Annotated, Any, get_args

from typing_extensions import TypedDict

from ladder.errors import LadderError
from ladder.formats.positions import LadderRules, Movement
from ladder.inputs import Described
from ladder.messages import Option, Words
from ladder.rating.limits import Range
from ladder.text import counted, quoted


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


_RANGES = {
    "reach": Range(0, 100_000),
    "reply_days": Range(1, 365),
    "play_days": Range(1, 365),
    "rematch_days": Range(0, 365),
    "idle_days": Range(0, 3650),
    "idle_drop": Range(1, 100_000),
}


def checked_ladder_options(options: Mapping[str, Any], rules: LadderRules) -> dict[str, Any]:
    """Return options as they are stored, or refuse them as a change to these rules."""
    given = dict(options)
    for name, value in given.items():
        if name == "movement":
            if value not in get_args(Movement):
                said = "{} must be leapfrog or swap, not {}."
                raise LadderError(
                    Words(said, Option(name), quoted(str(value))), code="invalid_choice"
                )
        else:
            given[name] = _RANGES[name].check_whole(Option(name), value)
    new = rules._replace(**given)
    if new.reply_days > new.play_days:
        raise LadderError(
            f"The {counted(new.reply_days, 'day')} to reply would end after the "
            f"{counted(new.play_days, 'day')} to play.",
            Words("Lower {}, or raise {}.", Option("reply_days"), Option("play_days")),
            code="conflicting_options",
        )
    return given
