"""Lists of competitions."""

import datetime as dt
from typing import Any, NamedTuple

from ladder.club.competitions.ladder.options import rule_sentences as ladder_sentences
from ladder.club.competitions.lookup import (
    closing_moments,
    find_competition,
    is_ladder,
    ladder_now,
    own_competitions,
)
from ladder.club.competitions.options import KIND_WORDS, OPTIONS
from ladder.club.competitions.tournament.lookup import tournament_of
from ladder.club.competitions.tournament.rule_words import rule_sentences
from ladder.club.core.session import Session
from ladder.club.core.view import View, read_leagues
from ladder.columns import Column, Hide
from ladder.formats.facts import Kind
from ladder.formats.tournament import Tournament
from ladder.rating.moments import day_of
from ladder.store.competitions import read_competitions
from ladder.text import number


class CompetitionName(NamedTuple):
    """What it takes to link to a competition."""

    id: int
    name: str
    league: str
    kind: Kind
    is_front_page: bool
    is_closed: bool
    started: dt.date

    @property
    def kind_words(self) -> str:
        return KIND_WORDS[self.kind]


def competition_names(club: Session) -> list[CompetitionName]:
    """Name the competitions of every league, oldest first, without working out any table."""
    with club.in_league(None).reading() as view:
        return _names(view, read_competitions(view.connection))


def competition_name(club: Session, name: str | None = None) -> CompetitionName:
    """Find the competition of this `name`, or the league's only one, and say what kind it is."""
    with club.reading() as view:
        return _names(view, [find_competition(view, name)])[0]


def _names(view: View, found: list[Any]) -> list[CompetitionName]:
    if not found:
        return []
    leagues = {each.id: each.name for each in read_leagues(view.connection)}
    closed = closing_moments(view)
    return [
        CompetitionName(
            each.id,
            each.name,
            leagues[each.league_id],
            each.kind,
            each.is_front_page,
            each.id in closed,
            day_of(each.moment),
        )
        for each in found
    ]


class CompetitionRow(NamedTuple):
    """A competition. `rules` has those now in force, a sentence to a line."""

    competition: str
    kind: Kind
    started: dt.date
    closed: dt.date | None
    entrants: int
    is_front_page: bool
    rules: str
    ends: dt.date | None = None
    fixtures: int | None = None
    settled: int | None = None
    """How many of the fixtures need no more playing."""
    rounds: int | None = None
    """How many a Swiss is to have."""

    @property
    def sentences(self) -> list[str]:
        return self.rules.split("\n")

    @property
    def kind_words(self) -> str:
        return KIND_WORDS[self.kind]

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Competition", "competition", "name"),
            Column("Kind", "kind", "text"),
            Column("Entrants", "entrants", hide=Hide.PHONE),
            Column("Played", lambda row: row.fixtures and f"{row.settled} of {row.fixtures}"),
            Column("Started", "started", "day"),
            Column("Ends", lambda row: None if row.closed else row.ends, "day"),
            Column("Closed", "closed", "day"),
            Column("Front page", lambda row: "yes" if row.is_front_page else None, "text"),
        ]


def competitions(club: Session) -> list[CompetitionRow]:
    """List the league's competitions, oldest first."""
    with club.reading() as view:
        return [_row(view, each) for each in own_competitions(view)]


def competition(club: Session, name: str | None = None) -> CompetitionRow:
    """Describe the competition of this `name`, or the league's only one."""
    with club.reading() as view:
        return _row(view, find_competition(view, name))


def competition_settings(club: Session, name: str | None = None) -> dict[str, Any]:
    """Return the rules of the competition of this `name`, as `set_competition` takes them."""
    with club.reading() as view:
        found = find_competition(view, name)
        if is_ladder(found):
            return ladder_now(view, found).rules._asdict()
        rules = tournament_of(view, found).rules
    values = rules._asdict() | {
        "score_points": ["{}-{}={}-{}".format(*map(number, each)) for each in rules.score_points],
        "place_points": ",".join(map(number, rules.place_points)),
        "tiebreaks": ",".join(rules.tiebreaks),
    }
    return {option: values[option] for option in OPTIONS[found.kind]}


def _row(view: View, found: Any) -> CompetitionRow:
    if not is_ladder(found):
        return tournament_row(found, tournament_of(view, found))
    ladder, closed = ladder_now(view, found), closing_moments(view).get(found.id)
    return _described(found, closed, len(ladder.order), ladder_sentences(ladder.rules))


def tournament_row(found: Any, tournament: Tournament) -> CompetitionRow:
    """Describe a tournament that has been read."""
    states, rules, entrants = tournament.states(), tournament.rules, set(tournament.active)
    for played in tournament.results if found.kind == "table" else ():
        sides = (side for side in played.sides if played.counts and side not in tournament.seats)
        entrants |= {(player,) for side in sides for player in side} - tournament.seats.keys()
    closed = tournament.closing and tournament.closing.moment
    return _described(found, closed, len(entrants), rule_sentences(tournament))._replace(
        ends=rules.ends,
        fixtures=len(states) if states else None,
        settled=sum(each.is_settled for each in states) if states else None,
        rounds=rules.rounds,
    )


def _described(found: Any, closed: int | None, entrants: int, rules: list[str]) -> CompetitionRow:
    days = day_of(found.moment), day_of(closed) if closed else None
    return CompetitionRow(
        found.name, found.kind, *days, entrants, found.is_front_page, "\n".join(rules)
    )
