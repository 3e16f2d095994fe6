"""A competition's summary and its settings, for a ladder and for a tournament."""

import datetime as dt
from typing import NamedTuple

from ladder.club.competitions.lookup import closing_moments, ladder_now
from ladder.club.competitions.tournament.lookup import league_defaults, load_groups
from ladder.club.core.view import View
from ladder.columns import Column, Hide
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Kind
from ladder.formats.interface import Format
from ladder.formats.ladder import rule_sentences
from ladder.formats.scorecards import scorecard_text
from ladder.formats.tournament import FixtureState
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.store.tournaments import StoredTournament, read_rules_and_outlines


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
    is_draft: bool = False
    scorecard: str | None = None
    """If its sides are squads, what a fixture is made of, as in "2s,1d"."""
    groups: int = 1

    @property
    def sentences(self) -> list[str]:
        return self.rules.split("\n")

    @property
    def format(self) -> type[Format]:
        return FORMATS[self.kind]

    @property
    def kind_words(self) -> str:
        return self.format.wording.noun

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
            Column("Draft", lambda row: "yes" if row.is_draft else None, "text"),
            Column("Front page", lambda row: "yes" if row.is_front_page else None, "text"),
        ]


def ladder_settings(view: View, competition: Competition) -> dict[str, object]:
    return ladder_now(view, competition).rules._asdict()


def tournament_settings(view: View, competition: Competition) -> dict[str, object]:
    tournament = load_groups(view, competition, ())
    settings = tournament.format.settings()
    if "scores_are" in settings and tournament.guesses_old_scores:
        settings["scores_are"] = None
    return settings


def summarise_ladder(view: View, competition: Competition) -> CompetitionRow:
    ladder, closed = ladder_now(view, competition), closing_moments(view).get(competition.id)
    return _row(competition, closed, len(ladder.order), rule_sentences(ladder.rules))


def summarise_tournament(view: View, competition: Competition) -> CompetitionRow:
    return tournament_row(load_groups(view, competition, ()))


def summarise_league(view: View) -> list[CompetitionRow]:
    """Summarise a league's competitions, oldest first."""
    stored, defaults = view.tournaments(with_drafts=True), league_defaults(view)
    tournaments = read_rules_and_outlines(view.connection, stored, defaults)
    rows = {own.competition.id: tournament_row(own) for own in tournaments}
    rows |= {own.id: summarise_ladder(view, own) for own in view.ladders(with_drafts=True)}
    return [rows[number] for number in sorted(rows)]


def tournament_row(
    tournament: StoredTournament, states: list[FixtureState] | None = None
) -> CompetitionRow:
    """Summarise a tournament that has already been read."""
    outline, format = tournament.outline(states), tournament.format
    closed = tournament.closing.moment if tournament.closing else None
    row = _row(tournament.competition, closed, outline.entrants, tournament.rule_sentences())
    return row._replace(
        ends=format.ends,
        fixtures=outline.fixtures or None,
        settled=outline.settled if outline.fixtures else None,
        rounds=format.rounds,
        scorecard=None if format.scorecard is None else scorecard_text(format.scorecard),
        groups=outline.group_count,
    )


def _row(
    competition: Competition, closed: int | None, entrants: int, rules: list[str]
) -> CompetitionRow:
    days = day_of(competition.moment), day_of(closed) if closed else None
    return CompetitionRow(
        competition.name,
        competition.kind,
        *days,
        entrants,
        competition.is_front_page,
        "\n".join(rules),
        is_draft=competition.is_draft,
    )
