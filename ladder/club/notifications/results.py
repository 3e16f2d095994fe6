"""The news of the matches that an action changed."""

from collections.abc import Iterator

from sqlalchemy import select

from ladder.club.competitions.assignment import could_fill, describe_assignment, read_assignment
from ladder.club.core.action import Action, Receipt
from ladder.club.core.phrases import ordinal
from ladder.club.core.view import read_leagues
from ladder.club.matches.claims import read_claim, reporter_of, reporters_name
from ladder.club.matches.confirmation import is_confirming_opponent
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.notifications.outbox import News
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store.bulk import tuples
from ladder.store.conditions import among
from ladder.store.models import Match
from ladder.text import counted, numbered

_MOST_LISTED = 5


def result_news(action: Action, receipt: Receipt) -> Iterator[News]:
    """Tell the club what now counts or no longer does, and players what waits for them."""
    if action.name == "replay":
        yield News(f"{action.league.name} was rated again under new rules.", "club")
    before = action.journal.earlier_values(Match, "status")
    if not before:
        return
    query = select(Match.id, Match.status).where(*among(Match.id, before))
    now = dict(tuples(action.connection, query))
    changed = sorted(match for match, status in before.items() if status != now.get(match))

    newly_counted = [match for match in changed if now.get(match) == "counted"]
    if len(newly_counted) > _MOST_LISTED:
        yield News(f"{len(newly_counted):,} new results count.", "club")
    elif newly_counted:
        for stored in read_stored(action, Match.id.in_(newly_counted)):
            yield News(f"{_result_text(action, stored)}.", "club", stored.match.id)
    if len(newly_counted) == 1:
        yield from _climb_news(receipt)
    if uncounted := [match for match in changed if before[match] == "counted"]:
        verb = "counts" if len(uncounted) == 1 else "count"
        yield News(f"{numbered('match', uncounted).capitalize()} no longer {verb}.", "club")

    still_counted = [match for match in before if before[match] == now.get(match) == "counted"]
    yield from _correction_news(action, receipt, still_counted)

    if unsettled := [match for match in changed if now.get(match) in ("waiting", "disputed")]:
        for stored in read_stored(action, Match.id.in_(unsettled)):
            yield from _unsettled_news(action, stored)


def _climb_news(receipt: Receipt) -> Iterator[News]:
    for move in receipt.moves:
        before, after = move.rank_before or 0, move.rank_after or 0
        if not move.is_of_rating and 0 < after < before:
            climb = f"from {ordinal(before)} to {ordinal(after)}"
            yield News(f"{move.player} goes {climb} in {move.table}.", "club")


def _correction_news(action: Action, receipt: Receipt, still_counted: list[int]) -> Iterator[News]:
    if action.name == "import" and still_counted:
        yield News(f"An import updated {counted(len(still_counted), 'result')}.", "club")
    elif action.name == "match edit":
        for stored in read_stored(action, Match.id.in_(still_counted)):
            if stored.summary not in (receipt.before or ""):  # A new note is no news.
                yield News(f"Corrected: {_result_text(action, stored)}.", "club", stored.match.id)


def _result_text(action: Action, stored: StoredMatch) -> str:
    view, day = action.in_league(stored.league_id), day_of(stored.match.moment)
    where = f" in {view.league.name}" if len(read_leagues(action.connection)) > 1 else ""
    return stored.summary + where + ("" if day == view.today else f" on {day}")


def _unsettled_news(action: Action, stored: StoredMatch) -> Iterator[News]:
    match, result = stored.match.id, _result_text(action, stored)
    if (claim := read_claim(action, match)) is None:
        return
    reporter = reporter_of(action, claim)
    entered = f"{reporters_name(action, claim)} entered match {match}: {result}."
    assignment = read_assignment(action, match)
    if assignment or could_fill(action.in_league(stored.league_id), stored.match):
        entered += f" It is {describe_assignment(assignment)}."
    if stored.status == "disputed":
        if reporter:
            yield News(f"Your result is disputed: {result}.", [reporter], match)
        yield News(f"{entered} It is disputed.", "organiser", match)
    elif claim.waits_for == "organiser":
        yield News(f"{entered} It waits for the organiser.", "organiser", match)
    else:
        players = players_in(stored.match.sides)
        opponents = [player for player in players if is_confirming_opponent(action, stored, player)]
        yield News(f"{entered} Please confirm or dispute it.", opponents, match)
