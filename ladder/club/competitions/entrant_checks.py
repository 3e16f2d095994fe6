"""The checks on entrants that every kind of competition makes."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from ladder.club.core.dates import parse_day
from ladder.club.core.roster import read_names, read_retirements, retired_words
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.inputs import When
from ladder.messages import Command, Words
from ladder.rating.events import players_in

ADD_PLAYER_HINT = Words("If they are new, first run {}.", Command("player add"))
_LONGEST_AWAY = timedelta(3650)


def check_may_enter(
    view: View, new: Sequence[Entrant], present: Sequence[Entrant] = (), *, may_mix: bool = False
) -> None:
    """Refuse entrants who have retired, are in twice, or would mix singles and pairs."""
    everyone, retired = [*present, *new], read_retirements(view)
    times = Counter(players_in(everyone))
    for player in players_in(new):
        if player in retired:
            raise LadderError(
                retired_words(read_names(view, [player])[player], retired[player]), code="retired"
            )
        if times[player] > 1:
            why = "is already in this competition" if present else "is named twice"
            raise LadderError(
                f"{read_names(view, [player])[player]} {why}. Nobody has two places.",
                code="already_an_entrant",
            )
    if len(set(map(len, everyone))) > 1 and not may_mix:
        raise LadderError(
            "A competition is for single players or for pairs, written A+B, and not both.",
            code="bad_sides",
        )


def last_day_away(view: View, name: str, until: When, day: date, is_away: bool) -> date:
    """Return the last day of an absence that starts on `day`, or the day before if it is over."""
    last = parse_day(view, until, "ahead")
    if last > day + _LONGEST_AWAY:
        raise LadderError(
            f"{last} is more than ten years on. Check the year.", code="out_of_range", field="until"
        )
    if last < day and not is_away:
        raise LadderError(
            f"{last} is before {day}, when {name} would go away.",
            code="dates_out_of_order",
            field="until",
        )
    return max(last, day - timedelta(1))
