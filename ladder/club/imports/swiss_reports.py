"""A Swiss from FIDE's report of it: its players, rounds and byes. Its games come in as rows."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from itertools import combinations

from ladder.club.competitions.assignment import Assignment, read_assignment
from ladder.club.competitions.assignment_changes import reassign
from ladder.club.competitions.lookup import EntrantNames, check_published
from ladder.club.competitions.naming import store_competition
from ladder.club.competitions.options import stored_options
from ladder.club.competitions.steps import NewSeat, add_step, check_may_enter
from ladder.club.competitions.swiss.rounds import rounds_of
from ladder.club.competitions.tournament import lifecycle
from ladder.club.competitions.tournament.draws import moment_within, read_for_change
from ladder.club.competitions.tournament.lookup import draft_round_refusal, load_tournament
from ladder.club.core.action import Action
from ladder.club.core.roster import player_by_any_name, read_official_details
from ladder.club.imports.names import BadRowsError, PlayerNames
from ladder.club.imports.request import ImportRequest
from ladder.club.imports.rows import Row
from ladder.club.players.adjustments import add_adjustment
from ladder.club.players.new_players import add_memberships
from ladder.club.players.official_details import set_official_details
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.files.tournament_reports import (
    TIEBREAK_CODES,
    ReportGame,
    ReportRound,
    TournamentReport,
)
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.formats.swiss.rounds import MOST_ENTRANTS
from ladder.formats.tables import group_tables
from ladder.messages import Command, Message, Words
from ladder.rating.limits import Range
from ladder.rating.moments import moment_of
from ladder.rating.results import Outcome
from ladder.store.matches import read_matches
from ladder.store.models import Competition, Match, PlayerName
from ladder.store.tournaments import StoredTournament, add_fixtures
from ladder.text import LONGEST_NAME, clean_name, counted, listed, name_key

_OF_THE_PAIRING = ("U", "1")
_WORTH: dict[str, Outcome] = {"F": "W", "+": "W", "H": "D", "=": "D"}
_MISSED = {ReportRound(code=code) for code in "Z-0 "}
_BOTH_LOST = ("-" * 2, "00", "LL")
_POINTS = {"1W+F": "win", "=DH": "draw", "0L": "loss", "U": "bye"}

Entrants = Mapping[int, Entrant]
"""By their starting number in the file."""


def start_swiss(
    action: Action,
    name: str,
    report: TournamentReport,
    reading: ParsedFile[MatchLine],
    request: ImportRequest,
) -> tuple[str, list[str]]:
    """Start the Swiss that a file reports. Return a summary, and the new players."""
    entrants, new = _find_players(action, report, request.add)
    check_may_enter(action, list(entrants.values()))
    days = _round_days(report, reading)
    day = lifecycle.first_day(action, min(days.values(), default=request.on))
    competition = store_competition(action, name, "swiss", day)
    options = stored_options(action, _options(action, report))
    lifecycle.checked_format(action, competition, options)
    seats = [NewSeat(entrants[number]) for number in sorted(entrants)]
    lifecycle.store_rules_and_seats(action, competition, options, seats)
    if any(player.details.official_rating for player in report.players.values()):
        add_step(action, competition, competition.moment, "seeding", options={"order": "official"})
    _keep_other_ratings(action, competition, report, entrants)
    _add_rounds(action, load_tournament(action, competition), report, entrants, days)
    size, rounds = counted(len(entrants), "player"), counted(report.rounds, "round")
    started = f"Started the Swiss {competition.name} on {day}"
    return f"{started}, with {size} and {report.last_paired} of its {rounds}.", new


def extend_swiss(
    action: Action,
    competition: Competition,
    report: TournamentReport,
    reading: ParsedFile[MatchLine],
    request: ImportRequest,
) -> tuple[str, list[str]]:
    """Add the rounds of a file that a Swiss lacks. Return a summary, and the new players."""
    check_published(competition)
    if report.last_paired <= load_tournament(action, competition).last_round:
        return "", []
    swiss = read_for_change(action, competition)
    if swiss.draft_round:
        raise draft_round_refusal(swiss)
    entrants, new = _find_players(action, report, request.add)
    _check_has_same_rounds(swiss, report, entrants)
    latecomers = {number: side for number, side in entrants.items() if side not in swiss.seats}
    check_may_enter(action, list(latecomers.values()), swiss.active)
    moment = moment_within(action, swiss, None)
    for number in sorted(latecomers):
        add_step(action, competition, moment, "join", latecomers[number], place=number)
    _keep_other_ratings(action, competition, report, latecomers)
    if report.rounds > (swiss.format.rounds or 0):
        options = stored_options(action, {"rounds": report.rounds})
        add_step(action, competition, moment, "rules", options=options)
    _add_rounds(action, swiss, report, entrants, _round_days(report, reading))
    return f"Added {counted(report.last_paired - swiss.last_round, 'round')} to {swiss.name}.", new


def _find_players(
    action: Action, report: TournamentReport, add: bool
) -> tuple[Entrants, list[str]]:
    """Find each player by name or by FIDE id, or add them. Give them the details that they lack."""
    Range(2, MOST_ENTRANTS).check("The number of players in a Swiss", len(report.players))
    with_id = {own.fide_id: player for player, own in read_official_details(action).items()}
    for player in report.players.values():
        holder = player.details.fide_id and with_id.get(player.details.fide_id)
        if holder and not player_by_any_name(action, player.name):
            name = clean_name(player.name)
            action.journal.add(PlayerName, player_id=holder, key=name_key(name), name=name)
    names = PlayerNames(action)
    lines = {names.id(player.name): player.line for player in report.players.values()}

    def have_met(players: Collection[int]) -> set[frozenset[int]]:
        return set(map(frozenset, combinations(lines.keys() & players, 2)))

    if objections := names.objections(lines, add, have_met):
        raise BadRowsError([Problem(lines[player], why) for player, why in objections.items()], ())
    new = names.add_new(lines)
    add_memberships(action, action.league.id, [names.id(name) for name in new])
    entrants = {number: (names.id(player.name),) for number, player in report.players.items()}
    known = read_official_details(action)
    for number, (player_id,) in entrants.items():
        if (both := known[player_id].or_else(report.players[number].details)) != known[player_id]:
            set_official_details(action, player_id, both._asdict())
    return entrants, new


def _keep_other_ratings(
    action: Action, competition: Competition, report: TournamentReport, entrants: Entrants
) -> None:
    """Let the event keep the file's rating of anyone whose official rating is another now."""
    known = read_official_details(action)
    for number, entrant in entrants.items():
        rating = report.players[number].details.official_rating
        if rating != known[entrant[0]].official_rating:
            options = {"official": rating}
            add_step(action, competition, competition.moment, "rating", entrant, options=options)


def _options(action: Action, report: TournamentReport) -> dict[str, object]:
    """Return the file's rules, as `competition add` takes them."""
    by_code = {code: tiebreak for tiebreak, code in TIEBREAK_CODES.items()}
    tiebreaks = [by_code[code] for code in dict.fromkeys(report.tiebreaks) if code in by_code]
    if unknown := [code for code in report.tiebreaks if code not in by_code]:
        action.notices.append(
            f"Left out the file's tie-break {listed(unknown)}, which ladder lacks."
        )
    win, draw, loss, bye = report.points
    details = {name: text[:LONGEST_NAME] for name, text in report.details.items()}
    if len(details.get("federation", "")) != 3:
        details.pop("federation", None)
    return {
        "rounds": report.rounds,
        "first_colour": report.first_colour,
        **details,
        "win_points": win,
        "draw_points": draw,
        "loss_points": loss,
        **({} if bye == win else {"bye_points": bye}),
        "tiebreaks": ",".join(tiebreaks) or "buchholz,sonneborn-berger",
    }


def _round_days(report: TournamentReport, reading: ParsedFile[MatchLine]) -> dict[int, date]:
    days = {line.line: line.day for line in (*reading.rows, *reading.fixtures)}
    return {game.round: day for game in report.games() if (day := days.get(game.row))}


def _sides(game: ReportGame, entrants: Entrants) -> tuple[Entrant, Entrant]:
    return entrants.get(game.white.number, ()), entrants.get(
        game.black.number, ()
    ) if game.black else ()


def _check_has_same_rounds(
    swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> None:
    boards = defaultdict(set)
    for game in (game for game in report.games() if game.black):
        boards[game.round].add(frozenset(_sides(game, entrants)))
    for round in rounds_of(swiss):
        if {frozenset(state.as_fixture.sides) for state in round.states} != boards[round.number]:
            raise LadderError(
                f"Round {round.number} of {swiss.name} has other pairings than the file has, so "
                "the file's later rounds cannot follow it.",
                Words("If it has no result, {} takes it back.", Command("competition unpair")),
                code="conflicting_options",
                field="competition",
            )


def _add_rounds(
    action: Action,
    swiss: StoredTournament,
    report: TournamentReport,
    entrants: Entrants,
    days: Mapping[int, date],
) -> None:
    """Store the boards of the rounds that are new, and every bye and adjustment that is."""
    competition, games = swiss.competition, defaultdict[int, list[ReportGame]](list)
    for game in report.games():
        games[game.round].append(game)
    for at in range(swiss.last_round + 1, report.last_paired + 1):
        day, boards = days.get(at), [game for game in games[at] if game.black]
        boards.sort(key=lambda game: _board_order(report, game))
        is_overdue = day and day < action.today and any(game.codes == "  " for game in boards)
        due = moment_of(day) if day and not is_overdue else None
        fixtures = [
            facts.Fixture(_sides(game, entrants), round=at, slot=slot, home=0, due=due)
            for slot, game in enumerate(boards)
        ]
        add_fixtures(action.journal, competition.id, fixtures)
        moment = moment_within(action, swiss, day if day and day < action.today else None)
        for game in (game for game in games[at] if game.codes in _OF_THE_PAIRING):
            add_step(action, competition, moment, "bye", entrants[game.white.number], place=at)
    _add_requests(action, swiss, report, entrants)


def _board_order(report: TournamentReport, game: ReportGame) -> tuple[float, ...]:
    """A report has no numbers for its boards, so they are put in FIDE's order."""
    points = {
        code: getattr(report.points, name) for codes, name in _POINTS.items() for code in codes
    }
    sides = list(filter(None, (game.white, game.black)))
    scores = [
        sum(points.get(own.code, 0) for own in side.rounds[: game.round - 1]) for side in sides
    ]
    return -max(scores), -sum(scores), min(side.number for side in sides)


def _add_requests(
    action: Action, swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> None:
    moment, paired = moment_within(action, swiss, None), report.last_paired
    for number, player in report.players.items():
        entrant = entrants[number]
        for at, own in enumerate(player.rounds, 1):
            is_coming = at > paired and own.code in "Z-" and not _has_left(report, number)
            worth = _WORTH.get(own.code, "L" if is_coming else None)
            if worth and not own.opponent and (entrant, at) not in swiss.requested_byes:
                values = {"place": at, "options": {"worth": worth}}
                add_step(action, swiss.competition, moment, "requested bye", entrant, **values)
        known = sum(own.amount for own in swiss.adjustments if own.player == entrant[0])
        if player.adjustment and (amount := player.adjustment - known):
            add_adjustment(action, entrant[0], "points", amount, moment, swiss.competition.id)


def _has_left(report: TournamentReport, number: int) -> bool:
    """Whether a player is to miss all the rounds that are left."""
    coming = range(report.last_paired + 1, report.rounds + 1)
    return bool(coming) and all(report.players[number].round(at).code == "Z" for at in coming)


def _known_entrants(action: Action, report: TournamentReport) -> Entrants:
    names = PlayerNames(action)
    return {number: (names.id(player.name),) for number, player in report.players.items()}


def open_boards(
    action: Action, competition: Competition, report: TournamentReport
) -> dict[int, int]:
    """Return the fixture of each of the file's rows whose board has no result yet."""
    entrants = _known_entrants(action, report)
    boards = {
        (state.fixture.round, frozenset(state.sides)): state.fixture.id
        for state in load_tournament(action, competition).states()
        if state.status == "open"
    }
    keys = {game.row: (game.round, frozenset(_sides(game, entrants))) for game in report.games()}
    return {row: boards[key] for row, key in keys.items() if key in boards}


def settle_the_rest(
    action: Action,
    competition: Competition,
    report: TournamentReport,
    rows: Sequence[Row],
    has_new_rounds: bool,
) -> bool:
    """Once a file's new games are in, take what else it says of a Swiss. Return whether it did."""
    boards, swiss = open_boards(action, competition, report), load_tournament(action, competition)
    entrants, moment = _known_entrants(action, report), moment_within(action, swiss, None)
    lost = [game for game in report.games() if game.codes in _BOTH_LOST and game.row in boards]
    for game in lost:
        for side in _sides(game, entrants):
            add_step(action, competition, moment, "forfeit", side, fixture_id=boards[game.row])
    known = {row.match: boards[row.line] for row in rows if row.match and row.line in boards}
    adopted = _adopt_friendlies(action, competition, known)
    if has_new_rounds:
        for number, entrant in entrants.items():
            if _has_left(report, number) and entrant in swiss.active:
                add_step(action, competition, moment, "withdraw", entrant)
        _notice_differences(action, load_tournament(action, competition), report, entrants)
    return bool(lost or adopted)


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
    """Say who has other points than the file gives them, and who may have left."""
    names, players = EntrantNames(action, entrants.values()), report.players
    points = {line.entrant: line.points for line in group_tables(swiss)[1]}
    if differing := [
        names[entrant]
        for number, entrant in entrants.items()
        if players[number].points not in (None, points.get(entrant))
    ]:
        problem = f"The file's own totals differ from the table's for {listed(differing, most=5)}."
        remedy = Words(
            "If it scores otherwise, give its points with {}.", Command("competition set")
        )
        action.notices.append(Message(problem, remedy))
    last, active = report.last_paired, set(swiss.active)
    missing = [
        names[entrant]
        for number, entrant in entrants.items()
        if entrant in active and players[number].round(last) in _MISSED
        if (entrant, last + 1) not in swiss.requested_byes
    ]
    if missing and last < report.rounds:
        withdraw = Command(f"competition withdraw {shlex.quote(swiss.name)} NAME")
        problem = f"{listed(missing, most=10)} missed round {last}, and will be paired in the next."
        action.notices.append(Message(problem, Words("For one who has left, run {}.", withdraw)))
