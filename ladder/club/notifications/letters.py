"""Writing out a member's mail as it is sent: its address, its token, and its link to stop mail."""

from textwrap import shorten
from typing import NamedTuple

from ladder.club.access.accounts import hash_of, member_key
from ladder.club.access.devices import add_token
from ladder.club.access.mailed_links import LIFETIMES, add_mailed_link
from ladder.club.core.details import Details, details_of
from ladder.club.core.roster import read_names
from ladder.club.core.view import View
from ladder.club.notifications.outbox import read_mailing
from ladder.club.notifications.services import Envelope
from ladder.store.models import Outgoing

_LONGEST_SUBJECT = 70


class Letter(NamedTuple):
    envelope: Envelope
    subject: str
    text: str
    token_hash: str | None
    """That of the token in it, which is deleted if it cannot be sent."""


def stop_key(player: int, details: Details, address: str) -> str:
    """Return the key by which whoever has an address stops a member's mail to it."""
    return member_key(player, details, f"stop {address}")


def write_letter(view: View, message: Outgoing, club_name: str) -> Letter | None:
    """Return a waiting mail as it is to be sent, or None if it no longer has anywhere to go."""
    player, mailing = message.player_id or 0, read_mailing(view)
    details = details_of(view, player)
    to = details.new_email if message.kind == "new address" else details.email
    if not (mailing and to and details.is_invited):
        return None
    name, site, token = read_names(view, [player])[player], mailing.address, None
    match message.kind:
        case "invitation":
            token = add_token(view, player, organiser=False, is_mailed=True)
            subject = f"Your link to {club_name}"
            text = (
                f"{name}, this link signs you in to {club_name}. There you can see whom you have "
                f"to play, arrange your matches and enter their results.\n\n{site}/sign-in#{token}"
                "\n\nKeep it to yourself: whoever has it can act in your name."
            )
        case "sign in":
            token = add_mailed_link(view, player, message.kind, to)
            subject = f"Sign in to {club_name}"
            text = (
                f"Open this link on the device that is to be signed in. It works once, for "
                f"{LIFETIMES[message.kind].words}.\n\n{site}/sign-in/by-mail#{token}\n\n"
                "If you did not ask for it, you need do nothing."
            )
        case "new address":
            token = add_mailed_link(view, player, message.kind, to)
            subject = f"Confirm your address for {club_name}"
            text = (
                f"{name} has given {club_name} this address. To confirm it, open this link within "
                f"{LIFETIMES[message.kind].words}.\n\n{site}/confirm-address#{token}\n\n"
                "If that was not you, you need do nothing."
            )
        case _:
            first_line = message.body.partition("\n")[0].rstrip(":")
            subject = message.subject or shorten(first_line, _LONGEST_SUBJECT, placeholder="…")
            text = "\n\n".join(filter(None, (message.body, message.link)))
    stop_link = f"{site}/stop/{stop_key(player, details, to)}"
    footer = f"-- \n{club_name}, for {name}\nTo stop these mails: {stop_link}"
    envelope = Envelope(to, club_name, stop_link)
    return Letter(envelope, subject, f"{text}\n\n{footer}\n", token and hash_of(token))
