"""Arranging a match: one side proposes times, and the other takes one or proposes others."""

import datetime as dt
from typing import NamedTuple, Unpack

from sqlalchemy import select

from ladder.club.competitions.ladder.challenges import accept_if_open
from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.members.proposals import (
    ProposalRow,
    local_time,
    proposal_rows,
    time_words,
)
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import parse_when
from ladder.club.core.details import read_absences
from ladder.club.core.roster import read_merges, read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.members.meetings import Meeting, find_meeting
from ladder.club.members.sharing import ContactRow, read_contacts
from ladder.errors import LadderError, NotAllowedError, StaleError, about_field
from ladder.formats.facts import entrant_after_merges
from ladder.inputs import ActionOptions, When
from ladder.rating.moments import day_of, moment_of
from ladder.store.models import Competition, Player, Proposal
from ladder.store.tournaments.fixtures import change_fixture
from ladder.text import listed

MOST_TIMES = 3
_MOST_PROPOSALS = 20
_FURTHEST = dt.timedelta(365)
"""For a match that has no deadline."""


class Arrangement(NamedTuple):
    """How far the sides of a match have come in finding a time for it."""

    fixture: int | None
    challenge: int | None
    competition: str
    league: str
    sides: tuple[str, str]
    when: dt.datetime | None
    """The time that stands."""
    first_day: dt.date
    last_day: dt.date
    """With `first_day`, the days that can be proposed."""
    has_deadline: bool
    proposals: list[ProposalRow]
    on_offer: list[dt.datetime]
    """The times of the latest proposal that the reader can take."""
    may_propose: bool
    contacts: list[ContactRow]
    away: dict[str, dt.date]
    """With `contacts`, of the other players."""


class _Talks:
    """A match, with what has been proposed for it between its present sides."""

    def __init__(self, view: View, meeting: Meeting) -> None:
        self.view, self.meeting, self.merges = view, meeting, read_merges(view)
        fixture = meeting.fixture
        self.about = {"fixture_id": fixture.id} if fixture else {"challenge_id": meeting.challenge}
        stored = view.load(select(Proposal).filter_by(**self.about).order_by(Proposal.id))
        players = tuple(meeting.players)
        self.proposals = [
            row for row in stored if entrant_after_merges(row.players, self.merges) == players
        ]
        agreed = next((row for row in reversed(self.proposals) if row.agreed), None)
        self.when = agreed.agreed if agreed else None
        self.given_day = agreed.given_day if agreed else None
        if fixture and fixture.due != self.when:  # The draw or the organiser has had the last word.
            self.when, self.given_day = fixture.due if fixture.timed else None, fixture.due
        self.deadline = day_of(self.given_day) if self.given_day else meeting.last_day
        self.first_day = max(view.today, day_of(meeting.competition.moment))
        self.last_day = self.deadline or self.first_day + _FURTHEST

    def on_offer_to(self, player: int | None) -> list[int]:
        """Return the times that a player can take: those of the other side's open proposal."""
        latest, own = self.proposals[-1] if self.proposals else None, self.meeting.side_of(player)
        if not (latest and own and self.meeting.is_to_play) or latest.agreed:
            return []
        is_own = self.merges.get(latest.player_id, latest.player_id) in own
        return [] if is_own else [time for time in latest.times if self.is_possible(time)]

    def is_possible(self, moment: int) -> bool:
        return moment >= self.view.present[0] and self.first_day <= day_of(moment) <= self.last_day

    @property
    def words(self) -> str:
        names = EntrantNames(self.view, self.meeting.sides)
        first, second = (names[side] for side in self.meeting.sides)
        return f"{self.meeting.words} ({first} v {second}) in {self.meeting.competition.name}"


def _own_talks(club: Session, view: View, fixture: int | None, challenge: int | None) -> _Talks:
    meeting = find_meeting(view, fixture, challenge)
    if club.audience and not meeting.side_of(club.audience.player):
        raise NotAllowedError("Only its players can arrange this match.")
    return _Talks(view, meeting)


def arrangement(
    club: Session, *, fixture: int | None = None, challenge: int | None = None
) -> Arrangement:
    """Say how a `fixture` or a `challenge` is arranged, to its players and the organisers."""
    club.require("player")
    with club.reading() as view:
        talks, player = _own_talks(club, view, fixture, challenge), club.visitor and club.visitor.id
        meeting, names = talks.meeting, EntrantNames(view, talks.meeting.sides)
        first, second = (names[side] if side else "?" for side in meeting.sides)
        others, absences = set(meeting.players) - {player}, read_absences(view, view.today)
        away = read_names(view, others & absences.keys())
        is_open = meeting.is_to_play and talks.first_day <= talks.last_day
        return Arrangement(
            fixture=fixture,
            challenge=challenge,
            competition=meeting.competition.name,
            league=view.league.name,
            sides=(first, second),
            when=local_time(talks.when) if talks.when else None,
            first_day=talks.first_day,
            last_day=talks.last_day,
            has_deadline=talks.deadline is not None,
            proposals=proposal_rows(view, talks.proposals),
            on_offer=list(map(local_time, talks.on_offer_to(player))),
            may_propose=is_open and bool(meeting.side_of(player)),
            contacts=read_contacts(club, view, others),
            away={name: absences[other] for other, name in away.items()},
        )


def propose_times(
    club: Session,
    *times: When,
    fixture: int | None = None,
    challenge: int | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Offer the other side of a `fixture` or a `challenge` up to three `times`."""
    with club.acting("propose times", acting, who="player") as action:
        player, talks = club.own_player(), _own_talks(club, action, fixture, challenge)
        meeting = talks.meeting
        if not (meeting.is_to_play and meeting.side_of(player)):
            raise StaleError(f"You no longer have {meeting.words} to play.")
        if not 0 < len(times) <= MOST_TIMES:
            raise LadderError("Give one, two or three times.", code="out_of_range", field="times")
        if len(talks.proposals) >= _MOST_PROPOSALS:
            problem = f"{_MOST_PROPOSALS} proposals have been made. Ask the organiser for a time."
            raise LadderError(problem, code="over_limit")
        moments = sorted({_checked_time(action, talks, time) for time in times})
        action.journal.add(
            Proposal,
            **talks.about,
            competition_id=meeting.competition.id,
            players=meeting.players,
            player_id=player,
            made=action.present[0],
            times=moments,
            last_time=moments[-1],
        )
        _commit_to_playing(action, meeting, player)
        offered = listed((time_words(local_time(moment)) for moment in moments), "or")
        return action.finish(f"{club.signed_in().name} proposes {offered} for {talks.words}.")


@about_field("times")
def _checked_time(view: View, talks: _Talks, time: When) -> int:
    when = parse_when(view, time, "ahead")
    if not isinstance(when, dt.datetime):
        raise LadderError(f"Give a time as well as the day {when}.", code="bad_date")
    moment = moment_of(when.date(), when.time().replace(second=0))
    if talks.is_possible(moment):
        return moment
    if when.date() > talks.last_day:
        why = f"is after {talks.last_day}, the last day to play. Only the organiser can allow that"
    else:
        has_passed = moment < view.present[0]
        why = "has passed" if has_passed else f"is before the start, on {talks.first_day}"
    raise LadderError(f"{time_words(when)} {why}.", code="outside_dates")


def _commit_to_playing(action: Action, meeting: Meeting, player: int) -> None:
    """A defender who talks about times must not forfeit for want of an answer."""
    action.journal.use(Player, meeting.players)
    if meeting.challenge:
        accept_if_open(action, meeting.challenge, player)


def agree_time(
    club: Session, proposal_id: int, time: When, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Take one `time` of the proposal `proposal_id`. It becomes that of its match."""
    with club.acting("agree time", acting, who="player") as action:
        player, row = (
            club.own_player(),
            action.get(Proposal, proposal_id, "proposal", "fixture proposals"),
        )
        talks = _own_talks(club, action, row.fixture_id, row.challenge_id)
        meeting, moment = talks.meeting, _checked_time(action, talks, time)
        if row.agreed == moment == talks.when:
            return action.unchanged("That time is agreed already.")
        if talks.proposals[-1:] != [row] or moment not in talks.on_offer_to(player):
            raise StaleError("That time is no longer on offer.")
        action.journal.change(
            Proposal, [row.id], agreed=moment, agreed_by_id=player, given_day=talks.given_day
        )
        if fixture := meeting.fixture:
            timed = fixture._replace(due=moment, timed=True)
            change_fixture(action.journal, timed.as_edit_of(fixture))
            action.journal.use(Competition, [meeting.competition.id])
        _commit_to_playing(action, meeting, player)
        when = time_words(local_time(moment))
        return action.finish(f"{club.signed_in().name} agreed to {when} for {talks.words}.")
