"""Signing in by mail: asking for a link, and using it."""

from ladder.club.access.accounts import hash_of
from ladder.club.access.devices import add_device
from ladder.club.access.mailed_links import find_mailed_link, is_over_limit, no_longer_works, spend
from ladder.club.core.details import EMAIL, details_of, read_details
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.notifications.outbox import Mail, queue_mail, read_mailing
from ladder.contact import parse_email
from ladder.errors import LadderError, about_field
from ladder.store.journal import Journal
from ladder.store.models import Account, MailedLink


def ask_for_link(club: Session, email: str) -> None:
    """Mail a link to this `email`, if it is an invited member's. Nothing shows whether it is."""
    with about_field("email"):
        if not (address := parse_email(email)):
            raise LadderError("Give your mail address.", code="missing")
    with club.writing() as view:
        # Every request writes, so that one for an unknown address takes as long.
        Journal(view.connection).take("requests for a link")
        players, mailing = _invited_at(view, address), read_mailing(view)
        if mailing and players and not is_over_limit(view, players, "sign in"):
            queue_mail(view, mailing, [Mail(players[0], "sign in")])


def _invited_at(view: View, address: str) -> list[int]:
    return list(read_details(view, None, Account.secret.is_not(None), EMAIL.in_([address])))


def _names_for(view: View, link: MailedLink) -> dict[str, int]:
    """Return those who have the address that a link went to. A family may share one."""
    address = details_of(view, link.player_id).email
    if not address or hash_of(address) != link.mailed_to:
        raise no_longer_works("sign in")
    return {name: player for player, name in read_names(view, _invited_at(view, address)).items()}


def mailed_link_names(club: Session, token: str) -> list[str]:
    """Name those whom a mailed `token` can sign in. It is not spent."""
    with club.reading() as view:
        return sorted(_names_for(view, find_mailed_link(view, token, "sign in")))


def sign_in_by_mail(club: Session, token: str, player: str, device: str) -> str:
    """Spend a mailed `token`, and return one for the `device` of a `player`, never an organiser."""
    with club.writing() as view:
        link = find_mailed_link(view, token, "sign in")
        if not (chosen := _names_for(view, link).get(player)):
            raise no_longer_works("sign in")
        spend(view, link)
        return add_device(view, chosen, False, device, is_mailed=True)
