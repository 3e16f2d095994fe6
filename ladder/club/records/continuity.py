"""What a restore keeps from the club that it replaces: links, channels, address, numbering."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, inspect, select

from ladder.club.core.action import Action
from ladder.club.core.roster import read_names, read_retirements
from ladder.messages import Command, Message, Words
from ladder.store.models import (
    Announced,
    Base,
    Change,
    Channel,
    Club,
    Counter,
    Entry,
    Link,
    Outgoing,
    Player,
    PlayerName,
    Site,
)
from ladder.text import counted, listed


class _Identity(NamedTuple):
    """What tells a player from another with the same id. A rename or a merge leaves it true."""

    added_by: tuple[Any, ...] | None
    """The audit entry that added them."""
    names: set[str]

    def is_same(self, other: "_Identity") -> bool:
        # A name alone is no proof: two clubs, or two restores of one, can each add a Sam.
        shares_origin = self.added_by is not None and self.added_by == other.added_by
        return shares_origin and not self.names.isdisjoint(other.names)


class Kept(NamedTuple):
    """All that is read from the present club."""

    links: list[Any]
    holders: dict[int, _Identity]
    address: str | None
    counters: dict[str, int]
    channels: Sequence[Any] = ()
    announced: Sequence[Any] = ()
    unsent: int = 0
    is_members_only: bool = False


def read_kept(present: Connection) -> Kept:
    """Read from a club of any format."""
    counters = dict(present.execute(select(Counter.name, Counter.last)).all())
    if not inspect(present).has_table(Link.__tablename__):
        return Kept([], {}, None, counters)
    query = select(*_columns(present, Link), Player.name).select_from(Link).outerjoin(Player)
    links = list(present.execute(query))
    has_channels = inspect(present).has_table(Channel.__tablename__)
    channels = list(present.execute(select(*_columns(present, Channel)))) if has_channels else []
    holders = _identities(present, {each.player_id for each in links + channels} - {None})
    kept = Kept(links, holders, present.scalar(select(Site.address)), counters)
    club = present.execute(select(*_columns(present, Club))).one()._asdict()
    kept = kept._replace(is_members_only=club.get("readers") == "members")
    if not channels:
        return kept
    return kept._replace(
        channels=channels,
        announced=list(present.execute(select(Announced))),
        unsent=present.execute(select(func.count()).select_from(Outgoing)).scalar_one(),
    )


def _columns(present: Connection, table: type[Base]) -> list[Any]:
    """Return those of a table's columns that the present club's format has."""
    return [
        column
        for each in inspect(present).get_columns(table.__tablename__)
        if (column := table.__table__.c.get(each["name"])) is not None
    ]


def carry_over(action: Action, kept: Kept | None) -> None:
    """Give the restored club the present one's links and channels, and never its own."""
    action.connection.execute(delete(Link))
    # The backup's messages are old, and its URLs may have been removed since.
    had_channels = action.connection.scalar(select(Channel.id).limit(1))
    for table in (Outgoing, Channel, Announced):
        action.connection.execute(delete(table))
    if had_channels and not (kept and kept.channels):
        action.notices.append(
            Message(
                "The backup's channels were left out, because they may have been removed since.",
                Words("Add them again with {}.", Command("notify add URL")),
            )
        )
    if kept is None:
        action.notices.append(
            Message(
                "Everyone is signed out, because the backup may hold links that were revoked "
                "since.",
                Words("Give new ones with {}.", Command("player link")),
            )
        )
        return
    same = _same_players(action, kept)
    _carry_links(action, kept, same & {link.player_id for link in kept.links})
    _carry_channels(action, kept, same)
    if kept.is_members_only:
        action.journal.change(Club, [1], readers="members")
    if kept.address:
        action.connection.execute(delete(Site))
        action.connection.execute(insert(Site), {"address": kept.address})
    # An open page or a message may name a match or an entry that is gone. No other gets its number.
    own = dict(action.rows(select(Counter.name, Counter.last)))
    for name, last in kept.counters.items():
        if last > own.get(name, 0):
            action.journal.take(name, last - own.get(name, 0))


def _same_players(action: Action, kept: Kept) -> set[int]:
    active = read_names(action).keys() - read_retirements(action).keys()
    restored = _identities(action.connection, kept.holders.keys() & active)
    return {player for player, known in restored.items() if known.is_same(kept.holders[player])}


def _carry_channels(action: Action, kept: Kept, same: set[int]) -> None:
    for channel in kept.channels:
        if channel.player_id is None or channel.player_id in same:
            # One from a format without `public_only` gets the default, which limits it.
            action.connection.execute(insert(Channel), channel._asdict() | {"rests_until": None})
        else:
            action.notices.append(
                f"Removed channel {channel.id}, whose player the backup does not have as the same "
                "active player."
            )
    # This holds which reminders have gone out.
    for row in kept.announced:
        action.connection.execute(insert(Announced), row._asdict())
    if kept.unsent:
        action.notices.append(
            f"Dropped {counted(kept.unsent, 'unsent message')} about the club as it was."
        )


def _carry_links(action: Action, kept: Kept, same: set[int]) -> None:
    carried = [
        {column: value for column, value in link._asdict().items() if column != "name"}
        for link in kept.links
        if link.player_id is None or link.player_id in same
    ]
    if carried:
        action.connection.execute(insert(Link), carried)
        organisers = {link.get("organiser_name") for link in carried} - {None}
        whose = [counted(len(same), "player")] * bool(same) + sorted(map(str, organisers))
        action.notices.append(f"Carried over the sign-in links of {listed(whose)}.")
    if others := {link.name for link in kept.links if link.player_id not in {None, *same}}:
        action.notices.append(
            Message(
                f"Signed out {listed(sorted(others), most=10)}, whom the backup does not have "
                "as the same active player.",
                Words("Give new links with {}.", Command("player link NAME")),
            )
        )


def _identities(connection: Connection, players: Collection[int]) -> dict[int, _Identity]:
    names = defaultdict(set)
    for player, key in connection.execute(select(PlayerName.player_id, PlayerName.key)):
        names[player].add(key)
    added = (
        select(
            Change.first_id,
            Change.last_id,
            Entry.id,
            Entry.at,
            Entry.actor,
            Entry.summary,
        )
        .join(Entry)
        .where(Change.table_name == Player.__tablename__, Change.kind == "added")
        .order_by(Entry.id.desc())  # So the earliest stays, and not a redo.
    )
    origins = {
        player: tuple(entry)
        for first, last, *entry in connection.execute(added)
        for player in range(first, last + 1)
    }
    return {player: _Identity(origins.get(player), names[player]) for player in players}
