"""The news of a ladder's challenges: what has changed since each was last announced."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Literal, TypedDict

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.members.proposals import agreed_times
from ladder.club.core.dates import when_text
from ladder.club.core.view import View
from ladder.club.notifications.outbox import REMINDER_TIME, News
from ladder.formats.facts import Challenge
from ladder.formats.positions import Ladder, Status
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store import models
from ladder.store.competitions import read_challenges
from ladder.store.models import Competition, CompetitionStep

_LIVE = ("open", "accepted")
_WATCHED_FOR: dict[Status, timedelta] = {
    "lapsed": timedelta(90),
    "forfeited": timedelta(0),
    "played": timedelta(0),
}
"""How long after its day to play a challenge is watched for an award or a correction."""
_NEVER = timedelta.min


class AnnouncedChallenge(TypedDict):
    """A challenge as it was last announced. It is kept while its status can still change."""

    status: Status
    players: list[int]
    reminded: list[Status | int]
    """What a reminder went out for: the deadline of a status, or a moment that was agreed."""


def challenge_news(
    view: View,
    competition: Competition,
    ladder: Ladder,
    before: dict[str, AnnouncedChallenge],
    reminding: bool,
) -> tuple[list[News], dict[str, AnnouncedChallenge]]:
    """Return the news of a ladder's challenges, and their new states by number.

    A challenge that ended before it was first announced was entered as history, and is no news.
    """
    numbers = {*map(int, before), *ladder.open}
    is_watched = models.Challenge.id.in_(numbers)
    challenges = read_challenges(view.connection, is_watched) if numbers else {}
    news = removal_news({key: before[key] for key in before if int(key) not in challenges})
    after: dict[str, AnnouncedChallenge] = {}
    agreed = agreed_times(view, ladder.open.keys()) if reminding else {}
    for number, challenge in challenges.items():
        last = before.get(str(number))
        was, reminded = (last["status"], last["reminded"]) if last else (None, [])
        status = ladder.status_of(challenge)
        items = [] if status == was else [*_status_news(view, competition, challenge, was, status)]
        if reminding and status not in reminded and _is_reminder_due(view, challenge, status):
            items.append(_reminder(view, competition, challenge, status))
            reminded = [*reminded, status]
        time = agreed.get(number) if status in _LIVE and not challenge.is_held else None
        if reminding and time and time not in reminded and _is_eve_of(view, day_of(time)):
            text = f"Reminder: {_describe(view, competition, challenge)} is on {when_text(time)}."
            items.append(News(text, players_in(challenge.sides), topic="reminders"))
            reminded = [*reminded, time]
        news += [item._replace(page=f"challenges/{number}") for item in items]
        if status in _LIVE or view.today - challenge.play_by <= _WATCHED_FOR.get(status, _NEVER):
            players = sorted(players_in(challenge.sides))
            after[str(number)] = AnnouncedChallenge(
                status=status, players=players, reminded=reminded
            )
    return news, after


def removal_news(before: dict[str, AnnouncedChallenge]) -> list[News]:
    """Announce the challenges that were undone, or whose ladder was voided."""
    return [
        News(f"Challenge {number} was taken back.", state["players"])
        for number, state in before.items()
        if state["status"] in _LIVE
    ]


def _status_news(
    view: View, competition: Competition, challenge: Challenge, was: Status | None, status: Status
) -> Iterator[News]:
    if (status == "played" and was != "forfeited") or challenge.is_held:
        return  # Its result is the news.
    names, players = EntrantNames(view, challenge.sides), list(players_in(challenge.sides))
    challenger, defender = (names[side] for side in challenge.sides)
    described = _describe(view, competition, challenge)
    if status == "played":
        text = f"The forfeit of {described} is taken back, because it was played."
    elif status in _LIVE and was not in (None, "open"):
        text = f"After a correction, {described} is still to be played, by {challenge.play_by}."
    elif status == "open":
        text = (
            f"{challenger} challenges {defender} in {competition.name}. "
            f"Reply by {challenge.reply_by}, and play by {challenge.play_by}."
        )
    elif status == "accepted":
        text = f"{defender} accepted {described}. Play by {challenge.play_by}."
    elif status == "forfeited":
        verb = "declined" if _latest_step(view, challenge, "decline") else "did not answer"
        text = f"{defender} {verb} {described}, and forfeits."
    elif status == "awarded":
        award = _latest_step(view, challenge, "award")
        won = award and award.player_id in challenge.challenger
        text = f"The organiser awarded {described} to {challenger if won else defender}."
    elif status == "lapsed":
        text = f"Nobody played {described} by {challenge.play_by}, so it has lapsed."
        yield News(f"{text} The organiser may award it.", "organiser or club")
    else:
        text = f"Cancelled: {described}."
    yield News(text, players)


def _describe(view: View, competition: Competition, challenge: Challenge) -> str:
    names = EntrantNames(view, challenge.sides)
    sides = f"{names[challenge.challenger]} v {names[challenge.defender]}"
    return f"challenge {challenge.id} ({sides}) in {competition.name}"


def _latest_step(
    view: View, challenge: Challenge, kind: Literal["decline", "award"]
) -> CompetitionStep | None:
    query = select(CompetitionStep).filter_by(challenge_id=challenge.id, kind=kind)
    latest_first = query.order_by(CompetitionStep.moment.desc(), CompetitionStep.seq.desc())
    return next(iter(view.load(latest_first)), None)


def _deadline(challenge: Challenge, status: Status) -> date:
    return challenge.reply_by if status == "open" else challenge.play_by


def _is_reminder_due(view: View, challenge: Challenge, status: Status) -> bool:
    if status not in _LIVE or challenge.is_held or day_of(challenge.moment) >= view.today:
        return False
    return _is_eve_of(view, _deadline(challenge, status))


def _is_eve_of(view: View, day: date) -> bool:
    """Whether it is that day, or the day before from the time of reminders."""
    first = datetime.combine(day - timedelta(1), REMINDER_TIME, view.now.tzinfo)
    return first <= view.now and view.today <= day


def _reminder(view: View, competition: Competition, challenge: Challenge, status: Status) -> News:
    what = f"{_describe(view, competition, challenge)} by the end of {_deadline(challenge, status)}"
    if status == "open":
        return News(
            f"Reminder: answer {what}, or forfeit it.", challenge.defender, topic="reminders"
        )
    return News(f"Reminder: play {what}.", players_in(challenge.sides), topic="reminders")
