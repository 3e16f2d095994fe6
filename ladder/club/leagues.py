"""Founding a club, and adding and setting up its leagues."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any, NamedTuple, Unpack
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, insert, select

from ladder.club.action import Acting, Action, Receipt
from ladder.club.desk import Desk, Target
from ladder.club.rulebook import add_rule_change, rules_words
from ladder.club.view import League, read_leagues
from ladder.errors import LadderError
from ladder.rating import limits
from ladder.rating.rules import RuleOptions, Rules, checked
from ladder.store import models
from ladder.store.database import Database
from ladder.store.schema import OccupiedError, creating
from ladder.text import clean_name, clean_note, name_key, number, quoted

FIRST_LEAGUE = "main"


class About(NamedTuple):
    """A club's name, and the league that is in view."""

    name: str
    is_sample: bool
    address: str | None
    league: League
    leagues: list[League]

    @property
    def title(self) -> str:
        return self.name if len(self.leagues) == 1 else f"{self.name}: {self.league.name}"


def about(club: Desk) -> About:
    """Say which club and league this is."""
    with club.reading() as view:
        row = view.rows(select(models.Club))[0]
        address = view.connection.scalar(select(models.Site.address))
        return About(row.name, row.is_sample, address, view.league, read_leagues(view.connection))


def size(club: Desk) -> tuple[int, int]:
    """Return how many matches the club has ever had, and the number of its latest audit entry."""
    with club.reading() as view:
        counters = dict(view.rows(select(models.Counter.name, models.Counter.last)))
    return counters.get("matches", 0), counters["audit"]


def leagues(club: Desk) -> list[League]:
    """List the club's leagues, with their settings."""
    return about(club).leagues


def found_club(
    club: Desk,
    name: str | None,
    timezone: str | None,
    options: RuleOptions,
    acting: Acting,
    sample: bool = False,
) -> Receipt:
    """Create a club where there is nothing yet."""
    name = clean_name("Ladder" if name is None else name)
    rules = Rules().changed(checked(options))
    league = _new_league(club.league_name or FIRST_LEAGUE, timezone or _local_zone(), options)
    reason, dry_run = clean_note(acting.get("reason"), "reason"), acting.get("dry_run", False)
    try:
        with creating(club.database) as connection:
            connection.execute(insert(models.Club), {"id": 1, "name": name, "is_sample": sample})
            action = Action(connection, league, club.clock(), "init", club.actor, reason, dry_run)
            _store(action, rules)
            summary = f"Created {name}, in the time zone {league.timezone}."
            receipt = action.finish(summary, after=rules_words(rules))
            if not dry_run:
                connection.commit()
    except OccupiedError as error:
        advice = "It was left as it is. To start another club, name a new file with --db."
        if is_sample(club.database):
            advice = "It is the sample club. Delete it, or name a new file with --db."
        raise OccupiedError(f"{error} {advice}") from None
    return receipt


def init(
    db: Target,
    league: str | None,
    name: str | None,
    timezone: str | None,
    options: RuleOptions,
    acting: Acting,
) -> Receipt:
    """Create a club as `ladder init` does, which may be as a dry run."""
    return found_club(Desk(Database(db), league), name, timezone, options, acting)


def is_sample(database: Database) -> bool:
    """Tell the sample club without opening the database, which would upgrade an older one."""
    try:
        with database.reading() as connection:
            return bool(connection.scalar(select(models.Club.is_sample)))
    except LadderError:
        return False


def add_league(
    club: Desk,
    name: str,
    *,
    timezone: str | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[RuleOptions],
) -> Receipt:
    """Add a league that shares the club's players, and has its own rules and ratings."""
    rules = Rules().changed(checked(options))
    with club.in_league(None).acting(
        "league add", {"reason": reason, "dry_run": dry_run}
    ) as action:
        action.league = _new_league(name, timezone or action.league.timezone, options)
        _check_free(action.connection, action.league)
        _store(action, rules)
        return action.finish(f"Added the league {action.league.name}.", after=rules_words(rules))


def set_league(
    club: Desk,
    *,
    name: str | None = None,
    club_name: str | None = None,
    timezone: str | None = None,
    provisional_below: int | None = None,
    min_games: int | None = None,
    active_days: int | None = None,
    win_points: float | None = None,
    draw_points: float | None = None,
    confirm_days: int | None = None,
    **acting: Unpack[Acting],
) -> Receipt:
    """Change a league's settings. An `active_days` of 0 shows everyone again."""
    values = name, timezone, provisional_below, min_games, active_days, win_points, draw_points
    pairs = zip(League._fields, (*values, confirm_days), strict=False)
    given: dict[str, Any] = {field: value for field, value in pairs if value is not None}
    if not given and club_name is None:
        raise LadderError("Give at least one setting, such as --active 90.")
    with club.acting("league set", acting) as action:
        old = action.league
        new = _checked(old._replace(**given))
        before = {**old._asdict(), "club_name": action.rows(select(models.Club))[0].name}
        after = {
            **new._asdict(),
            "club_name": clean_name(before["club_name"] if club_name is None else club_name),
        }
        changed = [field for field in before if before[field] != after[field]]
        if not changed:
            return action.unchanged(f"{old.name} already has these settings.")
        if new != old:
            _check_free(action.connection, new)
            action.journal.change(models.League, [old.id], key=name_key(new.name), **new._asdict())
        if "club_name" in changed:
            action.journal.change(models.Club, [1], name=after["club_name"])
        summary = f"Changed the settings of {old.name}."
        return action.finish(summary, _words(before, changed), _words(after, changed))


def _new_league(name: str, timezone: str, options: RuleOptions) -> League:
    win, draw = (1.0, 0.5) if options.get("preset") == "chess" else (3.0, 1.0)
    return _checked(League(name, timezone, 20, 0, None, win, draw, confirm_days=3, id=0))


def _checked(league: League) -> League:
    limits.GAMES.check("--provisional", league.provisional_below)
    limits.GAMES.check("--min-games", league.min_games)
    limits.DAYS.check("--active", league.active_days or 0)
    limits.DAYS.check("--confirm-days", league.confirm_days)
    limits.Range(0, limits.POINTS.high, above=True).check("--win-points", league.win_points)
    limits.Range(0, league.win_points).check("--draw-points", league.draw_points)
    return league._replace(
        name=clean_name(league.name),
        timezone=_zone(league.timezone),
        active_days=league.active_days or None,
    )


def _zone(name: str) -> str:
    # "localtime" would follow whichever computer opens the club.
    with suppress(LookupError, ValueError, OSError):
        if name != "localtime":
            return ZoneInfo(name).key
    raise LadderError(
        f"There is no time zone {quoted(name)}. Give --timezone a name such as Europe/London."
    )


def _local_zone() -> str:
    import tzlocal

    try:
        return tzlocal.get_localzone_name() or "UTC"
    except LookupError:
        raise LadderError(
            "Cannot tell this computer's time zone. Give one, as in --timezone Europe/London."
        ) from None


def _check_free(connection: Connection, league: League) -> None:
    for other in read_leagues(connection):
        if other.id != league.id and name_key(other.name) == name_key(league.name):
            raise LadderError(f"There is already a league {quoted(other.name)}.")


def _store(action: Action, rules: Rules) -> None:
    settings = action.league._asdict()
    new_id = action.journal.add(models.League, **settings, key=name_key(action.league.name))
    action.league = action.league._replace(id=new_id)
    add_rule_change(action, 0, asdict(rules))


def _words(settings: dict[str, Any], fields: list[str]) -> str:
    values = {field.replace("_", " "): settings[field] for field in fields}
    return ", ".join(
        f"{field} {number(value) if isinstance(value, float | int) else value or 'off'}"
        for field, value in values.items()
    )
