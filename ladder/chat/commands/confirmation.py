"""Confirming, disputing or withdrawing a result, and showing one to those whom it concerns."""

from ladder.chat.calls import Call
from ladder.chat.commands.choosing import Choice, chosen, given_number
from ladder.chat.commands.match_posts import buttons_for, describe, news_of_answer, players_of
from ladder.chat.phrases import VERSION
from ladder.chat.posts import SLASH, Answer, Post, privately
from ladder.chat.wording import for_chat, notices_of, with_moves
from ladder.club.core.action import Receipt
from ladder.club.inputs.matches import Versioned
from ladder.club.matches.result_state import OpenResult
from ladder.errors import LadderError, NotAllowedError, StorageError

_IF_IT_COUNTS = {
    "dispute": f" For one that counts already, type {SLASH} dispute NUMBER",
    "withdraw": " To mend one that counts already, enter it again and add: corrects NUMBER",
}


def answer_result(call: Call) -> Answer:
    """Carry out `confirm`, `dispute` or `withdraw`."""
    nothing = f"No waiting result is yours to {call.verb}.{_IF_IT_COUNTS.get(call.verb, '')}"
    is_dispute = call.verb == "dispute"
    match_id, words = chosen(call, lambda: _answerable(call), nothing, takes_reason=is_dispute)
    try:
        receipt = _carry_out(call, match_id, words)
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        # The message may have been overtaken by a phone, or by time.
        return Answer(Post(for_chat(error.message)), update=_update(call, match_id))
    update = _update(call, match_id, receipt)
    if receipt.after in (None, receipt.before):  # It stands as it stood.
        return Answer(Post(receipt.summary), update=update)
    if update and not is_dispute:
        return Answer(notices_of(receipt), update=update)
    # A change to a message tells nobody, and a dispute needs an answer. So that is always posted.
    news = news_of_answer(call, call.verb, match_id, receipt)
    lines = [receipt.summary, *map(for_chat, receipt.notices)]
    if is_dispute:
        lines.append(
            f"To give your own version, enter the result as it was and add: same {match_id}"
        )
    if is_dispute and (not words or VERSION.fullmatch(words)):
        lines.append(f"To say why, type {SLASH} dispute {match_id} and your reason.")
    return Answer(Post("\n".join(lines)), news._replace(buttons=()) if update else news, update)


def waiting_in_league(call: Call) -> list[OpenResult]:
    """List the open results that the sender may see in the channel's league."""
    return [state for state in call.club.open_results() if state.league == call.league.name]


def _answerable(call: Call) -> dict[int, Choice]:
    choices, name = {}, call.visitor and call.visitor.name
    for state in waiting_in_league(call):
        rights = {
            "confirm": state.may_confirm,
            "dispute": state.may_dispute,
            "withdraw": state.may_withdraw,
        }
        if rights[call.verb]:
            # An organiser may answer anyone's.
            has_played = name in players_of(call.club.match(state.match.match))
            choices[state.match.match] = Choice(describe(call, state), has_played)
    return choices


def _carry_out(call: Call, match_id: int, words: str) -> Receipt:
    shown = VERSION.fullmatch(words)
    options: Versioned = {"version": shown and shown[1], "dry_run": call.dry_run}
    if call.verb == "dispute":
        return call.club.dispute_match(match_id, **options | {"reason": None if shown else words})
    action = call.club.confirm_match if call.verb == "confirm" else call.club.withdraw_match
    return action(match_id, **options)


def _update(call: Call, match_id: int, receipt: Receipt | None = None) -> Post | None:
    """Return a match as it stands, if one of its players has pressed a button under it."""
    if not (call.is_public_button and (state := call.club.result_state(match_id))):
        return None
    text = describe(call, state)
    if receipt:
        text = with_moves(text, receipt, players_of(call.club.match(match_id)))
    return Post(text, buttons_for(state))


def show_match(call: Call) -> Answer:
    """Carry out `match`."""
    if not (state := call.club.result_state(given_number(call))):
        raise NotAllowedError("Only the players of a match and the organiser can see that here.")
    disputes = state.disputes if state.is_open else []
    how_it_ends = (
        "Whoever disputes it can take that back with Confirm. If whoever entered it withdraws it, "
        "it can be entered afresh. An organiser's Confirm lets it stand as it is, and on its page "
        "they can take another version."
    )
    return privately(
        describe(call, state),
        *(row.words for row in disputes),
        "" if all(row.is_addition for row in disputes) else how_it_ends,
    )
