"""Replaying a league under rules that a reader chooses, for the pages and the API."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ladder.club.api import Club
from ladder.club.tables.replays import Replay
from ladder.errors import LadderError
from ladder.web.context import visit
from ladder.web.forms import decimal
from ladder.web.organise.tasks.fields import label_for

WHAT_IF_RULES: Mapping[str, Any] = {"k": 24, "volatility": 0.1, "system": "glicko2"}
"""The rules that any reader may try, each with an example."""


def replay_for_query(query: Mapping[str, str | None]) -> Replay:
    """Return the league under the query's rules. The answer is cached until the club changes."""
    options = tuple(
        (
            name,
            text
            if name == "system"
            else decimal(text, label_for(name), example=WHAT_IF_RULES[name]),
        )
        for name in WHAT_IF_RULES
        if (text := query.get(name))
    )
    if not options:
        raise LadderError(
            "Give k, volatility or system, as in ?k=24 or ?system=glicko2.", code="missing"
        )
    club = visit().site.club
    # After a restore, an entry's number is given out again, but not with the same time and words.
    version = tuple(club.audit(last=1)), club.clock().date()
    return _cached_replay(club, visit().about.league.name, options, version)


@lru_cache(maxsize=8)
def _cached_replay(
    club: Club, league: str, options: tuple[tuple[str, Any], ...], _version: object
) -> Replay:
    """`Club.replay` checks the options' values, which are as the reader typed them."""
    with visit().long_job():
        return club.in_league(league).replay(**dict(options))
