"""Storing a card. Once it counts, each rubber that was played is an ordinary match."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from ladder.club.competitions.assignment import describe_assignment, read_assignment, sides_of
from ladder.club.core.action import Action
from ladder.club.core.session import Visitor
from ladder.club.matches.claims import set_status, take_over
from ladder.club.matches.corrections import write_correction
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.reports.reporters import (
    add_reporter,
    count_as_report,
    read_reporters,
    report_of,
)
from ladder.club.matches.reports.same_match import NEAR_DAYS, Report, comparable, compare
from ladder.club.matches.reports.second_reports import merge_reports
from ladder.club.squads.card_drafts import CardDraft
from ladder.club.squads.cards import read_card_row
from ladder.formats.scorecards import Rubber
from ladder.formats.tournament import FixtureState
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, end_of, start_of
from ladder.rating.results import WIN
from ladder.store.conditions import in_league
from ladder.store.matches import add_matches
from ladder.store.models import (
    Card,
    CardStatus,
    Competition,
    CompetitionMatch,
    Fixture,
    JsonObject,
    Match,
    Participant,
    Player,
)
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.cards import card_content, drop_rubbers
from ladder.text import numbered


def store_card(
    action: Action,
    tournament: StoredTournament,
    card: CardDraft,
    status: CardStatus,
    captain: int | None = None,
    counts_at: int | None = None,
    objection: str | None = None,
) -> None:
    """Write a card over any that its fixture has. One that waits holds its rubbers itself."""
    journal = action.journal
    kept = [rubber for rubber in card.rubbers if status != "counted" or not rubber.sides[0]]
    values: JsonObject = {"first_id": card.squads[0], "second_id": card.squads[1], "status": status}
    values |= {"played_at": card.when.moment, "timed": card.when.timed, "objection": objection}
    values |= {
        "content": card_content(kept, card.total),
        "captain_id": captain,
        "counts_at": counts_at,
    }
    if row := read_card_row(action, card.fixture):
        journal.change(Card, [row.id], **values)
    else:
        journal.add(Card, fixture_id=card.fixture, **values)
    if status != "counted":  # Those of an earlier card that were all voided must not come back.
        journal.remove(CompetitionMatch, _linked(action, card.fixture).values())
    journal.change(Fixture, [card.fixture])
    journal.use(Competition, [tournament.competition.id])
    journal.use(Player, players_in(side for rubber in card.rubbers for side in rubber.sides))


def _linked(action: Action, fixture_id: int) -> dict[int, int]:
    """Read the match of each of a card's rubbers, void ones included."""
    query = select(CompetitionMatch.rubber, CompetitionMatch.match_id)
    return {at or 0: match for at, match in action.rows(query.filter_by(fixture_id=fixture_id))}


def count_card(
    action: Action,
    tournament: StoredTournament,
    state: FixtureState,
    card: CardDraft,
    reporter: Visitor | None,
) -> None:
    """Store a card that counts. A rubber that it had already is corrected, and keeps its number."""
    # In chess the colours change from board to board, so being at home gives nobody White.
    home = None if state.fixture.home is None or action.league.terms.is_chess else 0
    played = {own.number: as_match(card, own, home) for own in card.rubbers if own.sides[0]}
    linked = _linked(action, card.fixture)
    on_file = read_stored(action, Match.id.in_(linked.values())) if linked else []
    stored = {old.match.id: old for old in on_file if old.status == "counted"}
    kept = _matches_to_keep(
        played, {at: stored[own] for at, own in linked.items() if own in stored}
    )
    gone = set(linked.values()) - {old.match.id for old in kept.values()}
    drop_rubbers(action.journal, gone)
    if voided := sorted(gone & stored.keys()):
        action.notices.append(f"This voids {numbered('match', voided)}, which the card had.")
    row = read_card_row(action, card.fixture)
    for at, old in kept.items():
        is_moved = not row or row.played_at != card.when.moment
        _correct(action, old, played.pop(at), card, is_moved)
        if linked.get(at) != old.match.id:
            action.journal.change(CompetitionMatch, [old.match.id], rubber=at)
    reported = _reported_before(action, card, played, reporter)
    for at, old in reported.items():
        _adopt(action, old, played.pop(at), reporter)
    ids = _add(action, card, played, reporter) | {at: old.match.id for at, old in reported.items()}
    where = {"competition_id": tournament.competition.id, "fixture_id": card.fixture}
    first_sides = {own.number: set(own.sides[0]) for own in card.rubbers}
    for at, match in sorted(ids.items()):
        first = int(at in reported and set(reported[at].match.sides[1]) == first_sides[at])
        action.journal.add(CompetitionMatch, match_id=match, rubber=at, first_side=first, **where)
    store_card(action, tournament, card, "counted")


def _matches_to_keep(
    played: dict[int, events.Match], on_card: dict[int, StoredMatch]
) -> dict[int, StoredMatch]:
    """Return the match that each rubber was: one of the same players, or else that in its place."""
    kept, free = {}, dict(on_card)
    for at, new in played.items():
        same = [place for place, old in free.items() if sides_of(old.match) == sides_of(new)]
        if same:
            kept[at] = free.pop(at if at in same else same[0])
    return {at: free[at] for at in played if at in free and at not in kept} | kept


def as_match(card: CardDraft, rubber: Rubber, home: int | None) -> events.Match:
    return events.Match(
        card.when.moment, 0, 0, rubber.sides, (rubber.result or WIN)._replace(home=home)
    )


def _correct(
    action: Action, old: StoredMatch, new: events.Match, card: CardDraft, is_moved: bool
) -> None:
    """Give a rubber its new players and result. Its label, note and weight stay."""
    was, link = old.match, select(CompetitionMatch.first_side).filter_by(match_id=old.match.id)
    result = (
        new.result
        if "w/o" in (new.result.ending, was.result.ending)
        else new.result._replace(weight=was.result.weight)
    )
    is_same = comparable(was.sides, was.result._replace(home=None)) == comparable(
        new.sides, result._replace(home=None)
    )
    match = was if is_same else replace(was, sides=new.sides, result=result)
    if is_moved:
        match = replace(match, moment=card.when.moment, seq=action.journal.take("seq"))
    if match != was:
        write_correction(
            action,
            old,
            old._replace(match=match, timed=card.when.timed if is_moved else old.timed),
            on_card=True,
        )
    first = int(set(match.sides[0]) != set(new.sides[0]))
    if first != action.connection.scalar(link):
        action.journal.change(CompetitionMatch, [was.id], first_side=first)


def _reported_before(
    action: Action, card: CardDraft, played: dict[int, events.Match], reporter: Visitor | None
) -> dict[int, StoredMatch]:
    """Return the friendly that each new rubber is, by the rule for the same match.

    Where that rule would ask, or the card's sender reported the other too, the rubber is a match
    of its own, and a notice names the other.
    """
    day, near = day_of(card.when.moment), timedelta(NEAR_DAYS)
    players = {match.sides[0][0] for match in played.values()}
    rubbers = select(CompetitionMatch.match_id).where(
        CompetitionMatch.match_id == Match.id, CompetitionMatch.rubber.is_not(None)
    )
    theirs = select(Participant.match_id).where(
        Participant.match_id == Match.id, Participant.player_id.in_(players)
    )
    in_time = Match.moment.between(start_of(day - near), end_of(day + near))
    where = in_league(Match, action.league.id), in_time, Match.status != "void"
    person = reporter and reporter.person
    others = read_stored(
        action, *where, theirs.correlate(Match).exists(), ~rubbers.correlate(Match).exists()
    )
    numbers = list(played)
    reports = [
        Report(*comparable(own.sides, own.result), action.league.id, day) for own in played.values()
    ]
    same = {}
    for index, ((best, *_), is_same) in compare(
        reports, [report_of(action, old) for old in others]
    ).items():
        old = others[best]
        assignment = read_assignment(action, old.match.id)
        if is_same and not assignment and person not in read_reporters(action, old.match.id):
            same[numbers[index]] = old
            action.notices.append(
                f"Rubber {numbers[index]} was on file as match {old.match.id}, and counts once."
            )
        else:
            action.notices.append(
                Message(
                    f"Rubber {numbers[index]} may be match {old.match.id}, which is "
                    f"{describe_assignment(assignment)}: {old.words}.",
                    Words("If so, run {}.", Command(f"match void {old.match.id}")),
                )
            )
    return same


def _adopt(action: Action, old: StoredMatch, new: events.Match, reporter: Visitor | None) -> None:
    merged = merge_reports(old, old._replace(match=new, note=None, timed=False), overrules=True)
    write_correction(action, old, merged, on_card=True)
    set_status(action, old, "counted")
    take_over(action, old.match.id)
    count_as_report(action, old.match.id, reporter)
    action.journal.change(Match, [old.match.id], rates=False)


def _add(
    action: Action, card: CardDraft, played: dict[int, events.Match], reporter: Visitor | None
) -> dict[int, int]:
    """Store new matches, and return the id that each rubber got."""
    if not played:
        return {}
    journal = action.journal
    first, seq = journal.take("matches", len(played)), journal.take("seq", len(played))
    matches: Sequence[events.Match] = [
        replace(match, id=first + at, seq=seq + at) for at, match in enumerate(played.values())
    ]
    add_matches(
        journal, action.league.id, matches, [(card.when.timed, None)] * len(matches), "typed"
    )
    for match in matches:
        add_reporter(action, match.id, reporter)
    return {at: match.id for at, match in zip(played, matches, strict=True)}
