"""Lists of fixtures."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import select

from ladder.club.competitions.lookup import (
    NEAR_ITS_DAY,
    EntrantNames,
    closing_moments,
    parse_entrant,
)
from ladder.club.competitions.tournament.lookup import (
    find_fixture,
    find_tournament,
    last_day,
    load_groups,
    load_groups_of,
    load_tournament,
)
from ladder.club.competitions.tournament.shortlist import entered_by, unfinished
from ladder.club.core.roster import read_squads_of
from ladder.club.core.session import Audience, Session
from ladder.club.core.view import View
from ladder.columns import Column, Hide, OnPage
from ladder.formats.catalogue import FORMATS
from ladder.formats.tournament import FixtureState, Status, Tournament
from ladder.inputs import Side
from ladder.rating.moments import start_of, time_of
from ladder.scores.formatter import score_text
from ladder.store import models

FixtureStatus = Status | Literal["overdue", "unplayed"]
TO_PLAY: tuple[FixtureStatus, ...] = ("open", "overdue")


class FixtureRow(NamedTuple):
    """A fixture. A side is None until an earlier tie decides it, and `match` until it counts.

    A fixture between squads never has a `match`: each of its rubbers is one.
    """

    fixture: int
    competition: str
    group: int
    round: int | None
    date: dt.date | None
    side1: str | None
    side2: str | None
    match: int | None
    status: FixtureStatus
    score: str | None
    """In the order of the sides."""
    winner: str | None
    time: dt.time | None
    play_by: dt.date | None
    """Its own day, or else the competition's last."""
    has_home: bool
    """Whether `side1` is at home, or has White."""
    stage: str | None
    """Its group and round in words, as in "Box 2" or "Semi-final"."""
    note: str | None
    venue: str | None = None
    """That of the side that is at home."""

    @property
    def is_to_play(self) -> bool:
        return self.status in TO_PLAY

    @property
    def when(self) -> str | None:
        if self.date:
            return f"{self.date} {self.time:%H:%M}" if self.time else str(self.date)
        return f"by {self.play_by}" if self.play_by and self.is_to_play else None

    @property
    def outcome(self) -> str | None:
        """Its result in a few words, or why it has none. None while it is simply to be played."""
        if self.status == "played":
            is_plain = self.score and self.score[-1].isdigit()
            won = f"{self.winner} won" if self.winner else "drawn"
            return self.score if is_plain else f"{won} {self.score or ''}".rstrip()
        if self.status == "walkover":
            return f"walkover to {self.winner or 'nobody'}"
        return None if self.status in ("open", "pending") else self.status

    def day_order(self) -> tuple[dt.date, dt.time]:
        return self.play_by or dt.date.max, self.time or dt.time()

    def is_far_ahead(self, day: dt.date) -> bool:
        """Whether a result of that day fills it only if someone says so."""
        return self.date is not None and self.date - day > NEAR_ITS_DAY

    @staticmethod
    def columns(
        with_competition: bool = False, with_stage: bool = True, is_chess: bool = False
    ) -> list[Column]:
        sides = "White v Black" if is_chess else "Fixture"
        return [
            Column("#", "fixture", page=OnPage(title="Fixture")),
            *([Column("Competition", "competition", "words")] if with_competition else []),
            *([Column("Stage", "stage", "words")] if with_stage else []),
            Column("When", "when", "text"),
            Column(sides, lambda row: f"{row.side1 or '?'} v {row.side2 or '?'}", "name"),
            Column("Venue", "venue", "words", hide=Hide.PHONE),
            Column("Result", "outcome", "words"),
            Column("Match", "match", hide=Hide.PHONE | Hide.NARROW_TERMINAL),
            Column("Note", "note", "words", hide=Hide.PHONE),
        ]


def fixtures(
    club: Session,
    side: Side | None = None,
    *,
    competition: str | None = None,
    group: int | None = None,
    round: int | None = None,
    to_play: bool = False,
    overdue: bool = False,
) -> list[FixtureRow]:
    """List fixtures by day."""
    with club.reading() as view:
        return chosen_fixtures(
            view, club.audience, side, competition, group, round, to_play, overdue
        )


def chosen_fixtures(
    view: View,
    audience: Audience | None,
    side: Side | None = None,
    competition: str | None = None,
    group: int | None = None,
    round: int | None = None,
    to_play: bool = False,
    overdue: bool = False,
) -> list[FixtureRow]:
    """Read what `fixtures` lists."""
    rows = []
    players = set(() if side is None else parse_entrant(view, side))
    places = read_squads_of(view, min(players), view.today) if len(players) == 1 else ()
    squads = {(row.squad_id,) for row in places}
    if competition is None:
        closed = closing_moments(view)
        chosen = [stored for stored in view.tournaments() if stored.id not in closed]
    else:
        chosen = [find_tournament(view, competition)]
    worth_reading = {stored.id for stored in chosen}
    if competition is None and players:
        worth_reading = entered_by(view, min(players), worth_reading)
    if competition is None and (to_play or overdue):
        worth_reading = unfinished(view, worth_reading)
    for stored in (stored for stored in chosen if stored.id in worth_reading):
        if overdue and not _has_a_past_day(view, stored):
            continue
        if players:
            tournament = load_groups_of(view, stored, players)
        else:
            tournament = (
                load_groups(view, stored, [group]) if group else load_tournament(view, stored)
            )
        states = [
            state
            for state in tournament.states()
            if group in (None, state.fixture.group) and round in (None, state.fixture.round)
            if not players
            or any(players.issubset(entrant or ()) or entrant in squads for entrant in state.sides)
        ]
        rows += fixture_rows(view, tournament, states, audience)
    wanted = ("overdue",) if overdue else TO_PLAY if to_play else None
    kept = (row for row in rows if wanted is None or row.status in wanted)
    if len(chosen) == 1 and FORMATS[chosen[0].kind].draws_next == "round":
        return list(kept)  # Its rounds follow each other, whether they have days or not.
    return sorted(kept, key=FixtureRow.day_order)


def _has_a_past_day(view: View, stored: models.Competition) -> bool:
    """Whether a tournament's last day has passed, or that of any of its fixtures."""
    due = select(models.Fixture.id).filter_by(competition_id=stored.id)
    past = view.rows(due.where(models.Fixture.due < start_of(view.today)).limit(1))
    return bool(past) or (load_groups(view, stored, ()).format.ends or view.today) < view.today


def fixture(club: Session, fixture_id: int) -> FixtureRow:
    """Describe the fixture `fixture_id`."""
    with club.reading() as view:
        tournament, state = find_fixture(view, fixture_id)
        return fixture_rows(view, tournament, [state], club.audience)[0]


def fixture_rows(
    view: View,
    tournament: Tournament,
    states: Iterable[FixtureState],
    audience: Audience | None = None,
) -> list[FixtureRow]:
    """Describe fixtures, by round and group. Only its own players learn that a result waits."""
    names, rows = EntrantNames(view, tournament.all_entrants), []
    format, last_round, today = tournament.format, tournament.last_round, view.today
    has_groups = tournament.group_count > 1
    own = {audience and audience.player}
    if audience and audience.player and format.scorecard is not None:
        own |= {row.squad_id for row in read_squads_of(view, audience.player, today)}
    for state in sorted(states, key=_order):
        planned, played = state.fixture, state.played if state.status == "played" else None
        sides = state.sides[::-1] if planned.home else state.sides
        status: FixtureStatus = state.status
        is_hidden = audience and all(own.isdisjoint(side or ()) for side in sides)
        if status == "waiting" and is_hidden:
            status = "open"
        if tournament.closing and status in ("open", "pending"):
            status = "unplayed"
        elif status == "open" and (last_day(planned, format.ends) or today) < today:
            status = "overdue"
        score = played and score_text(
            played.result, [played.sides.index(side or ()) for side in sides]
        )
        group = tournament.group_title(planned.group) if has_groups else None
        round_name = planned.round and format.round_name(planned.round, last_round, planned.slot)
        court = format.has_courts and f"court {planned.slot + 1}"
        stage = ", ".join(name for name in (group, round_name, court) if name)
        first, second, winner = (names[side] if side else None for side in (*sides, state.winner))
        rows.append(
            FixtureRow(
                fixture=planned.id,
                competition=tournament.name,
                group=planned.group,
                round=planned.round,
                date=planned.day,
                side1=first,
                side2=second,
                match=(played and played.match) or None,
                status=status,
                score=score or None,
                winner=winner,
                time=time_of(planned.due) if planned.due and planned.timed else None,
                play_by=last_day(planned, format.ends),
                has_home=planned.home is not None,
                stage=stage or None,
                note=None if audience and audience.player is None else planned.note,
                venue=tournament.venue_of(state.home),
            )
        )
    return rows


def _order(state: FixtureState) -> tuple[int, ...]:
    planned = state.fixture
    return planned.round is None, planned.round or 0, planned.group, planned.slot, planned.id
