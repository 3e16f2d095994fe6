"""A Swiss as FIDE's Tournament Report File."""

from datetime import date
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames, check_published
from ladder.club.competitions.swiss.lookup import find_swiss
from ladder.club.competitions.swiss.rounds import Round, rounds_of
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.competitions.tournament.ratings import official_details
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.files.tournament_reports import (
    DETAIL_RECORDS,
    TIEBREAK_CODES,
    ReportPlayer,
    ReportPoints,
    ReportRound,
    TournamentReport,
)
from ladder.files.write.trf import trf_bytes
from ladder.formats.facts import Entrant
from ladder.formats.swiss.cards import WHITE, CardEntry, pairing_cards, score
from ladder.formats.tables import group_tables
from ladder.messages import Command, Message, Words
from ladder.store.tournaments import StoredTournament
from ladder.text import counted, listed

_CODES = {
    "game": {"W": "1", "D": "=", "L": "0"},
    "unrated": {"W": "W", "D": "D", "L": "L"},
    "forfeit": {"W": "+", "L": "-"},
    "bye": {"W": "U"},
    "absent": {"W": "F", "D": "H", "L": "Z"},
}


class ReportFile(NamedTuple):
    """FIDE's report of a Swiss, and what a federation may miss in it."""

    data: bytes
    players: int
    notices: list[str]


def tournament_report(club: Session, competition: str | None = None) -> ReportFile:
    """Return FIDE's report of a Swiss `competition`, as far as it has come."""
    club.require("organiser")
    with club.reading() as view:
        check_published(stored := find_swiss(view, competition))
        swiss = load_tournament(view, stored)
        cards = pairing_cards(swiss)
        names, details = EntrantNames(view, cards), official_details(view, swiss, cards)
        today = view.today
    _check_fits(swiss)
    rounds, lines = rounds_of(swiss), {line.entrant: line for line in group_tables(swiss)[1]}
    unrated = {
        (side, state.fixture.round)
        for round in rounds
        for state in round.states
        if state.played and not state.played.result.weight
        for side in state.sides
    }
    players = {}
    for number, (entrant, card) in enumerate(cards.items(), 1):
        entries = [_entry(own, (entrant, at) in unrated) for at, own in enumerate(card, 1)]
        entries += _coming_byes(swiss, entrant, _next_day(swiss, rounds, today))
        player = ReportPlayer(number, names[entrant], details[entrant], entries, score(card))
        if line := lines.get(entrant):
            player = player._replace(points=line.points, rank=line.rank, adjustment=line.adjustment)
        players[number] = player
    settings, scoring = swiss.format.settings(), swiss.format.scoring
    codes = [TIEBREAK_CODES.get(tiebreak, "") for tiebreak in scoring.tiebreaks]
    report = TournamentReport(
        name=swiss.name,
        players=players,
        rounds=swiss.last_round if swiss.closing else swiss.format.rounds or 0,
        first_colour=str(settings["first_colour"]),
        details={name: str(settings[name]) for name in DETAIL_RECORDS if settings[name]},
        points=ReportPoints(
            scoring.win_points, scoring.draw_points, scoring.loss_points, scoring.for_a_bye
        ),
        tiebreaks=codes if all(codes) else (),
        days=[round.day_played for round in rounds],
    )
    return ReportFile(trf_bytes(report), len(players), _notices(swiss, report))


def _check_fits(swiss: StoredTournament) -> None:
    scoring = swiss.format.scoring
    if any(entrant[1:] for entrant in swiss.drawn):
        problem = f"{swiss.name} is for pairs, and FIDE's report is for single players."
        raise LadderError(problem, code="not_applicable")
    if scoring.game_points or scoring.score_points or scoring.for_a_walkover != scoring.win_points:
        raise LadderError(
            f"In {swiss.name}, scores or walkovers have points of their own. FIDE's report has "
            "points only for a win, a draw, a loss and a bye.",
            code="not_applicable",
        )


def _entry(entry: CardEntry, is_unrated: bool) -> ReportRound:
    codes = _CODES["unrated" if is_unrated and entry.kind == "game" else entry.kind]
    colour = "-" if not entry.opponent else "w" if entry.colour == WHITE else "b"
    return ReportRound(entry.opponent, colour, codes[entry.outcome] if entry.outcome else " ")


def _coming_byes(swiss: StoredTournament, entrant: Entrant, next_day: date) -> list[ReportRound]:
    """Return an entrant's entries for the rounds to come, so that no program pairs them wrongly."""
    seat, entries = swiss.seats.get(entrant), []
    for at in range(swiss.last_round + 1, 1 if swiss.closing else (swiss.format.rounds or 0) + 1):
        requested = swiss.requested_byes.get((entrant, at))
        is_away = seat and at == swiss.last_round + 1 and seat.away_until >= next_day
        if not seat or seat.left or (is_away and not requested):
            entries.append(ReportRound(code="Z"))
        else:
            entries.append(
                ReportRound(code=_CODES["absent"][requested.worth] if requested else " ")
            )
    return entries


def _next_day(swiss: StoredTournament, rounds: list[Round], today: date) -> date:
    """Return the day of the next round, if the rules date it, or else today."""
    every, last = swiss.format.every, rounds[-1].day if rounds else None
    return swiss.format.day_after(last) if every and last else today


def _notices(swiss: StoredTournament, report: TournamentReport) -> list[str]:
    notices: list[str] = []
    if unfinished := sum(not state.is_settled for state in swiss.states()):
        notices.append(f"It has no result for {counted(unfinished, 'game')}.")
    if unknown := [player.name for player in report.players.values() if not player.details.fide_id]:
        remedy = Words("To give one, run {}.", Command("player edit"))
        notices.append(Message(f"It has no FIDE id for {listed(unknown, most=5)}.", remedy))
    if missing := [name.replace("_", " ") for name in DETAIL_RECORDS if name not in report.details]:
        remedy = Words("For a federation, give those with {}.", Command("competition set"))
        notices.append(Message(f"It names no {listed(missing, 'or')}.", remedy))
    return notices
