"""Gathering a sheet's rubbers into cards, and finding the fixture of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial

from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.core.dates import moment_for
from ladder.club.core.roster import (
    player_by_any_name,
    read_names,
    read_squad_members,
    split_sides,
    squad_by_any_name,
)
from ladder.club.imports.request import ImportRequest
from ladder.club.matches.drafts import TEAM_MARK
from ladder.club.matches.reports.same_match import NEAR_DAYS
from ladder.club.squads.card_drafts import CardDraft, draft_card, squads_of, stored_card
from ladder.club.squads.card_writing import count_card
from ladder.club.squads.lists import find_squad
from ladder.club.squads.typed_rubbers import GivenRubber
from ladder.errors import LadderError, StorageError
from ladder.files.read.rubbers import RubberLine
from ladder.files.rows import Problem
from ladder.formats.tournament import FixtureState
from ladder.rating.moments import day_of
from ladder.scores.parser import parse_score
from ladder.store.models import Competition
from ladder.text import name_key, quoted

_NOBODY = re.compile(
    r"[-–—]*|w/?o|walkover|forfeit(ed)?|default(ed)?|conceded|absent|"
    r"no[ -](show|player)|nobody|n/a|bye",
    re.IGNORECASE,
)
_DRAW, _UNPLAYED = ("draw", "drawn", "d", "tie", "x"), ("unplayed", "not played")
_SIDE_WORDS = ("home", "h", "1"), ("away", "a", "2")


@dataclass
class _SheetCard:
    """The rows of one match between squads."""

    squads: tuple[int, int]
    """In the sheet's order."""
    day: date | None
    fixture: str
    rows: list[RubberLine] = field(default_factory=list)


class CardImport:
    """Brings a sheet's cards into a competition, and counts what it did."""

    def __init__(self, action: Action, competition: Competition, request: ImportRequest) -> None:
        self._action, self._request = action, request
        self._tournament = load_tournament(action, competition)
        self._states = self._tournament.states()
        self._squad = cache(partial(find_squad, action))
        self._taken: set[int] = set()
        self._listed: set[tuple[frozenset[int], date | None]] = set()
        """The squads and the day of each of the sheet's cards."""
        self.problems: list[Problem] = []
        self.added: list[CardDraft] = []
        self.changed: list[str] = []
        """Each card that differs from the club's, in both versions."""
        self.known = 0

    def run(self, rows: Sequence[RubberLine]) -> None:
        cards = self._cards(list(map(self._with_plus_signs, rows)))
        self._listed = {(frozenset(card.squads), card.day) for card in cards}
        for card in sorted(cards, key=lambda card: card.day or date.min):
            try:
                self._take(card)
            except StorageError:
                raise
            except LadderError as error:
                self.problems.append(Problem(card.rows[0].line, error.message))

    def _with_plus_signs(self, row: RubberLine) -> RubberLine:
        """Write "Ann & Bo" as "Ann + Bo", unless it is the name of a player or a squad."""

        def side(cell: str) -> str:
            is_one = not TEAM_MARK.search(cell) or _NOBODY.fullmatch(cell) or self._is_name(cell)
            return cell if is_one else " + ".join(map(str.strip, TEAM_MARK.split(cell)))

        return row._replace(sides=(side(row.sides[0]), side(row.sides[1])), winner=side(row.winner))

    def _is_name(self, text: str) -> bool:
        return bool(player_by_any_name(self._action, text) or squad_by_any_name(self._action, text))

    def _cards(self, rows: Sequence[RubberLine]) -> list[_SheetCard]:
        """Gather the rows of each two squads on a day. Without days, they must stand together."""
        cards: list[_SheetCard] = []
        latest: dict[object, _SheetCard] = {}
        for row in rows:
            try:
                squads = self._squads_of(row)
            except LadderError as error:
                self.problems.append(Problem(row.line, error.message))
                continue
            key = row.day, frozenset(squads) if row.is_winner_first else squads
            card = latest.get(key)
            is_apart = card and (
                row.fixture not in ("", card.fixture) or not (row.day or card is cards[-1])
            )
            if card is None or is_apart:
                cards.append(card := _SheetCard(squads, row.day, row.fixture))
                latest[key] = card
            card.rows.append(row)
        return cards

    def _squads_of(self, row: RubberLine) -> tuple[int, int]:
        """Return the squads that a row names, or else those that its players are in."""
        if all(row.squads):
            return self._squad(row.squads[0]).id, self._squad(row.squads[1]).id
        action, squads = self._action, []
        members = read_squad_members(action, row.day or action.today)
        for side in row.sides:
            players = {
                own.id
                for name in split_sides(action, [side])[0][0]
                if (own := player_by_any_name(action, name))
            }
            fitting = [
                squad
                for (squad,) in self._tournament.seats
                if any(own.player_id in players for own in members.get(squad, ()))
            ]
            named = squad_by_any_name(action, side)
            if not named and len(fitting) != 1:
                raise LadderError(
                    f"It is not clear for which squad {quoted(side)} played.",
                    "Add the columns Home team and Away team.",
                    code="not_a_side",
                )
            squads.append(named.id if named else fitting[0])
        return squads[0], squads[1]

    def _take(self, card: _SheetCard) -> None:
        action, request, tournament = self._action, self._request, self._tournament
        state = self._fixture_for(card)
        self._taken.add(state.fixture.id)
        old, is_turned = stored_card(tournament, state), squads_of(state) != card.squads
        when = moment_for(action, card.day or request.on)
        if old and (day_of(old.when.moment) == day_of(when.moment) or not (card.day or request.on)):
            when = old.when
        first, *others = card.rows
        is_total = not (others or any(first.sides)) and bool(first.score)
        total = (
            "-".join(
                map(str, (parse_score(first.score, 2).totals or ())[:: -1 if is_turned else 1])
            )
            if is_total
            else None
        )
        rubbers = []
        for row in () if is_total else card.rows:
            try:
                rubbers.append(self._rubber(row, card, is_turned))
            except LadderError as error:
                self.problems.append(Problem(row.line, error.message))
                return
        new = draft_card(action, tournament, state, rubbers, total, when, add=True)
        is_same = old and old.facts == new.facts
        if old and is_same and state.status == "played":
            self.known += 1
            return
        if old and not is_same:
            self.changed.append(
                f"  Fixture {new.fixture}, line {first.line}\n    was: {old.details(action)}\n"
                f"    now: {new.details(action)}"
            )
            if not request.sync:
                return
        else:
            self.added.append(new)
        count_card(action, tournament, state, new, None)
        if tournament.format.winners_advance:
            self._tournament = load_tournament(action, tournament.competition)
            self._states = self._tournament.states()

    def _fixture_for(self, card: _SheetCard) -> FixtureState:
        """Choose among two squads' fixtures: by number, by its card's day, by who is at home."""
        sides = {(squad,) for squad in card.squads}
        theirs = [
            own
            for own in self._states
            if set(own.sides) == sides and own.fixture.id not in self._taken
        ]
        if not theirs:
            problem = f"These squads have no further fixture in {self._tournament.name}."
            raise LadderError(problem, code="no_open_fixture")

        def fit(state: FixtureState) -> tuple[bool, ...]:
            played_on = day_of(state.played.moment) if state.played else None
            gap = abs((card.day - played_on).days) if card.day and played_on else None
            is_another_cards = gap and (frozenset(card.squads), played_on) in self._listed
            return (
                str(state.fixture.id) == card.fixture.removesuffix(".0"),
                not is_another_cards,
                gap == 0,
                gap is not None and gap <= NEAR_DAYS,
                state.home == card.squads[:1] and all(card.rows[0].squads),
                bool(card.day and not played_on),
                state.fixture.day == card.day,
            )

        return max(theirs, key=fit)

    def _rubber(self, row: RubberLine, card: _SheetCard, is_turned: bool) -> GivenRubber:
        if row.is_winner_first:
            return GivenRubber(
                [side for side in row.sides if not _NOBODY.fullmatch(side)], row.score or None
            )
        word, absent = name_key(row.winner), [bool(_NOBODY.fullmatch(side)) for side in row.sides]
        if word in _UNPLAYED or (all(absent) and not (word or row.score)):
            return GivenRubber()
        winner = None if word in ("", *_DRAW) else self._winner(row, card)
        if any(absent):
            winner = _by_forfeit(row, absent, winner)
            return GivenRubber([[read_names(self._action, card.squads)[card.squads[winner]]]])
        if not (word or row.score):
            raise LadderError("It has no result.", code="missing")
        return GivenRubber(
            row.sides, row.score or None, word in _DRAW, int(is_turned), bool(word), winner == 1
        )

    def _winner(self, row: RubberLine, card: _SheetCard) -> int:
        """Return the side that a cell names: by its players, its squad, or as home or away."""
        word, squad = name_key(row.winner), squad_by_any_name(self._action, row.winner)
        for side in (0, 1):
            names = re.split(r" ?\+ ?", name_key(row.sides[side]))
            if set(re.split(r" ?\+ ?", word)) <= set(names) or (
                squad and squad.id == card.squads[side]
            ):
                return side
        for side, words in enumerate(_SIDE_WORDS):
            if word in words:
                return side
        raise LadderError(
            f"The winner {quoted(row.winner)} is neither side.",
            code="not_a_side",
        )


def _by_forfeit(row: RubberLine, absent: list[bool], named: int | None) -> int:
    """Return the side that has a forfeit: the one that came, is `named`, or scored."""
    first, second = (parse_score(row.score, 2).totals if row.score else None) or (0, 0)
    came = None if all(absent) else absent.index(False)
    sides = {came, named, None if first == second else int(second > first)}
    winners = [side for side in sides if side is not None]
    if len(winners) != 1 or name_key(row.winner) in _DRAW or first == second != 0:
        problem = "It lacks a player, and is no plain forfeit."
        raise LadderError(problem, "Name both sides, or only the winner.", code="missing")
    return winners[0]
