"""Storing and changing where a match counts, and saying why one is a friendly."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING

from sqlalchemy import select

from ladder.club.competitions.assignment import (
    Assigner,
    Assignment,
    describe_assignment,
    read_assignment,
    sides_of,
)
from ladder.club.competitions.lookup import ladder_now
from ladder.club.competitions.steps import rely_on
from ladder.club.core.action import Action
from ladder.club.core.phrases import edit_command
from ladder.formats import facts
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.competitions import played_of, read_challenges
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

if TYPE_CHECKING:
    from ladder.formats.positions import Ladder
    from ladder.formats.tournament import FixtureState


def notice_out_of_reach(
    action: Action, competition: Competition, matches: Sequence[events.Match]
) -> None:
    """Tell of stored matches that had no challenge, and whose sides were too far apart."""
    ladder = ladder_now(action, competition, min(day_of(match.moment) for match in matches))
    if too_far := [match.id for match in matches if match.id in ladder.out_of_reach]:
        action.notices.append(
            f"The sides of {numbered('match', too_far)} were out of each other's reach, "
            f"which {competition.name} counts all the same."
        )


def store_assignments(
    action: Action, assigned: Sequence[tuple[events.Match, Assignment]], *, counts: bool = True
) -> None:
    """Store the assignments of matches that have none. `counts` is False for a waiting result."""
    if not assigned:
        return
    journal, folded = action.journal, action.memo.ladders
    rows = [(match.id, to.competition.id, to.challenge, to.fixture) for match, to in assigned]
    ids = range(assigned[0][0].id, assigned[-1][0].id + 1)
    columns = ("match_id", "competition_id", "challenge_id", "fixture_id")
    journal.add_many(CompetitionMatch, ids, columns, rows)
    journal.use(Challenge, [to.challenge for _, to in assigned if to.challenge])
    mark_fixtures_changed(action, [to for _, to in assigned])
    action.memo.ladders = _extended(folded, assigned, counts) if folded else {}
    for competition in {to.competition for _, to in assigned}:
        own = [(match, to) for match, to in assigned if to.competition == competition]
        if any(to.earns_points for _, to in own):
            journal.use(Competition, [competition.id])
        else:
            rely_on(action, competition, {side for match, _ in own for side in sides_of(match)})
        if unchallenged := [match for match, to in own if to.is_free_play]:
            notice_out_of_reach(action, competition, unchallenged)


def _extended(
    ladders: "dict[int, Ladder]", assigned: Sequence[tuple[events.Match, Assignment]], counts: bool
) -> "dict[int, Ladder]":
    """Add new results to the ladders that are already folded. Leave out any whose past changes."""
    from ladder.formats.challenge_fold import extend

    for match, (competition, challenge, *_) in assigned:
        ladder = ladders.get(competition.id)
        if ladder and not extend(ladder, played_of(match, counts), challenge):
            del ladders[competition.id]
    return ladders


def mark_fixtures_changed(action: Action, assignments: Sequence[Assignment | None]) -> None:
    """Note fixtures that gain or lose a result as changed, so that no undo gives one a second."""
    action.journal.change(Fixture, [to.fixture for to in assignments if to and to.fixture])


def reassign(action: Action, match: events.Match, assignment: Assignment | None) -> None:
    """Change where a stored match counts."""
    action.journal.change(Match, [match.id])  # Positions are worked out again from here.
    mark_fixtures_changed(action, [read_assignment(action, match.id)])
    action.journal.remove(CompetitionMatch, [match.id])
    store_assignments(action, [(match, assignment)] if assignment else [])


def reassign_with_notice(
    action: Action, match: events.Match, assignment: Assignment | None
) -> bool:
    """Reassign a stored match and say so, if it counts elsewhere now. Return whether it does."""
    if (was := read_assignment(action, match.id)) != assignment:
        action.notices.append(
            f"Match {match.id} was {describe_assignment(was)}, "
            f"and is now {describe_assignment(assignment)}."
        )
        reassign(action, match, assignment)
    return was != assignment


def unlink_if_late(action: Action, match: events.Match, entered: date) -> None:
    """Unlink a voided result from its challenge if it was entered after the reply deadline.

    Otherwise a defender could wipe out a forfeit by entering any result and withdrawing it.
    """
    if (was := read_assignment(action, match.id)) and was.challenge:
        challenge = read_challenges(action.connection, Challenge.id == was.challenge)[was.challenge]
        if entered > challenge.reply_by:
            reassign(action, match, Assignment(was.competition))


def adopt_result(action: Action, competition: Competition, challenge: facts.Challenge) -> bool:
    """Give a backdated challenge the result that its sides have played. Return whether it did."""
    theirs = select(Participant.match_id).where(Participant.player_id == challenge.challenger[0])
    in_time = Match.moment.between(start_of(day_of(challenge.moment)), end_of(challenge.play_by))
    where = in_league(Match, competition.league_id), Match.id.in_(theirs), Match.status != "void"
    for match in list(read_matches(action.connection, *where, in_time)):
        was = read_assignment(action, match.id)
        if sides_of(match) != set(challenge.sides) or was not in (None, Assignment(competition)):
            continue
        if was and match.moment > challenge.moment:
            reassign(action, match, Assignment(competition, challenge.id))
            action.notices.append(f"Match {match.id} is its result.")
            return True
        action.notices.append(
            Message(
                f"These sides played match {match.id} on {day_of(match.moment)}.",
                Words("If that was this challenge, run {}.", assign_command(match, competition)),
            )
        )
    return False


def friendly_notices(
    assigner: Assigner, match: events.Match, names: Mapping[int, str]
) -> Iterator[Message]:
    """Yield a notice for each competition in which a match could have counted."""
    draws, settled = assigner.draws_for(match), dict(assigner.settled(match))
    for draw, state in settled.items():
        yield _already_settled(match, names, draw, state, has_another=draw in draws)
    missed = dict.fromkeys(assigner.ladders_for(match), "and moves no position in {}")
    missed |= dict.fromkeys(draws, "as their fixture in {} was due at another time")
    for competition in sorted(missed.keys() - settled.keys(), key=lambda row: row.id):
        yield _not_counted(match, competition, missed[competition])
    for table in assigner.tables_for(match)[-1:]:
        yield _not_counted(match, table, "and earns no points in {}")
    for draw in () if settled else assigner.started_just_after(match):
        yield _too_early(match, draw)


def settled_words(competition: Competition, state: "FixtureState") -> str:
    """Say why two sides' fixture takes no result."""
    how = f"has match {state.played.match} as its result" if state.played else "was awarded"
    return f"their fixture in {competition.name} {how}"


def assign_command(match: events.Match, competition: Competition) -> Command:
    """Return the command that makes a match count in a competition."""
    return Command(f"match edit {match.id} --in {shlex.quote(competition.name)}")


def _not_counted(match: events.Match, competition: Competition, why: str) -> Message:
    remedy = Words("To count it there, run {}.", assign_command(match, competition))
    return Message(f"It is a friendly, {why.format(competition.name)}.", remedy)


def _already_settled(
    match: events.Match,
    names: Mapping[int, str],
    competition: Competition,
    state: "FixtureState",
    has_another: bool,
) -> Message:
    if state.played:
        steps = Command("undo"), edit_command(state.played.match, match, names)
        remedies = [
            Words("To correct match {} instead, run {}, and then {}.", state.played.match, *steps)
        ]
    else:
        steps = Command(f"fixture reopen {state.fixture.id}"), assign_command(match, competition)
        remedies = [Words("To count it there, run {}, and then {}.", *steps)]
    if has_another:
        other = "If match {} is their other fixture, played at another time, run {}."
        remedies.append(Words(other, match.id, assign_command(match, competition)))
    return Message(f"It is a friendly, as {settled_words(competition, state)}.", *remedies)


def _too_early(match: events.Match, competition: Competition) -> Message:
    name, day = shlex.quote(competition.name), day_of(match.moment)
    steps = Command(f"competition set {name} --starts {day}"), assign_command(match, competition)
    return Message(
        f"It is a friendly, as {competition.name} started later, on {day_of(competition.moment)}.",
        Words("To count it there, run {}, and then {}.", *steps),
    )
