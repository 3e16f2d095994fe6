"""A Swiss from FIDE's report of it: its players, rounds and byes. Its games come in as rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date
from itertools import combinations

from ladder.club.competitions.lookup import check_published
from ladder.club.competitions.naming import store_competition
from ladder.club.competitions.options import stored_options
from ladder.club.competitions.steps import NewSeat, add_step, check_may_enter
from ladder.club.competitions.swiss.actions import pairing_moment
from ladder.club.competitions.swiss.rounds import rounds_of
from ladder.club.competitions.tournament import lifecycle
from ladder.club.competitions.tournament.draws import moment_within, read_for_change
from ladder.club.competitions.tournament.lookup import draft_round_refusal, load_tournament
from ladder.club.core.action import Action
from ladder.club.core.roster import player_by_any_name, read_official_details
from ladder.club.imports.names import BadRowsError, PlayerNames
from ladder.club.imports.request import ImportRequest
from ladder.club.players.adjustments import add_adjustment
from ladder.club.players.new_players import add_memberships
from ladder.club.players.official_details import set_official_details
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.files.tournament_reports import (
    TIEBREAK_CODES,
    ReportGame,
    TournamentReport,
)
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.formats.swiss.rounds import MOST_ENTRANTS
from ladder.messages import Command, Message, Words
from ladder.rating.limits import Range
from ladder.rating.moments import moment_of
from ladder.rating.results import Outcome
from ladder.store.models import Competition, CompetitionStep, PlayerName
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import add_fixtures
from ladder.text import LONGEST_NAME, clean_name, counted, listed, name_key

_PAIRING_BYE = ("U", "1")
_WORTH: dict[str, Outcome] = {"F": "W", "+": "W", "H": "D", "=": "D"}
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
    _store_file_ratings(action, competition, report, entrants)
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
    rounds = rounds_of(load_tournament(action, competition))
    if report.last_paired <= len(rounds):
        if report.last_paired < len(rounds) or not rounds or rounds[-1].has_results:
            return "", []
        # The file's program may have paired that round again.
        entrants, new = _find_players(action, report, request.add)
        _check_has_same_rounds(load_tournament(action, competition), report, entrants)
        return "", new
    swiss = read_for_change(action, competition)
    if swiss.draft_round:
        raise draft_round_refusal(swiss)
    entrants, new = _find_players(action, report, request.add)
    _check_has_same_rounds(swiss, report, entrants)
    _store_entrants(action, swiss, report, entrants)
    if report.rounds > (swiss.format.rounds or 0):
        options = stored_options(action, {"rounds": report.rounds})
        add_step(action, competition, moment_within(action, swiss, None), "rules", options=options)
    _add_rounds(action, swiss, report, entrants, _round_days(report, reading))
    return f"Added {counted(report.last_paired - swiss.last_round, 'round')} to {swiss.name}.", new


def _store_entrants(
    action: Action, swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> None:
    """Enter a file's latecomers and those who have come back, and give everyone its seeds."""
    competition, moment = swiss.competition, moment_within(action, swiss, None)
    new = {number: side for number, side in entrants.items() if side not in swiss.seats}
    back = [
        side
        for number, side in entrants.items()
        if side in swiss.withdrawn
        if any(own.opponent for own in report.players[number].rounds[swiss.last_round :])
    ]
    check_may_enter(action, [*new.values(), *back], swiss.active)
    for entrant in (*new.values(), *back):
        add_step(action, competition, moment, "join", entrant)
    _store_file_ratings(action, competition, report, new)
    order = load_tournament(action, competition).drawn
    for at, entrant in enumerate(entrants[number] for number in sorted(entrants)):
        if entrant in order[at + 1 :]:
            order.insert(at, order.pop(order.index(entrant)))
            add_step(action, competition, moment, "move", entrant, place=at + 1)


def _find_players(
    action: Action, report: TournamentReport, add: bool
) -> tuple[Entrants, list[str]]:
    """Find each player by name or by FIDE id, or add them. Give them the details that they lack."""
    Range(2, MOST_ENTRANTS).check("The number of players in a Swiss", len(report.players))
    _match_fide_ids(action, report)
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


def _match_fide_ids(action: Action, report: TournamentReport) -> None:
    """Let a new name stand for the member who has its FIDE id. Refuse a namesake with another."""
    known, problems = read_official_details(action), []
    holders = {own.fide_id: player for player, own in known.items()}
    for player in report.players.values():
        if not (fide_id := player.details.fide_id):
            continue
        holder, named = holders.get(fide_id), player_by_any_name(action, player.name)
        if holder and not named:
            name = clean_name(player.name)
            action.journal.add(PlayerName, player_id=holder, key=name_key(name), name=name)
        elif named and (other := known[named.id].fide_id) not in (None, fide_id):
            problem = f"{player.name} has the FIDE id {fide_id} here, and {other} in the club."
            remedy = Words("Correct one, or for a namesake run {}.", Command("player rename"))
            problems.append(Problem(player.line, Message(problem, remedy)))
    if problems:
        raise BadRowsError(problems, ())


def _store_file_ratings(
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
    if report.unread_rules:
        action.notices.append(
            f"Left out the file's {listed(report.unread_rules)}, so later rounds may be paired "
            "otherwise than its program would."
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


def sides_of_game(game: ReportGame, entrants: Entrants) -> tuple[Entrant, Entrant]:
    """Return White and Black, who for a bye is empty."""
    return entrants[game.white.number], entrants[game.black.number] if game.black else ()


def _check_has_same_rounds(
    swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> None:
    boards = defaultdict(set)
    for game in (game for game in report.games() if game.black):
        boards[game.round].add(frozenset(sides_of_game(game, entrants)))
    for round in rounds_of(swiss):
        if {frozenset(state.as_fixture.sides) for state in round.states} != boards[round.number]:
            raise LadderError(
                f"Round {round.number} of {swiss.name} has other pairings than the file has.",
                Words(
                    "If it has no result, run {} and import the file again.",
                    Command("competition unpair"),
                ),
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
            facts.Fixture(sides_of_game(game, entrants), round=at, slot=slot, home=0, due=due)
            for slot, game in enumerate(boards)
        ]
        add_fixtures(action.journal, competition.id, fixtures)
        moment = pairing_moment(action, swiss, day)
        for game in (game for game in games[at] if game.codes in _PAIRING_BYE):
            add_step(action, competition, moment, "bye", entrants[game.white.number], place=at)
    _store_requests(action, swiss, report, entrants)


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


def _store_requests(
    action: Action, swiss: StoredTournament, report: TournamentReport, entrants: Entrants
) -> None:
    """Give a Swiss the file's requested byes and adjustments, in place of its own."""
    moment, wanted = moment_within(action, swiss, None), requested_byes(report, entrants)
    # A file does not tell a bye without points from a round that was missed.
    stale = [
        own.step
        for key, own in swiss.requested_byes.items()
        if own.worth != wanted.get(key, "L" if key[1] <= report.last_paired else None)
    ]
    action.journal.remove(CompetitionStep, stale)
    kept = {key for key, own in swiss.requested_byes.items() if own.step not in stale}
    for (entrant, at), worth in wanted.items():
        if (entrant, at) not in kept:
            values = {"place": at, "options": {"worth": worth}}
            add_step(action, swiss.competition, moment, "requested bye", entrant, **values)
    for number, (player,) in entrants.items():
        known = sum(own.amount for own in swiss.adjustments if own.player == player)
        if (given := report.players[number].adjustment) and given != known:
            add_adjustment(action, player, "points", given - known, moment, swiss.competition.id)


def requested_byes(
    report: TournamentReport, entrants: Entrants
) -> dict[tuple[Entrant, int], Outcome]:
    """Return what each of a file's requested byes is worth, by entrant and round."""
    paired = report.last_paired
    return {
        (entrants[number], at): worth
        for number, player in report.players.items()
        for at, own in enumerate(player.rounds, 1)
        if not own.opponent
        if (worth := _WORTH.get(own.code, "L" if at > paired and own.code in "Z-" else None))
    }
