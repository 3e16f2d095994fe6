"""How one match was rated, in its own numbers."""

import datetime as dt
from typing import NamedTuple

from ladder.club.competitions.assignment import read_assignment
from ladder.club.core.audit_entries import AuditRow, entries_about, read_entries
from ladder.club.core.phrases import ordinal, team, typed_sides
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Session
from ladder.club.matches.claims import DisputeRow, dispute_rows, open_disputes, version_of
from ladder.club.matches.history import match_history
from ladder.club.matches.impossible_scores import impossible_score
from ladder.club.matches.queries import MatchRow, as_shown_to, find_match, visible_to
from ladder.columns import AFTER, BEFORE, CHANGE, Column, Hide, OnPage
from ladder.files.write.reports import Fraction, Rating
from ladder.rating.events import players_in
from ladder.rating.systems import system_for
from ladder.rating.systems.interface import Names
from ladder.scores.formatter import score_text
from ladder.scores.totals import Total, format_total
from ladder.store.models import Match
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
        stored = as_shown_to(club.audience, find_match(view, match_id, *visible_to(club.audience)))
        played, league = stored.match, view.league
        point, players = (played.moment, played.seq), players_in(played.sides)
        rules = view.rules(point)
        lines = current_lines(view, players, point)
        history = {row.player: row for row in match_history(view, stored)}
        entries = [] if club.audience else read_entries(view, entries_about(Match, match_id))
        assignment, disputes = read_assignment(view, match_id), open_disputes(view, match_id)
        objections = [] if club.audience else dispute_rows(view, match_id, disputes)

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
