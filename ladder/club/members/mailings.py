"""Mail that the organiser sends to members: their invitations, and messages."""

from collections.abc import Collection, Mapping
from typing import Unpack

from sqlalchemy import delete, select

from ladder.club.access.accounts import invite, read_revoked
from ladder.club.access.addresses import store_address
from ladder.club.competitions.lookup import check_published, find_competition, ladder_now
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action, Receipt
from ladder.club.core.details import Details, read_details
from ladder.club.core.roster import named_player, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.notifications.mail import require_mailing
from ladder.club.notifications.outbox import Mail, queue_mail
from ladder.contact import Topic
from ladder.errors import LadderError, about_field
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant
from ladder.inputs import ActionOptions
from ladder.messages import Command, Option, Words
from ladder.rating.events import players_in
from ladder.rating.limits import Range
from ladder.store.models import Competition, Link, Outgoing, Player
from ladder.text import LONGEST_NAME, alphabetical_key, clean_note, counted, listed

_LONGEST_TEXT = 10_000
_MOST_NAMED = 1000


def mail_invitations(
    club: Session,
    player: str | None = None,
    *,
    address: str | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Mail a personal link to a `player`, or to everyone who has not had one by mail."""
    with club.acting("player link", acting) as action:
        if address is not None:
            store_address(action, address)
        mailing, details = require_mailing(action), read_details(action)
        chosen = _active(action) - _mailed_before(action, details)
        if player is None and (revoked := chosen & read_revoked(action)):
            chosen -= revoked
            names = _names(action, revoked, 30)
            action.notices.append(f"Left out, because their link was revoked: {names}.")
        if player is not None:
            one, name = named_player(action, player)
            if one in read_retirements(action):
                raise LadderError(f"{name} has retired. Reinstate them first.", code="retired")
            chosen = {one}
        reached = _reachable(action, chosen, details, None)
        if not reached:
            return action.unchanged("There is nobody to invite by mail.")
        for invited in reached:
            invite(action, invited)
            unsent = delete(Outgoing).filter_by(player_id=invited, kind="invitation")
            action.connection.execute(unsent)
        queue_mail(action, mailing, [Mail(invited, "invitation") for invited in reached])
        action.journal.use(Player, reached)
        summary = f"Invited {counted(len(reached), 'member')} by mail."
        return action.finish(summary, after=_names(action, reached, _MOST_NAMED))


def _active(view: View) -> set[int]:
    return read_names(view).keys() - read_retirements(view).keys()


def _mailed_before(view: View, details: Mapping[int, Details]) -> set[int | None]:
    """Return those who have had a link at their present address, or for whom one waits."""
    queries = (
        select(Link.player_id).where(Link.is_mailed),
        select(Outgoing.player_id).filter_by(kind="invitation", failure=None),
    )
    confirmed = (player for player, own in details.items() if own.is_invited and "email" in own.own)
    return {*confirmed, *(player for query in queries for player in view.connection.scalars(query))}


def _reachable(
    action: Action, players: Collection[int], details: Mapping[int, Details], topic: Topic | None
) -> list[int]:
    """Return those who can be mailed on a topic, or for None be invited. Say who cannot."""

    def why_not(own: Details) -> str | None:
        if not own.email:
            return "with no mail address"
        if topic and not own.is_invited:
            return "not invited yet"
        return "at their own wish" if topic in own.muted or own.has_stopped_mail else None

    reasons = {player: why_not(details.get(player, Details())) for player in sorted(players)}
    for reason in dict.fromkeys(filter(None, reasons.values())):
        left_out = [player for player in reasons if reasons[player] == reason]
        action.notices.append(f"Left out, {reason}: {_names(action, left_out, 30)}.")
    return [player for player, reason in reasons.items() if not reason]


def _names(view: View, players: Collection[int], most: int) -> str:
    names = read_names(view, players)
    return listed(sorted((names[player] for player in players), key=alphabetical_key), most=most)


def write_to_members(
    club: Session,
    subject: str,
    text: str,
    *,
    competition: str | None = None,
    group: int | None = None,
    to_play: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Mail a `subject` and a `text` to everyone, or to some entrants of a `competition`."""
    with about_field("subject"):
        heading = clean_note(subject, "subject", 2 * LONGEST_NAME)
    with about_field("text"):
        Range(0, _LONGEST_TEXT).check("The number of characters", len(text))
        lines = (clean_note(line, "text", _LONGEST_TEXT) or "" for line in text.splitlines())
        body = "\n".join(lines).strip()
    if not (heading and body):
        field = "text" if heading else "subject"
        raise LadderError(f"The message has no {field}.", code="missing", field=field)
    with club.acting("notify write", acting) as action:
        mailing, chosen, whom = require_mailing(action), _active(action), "the club"
        if competition is not None or group is not None or to_play:
            check_published(stored := find_competition(action, competition))
            chosen &= set(players_in(_entrants(action, stored, group, to_play)))
            whom = stored.name
        reached = _reachable(action, chosen, read_details(action), "letters")
        if not reached:
            remedy = Words("To invite members, run {}.", Command("player link --all --mail"))
            problem = " ".join(["There is nobody to mail.", *action.notices])
            raise LadderError(problem, remedy if chosen else "", code="too_few")
        mails = [Mail(player, "letter", heading, body, f"{mailing.address}/") for player in reached]
        queue_mail(action, mailing, mails)
        summary = f"Wrote to {counted(len(reached), 'member')} of {whom}."
        return action.finish(summary, after=_names(action, reached, _MOST_NAMED))


def _entrants(view: View, stored: Competition, group: int | None, to_play: bool) -> list[Entrant]:
    if FORMATS[stored.kind].has_challenges:
        _check_group(group, 1)
        ladder = ladder_now(view, stored)
        unplayed = (own for own in ladder.open.values() if not own.has_result)
        return [side for own in unplayed for side in own.sides] if to_play else ladder.order
    tournament = load_tournament(view, stored)
    _check_group(group, tournament.group_count)
    open_states = (state for state in tournament.states() if state.status == "open")
    playing = {side for state in open_states for side in state.sides}
    return [
        entrant
        for entrant in tournament.active
        if group in (None, tournament.seats[entrant].group) and (entrant in playing or not to_play)
    ]


def _check_group(group: int | None, last: int) -> None:
    if group is not None:
        Range(1, last).check_whole(Option("group"), group)
