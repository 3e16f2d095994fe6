"""A club's leagues: adding and removing them, and their settings."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import date
from importlib import resources
from typing import NamedTuple, TypeVar, Unpack, get_args

from sqlalchemy import func, select

from ladder.club.competitions.naming import choose_front_page, read_front_page
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import parse_period
from ladder.club.core.session import Session
from ladder.club.core.view import League
from ladder.club.leagues.options import LeagueSettings
from ladder.club.leagues.rules import add_rule_change, rules_words
from ladder.club.leagues.seasons import (
    check_scheme,
    find_span,
    set_season_points,
    update_season_points,
)
from ladder.errors import LadderError
from ladder.formats.points import PointsScheme
from ladder.inputs import ActionOptions, When, check_keywords
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.rating.rule_kinds import one_of
from ladder.rating.rules import RuleOptions, Rules, apply_rule_options
from ladder.scores.sports.catalogue import MODELS, match_lengths
from ladder.store import models
from ladder.store.conditions import with_status
from ladder.store.models import Adjustment, Membership, RuleChange, Season, Start
from ladder.text import clean_name, counted, listed, name_key, number, quoted

_Fact = TypeVar("_Fact", Membership, RuleChange, Start, Adjustment, Season)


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
        query = select(models.Club.name, models.Club.is_sample, models.Club.readers)
        name, is_sample, readers = view.connection.execute(query).one()
        address = view.connection.scalar(select(models.Site.address))
        return About(name, is_sample, address, view.league, view.leagues(), readers)


class Size(NamedTuple):
    """The highest numbers that a club has given out, and how many players it has."""

    matches: int
    entries: int
    players: int


def size(club: Session) -> Size:
    """Say how many matches and audit entries the club has ever had, and count its players."""
    with club.reading() as view:
        counters = dict(view.rows(select(models.Counter.name, models.Counter.last)))
        count = select(func.count(models.Player.id)).where(~models.Player.is_squad)
        players = view.connection.execute(count).scalar_one()
    return Size(counters.get("matches", 0), counters["audit"], players)


def day(club: Session, when: When, *, since: When | None = None) -> date:
    """Return the day that `when` names in a report. With `since`, it is the end of that period."""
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
    rules = apply_rule_options(options, Rules())
    acting = ActionOptions(reason=reason, dry_run=dry_run)
    with club.in_league(None).acting("league add", acting) as action:
        action.league = new_league(name, timezone or action.league.timezone, options, lowest_wins)
        _check_name_is_free(action, action.league)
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
    given, season = _given_settings(settings), settings.get("season")
    pair = {"win_points": settings.get("win_points"), "draw_points": settings.get("draw_points")}
    points = {name: value for name, value in pair.items() if value is not None}
    if season is not None and points != given:
        options = map(Option, ("season", "win_points", "draw_points"))
        raise LadderError(
            Words("{} goes with {} or {}, and no other setting.", *options),
            code="conflicting_options",
        )
    with club.acting("league set", {"reason": reason, "dry_run": dry_run}) as action:
        span = None if season is None else find_span(action, season)
        if span and span.id:
            return set_season_points(action, span, points)
        old = action.league
        new = _checked(_with_settings(old, given))
        seasons_changed = bool(points) and update_season_points(
            action, PointsScheme(new.win_points, new.draw_points), every_season=span is not None
        )
        (stored,) = action.load(select(models.Club))
        club_name = settings.get("club_name")
        club_name = clean_name(stored.name if club_name is None else club_name)
        readers = settings.get("readers") or stored.readers
        before = {**old._asdict(), "club_name": stored.name, "readers": stored.readers}
        after = {**new._asdict(), "club_name": club_name, "readers": readers}
        if (front_page := settings.get("front_page")) is not None:
            before["front_page"] = read_front_page(action) or "ratings"
            choose_front_page(action, front_page)
            after["front_page"] = read_front_page(action) or "ratings"
        changed = [field for field in before if before[field] != after[field]]
        changed = changed or list(points if seasons_changed else ())
        if not changed:
            return action.unchanged(f"{old.name} already has these settings.")
        _save_league(action, old, new)
        if club_name != stored.name:
            action.journal.change(models.Club, [1], name=club_name)
        if readers != stored.readers:
            _set_readers(action, readers)
        has_others = len(action.leagues()) > 1
        summary = f"Changed the settings of {old.name if has_others else 'the club'}."
        return action.finish(summary, _in_words(before, changed), _in_words(after, changed))


def _given_settings(settings: LeagueSettings) -> dict[str, object]:
    """Return the settings that have a value, with `highest_wins` as `lowest_wins=False`."""
    given = {
        name: value
        for name, value in settings.items()
        if value is not None and name not in ("season", "highest_wins")
    }
    if settings.get("highest_wins"):
        if settings.get("lowest_wins"):
            both = Option("lowest_wins"), Option("highest_wins")
            raise LadderError(Words("Give {} or {}, not both.", *both), code="conflicting_options")
        given["lowest_wins"] = False
    if not given:
        raise LadderError(
            Words("Give at least one setting, such as {}.", Option("active", 90)), code="missing"
        )
    return given


def _save_league(action: Action, old: League, new: League) -> None:
    if new.name != old.name:
        _check_name_is_free(action, new)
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
    if new.lowest_wins != old.lowest_wins:
        best = "lowest" if new.lowest_wins else "highest"
        action.notices.append(f"The {best} score now wins. Stored results keep their winners.")


def _with_settings(league: League, given: Mapping[str, object]) -> League:
    if given.get("sport", league.sport) != league.sport:
        league = league._replace(best_of=None, to=None)  # Each sport has its own lengths.
    return League._make(given.get(name, value) for name, value in league._asdict().items())


def _set_readers(action: Action, readers: models.Readers) -> None:
    one_of(get_args(models.Readers), Option("readers"), readers)
    action.journal.change(models.Club, [1], readers=readers)
    if readers == "members":
        action.notices.append(
            "Only those with a link can now read the club. A static site that is already "
            "published stays up, and channels still get its news."
        )


def new_league(name: str, timezone: str, options: RuleOptions, lowest_wins: bool) -> League:
    """Return a league with the usual settings, which is not stored yet."""
    league = League(
        name, timezone, 20, 0, None, 3.0, 1.0, confirm_days=3, id=0, lowest_wins=lowest_wins
    )
    if options.get("preset") == "chess":
        league = league._replace(win_points=1.0, draw_points=0.5, sport="chess")
    return _checked(league)


def _checked(league: League) -> League:
    """Return a league with its name, time zone and lengths in their stored form, or refuse it."""
    limits.GAMES.check(Option("provisional"), league.provisional_below)
    limits.GAMES.check(Option("min_games"), league.min_games)
    limits.DAYS.check(Option("active"), league.active_days or 0)
    limits.DAYS.check(Option("confirm_days"), league.confirm_days)
    check_scheme(PointsScheme(league.win_points, league.draw_points))
    one_of(get_args(models.Sport), Option("sport"), league.sport)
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
    one_of(get_args(models.PlayersAre), Option("players_are"), league.players_are)
    name, timezone = clean_name(league.name), _find_time_zone(league.timezone)
    best_of, to = match_lengths(league.sport, league.best_of, league.to)
    active_days = league.active_days or None
    return league._replace(
        name=name, timezone=timezone, active_days=active_days, best_of=best_of, to=to
    )


def time_zones() -> list[str]:
    """List the names of the time zones."""
    # The tzdata package goes wherever ladder does, so a club that is handed over still opens.
    return resources.files("tzdata").joinpath("zones").read_text("ascii").split()


def _find_time_zone(name: str) -> str:
    for zone in time_zones():
        if zone.lower() == name.lower():
            return zone
    raise LadderError(
        f"There is no time zone {quoted(name)}.",
        Words("Give {} a name such as Europe/London.", Option("timezone")),
        code="invalid_choice",
        field="timezone",
    )


def _check_name_is_free(action: Action, league: League) -> None:
    for other in action.leagues():
        if other.id != league.id and name_key(other.name) == name_key(league.name):
            raise LadderError(f"There is already a league {quoted(other.name)}.", code="name_taken")


def store_league(action: Action, rules: Rules) -> None:
    """Store the action's league, which is new, with its first rules."""
    settings = action.league._asdict()
    new_id = action.journal.add(models.League, **settings, key=name_key(action.league.name))
    action.league = action.league._replace(id=new_id)
    add_rule_change(action, 0, asdict(rules))


_LABELS = {"best_of": "games in a match", "to": "points in a game", "players_are": "tables say"}
"""Labels for the settings whose own names do not read well before a value."""


def _in_words(settings: Mapping[str, object], fields: list[str]) -> str:
    values = {_LABELS.get(field, field.replace("_", " ")): settings[field] for field in fields}
    values |= {field: "on" if on else "off" for field, on in values.items() if isinstance(on, bool)}
    return ", ".join(
        f"{field} {number(value) if isinstance(value, float | int) else value or 'off'}"
        for field, value in values.items()
    )


def remove_league(club: Session, name: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Remove the league of this `name`, if it has no match or competition. Its players stay."""
    with club.in_league(name).acting("league remove", acting) as action:
        league, leagues = action.league, action.leagues()
        if len(leagues) == 1:
            raise LadderError(
                f"{league.name} is the club's only league, and a club needs one.",
                Words("To rename it, run {}.", Command("league set --name NAME")),
                code="in_use",
            )
        _check_unused(action)
        _remove_facts(action)
        action.journal.remove(models.League, [league.id])
        action.league = action.leagues()[0]
        if league == leagues[0]:
            action.notices.append(f"Commands that name no league now use {action.league.name}.")
        return action.finish(f"Removed the league {league.name}.")


def _check_unused(action: Action) -> None:
    counts = []
    for model, noun in ((models.Match, "match"), (models.Competition, "competition")):
        query = select(func.count()).where(model.league_id == action.league.id)
        if count := action.connection.scalar(query):
            counts.append(counted(count, noun))
    if counts:
        raise LadderError(
            f"{action.league.name} cannot be removed: it has {listed(counts)}, counting void ones.",
            Words(
                "To take back what was entered by mistake, find it with {}, and run {}.",
                Command("audit"),
                Command("undo ID"),
            ),
            code="in_use",
        )


def _remove_facts(action: Action) -> None:
    """Remove all that a league without matches can hold, with a notice of what might be missed."""
    members = _remove_rows(action, Membership)
    _remove_rows(action, RuleChange)
    starts = _remove_rows(action, Start)
    adjustments = _remove_rows(action, Adjustment)
    seasons = _remove_rows(action, Season)
    # An undo must not bring these back for a player who has since been merged.
    action.journal.use(models.Player, (row.player_id for row in members + starts + adjustments))
    counts = {
        "starting value": len(starts),
        "adjustment": sum(not adjustment.voided for adjustment in adjustments),
        "season": sum(not season.voided for season in seasons),
    }
    if lost := [counted(count, noun) for noun, count in counts.items() if count]:
        action.notices.append(f"With it went {listed(lost)}.")


def _remove_rows(action: Action, model: type[_Fact]) -> list[_Fact]:
    rows = action.load(select(model).where(model.league_id == action.league.id))
    action.journal.remove(model, (row.id for row in rows))
    return rows
