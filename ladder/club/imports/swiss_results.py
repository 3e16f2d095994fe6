"""The results in FIDE's report of a Swiss: the board of each row, and what no row brings."""

from collections.abc import Mapping, Sequence

from ladder.club.competitions.assignment import Assignment, read_assignment
from ladder.club.competitions.assignment_changes import reassign
from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.fixture_changes import store_award
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.rows import Row
from ladder.club.imports.swiss_reports import Entrants, requested_byes, sides_of_game
from ladder.files.rows import MatchLine, ParsedFile
from ladder.files.tournament_reports import BOTH_LOST, ReportGame, TournamentReport
from ladder.formats.tables import group_tables
from ladder.formats.tournament import FixtureState
from ladder.messages import Command, Message, Words
from ladder.store.matches import read_matches
from ladder.store.models import Competition, Match
from ladder.store.tournaments import StoredTournament
from ladder.text import counted, listed


def _entrants(action: Action, report: TournamentReport) -> Entrants:
    names = PlayerNames(action)
    return {number: (names.id(player.name),) for number, player in report.players.items()}


def _boards(
    swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> list[tuple[ReportGame, FixtureState]]:
    """Return those of a file's games that have a board in the Swiss, each with its state."""
    states = {(state.fixture.round, frozenset(state.sides)): state for state in swiss.states()}
    return [
        (game, state)
        for game in report.games()
        if (state := states.get((game.round, frozenset(sides_of_game(game, entrants)))))
    ]


def open_boards(
    action: Action, competition: Competition, report: TournamentReport
) -> dict[int, int]:
    """Return the fixture of each of the file's rows whose board has no result yet."""
    boards = _boards(load_tournament(action, competition), report, _entrants(action, report))
    return {game.row: state.fixture.id for game, state in boards if state.status == "open"}


def drop_known_forfeits(
    action: Action,
    competition: Competition,
    report: TournamentReport,
    reading: ParsedFile[MatchLine],
) -> None:
    """Leave out the rows of the forfeits that the Swiss has already, though not as matches."""
    entrants = _entrants(action, report)
    known = {
        game.row
        for game, state in _boards(load_tournament(action, competition), report, entrants)
        if state.status == "walkover" and "+" in game.codes
        if state.winner == sides_of_game(game, entrants)[game.codes.index("+")]
    }
    reading.rows[:] = [row for row in reading.rows if row.line not in known]


def take_other_results(
    action: Action, competition: Competition, report: TournamentReport, rows: Sequence[Row]
) -> bool:
    """Take the forfeits by both, and the games that were on file. Return whether there were any."""
    swiss, entrants = load_tournament(action, competition), _entrants(action, report)
    unfilled = [board for board in _boards(swiss, report, entrants) if board[1].status == "open"]
    both_lost = [state for game, state in unfilled if game.codes in BOTH_LOST]
    for state in both_lost:
        store_award(action, swiss, state, None, None)
    fixtures = {game.row: state.fixture.id for game, state in unfilled}
    known = {row.match: fixtures[row.line] for row in rows if row.match and row.line in fixtures}
    adopted = _adopt_friendlies(action, competition, known)
    if report.last_paired == swiss.last_round:
        _notice_differences(action, load_tournament(action, competition), report, entrants)
    return bool(both_lost or adopted)


def _adopt_friendlies(action: Action, competition: Competition, boards: Mapping[int, int]) -> int:
    """Give open boards their games, where those were on file as friendlies. Return how many."""
    counted_here = Match.id.in_(boards), Match.status == "counted"
    matches = list(read_matches(action.connection, *counted_here)) if boards else []
    free = [match for match in matches if not read_assignment(action, match.id)]
    for match in free:
        reassign(
            action, match, Assignment(competition, fixture=boards[match.id], earns_points=True)
        )
    if free:
        games = counted(len(free), "game")
        action.notices.append(f"{competition.name} now counts {games} that the club already had.")
    if elsewhere := len(matches) - len(free):
        action.notices.append(
            f"{competition.name} has no result for {counted(elsewhere, 'game')} that the club "
            "already counts in another competition."
        )
    return len(free)


def _notice_differences(
    action: Action, swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> None:
    """Say who has other points or other byes to come than the file gives, and who may have left."""
    points = {line.entrant: line.points for line in group_tables(swiss)[1]}
    names, last, active = EntrantNames(action, points), swiss.last_round, set(swiss.active)
    in_club = {key: own.worth for key, own in swiss.requested_byes.items()}
    unlike = in_club.items() ^ requested_byes(report, entrants).items()
    with_other_byes = {entrant for (entrant, at), _ in unlike if at > last} & active
    other_points, missing = [], []
    for number, entrant in entrants.items():
        player = report.players[number]
        if entrant in points and player.points not in (None, points[entrant]):
            other_points.append(names[entrant])
        is_expected = entrant in active and (entrant, last + 1) not in in_club
        if is_expected and 0 < last < report.rounds and player.round(last).is_missed:
            missing.append(names[entrant])
    if other_points:
        problem = f"The file's totals differ from the table's for {listed(other_points, most=5)}."
        remedy = Words("Compare the file with {}.", Command("competition wall-chart"))
        action.notices.append(Message(problem, remedy))
    if with_other_byes:
        who = listed(sorted(map(names.__getitem__, with_other_byes)), most=10)
        problem = f"In the rounds to come, {swiss.name} keeps other byes than the file's for {who}."
        action.notices.append(
            Message(problem, Words("{} changes one.", Command("competition bye")))
        )
    if missing:
        problem = f"{listed(missing, most=10)} missed round {last}, and will be paired in the next."
        remedy = Words("For one who has left, run {}.", Command("competition withdraw"))
        action.notices.append(Message(problem, remedy))
