"""Issuing a challenge, and answering one."""

from datetime import timedelta
from typing import Any, NamedTuple, Unpack

from ladder.club.competitions.assignment_changes import adopt_result
from ladder.club.competitions.ladder.targets import Targets
from ladder.club.competitions.lookup import EntrantNames, find_entrant, find_ladder, ladder_at
from ladder.club.competitions.steps import add_step, moment_in, open_ladder, rely_on
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.errors import LadderError, NotAllowedError, NotFoundError
from ladder.formats import facts
from ladder.formats.facts import Entrant, StepKind
from ladder.formats.positions import Ladder, Status
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.moments import day_of, end_of
from ladder.store.competitions import entrant_values, read_challenges, read_competitions
from ladder.store.models import Challenge, Competition


class Challenged(NamedTuple):
    """A new challenge's number."""

    challenge: int
    receipt: Receipt


def issue_challenge(
    club: Session,
    challenger: Side,
    defender: Side,
    *,
    competition: str | None = None,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Challenged:
    """Have a `challenger` challenge a `defender` above them, now or `on` a day."""
    with club.acting("challenge issue", acting, who="player") as action:
        found = find_ladder(action, competition)
        moment, ladder = open_ladder(action, found, on)
        own, other = (find_entrant(action, found, ladder, side) for side in (challenger, defender))
        _check_may_act(club, own, on, "You can issue only your own challenges.")
        options = Targets(action, found, ladder, own)
        if reason := options.why_not(other):
            raise LadderError(
                reason, options.what_is_possible(), code="cannot_challenge", field="defender"
            )
        reply_by, play_by = (
            day_of(moment) + timedelta(days)
            for days in (ladder.rules.reply_days, ladder.rules.play_days)
        )
        seq = action.journal.take("seq")
        values: dict[str, Any] = {
            **entrant_values(own, "challenger_id"),
            **entrant_values(other, "defender_id"),
            "reply_by": end_of(reply_by),
            "play_by": end_of(play_by),
        }
        place = {"league_id": found.league_id, "moment": moment, "seq": seq}
        number = action.journal.add(Challenge, **place, competition_id=found.id, **values)
        rely_on(action, found, [own, other])
        adopted = adopt_result(
            action, found, facts.Challenge(moment, seq, number, own, other, reply_by, play_by)
        )
        if reply_by < action.today and not adopted:
            action.notices.append(
                Message(
                    "The day to reply has passed, so it stands as forfeited.",
                    "Its result takes that back.",
                    Words("So does {}.", Command(f"challenge accept {number} --on DAY")),
                )
            )
        summary = (
            f"Challenge {number}: {options.names[own]} challenges {options.names[other]} in "
            f"{found.name}. Reply by {reply_by}, and play by {play_by}."
        )
        return Challenged(number, action.finish(summary))


def _check_may_act(club: Session, entrant: Entrant, on: When | None, refusal: str) -> None:
    if club.audience and club.audience.player not in entrant:
        raise NotAllowedError(refusal)
    if club.audience and on is not None:
        raise NotAllowedError(
            "Only the organiser can give another day.", code="organiser_only", field="on"
        )


class _Answering:
    """A challenge as it stood at the moment of an answer to it."""

    def __init__(self, action: Action, challenge_id: int, on: When | None) -> None:
        row = action.get(Challenge, challenge_id, "challenge", "challenge list")
        found = read_competitions(action.connection, Competition.id == row.competition_id)
        if not found:
            raise NotFoundError(f"The ladder of challenge {challenge_id} has been voided.")
        self.action, self.competition = action, found[0]
        self.challenge = read_challenges(action.connection, Challenge.id == row.id)[row.id]
        self.moment = moment_in(action, self.competition, on)
        if self.moment < row.moment:
            raise LadderError(
                f"Challenge {row.id} was issued later, on {day_of(row.moment)}. Check the date.",
                code="dates_out_of_order",
            )
        self.ladder: Ladder = ladder_at(action, self.competition, self.moment)
        if row.id not in self.ladder.statuses:
            self.ladder = ladder_at(action, self.competition, self.moment, day_of(row.moment))
        self.status: Status = self.ladder.statuses.get(row.id, "cancelled")
        names = EntrantNames(action, self.challenge.sides)
        self.challenger, self.defender = (names[side] for side in self.challenge.sides)

    def check_is(self, *statuses: Status) -> None:
        """Refuse a challenge that is over, or that has a result."""
        challenge = self.challenge
        if self.ladder.is_closed:
            raise LadderError(f"{self.competition.name} is closed.", code="closed")
        if challenge.match:
            raise LadderError(
                f"Challenge {challenge.id} is over: it was played, as match {challenge.match}.",
                Words("{} corrects that.", Command(f"match edit {challenge.match}")),
                code="closed",
            )
        if self.status not in statuses:
            said = "it lapsed" if self.status == "lapsed" else f"it was {self.status}"
            raise LadderError(
                f"Challenge {challenge.id} is over: {said}.", *self._ways_on(), code="closed"
            )

    def _ways_on(self) -> list[str]:
        number = self.challenge.id
        earlier = Words("For an answer that came in time, give its day with {}.", Option("on"))
        late = (
            f"A result dated up to {self.challenge.play_by} still fills it, unless it was declined."
        )
        ways: dict[Status, list[str]] = {
            "awarded": [Words("If that was a mistake, {} takes it back.", Command("undo"))],
            "forfeited": [late, earlier],
            "lapsed": [
                "The organiser can award it.",
                Words("That is {}.", Command(f"challenge award {number} SIDE")),
            ],
        }
        return ways.get(self.status, ["A new one can be issued."])

    def check_is_unplayed(self) -> None:
        if self.challenge.is_held:
            raise LadderError(
                f"Challenge {self.challenge.id} has a result that waits or is disputed. "
                "Settle that first.",
                code="results_outstanding",
            )

    def finish(self, kind: StepKind, summary: str, after: Status, winner: Entrant = ()) -> Receipt:
        action, number = self.action, self.challenge.id
        add_step(action, self.competition, self.moment, kind, winner, challenge_id=number)
        # Noted as changed, so that no earlier answer can be undone from under this one.
        action.journal.change(Challenge, [number], rates=False)
        rely_on(action, self.competition, self.challenge.sides)
        return action.finish(summary, self.status, after)


def accept_challenge(
    club: Session, challenge_id: int, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Accept the challenge `challenge_id` for its defender, now or `on` a day."""
    with club.acting("challenge accept", acting, who="player") as action:
        it = _Answering(action, challenge_id, on)
        _check_may_act(club, it.challenge.defender, on, f"Only {it.defender} can accept this.")
        if it.status == "accepted":
            return action.unchanged(f"Challenge {challenge_id} is already accepted.")
        it.check_is("open")
        summary = (
            f"{it.defender} accepted challenge {challenge_id} from {it.challenger}. "
            f"Play by {it.challenge.play_by}."
        )
        return it.finish("accept", summary, "accepted")


def decline_challenge(
    club: Session, challenge_id: int, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Forfeit the challenge `challenge_id` for its defender, now or `on` a day."""
    with club.acting("challenge decline", acting, who="player") as action:
        it = _Answering(action, challenge_id, on)
        _check_may_act(club, it.challenge.defender, on, f"Only {it.defender} can decline this.")
        it.check_is("open", "accepted")
        it.check_is_unplayed()
        summary = (
            f"{it.defender} declined challenge {challenge_id}, and forfeits to {it.challenger}."
        )
        return it.finish("decline", summary, "forfeited")


def cancel_challenge(
    club: Session, challenge_id: int, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Take back the challenge `challenge_id` for its challenger, now or `on` a day."""
    with club.acting("challenge cancel", acting, who="player") as action:
        it = _Answering(action, challenge_id, on)
        _check_may_act(club, it.challenge.challenger, on, f"Only {it.challenger} can cancel this.")
        if it.status == "cancelled":
            return action.unchanged(f"Challenge {challenge_id} is already cancelled.")
        it.check_is("open", "accepted")
        it.check_is_unplayed()
        summary = f"Cancelled challenge {challenge_id}, of {it.challenger} to {it.defender}."
        return it.finish("cancel", summary, "cancelled")


def award_challenge(
    club: Session,
    challenge_id: int,
    side: Side,
    *,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Give the unplayed challenge `challenge_id` to a `side`, now or `on` a day."""
    with club.acting("challenge award", acting) as action:
        it = _Answering(action, challenge_id, on)
        it.check_is("open", "accepted", "lapsed")
        it.check_is_unplayed()
        winner = find_entrant(action, it.competition, it.ladder, side)
        if winner not in it.challenge.sides:
            raise LadderError(
                f"Challenge {challenge_id} is between {it.challenger} and {it.defender}. "
                "Name one of them.",
                code="not_a_side",
            )
        name = it.challenger if winner == it.challenge.challenger else it.defender
        return it.finish("award", f"Awarded challenge {challenge_id} to {name}.", "awarded", winner)
