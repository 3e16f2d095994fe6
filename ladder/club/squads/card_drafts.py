"""What is given of a fixture's card, checked against its squads and its scorecard."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames, check_published
from ladder.club.competitions.options import MOST_RUBBERS
from ladder.club.core.action import Action
from ladder.club.core.dates import Timing
from ladder.club.core.phrases import result_words
from ladder.club.core.roster import read_names, read_squad_members, squad_by_any_name
from ladder.club.core.view import View
from ladder.club.matches.drafts import check_active, check_in_order, read_result, resolve_sides
from ladder.club.squads.changes import store_member
from ladder.club.squads.typed_rubbers import GivenRubber, parse_rubber
from ladder.errors import LadderError, StorageError
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.scorecards import (
    Rubber,
    Scorecard,
    card_result,
    rubber_kind,
    scorecard_words,
    total_of,
)
from ladder.formats.tournament import FixtureState
from ladder.messages import Command, Message, Words
from ladder.rating.events import players_in
from ladder.rating.limits import Range
from ladder.rating.moments import day_of
from ladder.rating.results import LOSS, WIN
from ladder.scores.formatter import reordered
from ladder.scores.parser import parse_score
from ladder.store.models import Player
from ladder.store.tournaments import StoredTournament
from ladder.text import counted, listed, number, quoted

Total = tuple[float, float]


class CardDraft(NamedTuple):
    """A card that is not stored yet. It has a `total` if that is all that is known of it."""

    fixture: int
    squads: tuple[int, int]
    """The squad at home first."""
    rubbers: list[Rubber]
    total: Total | None
    when: Timing

    @property
    def score(self) -> Total:
        return self.total or total_of(self.rubbers)

    @property
    def facts(self) -> object:
        """All that it says. What only a rubber's own match knows, such as a weight, is left out."""
        rubbers = [
            (own.sides, own.result._replace(home=None, weight=1), own.number)
            for own in self.rubbers
            if own.result
        ]
        return self.total, rubbers, self.when.moment

    def names(self, view: View) -> EntrantNames:
        return EntrantNames(
            view, [self.squads, *(side for own in self.rubbers for side in own.sides)]
        )

    def words(self, view: View) -> str:
        """Say who won, as in "Crown beat Anchor 2-1"."""
        names = read_names(view, self.squads)
        return result_words([[names[squad]] for squad in self.squads], card_result(self.score))

    def details(self, view: View) -> str:
        """Say all that is on it."""
        rubbers = "; ".join(rubber_words(self.names(view), self.squads, self.rubbers))
        words = f"{self.words(view)} on {day_of(self.when.moment)}"
        return f"{words}: {rubbers}" if rubbers else words


def rubber_words(
    names: EntrantNames, squads: Sequence[int], rubbers: Sequence[Rubber]
) -> Iterator[str]:
    """Write each rubber as it can be typed."""
    for rubber in rubbers:
        if rubber.result is None:
            yield "unplayed"
        elif not rubber.sides[0]:
            yield f"{names[squads[rubber.result.finishing_order[0]],]} w/o"
        else:
            yield result_words(list(map(names.players, rubber.sides)), rubber.result)


def squads_of(state: FixtureState) -> tuple[int, int]:
    """Return a fixture's squads in the order in which it is shown."""
    first, second = state.sides[::-1] if state.fixture.home else state.sides
    if not (first and second):
        problem = f"Fixture {state.fixture.id} does not have both its sides yet."
        raise LadderError(problem, code="no_open_fixture")
    return first[0], second[0]


def stored_card(tournament: StoredTournament, state: FixtureState) -> CardDraft | None:
    """Return the card that a fixture has, if it has one."""
    if not (played := state.played):
        return None
    squads, rubbers = squads_of(state), tournament.rubbers[state.fixture.id]
    first, second = played.result.scores or (0, 0)
    if played.sides[0] != squads[:1]:  # The home side has changed since.
        first, second, rubbers = second, first, list(map(_turned, rubbers))
    total = None if rubbers else (first, second)
    return CardDraft(state.fixture.id, squads, rubbers, total, Timing(played.moment, False))


def _turned(rubber: Rubber) -> Rubber:
    result = rubber.result and reordered(rubber.result, [1, 0])
    return rubber._replace(sides=(rubber.sides[1], rubber.sides[0]), result=result)


def draft_card(
    action: Action,
    tournament: StoredTournament,
    state: FixtureState,
    rubbers: Sequence[GivenRubber | str],
    total: str | None,
    when: Timing,
    add: bool,
) -> CardDraft:
    """Check a card. With `add`, an unknown name is a new player of their side's squad.

    A card that is on file keeps its rubbers if only its total, or only a new day, is given.
    """
    _check_is_open(action, tournament, state, when.moment)
    Range(0, MOST_RUBBERS + 1).check("The number of rubbers", len(rubbers))
    card = CardDraft(state.fixture.id, squads_of(state), [], None, when)
    old = stored_card(tournament, state)
    said = _parse_total(total, tournament) if total else None
    if old and not rubbers and (said == old.score if said else when.moment != old.when.moment):
        return old._replace(when=when)
    if old and said and not rubbers and any(rubber.match for rubber in old.rubbers):
        raise LadderError(
            f"Fixture {card.fixture} has its rubbers, which give {old.words(action)}.",
            Words("Correct those, or first run {}.", Command(f"fixture reopen {card.fixture}")),
            code="contradictory_result",
            field="score",
        )
    reader = _RubberReader(action, card, old, add)
    for at, given in enumerate(rubbers, 1):
        with _about_rubber(at):
            typed = parse_rubber(action, given) if isinstance(given, str) else given
            card.rubbers.append(reader.read(at, typed))
    if not (said or any(rubber.result for rubber in card.rubbers)):
        raise LadderError("Give the card's rubbers, or its total.", code="missing", field="rubbers")
    if said and card.rubbers and said != card.score:
        problem = f"The rubbers give {'-'.join(map(number, card.score))}, and not {total}."
        raise LadderError(problem, code="contradictory_result", field="score")
    if not rubbers:
        card = card._replace(total=said)
    elif scorecard := tournament.format.scorecard:
        _check_fits(tournament, scorecard, card.rubbers)
        card = card._replace(rubbers=_in_their_places(scorecard, card.rubbers))
    if tournament.format.winners_advance and card.score[0] == card.score[1]:
        raise LadderError(
            f"A tie in {tournament.name} cannot be drawn. Add the rubber that decided it.",
            code="contradictory_result",
            field="rubbers",
        )
    reader.finish()
    return card


@contextmanager
def _about_rubber(at: int) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except LadderError as error:
        problem = Words("Rubber {}: {}", at, error.message.problem)
        raise LadderError(
            problem, *error.message.remedies, code=error.code, field="rubbers"
        ) from None


def _check_is_open(
    view: View, tournament: StoredTournament, state: FixtureState, moment: int
) -> None:
    check_published(tournament.competition)
    name, fixture, closing = tournament.name, state.fixture.id, tournament.closing
    if state.is_awarded:
        reopen = Words("{} takes that back.", Command(f"fixture reopen {fixture}"))
        raise LadderError(f"Fixture {fixture} was awarded.", reopen, code="no_open_fixture")
    if moment < tournament.competition.moment:
        day = day_of(tournament.competition.moment)
        problem = (
            f"{name} {'starts' if day > view.today else 'started'} on {day}, after this match."
        )
        raise LadderError(problem, code="outside_dates", field="on")
    if closing and moment > closing.moment:
        problem = (
            f"{name} closed on {day_of(closing.moment)}. Give the day on which this was played."
        )
        raise LadderError(problem, code="outside_dates", field="on")
    for squad in () if state.played else squads_of(state):
        seat = tournament.seats[squad,]
        if seat.is_expunged or moment > (seat.left or moment):
            problem = f"{read_names(view, [squad])[squad]} had left {name} by then."
            raise LadderError(problem, code="not_an_entrant")


def _parse_total(text: str, tournament: StoredTournament) -> Total:
    score, most = parse_score(text, 2), len(tournament.format.scorecard or ())
    first, second = score.totals or (-1, -1)
    if score.detail or score.ending or min(first, second) < 0 or first % 0.5 or second % 0.5:
        problem = (
            f"A card's total is the rubbers that each squad won, as in 2-1, not {quoted(text)}."
        )
        raise LadderError(problem, code="bad_score", field="score")
    if most and not 0 < first + second <= most + tournament.format.winners_advance:
        problem = f"A fixture has {counted(most, 'rubber')}, so {text} cannot be its total."
        raise LadderError(problem, code="bad_score", field="score")
    return float(first), float(second)


def _check_fits(tournament: StoredTournament, scorecard: Scorecard, rubbers: list[Rubber]) -> None:
    """Refuse rubbers that are not the scorecard's, with one more to decide a level tie in a cup."""
    regular, extra = rubbers[: len(scorecard)], rubbers[len(scorecard) :]
    first, second = total_of(regular)
    most_extra = 1 if tournament.format.winners_advance and first == second else 0
    is_short = len(regular) < len(scorecard)
    surplus = Counter(rubber.size for rubber in regular if rubber.size) - Counter(scorecard)
    if not (is_short or surplus or len(extra) > most_extra):
        return
    given = [
        f"{count} {rubber_kind(size) if size else 'without players'}"
        for size, count in Counter(rubber.size for rubber in rubbers).items()
    ]
    remedy = 'For a rubber that was not played, give "SQUAD w/o" or "unplayed".' if is_short else ""
    raise LadderError(
        f"A fixture in {tournament.name} is {scorecard_words(scorecard)}, and this card has "
        f"{listed(given)}.",
        remedy,
        code="bad_sides",
        field="rubbers",
    )


def _in_their_places(scorecard: Scorecard, rubbers: list[Rubber]) -> list[Rubber]:
    """Number rubbers as the scorecard has them, in whichever order they were given."""
    regular, extra = rubbers[: len(scorecard)], rubbers[len(scorecard) :]
    free = dict(enumerate(scorecard, 1))
    placed = [rubber for rubber in regular if rubber.size == free[rubber.number]]
    for rubber in placed:
        del free[rubber.number]
    # One without players fits anywhere, so it takes what is left.
    others = (rubber for rubber in regular if rubber.number in free)
    for rubber in sorted(others, key=lambda own: not own.size):
        place = next(at for at, size in free.items() if rubber.size in (0, size))
        del free[place]
        placed.append(rubber._replace(number=place))
    return [*sorted(placed, key=lambda rubber: rubber.number), *extra]


class _RubberReader:
    """Reads one card's rubbers, and works out who played for which squad."""

    def __init__(self, action: Action, card: CardDraft, old: CardDraft | None, add: bool) -> None:
        self._action, self._card, self._add = action, card, add
        # A rubber on file may have a label under which the other score wins.
        self._lowest_won = {
            frozenset(rubber.sides): rubber.result.lowest_won
            for rubber in (old.rubbers if old else ())
            if rubber.result and rubber.result.is_won_on_scores
        }
        members = read_squad_members(action, day_of(card.when.moment), card.squads)
        self._members = [{row.player_id for row in members.get(squad, ())} for squad in card.squads]
        self._fielded: list[dict[int, None]] = [{}, {}]
        self._names = read_names(action, card.squads)
        self._first_new_id = action.journal.take(Player.__tablename__, 0)
        self._new: set[int] = set()

    def read(self, at: int, given: GivenRubber) -> Rubber:
        action = self._action
        if not given.sides:
            return Rubber(at)
        if forfeit := self._forfeit(at, given):
            return forfeit
        sides, _, names = resolve_sides(action, given.sides, self._add)
        self._names |= names
        self._new.update(player for player in names if player >= self._first_new_id)
        if len(sides) != 2 or len(sides[0]) != len(sides[1]):
            raise LadderError("It needs two sides with as many players each.", code="bad_sides")
        named = (1, 1) if given.draw else (2, 1) if given.is_loser_first else (1, 2)
        lowest_wins = self._lowest_won.get(
            frozenset(map(entrant_of, sides)), action.league.lowest_wins
        )
        result = read_result(action, named, given.score, lowest_wins)
        if given.in_order:
            check_in_order(named, result)
        check_active(action, players_in(sides), self._card.when.moment)
        rubber = Rubber(at, (entrant_of(sides[0]), entrant_of(sides[1])), result)
        first = self._first_side(rubber.sides) if given.first is None else given.first
        rubber = _turned(rubber) if first else rubber
        home, away = self._members
        if set(rubber.sides[0]) <= away - home and set(rubber.sides[1]) <= home - away:
            problem = "Each side is given for the other's squad. Are they the wrong way round?"
            raise LadderError(problem, code="not_a_side")
        for index, players in enumerate(rubber.sides):
            for player in self._fielded[1 - index].keys() & players:
                problem = f"{names[player]} cannot play for both squads."
                raise LadderError(problem, code="bad_sides")
            self._fielded[index] |= dict.fromkeys(players)
        return rubber

    def _forfeit(self, at: int, given: GivenRubber) -> Rubber | None:
        """Return the rubber that is given by a squad's name, if this one is."""
        side, squads = given.sides[0], self._card.squads
        whole = [side] if isinstance(side, str) else side
        named = squad_by_any_name(self._action, whole[0]) if len(whole) == 1 else None
        if not named and given.sides[1:]:
            return None
        if not named or named.id not in squads or given.draw:
            both = listed(map(self._names.__getitem__, squads), "or")
            raise LadderError(f"A forfeit goes to a squad: {both}.", code="not_a_side")
        return Rubber(at, result=WIN if (named.id == squads[0]) != given.is_loser_first else LOSS)

    def _first_side(self, sides: tuple[Entrant, Entrant]) -> int:
        """Return the index of the side that played for the first squad, by who is in which."""
        first, second = (
            own | {*also} for own, also in zip(self._members, self._fielded, strict=True)
        )
        as_given = len(first.intersection(sides[0])) + len(second.intersection(sides[1]))
        turned = len(first.intersection(sides[1])) + len(second.intersection(sides[0]))
        if as_given == turned:
            squads, day = (
                listed(map(self._names.__getitem__, self._card.squads)),
                day_of(self._card.when.moment),
            )
            players = listed(map(self._names.__getitem__, players_in(sides)))
            raise LadderError(
                f"The members of {squads} on {day} do not show for which of them {players} played.",
                Words("{} puts a player in a squad.", Command("squad join")),
                code="not_a_side",
            )
        return int(turned > as_given)

    def finish(self) -> None:
        """Put the new players in their squads, and name the guests. No squad has only guests."""
        action, day = self._action, day_of(self._card.when.moment)
        for squad, members, fielded in zip(
            self._card.squads, self._members, self._fielded, strict=True
        ):
            if members and fielded and (members | self._new).isdisjoint(fielded):
                raise LadderError(
                    f"No player of {self._names[squad]} is on it. Is it for another fixture?",
                    Words("If not, {} puts a player in a squad.", Command("squad join")),
                    code="not_a_side",
                    field="rubbers",
                )
            for player in filter(self._new.__contains__, fielded):
                store_member(action, squad, player, day)
            if guests := [self._names[own] for own in fielded if own not in members | self._new]:
                said = f"{listed(guests)} played for {self._names[squad]} without being in it."
                remedy = Words("{} puts a player in a squad.", Command("squad join"))
                action.notice_once(Message(said, remedy))
