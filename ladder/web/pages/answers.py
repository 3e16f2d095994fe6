"""A visitor's answer to a result or to a challenge, from a page or through the API."""

from ladder.club.core.action import Receipt
from ladder.errors import LadderError
from ladder.web.context import visit
from ladder.web.forms import AnswerBody


def answer_result(match_id: int, verb: str, answer: AnswerBody, dry_run: bool = False) -> Receipt:
    """Confirm, dispute or withdraw a result as the visitor."""
    club, score = visit().club, (answer.get("score") or "").strip()
    version, reason = answer.get("version"), answer.get("reason")
    if verb == "dispute":
        return club.dispute_match(
            match_id, score=score, version=version, reason=reason, dry_run=dry_run
        )
    if score:
        raise LadderError(
            "A score goes only with a dispute.", code="conflicting_options", field="score"
        )
    action = club.confirm_match if verb == "confirm" else club.withdraw_match
    return action(match_id, version=version, reason=reason, dry_run=dry_run)


def answer_challenge(
    challenge_id: int, verb: str, on: str | None = None, reason: str | None = None
) -> None:
    """Accept, decline or cancel a challenge as the visitor."""
    club = visit().club
    actions = {
        "accept": club.accept_challenge,
        "decline": club.decline_challenge,
        "cancel": club.cancel_challenge,
    }
    actions[verb](challenge_id, on=on, reason=reason)
