"""Becoming a player, connecting to one, and the organiser's answer to either."""

import re

from ladder.chat.calls import Call
from ladder.chat.commands.choosing import Choice, chosen
from ladder.chat.phrases import MENTION, without_quotes
from ladder.chat.posts import SLASH, Answer, Button, Event, Post, UnclearError, privately
from ladder.chat.wording import notices_of
from ladder.club.members.newcomers import NewcomerRow
from ladder.errors import LadderError, NotFoundError

HOW_TO_START = (
    f"If you are new, type {SLASH} join and your name. "
    f"If you play here already, type {SLASH} link and the name that you play under. "
    "An organiser then lets you in."
)
_CODE = re.compile(r"(\D*[0-9]){8}")
"""Whatever has so many digits is taken for a code, and so is never posted as a name."""


def join(call: Call) -> Answer:
    if _CODE.match(call.rest):
        return link(call)
    event = _from_a_stranger(call)
    if not call.rest:
        raise UnclearError(
            f"Under which name? Type it, as in {SLASH} {call.example}",
            buttons=[Button(f"Join as {event.shown_as}", f"join {event.shown_as}")],
        )
    try:
        return _ask(call, event, is_member=False)
    except LadderError as error:
        if error.code != "name_taken":
            raise
        raise UnclearError(
            error.message.problem,
            "If that is someone else, join with an initial or a surname.",
            buttons=[Button("That is me", f"link {call.rest}")],
        ) from None


def link(call: Call) -> Answer:
    if call.event and _CODE.match(call.rest):
        receipt = call.club.connect_chat(call.event.account, call.rest)
        return privately(receipt.summary, f"{SLASH} help lists the commands.")
    event = _from_a_stranger(call)
    if not call.rest:
        raise UnclearError(
            f"Give the name that you play under, as in {SLASH} {call.example}, and the organiser "
            "is asked. Or give the code from your own page of the club, and nobody is."
        )
    return _ask(call, event, is_member=True)


def _from_a_stranger(call: Call) -> Event:
    if call.visitor:
        raise UnclearError(
            f"You are {call.visitor.name} already. If that is wrong, type {SLASH} unlink"
        )
    assert call.event
    return call.event


def _ask(call: Call, event: Event, is_member: bool) -> Answer:
    if MENTION.search(call.rest):
        raise UnclearError(f"Type a name and no mention, as in {SLASH} {call.example}")
    row = call.club.ask_in_chat(
        event.account, event.shown_as, without_quotes(call.rest), is_member=is_member
    )
    buttons = [
        Button("Connect them" if is_member else "Let them in", f"admit {row.newcomer}"),
        Button("Turn down", f"reject {row.newcomer}"),
    ]
    text = f"{_request(row)} That is request {row.newcomer}, for an organiser to answer."
    return Answer(public=Post(text, buttons, call.users([], organisers=True), event.account.user))


def _request(row: NewcomerRow) -> str:
    return f"says that they are {row.name}." if row.is_member else f"asks to join as {row.name}."


def answer_request(call: Call) -> Answer:
    """Carry out `admit` or `reject`."""
    waiting = {row.newcomer: row for row in call.club.newcomers()}
    asked = {number: f"{row.chat or 'Someone'} {_request(row)}" for number, row in waiting.items()}
    numbered = {number: Choice(f"Request {number}: {words}") for number, words in asked.items()}
    number, _ = chosen(call, lambda: numbered, "Nobody is waiting.")
    if number not in waiting:
        gone = Post(f"Request {number} no longer waits.")
        return Answer(update=gone) if call.is_public_button else Answer(gone)
    update = Post(asked[number]) if call.is_public_button else None
    if call.verb == "reject":
        call.club.decline_newcomer(number, dry_run=call.dry_run)
        refusal = Post(f"{asked[number]} That was turned down.")
        return Answer(update=refusal) if update else Answer(refusal)
    receipt = call.club.admit_newcomer(number, dry_run=call.dry_run)
    news = Post(
        f"{receipt.summary} {SLASH} help lists the commands.",
        notify=call.users([waiting[number].name]),
    )
    return Answer(notices_of(receipt), news, update)


def unlink(call: Call) -> Answer:
    own = next((row for row in call.club.devices() if row.is_this_one), None)
    if own is None:
        raise NotFoundError("There is no chat account here to disconnect.")
    call.club.sign_out_device(own.key)
    return privately("This account is no longer connected. Your results stay.")
