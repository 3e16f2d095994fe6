"""Reading the times that sides have proposed for their matches, and those that they agreed."""

import datetime as dt
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.lookup import find_competition
from ladder.club.core.roster import read_merges, read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.rating.moments import day_of, start_of, time_of
from ladder.store.conditions import among
from ladder.store.models import Proposal
from ladder.text import listed


class ProposalRow(NamedTuple):
    """Up to three times that a player has offered, and the one that the other side took."""

    proposal: int
    fixture: int | None
    challenge: int | None
    player: str
    made: dt.date
    time1: dt.datetime
    time2: dt.datetime | None
    time3: dt.datetime | None
    agreed: dt.datetime | None
    agreed_by: str | None

    @property
    def times(self) -> list[dt.datetime]:
        return list(filter(None, (self.time1, self.time2, self.time3)))

    @property
    def words(self) -> str:
        times = listed(map(time_words, self.times), "or")
        said = f"On {self.made.day} {self.made:%b}, {self.player} proposed {times}."
        if not self.agreed:
            return said
        return f"{said} {self.agreed_by} took {time_words(self.agreed) if self.time2 else 'it'}."

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Fixture", "fixture"),
            Column("Challenge", "challenge"),
            Column("Who has tried", "words", "words"),
        ]


def time_words(when: dt.datetime) -> str:
    """Write a time as in "Tue 3 Mar 19:30"."""
    return f"{when:%a} {when.day} {when:%b %H:%M}"


def local_time(moment: int) -> dt.datetime:
    return dt.datetime.combine(day_of(moment), time_of(moment))


def proposal_rows(view: View, stored: Collection[Proposal]) -> list[ProposalRow]:
    if not stored:
        return []
    merges = read_merges(view)
    players = {merges.get(player, player) for row in stored for player in row.players}
    names = read_names(view, players)

    def name(player: int) -> str:
        return names[merges.get(player, player)]

    def times(row: Proposal) -> tuple[dt.datetime, dt.datetime | None, dt.datetime | None]:
        first, *others = map(local_time, row.times)
        second, third = [*others, None, None][:2]
        return first, second, third

    return [
        ProposalRow(
            *(row.id, row.fixture_id, row.challenge_id, name(row.player_id), day_of(row.made)),
            *times(row),
            local_time(row.agreed) if row.agreed else None,
            name(row.agreed_by_id) if row.agreed_by_id else None,
        )
        for row in stored
    ]


def proposals(club: Session, competition: str | None = None) -> list[ProposalRow]:
    """List who has tried to arrange the matches of a `competition`, oldest first."""
    club.require("organiser")
    with club.reading() as view:
        query = select(Proposal).filter_by(competition_id=find_competition(view, competition).id)
        return proposal_rows(view, view.load(query.order_by(Proposal.id)))


def own_proposals(club: Session) -> list[ProposalRow]:
    """List the proposals for the visitor's matches that have a time from today on, oldest first."""
    if not (player := club.signed_in().id):
        return []
    with club.reading() as view:
        query = select(Proposal).where(Proposal.last_time >= start_of(view.today))
        theirs = [row for row in view.load(query.order_by(Proposal.id)) if player in row.players]
        return proposal_rows(view, theirs)


def agreed_times(view: View, challenges: Iterable[int]) -> dict[int, int]:
    """Read the moment that was last agreed for each of these challenges that has one."""
    wanted = set(challenges)
    query = select(Proposal.challenge_id, Proposal.agreed).where(
        Proposal.agreed.is_not(None), *among(Proposal.challenge_id, wanted)
    )
    rows = view.rows(query.order_by(Proposal.id)) if wanted else []
    return {number: moment for number, moment in rows if number in wanted and number and moment}
