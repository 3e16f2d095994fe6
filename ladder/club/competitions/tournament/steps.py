"""Storing a tournament's steps, and the checks that come before one."""

import json
from collections.abc import Mapping

from ladder.club.competitions.tournament.lookup import load_tournament, next_cycle_of
from ladder.club.core.action import Action
from ladder.club.core.dates import check_not_after_today, moment_for
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.tournament import Direction
from ladder.inputs import When
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store.competitions import entrant_values
from ladder.store.models import Competition, CompetitionStep, Player
from ladder.store.tournaments import StoredTournament


def moment_within(action: Action, tournament: StoredTournament, on: When | None) -> int:
    """Return the moment of something done now or on a day, kept within a tournament's days."""
    moment = moment_for(action, on).moment
    check_not_after_today(day_of(moment), action.today)
    within = max(moment, tournament.competition.moment)
    if tournament.closing:
        within = min(within, tournament.closing.moment)
    if on is not None and day_of(within) != day_of(moment):
        end = "first" if within > moment else "last"
        action.notice_once(
            f"This is dated {day_of(within)}, which is the {end} day of {tournament.name}."
        )
    return within


def read_for_change(
    action: Action, competition: Competition, *, even_if_closed: bool = False
) -> StoredTournament:
    """Read a tournament whose entrants, rules or rounds the action will change."""
    tournament = load_tournament(action, competition)
    if tournament.closing and not even_if_closed:
        later = next_cycle_of(action, competition)
        raise LadderError(
            f"{competition.name} is closed.",
            f"{later.name} follows it." if later else "",
            code="closed",
        )
    # Each such change builds on the last, so they can be undone only in turn.
    action.journal.change(Competition, [competition.id], rates=False)
    return tournament


def add_joins(
    action: Action,
    competition: Competition,
    groups: Mapping[Entrant, int | None],
    arrivals: Mapping[Entrant, Direction],
) -> None:
    """Store a new tournament's entrants, in order of seed."""
    if not groups:
        return
    journal = action.journal
    first, seq = journal.take("competition_steps", len(groups)), journal.take("seq", len(groups))
    columns = ("id", "seq", "league_id", "moment", "competition_id", "kind", "place", "options")
    shared = competition.league_id, competition.moment, competition.id, "join"
    rows = (
        (
            *(first + at, seq + at, *shared, group),
            json.dumps({"came": arrivals[entrant]}) if arrivals else None,
            *entrant_values(entrant).values(),
        )
        for at, (entrant, group) in enumerate(groups.items())
    )
    ids = range(first, first + len(groups))
    journal.add_many(CompetitionStep, ids, (*columns, *entrant_values(())), rows)
    journal.use(Player, players_in(groups))
