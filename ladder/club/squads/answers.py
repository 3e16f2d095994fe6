"""Sending a card, and the other captain's answer to it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Unpack

from sqlalchemy import select

from ladder.club.competitions.tournament.lookup import find_fixture
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import Timing, moment_for
from ladder.club.core.roster import read_names, read_squad_members
from ladder.club.core.session import Session, Visitor
from ladder.club.matches.deadlines import SECONDS_A_DAY, overdue_cards
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.holds import has_outsize_score
from ladder.club.matches.reports.entries import check_is_recent
from ladder.club.matches.result_state import already_counts
from ladder.club.squads.card_drafts import CardDraft, draft_card
from ladder.club.squads.card_writing import as_match, count_card, store_card
from ladder.club.squads.cards import OpenCard, check_card_version, open_card
from ladder.club.squads.typed_rubbers import GivenRubber
from ladder.errors import LadderError, NotAllowedError, NotFoundError, about_field
from ladder.inputs import ActionOptions, When
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store.failures import ReadOnlyError
from ladder.store.models import Card, Fixture
from ladder.text import counted, numbered

_ONLY_CAPTAINS = "Only the two captains and the organiser can do this with a card."


def check_may_send(visitor: Visitor | None, fixture: OpenCard) -> None:
    if not fixture.may_enter:
        is_captain = visitor and visitor.id in fixture.captains.values()
        raise already_counts() if is_captain else NotAllowedError(_ONLY_CAPTAINS)


def send_card(
    action: Action,
    visitor: Visitor | None,
    fixture: OpenCard,
    rubbers: Sequence[GivenRubber | str],
    total: str | None,
    on: When | None,
    add: bool,
) -> Receipt:
    """Take a card from the organiser, whose word counts, or from a captain, whose word waits."""
    tournament, state, old = fixture.tournament, fixture.state, fixture.card
    captain = None if visitor is None or visitor.organiser else visitor.id
    when = _when(action, old, on)
    if captain:
        check_is_recent(action, when.moment)
    new = draft_card(action, tournament, state, rubbers, total, when, add)
    is_same = old is not None and old.facts == new.facts
    before, head = old and old.details(action), f"Fixture {new.fixture}: {new.words(action)}."
    if is_same and not fixture.may_confirm:
        return action.unchanged(f"Fixture {new.fixture} already has this card.")
    if captain and not is_same and (action.league.confirm_days or _has_guests(action, new)):
        waits = _hold(action, fixture, new, captain)
        return action.finish(f"{head} {waits}", before, new.details(action))
    count_card(action, tournament, state, new, visitor)
    summary = f"{head} It counts in {tournament.name}."
    return flag_rerated_history(action, action.finish(summary, before, new.details(action)))


def _hold(action: Action, fixture: OpenCard, card: CardDraft, captain: int) -> str:
    """Store a captain's card, which does not count yet. Return a sentence on what it waits for."""
    tournament, old, row = fixture.tournament, fixture.card, fixture.row
    for rubber in card.rubbers:
        if rubber.size and has_outsize_score(action, as_match(card, rubber, None)):
            problem = f"The score of rubber {rubber.number} would move the ratings very far."
            raise LadderError(
                problem, "If it is right, ask the organiser to enter it.", code="bad_score"
            )
    if old and row and (row.status == "disputed" or row.captain_id != captain):
        objection = row.objection if row.status == "disputed" else _differences(old, card)
        store_card(action, tournament, card, "disputed", captain, objection=objection)
        return "It is disputed, until the other captain or the organiser confirms it."
    is_late = tournament.format.is_after_last_day(day_of(card.when.moment), fixture.state.fixture)
    # Silence is no consent to rating someone who is in neither squad, and so cannot see the card.
    needs_a_person = is_late or _has_guests(action, card) or not action.league.confirm_days
    due = None if needs_a_person else action.seconds + action.league.confirm_days * SECONDS_A_DAY
    store_card(action, tournament, card, "waiting", captain, due)
    return "It waits for the other captain to confirm it."


def _has_guests(action: Action, card: CardDraft) -> bool:
    members = read_squad_members(action, day_of(card.when.moment), card.squads)
    own = {row.player_id for rows in members.values() for row in rows}
    return not own.issuperset(players_in(side for rubber in card.rubbers for side in rubber.sides))


def _differences(old: CardDraft, new: CardDraft) -> str:
    """Say where two captains' cards differ. It names nobody, because names can change."""
    changed = {rubber[:3] for rubber in old.rubbers} ^ {rubber[:3] for rubber in new.rubbers}
    numbers = sorted({number for number, *_ in changed})
    if numbers:
        where = numbered("rubber", numbers)
    else:
        where = "the day" if old.total == new.total else "the total"
    return f"The captains sent cards that differ in {where}."


@about_field("on")
def _when(action: Action, old: CardDraft | None, on: When | None) -> Timing:
    """Return when a card was played. A correction keeps its place, unless it names another day."""
    given = moment_for(action, on)
    is_same_day = old and not given.timed and day_of(given.moment) == day_of(old.when.moment)
    return old.when if old and (on is None or is_same_day) else given


def confirm_card(
    club: Session, fixture_id: int, *, version: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Make a card that waits or is disputed count, whole."""
    with club.acting("fixture confirm", acting, who="player") as action:
        fixture, card, row = _answered(club, action, fixture_id)
        if row.status == "counted":
            return action.unchanged(f"The card of fixture {fixture_id} already counts.")
        check_card_version(fixture, version)
        if not fixture.may_confirm:
            raise NotAllowedError("Only the other captain or the organiser can confirm this card.")
        _count(action, fixture, card, row)
        summary = f"Confirmed the card of fixture {fixture_id}: {card.words(action)}."
        return flag_rerated_history(action, action.finish(summary, row.status, "counted"))


def dispute_card(
    club: Session, fixture_id: int, *, version: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """As the other captain, keep a card from counting until it is settled."""
    club.signed_in()
    with club.acting("fixture dispute", acting, who="player") as action:
        fixture, card, row = _answered(club, action, fixture_id)
        if row.status == "counted":
            raise already_counts()
        check_card_version(fixture, version)
        if not fixture.may_confirm:
            raise NotAllowedError("Only the other captain or the organiser can dispute this card.")
        if (row.status, row.objection) == ("disputed", action.reason):
            return action.unchanged(f"The card of fixture {fixture_id} is already disputed.")
        action.journal.change(
            Card, [row.id], status="disputed", counts_at=None, objection=action.reason
        )
        action.journal.change(Fixture, [fixture_id])
        summary = f"Disputed the card of fixture {fixture_id}: {card.words(action)}."
        return action.finish(summary, row.status, "disputed")


def _answered(club: Session, action: Action, fixture_id: int) -> tuple[OpenCard, CardDraft, Card]:
    fixture = open_card(action, club.visitor, *find_fixture(action, fixture_id))
    if club.audience and club.audience.player not in fixture.captains.values():
        raise NotAllowedError(_ONLY_CAPTAINS)
    if not (fixture.card and fixture.row):
        raise LadderError(f"Fixture {fixture_id} has no card yet.", code="not_found")
    return fixture, fixture.card, fixture.row


def _count(action: Action, fixture: OpenCard, card: CardDraft, row: Card) -> None:
    """Count a stored card, as the report of the captain who sent it."""
    sender = row.captain_id
    reporter = Visitor(sender, read_names(action, [sender])[sender], False) if sender else None
    count_card(action, fixture.tournament, fixture.state, card, reporter)


def count_overdue_cards(club: Session) -> None:
    """Count the cards that nobody disputed in time."""
    plain = Session(club.database, None, "ladder", club.clock, (), club.listeners, club.followers)
    with suppress(ReadOnlyError), plain.acting("fixture confirm", {}) as action:
        count, due = 0, overdue_cards(action.connection, action.utc)
        for fixture_id in due:
            with suppress(NotFoundError):  # Its competition has been voided.
                fixture = open_card(action, None, *find_fixture(action, fixture_id))
                if fixture.card and fixture.row:
                    _count(action, fixture, fixture.card, fixture.row)
                    count += 1
        left = select(Card.id).where(Card.fixture_id.in_(due), Card.counts_at.is_not(None))
        action.journal.change(Card, action.connection.scalars(left).all(), counts_at=None)
        if due:
            summary = f"Counted {counted(count, 'card')} that nobody disputed in time."
            action.finish(summary, "waiting", "counted")
