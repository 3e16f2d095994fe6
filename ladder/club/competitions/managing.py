"""Starting, changing, closing and listing competitions."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Unpack, get_args

from ladder.club.competitions.entrants import check_may_enter
from ladder.club.competitions.finding import (
    EntrantNames,
    entrant_ratings,
    find_competition,
    ladder_now,
    own_competitions,
    typed_entrant,
)
from ladder.club.competitions.ladders.options import LadderOptions, given_options, rule_sentences
from ladder.club.competitions.steps import add_step, closing_moment, open_ladder
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import check_has_come, moment_for, parse_day
from ladder.club.core.roster import Side, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.competition.facts import Entrant, Kind
from ladder.competition.positions import LadderRules
from ladder.errors import LadderError
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Option, Words
from ladder.rating.moments import Phase, day_of
from ladder.store.competitions import read_competitions
from ladder.store.models import Competition
from ladder.text import clean_name, counted, name_key, numbered, quoted

Order = Literal["rating", "given"]
RATINGS = ("ratings", "rating")
"""What names the table by rating, where a competition's name could stand."""


class CompetitionRow(NamedTuple):
    """A competition, with the rules that are now in force."""

    competition: str
    kind: Kind
    started: dt.date
    closed: dt.date | None
    entrants: int
    is_front_page: bool
    reach: int
    movement: str
    reply_days: int
    play_days: int
    rematch_days: int
    idle_days: int
    idle_drop: int

    @property
    def sentences(self) -> list[str]:
        """Its rules, as its players would be told."""
        return rule_sentences(LadderRules(*(getattr(self, name) for name in LadderRules._fields)))

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Competition", "competition", "name"),
            Column("Kind", "kind", "text"),
            Column("Entrants", "entrants"),
            Column("Started", "started", "day"),
            Column("Closed", "closed", "day"),
            Column("Front page", lambda row: "yes" if row.is_front_page else None, "text"),
        ]


def competitions(club: Session) -> list[CompetitionRow]:
    """List the league's competitions, oldest first."""
    with club.reading() as view:
        return [_row(view, each) for each in own_competitions(view)]


def competition(club: Session, name: str | None = None) -> CompetitionRow:
    """Describe the competition of this `name`, or the league's only one."""
    with club.reading() as view:
        return _row(view, find_competition(view, name))


def _row(view: View, found: Any) -> CompetitionRow:
    ladder, closed = ladder_now(view, found), closing_moment(view, found)
    days = day_of(found.moment), day_of(closed) if closed else None
    return CompetitionRow(
        found.name,
        found.kind,
        *days,
        len(ladder.order),
        found.is_front_page,
        **ladder.rules._asdict(),
    )


def add_competition(
    club: Session,
    name: str,
    *sides: Side,
    kind: Kind,
    order: Order = "rating",
    on: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[LadderOptions],
) -> Receipt:
    """Start a competition of this `name` and `kind`, today or `on` a day.

    Its entrants are the `sides`, or all who have not retired, in `order` of rating or as given. A
    challenge ladder takes `reach`, `movement`, `reply_days`, `play_days`, `rematch_days`,
    `idle_days` and `idle_drop`.
    """
    if kind not in get_args(Kind):
        raise LadderError(Words("{} must be challenge, not {}.", Option("kind"), quoted(kind)))
    if order not in get_args(Order):
        raise LadderError(
            Words("{} must be rating or given, not {}.", Option("order"), quoted(order))
        )
    rules = LadderRules()._replace(**given_options(options, LadderRules()))
    with club.acting("competition add", {"reason": reason, "dry_run": dry_run}) as action:
        name = _free_name(action, name)
        day = action.today if on is None else parse_day(action, on)
        check_has_come(day, action.today)
        moment = moment_for(action, day, Phase.SEASON).moment
        entrants = _entrants(action, sides)
        if order == "rating":
            ratings = entrant_ratings(
                action, entrants, None if day == action.today else (moment, 0)
            )
            entrants.sort(key=lambda entrant: -ratings[entrant])
        place = {"league_id": action.league.id, "moment": moment, "seq": action.journal.take("seq")}
        named = {"name": name, "key": name_key(name), "kind": kind}
        action.journal.add(Competition, **place, **named, voided=False, is_front_page=False)
        added = find_competition(action, name)
        add_step(action, added, moment, "rules", options=rules._asdict())
        for entrant in entrants:
            add_step(action, added, moment, "join", entrant)
        size = counted(len(entrants), "pair" if len(entrants[0]) > 1 else "player")
        summary = f"Started the challenge ladder {name} on {day}, with {size}."
        return action.finish(summary, after=" ".join(rule_sentences(rules)))


def _entrants(action: Action, sides: Sequence[Side]) -> list[Entrant]:
    if sides:
        entrants = [typed_entrant(action, side) for side in sides]
    else:
        names, retired = read_names(action), read_retirements(action)
        entrants = [(player,) for player in sorted(names) if player not in retired]
    check_may_enter(action, entrants)
    if len(entrants) < 2:
        raise LadderError(
            f"A ladder needs two entrants or more, and this one has {len(entrants)}.",
            "Name more." if sides else Words("Add players first, with {}.", Command("player add")),
        )
    return entrants


def _free_name(view: View, name: str, owner: int | None = None) -> str:
    name = clean_name(name)
    if name_key(name) in RATINGS:
        raise LadderError(f"{quoted(name)} stands for the table by rating. Choose another name.")
    for other in own_competitions(view):
        if other.key == name_key(name) and other.id != owner:
            raise LadderError(
                f"There is already a competition {quoted(other.name)}. Choose another name."
            )
    return name


def set_competition(
    club: Session,
    competition: str,
    *,
    name: str | None = None,
    on: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[LadderOptions],
) -> Receipt:
    """Give a `competition` a new `name`, or change its rules from now or `on` a day.

    The rules are `reach`, `movement`, `reply_days`, `play_days`, `rematch_days`, `idle_days` and
    `idle_drop`. Challenges that have been issued keep their deadlines.
    """
    has_rules = any(value is not None for value in options.values())
    if name is None and not has_rules:
        raise LadderError(Words("Give at least one setting, such as {}.", Option("reach", 3)))
    with club.acting("competition set", {"reason": reason, "dry_run": dry_run}) as action:
        found = find_competition(action, competition)
        before, after = [], []
        if name is not None and (name := _free_name(action, name, found.id)) != found.name:
            action.journal.change(
                Competition, [found.id], rates=False, name=name, key=name_key(name)
            )
            before, after = [f"It is called {found.name}."], [f"It is called {name}."]
        if has_rules:
            moment, ladder = open_ladder(action, found, on)
            given = given_options(options, ladder.rules)
            if (rules := ladder.rules._replace(**given)) != ladder.rules:
                add_step(action, found, moment, "rules", options=given)
                old, new = rule_sentences(ladder.rules), rule_sentences(rules)
                before += [each for each in old if each not in new] or [old[-1]]
                after += [each for each in new if each not in old] or [new[-1]]
        if not after:
            return action.unchanged(f"{found.name} already has these settings.")
        summary = f"Changed the settings of {found.name}."
        return action.finish(summary, " ".join(before), " ".join(after))


def close_competition(
    club: Session, competition: str, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """End a `competition`, now or `on` a day. Its table stays as it then stood."""
    with club.acting("competition close", acting) as action:
        found = find_competition(action, competition)
        moment, ladder = open_ladder(action, found, on)
        add_step(action, found, moment, "close")
        if ladder.open:
            action.notices.append(f"That cancels {numbered('challenge', list(ladder.open))}.")
        first = ladder.order[:1]
        top = "".join(f", with {EntrantNames(action, first)[each]} first" for each in first)
        return action.finish(f"Closed {found.name} on {day_of(moment)}{top}.", "open", "closed")


def void_competition(club: Session, competition: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back a `competition` that should never have been. Its matches stay, as friendlies."""
    with club.acting("competition void", acting) as action:
        found = find_competition(action, competition)
        action.journal.change(Competition, [found.id], voided=True, key=None, is_front_page=False)
        return action.finish(f"Voided {found.name}. Its matches stay, as friendlies.", "on", "void")


def front_page(club: Session) -> str | None:
    """Name the competition that is the league's front page, or None if that shows the ratings."""
    with club.reading() as view:
        return front_page_of(view)


def front_page_of(view: View) -> str | None:
    own = Competition.league_id == view.league.id
    chosen = read_competitions(view.connection, own, Competition.is_front_page.expression)
    return chosen[-1].name if chosen else None


def choose_front_page(action: Action, name: str) -> None:
    """Put a competition on the league's front page, or the ratings."""
    chosen = None if name_key(name) in RATINGS else find_competition(action, name).id
    for each in own_competitions(action):
        if each.is_front_page != (each.id == chosen):
            action.journal.change(
                Competition, [each.id], rates=False, is_front_page=each.id == chosen
            )
