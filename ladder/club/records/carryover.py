"""What a restore keeps from the club that it replaces: links, accounts, channels, bots and numbers.

That club may have an older format, which lacks some tables and columns. So its rows are read as
dictionaries of the columns that it has, and not as models.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, inspect, select, update

from ladder.club.access.accounts import invite, invited_addresses
from ladder.club.access.links import shut_out_old_addresses
from ladder.club.core.action import Action
from ladder.club.core.roster import player_by_any_name, read_names, read_retirements
from ladder.club.core.session import Visitor
from ladder.club.imports.forgotten_names import name_hash
from ladder.messages import Command, Message, Words
from ladder.store.models import (
    Account,
    Announced,
    Applicant,
    Base,
    Bot,
    BotChannel,
    Change,
    Channel,
    Club,
    Counter,
    Entry,
    ForgottenName,
    Invitation,
    League,
    Link,
    MailedLink,
    Outgoing,
    Player,
    PlayerName,
    Site,
)
from ladder.text import counted, find_named, listed

_Row = dict[str, object]


class _Identity(NamedTuple):
    """What tells apart two clubs' players of the same id. It survives a rename or a merge."""

    added_by: tuple[object, ...] | None
    """The audit entry that added them, without its words, which forgetting someone rewrites."""
    names: set[str]

    def is_same(self, other: "_Identity") -> bool:
        # A name alone is no proof: two clubs, or two restores of one, can each add a Sam.
        shares_origin = self.added_by is not None and self.added_by == other.added_by
        return shares_origin and not self.names.isdisjoint(other.names)


class Carryover(NamedTuple):
    """All that is read from the old club."""

    counters: dict[str, int]
    identities: dict[int, _Identity]
    links: list[_Row]
    link_holders: dict[int, str]
    """The name of each player who has a link."""
    address: str | None = None
    is_members_only: bool = False
    channels: Sequence[_Row] = ()
    announced: Sequence[_Row] = ()
    """Which reminders have gone out."""
    unsent: int = 0
    accounts: Sequence[_Row] | None = None
    """None if its format has none."""
    invitations: Sequence[_Row] = ()
    addresses: Mapping[int, str] = {}
    forgotten: Collection[str] = ()
    """The hashes of the names of those who were forgotten."""
    bots: Sequence[_Row] = ()
    bot_channels: Sequence[tuple[str, str, str]] = ()
    """Each has its id, its service and the name of its league."""


def read_carryover(old: Connection) -> Carryover:
    """Read what a restore keeps, from a club of any format."""
    counters = dict(old.execute(select(Counter.name, Counter.last)).all())
    if not inspect(old).has_table(Link.__tablename__):
        return Carryover(counters, {}, [], {})
    carryover = Carryover(
        counters,
        _read_identities(old),
        _read_rows(old, Link),
        link_holders=dict(old.execute(select(Player.id, Player.name).join(Link)).all()),
        address=old.scalar(select(Site.address)),
        is_members_only=any(club.get("readers") == "members" for club in _read_rows(old, Club)),
    )
    if inspect(old).has_table(Account.__tablename__):
        carryover = carryover._replace(
            accounts=_read_rows(old, Account),
            invitations=_read_rows(old, Invitation),
            addresses=invited_addresses(old),
            forgotten=set(old.scalars(select(ForgottenName.name_hash))),
        )
    if inspect(old).has_table(Bot.__tablename__):
        with_league = select(BotChannel.channel, BotChannel.service, League.name).join(League)
        carryover = carryover._replace(
            bots=_read_rows(old, Bot), bot_channels=old.execute(with_league).all()
        )
    if inspect(old).has_table(Channel.__tablename__) and (channels := _read_rows(old, Channel)):
        unsent = old.execute(select(func.count()).select_from(Outgoing)).scalar_one()
        announced = _read_rows(old, Announced)
        return carryover._replace(channels=channels, announced=announced, unsent=unsent)
    return carryover


def _read_rows(old: Connection, model: type[Base]) -> list[_Row]:
    stored = {column["name"] for column in inspect(old).get_columns(model.__tablename__)}
    columns = [column for column in model.__table__.c if column.name in stored]
    return [row._asdict() for row in old.execute(select(*columns))]


def carry_over(action: Action, carryover: Carryover | None, uploader: Visitor | None) -> None:
    """Give the restored club the old club's links and channels, and drop those of the backup."""
    _drop_ways_in(action, has_channels=bool(carryover and carryover.channels))
    _replace_bots(action, carryover)
    if carryover:
        _carry(action, carryover, uploader)
    elif not uploader:
        problem = (
            "Everyone is signed out, because the backup may hold links that were revoked since."
        )
        action.notices.append(
            Message(problem, Words("Give new ones with {}.", Command("player link")))
        )
    if uploader:
        _keep_signed_in(action, uploader)


def _keep_signed_in(action: Action, uploader: Visitor) -> None:
    """Keep an uploader's browser an organiser's: as the backup's player of their name, if any."""
    if action.rows(select(Link.organiser).filter_by(token_hash=uploader.device_hash)):
        return
    player = player_by_any_name(action, uploader.name)
    row: _Row = {"token_hash": uploader.device_hash, "organiser": True, "made_at": action.seconds}
    if player and player.id not in read_retirements(action):
        invite(action, player.id)
        row["player_id"] = player.id
    else:
        row["organiser_name"] = uploader.name
        action.notices.append(f"The club has no player called {uploader.name}, so you do not play.")
    action.connection.execute(insert(Link), row | {"device": "The browser that sent the backup"})
    action.notices.append(
        "You are signed in only in this browser. Give yourself a new link, and the members theirs."
    )


def _drop_ways_in(action: Action, has_channels: bool) -> None:
    for ways_in in (Link, MailedLink, Invitation, Applicant):
        action.connection.execute(delete(ways_in))
    action.connection.execute(update(Account).values(secret=None, new_email=None))
    # The backup's messages are old, and its URLs may have been removed since.
    had_channels = action.connection.scalar(select(Channel.id).limit(1))
    for model in (Outgoing, Channel, Announced):
        action.connection.execute(delete(model))
    if had_channels and not has_channels:
        action.notices.append(
            Message(
                "The backup's channels were left out, because they may have been removed since.",
                Words("Add them again with {}.", Command("notify add URL")),
            )
        )


def _replace_bots(action: Action, carryover: Carryover | None) -> None:
    """Drop the backup's bots, whose tokens a running club may be using, and keep the old club's."""
    had_bots = action.connection.execute(delete(Bot)).rowcount
    if not (carryover and carryover.bots):
        if had_bots:
            problem = "The backup's bots were left out, because they may have been removed since."
            action.notices.append(
                Message(problem, Words("Add them again with {}.", Command("chat add")))
            )
        return
    action.connection.execute(insert(Bot), carryover.bots)
    for channel, service, name in carryover.bot_channels:
        if league := find_named(name, action.leagues()):
            row = {"channel": channel, "service": service, "league_id": league.id}
            action.connection.execute(insert(BotChannel), row)
        else:
            action.notices.append(
                f"The bot no longer answers in channel {channel}: the backup has no league {name}."
            )


def _carry(action: Action, carryover: Carryover, uploader: Visitor | None) -> None:
    same = _same_players(action, carryover)
    _carry_links(action, carryover, same, uploader and uploader.id)
    _carry_accounts(action, carryover, same)
    shut_out_old_addresses(action, carryover.addresses)
    _warn_of_forgotten(action, carryover.forgotten)
    _carry_channels(action, carryover, same)
    if carryover.is_members_only:
        action.journal.change(Club, [1], readers="members")
    if carryover.address:
        action.connection.execute(delete(Site))
        action.connection.execute(insert(Site), {"address": carryover.address})
    # An open page or a message may name a match or an entry that is gone, so no number is reused.
    restored = dict(action.rows(select(Counter.name, Counter.last)))
    for name, last in carryover.counters.items():
        if last > restored.get(name, 0):
            action.journal.take(name, last - restored.get(name, 0))


def _same_players(action: Action, carryover: Carryover) -> set[int]:
    """Return the ids of the backup's active players who are the same people in the old club."""
    active = read_names(action).keys() - read_retirements(action).keys()
    old, restored = carryover.identities, _read_identities(action.connection)
    in_both = active & old.keys() & restored.keys()
    return {player for player in in_both if restored[player].is_same(old[player])}


def _carry_accounts(action: Action, carryover: Carryover, same: set[int]) -> None:
    """Keep what members have chosen since the backup, so that none is shown or mailed again."""
    for account in carryover.accounts or ():
        if account["player_id"] in same:
            action.connection.execute(delete(Account).filter_by(player_id=account["player_id"]))
            action.connection.execute(insert(Account), account)
    for player in same & carryover.link_holders.keys() if carryover.accounts is None else ():
        invite(action, player)
    for invitation in carryover.invitations:
        action.connection.execute(insert(Invitation), invitation)


def _warn_of_forgotten(action: Action, hashes: Collection[str]) -> None:
    names = read_names(action).values() if hashes else ()
    if back := sorted(name for name in names if name_hash(name) in hashes):
        problem = f"The backup holds {listed(back, most=10)}, whom the club had forgotten."
        again = Words("To erase them again, run {}.", Command("player forget"))
        action.notices.append(Message(problem, again))


def _carry_channels(action: Action, carryover: Carryover, same: set[int]) -> None:
    for channel in carryover.channels:
        if channel["player_id"] is None or channel["player_id"] in same:
            # A channel from a format without `public_only` gets the default, which limits it.
            action.connection.execute(insert(Channel), channel | {"rests_until": None})
        else:
            action.notices.append(
                f"Removed channel {channel['id']}, whose player the backup does not have as the "
                "same active player."
            )
    for row in carryover.announced:
        action.connection.execute(insert(Announced), row)
    if carryover.unsent:
        action.notices.append(
            f"Dropped {counted(carryover.unsent, 'unsent message')} about the club as it was."
        )


def _carry_links(
    action: Action, carryover: Carryover, same: set[int], stays_in: int | None
) -> None:
    holders, kept = carryover.link_holders, {None, *same}
    if links := [link for link in carryover.links if link["player_id"] in kept]:
        action.connection.execute(insert(Link), links)
        players = len(same & holders.keys())
        organisers = {link.get("organiser_name") for link in links} - {None}
        whose = [counted(players, "player")] * bool(players) + sorted(map(str, organisers))
        action.notices.append(f"Carried over the sign-in links of {listed(whose)}.")
    if signed_out := {holders[player] for player in holders.keys() - same - {stays_in}}:
        action.notices.append(
            Message(
                f"Signed out {listed(sorted(signed_out), most=10)}, whom the backup does not have "
                "as the same active player.",
                Words("Give new links with {}.", Command("player link NAME")),
            )
        )


def _read_identities(connection: Connection) -> dict[int, _Identity]:
    names = defaultdict(set)
    for player, key in connection.execute(select(PlayerName.player_id, PlayerName.key)):
        names[player].add(key)
    additions = (
        select(Change.first_id, Change.last_id, Entry.id, Entry.at, Entry.action)
        .join(Entry)
        .where(Change.table_name == Player.__tablename__, Change.kind == "added")
        .order_by(Entry.id.desc())  # The earliest entry is read last, and so wins over a redo.
    )
    added_by = {
        player: tuple(entry)
        for first, last, *entry in connection.execute(additions)
        for player in range(first, last + 1)
    }
    return {player: _Identity(added_by.get(player), keys) for player, keys in names.items()}
