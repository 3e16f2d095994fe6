"""Carrying the absences that members have given into the ladders and Swisses that they are in."""

from datetime import timedelta

from ladder.club.competitions.lookup import closing_moments, ladder_now
from ladder.club.competitions.steps import add_step, moment_in, steps_of
from ladder.club.competitions.tournament.draws import moment_within
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.core.details import read_absences
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import entrant_of
from ladder.rating.moments import end_of, start_of
from ladder.store.models import Competition


def mark_own_absences(action: Action) -> None:
    """Keep those who are away out of new challenges and rounds. Those that there are stand."""
    closed, league = closing_moments(action), action.league
    for competition in action.competitions():
        if FORMATS[competition.kind].allows_absence and competition.id not in closed:
            action.league = action.in_league(competition.league_id).league
            _mark_in(action, competition)
    action.league = league


def _mark_in(action: Action, competition: Competition) -> None:
    # Coming back makes yesterday the last day away.
    if not (absences := read_absences(action, action.today - timedelta(1))):
        return
    if FORMATS[competition.kind].has_challenges:
        entrants, moment = (
            ladder_now(action, competition).order,
            moment_in(action, competition, None),
        )
    else:
        tournament = load_tournament(action, competition)
        entrants, moment = tournament.active, moment_within(action, tournament, None)
    marked = {
        entrant_of((step.player_id, step.partner_id)): step.until or 0
        for step in steps_of(action, competition, "away")
        if step.options
    }
    today = start_of(action.today)
    for entrant in list(entrants):
        if days := [absences[player] for player in entrant if player in absences]:
            until, was = end_of(max(days)), marked.get(entrant, 0)
            if until != was and max(until, was) >= today:
                values = {"until": until, "options": {"is_own": True}}
                add_step(action, competition, moment, "away", entrant, **values)
