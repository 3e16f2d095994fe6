"""Storing and changing where a match counts, and saying why one is a friendly."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import select

from ladder.club.competitions.assignment import (
    Assigner,
    Assignment,
    describe_assignment,
    read_assignment,
    sides_of,
)
from ladder.club.competitions.steps import rely_on
from ladder.club.core.action import Action
from ladder.club.core.phrases import edit_command
from ladder.formats import facts
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.competitions import played_of, read_challenges
from ladder.store.conditions import among, in_league
from ladder.store.matches import read_matches
from ladder.store.models import (
    Challenge,
    Competition,
    CompetitionMatch,
    Fixture,
    Match,
    Participant,
)

if TYPE_CHECKING:
    from ladder.formats.positions import Ladder
    from ladder.formats.tournament import FixtureState


def store_assignments(
    action: Action, assigned: Sequence[tuple[events.Match, Assignment]], *, counts: bool = True
) -> None:
    """Store the assignments of matches that have none. `counts` is False for a waiting result."""
    if not assigned:
        return
    journal, folded = action.journal, action.memo.ladders
    rows = [
        (match.id, to.competition.id, to.challenge, to.fixture, _is_late(action, to.challenge))
        for match, to in assigned
    ]
    ids = range(assigned[0][0].id, assigned[-1][0].id + 1)
    columns = ("match_id", "competition_id", "challenge_id", "fixture_id", "is_late")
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


def _is_late(action: Action, challenge: int | None) -> bool:
    """Whether a player enters a challenge's result after the day to reply."""
    if action.is_for_organiser or not challenge:
        return False
    ((reply_by,),) = action.rows(select(Challenge.reply_by).where(Challenge.id == challenge))
    return action.today > day_of(reply_by)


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
) -> None:
    """Reassign a stored match and say so, if it counts elsewhere now."""
    if (was := read_assignment(action, match.id)) != assignment:
        action.notices.append(
            f"Match {match.id} was {describe_assignment(was)}, "
            f"and is now {describe_assignment(assignment)}."
        )
        reassign(action, match, assignment)


def mark_lost_results(action: Action) -> None:
    """Mark each challenge whose result an action took away or moved from before a later one.

    It would otherwise be open at that one's issue, and cancel it.
    """
    journal, link = action.journal, CompetitionMatch
    moments, seqs = (journal.earlier_values(Match, column) for column in ("moment", "seq"))
    linked = select(link.match_id, link.challenge_id).where(*among(link.match_id, moments))
    links = dict(action.rows(linked)) | journal.earlier_values(link, "challenge_id")
    for match, number in links.items():
        if not (number and moments.get(match)):
            continue
        for challenge in read_challenges(action.connection, Challenge.id == number).values():
            if challenge.seemed_over_at(moments[match]):
                continue
            since = Challenge.moment.between(moments[match], end_of(challenge.play_by))
            # An undo simply goes back to how things were for a challenge that was there first.
            after = Challenge.seq > (seqs[match] if action.name == "undo" else 0)
            later = read_challenges(action.connection, since, after, Challenge.id != number)
            if any(set(other.sides) & set(challenge.sides) for other in later.values()):
                journal.change(Challenge, [number], has_lost_result=True)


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
    settled, drafted = dict(assigner.settled(match)), assigner.with_draft_round_for(match)
    for swiss in drafted:
        yield _still_a_draft(match, swiss)
    for draw, state in () if drafted else settled.items():
        yield _already_settled(match, names, draw, state)
    for ladder in assigner.ladders_for(match):
        yield _not_counted(match, ladder, "and moves no position in {}")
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
) -> Message:
    if state.played:
        steps = Command("undo"), edit_command(state.played.match, match, names)
        remedies = [
            Words("To correct match {} instead, run {}, and then {}.", state.played.match, *steps)
        ]
    else:
        steps = Command(f"fixture reopen {state.fixture.id}"), assign_command(match, competition)
        remedies = [Words("To count it there, run {}, and then {}.", *steps)]
    return Message(f"It is a friendly, as {settled_words(competition, state)}.", *remedies)


def _still_a_draft(match: events.Match, swiss: Competition) -> Message:
    steps = Command(f"competition publish {shlex.quote(swiss.name)}"), assign_command(match, swiss)
    return Message(
        f"It is a friendly, as their round of {swiss.name} is still a draft.",
        Words("To count it there, run {}, and then {}.", *steps),
    )


def _too_early(match: events.Match, competition: Competition) -> Message:
    name, day = shlex.quote(competition.name), day_of(match.moment)
    steps = Command(f"competition set {name} --starts {day}"), assign_command(match, competition)
    return Message(
        f"It is a friendly, as {competition.name} started later, on {day_of(competition.moment)}.",
        Words("To count it there, run {}, and then {}.", *steps),
    )
