"""The cards of fixtures between squads, read as results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, select

from ladder.formats.facts import Played, entrant_after_merges, entrant_of
from ladder.formats.scorecards import Rubber, card_result, total_of
from ladder.rating.results import Result
from ladder.scores.formatter import reordered
from ladder.store.bulk import tuples
from ladder.store.journal import Journal
from ladder.store.matches import read_matches
from ladder.store.models import Card, CompetitionMatch, Fixture, JsonObject, Match, Player, load


def read_cards(
    connection: Connection,
    fixtures: ColumnElement[bool],
    links: ColumnElement[bool],
    last: int | None,
) -> tuple[list[Played], dict[int, list[Rubber]]]:
    """Read a result for each card of some `fixtures` up to the moment `last`, and its rubbers.

    `links` picks their matches. A card whose rubbers have all been voided is no result.
    """
    query = select(Card).join(Fixture).where(fixtures)
    played = _read_played_rubbers(connection, links)
    merged = select(Player.id, Player.merged_into_id).where(Player.merged_into_id.is_not(None))
    merges = {player: kept for player, kept in tuples(connection, merged) if kept}
    results, rubbers = [], {}
    for card in load(connection, query.order_by(Card.played_at, Card.id)):
        kept = [_rubber_of(values, merges) for values in card.content.get("rubbers", ())]
        own = sorted([*kept, *played[card.fixture_id]], key=lambda rubber: rubber.number)
        total = card.content.get("total")
        if (total or any(rubber.result for rubber in own)) and card.played_at <= (
            last or card.played_at
        ):
            result = card_result((total[0], total[1]) if total else total_of(own))
            sides, counts = ((card.first_id,), (card.second_id,)), card.status == "counted"
            results.append(
                Played(card.played_at, 0, 0, sides, result, counts, None, card.fixture_id)
            )
            rubbers[card.fixture_id] = own
    return results, rubbers


def _read_played_rubbers(
    connection: Connection, own: ColumnElement[bool]
) -> dict[int, list[Rubber]]:
    link = CompetitionMatch
    query = select(link.match_id, link.fixture_id, link.rubber, link.first_side)
    links = {
        match: [value or 0 for value in rest]
        for match, *rest in tuples(connection, query.where(own))
    }
    theirs = Match.id.in_(select(link.match_id).where(own)), Match.status == "counted"
    rubbers = defaultdict(list)
    for match in read_matches(connection, *theirs):
        fixture, number, first = links[match.id]
        sides = entrant_of(match.sides[first]), entrant_of(match.sides[1 - first])
        result = reordered(match.result, [first, 1 - first])
        rubbers[fixture].append(Rubber(number, sides, result, match.id))
        del links[match.id]
    for fixture, number, _ in links.values():  # One that is void goes to nobody.
        rubbers[fixture].append(Rubber(number))
    return rubbers


def card_content(rubbers: Iterable[Rubber], total: tuple[float, float] | None) -> JsonObject:
    """Return what a card stores of its total, or of the rubbers that are no matches."""
    return {"total": total} if total else {"rubbers": [rubber[:3] for rubber in rubbers]}


def _rubber_of(values: list[object], merges: Mapping[int, int]) -> Rubber:
    stored: JsonObject = dict(zip(("number", "sides", "result"), values, strict=True))
    first, second = (entrant_after_merges(side, merges) for side in stored["sides"])
    if stored["result"] is None:
        return Rubber(stored["number"])
    places, scores, *rest = stored["result"]
    result = Result(tuple(places), scores and tuple(scores), *rest)
    return Rubber(stored["number"], (first, second), result)


def drop_rubbers(journal: Journal, matches: Iterable[int]) -> None:
    """Void these rubbers, and take them off their card. One that is restored is a friendly."""
    ids = list(matches)
    journal.change(Match, ids, status="void")
    journal.remove(CompetitionMatch, ids)


def remove_card(journal: Journal, fixture_id: int) -> int:
    """Delete a fixture's card, and void its rubbers. Return how many those are."""
    scalars = journal.connection.scalars
    matches = scalars(select(CompetitionMatch.match_id).filter_by(fixture_id=fixture_id)).all()
    drop_rubbers(journal, matches)
    journal.remove(Card, scalars(select(Card.id).filter_by(fixture_id=fixture_id)).all())
    journal.change(Fixture, [fixture_id])
    return len(matches)
