"""Issuing a challenge on a ladder, and answering one."""

from ladder.chat.commands.choosing import chosen
from ladder.chat.conversation import Conversation
from ladder.chat.posts import Answer, Button, Post, privately
from ladder.chat.wording import notices_of, with_moves
from ladder.club.competitions.ladder.overview import ChallengeState


def challenge(talk: Conversation) -> Answer:
    phrase = talk.phrase("in")
    number, receipt = talk.club.issue_challenge(
        [talk.player],
        list(phrase.names),
        competition=phrase.clauses.get("in"),
        dry_run=talk.dry_run,
    )
    buttons = [
        Button("Accept", f"accept {number}"),
        Button("Decline and forfeit", f"decline {number}"),
    ]
    defenders = phrase.names if talk.dry_run else talk.club.challenge_state(number).defenders
    return Answer(notices_of(receipt), Post(receipt.summary, buttons, talk.users(defenders)))


def answer_challenge(talk: Conversation) -> Answer:
    """Carry out `accept`, `decline` or `cancel`."""
    club = talk.club
    number, _ = chosen(talk, lambda: _answerable(talk), f"No challenge is yours to {talk.verb}.")
    actions = {
        "accept": club.accept_challenge,
        "decline": club.decline_challenge,
        "cancel": club.cancel_challenge,
    }
    receipt = actions[talk.verb](number, dry_run=talk.dry_run)
    if not (receipt.entry or talk.dry_run):
        return privately(receipt.summary)
    state = club.challenge_state(number)
    others = state.defenders if talk.verb == "cancel" else state.challengers
    news = Post(with_moves(receipt.summary, receipt), notify=talk.users(others))
    return Answer(
        notices_of(receipt), news, Post(describe(state)) if talk.is_public_button else None
    )


def _answerable(talk: Conversation) -> dict[int, str]:
    return {
        state.row.challenge: describe(state)
        for state in own_challenges(talk)
        if {"accept": state.may_accept, "decline": state.may_decline, "cancel": state.may_cancel}[
            talk.verb
        ]
    }


def own_challenges(talk: Conversation) -> list[ChallengeState]:
    """List the sender's open challenges in the channel's league."""
    league = talk.club.about().league.name
    return [
        state
        for state in talk.club.open_challenges()
        if state.league == league and (state.is_challenger or state.is_defender)
    ]


def describe(state: ChallengeState) -> str:
    row = state.row
    deadline = {"open": f" Reply by {row.reply_by}.", "accepted": f" Play by {row.play_by}."}
    sides = f"{row.challenger} v {row.defender} in {row.competition}"
    return f"Challenge {row.challenge}: {sides}, {row.status}.{deadline.get(row.status, '')}"
