"""A tournament's table, as rows."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames, entrant_ratings
from ladder.club.competitions.tournament.lookup import find_tournament, load_groups, load_tournament
from ladder.club.core.dates import parse_day
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column, Hide, OnPage
from ladder.files.write.reports import Fraction, Rating
from ladder.formats.facts import Entrant
from ladder.formats.scoring import TIEBREAK_WORDS, TieBreak
from ladder.formats.tables import TableLine, Zone, group_tables
from ladder.formats.tournament import FixtureState, Tournament
from ladder.inputs import When
from ladder.messages import Option
from ladder.rating import limits
from ladder.rating.moments import day_of, end_of
from ladder.scores.totals import Total, format_total, shared_notation
from ladder.store.models import Adjustment, Competition
from ladder.store.tournaments import StoredTournament
from ladder.text import counted

_HEADINGS: dict[TieBreak, str] = {
    "buchholz-cut-1": "Cut-1",
    "median-buchholz": "Median",
    "buchholz": "Buch",
    "sonneborn-berger": "SB",
    "koya": "Koya",
    "progressive": "Prog",
    "average-rating": "ARO",
    "blacks": "Blacks",
}
"""The tie-breaks that have a column of their own."""


def _tiebreak_column(tiebreak: TieBreak) -> Column:
    words = TIEBREAK_WORDS[tiebreak]
    page = OnPage(title=words[0].upper() + words[1:])
    return Column(_HEADINGS[tiebreak], tiebreak.replace("-", "_"), page=page)


class TableRow(NamedTuple):
    """A line of a tournament's table. A tie-break that is not in use is None."""

    group: int
    rank: int | None
    """None at a social evening, for one who has played too little."""
    player: str
    played: int
    wins: int
    draws: int
    losses: int
    scored: float
    conceded: float
    points: float | None
    """It includes `adjustment`. A knockout has none, and ranks by the round reached."""
    difference: float
    head_to_head: float | None
    """The points from matches with those who were level, if any were."""
    buchholz: float | None
    sonneborn_berger: float | None
    decided_by: TieBreak | None
    """The last tie-break that separated them from someone with the same points."""
    adjustment: float
    zone: Zone | None
    """Whether they would go up or down as things stand."""
    withdrawn: bool
    rating: Rating
    buchholz_cut_1: float | None = None
    median_buchholz: float | None = None
    progressive: float | None = None
    average_rating: float | None = None
    blacks: float | None = None
    koya: float | None = None
    points_a_match: Fraction | None = None
    """At a social evening at which some have played more than others."""

    @property
    def remarks(self) -> list[str]:
        """What the figures do not show."""
        remarks = {
            "withdrawn": self.withdrawn,
            f"{self.adjustment:+g} adjusted": self.adjustment,
            f"by {TIEBREAK_WORDS[self.decided_by or 'wins']}": self.decided_by,
        }
        return [words for words, applies in remarks.items() if applies]

    @staticmethod
    def columns(
        rows: Collection["TableRow"] = (),
        tiebreaks: Iterable[TieBreak] = _HEADINGS,
        who: str = "Player",
    ) -> list[Column]:
        """Given the rows, this leaves out ranks, draws and scores while nobody has any."""
        if_narrow = Hide.PHONE | Hide.NARROW_TERMINAL
        scores = [
            Column("For", lambda row: format_total(row.scored), hide=if_narrow),
            Column("Against", lambda row: format_total(row.conceded), hide=if_narrow),
            Column("Diff", lambda row: _signed(row.difference), page=OnPage(title="Difference")),
        ]
        has_begun = not rows or any(row.played or row.points for row in rows)
        has_draws = not rows or any(row.draws for row in rows)
        has_scores = not rows or any(row.scored or row.conceded for row in rows)
        return [
            Column(
                "#", "rank" if has_begun else lambda row: None, "rank", page=OnPage(title="Rank")
            ),
            Column(who, "player", "name", page=OnPage(note=lambda row: row.remarks)),
            Column("P", "played", page=OnPage(title="Played")),
            Column("W", "wins", hide=Hide.PHONE, page=OnPage(title="Won")),
            *[Column("D", "draws", hide=Hide.PHONE, page=OnPage(title="Drawn"))] * has_draws,
            Column("L", "losses", hide=Hide.PHONE, page=OnPage(title="Lost")),
            *scores * has_scores,
            Column("Points", "points", page=OnPage(heading="Pts", title="Points", style="figure")),
            Column(
                "A match",
                "points_a_match",
                places=2,
                page=OnPage("Avg", title="Points a match", style="figure"),
            ),
            *(_tiebreak_column(tiebreak) for tiebreak in tiebreaks if tiebreak in _HEADINGS),
            Column("", lambda row: ", ".join(row.remarks), "words", hide=Hide.PAGE),
        ]


class PointsAdjustment(NamedTuple):
    """Points that were given or deducted by hand, as they are listed under a table."""

    adjustment: int
    player: str
    points: float
    date: dt.date
    reason: str | None

    @property
    def words(self) -> str:
        change = (
            f"{counted(abs(self.points), 'point')} {'deducted' if self.points < 0 else 'added'}"
        )
        return f"{self.player}: {change} on {self.date}" + (
            f" ({self.reason})" if self.reason else ""
        )


def points_adjustments(
    view: View, tournament: StoredTournament, entrants: Collection[Entrant]
) -> list[PointsAdjustment]:
    """Read the adjustments that are in these entrants' points."""
    theirs = {
        adjusted.seq: entrant
        for adjusted in tournament.adjustments
        for entrant in entrants
        if tournament.is_for(adjusted, entrant)
    }
    query = select(Adjustment).filter_by(competition_id=tournament.competition.id)
    rows = view.load(query.order_by(Adjustment.moment, Adjustment.seq)) if theirs else []
    names = EntrantNames(view, theirs.values())
    return [
        PointsAdjustment(row.id, names[theirs[row.seq]], row.amount, day_of(row.moment), row.reason)
        for row in rows
        if row.seq in theirs
    ]


def _signed(difference: float) -> str:
    text = format_total(difference)
    return f"+{text.lstrip('+')}" if difference > 0 else text


def competition_table(
    club: Session,
    competition: str | None = None,
    *,
    group: int | None = None,
    as_of: When | None = None,
    top: int | None = None,
) -> list[TableRow]:
    """Return the table of a `competition` that is no challenge ladder, now or `as_of` a day."""
    with club.reading() as view:
        stored, groups = find_tournament(view, competition), None if group is None else [group]
        tournament, last = read_as_of(view, stored, as_of, groups)
        tables = chosen_tables(tournament, group, top)
        return [row for rows in table_rows(view, tournament, tables, last).values() for row in rows]


def read_as_of(
    view: View, competition: Competition, as_of: When | None, groups: Collection[int] | None
) -> tuple[StoredTournament, int | None]:
    """Read at least these groups, or all, now or at the end of a day. Return that moment too."""
    if as_of is None and groups is not None:
        return load_groups(view, competition, groups), None
    last = None if as_of is None else end_of(parse_day(view, as_of))
    return load_tournament(view, competition, last), last


def chosen_tables(
    tournament: Tournament,
    group: int | None,
    top: int | None = None,
    states: list[FixtureState] | None = None,
) -> dict[int, list[TableLine]]:
    """Return the tables of every group or of one, whole or down to a line."""
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    if group is not None:
        limits.Range(1, tournament.group_count).check(Option("group"), group)
    return {
        number: lines[:top]
        for number, lines in group_tables(tournament, states).items()
        if group in (None, number)
    }


def table_rows(
    view: View, tournament: Tournament, tables: dict[int, list[TableLine]], last: int | None = None
) -> dict[int, list[TableRow]]:
    """Give the lines of each group their names, and their ratings now or after a moment."""
    entrants = [line.entrant for lines in tables.values() for line in lines]
    names = EntrantNames(view, entrants)
    ratings = entrant_ratings(view, entrants, (last, 0) if last else None)
    notation = shared_notation(played.result for played in tournament.results if played.counts)
    withdrawn = tournament.withdrawn

    def rows(group: int, lines: Sequence[TableLine]) -> list[TableRow]:
        has_begun = any(line.results for line in lines)
        return [
            TableRow(
                group=group,
                rank=line.rank if line.is_ranked else None,
                player=names[line.entrant],
                played=len(line.results),
                wins=line.count("W"),
                draws=line.count("D"),
                losses=line.count("L"),
                scored=Total(line.scored, notation),
                conceded=Total(line.conceded, notation),
                points=line.points if tournament.format.has_points else None,
                difference=Total(line.difference, notation),
                head_to_head=line.tiebreaks.get("head-to-head") if has_begun else None,
                buchholz=line.tiebreaks.get("buchholz"),
                sonneborn_berger=line.tiebreaks.get("sonneborn-berger"),
                decided_by=line.decided_by,
                adjustment=line.adjustment,
                zone=line.zone if has_begun else None,
                withdrawn=line.entrant in withdrawn,
                rating=ratings[line.entrant],
                buchholz_cut_1=line.tiebreaks.get("buchholz-cut-1"),
                median_buchholz=line.tiebreaks.get("median-buchholz"),
                progressive=line.tiebreaks.get("progressive"),
                average_rating=line.tiebreaks.get("average-rating"),
                blacks=line.tiebreaks.get("blacks"),
                koya=line.tiebreaks.get("koya"),
                points_a_match=line.points_a_match,
            )
            for line in lines
        ]

    return {group: rows(group, lines) for group, lines in tables.items()}
