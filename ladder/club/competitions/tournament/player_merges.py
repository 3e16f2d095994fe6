"""What becomes of a tournament when two of its players turn out to be one."""

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.lookup import is_tournament, load_tournament
from ladder.club.core.action import Action
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, entrant_of
from ladder.messages import Command, Words
from ladder.store.models import Competition, CompetitionStep, Fixture
from ladder.store.tournaments import StoredTournament, change_fixture, remove_fixtures


def mark_tournaments_changed(action: Action, old: int) -> None:
    """Mark a player's tournaments as changed, even void ones, so no undo mixes two draws."""
    step = CompetitionStep
    theirs = select(step.competition_id).where((step.player_id == old) | (step.partner_id == old))
    query = select(Competition).where(Competition.id.in_(theirs))
    ids = [competition.id for competition in action.load(query) if is_tournament(competition)]
    action.journal.change(Competition, ids, rates=False)
    # A cup's later ties name nobody, and so would not change with the player's own.
    is_later = Fixture.first_id.is_(None) | Fixture.second_id.is_(None)
    ties = select(Fixture.id).where(Fixture.competition_id.in_(theirs), is_later)
    action.journal.change(Fixture, action.connection.scalars(ties).all())


def keep_one_seat(
    action: Action, competition: Competition, old: int, kept: int, problem: str
) -> None:
    """Where both players have a seat, take away one that has no results. Refuse if both have."""
    tournament = load_tournament(action, competition)
    seats = [entrant for player in (old, kept) for entrant in tournament.seats if player in entrant]
    if len({old in entrant for entrant in seats}) < 2:
        return

    def claim(entrant: Entrant) -> tuple[bool, ...]:
        seat = tournament.seats[entrant]
        has_results = tournament.has_result(entrant) and not seat.is_expunged
        return has_results, not seat.left, bool(seat.group), kept in entrant

    *others, _ = sorted(seats, key=claim)
    if claim(others[-1])[0]:
        expunge = Command("competition withdraw NAME SIDE --expunge")
        remedy = Words("Take one out first, with {}.", expunge)
        raise LadderError(
            f"{problem}: both have results in {competition.name}.",
            "" if tournament.format.winners_advance else remedy,
            code="cannot_merge",
        )
    for entrant in others:
        _remove_seat(action, tournament, entrant)
        name = EntrantNames(action, [entrant])[entrant]
        action.notices.append(f"The second entry in {competition.name}, as {name}, is taken out.")


def _remove_seat(action: Action, tournament: StoredTournament, entrant: Entrant) -> None:
    theirs = [fixture for fixture in tournament.fixtures if entrant in fixture.sides]
    if tournament.format.winners_advance:
        for tie in theirs:
            first, second = (() if side == entrant else side for side in tie.sides)
            change_fixture(action.journal, tie._replace(sides=(first, second)))
    else:
        remove_fixtures(
            action.journal, tournament.competition.id, {fixture.id for fixture in theirs}
        )
    step = CompetitionStep
    steps = select(step.id, step.player_id, step.partner_id).where(
        step.competition_id == tournament.competition.id
    )
    own = [number for number, *players in action.rows(steps) if entrant_of(players) == entrant]
    action.journal.remove(CompetitionStep, own)
