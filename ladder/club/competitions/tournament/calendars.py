"""Fixtures as a calendar, whose events keep their identity when they move.

A phone asks for the same address for years, so a name that is out of use stands for whatever had
it last. A name that is in use always stands for its present owner.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID, uuid5

from sqlalchemy import select

from ladder.club.competitions.lookup import (
    closing_moments,
    entrant_name,
    league_competitions,
    parse_entrant,
)
from ladder.club.competitions.tournament.fixtures import FixtureRow, chosen_fixtures
from ladder.club.competitions.tournament.lookup import find_tournament
from ladder.club.competitions.tournament.shortlist import entered_by
from ladder.club.core.roster import (
    player_by_any_name,
    read_merges,
    read_names,
    split_sides,
    squad_by_any_name,
)
from ladder.club.core.session import Audience, Session
from ladder.club.core.view import View, find_league
from ladder.files.write.calendars import CalendarEvent, CalendarHeader, calendar_bytes
from ladder.formats.facts import Entrant
from ladder.inputs import Side
from ladder.rating.moments import day_of
from ladder.store.bulk import tuples
from ladder.store.conditions import among, likely
from ladder.store.journal import ids_by_former_name
from ladder.store.models import (
    Base,
    Card,
    Club,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Entry,
    Fixture,
    League,
    Match,
    PlayerName,
)
from ladder.text import counted, name_key

_NOT_PLAYED = ("cancelled", "unplayed", "walkover", "both lost")
_KEPT_AFTER_CLOSING = timedelta(days=365)
"""Phones ask for a calendar many times a day, so it must not grow for ever."""


class CalendarFile(NamedTuple):
    """A calendar's bytes, how many events it has, and what it leaves out."""

    data: bytes
    events: int
    notices: list[str]


def calendar(club: Session, side: Side | None = None, *, competition: str | None = None) -> bytes:
    """Return an `.ics` calendar of everyone's or one `side`'s fixtures that have a day."""
    return calendar_file(club, side, competition=competition).data


def calendar_file(
    club: Session,
    /,
    side: Side | None = None,
    *,
    competition: str | None = None,
    group: int | None = None,
    round: int | None = None,
    to_play: bool = False,
    overdue: bool = False,
) -> CalendarFile:
    """Return the calendar of a `side` or a `competition`, and say what it leaves out."""
    with club.in_league(None).reading() as first_league:
        view = _subscribed_league(first_league, club.league_name)
        side = None if side is None else _subscribed_side(view, side)
        entrant = None if side is None else parse_entrant(view, side)
        title = [view.connection.execute(select(Club.name)).scalar_one()]
        if competition is None:
            tournaments = _tournaments_for(view, entrant)
        else:
            tournament = find_tournament(view, _subscribed_competition(view, competition))
            tournaments = {tournament.id: tournament.name}
            title.append(tournament.name)
        if entrant:
            title.append(entrant_name(view, entrant))
        events: list[CalendarEvent] = []
        fixtures = 0
        for tournament_id, name in tournaments.items():
            rows = chosen_fixtures(view, club.audience, side, name, group, round, to_play, overdue)
            events += _appointments(view, tournament_id, rows)
            fixtures += len(rows)
        heading = read_header(view, title)
    undated = fixtures - len(events)
    notices = [f"Left out {counted(undated, 'fixture')} without a day."] if undated else []
    return CalendarFile(calendar_bytes(heading, events), len(events), notices)


def read_header(view: View, title: Sequence[str]) -> CalendarHeader:
    """Read what a calendar says of itself."""
    # Entries' numbers only ever rise, also through an undo or a restore.
    latest = select(Entry.id, Entry.at).order_by(Entry.id.desc()).limit(1)
    ((sequence, changed),) = view.rows(latest)
    name = ", ".join(filter(None, title))
    return CalendarHeader(name, view.league.timezone, sequence, changed.replace(tzinfo=UTC))


def fixture_events(view: View, player: int, name: str) -> Iterator[CalendarEvent]:
    """Yield the events of a player's own fixtures in a league."""
    for tournament_id, title in _tournaments_for(view, (player,)).items():
        rows = chosen_fixtures(view, Audience(player), [name], title)
        yield from _appointments(view, tournament_id, rows)


def _tournaments_for(view: View, entrant: Entrant | None) -> dict[int, str]:
    """Name the tournaments in an entrant's calendar, or in everyone's, by their ids."""
    names = {tournament.id: tournament.name for tournament in view.tournaments()}
    since, closed = view.today - _KEPT_AFTER_CLOSING, closing_moments(view)
    kept = names.keys() - {key for key, moment in closed.items() if day_of(moment) < since}
    if entrant:
        kept = entered_by(view, entrant[0], kept)
    return {key: name for key, name in names.items() if key in kept}


def _appointments(
    view: View, tournament_id: int, rows: Sequence[FixtureRow]
) -> Iterator[CalendarEvent]:
    """Yield an event for each fixture that has been played, or has a day to be played by."""
    identity = _read_identity(view, tournament_id)
    played_on = _read_days(view, tournament_id, [row.fixture for row in rows])
    for row in rows:
        is_played = row.status == "played"
        start: date | None = played_on[row.fixture] if is_played else row.play_by
        if start is None:
            continue
        if row.time and start == row.date:
            start = datetime.combine(start, row.time, view.now.tzinfo)
        sides = f"{row.side1 or '?'} v {row.side2 or '?'}"
        about = [
            ", ".join(filter(None, (row.competition, row.stage, f"fixture {row.fixture}"))),
            row.outcome and row.status != "overdue" and f"Result: {row.outcome}",
            row.note,
        ]
        yield CalendarEvent(
            uid=uuid5(identity, str(row.fixture)),
            start=start,
            title=f"{'' if row.date or is_played else 'Last day: '}{sides} ({row.competition})",
            description="\n".join(line for line in about if line),
            is_cancelled=row.status in _NOT_PLAYED,
            location=row.venue,
        )


def _read_identity(view: View, tournament_id: int) -> UUID:
    """Read the random number that distinguishes a tournament from those of other clubs."""
    query = select(CompetitionStep.options).where(
        CompetitionStep.competition_id == tournament_id, CompetitionStep.kind == "identity"
    )
    options = view.connection.scalar(query)
    return UUID(options["uuid"]) if options else UUID(int=0)


def _read_days(view: View, tournament_id: int, fixtures: Collection[int]) -> dict[int, date]:
    """Read the day on which each of these fixtures of a tournament was played."""
    link = CompetitionMatch
    matches = (
        select(link.fixture_id, Match.moment)
        .join_from(link, Match)
        .where(Match.status == "counted", likely(link.competition_id == tournament_id))
        .where(*among(link.fixture_id, fixtures))
    )
    cards = (
        select(Card.fixture_id, Card.played_at)
        .join(Fixture)
        .filter_by(competition_id=tournament_id)
    )
    rows = [*tuples(view.connection, matches.order_by(Match.moment.desc())), *view.rows(cards)]
    return {fixture or 0: day_of(moment) for fixture, moment in rows}


def _subscribed_league(view: View, name: str | None) -> View:
    """Return the view of the league that has or had this name, or for None of the first."""
    leagues = view.leagues()
    if name is not None:
        name = _present_name(view, League, name, {league.id: league.name for league in leagues})
    return view.in_league(find_league(leagues, name).id)


def _subscribed_competition(view: View, name: str) -> str:
    """Return the present name of the league's competition that has or had this name."""
    names = {competition.id: competition.name for competition in league_competitions(view)}
    return _present_name(view, Competition, name, names)


def _subscribed_side(view: View, side: Side) -> Side:
    """Return a side with its players' present names."""
    teams, _ = split_sides(view, [side])
    return [_present_player(view, name) for name in teams[0]] if len(teams) == 1 else side


def _present_player(view: View, name: str) -> str:
    if player := player_by_any_name(view, name) or squad_by_any_name(view, name):
        return player.name
    # Undoing a rename removes the new name, which a phone may have subscribed to meanwhile.
    names, merges = read_names(view), read_merges(view)
    earlier = ids_by_former_name(view.connection, PlayerName, name, "player_id")
    players = (merges.get(player, player) for player in earlier)
    return next((names[player] for player in players if player in names), name)


def _present_name(view: View, table: type[Base], name: str, names: dict[int, str]) -> str:
    """Return one of the present `names`, or the name as it is if no such row ever had it."""
    if name_key(name) in map(name_key, names.values()):
        return name
    earlier = ids_by_former_name(view.connection, table, name)
    return next((names[row_id] for row_id in earlier if row_id in names), name)
