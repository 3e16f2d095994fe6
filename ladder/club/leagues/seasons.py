"""Seasons: starting and correcting them, the stretch that each covers, and its points."""

import datetime as dt
import shlex
from collections.abc import Mapping
from typing import NamedTuple, Unpack

from sqlalchemy import ColumnElement, func, select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for, when_text
from ladder.club.core.roster import current_lines, members_of, read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.errors import LadderError, NotFoundError
from ladder.formats.points import PointsScheme
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating import limits
from ladder.rating.moments import BEGINNING, Phase, Position, day_of
from ladder.rating.rule_kinds import fraction_text
from ladder.store.conditions import at_or_after, counted_in
from ladder.store.models import Event, History, Match, Season
from ladder.text import (
    alphabetical_key,
    clean_name,
    counted,
    find_named,
    listed,
    name_key,
    number,
    quoted,
)

ALL_SEASONS = "all"


class SeasonRow(NamedTuple):
    """A season, and how many matches count in it."""

    season: str
    first_day: dt.date
    last_day: dt.date | None
    """None for the latest season."""
    matches: int

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Season", "season", "name"),
            Column("From", "first_day", "day"),
            Column("To", "last_day", "day"),
            Column("Matches", "matches"),
        ]


class Span(NamedTuple):
    """A season, from its start until the next one's; or all of history, which has no id."""

    name: str = ALL_SEASONS
    start: Position = BEGINNING
    end: Position | None = None
    id: int = 0
    reset: bool = False
    points: tuple[float, float] | None = None
    """The season's own points for a win and a draw, or None while it follows the league's."""

    @property
    def first_moment(self) -> int:
        moment, _ = self.start
        return moment

    @property
    def last_day(self) -> dt.date | None:
        if self.end is None:
            return None
        moment, _ = self.end
        is_start_of_day = moment % 10 == Phase.SEASON
        return day_of(moment) - dt.timedelta(is_start_of_day)

    @property
    def words(self) -> str:
        reset = ", with ratings reset" if self.reset else ""
        return f"{self.name} from {when_text(self.first_moment)}{reset}"

    def is_over(self, view: View) -> bool:
        """Whether a later season has begun."""
        return self.end is not None and self.end < view.present

    def covers(self, table: type[Event | History]) -> list[ColumnElement[bool]]:
        """Return the conditions that keep a table of events within the span."""
        conditions = [at_or_after(table, self.start)]
        return [*conditions, ~at_or_after(table, self.end)] if self.end else conditions


def _read_spans(view: View) -> list[Span]:
    """Read the league's seasons, in order."""
    query = select(Season).where(Season.league_id == view.league.id, ~Season.voided)
    spans: list[Span] = []
    for season in view.load(query.order_by(Season.moment.desc(), Season.seq.desc())):
        start, end = (season.moment, season.seq), spans[0].start if spans else None
        win, draw = season.win_points, season.draw_points
        points = None if win is None or draw is None else (win, draw)
        spans.insert(0, Span(season.name, start, end, season.id, season.reset, points))
    return spans


def find_span(view: View, name: str) -> Span:
    """Return a season by name, or all of history for "all"."""
    if name == ALL_SEASONS:
        return Span()  # Most tables ask for this, and it needs no query.
    spans = _read_spans(view)
    if span := find_named(name, [*spans, Span()]):
        return span
    remedy: str = Words("{} starts one.", Command("season start NAME"))
    if spans:
        remedy = f"This league has {listed((span.name for span in reversed(spans)), most=5)}."
    raise NotFoundError(f"No season {quoted(name)}.", remedy)


def span_at(view: View, point: Position) -> Span:
    """Return the season under way at a point, or all of history if none had started."""
    return next((span for span in reversed(_read_spans(view)) if span.start < point), Span())


def seasons(club: Session) -> list[SeasonRow]:
    """List the league's seasons."""
    with club.reading() as view:
        count = select(func.count()).where(*counted_in(view.league.id))
        return [
            SeasonRow(
                span.name,
                day_of(span.first_moment),
                span.last_day,
                view.connection.execute(count.where(*span.covers(Match))).scalar_one(),
            )
            for span in _read_spans(view)
        ]


def current_season(club: Session) -> str | None:
    """Name the season that is under way."""
    with club.reading() as view:
        span = span_at(view, view.present)
    return span.name if span.id else None


def season_names(club: Session) -> list[str]:
    """Name the league's seasons, without counting their matches."""
    with club.reading() as view:
        return [span.name for span in _read_spans(view)]


def reset_seasons(club: Session) -> list[str]:
    """Name the league's seasons that everyone started afresh."""
    with club.reading() as view:
        return [span.name for span in _read_spans(view) if span.reset]


def start_season(
    club: Session,
    name: str,
    *,
    on: When | None = None,
    reset: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Start a season of this `name`, now or `on` a day. Ratings regress if the rules say so."""
    with club.acting("season start", acting) as action:
        name = clean_name(name)
        moment = moment_for(action, on, Phase.SEASON).moment
        point = add_season(action, name, moment, reset)
        rules, summary = action.rules(point), f"Season {name} starts on {when_text(moment)}."
        if reset:
            _notice_kept_ratings(action, point, rules.start)
            return action.finish(f"{summary} Ratings were reset to {number(rules.start)}.")
        target = number(rules.regress_target(action.rules(BEGINNING).start))
        receipt = action.finish(summary)
    if not any(move.is_of_rating for move in receipt.moves):
        remedy = Words(
            "To start everyone afresh, run {}.", Command(f"season edit {shlex.quote(name)} --reset")
        )
        outcome: str = Message("No rating moved.", "" if rules.regress else remedy)
    elif rules.regress == 1:
        outcome = f"Ratings were reset to {target}."
    else:
        outcome = f"Ratings moved {fraction_text(rules.regress)} of the way back to {target}."
    return receipt._replace(summary=Words("{} {}", receipt.summary, outcome))


def _notice_kept_ratings(action: Action, point: Position, start: float) -> None:
    """Name the players whom a reset leaves out: they were given a rating, and have not played."""
    members = members_of(action)
    lines, names = current_lines(action, members, point), read_names(action, members)
    not_played = [player for player in members if not lines[player].games]
    if kept := [names[player] for player in not_played if lines[player].rating != start]:
        who = listed(sorted(kept, key=alphabetical_key), most=10)
        action.notices.append(
            Message(
                f"Those who had not played keep the ratings that they were given: {who}.",
                Words("To change one, run {}.", Command("player adjust")),
            )
        )


def add_season(action: Action, name: str, moment: int, reset: bool = False) -> Position:
    """Store a season's start, and return its place in the order."""
    others = _read_spans(action)
    _check_name_is_free(others, name)
    _check_day_is_free(others, name, moment)
    seq = action.journal.take("seq")
    place = {"league_id": action.league.id, "moment": moment, "seq": seq}
    action.journal.add(Season, **place, name=name, key=name_key(name), voided=False, reset=reset)
    return moment, seq


def edit_season(
    club: Session,
    season: str,
    *,
    name: str | None = None,
    on: When | None = None,
    reset: bool | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Change a `season`'s `name`, the day that it starts `on`, or whether it has a `reset`."""
    if name is None and on is None and reset is None:
        options = map(Option, ("name", "on", "reset"))
        raise LadderError(Words("Say what to change, with {}, {} or {}.", *options), code="missing")
    with club.acting("season edit", acting) as action:
        span = _find_season(action, season)
        name = span.name if name is None else clean_name(name)
        moment = span.first_moment if on is None else moment_for(action, on, Phase.SEASON).moment
        reset = span.reset if reset is None else reset
        others = [other for other in _read_spans(action) if other != span]
        if name != span.name:
            _check_name_is_free(others, name)
            action.journal.change(Season, [span.id], rates=False, name=name, key=name_key(name))
        _check_day_is_free(others, name, moment)
        moves_ratings = on is not None or reset != span.reset
        action.journal.change(Season, [span.id], rates=moves_ratings, moment=moment, reset=reset)
        edited = Span(name, (moment, 0), reset=reset)
        return action.finish(f"Edited season {span.name}.", span.words, edited.words)


def void_season(club: Session, season: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back a `season`'s start, and its regression. Its matches join the season before."""
    with club.acting("season void", acting) as action:
        span = _find_season(action, season)
        action.journal.change(Season, [span.id], voided=True, key=None)
        return action.finish(f"Voided season {span.name}.", span.words, "void")


def _find_season(view: View, name: str) -> Span:
    span = find_span(view, name)
    if not span.id:
        raise LadderError(
            "Name one season.", Words("{} shows them.", Command("season list")), code="missing"
        )
    return span


def _check_name_is_free(others: list[Span], name: str) -> None:
    if name_key(name) == ALL_SEASONS:
        raise LadderError(
            f'"{ALL_SEASONS}" stands for all seasons. Choose another name.', code="bad_text"
        )
    for other in others:
        if name_key(other.name) == name_key(name):
            raise LadderError(
                f"There is already a season {quoted(other.name)}.",
                Words("{} moves it.", Command("season edit")),
                code="name_taken",
            )


def _check_day_is_free(others: list[Span], name: str, moment: int) -> None:
    for other in others:
        if other.first_moment == moment and moment % 10 == Phase.SEASON:
            raise LadderError(
                f"Season {other.name} already starts on {day_of(moment)}, "
                f"so {quoted(name)} cannot.",
                code="dates_out_of_order",
            )


def seasons_clash(view: View) -> bool:
    """Whether any league has two seasons that begin at the start of the same day."""
    query = select(Season.moment).where(~Season.voided, Season.moment % 10 == int(Phase.SEASON))
    return bool(view.rows(query.group_by(Season.league_id, Season.moment).having(func.count() > 1)))


def check_scheme(scheme: PointsScheme) -> None:
    """Refuse a win that is worth nothing, or a draw that is worth more."""
    limits.Range(0, limits.POINTS.high, above=True).check(Option("win_points"), scheme.win_points)
    limits.Range(0, scheme.win_points).check(Option("draw_points"), scheme.draw_points)


def scheme_words(scheme: PointsScheme) -> str:
    """Write a scheme as in "3 points for a win and 1 for a draw"."""
    win, draw = counted(scheme.win_points, "point"), number(scheme.draw_points)
    return f"{win} for a win and {draw} for a draw"


def scheme_of(view: View, span: Span) -> PointsScheme:
    """Return the points under which a season, or all of history, is ranked."""
    return PointsScheme(*span.points or (view.league.win_points, view.league.draw_points))


def set_season_points(action: Action, span: Span, points: Mapping[str, float]) -> Receipt:
    """Change the points of one season alone, and finish the action."""
    old = scheme_of(action, span)
    new = old._replace(**points)
    check_scheme(new)
    if new == old:
        return action.unchanged(f"Season {span.name} already gives {scheme_words(old)}.")
    _store_scheme(action, span, new)
    summary = f"Changed the points of season {span.name}."
    return action.finish(summary, scheme_words(old), scheme_words(new))


def update_season_points(action: Action, new: PointsScheme, *, every_season: bool) -> bool:
    """Have the unfinished seasons, or every season, follow the league's new points.

    A finished season otherwise keeps the points that it had. Return whether any season gave up
    points of its own.
    """
    kept, has_changed = [], False
    for span in _read_spans(action):
        old = scheme_of(action, span)
        if every_season or not span.is_over(action):
            if span.points:
                _store_scheme(action, span, None)
                has_changed = True
        elif old != new:
            kept.append(span.name)
            if not span.points:
                _store_scheme(action, span, old)
    if kept:
        names = listed(reversed(kept), most=3)
        one, every = Option("season", "NAME"), Option("season", "all")
        remedy = Words("To change those too, add {} or {}.", one, every)
        action.notices.append(Message(f"Finished seasons keep their points: {names}.", remedy))
    return has_changed


def _store_scheme(action: Action, span: Span, scheme: PointsScheme | None) -> None:
    win, draw = scheme or (None, None)
    action.journal.change(Season, [span.id], rates=False, win_points=win, draw_points=draw)
