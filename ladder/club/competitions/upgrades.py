"""The tables and positions that an upgrade has changed, because a rule was mended."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, timedelta

from ladder.club.competitions.lookup import (
    EntrantNames,
    closing_moments,
    ladder_now,
    league_competitions,
)
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.phrases import ordinal
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.formats.catalogue import FORMATS
from ladder.formats.challenge_fold import fold
from ladder.formats.facts import Entrant
from ladder.formats.positions import Ladder
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Tournament
from ladder.messages import Command, Words
from ladder.rating.moments import day_of, end_of
from ladder.store.competitions import read_ladder_facts
from ladder.store.models import Competition
from ladder.text import counted

_RULES_MENDED_IN = "0014"
Standings = Mapping[Entrant, str]
"""Where each entrant stands, in words."""


def changed_standings(club: Session, old_revision: str) -> list[str]:
    """List how each open competition differs from what a club of the old format showed."""
    if old_revision >= _RULES_MENDED_IN:
        return []
    with club.reading() as first_league:
        closed = closing_moments(first_league)
        return [
            line
            for view in first_league.league_views()
            for competition in league_competitions(view)
            if competition.id not in closed
            for line in _changes(view, competition)
        ]


def _changes(view: View, competition: Competition) -> Iterator[str]:
    challenges = []
    if FORMATS[competition.kind].has_challenges:
        before, ladder = (
            _under_old_rules(view, competition),
            ladder_now(view, competition, date.min),
        )
        old, new = _positions(before), _positions(ladder)
        challenges = [
            f"  Challenge {number} is {status}, and was {before.statuses.get(number)}."
            for number, status in sorted(ladder.statuses.items())
            if status != before.statuses.get(number)
        ]
    else:
        tournament = load_tournament(view, competition)
        old, new = _lines(replace(tournament, has_old_rules=True)), _lines(tournament)
        if tournament.guesses_old_scores and tournament.format.scoring.game_points:
            settle = Command(f"competition set {shlex.quote(competition.name)} --scores-are games")
            yield Words(
                "In {}, a new score is taken as the games won, and stored ones keep their points. "
                "To read them all alike, run {}, or with points if a score is one game.",
                competition.name,
                settle,
            )
    moved = [entrant for entrant in new if old.get(entrant) != new[entrant]]
    if moved or challenges:
        names = EntrantNames(view, moved)
        yield f"Mended rules change {competition.name}, in {view.league.name}:"
        for entrant in moved:
            yield f"  {names[entrant]} is {new[entrant]}, and was {old.get(entrant, 'not in it')}."
        yield from challenges


def _under_old_rules(view: View, competition: Competition) -> Ladder:
    last = end_of(view.today + timedelta(1))
    facts, _ = read_ladder_facts(view.connection, competition, 0, last, ())
    start = min(day_of(competition.moment), view.today)
    return fold(Ladder(start, has_old_rules=True), facts, view.today)


def _positions(ladder: Ladder) -> Standings:
    return {entrant: ordinal(position) for entrant, position in ladder.positions().items()}


def _lines(tournament: Tournament) -> Standings:
    has_points = tournament.format.has_points
    return {
        line.entrant: ordinal(line.rank) + f" with {counted(line.points, 'point')}" * has_points
        for table in group_tables(tournament).values()
        for line in table
    }
