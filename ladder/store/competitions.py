"""A competition's stored rows as facts, and a challenge ladder's as its fold takes them."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, select

from ladder.formats import facts
from ladder.formats.facts import Entrant, entrant_of
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.store.bulk import tuples
from ladder.store.conditions import in_league
from ladder.store.matches import read_matches
from ladder.store.models import (
    Challenge,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Match,
    load,
)

ENTRANT_COLUMNS = {
    "player_id": "partner_id",
    "challenger_id": "challenger_partner_id",
    "defender_id": "defender_partner_id",
    "first_id": "first_partner_id",
    "second_id": "second_partner_id",
}
"""The two columns that hold an entrant. The second is empty for a single player."""


def entrant_values(entrant: Entrant, column: str = "player_id") -> dict[str, int | None]:
    """Return an entrant as the values of a column and its partner."""
    first, second, *_ = *entrant, None, None
    return {column: first, ENTRANT_COLUMNS[column]: second}


def read_challenges(
    connection: Connection, *where: ColumnElement[bool]
) -> dict[int, facts.Challenge]:
    """Read challenges by their ids, in the order of issue, with what is known of their results."""
    query = (
        select(Challenge.moment, Challenge.seq, Challenge.id, Challenge.reply_by, Challenge.play_by)
        .add_columns(Challenge.challenger_id, Challenge.challenger_partner_id)
        .add_columns(Challenge.defender_id, Challenge.defender_partner_id)
        .add_columns(Challenge.has_lost_result, CompetitionMatch.is_late)
        .add_columns(Match.id, Match.status, Match.moment)
        .outerjoin_from(Challenge, CompetitionMatch, CompetitionMatch.challenge_id == Challenge.id)
        .outerjoin(Match, Match.id == CompetitionMatch.match_id)
        .where(*where)
        .order_by(Challenge.moment, Challenge.seq, Match.moment, Match.seq)
    )
    challenges: dict[int, facts.Challenge] = {}
    for row in tuples(connection, query):
        moment, seq, number, reply_by, play_by, *players, has_lost, is_late = row[:-3]
        match, status, played = row[-3:]
        sides = entrant_of(players[:2]), entrant_of(players[2:])
        days = day_of(reply_by), day_of(play_by)
        challenge = challenges.get(number) or facts.Challenge(
            moment, seq, number, *sides, *days, seemed_over=moment if has_lost else played
        )
        if status is not None:
            challenge = challenge._replace(
                was_entered=challenge.was_entered or status == "counted" or not is_late,
                is_held=challenge.is_held or status in ("waiting", "disputed"),
                match=challenge.match or (match if status == "counted" else None),
                had_result=True,
            )
        challenges[number] = challenge
    return challenges


def read_ladder_facts(
    connection: Connection,
    competition: Competition,
    first: int,
    last: int,
    still_open: Iterable[int],
) -> tuple[list[facts.Fact], dict[int, facts.Challenge]]:
    """Read the facts from one moment to another, in order, and the challenges that they concern."""
    own_steps = select(CompetitionStep).where(CompetitionStep.competition_id == competition.id)
    steps = load(connection, own_steps.where(CompetitionStep.moment.between(first, last)))
    in_span = in_league(Match, competition.league_id), Match.moment.between(first, last)
    own = CompetitionMatch.match_id == Match.id, CompetitionMatch.competition_id == competition.id
    query = select(Match.id, Match.status, CompetitionMatch.challenge_id).where(*in_span, *own)
    links = {match: (status, filled) for match, status, filled in tuples(connection, query)}

    issued = read_challenges(
        connection,
        Challenge.competition_id == competition.id,
        Challenge.moment.between(first, last),
    )
    concerned = {*still_open, *(step.challenge_id for step in steps)}
    concerned |= {filled for _, filled in links.values()}
    others = concerned - issued.keys() - {None}
    challenges = issued | (read_challenges(connection, Challenge.id.in_(others)) if others else {})

    history: list[facts.Fact] = [*issued.values(), *(step_of(step, challenges) for step in steps)]
    for match in (
        read_matches(connection, *in_span, select(1).where(*own).exists()) if links else ()
    ):
        status, filled = links[match.id]
        played = played_of(match, status == "counted", challenges.get(filled or 0))
        history.append(played._replace(is_void=True) if status == "void" else played)
    return sorted(history, key=lambda fact: (fact.moment, fact.seq)), challenges


def played_of(
    match: events.Match,
    counts: bool,
    challenge: facts.Challenge | None = None,
    fixture: int | None = None,
) -> facts.Played:
    """Return a match as a fact of a competition."""
    place, sides = (match.moment, match.seq, match.id), tuple(map(entrant_of, match.sides))
    return facts.Played(*place, sides, match.result, counts, challenge, fixture)


def step_of(row: CompetitionStep, challenges: dict[int, facts.Challenge]) -> facts.Step:
    """Return a stored step as a fact."""
    return facts.Step(
        row.moment,
        row.seq,
        row.kind,
        entrant_of((row.player_id, row.partner_id)),
        challenges.get(row.challenge_id or 0),
        row.place,
        day_of(row.until) if row.until else None,
        row.options,
        row.fixture_id,
        row.id,
    )
