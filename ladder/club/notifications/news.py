"""Finding the news, after an action or as days pass.

Deadlines and positions are derived, so no write marks their change. Instead the `announced` table
keeps how things stood when people were last told, and the news is the difference.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from sqlalchemy import delete, insert, select

from ladder.club.competitions.assignment import could_fill, describe_assignment, read_assignment
from ladder.club.competitions.lookup import EntrantNames, ladder_now
from ladder.club.competitions.tournament.breaches import OrganisersNotice
from ladder.club.core.action import Action, Receipt
from ladder.club.core.phrases import ordinal
from ladder.club.core.roster import read_merges, read_names, read_retirements, read_squad_members
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.matches.claims import read_claim, reporter_of, reporters_name
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.result_state import is_confirming_opponent
from ladder.club.notifications import tournaments
from ladder.club.notifications.challenges import challenge_news, removal_news
from ladder.club.notifications.outbox import News, queue_news, read_recipients
from ladder.club.tables.ranks import read_ranking
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store.bulk import tuples
from ladder.store.conditions import among
from ladder.store.models import (
    Announced,
    Card,
    Channel,
    Claim,
    Competition,
    JsonObject,
    Match,
    Player,
    Proposal,
)
from ladder.text import alphabetical_key, counted, listed, numbered

_MOST_LISTED = 5


class _Survey(NamedTuple):
    """The news, and each subject's state as last announced and as it is now."""

    news: list[News]
    before: dict[str, JsonObject]
    after: dict[str, JsonObject]


def announce_action(action: Action, receipt: Receipt) -> None:
    """Queue the news of an action, in its transaction."""
    _drop_former_players_channels(
        action, {channel.player_id for channel in read_recipients(action)}
    )
    if not action.dry_run:
        survey = _survey(action)
        results = [item._replace(posted_in=action.via) for item in _result_news(action, receipt)]
        news = [*results, *_arranging_news(action, receipt)]
        queue_news(action, [*news, *_card_news(action, receipt), *survey.news])
        _store_states(action, survey)


def announce_time(club: Session) -> None:
    """Queue the reminders that are due, and the news of deadlines that have passed."""
    with club.reading() as view:
        survey = _survey(view, reminding=True)
    if survey.before == survey.after:
        return
    # Looking again under the lock is what keeps two senders from queueing the same news.
    with club.database.writing() as connection:
        view = View(connection, view.league, club.clock())
        survey = _survey(view, reminding=True)
        queue_news(view, survey.news)
        _store_states(view, survey)
        connection.commit()


def mark_news_announced(view: View) -> None:
    """Mark everything that has happened so far as announced, without queueing it."""
    stale = Announced.subject.startswith(tournaments.SUBJECT)
    view.connection.execute(delete(Announced).where(stale))
    _store_states(view, _survey(view))


def _drop_former_players_channels(action: Action, players: set[int | None]) -> None:
    # A merge can be undone and a channel cannot, so it does not pass to the other player.
    left = players & (read_retirements(action).keys() | read_merges(action).keys())
    for player in sorted(filter(None, left)):
        action.connection.execute(delete(Channel).where(Channel.player_id == player))
        name = action.connection.scalar(select(Player.name).where(Player.id == player))
        action.notices.append(f"Messages no longer go to the channel that {name} had.")


def _survey(view: View, reminding: bool = False) -> _Survey:
    survey = _Survey([], dict(view.rows(select(Announced.subject, Announced.state))), {})
    leagues = view.leagues()
    for league in leagues:
        in_league = View(view.connection, league, view.utc)
        for competition in in_league.ladders():
            _survey_ladder(in_league, competition, survey, reminding)
        _survey_ratings(in_league, f" in {league.name}" if len(leagues) > 1 else "", survey)
    news, states = tournaments.tournament_news(view, survey.before, reminding)
    survey.news.extend(news)
    survey.after.update(states)
    for subject in sorted(survey.before.keys() - survey.after.keys()):
        survey.news.extend(removal_news(survey.before[subject].get("challenges", {})))
    return survey


def _survey_ladder(view: View, competition: Competition, survey: _Survey, reminding: bool) -> None:
    subject = f"competition {competition.id}"
    last = survey.before.get(subject, {})
    ladder = ladder_now(view, competition, date.fromisoformat(last.get("day", str(view.today))))
    announced = last.get("challenges", {})
    news, challenges = challenge_news(view, competition, ladder, announced, reminding)
    survey.news.extend(news)
    top = ladder.order[0] if ladder.order else ()
    if top and last.get("top") and list(top) != last["top"]:
        name = EntrantNames(view, [top])[top]
        survey.news.append(News(f"Top of {competition.name} is now {name}.", "club"))
    survey.after[subject] = {"day": str(view.today), "top": list(top), "challenges": challenges}


def _survey_ratings(view: View, where: str, survey: _Survey) -> None:
    subject, places = f"league {view.league.id}", read_ranking(view)
    top = sorted(player for player in places.ratings if places.rank(player) == 1)
    if top and top != survey.before.get(subject, {}).get("top"):
        names = listed(sorted(read_names(view, top).values(), key=alphabetical_key), most=5)
        verb = "is" if len(top) == 1 else "are"
        survey.news.append(News(f"Top of the ratings{where} {verb} now {names}.", "club"))
    survey.after[subject] = {"top": top}


def _store_states(view: View, survey: _Survey) -> None:
    for subject in survey.before.keys() | survey.after.keys():
        if (state := survey.after.get(subject)) != survey.before.get(subject):
            view.connection.execute(delete(Announced).where(Announced.subject == subject))
            if state is not None:
                view.connection.execute(insert(Announced), {"subject": subject, "state": state})


def _result_news(action: Action, receipt: Receipt) -> Iterator[News]:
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

    # What a player has corrected or added is a new result for their opponents.
    entered = (
        changed if action.is_for_organiser or not action.journal.has_written(Claim) else before
    )
    if unsettled := [match for match in entered if now.get(match) in ("waiting", "disputed")]:
        for stored in read_stored(action, Match.id.in_(unsettled)):
            yield from _unsettled_news(action, stored)


def _arranging_news(action: Action, receipt: Receipt) -> Iterator[News]:
    """Tell of times that are proposed or agreed. A fixture's new time is news by itself."""
    if action.name not in ("propose times", "agree time"):
        return
    for first, _ in action.journal.written(Proposal):
        (proposal,) = action.load(select(Proposal).filter_by(id=first))
        about = {"fixture": proposal.fixture_id, "challenge": proposal.challenge_id}
        page = "arrange?" + urlencode({kind: number for kind, number in about.items() if number})
        if not proposal.agreed:
            others = set(proposal.players) - {proposal.player_id}
            yield News(f"{receipt.summary} Take one, or propose others.", others, page=page)
        elif proposal.challenge_id:
            yield News(receipt.summary, proposal.players, page=page)


def _card_news(action: Action, receipt: Receipt) -> Iterator[News]:
    """Tell the other captain of a card that waits, and the organiser of what needs a look."""
    for first, last in action.journal.written(Card):
        for card in action.load(select(Card).where(Card.id.between(first, last))):
            page, members = (
                f"card?fixture={card.fixture_id}",
                read_squad_members(action, action.today),
            )
            squads = (*members.get(card.first_id, ()), *members.get(card.second_id, ()))
            others = {row.player_id for row in squads if row.is_captain} - {card.captain_id or 0}
            told = {"fixture score": others, "fixture dispute": {card.captain_id or 0}}
            if card.status != "counted" and action.name in told:
                yield News(receipt.summary, told[action.name], page=page, topic="results")
            if card.status == "disputed" and action.name in told:
                yield News(receipt.summary, "organiser", page=page)
    for notice in () if action.is_for_organiser else receipt.notices:
        if isinstance(notice, OrganisersNotice):
            yield News(notice, "organiser")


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
    where = f" in {view.league.name}" if len(action.leagues()) > 1 else ""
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
            yield News(f"Your result is disputed: {result}.", [reporter], match, topic="results")
        yield News(f"{entered} It is disputed.", "organiser", match)
    elif claim.waits_for == "organiser":
        yield News(f"{entered} It waits for the organiser.", "organiser", match)
    else:
        players = players_in(stored.match.sides)
        opponents = [player for player in players if is_confirming_opponent(action, stored, player)]
        yield News(f"{entered} Please confirm or dispute it.", opponents, match, topic="results")
