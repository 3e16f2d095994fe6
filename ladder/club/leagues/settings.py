"""A club's leagues and their settings."""

from dataclasses import asdict
from datetime import date
from importlib import resources
from typing import Any, NamedTuple, Unpack, get_args

from sqlalchemy import Connection, func, select

from ladder.club.competitions.front_pages import choose_front_page, front_page_of
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import parse_period
from ladder.club.core.session import Session
from ladder.club.core.view import League, read_leagues
from ladder.club.leagues.options import LeagueSettings
from ladder.club.leagues.points_schemes import check_scheme, follow_league, set_season_points
from ladder.club.leagues.rules import add_rule_change, rules_words
from ladder.club.leagues.seasons import find_span
from ladder.errors import LadderError
from ladder.formats.points import Scheme
from ladder.inputs import When, check_keywords
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.rating.rules import RuleOptions, Rules, applied
from ladder.scores.sports.catalogue import MODELS, lengths
from ladder.store import models
from ladder.store.conditions import with_status
from ladder.text import clean_name, counted, listed, name_key, number, quoted


class About(NamedTuple):
    """A club's name, and the league that is in view."""

    name: str
    is_sample: bool
    address: str | None
    league: League
    leagues: list[League]
    readers: models.Readers = "anyone"

    @property
    def title(self) -> str:
        return self.name if len(self.leagues) == 1 else f"{self.name}: {self.league.name}"


def about(club: Session) -> About:
    """Say which club and league this is."""
    with club.reading() as view:
        row = view.rows(select(models.Club))[0]
        address = view.connection.scalar(select(models.Site.address))
        every = read_leagues(view.connection)
        return About(row.name, row.is_sample, address, view.league, every, row.readers)


class Size(NamedTuple):
    """The highest numbers that a club has given out, and how many players it has."""

    matches: int
    entries: int
    players: int


def size(club: Session) -> Size:
    """Say how many matches and audit entries the club has ever had, and count its players."""
    with club.reading() as view:
        counters = dict(view.rows(select(models.Counter.name, models.Counter.last)))
        players = view.connection.execute(select(func.count(models.Player.id))).scalar_one()
    return Size(counters.get("matches", 0), counters["audit"], players)


def day(club: Session, when: When, *, since: When | None = None) -> date:
    """Return the day that `when` names in a report, or as the end of a period `since` a day."""
    with club.reading() as view:
        _, last = parse_period(view, since, when)
    assert last
    return last


def leagues(club: Session) -> list[League]:
    """List the club's leagues, with their settings."""
    return about(club).leagues


def add_league(
    club: Session,
    name: str,
    *,
    timezone: str | None = None,
    lowest_wins: bool = False,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[RuleOptions],
) -> Receipt:
    """Add a league of this `name` that shares the club's players."""
    rules = applied(options, Rules())
    with club.in_league(None).acting(
        "league add", {"reason": reason, "dry_run": dry_run}
    ) as action:
        action.league = new_league(name, timezone or action.league.timezone, options, lowest_wins)
        _check_free(action.connection, action.league)
        store_league(action, rules)
        return action.finish(f"Added the league {action.league.name}.", after=rules_words(rules))


def set_league(
    club: Session,
    *,
    reason: str | None = None,
    dry_run: bool = False,
    **settings: Unpack[LeagueSettings],
) -> Receipt:
    """Change a league's `name`, `timezone`, `sport` or `confirm_days`, or the `club_name`."""
    check_keywords(settings, LeagueSettings)
    given: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    club_name, season = given.pop("club_name", None), given.pop("season", None)
    front_page, readers = given.pop("front_page", None), given.pop("readers", None)
    _take_highest_wins(given)
    if not given and club_name is None and front_page is None and readers is None:
        raise LadderError(
            Words("Give at least one setting, such as {}.", Option("active", 90)), code="missing"
        )
    points = {name: given[name] for name in Scheme._fields if name in given}
    if season is not None and (not points or points != given or club_name or front_page or readers):
        options = map(Option, ("season", "win_points", "draw_points"))
        raise LadderError(
            Words("{} goes with {} or {}, and no other setting.", *options),
            code="conflicting_options",
        )
    with club.acting("league set", {"reason": reason, "dry_run": dry_run}) as action:
        old = action.league
        span = None if season is None else find_span(action, season)
        if span and span.id:
            return set_season_points(action, span, points)
        new = _checked(_with_settings(old, given))
        seasons = follow_league(action, new, points, every_season=span is not None)
        whole = action.rows(select(models.Club))[0]
        before = {**old._asdict(), "club_name": whole.name, "readers": whole.readers}
        after = {
            **new._asdict(),
            "readers": readers or whole.readers,
            "club_name": clean_name(before["club_name"] if club_name is None else club_name),
        }
        if front_page is not None:
            before["front_page"] = front_page_of(action) or "ratings"
            choose_front_page(action, front_page)
            after["front_page"] = front_page_of(action) or "ratings"
        changed = [field for field in before if before[field] != after[field]]
        changed = changed or list(points if seasons else ())
        if not changed:
            return action.unchanged(f"{old.name} already has these settings.")
        _save_league(action, old, new)
        if "lowest_wins" in changed:
            best = "lowest" if new.lowest_wins else "highest"
            action.notices.append(f"The {best} score now wins. Stored results keep their winners.")
        if "club_name" in changed:
            action.journal.change(models.Club, [1], name=after["club_name"])
        if "readers" in changed:
            _set_readers(action, readers)
        has_others = len(read_leagues(action.connection)) > 1
        summary = f"Changed the settings of {old.name if has_others else 'the club'}."
        return action.finish(summary, _words(before, changed), _words(after, changed))


def _save_league(action: Action, old: League, new: League) -> None:
    if new.name != old.name:
        _check_free(action.connection, new)
        action.journal.change(models.League, [old.id], key=name_key(new.name), name=new.name)
    if new != old:
        action.journal.change(models.League, [old.id], **new._asdict())
    if old.confirm_days and not new.confirm_days:
        waiting = select(func.count()).where(models.Match.league_id == old.id)
        count = action.connection.scalar(waiting.where(*with_status(["waiting"])))
        included = f" That includes the {counted(count, 'result')} now waiting." if count else ""
        action.notices.append(
            f"No result will wait, not even one with a very large score.{included}"
        )


def _with_settings(league: League, given: dict[str, Any]) -> League:
    if given.get("sport", league.sport) != league.sport:
        league = league._replace(best_of=None, to=None)  # Each sport has its own lengths.
    return league._replace(**given)


def _set_readers(action: Action, readers: str) -> None:
    if readers not in get_args(models.Readers):
        given = Option("readers"), quoted(readers)
        raise LadderError(
            Words("{} must be anyone or members, not {}.", *given), code="invalid_choice"
        )
    action.journal.change(models.Club, [1], readers=readers)
    if readers == "members":
        action.notices.append(
            "Only those with a link can now read the club. A static site that is already "
            "published stays up, and channels still get its news."
        )


def _take_highest_wins(given: dict[str, Any]) -> None:
    if given.pop("highest_wins", False):
        if given.get("lowest_wins"):
            both = Option("lowest_wins"), Option("highest_wins")
            raise LadderError(Words("Give {} or {}, not both.", *both), code="conflicting_options")
        given["lowest_wins"] = False


def new_league(name: str, timezone: str, options: RuleOptions, lowest_wins: bool) -> League:
    """Return a league with the usual settings, which is not stored yet."""
    league = League(
        name, timezone, 20, 0, None, 3.0, 1.0, confirm_days=3, id=0, lowest_wins=lowest_wins
    )
    if options.get("preset") == "chess":
        league = league._replace(win_points=1.0, draw_points=0.5, sport="chess")
    return _checked(league)


def _checked(league: League) -> League:
    limits.GAMES.check(Option("provisional"), league.provisional_below)
    limits.GAMES.check(Option("min_games"), league.min_games)
    limits.DAYS.check(Option("active"), league.active_days or 0)
    limits.DAYS.check(Option("confirm_days"), league.confirm_days)
    check_scheme(Scheme(league.win_points, league.draw_points))
    if league.sport not in get_args(models.Sport):
        sports = listed(get_args(models.Sport), "or")
        raise LadderError(
            Words("{} must be {}, not {}.", Option("sport"), sports, quoted(league.sport)),
            code="invalid_choice",
        )
    if league.sport in MODELS and league.lowest_wins:
        raise LadderError(
            f"In {league.sport} the higher score wins, so the lowest cannot.",
            code="conflicting_options",
        )
    if league.sport == "chess" and league.lowest_wins:
        raise LadderError(
            "In chess 1-0 is a win, so the lowest score cannot win there.",
            code="conflicting_options",
        )
    if league.players_are not in get_args(models.PlayersAre):
        given = Option("players_are"), quoted(league.players_are)
        raise LadderError(
            Words("{} must be players or teams, not {}.", *given), code="invalid_choice"
        )
    return league._replace(
        name=clean_name(league.name),
        timezone=_zone(league.timezone),
        active_days=league.active_days or None,
        **lengths(league.sport, league.best_of, league.to),
    )


def time_zones() -> list[str]:
    """List the names of the time zones."""
    # The tzdata package goes wherever ladder does, so a club that is handed over still opens.
    return resources.files("tzdata").joinpath("zones").read_text("ascii").split()


def _zone(name: str) -> str:
    for zone in time_zones():
        if zone.lower() == name.lower():
            return zone
    raise LadderError(
        f"There is no time zone {quoted(name)}.",
        Words("Give {} a name such as Europe/London.", Option("timezone")),
        code="invalid_choice",
        field="timezone",
    )


def _check_free(connection: Connection, league: League) -> None:
    for other in read_leagues(connection):
        if other.id != league.id and name_key(other.name) == name_key(league.name):
            raise LadderError(f"There is already a league {quoted(other.name)}.", code="name_taken")


def store_league(action: Action, rules: Rules) -> None:
    """Store the action's league, which is new, with its first rules."""
    settings = action.league._asdict()
    new_id = action.journal.add(models.League, **settings, key=name_key(action.league.name))
    action.league = action.league._replace(id=new_id)
    add_rule_change(action, 0, asdict(rules))


_CALLED = {"best_of": "games in a match", "to": "points in a game", "players_are": "tables say"}
"""The settings whose own names do not read well before a value."""


def _words(settings: dict[str, Any], fields: list[str]) -> str:
    values = {_CALLED.get(field, field.replace("_", " ")): settings[field] for field in fields}
    values |= {field: "on" if on else "off" for field, on in values.items() if isinstance(on, bool)}
    return ", ".join(
        f"{field} {number(value) if isinstance(value, float | int) else value or 'off'}"
        for field, value in values.items()
    )
