"""Who is in a tournament: joining, leaving, changing group, missing a round, and being merged."""

import shlex
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from sqlalchemy import select

from ladder.club.competitions.lookup import entrant_name, no_groups_or_seeds, parse_entrant
from ladder.club.competitions.steps import ADD_ON_JOINING, add_step, check_may_enter, last_day_away
from ladder.club.competitions.swiss.actions import swap_on_boards
from ladder.club.competitions.swiss.byes import (
    follow_absence,
    follow_withdrawal,
    free_from_latest_round,
)
from ladder.club.competitions.swiss.rounds import follow_in_draft_round
from ladder.club.competitions.tournament.draws import (
    moment_within,
    read_for_change,
    redraw,
    update_draw,
)
from ladder.club.competitions.tournament.lookup import (
    find_active_entrant,
    find_tournament_entrant,
    load_tournament,
)
from ladder.club.competitions.tournament.ratings import latecomers_seed
from ladder.club.core.action import Action, Receipt
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.tournament import Tournament
from ladder.inputs import Side, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.limits import Range
from ladder.rating.moments import day_of, end_of
from ladder.store.models import Competition, CompetitionStep, Fixture
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import change_fixture, remove_fixtures
from ladder.text import counted, numbered


def join(
    action: Action, competition: Competition, side: Side, to: int | None, on: When | None
) -> Receipt:
    """Enter a side: in the draw if nothing has been played, or else for the next round or cycle."""
    tournament = read_for_change(action, competition)
    entrant = parse_entrant(action, side, way_out=ADD_ON_JOINING)
    name, seat = entrant_name(action, entrant), tournament.seats.get(entrant)
    format, others = tournament.format, [*tournament.active, *tournament.waiting]
    check_may_enter(action, [entrant], others, may_mix=format.is_open_to_all)
    if seat and seat.successor:
        raise LadderError(
            f"{entrant_name(action, seat.successor)} has {name}'s place in {tournament.name}.",
            Words("If that was a mistake, {} takes it back.", Command("undo ID")),
            code="already_an_entrant",
        )
    moment = moment_within(action, tournament, on)
    if format.placement == "group":
        return _join_group(action, tournament, entrant, to, moment)
    if tournament.has_begun and format.has_fixtures and format.draws_next is None:
        raise LadderError(
            f"{tournament.name} has begun, so nobody can join it.", code="already_begun"
        )
    if to is not None:
        _check_may_seed(tournament, to, len({*tournament.drawn, entrant}))
    if format.has_boards:
        _keep_walkovers_given(action, tournament, entrant, moment)
    seed = to or latecomers_seed(action, tournament, entrant)
    add_step(action, competition, moment, "join", entrant, place=seed)
    if not format.has_fixtures:
        return action.finish(f"{name} joined {tournament.name}.")
    if format.has_courts:
        redraw(action, competition)
        return action.finish(f"{name} joined {tournament.name}.")
    if tournament.is_under_way or not tournament.fixtures:
        follow_in_draft_round(action, tournament)
        _notice_missed_rounds(action, tournament, entrant)
        first, where = tournament.last_round + 1, f", as seed {seed}" if seed else ""
        return action.finish(f"{name} joined {tournament.name} from round {first}{where}.")
    update_draw(action, tournament, [entrant])
    if format.has_boards:
        bye = Command(shlex.join(["competition", "bye", tournament.name, name, "--round", "1"]))
        action.notices.append(Words("If play has begun, {} gives back the boards that were.", bye))
    return action.finish(f"{name} joined {tournament.name}, which has been drawn again.")


def _keep_walkovers_given(
    action: Action, swiss: StoredTournament, entrant: Entrant, moment: int
) -> None:
    """Let the walkovers stand that someone gave by leaving, except in the round under way."""
    for state in swiss.states_for(entrant):
        fixture = state.fixture
        is_over = fixture.round != swiss.last_round
        if is_over and state.status == "walkover" and state.winner != entrant:
            add_step(action, swiss.competition, moment, "forfeit", entrant, fixture_id=fixture.id)


def _notice_missed_rounds(action: Action, swiss: StoredTournament, entrant: Entrant) -> None:
    if entrant not in swiss.seats and swiss.last_round:
        action.notices.append(
            Message(
                f"They have no points for {numbered('round', range(1, swiss.last_round + 1))}.",
                Words("To give them a bye in one, run {}.", Command("competition bye")),
            )
        )


def _join_group(
    action: Action, tournament: StoredTournament, entrant: Entrant, to: int | None, moment: int
) -> Receipt:
    name, seat = entrant_name(action, entrant), tournament.seats.get(entrant)
    group = to if to is None else Range(1, tournament.group_count).check_whole(Option("to"), to)
    if seat and seat.group:
        group = group or seat.group
        if group != seat.group:
            _check_has_not_played(tournament, entrant, name)
    elif tournament.group_count == 1 and not tournament.has_begun:
        group = 1
    add_step(action, tournament.competition, moment, "join", entrant, place=group)
    if group is None:
        command = Command(shlex.join(["competition", "move", tournament.name, name, "--to", "N"]))
        action.notices.append(Words("To put them in a group now, run {}.", command))
        return action.finish(f"{name} joins {tournament.name} in its next cycle.")
    update_draw(action, tournament, [entrant])
    where = f" in {tournament.group_title(group).lower()}" if tournament.group_count > 1 else ""
    return action.finish(f"{name} joined {tournament.name}{where}.")


def move(action: Action, competition: Competition, side: Side, to: int, on: When | None) -> Receipt:
    """Give an entrant who has not played another group, or another seed."""
    tournament = read_for_change(action, competition)
    entrant, name = find_active_entrant(action, tournament, side)
    moment = moment_within(action, tournament, on)
    if tournament.format.placement == "group":
        was = tournament.seats[entrant].group
        to = Range(1, tournament.group_count).check_whole(Option("to"), to)
        before = tournament.group_title(was).lower() if was else "the next cycle"
        after = tournament.group_title(to).lower()
    else:
        _check_may_seed(tournament, to, len(tournament.drawn))
        before, after = f"seed {tournament.drawn.index(entrant) + 1}", f"seed {to}"
    if before == after:
        return action.unchanged(f"{name} already has {after} in {tournament.name}.")
    add_step(action, competition, moment, "move", entrant, place=to)
    if tournament.format.has_boards and tournament.is_under_way:
        follow_in_draft_round(action, tournament)
    else:
        _check_has_not_played(tournament, entrant, name)
        update_draw(action, tournament, [entrant])
    return action.finish(f"Moved {name} to {after} in {tournament.name}.", before, after)


def swap(action: Action, competition: Competition, sides: Sequence[Side]) -> list[Entrant]:
    """Give two entrants who have not played each other's group, seed or board, and return them."""
    tournament = read_for_change(action, competition)
    named = [find_active_entrant(action, tournament, side) for side in sides]
    entrants, moment = [entrant for entrant, _ in named], moment_within(action, tournament, None)
    if tournament.format.has_boards:
        swap_on_boards(action, tournament, dict(named))
        return entrants
    if tournament.format.placement == "group":
        places = [tournament.seats[entrant].group for entrant in entrants]
    else:
        _check_may_seed(tournament, 1, 1)
        places = [tournament.drawn.index(entrant) + 1 for entrant in entrants]
    if None in places:
        raise LadderError(
            f"{named[places.index(None)][1]} is in no group until the next cycle.",
            Words("To hand over a place, run {}.", Command("competition replace")),
            code="not_an_entrant",
        )
    if places[0] == places[1] and entrants[0] != entrants[1]:
        raise LadderError("They are in the same group already.", code="already_done")
    for (entrant, name), place in zip(named, reversed(places), strict=True):
        _check_has_not_played(tournament, entrant, name)
        add_step(action, competition, moment, "move", entrant, place=place)
    update_draw(action, tournament, entrants)
    return entrants


def _check_may_seed(tournament: StoredTournament, seed: int, last: int) -> None:
    if tournament.format.placement != "seed":
        raise no_groups_or_seeds(tournament.competition, field="to")
    if tournament.is_under_way and not tournament.format.has_boards:
        raise LadderError(
            f"{tournament.name} has begun, so its seeds cannot change.",
            code="already_begun",
            field="to",
        )
    Range(1, last).check_whole(Option("to"), seed)


def _check_has_not_played(tournament: StoredTournament, entrant: Entrant, name: str) -> None:
    if tournament.has_result(entrant):
        raise LadderError(
            f"{name} already has a result in {tournament.name}, and so stays in that group.",
            code="already_begun",
            field="to",
        )


def withdraw(
    action: Action, competition: Competition, side: Side, expunge: bool, on: When | None
) -> Receipt:
    """Take an entrant out. With `expunge`, it is as if they had never entered."""
    tournament = read_for_change(action, competition, even_if_closed=expunge)
    entrant = find_tournament_entrant(action, tournament, side)
    name, seat = entrant_name(action, entrant), tournament.seats.get(entrant)
    if seat and (seat.is_expunged or (seat.left and not expunge)):
        raise LadderError(f"{name} has already left {tournament.name}.", code="not_an_entrant")
    moment = moment_within(action, tournament, on)
    if expunge and tournament.format.winners_advance and tournament.has_begun:
        raise LadderError(
            f"{tournament.name} has begun, and a knockout has no table to take results out of.",
            Words("Leave out {}, and their next opponent has a walkover.", Option("expunge")),
            code="not_applicable",
        )
    if not seat:
        add_step(action, competition, moment, "join", entrant)
    if not expunge:
        add_step(action, competition, moment, "withdraw", entrant)
        _notice_fixtures_left(action, tournament, entrant)
        _follow_leaving(action, tournament, entrant)
        return action.finish(f"{name} withdrew from {tournament.name}.")
    add_step(action, competition, moment, "withdraw", entrant, options={"expunge": True})
    if tournament.is_under_way or not tournament.format.has_fixtures:
        follow_in_draft_round(action, tournament)
        if tournament.format.has_courts and not tournament.closing:
            redraw(action, competition)
        return action.finish(
            f"Took {name} and their results out of {tournament.name}. They stay rated."
        )
    if len(set(tournament.drawn) - {entrant}) < 2:
        raise LadderError(
            f"That would leave {tournament.name} with one entrant.",
            Words("To take it back altogether, run {}.", Command("competition void")),
            code="too_few",
        )
    update_draw(action, tournament, [entrant])
    return action.finish(f"Took {name} out of the draw of {tournament.name}.")


def _follow_leaving(action: Action, tournament: StoredTournament, entrant: Entrant) -> None:
    """Draw again what a leaver was to play in, where the format does that."""
    if not tournament.format.has_courts:
        follow_withdrawal(action, tournament, entrant)
        return
    redraw(action, tournament.competition)
    if unscored := _unsettled_fixtures(load_tournament(action, tournament.competition), entrant):
        action.notices.append(
            Message(
                f"They are still on court, with no score for {numbered('fixture', unscored)}.",
                Words("If it is off, run {}.", Command(f"fixture award {unscored[0]} --neither")),
            )
        )


def _unsettled_fixtures(tournament: Tournament, entrant: Entrant) -> list[int]:
    states = tournament.states_for(entrant)
    return [state.fixture.id for state in states if not (state.is_settled or state.played)]


def _notice_fixtures_left(action: Action, tournament: Tournament, entrant: Entrant) -> None:
    """Say what becomes of the fixtures of an entrant who withdraws, and whose results stay."""
    ids = _unsettled_fixtures(tournament, entrant)
    if ids and tournament.format.placement == "group":
        notice = f"Their results stay, and that cancels {counted(len(ids), 'fixture')}."
        remedy = Words("To take their results out too, run it again with {}.", Option("expunge"))
        action.notices.append(Message(notice, remedy))
    elif ids and not tournament.format.has_courts:
        action.notices.append(f"Their opponent in {numbered('fixture', ids)} has a walkover.")


def leave_on_retiring(
    action: Action, competition: Competition, retired: Mapping[int, date]
) -> None:
    """Withdraw the players who have retired."""
    tournament = load_tournament(action, competition)
    for entrant in [*tournament.active, *tournament.waiting]:
        if day := min((retired[player] for player in entrant if player in retired), default=None):
            read_for_change(action, competition)
            moment = moment_within(action, tournament, None if day >= action.today else day)
            add_step(action, competition, moment, "withdraw", entrant)
            action.notices.append(f"{entrant_name(action, entrant)} left {tournament.name}.")
            _follow_leaving(action, tournament, entrant)


def mark_away(
    action: Action, competition: Competition, side: Side, until: When, on: When | None
) -> Receipt:
    """Leave an entrant of a Swiss out of the rounds that are paired for some days."""
    if not FORMATS[competition.kind].allows_absence:
        raise LadderError(
            f"Nobody is away from {competition.name}: that is for a challenge ladder or a Swiss.",
            Words("{} gives a fixture another day.", Command("fixture edit")),
            code="not_applicable",
        )
    tournament = read_for_change(action, competition)
    entrant, name = find_active_entrant(action, tournament, side)
    moment = moment_within(action, tournament, on)
    is_away = tournament.seats[entrant].away_until >= day_of(moment)
    last = last_day_away(action, name, until, day_of(moment), is_away)
    add_step(action, competition, moment, "away", entrant, until=end_of(last))
    follow_absence(action, tournament, entrant, day_of(moment))
    if last == day_of(moment) - timedelta(1):
        return action.finish(f"{name} is back in {tournament.name}.")
    return action.finish(f"{name} is left out of the rounds of {tournament.name} until {last}.")


def mark_tournaments_changed(action: Action, old: int) -> None:
    """Mark a player's tournaments as changed, even void ones, so no undo mixes two draws."""
    step = CompetitionStep
    theirs = select(step.competition_id).where((step.player_id == old) | (step.partner_id == old))
    entered = set(action.connection.scalars(theirs))
    every = action.club_tournaments(with_void=True, with_drafts=True)
    ids = [row.id for row in every if row.id in entered]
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
        name = entrant_name(action, entrant)
        action.notices.append(f"The second entry in {competition.name}, as {name}, is taken out.")


def _remove_seat(action: Action, tournament: StoredTournament, entrant: Entrant) -> None:
    if tournament.format.has_boards and not tournament.closing:
        free_from_latest_round(action, tournament, entrant)
        tournament = load_tournament(action, tournament.competition)
    entrants_in = tournament.format.entrants_in
    theirs = [
        fixture
        for fixture in tournament.fixtures
        if any(entrant in entrants_in(side) for side in fixture.sides)
    ]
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
    if tournament.format.has_courts and not tournament.closing:
        redraw(action, tournament.competition)
