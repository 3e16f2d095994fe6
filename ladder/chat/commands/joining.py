"""Becoming a player, connecting to one, and the organiser's answer to either."""

import re

from ladder.chat.commands.choosing import chosen
from ladder.chat.conversation import Conversation
from ladder.chat.phrases import MENTION, without_quotes
from ladder.chat.posts import SLASH, Answer, Button, Event, Post, UnclearError, privately
from ladder.chat.wording import notices_of
from ladder.club.members.newcomers import NewcomerRow
from ladder.errors import LadderError, NotFoundError

HOW_TO_START = (
    f"If you are new, type {SLASH} join and your name. "
    f"If you play here already, type {SLASH} link and the name that you play under."
)
_CODE = re.compile(r"[0-9][0-9 -]*")


def join(talk: Conversation) -> Answer:
    event = _from_a_stranger(talk)
    if not talk.rest:
        raise UnclearError(
            f"Under which name? Type it, as in {SLASH} {talk.example}",
            buttons=[Button(f"Join as {event.shown_as}", f"join {event.shown_as}")],
        )
    try:
        return _ask(talk, event, is_member=False)
    except LadderError as error:
        if error.code != "name_taken":
            raise
        raise UnclearError(
            error.message.problem,
            "If that is someone else, join with an initial or a surname.",
            buttons=[Button("That is me", f"link {talk.rest}")],
        ) from None


def link(talk: Conversation) -> Answer:
    if talk.event and _CODE.fullmatch(talk.rest):
        receipt = talk.club.connect_chat(talk.event.account, talk.rest)
        return privately(receipt.summary, *receipt.notices, f"{SLASH} help lists the commands.")
    event = _from_a_stranger(talk)
    if not talk.rest:
        raise UnclearError(
            f"Give the name that you play under, as in {SLASH} {talk.example}, and the organiser "
            "is asked. Or give the code from your own page of the club, and nobody is."
        )
    return _ask(talk, event, is_member=True)


def _from_a_stranger(talk: Conversation) -> Event:
    if talk.visitor:
        raise UnclearError(
            f"You are {talk.visitor.name} already. If that is wrong, type {SLASH} unlink"
        )
    assert talk.event
    return talk.event


def _ask(talk: Conversation, event: Event, is_member: bool) -> Answer:
    if MENTION.search(talk.rest):
        raise UnclearError(f"Type a name and no mention, as in {SLASH} {talk.example}")
    row = talk.club.ask_in_chat(
        event.account, event.shown_as, without_quotes(talk.rest), is_member=is_member
    )
    buttons = [
        Button("Connect them" if is_member else "Let them in", f"admit {row.newcomer}"),
        Button("Turn down", f"reject {row.newcomer}"),
    ]
    text = f"{_request(row)} An organiser must answer."
    return Answer(public=Post(text, buttons, talk.users([], organisers=True), event.account.user))


def _request(row: NewcomerRow) -> str:
    return f"says that they are {row.name}." if row.is_member else f"asks to join as {row.name}."


def answer_request(talk: Conversation) -> Answer:
    """Carry out `admit` or `reject`."""
    waiting = {row.newcomer: row for row in talk.club.newcomers()}
    asked = {number: f"{row.chat or 'Someone'} {_request(row)}" for number, row in waiting.items()}
    numbered = {number: f"Request {number}: {words}" for number, words in asked.items()}
    number, _ = chosen(talk, lambda: numbered, "Nobody is waiting.")
    if number not in waiting:
        gone = Post(f"Request {number} no longer waits.")
        return Answer(update=gone) if talk.is_public_button else Answer(gone)
    update = Post(asked[number]) if talk.is_public_button else None
    if talk.verb == "reject":
        talk.club.decline_newcomer(number, dry_run=talk.dry_run)
        refusal = Post(f"{asked[number]} That was turned down.")
        return Answer(update=refusal) if update else Answer(refusal)
    receipt = talk.club.admit_newcomer(number, dry_run=talk.dry_run)
    news = Post(
        f"{receipt.summary} {SLASH} help lists the commands.",
        notify=talk.users([waiting[number].name]),
    )
    return Answer(notices_of(receipt), news, update)


def unlink(talk: Conversation) -> Answer:
    own = next((row for row in talk.club.devices() if row.is_this_one), None)
    if own is None:
        raise NotFoundError("There is no chat account here to disconnect.")
    talk.club.sign_out_device(own.key)
    return privately("This account is no longer connected. Your results stay.")
