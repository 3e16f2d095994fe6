"""Making a squad, changing it, and its players joining and leaving."""

from collections.abc import Sequence
from datetime import date
from typing import Unpack

from sqlalchemy import select

from ladder.club.competitions.drafts import redraw_for_venue
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import parse_day
from ladder.club.core.roster import (
    NamedPlayer,
    named_player,
    read_names,
    read_retirements,
    read_squad_members,
    read_squads_of,
    read_venue,
    retired_words,
)
from ladder.club.core.session import Session
from ladder.club.players.edits import store_name
from ladder.club.players.new_players import (
    add_unknown_players,
    check_name_is_free,
    store_players,
)
from ladder.club.squads.lists import find_squad
from ladder.errors import LadderError, about_field
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, start_of
from ladder.store.models import Card, Player, SquadMember
from ladder.text import LONGEST_NAME, clean_name, clean_note, listed, name_key


def add_squad(
    club: Session,
    name: str,
    *players: str,
    captain: str | None = None,
    venue: str | None = None,
    add: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Make a squad. Its first players count as having always been in it."""
    with club.acting("squad add", acting) as action:
        check_name_is_free(action, name := clean_name(name))
        (squad,) = store_players(action, [name])
        action.journal.change(Player, [squad], is_squad=True, venue=_clean_venue(venue))
        is_named = not captain or name_key(captain) in map(name_key, players)
        members = _players(action, players if is_named else [*players, captain or ""], add)
        for member in members:
            store_member(action, squad, member.id, None)
        if captain:
            _make_captain(action, NamedPlayer(squad, name), captain)
        who = f", with {listed((member.name for member in members), most=20)}" if members else ""
        return action.finish(f"Added the squad {name}{who}.")


def _clean_venue(venue: str | None) -> str | None:
    is_none = (venue or "").strip().casefold() == "none"
    return None if is_none else clean_note(venue, "venue", LONGEST_NAME)


@about_field("players")
def _players(action: Action, names: Sequence[str], add: bool) -> list[NamedPlayer]:
    """Find players who can join a squad, and with `add` add those who are unknown."""
    if add:
        add_unknown_players(action, names)
    way_out = Words("To add a new player, pass {}.", Option("add"))
    players, retired = (
        [named_player(action, name, way_out) for name in names],
        read_retirements(action),
    )
    for player in players:
        if player.id in retired:
            raise LadderError(retired_words(player.name, retired[player.id]), code="retired")
        if players.count(player) > 1:
            raise LadderError(f"{player.name} is named twice.", code="repeated")
    return players


def store_member(action: Action, squad: int, player: int, day: date | None) -> None:
    """Put a player in a squad from a day on, and say if they are in another then."""
    if others := [row.squad_id for row in read_squads_of(action, player, day or action.today)]:
        names = read_names(action, [player, *others])
        said = f"{names[player]} is in {listed(map(names.__getitem__, dict.fromkeys(others)))} too."
        action.notices.append(Message(said, Words("{} takes them out.", Command("squad leave"))))
    since = start_of(day) if day else None
    action.journal.add(SquadMember, squad_id=squad, player_id=player, since=since, is_captain=False)
    action.journal.use(Player, [squad, player])


@about_field("captain")
def _make_captain(action: Action, squad: NamedPlayer, captain: str) -> str | None:
    """Give a squad its captain, or for "none" none. Return their name."""
    chosen = None if captain.strip().casefold() in ("", "none") else named_player(action, captain)
    present = read_squad_members(action, action.today).get(squad.id, [])
    own = [row.id for row in present if chosen and row.player_id == chosen.id]
    if chosen and not own:
        raise LadderError(
            f"{chosen.name} is not in {squad.name}, and so cannot be its captain.",
            Words("{} puts them in it.", Command("squad join")),
            code="not_an_entrant",
        )
    for row in action.load(select(SquadMember).filter_by(squad_id=squad.id)):
        if row.is_captain != (row.id in own):
            action.journal.change(SquadMember, [row.id], is_captain=row.id in own)
    return chosen.name if chosen else None


def edit_squad(
    club: Session,
    squad: str,
    *,
    name: str | None = None,
    captain: str | None = None,
    venue: str | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Give a squad another name, captain or venue."""
    if (name, captain, venue) == (None, None, None):
        problem = Words("Say what to change, as with {}.", Option("captain", "NAME"))
        raise LadderError(problem, code="missing")
    with club.acting("squad edit", acting) as action:
        chosen, journal, changes = find_squad(action, squad), action.journal, []
        if name is not None and (name := clean_name(name)) != chosen.name:
            store_name(action, chosen.id, name)
            changes.append(f"It is called {name}.")
        if captain is not None:
            captain = _make_captain(action, chosen, captain)
            words = f"Its captain is {captain}." if captain else "It has no captain."
            changes += [words] * journal.has_written(SquadMember)
        if venue is not None and (venue := _clean_venue(venue)) != read_venue(action, chosen.id):
            journal.change(Player, [chosen.id], venue=venue)
            redraw_for_venue(action, chosen.id)
            changes.append(f"Its venue is {venue}." if venue else "It has no venue.")
        if not changes:
            return action.unchanged(f"{chosen.name} already has these details.")
        journal.use(Player, [chosen.id])
        return action.finish(f"Changed the squad {chosen.name}.", after=" ".join(changes))


def _stretches(action: Action, squad: int, player: int) -> list[SquadMember]:
    query = select(SquadMember).filter_by(squad_id=squad, player_id=player)
    return action.load(query.order_by(SquadMember.id))


def join_squad(
    club: Session,
    squad: str,
    player: str,
    *,
    on: When | None = None,
    add: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Put a player in a squad, from today or from another day."""
    with club.acting("squad join", acting) as action:
        chosen, (joiner,) = find_squad(action, squad), _players(action, [player], add)
        day = action.today if on is None else parse_day(action, on, "either way")
        stretches = _stretches(action, chosen.id, joiner.id)
        later = [row for row in stretches if row.until is None or row.until > start_of(day)]
        if not later:
            store_member(action, chosen.id, joiner.id, day)
        elif (later[0].since or 0) <= start_of(day) and later[-1].until is None:
            return action.unchanged(f"{joiner.name} is already in {chosen.name} on {day}.")
        else:  # It corrects the day on which they joined, or takes back their leaving.
            since = later[0].since and min(later[0].since, start_of(day))
            action.journal.remove(SquadMember, [row.id for row in later[:-1]])
            action.journal.change(SquadMember, [later[-1].id], since=since, until=None)
        return action.finish(f"{joiner.name} is in {chosen.name} from {day}.")


def leave_squad(
    club: Session,
    squad: str,
    player: str,
    *,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Take a player out of a squad, from today or from another day. Their rubbers stay."""
    with club.acting("squad leave", acting) as action:
        chosen, leaver = find_squad(action, squad), named_player(action, player)
        day = action.today if on is None else parse_day(action, on, "either way")
        stretches = _stretches(action, chosen.id, leaver.id)
        own = [row for row in stretches if row.until is None or row.until > start_of(day)]
        if not own:
            problem = f"{leaver.name} is not in {chosen.name} on {day}."
            raise LadderError(problem, code="not_an_entrant", field="player")
        if (joined := own[-1].since) and joined > start_of(day):
            problem = f"{leaver.name} joined {chosen.name} on {day_of(joined)}, after {day}."
            raise LadderError(problem, code="dates_out_of_order", field="on")
        action.journal.change(SquadMember, [row.id for row in own], until=start_of(day))
        action.journal.use(Player, [chosen.id, leaver.id])
        if any(row.is_captain for row in own):
            action.notices.append(f"From then, {chosen.name} has no captain.")
        return action.finish(f"{leaver.name} is out of {chosen.name} from {day}.")


def merge_members(action: Action, old: int, kept: int, problem: str) -> None:
    """Give one player's places in squads to another, unless both are on a card that waits."""
    for card in action.load(select(Card).where(Card.status != "counted")):
        sides = (side for _, sides, _ in card.content.get("rubbers", ()) for side in sides)
        if {old, kept} <= set(players_in(sides)):
            why = f"both are on the card of fixture {card.fixture_id}"
            raise LadderError(f"{problem}: {why}.", code="cannot_merge")
    scalars, journal = action.connection.scalars, action.journal
    stretches = scalars(select(SquadMember.id).filter_by(player_id=old)).all()
    journal.change(SquadMember, stretches, player_id=kept)
    journal.change(Card, scalars(select(Card.id).filter_by(captain_id=old)).all(), captain_id=kept)
