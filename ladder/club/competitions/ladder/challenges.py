"""Issuing a challenge, and answering one."""

from datetime import timedelta
from typing import NamedTuple, Unpack

from ladder.club.competitions.assignment_changes import adopt_result
from ladder.club.competitions.ladder.targets import Targets
from ladder.club.competitions.lookup import (
    EntrantNames,
    check_published,
    find_challenge,
    find_entrant,
    find_ladder,
    ladder_at,
)
from ladder.club.competitions.steps import add_step, moment_in, open_ladder, rely_on
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.errors import LadderError, NotAllowedError
from ladder.formats import facts
from ladder.formats.facts import Entrant, StepKind
from ladder.formats.positions import LadderRules, Status
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.moments import day_of, end_of
from ladder.store.competitions import entrant_values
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
        chosen = find_ladder(action, competition)
        check_published(chosen)
        moment, ladder = open_ladder(action, chosen, on)
        own, other = (find_entrant(action, chosen, ladder, side) for side in (challenger, defender))
        _check_may_act(club, own, on, "You can issue only your own challenges.")
        targets = Targets(action, ladder, own)
        if reason := targets.why_not(other):
            raise LadderError(
                reason, targets.alternatives(), code="cannot_challenge", field="defender"
            )
        challenge = add_challenge(action, chosen, moment, own, other, ladder.rules)
        number, reply_by, play_by = challenge.id, challenge.reply_by, challenge.play_by
        rely_on(action, chosen, [own, other])
        adopted = adopt_result(action, chosen, challenge)
        if reply_by < action.today and not adopted:
            action.notices.append(
                Message(
                    "The day to reply has passed, so it stands as forfeited.",
                    "Its result takes that back.",
                    Words("So does {}.", Command(f"challenge accept {number} --on DAY")),
                )
            )
        summary = (
            f"Challenge {number}: {targets.names[own]} challenges {targets.names[other]} in "
            f"{chosen.name}. Reply by {reply_by}, and play by {play_by}."
        )
        return Challenged(number, action.finish(summary, answer=[number]))


def add_challenge(
    action: Action,
    competition: Competition,
    moment: int,
    challenger: Entrant,
    defender: Entrant,
    rules: LadderRules,
) -> facts.Challenge:
    """Store a challenge, with the deadlines that the rules give it."""
    day, seq = day_of(moment), action.journal.take("seq")
    reply_by, play_by = day + timedelta(rules.reply_days), day + timedelta(rules.play_days)
    number = action.journal.add(
        Challenge,
        league_id=competition.league_id,
        moment=moment,
        seq=seq,
        competition_id=competition.id,
        reply_by=end_of(reply_by),
        play_by=end_of(play_by),
        **entrant_values(challenger, "challenger_id"),
        **entrant_values(defender, "defender_id"),
    )
    return facts.Challenge(moment, seq, number, challenger, defender, reply_by, play_by)


def _check_may_act(club: Session, entrant: Entrant, on: When | None, refusal: str) -> None:
    if club.audience and club.audience.player not in entrant:
        raise NotAllowedError(refusal)
    if club.audience and on is not None:
        raise NotAllowedError(
            "Only the organiser can give another day.", code="organiser_only", field="on"
        )


class _Answer:
    """An answer to a challenge, with the challenge and its ladder as they stood at that moment."""

    def __init__(self, action: Action, challenge_id: int, on: When | None) -> None:
        self.action, self.on = action, on
        self.competition, self.challenge = find_challenge(action, challenge_id)
        self.moment = moment_in(action, self.competition, on)
        issued = day_of(self.challenge.moment)
        if self.moment < self.challenge.moment:
            raise LadderError(
                f"Challenge {challenge_id} was issued later, on {issued}. Check the date.",
                code="dates_out_of_order",
            )
        self.ladder = ladder_at(action, self.competition, self.moment)
        self.status = self.ladder.status_of(self.challenge)
        self.names = EntrantNames(action, self.challenge.sides)
        self.challenger, self.defender = (self.names[side] for side in self.challenge.sides)

    def check_is_by(self, club: Session, side: Entrant, verb: facts.Answer) -> None:
        """Refuse a player who is not of the side that can give this answer."""
        _check_may_act(club, side, self.on, f"Only {self.names[side]} can {verb} this.")

    def check_status(self, *statuses: Status) -> None:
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
                f"Challenge {challenge.id} is over: {said}.", *self._remedies(), code="closed"
            )

    def _remedies(self) -> list[str]:
        number = self.challenge.id
        earlier = Words("For an answer that came in time, give its day with {}.", Option("on"))
        late = (
            f"A result dated up to {self.challenge.play_by} still fills it, unless it was declined."
        )
        remedies: dict[Status, list[str]] = {
            "awarded": [Words("If that was a mistake, {} takes it back.", Command("undo"))],
            "forfeited": [late, earlier],
            "lapsed": [
                "The organiser can award it.",
                Words("That is {}.", Command(f"challenge award {number} SIDE")),
            ],
        }
        return remedies.get(self.status, ["A new one can be issued."])

    def check_is_unplayed(self, *statuses: Status) -> None:
        """Refuse as `check_status` does, and also if a result is waiting or disputed."""
        self.check_status(*statuses)
        if self.challenge.is_held:
            raise LadderError(
                f"Challenge {self.challenge.id} has a result that waits or is disputed. "
                "Settle that first.",
                code="results_outstanding",
            )

    def store(self, kind: StepKind, winner: Entrant = ()) -> None:
        action, number = self.action, self.challenge.id
        add_step(action, self.competition, self.moment, kind, winner, challenge_id=number)
        # Noted as changed, so that no earlier answer can be undone from under this one.
        action.journal.change(Challenge, [number], rates=False)
        rely_on(action, self.competition, self.challenge.sides)

    def finish(self, kind: StepKind, summary: str, after: Status, winner: Entrant = ()) -> Receipt:
        self.store(kind, winner)
        return self.action.finish(summary, self.status, after)


def accept_challenge(
    club: Session, challenge_id: int, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Accept the challenge `challenge_id` for its defender, now or `on` a day."""
    with club.acting("challenge accept", acting, who="player") as action:
        answer = _Answer(action, challenge_id, on)
        answer.check_is_by(club, answer.challenge.defender, "accept")
        if answer.status == "accepted":
            return action.unchanged(f"Challenge {challenge_id} is already accepted.")
        answer.check_status("open")
        summary = (
            f"{answer.defender} accepted challenge {challenge_id} from {answer.challenger}. "
            f"Play by {answer.challenge.play_by}."
        )
        return answer.finish("accept", summary, "accepted")


def accept_if_open(action: Action, challenge_id: int, player: int) -> None:
    """Accept a challenge that has no answer yet, if this player is its defender."""
    answer = _Answer(action, challenge_id, None)
    if answer.status == "open" and player in answer.challenge.defender:
        answer.store("accept")
        action.notices.append("That accepts the challenge.")


def decline_challenge(
    club: Session, challenge_id: int, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Forfeit the challenge `challenge_id` for its defender, now or `on` a day."""
    with club.acting("challenge decline", acting, who="player") as action:
        answer = _Answer(action, challenge_id, on)
        answer.check_is_by(club, answer.challenge.defender, "decline")
        answer.check_is_unplayed("open", "accepted")
        summary = (
            f"{answer.defender} declined challenge {challenge_id}, and forfeits to "
            f"{answer.challenger}."
        )
        return answer.finish("decline", summary, "forfeited")


def cancel_challenge(
    club: Session, challenge_id: int, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Take back the challenge `challenge_id` for its challenger, now or `on` a day."""
    with club.acting("challenge cancel", acting, who="player") as action:
        answer = _Answer(action, challenge_id, on)
        answer.check_is_by(club, answer.challenge.challenger, "cancel")
        if answer.status == "cancelled":
            return action.unchanged(f"Challenge {challenge_id} is already cancelled.")
        answer.check_is_unplayed("open", "accepted")
        summary = (
            f"Cancelled challenge {challenge_id}, of {answer.challenger} to {answer.defender}."
        )
        return answer.finish("cancel", summary, "cancelled")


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
        answer = _Answer(action, challenge_id, on)
        answer.check_is_unplayed("open", "accepted", "lapsed")
        winner = find_entrant(action, answer.competition, answer.ladder, side)
        if winner not in answer.challenge.sides:
            raise LadderError(
                f"Challenge {challenge_id} is between {answer.challenger} and {answer.defender}. "
                "Name one of them.",
                code="not_a_side",
            )
        summary = f"Awarded challenge {challenge_id} to {answer.names[winner]}."
        return answer.finish("award", summary, "awarded", winner)
