"""Storing and changing where a match counts, and telling the organiser."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import select

from ladder.club.competitions.assignment import (
    Placing,
    placing_words,
    read_placing,
    sides_of,
)
from ladder.club.competitions.friendlies import put_in
from ladder.club.competitions.lookup import (
    is_ladder,
    ladder_now,
)
from ladder.club.competitions.steps import rely_on
from ladder.club.core.action import Action
from ladder.formats import facts
from ladder.messages import Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.competitions import read_challenges
from ladder.store.conditions import in_league
from ladder.store.matches import read_matches
from ladder.store.models import (
    Challenge,
    Competition,
    CompetitionMatch,
    Fixture,
    Match,
    Participant,
)
from ladder.text import numbered


def notice_out_of_reach(action: Action, competition: Any, matches: Sequence[events.Match]) -> None:
    """Tell of stored matches that had no challenge, and whose sides were too far apart."""
    ladder = ladder_now(action, competition, min(day_of(match.moment) for match in matches))
    too_far = [match.id for match in matches if match.id in ladder.out_of_reach]
    if too_far:
        action.notices.append(
            f"The sides of {numbered('match', too_far)} were out of each other's reach, "
            f"which {competition.name} counts all the same."
        )


def place_new(action: Action, placed: Sequence[tuple[events.Match, Placing]]) -> None:
    """Store where matches count that count nowhere yet."""
    if not placed:
        return
    rows = [(match.id, each.competition.id, each.challenge, each.fixture) for match, each in placed]
    ids, journal = range(placed[0][0].id, placed[-1][0].id + 1), action.journal
    columns = ("match_id", "competition_id", "challenge_id", "fixture_id")
    journal.add_many(CompetitionMatch, ids, columns, rows)
    journal.use(Challenge, [placing.challenge for _, placing in placed if placing.challenge])
    note_filled(action, [placing for _, placing in placed])
    for competition in {placing.competition for _, placing in placed}:
        own = [(match, placing) for match, placing in placed if placing.competition == competition]
        if is_ladder(competition):
            rely_on(action, competition, {side for match, _ in own for side in sides_of(match)})
        else:
            journal.use(Competition, [competition.id])
        if unchallenged := [match for match, placing in own if placing.is_free_play]:
            notice_out_of_reach(action, competition, unchallenged)


def note_filled(action: Action, placings: Sequence[Placing | None]) -> None:
    """Note fixtures that gain or lose a result as changed, so that no undo gives one a second."""
    action.journal.change(Fixture, [each.fixture for each in placings if each and each.fixture])


def place_again(action: Action, match: events.Match, placing: Placing | None) -> None:
    """Change where a stored match counts."""
    action.journal.change(Match, [match.id])  # Positions are worked out again from here.
    note_filled(action, [read_placing(action, match.id)])
    action.journal.remove(CompetitionMatch, [match.id])
    place_new(action, [(match, placing)] if placing else [])


def move_placing(action: Action, match: events.Match, placing: Placing | None) -> bool:
    """Put a stored match where it now counts. Return whether that is somewhere else."""
    if (was := read_placing(action, match.id)) != placing:
        action.notices.append(
            f"Match {match.id} was {placing_words(was)}, and is now {placing_words(placing)}."
        )
        place_again(action, match, placing)
    return was != placing


def release_if_late(action: Action, match: events.Match, entered: date) -> None:
    """Part a player's void entry from its challenge if it came too late to accept that.

    Otherwise a defender could wipe out a forfeit by entering any result and withdrawing it.
    """
    if (was := read_placing(action, match.id)) and was.challenge:
        challenge = read_challenges(action.connection, Challenge.id == was.challenge)[was.challenge]
        if entered > challenge.reply_by:
            place_again(action, match, Placing(was.competition))


def adopt_result(action: Action, competition: Any, challenge: facts.Challenge) -> bool:
    """Let a challenge that is entered late take its sides' result. Say whether it did."""
    theirs = select(Participant.match_id).where(Participant.player_id == challenge.challenger[0])
    for match in list(
        read_matches(
            action.connection,
            in_league(Match, competition.league_id),
            Match.id.in_(theirs),
            Match.moment.between(start_of(day_of(challenge.moment)), end_of(challenge.play_by)),
            Match.status != "void",
        )
    ):
        was = read_placing(action, match.id)
        if sides_of(match) != frozenset(challenge.sides) or (was and was != Placing(competition)):
            continue
        if was and match.moment > challenge.moment:
            place_again(action, match, Placing(competition, challenge.id))
            action.notices.append(f"Match {match.id} is its result.")
            return True
        action.notices.append(
            Message(
                f"These sides played match {match.id} on {day_of(match.moment)}.",
                Words("If that was this challenge, run {}.", put_in(match, competition)),
            )
        )
    return False
