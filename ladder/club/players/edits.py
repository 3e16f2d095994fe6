"""Actions on players: add, edit, rename, retire and reinstate."""

from collections.abc import Sequence
from typing import Unpack

from sqlalchemy import select

from ladder.club.access.links import delete_links
from ladder.club.competitions.drafts import redraw_for_venue
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import check_not_after_tomorrow, parse_day
from ladder.club.core.roster import (
    known_name,
    members_of,
    named_player,
    player_by_any_name,
    read_names,
    read_retirements,
    read_squads_of,
    read_venue,
)
from ladder.club.core.session import Session
from ladder.club.players.contact_details import (
    GivenDetails,
    checked_contact,
    checked_fields,
    edit_details,
    store_details,
)
from ladder.club.players.new_players import (
    add_new_players,
    add_to_league,
    check_name_is_free,
    new_players_words,
    set_start,
)
from ladder.club.players.official_details import (
    OfficialOptions,
    checked_details,
    set_official_details,
)
from ladder.contact import Share
from ladder.errors import LadderError, about_field
from ladder.inputs import ActionOptions, When, take_action_options
from ladder.messages import Command, Message, Option, Words
from ladder.rating import events
from ladder.rating.moments import end_of, start_of
from ladder.store.models import (
    Match,
    Participant,
    Player,
    PlayerName,
    Retirement,
)
from ladder.text import LONGEST_NAME, clean_name, clean_note, counted, listed, name_key, number


def add_players(
    club: Session,
    *names: str,
    rating: float | None = None,
    games: int | None = None,
    email: str | None = None,
    phone: str | None = None,
    share: Share | None = None,
    fields: Sequence[str] | None = None,
    **options: Unpack[OfficialOptions],
) -> Receipt:
    """Add players by their `names`, with a starting `rating` and `games` played elsewhere."""
    acting, details = take_action_options(options), checked_details(options)
    if not names:
        raise LadderError("Name at least one player.", code="missing")
    with club.acting("player add", acting) as action:
        given = GivenDetails(
            checked_contact(action, email, phone, share), checked_fields(fields or ())
        )
        known = _players_of_other_leagues(action, names)
        new = add_new_players(action, [name for name in names if name not in known])
        add_to_league(action, action.league.id, list(known.values()))
        for player in (*new, *known.values()):
            _, start = set_start(action, player, rating, games)
            if details:
                set_official_details(action, player, details)
        if any(given):
            store_details(action, dict.fromkeys((*new, *known.values()), given))
        name_of = read_names(action, [*new, *known.values()])
        known_names = [name_of[player] for player in dict.fromkeys(known.values())]
        summary = f"Added {new_players_words([*known_names, *(name_of[player] for player in new)])}"
        if known:
            summary += f" to {action.league.name}"
            already = f"The club already had {listed(known_names, most=10)}."
            remedy = Words(
                "If you meant someone else, run {}, and add an initial.", Command("undo")
            )
            action.notices.append(Message(already, remedy))
        return action.finish(
            summary + ("." if start == events.Start() else f", with {start_words(start)}.")
        )


def _players_of_other_leagues(action: Action, names: Sequence[str]) -> dict[str, int]:
    """Return the id for each name whose player is active in the club, but not in this league."""
    excluded = members_of(action) | read_retirements(action).keys()
    return {
        name: player.id
        for name in names
        if (player := player_by_any_name(action, name))
        and name_key(player.name) == name_key(name)
        and player.id not in excluded
    }


def edit_player(
    club: Session,
    name: str,
    *,
    rating: float | None = None,
    games: int | None = None,
    venue: str | None = None,
    email: str | None = None,
    phone: str | None = None,
    share: Share | None = None,
    fields: Sequence[str] | None = None,
    **options: Unpack[OfficialOptions],
) -> Receipt:
    """Correct how the player of this `name` started, their `venue`, or their details."""
    acting, details = take_action_options(options), checked_details(options)
    if {rating, games, venue, email, phone, share} == {None} and not (details or fields):
        examples = map(Option, ("email", "rating", "venue"))
        problem = Words("Say what to change, as with {}, {} or {}.", *examples)
        raise LadderError(problem, code="missing")
    with club.acting("player edit", acting) as action:
        player, name = named_player(action, name)
        changes = {}
        if rating is not None or games is not None:
            old, new = set_start(action, player, rating, games)
            changes[f"how {name} started"] = start_words(old), start_words(new)
        if venue is not None:
            changes[f"{name}'s venue"] = _set_venue(action, player, venue)
        if details:
            was, now = (
                own.words or "none" for own in set_official_details(action, player, details)
            )
            changes[f"{name}'s official details"] = f"the details {was}", f"the details {now}"
        changed = {what: words for what, words in changes.items() if words[0] != words[1]}
        given = GivenDetails(
            checked_contact(action, email, phone, share), checked_fields(fields or ())
        )
        private = edit_details(action, player, given) if any(given) else []
        if not (changed or private):
            already = [after for _, after in changes.values()] + ["those details"] * any(given)
            said = "Nothing has changed." if action.notices else None
            return action.unchanged(said or f"{name} already has {listed(already)}.")
        action.journal.use(Player, [player])
        before, after = (listed(words[at] for words in changed.values()) for at in (0, 1))
        what = [*changed, *[f"{name}'s {listed(private)}"] * bool(private)]
        return action.finish(f"Changed {listed(what)}.", before or None, after or None)


def _set_venue(action: Action, player: int, text: str) -> tuple[str, str]:
    """Store a venue, or for an empty text or "none" remove it. Return the old and new in words."""
    with about_field("venue"):
        venue = clean_note(text, "venue", LONGEST_NAME)
    old, new = read_venue(action, player), None if name_key(venue or "none") == "none" else venue
    if new != old:
        action.journal.change(Player, [player], venue=new)
        redraw_for_venue(action, player)
    return f"the venue {old}" if old else "no venue", f"the venue {new}" if new else "no venue"


def start_words(start: events.Start) -> str:
    """Say what a player brought to a league."""
    words = "the league's starting rating"
    if start.rating is not None:
        words = f"a starting rating of {number(start.rating)}"
    return words + (f" and {counted(start.games, 'earlier game')}" if start.games else "")


def rename_player(club: Session, old: str, new: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Change a player's `old` name to a `new` one. Imports still find them by the old one."""
    new = clean_name(new)
    with club.in_league(None).acting("player rename", acting) as action:
        player, old = named_player(action, old)
        if new == old:
            return action.unchanged(f"{old} already has that name.")
        store_name(action, player, new)
        return action.finish(f"Renamed {old} to {new}.", old, new)


def store_name(action: Action, player: int, name: str) -> None:
    """Give a player or a squad a new name, unless that is taken. The old one stays theirs too."""
    check_name_is_free(action, name, owner=player)
    if known := known_name(action, name):
        action.journal.change(PlayerName, [known.id], name=name)
    else:
        action.journal.add(PlayerName, player_id=player, key=name_key(name), name=name)
    action.journal.change(Player, [player], name=name)


def retire_player(
    club: Session, name: str, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Take the player of this `name` out of every table, today or `on` a day. Results stay."""
    with club.in_league(None).acting("player retire", acting) as action:
        player, name = named_player(action, name)
        if since := read_retirements(action).get(player):
            raise LadderError(
                f"{name} has been retired since {since}.",
                Words("{} takes that back.", Command("player reinstate")),
                code="already_done",
            )
        day = action.today if on is None else parse_day(action, on)
        check_not_after_tomorrow(day, action.today)
        for row in read_squads_of(action, player, day):
            if row.is_captain:
                squad = read_names(action, [row.squad_id])[row.squad_id]
                action.notices.append(f"That leaves {squad} without a captain.")
        action.journal.add(Retirement, player_id=player, since=start_of(day))
        action.journal.use(Player, [player])
        delete_links(action, [player])
        later = select(Match.id).join(Participant).where(Participant.player_id == player)
        if action.rows(later.where(Match.moment > end_of(day), Match.status == "counted").limit(1)):
            action.notices.append(f"{name} has matches after {day}, which still count for others.")
        if len(action.leagues()) > 1:
            action.notices.append("This holds in all of the club's leagues.")
        return action.finish(f"Retired {name}.", "active", f"retired from {day}")


def reinstate_player(club: Session, name: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Bring back the retired player of this `name`, with the rating that they had."""
    with club.in_league(None).acting("player reinstate", acting) as action:
        player, name = named_player(action, name)
        since = read_retirements(action).get(player)
        if since is None:
            raise LadderError(f"{name} is not retired.", code="already_done")
        action.journal.remove(Retirement, [player])
        action.journal.use(Player, [player])
        return action.finish(f"Reinstated {name}.", f"retired from {since}", "active")
