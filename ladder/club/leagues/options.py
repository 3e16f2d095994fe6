"""What a person can set for a league besides its rules."""

from typing import Annotated, Literal

from typing_extensions import TypedDict

from ladder.inputs import Described
from ladder.scores.sports.catalogue import Sport


class LeagueSettings(TypedDict, total=False):
    name: Annotated[str | None, Described("The league's name.", "NAME")]
    club_name: Annotated[str | None, Described("The name of the whole club.", "NAME")]
    readers: Annotated[
        Literal["anyone", "members"] | None,
        Described(
            "Who can read the whole club's pages. Members are those with a link.",
            label="Who can read it",
        ),
    ]
    timezone: Annotated[
        str | None,
        Described("The league's time zone, such as Europe/London.", "ZONE", label="Time zone"),
    ]
    provisional_below: Annotated[
        int | None, Described("Mark ratings with ? below this many matches.", "N", "provisional")
    ]
    min_games: Annotated[
        int | None, Described("Usually hide those with fewer matches.", "N", label="Fewest matches")
    ]
    active_days: Annotated[
        int | None,
        Described(
            "Usually hide those idle for longer; 0 for none.",
            "DAYS",
            "active",
            label="Hide the idle after",
        ),
    ]
    win_points: Annotated[float | None, Described("Points for a win.", "POINTS")]
    draw_points: Annotated[float | None, Described("Points for a draw.", "POINTS")]
    season: Annotated[
        str | None, Described("Give these points to one season alone, or to all.", "NAME")
    ]
    sport: Annotated[
        Sport | None,
        Described("What it plays, for likely scores. Chess has White and Black instead."),
    ]
    best_of: Annotated[
        int | None,
        Described("The games or sets in a racket sport's match. A new sport resets it.", "N"),
    ]
    to: Annotated[
        int | None,
        Described(
            "The points that win a game. A new sport resets it.", "POINTS", label="Points in a game"
        ),
    ]
    players_are: Annotated[
        Literal["players", "teams"] | None, Described("What its tables and messages call them.")
    ]
    lowest_wins: Annotated[bool, Described("The lowest score or time wins, as in golf or a race.")]
    highest_wins: Annotated[bool, Described("The highest score wins, as it does at first.")]
    front_page: Annotated[
        str | None, Described("The competition that the pages show first, or ratings.", "NAME")
    ]
    confirm_days: Annotated[
        int | None,
        Described(
            "Days until an undisputed result counts. With 0, most count at once.",
            "DAYS",
            label="Days to confirm",
        ),
    ]
