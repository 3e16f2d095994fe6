"""Telling the organiser that imported matches come before a change of rules."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from ladder.club.core.action import Action
from ladder.club.leagues.rules import read_periods
from ladder.messages import Command, Message, Words
from ladder.rating.events import Match
from ladder.rating.moments import day_of
from ladder.text import counted


def notice_older_rules(action: Action, matches: Sequence[Match]) -> None:
    """Say how many of these new matches are not rated under the league's present rules."""
    periods = [period for period in read_periods(action) if period.moment < action.present[0]]
    if len(periods) == 1:
        return
    moments, present = sorted(match.moment for match in matches), action.rules()
    count = sum(
        bisect_left(moments, following.moment) - bisect_left(moments, period.moment)
        for period, following in pairwise(periods)
        if action.rules((following.moment, 0)) != present
    )
    if not count:
        return
    changes = [period for period in periods if period.moment > moments[0]]
    if len(changes) == 1:
        remedy = Words(
            "To apply that change from the file's first new match, run {}.",
            Command(f"rules edit {changes[0].id} --from {day_of(moments[0])}"),
        )
    else:
        remedy = Words(
            "To rate every match under the present rules, run {} with those rules.",
            Command("replay --apply"),
        )
    action.notices.append(
        Message(
            f"Older rules apply to {counted(count, 'imported match')}, because the league "
            f"{action.league.name} changed its rules on {day_of(changes[-1].moment)}.",
            remedy,
        )
    )
