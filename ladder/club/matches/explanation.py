"""How one match was rated, in its own numbers."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.assignment import read_assignment
from ladder.club.core.audit_entries import AuditRow, entries_about, read_entries
from ladder.club.core.phrases import ordinal, team, typed_sides
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Audience, Session
from ladder.club.core.view import View
from ladder.club.matches.claims import DisputeRow, Disputes, dispute_rows, open_disputes, version_of
from ladder.club.matches.history import HistoryRow, match_history
from ladder.club.matches.impossible_scores import impossible_score
from ladder.club.matches.queries import (
    MatchRow,
    StoredMatch,
    as_shown_to,
    find_match,
    latest,
    read_stored,
    visible_to,
)
from ladder.columns import AFTER, BEFORE, CHANGE, Column, Hide, OnPage
from ladder.files.write.reports import Fraction, Rating
from ladder.rating.events import players_in
from ladder.rating.systems import system_for
from ladder.rating.systems.interface import Names
from ladder.scores.formatter import score_text
from ladder.scores.totals import Total, format_total
from ladder.store.conditions import among, counted_in
from ladder.store.models import Dispute, Match
from ladder.terms import DEFAULT_TERMS, Terms
from ladder.text import number


class ParticipantRow(NamedTuple):
    """One player in a match. A match that does not count has no ratings."""

    match: int
    date: dt.date
    player: str
    rating_before: Rating | None
    rating_after: Rating | None
    expected: Fraction | None
    k: Fraction | None
    side: int
    place: int
    score: float | None
    home: bool
    status: str

    @staticmethod
    def columns(terms: Terms = DEFAULT_TERMS, has_black: bool = False) -> list[Column]:
        def named(row: "ParticipantRow") -> str:
            mark = ("White" if terms.is_chess else "home") if row.home else "Black" * has_black
            return f"{row.player} ({mark})" if mark else row.player

        venue = OnPage(
            value="player", note=lambda row: [terms.at_home if row.home else terms.away * has_black]
        )
        return [
            Column("#", "place", "place", hide=Hide.TERMINAL, page=OnPage(title="Place")),
            Column("Side", "side", hide=Hide.PAGE),
            Column("Player", named, "player", page=venue),
            Column(
                "Score",
                lambda row: None if row.score is None else format_total(row.score),
                hide=Hide.PAGE,
            ),
            Column("Expected", "expected", "chance", 0, Hide.TERMINAL | Hide.PHONE),
            BEFORE,
            CHANGE._replace(hide=Hide.TERMINAL),
            AFTER,
            CHANGE._replace(hide=Hide.PAGE),
        ]


class MatchDetail(NamedTuple):
    """A match, the sums that rated it, and its entries in the audit."""

    match: MatchRow
    league: str
    players: list[ParticipantRow]
    working: list[str]
    entries: list[AuditRow]
    sides: list[str]
    """The sides as `record` would take them, winner first."""
    score: str
    """The score in that order."""
    disputes: list[DisputeRow]
    version: str
    """Changes whenever the match does. An action that is given it refuses a later state."""
    competition: str | None
    """Where it counts, or None for a friendly."""
    challenge: int | None
    fixture: int | None
    score_notice: str | None
    """Why the league's sport cannot produce its score, if it cannot."""
    rubber: int | None = None
    """Its number on the fixture's card, if that is between squads."""

    def columns(self, terms: Terms) -> list[Column]:
        """Return the columns for its players, in the words of its league."""
        has_black = terms.is_chess and self.match.home_side is not None
        return ParticipantRow.columns(terms, has_black and not self.match.more_sides)


def match(club: Session, match_id: int) -> MatchDetail:
    """Show the match numbered `match_id`, with its working and its corrections."""
    with club.reading() as view:
        stored = find_match(view, match_id, *visible_to(club.audience))
        return _details(view, club.audience, [stored])[match_id]


def latest_matches(club: Session, count: int) -> dict[int, MatchDetail]:
    """Show the league's latest counted matches, by number."""
    with club.reading() as view:
        stored = read_stored(view, *latest(view, Match, counted_in(view.league.id), count))
        return _details(view, club.audience, stored) if stored else {}


def _details(
    view: View, audience: Audience | None, matches: list[StoredMatch]
) -> dict[int, MatchDetail]:
    """Show one match, or a run of the league's matches."""
    ids = [stored.match.id for stored in matches]
    histories: defaultdict[int | None, dict[str, HistoryRow]] = defaultdict(dict)
    for row in match_history(view, *matches):
        histories[row.match][row.player] = row
    query = select(Dispute.match_id).where(~Dispute.settled, *among(Dispute.match_id, ids))
    disputed = set(view.connection.scalars(query))
    details = {}
    for match_id, stored in zip(ids, matches, strict=True):
        disputes = open_disputes(view, match_id) if match_id in disputed else {}
        details[match_id] = _detail(view, audience, stored, histories[match_id], disputes)
    return details


def _detail(
    view: View,
    audience: Audience | None,
    stored: StoredMatch,
    history: Mapping[str, HistoryRow],
    disputes: Disputes,
) -> MatchDetail:
    stored, played, league = as_shown_to(audience, stored), stored.match, view.league
    point = played.moment, played.seq
    rules, lines = view.rules(point), current_lines(view, players_in(played.sides), point)
    entries = [] if audience else read_entries(view, entries_about(Match, played.id))
    assignment = read_assignment(view, played.id) if stored.competition else None
    objections = [] if audience else dispute_rows(view, played.id, disputes)

    row, result = stored.row, played.result
    participants = [
        ParticipantRow(
            row.match,
            row.date,
            name,
            rating_before=rated.rating_before if (rated := history.get(name)) else None,
            rating_after=rated.rating_after if rated else None,
            expected=rated.expected if rated else None,
            k=rated.k if rated else None,
            side=side + 1,
            place=result.places[side],
            score=Total(result.scores[side], result.notation)
            if result.scores and result.finished(side)
            else None,
            home=side == result.home,
            status=row.status,
        )
        for side, names in enumerate(stored.sides)
        for name in names
    ]
    working = []
    if row.status == "counted":
        names = Names(
            stored.names,
            [*map(team, stored.sides)],
            [*map(ordinal, result.places)],
            league.terms.at_home,
            league.terms.away,
        )
        factor = rules.weight_of(played.label)
        if factor != 1:
            working = [f"The label {played.label} multiplies its weight by {number(factor)}."]
        working += system_for(rules).explain(played.sides, result.weighted(factor), lines, names)
    sides, score = typed_sides(stored.sides, result), score_text(result, result.finishing_order)
    return MatchDetail(
        row,
        league.name,
        participants,
        working,
        entries,
        sides,
        score,
        objections,
        version_of(stored, assignment, disputes),
        assignment.competition.name if assignment else None,
        assignment and assignment.challenge,
        assignment and assignment.fixture,
        impossible_score(league, stored),
        assignment and assignment.rubber,
    )
