"""Personal links that sign a phone in: who holds one, and giving and revoking them."""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, Unpack

from sqlalchemy import ColumnElement, delete, select, true, update

from ladder.club.access.accounts import (
    end_invitations,
    end_links_that_work_once,
    invite,
    invited_addresses,
    read_revoked,
    shut_out_old_mailbox,
    update_account,
)
from ladder.club.access.addresses import address_for_links
from ladder.club.access.devices import HOLDER_NAME, add_token, held_by, is_of_link, still_works
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import (
    named_player,
    player_by_any_name,
    read_merges,
    read_names,
    read_retirements,
)
from ladder.club.core.session import Person, Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.errors import LadderError, NotFoundError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Message, Option, Words
from ladder.store.bulk import tuples
from ladder.store.models import IS_FOR_CHAT, IS_ORGANISERS, Account, Link, Player
from ladder.text import alphabetical_key, clean_name, listed, name_key, quoted

_NOT_YOUR_OWN = "You cannot take away your own role or link. Another organiser can."
_IS_CONNECTED = Link.chat_account.is_not(None)


class LinkRow(NamedTuple):
    """A new link. Its token is a secret, and is shown only this once."""

    player: str
    link: str
    """The token comes after the `#`, which a browser does not send and so no server logs."""
    token: str
    organiser: bool


class Issued(NamedTuple):
    """The links that were just made."""

    rows: list[LinkRow]
    receipt: Receipt


class HolderRow(NamedTuple):
    """Someone who has a link, or a connected chat account."""

    name: str
    organiser: bool
    plays: bool
    has_link: bool = True
    in_chat: bool = False
    """Whether they have connected a chat account, or have a code that does."""

    @staticmethod
    def columns() -> list[Column]:
        return [Column("Name", "name", "name"), Column("Role", "role", "text")]

    @property
    def role(self) -> str:
        role = "organiser" if self.organiser else "player"
        role += "" if self.plays else ", not playing"
        return role + (", also in chat" if self.has_link else ", only in chat") * self.in_chat


def link_holders(club: Session, players: Sequence[str] | None = None) -> list[HolderRow]:
    """List those who have a link, the organisers first.

    `players` narrows the list to those with exactly these present names.
    """
    club.require("organiser")
    with club.reading() as view:
        chosen = [] if players is None else [Player.name.in_(players)]
        holders = _read_holders(view, *chosen).values()
    rows = sorted(holders, key=lambda row: alphabetical_key(row.name))
    return sorted(rows, key=attrgetter("organiser"), reverse=True)


def issue_links(
    club: Session,
    player: str | None = None,
    *,
    organiser: bool | None = None,
    address: str | None = None,
    **acting: Unpack[ActionOptions],
) -> Issued:
    """Replace the link of a `player` or an organiser. With no name, give each player one more."""
    if organiser and player is None:
        raise LadderError(
            "An organiser's link is made for one player at a time. Name them.", code="missing"
        )
    with club.acting("player link", acting) as action:
        address = address_for_links(action, address, club.reached_at)
        if player is None:
            return _issue_to_all(action, address, keep_roles=organiser is None)
        person, name = find_active_person(action, player)
        if isinstance(person, str) and organiser is False:
            raise LadderError(
                f"{name} does not play, so can have no link but an organiser's.",
                Words("To take it away, run {}.", Command("player link NAME --revoke")),
                code="not_applicable",
            )
        return _renew(club, action, person, name, organiser, address)


def add_organiser(
    club: Session, name: str, *, address: str | None = None, **acting: Unpack[ActionOptions]
) -> Issued:
    """Give an organiser's link to someone who does not play, in place of any under that `name`."""
    name = clean_name(name)
    with club.acting("player link", acting) as action:
        address = address_for_links(action, address, club.reached_at)
        organiser, player = _find_non_player(action, name), player_by_any_name(action, name)
        if player and not organiser and player.id not in read_retirements(action):
            raise LadderError(
                f"{quoted(player.name)} is a player. Give them an organiser's link as one, or if "
                "this is someone else, add an initial.",
                code="name_taken",
            )
        return _renew(club, action, organiser or name, organiser or name, True, address)


def remove_organiser(club: Session, name: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Revoke the link of the organiser of this `name` who does not play."""
    with club.acting("player link", acting) as action:
        if not (organiser := _find_non_player(action, name)):
            raise NotFoundError(f"{quoted(name)} is not one of the organisers who do not play.")
        return _revoke_one(club, action, organiser)


def revoke_links(
    club: Session, player: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Sign a `player` or an organiser out everywhere, or everyone but the visitor who asks."""
    with club.acting("player link", acting) as action:
        if player is not None:
            person, _ = _find_person(action, player)
            return _revoke_one(club, action, person)
        asker = club.visitor and club.visitor.person
        return _revoke_all(action, [person for person in _read_holders(action) if person != asker])


def delete_links(action: Action, people: Collection[Person], quietly: bool = False) -> list[str]:
    """End these people's links, chat accounts and invitations. Name those who had any."""
    holders = [(person, row) for person, row in _read_holders(action).items() if person in people]
    revoked = dict(sorted(holders, key=lambda holder: alphabetical_key(holder[1].name)))
    for person, row in revoked.items():
        _drop_tokens(action, person, true())
        if row.has_link and not quietly:
            _notice_ended(action, row.name)
        if row.in_chat:
            _notice_disconnected(action, row.name)
    end_invitations(action, [person for person in revoked if isinstance(person, int)])
    return [row.name for row in revoked.values()]


def _notice_ended(action: Action, name: str) -> None:
    action.notices.append(f"The sign-in link that {name} had no longer works.")


def _notice_disconnected(action: Action, name: str) -> None:
    action.notices.append(f"{name} is no longer connected in chat.")


def delete_links_of_leavers(action: Action) -> None:
    """Delete the links that an undo has left with a retired or a merged player."""
    delete_links(action, read_retirements(action).keys() | read_merges(action).keys())


def shut_out_old_addresses(action: Action, before: Mapping[int, str]) -> None:
    """End what came by each address that has changed since `invited_addresses` gave these."""
    if not before:
        return
    now = invited_addresses(action.connection)
    invited = action.connection.scalars(
        select(Account.player_id).where(Account.secret.is_not(None))
    )
    changed = [own for own in invited if own in before and now.get(own, "") != before[own]]
    for player in changed:
        shut_out_old_mailbox(action, player)
    if changed:
        names = listed(sorted(read_names(action, changed).values()), most=10)
        action.notices.append(
            Message(
                f"The mail address of {names} has changed. What was mailed to the old one no "
                "longer signs in, and their calendar has a new address.",
                Words("To invite them at the new one, run {}.", Command("player link NAME --mail")),
            )
        )


def _read_holders(view: View, *where: ColumnElement[bool]) -> dict[Person, HolderRow]:
    """Read those who have a link, or have been invited and so can ask for one by mail."""
    query = select(Link.player_id, HOLDER_NAME, IS_ORGANISERS, IS_FOR_CHAT).select_from(Link)
    query = query.outerjoin(Player).where(still_works(view), *where)
    holders: dict[Person, HolderRow] = {}
    for player, name, organiser, is_for_chat in tuples(view.connection, query):
        plays, has_link, in_chat = bool(player), not is_for_chat, bool(is_for_chat)
        row = HolderRow(name, bool(organiser), plays, has_link, in_chat)
        if known := holders.get(player or name):
            row = row._replace(
                organiser=known.organiser or row.organiser,
                has_link=known.has_link or row.has_link,
                in_chat=known.in_chat or row.in_chat,
            )
        holders[player or name] = row
    linked = select(Link.player_id).where(Link.player_id.is_not(None), ~IS_FOR_CHAT)
    invited = select(Player.id, Player.name).join(Account).where(Account.secret.is_not(None))
    invited = invited.where(Player.id.not_in(linked), *where).order_by(Player.id)
    for player, name in view.rows(invited):
        holders[player] = holders.get(player, HolderRow(name, False, True))._replace(has_link=True)
    return holders


def _find_non_player(view: View, name: str) -> str | None:
    """Return the stored name of the organiser of this name who does not play, if there is one."""
    names = (person for person in _read_holders(view) if isinstance(person, str))
    return next((stored for stored in names if name_key(stored) == name_key(name)), None)


def _find_person(view: View, name: str) -> tuple[Person, str]:
    """Return who has this name, and how it is shown.

    An active player comes first, so that a namesake is never handed an organiser's role.
    """
    player = player_by_any_name(view, name)
    is_playing = player and player.id not in read_retirements(view)
    if not is_playing and (organiser := _find_non_player(view, name)):
        return organiser, organiser
    remedy = Words("For an organiser who does not play, add {}.", Option("not_playing"))
    return named_player(view, name, remedy)


def find_active_person(view: View, name: str) -> tuple[Person, str]:
    """Return who has this name, and how it is shown. Refuse someone who has retired."""
    person, name = _find_person(view, name)
    if person in read_retirements(view):
        raise LadderError(f"{name} has retired. Reinstate them first.", code="retired")
    return person, name


def is_organiser(view: View, person: Person) -> bool:
    """Whether any of someone's ways in is an organiser's."""
    theirs = select(Link.made_at).where(held_by(person), IS_ORGANISERS)
    return bool(view.rows(theirs.limit(1)))


def _renew(
    club: Session, action: Action, person: Person, name: str, organiser: bool | None, address: str
) -> Issued:
    """Give someone a link in place of any that they had. With `organiser` None, the role stays."""
    old = _read_holders(action).get(person)
    was_organiser = bool(old and old.organiser)
    if organiser is False:
        action.connection.execute(update(Link).where(held_by(person)).values(organiser=False))
    organiser = was_organiser if organiser is None else organiser
    # A chat account that an organiser vouched for owes nothing to the old link, and so stays.
    in_use, of_old_link = None, ~IS_FOR_CHAT | Link.link_hash.is_not(None)
    if action.rows(select(Link.made_at).where(held_by(person), of_old_link, _IS_CONNECTED)):
        action.notices.append(f"The chat account that {name} connected ends with their old link.")
    if club.visitor and club.visitor.person == person:
        if not organiser:
            raise LadderError(_NOT_YOUR_OWN, code="last_organiser")
        # If the answer with the new link is lost on its way, they must still be able to get in.
        in_use = club.visitor.token_hash
        _drop_tokens(action, person, of_old_link & ~is_of_link(in_use or ""))
        action.notices.append("The link that you are using stops once the new one is used.")
    elif old and old.has_link:
        _drop_tokens(action, person, of_old_link)
        _notice_ended(action, name)
    if was_organiser and not organiser:
        action.notices.append(f"{name} is no longer an organiser.")
    token = add_token(action, person, organiser, replaces=in_use)
    if isinstance(person, int):
        invite(action, person)
        end_links_that_work_once(action, person)
    note_players(action, [person])
    kind = "an organiser's link" if organiser else "a sign-in link"
    return _finish(action, [_link_row(name, address, token, organiser)], f"Gave {name} {kind}.")


def _issue_to_all(action: Action, address: str, keep_roles: bool) -> Issued:
    names, holders = read_names(action), _read_holders(action) if keep_roles else {}
    players = sorted(
        names.keys() - read_retirements(action).keys(),
        key=lambda player: alphabetical_key(names[player]),
    )
    rows, revoked = [], read_revoked(action)
    for player in players:
        organiser = player in holders and holders[player].organiser
        token = add_token(action, player, organiser)
        if player not in revoked:  # Theirs invites them only if it is handed over and used.
            invite(action, player)
        rows.append(_link_row(names[player], address, token, organiser))
    if organisers := [row.player for row in rows if row.organiser]:
        action.notices.append(
            f"Among these is an organiser's link for {listed(organisers)}. Hand it over in person."
        )
    note_players(action, players)
    whom = listed((row.player for row in rows), most=10) or "nobody"
    return _finish(action, rows, f"Gave {whom} a sign-in link.")


def _link_row(name: str, address: str, token: str, organiser: bool) -> LinkRow:
    return LinkRow(name, f"{address}/sign-in#{token}", token, organiser)


def _finish(action: Action, rows: list[LinkRow], summary: str) -> Issued:
    """Finish an action that made links. No token is stored, so a retry gets none."""
    return Issued([] if action.dry_run else rows, action.finish(summary, answer=[[]]))


def _revoke_one(club: Session, action: Action, person: Person) -> Receipt:
    if club.visitor and club.visitor.person == person:
        raise LadderError(_NOT_YOUR_OWN, code="last_organiser")
    if isinstance(person, int) and person in _read_holders(action):
        update_account(action, person, is_revoked=True)
    return _revoke_all(action, [person])


def _revoke_all(action: Action, people: Collection[Person]) -> Receipt:
    revoked = delete_links(action, people, quietly=True)
    if not revoked:
        return action.unchanged("There was no link to revoke.")
    note_players(action, people)
    return action.finish(f"Revoked the link of {listed(revoked, most=10)}.")


def note_players(action: Action, people: Collection[Person]) -> None:
    action.journal.use(Player, [person for person in people if isinstance(person, int)])


def _drop_tokens(action: Action, holder: Person, which: ColumnElement[bool]) -> None:
    action.connection.execute(delete(Link).where(held_by(holder), which))
