"""Finding the news, after an action or as days pass.

Deadlines and positions are derived, so no write marks their change. Instead the `announced` table
keeps how things stood when people were last told, and the news is the difference.
"""

from datetime import date
from typing import NamedTuple

from sqlalchemy import delete, insert, select

from ladder.club.competitions.lookup import EntrantNames, ladder_now
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import read_merges, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.core.view import View, read_leagues
from ladder.club.notifications import tournaments
from ladder.club.notifications.challenges import challenge_news, removal_news
from ladder.club.notifications.outbox import News, queue_news, read_recipients
from ladder.club.notifications.results import result_news
from ladder.club.tables.ranks import read_ranking
from ladder.store.models import Announced, Channel, Competition, JsonObject, Player
from ladder.text import alphabetical_key, listed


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
        queue_news(action, [*result_news(action, receipt), *survey.news])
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
    leagues = read_leagues(view.connection)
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
