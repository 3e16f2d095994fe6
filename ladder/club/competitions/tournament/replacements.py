"""Giving a newcomer the fixtures that a leaver has not played."""

from ladder.club.competitions.lookup import EntrantNames, no_fixtures_to_hand_over, parse_entrant
from ladder.club.competitions.steps import ADD_PLAYER_HINT, add_step, check_may_enter
from ladder.club.competitions.swiss.byes import follow_withdrawal
from ladder.club.competitions.tournament.draws import moment_within, read_for_change
from ladder.club.competitions.tournament.lookup import find_tournament_entrant
from ladder.club.core.action import Action, Receipt
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.tournament import Tournament
from ladder.inputs import Side
from ladder.messages import Command, Words
from ladder.store.models import Competition
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import change_fixture
from ladder.text import counted


def replace(action: Action, competition: Competition, old: Side, new: Side) -> Receipt:
    """Withdraw an entrant if they have not left yet, and enter another in their place."""
    tournament = read_for_change(action, competition)
    if tournament.format.has_courts or not tournament.format.has_fixtures:
        raise no_fixtures_to_hand_over(competition)
    leaver = find_tournament_entrant(action, tournament, old)
    newcomer = parse_entrant(action, new, way_out=ADD_PLAYER_HINT)
    names = EntrantNames(action, [leaver, newcomer])
    others = {*tournament.active, *tournament.waiting} - {leaver}
    check_may_enter(action, [newcomer], [*others - ({newcomer} & {*tournament.waiting})])
    if newcomer == leaver or (newcomer in tournament.seats and tournament.seats[newcomer].group):
        raise LadderError(
            f"{names[newcomer]} has had a place of their own in {tournament.name}.",
            code="already_an_entrant",
        )
    if not (unplayed := _unplayed(tournament, leaver)):
        raise LadderError(
            f"{names[leaver]} has no fixture left to play in {tournament.name}.",
            Words(
                "To enter {} all the same, run {}.", names[newcomer], Command("competition join")
            ),
            code="no_open_fixture",
        )
    keeps_results = len(unplayed) < len(tournament.states_for(leaver))
    _hand_over(action, tournament, leaver, newcomer, unplayed)
    follow_withdrawal(action, tournament, leaver)
    if keeps_results and not tournament.seats[leaver].is_expunged:
        action.notices.append(f"{names[leaver]}'s results stay, and do not pass to the newcomer.")
    return action.finish(
        f"{names[newcomer]} takes {names[leaver]}'s place in {tournament.name}, with "
        f"{counted(len(unplayed), 'fixture')}."
    )


def _unplayed(tournament: Tournament, leaver: Entrant) -> list[Fixture]:
    """Return the fixtures to hand over. Where rounds build on each other, past ones stay."""
    states, first_round = tournament.states_for(leaver), 0
    settled = [state for state in states if state.played or state.is_awarded]
    if tournament.format.has_boards:
        first_round = tournament.last_round
    elif tournament.format.winners_advance:
        first_round = max((state.fixture.round or 0 for state in settled), default=0)
        # The walkover that they gave by leaving stands once its winner has gone on and played.
        fed = {
            (tie.fixture.round, tie.fixture.slot)
            for tie in tournament.states()
            if tie.played or tie.is_awarded
        }
        settled += [
            tie for tie in states if ((tie.fixture.round or 0) + 1, tie.fixture.slot // 2) in fed
        ]
    unplayed = (state.fixture for state in states if state not in settled)
    return [fixture for fixture in unplayed if (fixture.round or 0) >= first_round]


def _hand_over(
    action: Action,
    tournament: StoredTournament,
    leaver: Entrant,
    newcomer: Entrant,
    fixtures: list[Fixture],
) -> None:
    competition, seat = tournament.competition, tournament.seats[leaver]
    format, place = tournament.format, seat.group
    if format.placement == "seed":
        is_gone = leaver in tournament.drawn and not tournament.has_result(leaver)
        place = tournament.drawn.index(leaver) + 1 if is_gone else None
    # With this, a fixture follows its result: the leaver's own may come in late, or be voided.
    first_round = fixtures[0].round if format.placement == "seed" else 0
    options = {"replaces": seat.first_step.id, "round": first_round}
    moment = moment_within(action, tournament, None)
    if not seat.left:
        add_step(action, competition, moment, "withdraw", leaver)
    add_step(action, competition, moment, "join", newcomer, place=place, options=options)
    for fixture in fixtures:
        first, second = (newcomer if side == leaver else side for side in fixture.sides)
        change_fixture(action.journal, fixture._replace(sides=(first, second)))
