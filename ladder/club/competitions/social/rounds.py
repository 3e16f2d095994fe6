"""Storing the rounds of a social evening."""

from ladder.club.competitions.lookup import entrant_ratings
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.competitions.tournament.redrawn_fixtures import replace_fixtures
from ladder.club.core.action import Action
from ladder.formats.social.draw import Round, draw_rounds, last_round_begun
from ladder.formats.social.format import Social
from ladder.rating.limits import Range
from ladder.rating.moments import day_of
from ladder.store.models import Competition, CompetitionStep
from ladder.store.tournaments import StoredTournament

_PLAYERS = Range(0, 200)


def draw_coming_rounds(action: Action, competition: Competition, is_new: bool = False) -> None:
    """Draw the rounds that have not begun, for those who are present now."""
    evening = load_tournament(action, competition)
    assert isinstance(evening.format, Social)
    begun = last_round_begun(evening)
    numbers = range(begun + 1, evening.format.last_round_to_draw(evening, begun) + 1)
    rounds = store_rounds(action, evening, numbers)
    if is_new or competition.is_draft:
        return
    if rounds:
        first, last = rounds[0].number, rounds[-1].number
        which = f"Round {first} is" if first == last else f"Rounds {first} to {last} are"
        action.notices.append(f"{which} drawn again.")
    elif numbers:
        action.notices.append("Fewer than four are left, so no further round is drawn.")


def store_rounds(action: Action, evening: StoredTournament, numbers: range) -> list[Round]:
    """Draw these rounds, in place of any from the first of them on."""
    format, competition, journal = evening.format, evening.competition, action.journal
    assert isinstance(format, Social)
    _PLAYERS.check("The number of players at a social evening", len(evening.active))
    ratings = entrant_ratings(action, evening.active) if format.pairing == "balanced" else {}
    # The same players get another draw on another day, and a dry run shows the real one.
    seed = 1000 * day_of(competition.moment).toordinal()
    rounds = draw_rounds(format, evening, numbers, ratings, seed)
    old = [fixture for fixture in evening.fixtures if (fixture.round or 0) >= numbers.start]
    replace_fixtures(action, evening, old, [court for own in rounds for court in own.fixtures])
    old_rests = [step.id for step in evening.byes if (step.place or 0) >= numbers.start]
    journal.remove(CompetitionStep, old_rests)
    if rests := [(player, own.number) for own in rounds for (player,) in own.resting]:
        first, seq = journal.take("competition_steps", len(rests)), journal.take("seq", len(rests))
        columns = (
            "id",
            "seq",
            "player_id",
            "place",
            "league_id",
            "moment",
            "competition_id",
            "kind",
        )
        shared = competition.league_id, competition.moment, competition.id, "bye"
        rows = ((first + at, seq + at, *rest, *shared) for at, rest in enumerate(rests))
        journal.add_many(
            CompetitionStep, range(first, first + len(rests)), columns, rows, rates=False
        )
    return rounds
