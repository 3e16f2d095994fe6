"""Fixtures as a calendar, whose events keep their identity when they move."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID, uuid5

from sqlalchemy import Table, func, select

from ladder.club.competitions.finding import EntrantNames, typed_entrant
from ladder.club.competitions.tournaments.fixtures import FixtureRow, chosen_fixtures
from ladder.club.competitions.tournaments.reading import find_tournament, tournament_of
from ladder.club.core.arguments import checking
from ladder.club.core.roster import Side
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.competition.tournament import Tournament
from ladder.files.write.calendars import Appointment, calendar_bytes
from ladder.rating.events import players_in
from ladder.store import models
from ladder.store.bulk import tuples
from ladder.store.models import Change, CompetitionMatch, Entry
from ladder.text import counted

_NOT_PLAYED = ("cancelled", "unplayed", "walkover", "both lost")


class CalendarFile(NamedTuple):
    """A calendar's bytes, how many events it has, and what it leaves out."""

    data: bytes
    events: int
    notices: list[str]


def calendar(club: Session, side: Side | None = None, *, competition: str | None = None) -> bytes:
    """Return an `.ics` calendar of everyone's or one `side`'s fixtures that have a day.

    They are those of one `competition`, or of all that are open.
    """
    return calendar_file(club, side, competition=competition).data


def calendar_file(
    club: Session, /, side: Side | None = None, *, competition: str | None = None, **filters: Any
) -> CalendarFile:
    """Return the calendar of a `side` or a `competition`, and say what it leaves out.

    It takes the other `filters` of `fixtures`.
    """
    with club.reading() as view:
        rows = checking(chosen_fixtures)(
            view, club.audience, side, competition=competition, **filters
        )
        dated = sorted((row for row in rows if row.play_by), key=lambda row: row.competition)
        events = [
            event
            for name, own in groupby(dated, lambda row: row.competition)
            for event in _appointments(view, find_tournament(view, name), list(own))
        ]
        title = [view.connection.scalar(select(models.Club.c.name))]
        title += [] if competition is None else [find_tournament(view, competition).name]
        if side is not None:
            entrant = typed_entrant(view, side)
            title.append(EntrantNames(view, [entrant])[entrant])
    undated = len(rows) - len(dated)
    notices = [f"Left out {counted(undated, 'fixture')} without a day."] if undated else []
    return CalendarFile(
        calendar_bytes(", ".join(filter(None, title)), events), len(events), notices
    )


def _appointments(view: View, found: Any, rows: Sequence[FixtureRow]) -> Iterator[Appointment]:
    tournament = tournament_of(view, found)
    latest = _latest_changes(view, found, tournament)
    span = Entry.c.id.between(min(latest.values()), max(latest.values()))
    times = dict(view.rows(select(Entry.c.id, Entry.c.at).where(span)))
    for row in rows:
        assert row.play_by
        start: date = row.play_by
        if row.time:
            start = datetime.combine(start, row.time, view.now.tzinfo)
        sides = f"{row.side1 or '?'} v {row.side2 or '?'}"
        about = [
            ", ".join(filter(None, (row.competition, row.stage, f"fixture {row.fixture}"))),
            row.outcome and row.status != "overdue" and f"Result: {row.outcome}",
            row.note,
        ]
        yield Appointment(
            uid=uuid5(UUID(int=tournament.identity), str(row.fixture)),
            sequence=latest[row.fixture],
            changed=times[latest[row.fixture]].replace(tzinfo=UTC),
            start=start,
            title=f"{'' if row.date else 'Last day: '}{sides} ({row.competition})",
            description="\n".join(each for each in about if each),
            is_cancelled=row.status in _NOT_PLAYED,
        )


def _latest_changes(view: View, found: Any, tournament: Tournament) -> dict[int, int]:
    """Return the latest audit entry that may have changed each fixture's event.

    Entries' numbers only ever rise, also through an undo or a restore.
    """
    links = select(CompetitionMatch.c.match_id, CompetitionMatch.c.fixture_id)
    links = links.where(CompetitionMatch.c.competition_id == found.id)
    filled: dict[int, int] = dict(tuples(view.connection, links))
    own = _last_written(view, models.Fixture, [each.id for each in tournament.fixtures])
    for match, entry in _last_written(view, models.Match, list(filled)).items():
        own[filled[match]] = max(own[filled[match]], entry)
    players = _last_written(view, models.Player, players_in(tournament.seats))
    restored = select(func.max(Entry.c.id)).where(Entry.c.action == "restore")
    shared = max(
        view.connection.scalar(restored) or 0,
        _last_written(view, models.Competition, [found.id])[found.id],
        _last_written(view, models.League, [found.league_id])[found.league_id],
        # Any tie may decide who plays a later one.
        *(own.values() if found.kind == "knockout" else ()),
    )
    return {
        state.fixture.id: max(
            shared,
            own[state.fixture.id],
            *(players[each] for side in state.sides for each in side or ()),
        )
        for state in tournament.states()
    }


def _last_written(view: View, table: Table, ids: Sequence[int]) -> dict[int, int]:
    """Return the latest audit entry that wrote each of these rows, or 0."""
    first, last, wanted = min(ids, default=0), max(ids, default=0), set(ids)
    query = (
        select(Change.c.first_id, Change.c.last_id, func.max(Change.c.entry_id))
        .where(Change.c.table_name == table.name, Change.c.kind != "used")
        .where(Change.c.first_id <= last, Change.c.last_id >= first)
        .group_by(Change.c.first_id, Change.c.last_id)
    )
    latest: dict[int, int] = defaultdict(int)
    for start, end, entry in tuples(view.connection, query):
        for each in wanted.intersection(range(max(start, first), min(end, last) + 1)):
            latest[each] = max(latest[each], entry)
    return latest
