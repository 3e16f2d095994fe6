"""The news of a ladder's challenges: how each stands, against what its players last heard."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any, TypedDict

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames, ladder_now
from ladder.club.core.view import View
from ladder.club.notifications.outbox import MORNING, News
from ladder.formats.facts import Challenge
from ladder.formats.positions import Ladder, Status
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store import models
from ladder.store.competitions import read_challenges

_LIVE = ("open", "accepted")
_MAY_CHANGE: dict[Status, timedelta] = {
    "lapsed": timedelta(90),
    "forfeited": timedelta(0),
    "played": timedelta(0),
}
"""How long after its day to play a challenge is watched for an award or a correction."""
_NEVER = timedelta.min


class Heard(TypedDict):
    """What is remembered of a challenge while more can come of it."""

    status: Status
    players: list[int]
    reminded: list[Status]
    """The statuses in which a reminder went out. Each has one deadline."""


def challenge_news(
    view: View, competition: Any, ladder: Ladder, heard: dict[str, Heard], reminding: bool
) -> tuple[list[News], dict[str, Heard]]:
    """Return the news, and what to remember by each challenge's number.

    One that was over before anyone heard of it is history being typed in, and no news.
    """
    numbers = {*map(int, heard), *ladder.open}
    found = read_challenges(view.connection, models.Challenge.id.in_(numbers)) if numbers else {}
    news = taken_back({key: each for key, each in heard.items() if int(key) not in found})
    kept: dict[str, Heard] = {}
    for number, challenge in found.items():
        last = heard.get(str(number))
        was, reminded = (last["status"], last["reminded"]) if last else (None, [])
        status = ladder.statuses.get(number) or _earlier_end(view, competition, challenge, was)
        own = list(_changed(view, competition, challenge, was, status)) if status != was else []
        if reminding and status not in reminded and _is_nearly_due(view, challenge, status):
            own.append(_reminder(view, competition, challenge, status))
            reminded = [*reminded, status]
        news += [each._replace(page=f"challenges/{number}") for each in own]
        if status in _LIVE or view.today - challenge.play_by <= _MAY_CHANGE.get(status, _NEVER):
            players = sorted(players_in(challenge.sides))
            kept[str(number)] = Heard(status=status, players=players, reminded=reminded)
    return news, kept


def taken_back(heard: dict[str, Heard]) -> list[News]:
    """Tell of challenges that are gone, because they were undone or their ladder was voided."""
    return [
        News(f"Challenge {number} was taken back.", each["players"])
        for number, each in heard.items()
        if each["status"] in _LIVE
    ]


def _earlier_end(view: View, competition: Any, challenge: Challenge, was: Status | None) -> Status:
    """Return how a challenge ended, where that was before the days that have been folded."""
    if was and was not in _LIVE and (challenge.match is not None) == (was == "played"):
        return was
    statuses = ladder_now(view, competition, day_of(challenge.moment)).statuses
    return statuses.get(challenge.id, "cancelled")


def _changed(
    view: View, competition: Any, challenge: Challenge, was: Status | None, status: Status
) -> Iterator[News]:
    if (status == "played" and was != "forfeited") or challenge.is_held:
        return  # Its result is the news.
    names, players = EntrantNames(view, challenge.sides), list(players_in(challenge.sides))
    challenger, defender = (names[side] for side in challenge.sides)
    which = _which(view, competition, challenge)
    if status == "played":
        text = f"The forfeit of {which} is taken back, because it was played."
    elif status in _LIVE and was not in (None, "open"):
        text = f"After a correction, {which} is still to be played, by {challenge.play_by}."
    elif status == "open":
        text = (
            f"{challenger} challenges {defender} in {competition.name}. "
            f"Reply by {challenge.reply_by}, and play by {challenge.play_by}."
        )
    elif status == "accepted":
        text = f"{defender} accepted {which}. Play by {challenge.play_by}."
    elif status == "forfeited":
        did = "declined" if _step(view, challenge, "decline") else "did not answer"
        text = f"{defender} {did} {which}, and forfeits."
    elif status == "awarded":
        won = _step(view, challenge, "award").player_id in challenge.challenger
        text = f"The organiser awarded {which} to {challenger if won else defender}."
    elif status == "lapsed":
        text = f"Nobody played {which} by {challenge.play_by}, so it has lapsed."
        yield News(f"{text} The organiser may award it.", "organiser or club")
    else:
        text = f"Cancelled: {which}."
    yield News(text, players)


def _which(view: View, competition: Any, challenge: Challenge) -> str:
    names = EntrantNames(view, challenge.sides)
    sides = f"{names[challenge.challenger]} v {names[challenge.defender]}"
    return f"challenge {challenge.id} ({sides}) in {competition.name}"


def _step(view: View, challenge: Challenge, kind: str) -> Any:
    step = models.CompetitionStep
    query = select(models.CompetitionStep).where(
        step.challenge_id == challenge.id, step.kind == kind
    )
    return view.connection.execute(query.order_by(step.moment.desc(), step.seq.desc())).first()


def _deadline(challenge: Challenge, status: Status) -> date:
    return challenge.reply_by if status == "open" else challenge.play_by


def _is_nearly_due(view: View, challenge: Challenge, status: Status) -> bool:
    if status not in _LIVE or challenge.is_held or day_of(challenge.moment) >= view.today:
        return False
    deadline = _deadline(challenge, status)
    first = datetime.combine(deadline - timedelta(1), MORNING, view.now.tzinfo)
    return first <= view.now and view.today <= deadline


def _reminder(view: View, competition: Any, challenge: Challenge, status: Status) -> News:
    what = f"{_which(view, competition, challenge)} by the end of {_deadline(challenge, status)}"
    if status == "open":
        return News(f"Reminder: answer {what}, or forfeit it.", challenge.defender)
    return News(f"Reminder: play {what}.", list(players_in(challenge.sides)))
