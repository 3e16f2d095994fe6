"""Matches as they are listed, exported and described."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, select

from ladder.club.competitions.assignment import AUTOMATIC, CompetitionChoice
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.dates import between, when_text
from ladder.club.core.labels import find_label, labelled
from ladder.club.core.phrases import match_words, result_words
from ladder.club.core.roster import find_player, read_names
from ladder.club.core.session import Audience, Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.errors import LadderError
from ladder.files.sides import write_sides
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating import events, limits
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, time_of
from ladder.rating.results import Result
from ladder.scores.formatter import total_texts
from ladder.store.bulk import batched, tuples
from ladder.store.conditions import at_or_after, in_league, with_status
from ladder.store.matches import read_matches
from ladder.store.models import CompetitionMatch, Dispute, History, Match, Participant, Status
from ladder.terms import Terms

FLAGGED = (
    Match.id.in_(select(Dispute.match_id).where(~Dispute.settled)),
    Match.status == "counted",
)
"""The matches that count, although one of their players disputes them."""
_MATCHES_A_BATCH = 1000


class MatchRow(NamedTuple):
    """A match, with its sides in the order in which they were listed. Imports read it back."""

    match: int
    date: dt.date
    time: dt.time | None
    side1: str
    side2: str
    score1: float | None
    score2: float | None
    places: str
    """The place of each side, as in "2 1" where the second side won."""
    more_sides: str | None
    more_scores: str | None
    games: str | None
    """The score as written, if it is in games or the lowest won."""
    ending: str | None
    home_side: int | None
    """1 for the first side."""
    weight: float
    note: str | None
    status: Status
    summary: str
    competition: str
    """The competition in which it counts, or "friendly", which no competition may be called."""
    label: str | None = None

    @property
    def when(self) -> str:
        """The day, and the time if it has one, as `--on` takes them."""
        return f"{self.date} {self.time:%H:%M}" if self.time else str(self.date)

    @staticmethod
    def columns(flagged: Collection["MatchRow"] = ()) -> list[Column]:
        def status(row: MatchRow) -> str | None:
            return "flagged" if row in flagged else None if row.status == "counted" else row.status

        return [
            Column("Match", "match"),
            Column("Date", "when", "text"),
            Column("Result", "summary", "match"),
            Column("Label", "label", "words"),
            Column("Status", status, "text"),
            Column("Note", "note", "words"),
        ]


class StoredMatch(NamedTuple):
    """A match with all that is kept about it, and its players' names."""

    match: events.Match
    timed: bool
    status: Status
    note: str | None
    league_id: int
    names: Mapping[int, str]
    terms: Terms
    choice: CompetitionChoice = AUTOMATIC
    """Where a new report of the match says that it counts."""
    has_venue: bool = True
    """False for a new report that does not say who was at home, as its fixture may."""
    competition: str | None = None
    """The name of the competition in which it counts, once it is stored."""
    is_day_assumed: bool = False

    @property
    def sides(self) -> list[list[str]]:
        return [[self.names[player] for player in side] for side in self.match.sides]

    @property
    def summary(self) -> str:
        return result_words(self.sides, self.match.result)

    @property
    def words(self) -> str:
        """Everything about the match that an edit can change."""
        when = when_text(self.match.moment, self.timed)
        words = match_words(self.sides, self.match.result, when, self.note, self.terms)
        return f"{words}, label {self.match.label}" if self.match.label else words

    @property
    def row(self) -> MatchRow:
        match, sides = self.match, self.sides
        result = match.result
        score1, score2, places, more_scores, games = _result_cells(result)
        return MatchRow(
            match=match.id,
            date=day_of(match.moment),
            time=time_of(match.moment) if self.timed else None,
            side1=write_sides(sides[:1]),
            side2=write_sides(sides[1:2]),
            score1=score1,
            score2=score2,
            places=places,
            more_sides=write_sides(sides[2:]) if sides[2:] else None,
            more_scores=more_scores,
            games=games,
            ending="DNF" if result.has_dnf else result.ending,
            home_side=None if result.home is None else result.home + 1,
            weight=result.weight,
            note=self.note,
            status=self.status,
            summary=result_words(sides, result),
            competition=self.competition or "friendly",
            label=match.label,
        )


@lru_cache(maxsize=4096)
def _result_cells(result: Result) -> tuple[float | None, float | None, str, str | None, str | None]:
    """Return a row's score1, score2, places, more_scores and games. Many matches share them."""
    scores = [
        score if result.finished(side) else None for side, score in enumerate(result.scores or ())
    ]
    return (
        scores[0] if scores else None,
        scores[1] if scores else None,
        " ".join(map(str, result.places)),
        " ".join(total_texts(result._replace(notation=None))[2:]) or None,
        ", ".join(total_texts(result)) if result.lowest_won else result.detail,
    )


@cache
def _details() -> Select[bool, Status, str | None, int, int, bool]:
    """Select what `read_matches` leaves out. Most actions need this, so it is built once."""
    # Conditions that are added later may hold queries of their own on this table.
    link = CompetitionMatch.__table__.alias()
    return (
        select(Match.timed, Match.status, Match.note, Match.league_id, link.c.competition_id)
        .add_columns(Match.is_day_assumed)
        .outerjoin_from(Match, link, link.c.match_id == Match.id)
        .order_by(Match.moment, Match.seq)
    )


def read_stored(view: View, *where: ColumnElement[bool]) -> list[StoredMatch]:
    """Read the matches that meet these conditions, in order."""
    return list(_each_stored(view, *where))


def _each_stored(view: View, *where: ColumnElement[bool]) -> Iterator[StoredMatch]:
    details = tuples(view.connection, _details().where(*where))
    if (first := next(details, None)) is None:
        return  # The usual answer for a new result, which saves three more queries.
    terms = {league.id: league.terms for league in view.leagues()}
    titles = {competition.id: competition.name for competition in view.competitions()}
    both = zip(read_matches(view.connection, *where), chain([first], details), strict=True)
    names: dict[int, str] = {}
    for batch in batched(both, _MATCHES_A_BATCH):
        players = {player for match, _ in batch for player in players_in(match.sides)}
        if unnamed := {player for player in players if player not in names}:
            names |= read_names(view, unnamed)
        for match, (timed, status, note, league, competition, is_day_assumed) in batch:
            yield StoredMatch(
                match,
                bool(timed),
                status,
                note,
                league,
                names,
                terms[league],
                competition=titles.get(competition),
                is_day_assumed=bool(is_day_assumed),
            )


def find_match(view: View, match_id: int, *only: ColumnElement[bool]) -> StoredMatch:
    """Return a match by its number, and turn the view to its league."""
    view.get(Match, match_id, "match", "match list", *only)
    return read_stored(view, Match.id == match_id)[0]


def played_in(player: int) -> ColumnElement[bool]:
    """The matches that a player was in."""
    return Match.id.in_(select(Participant.match_id).where(Participant.player_id == player))


def played_by(view: View, player: int) -> ColumnElement[bool]:
    """The league's matches that a player was in."""
    return in_league(Match, view.league.id) & played_in(player)


def check_has_player(player: str | None, vs: str | None, example: Command) -> None:
    """Refuse `vs` without a player."""
    if vs is not None and player is None:
        raise LadderError(
            Words("{} needs a player too.", Option("vs")),
            Words("For example, run {}.", example),
            code="conflicting_options",
        )


def find_opponent(view: View, own: int, name: str) -> int:
    """Return the id of another player."""
    if (other := find_player(view, name)) == own:
        raise LadderError(Words("{} must name another player.", Option("vs")), code="repeated")
    return other


def meetings(player: int, other: int) -> Select[int]:
    """Select the ids of the matches that had these two on different sides."""
    own, theirs = Participant.__table__.alias().c, Participant.__table__.alias().c
    met = theirs.match_id == own.match_id, theirs.side != own.side
    return select(own.match_id).where(own.player_id == player, theirs.player_id == other, *met)


def visible_to(audience: Audience | None) -> list[ColumnElement[bool]]:
    """The matches that a reader may see. One that does not count is only for its players."""
    if audience is None:
        return []
    counts = Match.status == "counted"
    return [counts if audience.player is None else counts | played_in(audience.player)]


def as_shown_to(audience: Audience | None, stored: StoredMatch) -> StoredMatch:
    """Return a match without its note, if the reader is not signed in."""
    return stored._replace(note=None) if audience and audience.player is None else stored


def latest(
    view: View, table: type[Match | History], where: list[ColumnElement[bool]], last: int | None
) -> list[ColumnElement[bool]]:
    """Narrow the conditions on a table of events to its last few rows, and those tied with them."""
    if last is None:
        return where
    limits.COUNT.check("The number of rows", last)
    query = select(table.moment, table.seq).where(*where)
    newest_first = query.order_by(table.moment.desc(), table.seq.desc())
    for moment, seq in view.rows(newest_first.offset(last - 1).limit(1)):
        return [*where, at_or_after(table, (moment, seq))]
    return where


def matches(
    club: Session,
    player: str | None = None,
    *,
    vs: str | None = None,
    competition: str | None = None,
    since: When | None = None,
    until: When | None = None,
    season: str | None = None,
    label: str | None = None,
    statuses: Iterable[Status] = ("counted", "waiting", "disputed"),
    flagged: bool = False,
    last: int | None = None,
    skip: int = 0,
) -> Iterator[MatchRow]:
    """Yield matches, oldest first. A read stays open until the last is taken."""
    check_has_player(player, vs, Command("match list --player Alice --vs Bob"))
    with club.reading() as view:
        where = [
            *(FLAGGED if flagged else with_status(statuses)),
            *between(view, Match.moment, since, until),
            *visible_to(club.audience),
            *labelled(find_label(view, label)),
        ]
        if player is None:
            where.append(in_league(Match, view.league.id))
        elif vs is None:
            where.append(played_by(view, find_player(view, player)))
        else:
            own = find_player(view, player)
            met = meetings(own, find_opponent(view, own, vs))
            where += [in_league(Match, view.league.id), Match.id.in_(met)]
        if competition is not None:
            is_in_it = CompetitionMatch.competition_id == find_competition(view, competition).id
            where.append(Match.id.in_(select(CompetitionMatch.match_id).where(is_in_it)))
        if season is not None:
            from ladder.club.leagues.seasons import find_span

            where += find_span(view, season).covers(Match)
        if skip and last:
            newest = select(Match.id).where(*where).order_by(Match.moment.desc(), Match.seq.desc())
            where, last = [Match.id.in_(newest.offset(skip).limit(last).correlate(None))], None
        for stored in _each_stored(view, *latest(view, Match, where, last)):
            yield as_shown_to(club.audience, stored).row
