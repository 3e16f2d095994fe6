"""Writing what the organiser does in a tournament."""

import json
from collections.abc import Mapping
from typing import Any

from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.lookup import successor_of, tournament_of
from ladder.club.core.action import Action
from ladder.club.core.dates import check_has_come, moment_for
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.groups import Way
from ladder.formats.tournament import Tournament
from ladder.inputs import When
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store.competitions import entrant_values
from ladder.store.models import Competition, CompetitionStep, Player

_FROM_THE_LEAGUE = ("win_points", "draw_points", "tiebreaks", "lowest_wins")


def moment_within(action: Action, found: Any, tournament: Tournament, on: When | None) -> int:
    """Return the moment of something done now or on a day, moved into a tournament's time."""
    moment = moment_for(action, on).moment
    check_has_come(day_of(moment), action.today)
    within = max(moment, found.moment)
    if tournament.closing:
        within = min(within, tournament.closing.moment)
    if on is not None and day_of(within) != day_of(moment):
        end = "first" if within > moment else "last"
        action.notice_once(
            f"This is dated {day_of(within)}, which is the {end} day of {found.name}."
        )
    return within


def reshaping(action: Action, found: Any, *, even_if_closed: bool = False) -> Tournament:
    """Read a tournament whose entrants, rules or rounds the action will change."""
    tournament = tournament_of(action, found)
    if tournament.closing and not even_if_closed:
        later = successor_of(action, found)
        raise LadderError(
            f"{found.name} is closed.", f"{later.name} follows it." if later else "", code="closed"
        )
    # Each such change builds on the last, so they can be undone only in turn.
    action.journal.change(Competition, [found.id], rates=False)
    return tournament


def add_joins(
    action: Action, found: Any, groups: Mapping[Entrant, int | None], came: Mapping[Entrant, Way]
) -> None:
    """Store a new tournament's entrants, in order of seed."""
    if not groups:
        return
    journal = action.journal
    first, seq = journal.take("competition_steps", len(groups)), journal.take("seq", len(groups))
    columns = ("id", "seq", "league_id", "moment", "competition_id", "kind", "place", "options")
    shared = found.league_id, found.moment, found.id, "join"
    rows = (
        (
            *(first + at, seq + at, *shared, group),
            json.dumps({"came": came[entrant]}) if came else None,
            *entrant_values(entrant).values(),
        )
        for at, (entrant, group) in enumerate(groups.items())
    )
    ids = range(first, first + len(groups))
    journal.add_many(CompetitionStep, ids, (*columns, *entrant_values(())), rows)
    journal.use(Player, players_in(groups))


def close(action: Action, found: Any, tournament: Tournament, on: When | None) -> int:
    """Close a tournament, which keeps the league's points as they are now. Return the moment."""
    moment = moment_within(action, found, tournament, on)
    if late := [each for each in tournament.results if each.moment > moment]:
        raise LadderError(
            f"{found.name} cannot close before match {late[-1].match}, which was played on "
            f"{day_of(late[-1].moment)}.",
            code="dates_out_of_order",
            field="on",
        )
    rules = tournament.rules._asdict()
    add_step(action, found, moment, "close", options={key: rules[key] for key in _FROM_THE_LEAGUE})
    states = tournament.states()
    if unplayed := sum(each.status in ("open", "pending") for each in states):
        action.notices.append(
            f"{unplayed:,} of the {len(states):,} fixtures of {found.name} had no result. "
            "One that was played before it closed can still be entered, with its day."
        )
    if any(not each.counts for each in tournament.results):
        action.notices.append("The results that wait to be confirmed will still count in it.")
    return moment
