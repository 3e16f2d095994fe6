"""A member's calendar of their own fixtures and challenges, at an address that is secret."""

from collections.abc import Iterator
from datetime import date, timedelta
from uuid import NAMESPACE_URL, uuid5

from sqlalchemy import select

from ladder.club.access.accounts import find_key_holder, is_same_key, member_key
from ladder.club.competitions.lookup import EntrantNames, ladder_now
from ladder.club.competitions.members.proposals import agreed_times, local_time
from ladder.club.competitions.tournament.calendars import fixture_events, read_header
from ladder.club.core.details import details_of
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import NotFoundError
from ladder.files.write.calendars import CalendarEvent, calendar_bytes
from ladder.rating.events import players_in
from ladder.rating.moments import start_of
from ladder.store.competitions import read_challenges
from ladder.store.models import Challenge, Club

_PURPOSE = "calendar"
_KEPT_AFTER_ITS_DAY = timedelta(14)


def calendar_key(club: Session) -> str:
    """Return the key to the visitor's own calendar. It signs nobody in."""
    player = club.own_player()
    with club.reading() as view:
        return member_key(player, details_of(view, player), _PURPOSE)


def own_calendar(club: Session, key: str) -> bytes:
    """Return the `.ics` calendar of the member whose `key` this is, with every league's matches."""
    with club.in_league(None).reading() as view:
        player, details = find_key_holder(view, key)
        if not is_same_key(key, member_key(player, details, _PURPOSE)):
            raise NotFoundError("This calendar's address no longer works.")
        name, events = read_names(view, [player])[player], list[CalendarEvent]()
        for league in view.league_views():
            events += [
                *fixture_events(league, player, name),
                *_challenge_events(league, player, key),
            ]
        header = read_header(view, [view.connection.execute(select(Club.name)).scalar_one(), name])
    return calendar_bytes(header, events)


def _challenge_events(view: View, player: int, key: str) -> Iterator[CalendarEvent]:
    """Yield an event for each recent challenge: at its agreed time, or else on its last day."""
    since = view.today - _KEPT_AFTER_ITS_DAY
    for competition in view.ladders():
        recent = Challenge.competition_id == competition.id, Challenge.play_by >= start_of(since)
        every = read_challenges(view.connection, *recent).values()
        theirs = [challenge for challenge in every if player in players_in(challenge.sides)]
        agreed = agreed_times(view, (challenge.id for challenge in theirs))
        names = EntrantNames(view, (side for challenge in theirs for side in challenge.sides))
        for challenge in theirs:
            is_open, time = (
                challenge.id in ladder_now(view, competition).open,
                agreed.get(challenge.id),
            )
            if not (is_open or (time and challenge.has_result)):
                continue
            start: date = (
                local_time(time).replace(tzinfo=view.now.tzinfo) if time else challenge.play_by
            )
            sides = f"{names[challenge.challenger]} v {names[challenge.defender]}"
            yield CalendarEvent(
                uid=uuid5(NAMESPACE_URL, f"{key}/challenge/{challenge.id}"),
                start=start,
                title=f"{'' if time else 'Last day: '}{sides} ({competition.name})",
                description=f"{competition.name}, challenge {challenge.id}",
                is_cancelled=False,
            )
