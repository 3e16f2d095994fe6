"""From the names that people type to players, and back."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, func, or_, select

from ladder.club.core.idleness import lines_at
from ladder.club.core.view import View
from ladder.errors import LadderError, NotFoundError
from ladder.files.official_details import OfficialDetails
from ladder.files.sides import split_names
from ladder.inputs import Side
from ladder.messages import Command, Message, Words
from ladder.rating import limits
from ladder.rating.events import Sides
from ladder.rating.lines import Line
from ladder.rating.moments import Position, day_of, end_of, start_of
from ladder.rating.systems import system_for
from ladder.store.bulk import batched, tuples
from ladder.store.conditions import FEW, among, in_league, likely
from ladder.store.facts import read_starts
from ladder.store.models import (
    Adjustment,
    Competition,
    CompetitionStep,
    Membership,
    Player,
    PlayerName,
    Retirement,
    SquadMember,
    Standing,
    Start,
)
from ladder.text import clean_name, find_named, listed, name_key, printable, quoted

LIST_PLAYERS = Words("{} shows them all.", Command("player list"))


def read_names(view: View, players: Collection[int] | None = None) -> dict[int, str]:
    """Read the names of these players or squads, or of all players. Of very many, all are read."""
    query = select(Player.id, Player.name).where(Player.merged_into_id.is_(None))
    chosen = [~Player.is_squad] if players is None else among(Player.id, players)
    return dict(tuples(view.connection, query.where(*chosen)))


def read_players_called(view: View, names: Collection[str]) -> dict[int, str]:
    """Read the name of each player who now has exactly one of these names."""
    query = select(Player.id, Player.name).where(Player.merged_into_id.is_(None), ~Player.is_squad)
    # A driver refuses some control characters. No name holds one, so they may as well be escaped.
    batches = (query.where(Player.name.in_(batch)) for batch in batched(map(printable, names), FEW))
    return {player: name for batch in batches for player, name in view.rows(batch)}


def read_former_names(view: View, players: Collection[int] | None = None) -> dict[int, list[str]]:
    """Read the names that these players, or all players, no longer have. The oldest is first."""
    query = select(Player.id, PlayerName.name).join(PlayerName).order_by(PlayerName.id)
    query = query.where(PlayerName.name != Player.name, ~Player.is_squad)
    former: dict[int, list[str]] = {}
    for player, name in view.rows(query.where(*among(Player.id, players))):
        former.setdefault(player, []).append(name)
    return former


def read_squads(view: View) -> dict[int, str]:
    """Read the name of every squad."""
    return dict(view.rows(select(Player.id, Player.name).where(Player.is_squad)))


def read_squad_members(
    view: View, day: date, squads: Collection[int] = ()
) -> dict[int, list[SquadMember]]:
    """Read who is in these squads on a day, or in all. Those who have retired by then are not."""
    member, moment = SquadMember, start_of(day)
    query = select(member).where(
        *[member.squad_id.in_(squads)] * bool(squads),
        func.coalesce(member.since, 0) <= moment,
        member.until.is_(None) | (member.until > moment),
        member.player_id.not_in(
            select(Retirement.player_id).where(Retirement.since <= end_of(day))
        ),
    )
    members = defaultdict(list)
    for row in view.load(query.order_by(member.id)):
        members[row.squad_id].append(row)
    return members


def read_squads_of(view: View, player: int, day: date) -> list[SquadMember]:
    """Read a player's place in each squad that they are in on a day."""
    squads = view.connection.scalars(select(SquadMember.squad_id).filter_by(player_id=player)).all()
    rows = chain.from_iterable(read_squad_members(view, day, squads).values()) if squads else ()
    return [row for row in rows if row.player_id == player]


def read_merges(view: View) -> dict[int, int]:
    """Read whom each merged player became."""
    query = select(Player.id, Player.merged_into_id).where(Player.merged_into_id.is_not(None))
    return {player: kept for player, kept in tuples(view.connection, query) if kept}


def read_retirements(view: View) -> dict[int, date]:
    """Read the day on which each retired player left."""
    rows = view.rows(select(Retirement.player_id, Retirement.since))
    return {player: day_of(since) for player, since in rows}


def read_venue(view: View, player: int) -> str | None:
    """Read where a player or a team plays at home."""
    return view.connection.scalar(select(Player.venue).where(Player.id == player))


def read_official_details(
    view: View, players: Collection[int] | None = None
) -> dict[int, OfficialDetails]:
    """Read what a federation knows of these players, or of all who have not been merged away."""
    query = select(Player.id, *Player.columns(OfficialDetails._fields))
    chosen = [Player.merged_into_id.is_(None)] if players is None else among(Player.id, players)
    return {player: OfficialDetails(*own) for player, *own in view.rows(query.where(*chosen))}


def plays_in(view: View) -> ColumnElement[bool]:
    """The players who have a rating in the league, or have entered one of its competitions."""
    league = view.league.id
    own = select(Competition.id).filter_by(league_id=league, voided=False, is_draft=False)
    step = CompetitionStep
    # The sum keeps SQLite from looking each player up once in every competition.
    joins = select(step.id).where((step.competition_id + 0).in_(own), likely(step.kind == "join"))
    return or_(
        Player.id.in_(select(Standing.player_id).where(in_league(Standing, league))),
        joins.where(step.player_id == Player.id).exists(),
        joins.where(step.partner_id == Player.id).exists(),
    )


def belongs_to_league(view: View) -> ColumnElement[bool]:
    """The players who belong to the league, retired or not."""
    league = view.league.id
    ways_in = [
        select(Membership.player_id).where(Membership.league_id == league),
        select(Start.player_id).where(Start.league_id == league),
        select(Adjustment.player_id).where(Adjustment.league_id == league, ~Adjustment.voided),
    ]
    conditions = [plays_in(view), *(Player.id.in_(players) for players in ways_in)]
    if league == view.leagues()[0].id:
        conditions.append(Player.id.not_in(select(Membership.player_id)))
    return Player.merged_into_id.is_(None) & ~Player.is_squad & or_(*conditions)


def members_of(view: View) -> set[int]:
    """Return the players who belong to the league, and have not retired."""
    retired = {player for player, day in read_retirements(view).items() if day <= view.today}
    return set(view.connection.scalars(select(Player.id).where(belongs_to_league(view)))) - retired


def retired_words(name: str, since: object) -> str:
    """Say why a retired player cannot take part."""
    way_out = Words("To bring them back, run {}.", Command("player reinstate"))
    return Message(f"{name} retired on {since}.", way_out)


def starting_lines(
    view: View, players: Collection[int], point: Position | None = None
) -> dict[int, Line]:
    """Return the lines with which these players would start, today or at a point."""
    starts = read_starts(view.connection, view.league.id, *among(Start.player_id, players))
    system = system_for(view.rules(point))
    return {player: system.newcomer(starts.get(player)) for player in players}


def current_lines(
    view: View, players: Collection[int], point: Position | None = None
) -> dict[int, Line]:
    """Return where these players stand, now or at a point, whether they have played or not."""
    lines = lines_at(view, point, players)
    if newcomers := [player for player in players if player not in lines]:
        lines |= starting_lines(view, newcomers, point)
    return {player: lines[player] for player in players}


class NamedPlayer(NamedTuple):
    id: int
    name: str


class KnownName(NamedTuple):
    """A name that a player or a squad has or had."""

    id: int
    name: str
    player: NamedPlayer
    is_squad: bool


def known_name(view: View, name: str) -> KnownName | None:
    """Return the stored name that this one stands for, be it a present or a former one."""
    if name not in view.memo.names:
        view.memo.names[name] = _read_known_name(view, name)
    return view.memo.names[name]


def _read_known_name(view: View, name: str) -> KnownName | None:
    key = name_key(name)
    # Keys that 0.2.0 stored hold apostrophes as they were typed, and an undo can bring one back.
    pattern = re.sub(r"""['"\\]""", "%", key)
    fits = PlayerName.key == key if pattern == key else PlayerName.key.like(pattern)
    query = select(PlayerName.id, PlayerName.name, Player.id, Player.name, Player.is_squad)
    rows = tuples(view.connection, query.where(Player.id == PlayerName.player_id, fits))
    fitting = [
        KnownName(number, text, NamedPlayer(player, now), bool(is_squad))
        for number, text, player, now, is_squad in rows
    ]
    present = [known for known in fitting if known.name == known.player.name]
    return find_named(name, present) or find_named(name, fitting)


def player_by_any_name(view: View, name: str) -> NamedPlayer | None:
    """Return the id and present name of the player who has or had this name."""
    known = known_name(view, name)
    return known.player if known and not known.is_squad else None


def squad_by_any_name(view: View, name: str) -> NamedPlayer | None:
    """Return the id and present name of the squad that has or had this name."""
    known = known_name(view, name)
    return known.player if known and known.is_squad else None


def is_a_squad(name: str) -> LadderError:
    """Return the refusal of a squad's name where a player's is needed."""
    steps = Command("fixture score"), Command("squad edit")
    return NotFoundError(
        f"{quoted(name)} is a squad, and not a player.",
        Words("{} enters a squad's result, and {} changes the squad.", *steps),
        code="unknown_player",
    )


def with_present_names(view: View, text: str, players: Select[int]) -> str:
    """Return a stored sentence about these players, without any name that they no longer have."""
    query = select(PlayerName.name, Player.name).join_from(PlayerName, Player)
    present: dict[str, str] = dict(tuples(view.connection, query.where(Player.id.in_(players))))
    longest_first = "|".join(map(re.escape, sorted(present, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)({longest_first})(?!\w)", lambda name: present[name[0]], text)


def named_player(view: View, name: str, way_out: str = LIST_PLAYERS) -> NamedPlayer:
    """Return the player who now has this name, with the name as it is shown."""
    name = clean_name(name)
    key = name_key(name)
    if player := player_by_any_name(view, name):
        if name_key(player.name) == key:
            return player
        if view.is_for_organiser:
            raise NotFoundError(
                f"{quoted(name)} now goes by {quoted(player.name)}. Use that name.",
                code="unknown_player",
            )
    if squad := squad_by_any_name(view, name):
        raise is_a_squad(squad.name)
    names = {name_key(shown): shown for shown in read_names(view).values()}
    nearest = [other for other in names if other.startswith(key) or key in other.split()][:3]
    nearest = nearest or difflib.get_close_matches(key, names)
    guess = f" Did you mean {listed((quoted(names[other]) for other in nearest), 'or')}?"
    problem = f"No {view.league.terms.player} {quoted(name)}."
    raise NotFoundError(problem + (guess if nearest else ""), way_out, code="unknown_player")


def find_player(view: View, name: str, way_out: str = LIST_PLAYERS) -> int:
    """Return the id of the player who now has this name."""
    return named_player(view, name, way_out).id


def split_sides(view: View, sides: Iterable[Side]) -> tuple[list[list[str]], tuple[int, ...]]:
    """Return the names on each side, and the places in which the sides were listed."""

    def is_player(name: str) -> bool:
        return player_by_any_name(view, name) is not None

    names: list[list[str]] = []
    places: list[int] = []
    for side in sides:
        if isinstance(side, str):
            # A name that holds "=" may be one of a team.
            is_tie = "=" in side and not all(map(is_player, split_names(side, "+", is_player)))
            tied = split_names(side, "=", is_player) if is_tie else [side]
            teams = [split_names(team, "+", is_player) for team in tied]
        else:
            teams = [list(side)]
        places += [len(names) + 1] * len(teams)
        names += teams
    return names, tuple(places)


def check_sides(sides: Sequence[Sequence[str]]) -> None:
    """Refuse a line-up that cannot be a match."""
    if len(sides) < 2 or not all(sides):
        raise LadderError("A match needs two sides or more, each with a player.", code="bad_sides")
    names = [clean_name(name) for side in sides for name in side]
    limits.PLAYERS_IN_A_MATCH.check("The number of players in a match", len(names))
    keys = [name_key(name) for name in names]
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise LadderError(
                f"{quoted(name)} is named twice. Nobody can play themselves.", code="repeated"
            )


def find_sides(view: View, sides: Iterable[Iterable[str]], way_out: str = LIST_PLAYERS) -> Sides:
    """Return the ids of the players on each side."""
    return tuple(tuple(find_player(view, name, way_out) for name in side) for side in sides)


def home_side(view: View, sides: Sides, name: str) -> int:
    """Return the index of the side that a name, or a team's names, stand for."""
    (hosts, *_), _ = split_sides(view, [name])
    player = find_player(view, hosts[0])
    for index, side in enumerate(sides):
        if player in side:
            return index
    venue = "have White" if view.league.terms.is_chess else "be at home"
    raise LadderError(f"{quoted(name)} is not in this match, so cannot {venue}.", code="not_a_side")
