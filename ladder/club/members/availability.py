"""A member's own word on whether they play: being away, sitting out, entering and leaving."""

from datetime import date, timedelta
from typing import NamedTuple, Unpack

from sqlalchemy import select

from ladder.club.competitions.drafts import read_seats
from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import closing_moments, ladder_now, league_competitions
from ladder.club.competitions.members.entries import set_sitting_out, takes_entries
from ladder.club.competitions.members.own_absences import mark_own_absences
from ladder.club.competitions.tournament.draws import moment_within, read_for_change
from ladder.club.competitions.tournament.lookup import load_groups_of
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import parse_day
from ladder.club.core.details import read_absences
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.members.meetings import open_competitions_of
from ladder.errors import LadderError, NotAllowedError, about_field
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant
from ladder.inputs import ActionOptions, When
from ladder.rating.moments import end_of
from ladder.store.models import Absence, Competition, Player
from ladder.text import find_named, quoted

LONGEST_AWAY = timedelta(365)


def go_away(club: Session, until: When, **acting: Unpack[ActionOptions]) -> Receipt:
    """Say that the visitor is away from today `until` a day."""
    with club.acting("own absence", acting, who="player") as action:
        with about_field("until"):
            last = parse_day(action, until, "ahead")
        if not action.today <= last <= action.today + LONGEST_AWAY:
            problem = "Give your last day away: today, or a day within a year."
            raise LadderError(problem, code="out_of_range", field="until")
        _store_absence(action, club.own_player(), last)
        return action.finish(f"{club.signed_in().name} is away until {last}.")


def come_back(club: Session, **acting: Unpack[ActionOptions]) -> Receipt:
    """End the absence that the visitor gave."""
    with club.acting("own absence", acting, who="player") as action:
        player, name = club.own_player(), club.signed_in().name
        if player not in read_absences(action, action.today):
            return action.unchanged(f"{name} is not away.")
        _store_absence(action, player, action.today - timedelta(1))
        return action.finish(f"{name} is back.")


def _store_absence(action: Action, player: int, last: date) -> None:
    if action.rows(select(Absence.until).filter_by(player_id=player)):
        action.journal.change(Absence, [player], until=end_of(last))
    else:
        action.journal.add(Absence, player_id=player, until=end_of(last))
    action.journal.use(Player, [player])
    mark_own_absences(action)


def _entry_of(view: View, competition: Competition, player: int) -> tuple[Entrant, bool]:
    """Return the player's side in a competition, and whether it sits out the next cycle."""
    sit_outs: set[Entrant] = set()
    if competition.is_draft:
        entrants = [seat.entrant for seat in read_seats(view, competition)]
    elif FORMATS[competition.kind].has_challenges:
        entrants = ladder_now(view.in_league(competition.league_id), competition).order
    else:
        tournament = load_groups_of(view, competition, [player])
        entrants, sit_outs = [*tournament.active, *tournament.waiting], tournament.sit_outs
    entrant = next((side for side in entrants if player in side), ())
    return entrant, entrant in sit_outs


class EntryRow(NamedTuple):
    """A competition that the visitor is in or can enter, and what they may do about that."""

    competition: str
    league: str
    kind: str
    """In words."""
    is_draft: bool
    is_in: bool
    takes_entries: bool
    has_cycles: bool
    sits_out: bool


def _offered(view: View, competitions: list[Competition]) -> list[Competition]:
    """Keep those that take entries. Entries for a next cycle are made in the present one."""
    closed = closing_moments(view)
    return [
        row
        for row in competitions
        if takes_entries(row) and row.id not in closed and not (row.is_draft and row.follows_id)
    ]


def own_entries(club: Session) -> list[EntryRow]:
    """List the open competitions of every league that the visitor is in, or can enter."""
    player = club.own_player()
    with club.reading() as view:
        view.is_for_organiser = True  # A draft that takes entries shows its name.
        every = view.competitions(with_drafts=True)
        offered, joined = set(_offered(view, every)), set(open_competitions_of(view, player))
        rows = []
        for row in (row for row in every if row in offered or row in joined):
            format = FORMATS[row.kind]
            has_joined = row.is_draft or row in joined
            entrant, sits_out = _entry_of(view, row, player) if has_joined else ((), False)
            if entrant or row in offered:
                rows.append(
                    EntryRow(
                        competition=row.name,
                        league=view.in_league(row.league_id).league.name,
                        kind=format.wording.noun,
                        is_draft=row.is_draft,
                        is_in=bool(entrant),
                        takes_entries=row in offered,
                        has_cycles=format.draws_next == "cycle",
                        sits_out=sits_out,
                    )
                )
        return rows


def set_own_entry(
    club: Session, competition: str, is_in: bool, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Enter the visitor in a `competition` that is open for entries, or take them out."""
    verb = "join" if is_in else "withdraw"
    with club.acting(f"competition {verb}", acting, who="player") as action:
        player, name = club.own_player(), club.signed_in().name
        action.is_for_organiser = True  # It may be a draft, which is drawn again for them.
        offered = _offered(action, league_competitions(action, with_drafts=True))
        if not (stored := find_named(competition, offered)):
            raise NotAllowedError(f"{quoted(competition)} is not open for entries.")
        summary = f"{name} is {'in' if is_in else 'out of'} {stored.name}."
        if bool(_entry_of(action, stored, player)[0]) == is_in:
            return action.unchanged(summary)
        handlers = handlers_for(stored)
        if is_in:
            receipt = handlers.join(action, stored, [name], None, None)
        else:
            receipt = handlers.withdraw(action, stored, [name], False, None)
        # The rest is meant for organisers, and may tell of a draft.
        return Receipt(receipt.entry, summary, [], [])


def sit_out(
    club: Session, competition: str, *, cancel: bool = False, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Leave the visitor out of the cycle that follows a `competition`, or `cancel` that."""
    with club.acting("own absence", acting, who="player") as action:
        player, name = club.own_player(), club.signed_in().name
        theirs = [
            row for row in open_competitions_of(action, player) if row.league_id == action.league.id
        ]
        stored = find_named(competition, theirs)
        entrant, sits_out = _entry_of(action, stored, player) if stored else ((), False)
        if not (stored and entrant and FORMATS[stored.kind].draws_next == "cycle"):
            problem = f"You are in no {quoted(competition)} that has a next cycle."
            raise LadderError(problem, code="not_an_entrant")
        summary = f"{name} {'plays in' if cancel else 'sits out'} the cycle after {stored.name}."
        if sits_out != cancel:
            return action.unchanged(summary)
        moment = moment_within(action, read_for_change(action, stored), None)
        set_sitting_out(action, stored, entrant, moment, not cancel)
        action.journal.use(Player, entrant)
        return action.finish(summary)
