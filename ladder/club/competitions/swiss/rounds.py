"""Storing the latest round of a Swiss: pairing it, pairing it again, and taking it back."""

import statistics
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.competitions.tournament.redrawn_fixtures import replace_fixtures
from ladder.club.core.action import Action
from ladder.club.core.requests import digest
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture, Step
from ladder.formats.swiss.cards import BYE, pairing_cards
from ladder.formats.swiss.rounds import Departure, Pairing, RoundToPair, expected_on, round_to_pair
from ladder.formats.tournament import FixtureState
from ladder.messages import Command, Words
from ladder.rating.moments import day_of, moment_of
from ladder.store.models import Competition, CompetitionStep, JsonObject
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import change_fixture, remove_fixtures
from ladder.text import listed

ANY_BOARD = -1
"""The slot of a new board that is to stand where its players' scores put it."""
_DEPARTURES: dict[Departure, str] = {
    "to finish": "whose pairing would leave a later round impossible",
    "no pairing": "which allow these players no pairing",
}


class Round(NamedTuple):
    """A round of a Swiss. One that is still to be paired has no states or byes."""

    number: int
    day: date | None
    moment: int
    """When it was paired."""
    is_draft: bool = False
    states: Sequence[FixtureState] = ()
    byes: Sequence[Step] = ()
    step: Step | None = None

    @property
    def has_results(self) -> bool:
        return any(state.played or state.is_awarded for state in self.states)

    @property
    def boards(self) -> list[Fixture]:
        """Its fixtures, and each bye as a fixture whose second side is empty."""
        byes = (Fixture((step.entrant, ()), is_fixed=bool(step.options)) for step in self.byes)
        return [*(state.as_fixture for state in self.states), *byes]

    @property
    def entrants(self) -> set[Entrant]:
        return sides_in(self.boards)

    @property
    def day_played(self) -> date | None:
        """The day of most of its games, or without any its own day."""
        days = [day_of(state.played.moment) for state in self.states if state.played]
        return statistics.mode(days) if days else self.day

    @property
    def options(self) -> JsonObject:
        return dict(self.step.options or {}) if self.step else {}

    def state_of(self, entrant: Entrant) -> FixtureState | None:
        return next((state for state in self.states if entrant in state.sides), None)


def departure_words(number: int, departure: Departure) -> str:
    return f"Round {number} departs from FIDE's rules, {_DEPARTURES[departure]}."


def sides_in(boards: Iterable[Fixture]) -> set[Entrant]:
    return {side for board in boards for side in board.sides if side}


def rounds_of(swiss: StoredTournament) -> list[Round]:
    """Return the rounds that are paired. For a draft too, pass `with_draft_round()`."""
    states, rounds = swiss.states(), []
    for number in range(1, swiss.last_round + 1):
        own = [state for state in states if state.fixture.round == number]
        own.sort(key=lambda state: state.fixture.slot)
        day = statistics.mode(state.fixture.day for state in own) if own else None
        byes = [step for step in swiss.byes if step.place == number]
        step = swiss.round_steps.get(number)
        moment = next((each.moment for each in (step, *byes) if each), swiss.competition.moment)
        rounds.append(Round(number, day, moment, number == swiss.draft_round, own, byes, step))
    return rounds


def latest_round(swiss: StoredTournament) -> Round | None:
    """Return the last round that is paired, though it may be a draft."""
    return next(reversed(rounds_of(swiss.with_draft_round())), None)


def expected_in(view: View, swiss: StoredTournament, round: Round) -> list[Entrant]:
    """Return those who are to play in a round, as things stand."""
    return expected_on(swiss, round.number, _day_or_today(view, swiss, round))


def _day_or_today(view: View, swiss: StoredTournament, round: Round) -> date:
    return round.day or max(view.today, day_of(swiss.competition.moment))


def is_stale(view: View, swiss: StoredTournament, round: Round) -> bool:
    """Whether anything on which a draft round was paired has changed since."""
    return round.is_draft and round.options["basis"] != _basis(view, swiss, round)


def _basis(view: View, swiss: StoredTournament, round: Round) -> str:
    expected, cards = set(expected_in(view, swiss, round)), pairing_cards(swiss)
    before = [(entrant in expected, card[: round.number - 1]) for entrant, card in cards.items()]
    return digest(before, [own.seq for own in swiss.adjustments], swiss.format.rounds)


def pair_new_round(action: Action, swiss: StoredTournament, round: Round) -> None:
    """Pair a new round between everyone who is expected."""
    _pair(action, swiss, round, set(expected_in(action, swiss, round)), [], [])


def pair_again(
    action: Action,
    swiss: StoredTournament,
    round: Round,
    *,
    leaving: Collection[Entrant] = (),
    joining: Collection[Entrant] = (),
    fixing: Sequence[Fixture] = (),
    keeps_others: bool = False,
) -> None:
    """Pair the latest round again, around the boards that are fixed and those that are `fixing`.

    Once it has a result, play is under way, so only those who lose their opponent get another.
    """
    field = set(expected_in(action, swiss, round))
    if keeps_others or not (round.is_draft or swiss.competition.is_draft):
        field &= {*round.entrants, *joining}
    moved = {*leaving, *sides_in(fixing)}
    may_stay = {side for side in swiss.active if (side, round.number) not in swiss.requested_byes}
    staying = [
        board
        for board in round.boards
        if moved.isdisjoint(board.sides)
        if keeps_others
        or (round.has_results and board.sides[1])
        or (board.is_fixed and sides_in([board]) <= may_stay)
    ]
    field = (field | sides_in([*staying, *fixing])) - set(leaving)
    # A round has a bye only if its field is odd, and then just one.
    is_fixing_bye = any(not board.sides[1] for board in fixing)
    if is_fixing_bye and len(field) % 2 == 0:
        raise LadderError(
            f"Round {round.number} has an even number of entrants, so the pairing gives no bye.",
            Words("To let someone sit it out, run {}.", Command("competition bye")),
            code="not_applicable",
        )
    if is_fixing_bye or len(field) % 2 == 0:
        staying = [board for board in staying if board.sides[1]]
    if len(field) < 2:
        take_back(action, swiss, round)
        if not swiss.competition.is_draft:
            action.notices.append(f"Round {round.number} is taken back, as too few are left in it.")
        return
    paired = _pair(action, swiss, round, field, staying, fixing)
    known = {board.sides for board in (*round.boards, *fixing)}
    if not swiss.competition.is_draft and (new := [b for b in paired if b.sides not in known]):
        words = listed(describe_boards(action, new), most=8)
        action.notices.append(f"Round {round.number} is paired again, and now has {words}.")
    still_paired = {board.sides for board in (*staying, *paired)}
    for state in round.states:
        if state.status == "walkover" and state.winner and state.sides not in still_paired:
            winner = EntrantNames(action, [state.winner])[state.winner]
            action.notices.append(f"That takes back {winner}'s win by forfeit.")


def describe_boards(view: View, boards: Sequence[Fixture]) -> list[str]:
    """Say who is on each board, as in "Ann v Bob" or "the bye for Eve"."""
    names = EntrantNames(view, sides_in(boards))
    return [
        f"{names[first]} v {names[second]}" if second else f"the bye for {names[first]}"
        for first, second in (board.sides for board in boards)
    ]


def _pair(
    action: Action,
    swiss: StoredTournament,
    round: Round,
    field: Collection[Entrant],
    staying: Sequence[Fixture],
    fixing: Sequence[Fixture],
) -> list[Fixture]:
    """Pair the rest of a field around some boards, and store the round. Return its new boards."""
    settled = [board.sides for board in (*staying, *fixing)]
    day = _day_or_today(action, swiss, round)
    question, numbers = round_to_pair(swiss.with_draft_round(), round.number, day, field, settled)
    pairing = action.slow_work.answer(_pairing_of, question)
    entrants: dict[int, Entrant] = {BYE: (), **{at: side for side, at in numbers.items()}}
    new = [Fixture((entrants[w], entrants[b]), slot=ANY_BOARD) for w, b in pairing.boards]
    new = sorted(
        [*fixing, *new],
        key=lambda board: question.board_order(
            (numbers[board.sides[0]], numbers.get(board.sides[1], BYE))
        ),
    )
    _store_boards(action, swiss, round, staying, new)
    options = {"basis": _basis(action, swiss, round) if round.is_draft else None, "departure": None}
    if not all(board.is_fixed for board in staying):
        options |= round.options  # Some of the earlier pairing still stands.
    options["departure"] = pairing.departure or options["departure"]
    store_round_step(action, swiss, round, options | {"is_draft": round.is_draft})
    if pairing.departure:
        action.notices.append(departure_words(round.number, pairing.departure))
    return new


def _pairing_of(question: RoundToPair) -> Pairing:
    from ladder.formats.swiss import pairing  # It is slow to load, so that too needs no lock.

    return pairing.pair_round(question)


def _store_boards(
    action: Action,
    swiss: StoredTournament,
    round: Round,
    staying: Sequence[Fixture],
    new: Sequence[Fixture],
) -> None:
    """Replace the boards that are not staying. New ones take the free numbers, in order."""
    kept, asked = {board.id for board in staying}, {board.slot for board in new}
    free = (slot for slot in count() if slot not in asked | {b.slot for b in staying if b.id})
    old = [state.fixture for state in round.states if state.fixture.id not in kept]
    arranged = {frozenset(fixture.sides): fixture for fixture in old if fixture.is_arranged}
    home, due = home_side_of_boards(action, swiss), moment_of(round.day) if round.day else None
    fixtures = []
    for board in (board for board in new if board.sides[1]):
        board = board._replace(round=round.number, home=home, due=due)
        if own := arranged.get(frozenset(board.sides)):
            board = board._replace(due=own.due, timed=own.timed, is_arranged=True)
        fixtures.append(board._replace(slot=next(free)) if board.slot == ANY_BOARD else board)
    for state in round.states:
        if state.fixture.id in kept and state.fixture.slot in asked:
            change_fixture(action.journal, state.fixture._replace(slot=next(free)))
    replace_fixtures(action, swiss, old, fixtures)

    gone = (step.id for step in round.byes if step.entrant not in sides_in(staying))
    action.journal.remove(CompetitionStep, gone)
    for board in (board for board in new if not board.sides[1]):
        values = {"place": round.number, "options": {"is_fixed": True} if board.is_fixed else None}
        add_step(action, swiss.competition, round.moment, "bye", board.sides[0], **values)


def home_side_of_boards(view: View, swiss: StoredTournament) -> int | None:
    """Return a board's home side: White, unless the league has neither colours nor advantage."""
    league = view.in_league(swiss.competition.league_id)
    return 0 if swiss.league.is_chess or league.rules().home_advantage else None


def store_round_step(
    action: Action, swiss: StoredTournament, round: Round, options: JsonObject
) -> None:
    """Store whether a round is a draft, and how it was paired."""
    if round.step:
        action.journal.change(CompetitionStep, [round.step.id], rates=False, options=options)
    else:
        add_step(
            action, swiss.competition, round.moment, "round", place=round.number, options=options
        )


def take_back(action: Action, swiss: StoredTournament, round: Round) -> None:
    """Delete a round's pairings. The byes that were requested for it stay."""
    steps = [step.id for step in (*round.byes, round.step) if step]
    action.journal.remove(CompetitionStep, steps)
    fixtures = {state.fixture.id for state in round.states}
    remove_fixtures(action.journal, swiss.competition.id, fixtures)


def draw_first_round(action: Action, competition: Competition, is_new: bool = False) -> None:
    """Pair round 1, or pair it again before play. One that was taken back is left unpaired."""
    swiss = load_tournament(action, competition)
    format, round = swiss.format, latest_round(swiss)
    day = format.playing_day(day_of(competition.moment)) if format.every else None
    if round:
        round = round._replace(day=day or round.day)
        pair_again(action, swiss, round, joining=swiss.active)
    elif (is_new or competition.is_draft) and swiss.active[1:]:
        pair_new_round(action, swiss, Round(1, day, competition.moment))


def follow_in_draft_round(action: Action, before: StoredTournament) -> None:
    """Pair a draft round again, if there is one, after a change to the entrants."""
    if before.draft_round:
        swiss = load_tournament(action, before.competition)
        if round := latest_round(swiss):
            pair_again(action, swiss, round)
