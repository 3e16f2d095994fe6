"""Issuing a challenge on a ladder, and answering one."""

from ladder.chat.calls import Call
from ladder.chat.commands.choosing import Choice, chosen
from ladder.chat.posts import Answer, Button, Post, privately
from ladder.chat.wording import notices_of, with_moves
from ladder.club.competitions.ladder.overview import ChallengeState


def challenge(call: Call) -> Answer:
    phrase = call.phrase("in")
    number, receipt = call.club.issue_challenge(
        [call.player],
        list(phrase.names),
        competition=phrase.clauses.get("in"),
        dry_run=call.dry_run,
    )
    buttons = [
        Button("Accept", f"accept {number}"),
        Button("Decline and forfeit", f"decline {number}"),
    ]
    defenders = phrase.names if call.dry_run else call.club.challenge_state(number).defenders
    return Answer(notices_of(receipt), Post(receipt.summary, buttons, call.users(defenders)))


def answer_challenge(call: Call) -> Answer:
    """Carry out `accept`, `decline` or `cancel`."""
    club = call.club
    number, _ = chosen(call, lambda: _answerable(call), f"No challenge is yours to {call.verb}.")
    actions = {
        "accept": club.accept_challenge,
        "decline": club.decline_challenge,
        "cancel": club.cancel_challenge,
    }
    receipt = actions[call.verb](number, dry_run=call.dry_run)
    if not (receipt.entry or call.dry_run):
        return privately(receipt.summary)
    state = club.challenge_state(number)
    others = state.defenders if call.verb == "cancel" else state.challengers
    news = Post(with_moves(receipt.summary, receipt), notify=call.users(others))
    return Answer(
        notices_of(receipt), news, Post(describe(state)) if call.is_public_button else None
    )


def _answerable(call: Call) -> dict[int, Choice]:
    choices = {}
    for state in own_challenges(call):
        rights = {
            "accept": state.may_accept,
            "decline": state.may_decline,
            "cancel": state.may_cancel,
        }
        if rights[call.verb]:
            # Someone who has accepted a challenge may mean to decline something else.
            choices[state.row.challenge] = Choice(describe(state), state.row.status == "open")
    return choices


def own_challenges(call: Call) -> list[ChallengeState]:
    """List the sender's open challenges in the channel's league."""
    return [
        state
        for state in call.club.open_challenges()
        if state.league == call.league.name and (state.is_challenger or state.is_defender)
    ]


def describe(state: ChallengeState) -> str:
    row = state.row
    deadline = {"open": f" Reply by {row.reply_by}.", "accepted": f" Play by {row.play_by}."}
    sides = f"{row.challenger} v {row.defender} in {row.competition}"
    return f"Challenge {row.challenge}: {sides}, {row.status}.{deadline.get(row.status, '')}"
