"""The club's bots: their tokens, their channels and their state. A token is a secret."""

import datetime as dt
import re
from dataclasses import dataclass, field
from typing import NamedTuple, Unpack

from sqlalchemy import ColumnElement, case, delete, func, insert, select, update

from ladder.chat_services import ChannelAddress, ChatAccount, ChatService, parse_channel
from ladder.club.core.action import Action, Receipt
from ladder.club.core.requests import digest
from ladder.club.core.session import Session
from ladder.club.notifications.outbox import News, queue_news
from ladder.columns import Column
from ladder.errors import LadderError, NotAllowedError, NotFoundError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.store.erasure import overwrite_what_is_deleted
from ladder.store.models import Applicant, Bot, BotChannel, League, Link
from ladder.text import counted

_SLACK_BOT_TOKEN = r"xoxb-[\w-]{8,250}", "Slack's bot token starts with xoxb-."
_SLACK_APP_TOKEN = r"xapp-[\w-]{8,250}", "Slack's app-level token starts with xapp-."
_DISCORD_TOKEN = (
    r"[\w-]{1,80}\.[\w-]{1,80}\.[\w-]{1,80}",
    "Discord's is on the application's Bot page, and has two dots in it.",
)
_MOVED = "The club has been copied or moved. If this is the one in use, give it the tokens again."


@dataclass(frozen=True)
class BotLogin:
    """What it takes to connect a bot."""

    service: ChatService
    token: str = field(repr=False)
    app_token: str = field(repr=False)
    """Empty in Discord."""
    server: str
    """The id of the Discord server. Empty in Slack, where the token decides the workspace."""


class BotRow(NamedTuple):
    """A bot and one of its channels, if it has any. Its tokens are left out."""

    service: ChatService
    channel: str | None
    league: str | None
    connected_at: dt.datetime | None
    """When it last connected, in the league's time."""
    failure: str | None

    @property
    def state(self) -> str:
        if self.connected_at and not self.failure:
            return f"Last connected on {self.connected_at:%Y-%m-%d at %H:%M}."
        return self.failure or "It has not connected yet."

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Service", lambda row: row.service.title(), "text"),
            Column("Channel", "channel", "text"),
            Column("League", "league", "name"),
            Column("State", "state", "words"),
        ]


def add_slack_bot(
    club: Session, channel: str, bot_token: str, app_token: str, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Have a Slack app answer in a `channel`, or give it a new `bot_token` and `app_token`."""
    with club.acting("chat add", acting) as action:
        address = _channel_in("slack", channel)
        token = _checked_token(bot_token, "bot_token", *_SLACK_BOT_TOKEN)
        app_token = _checked_token(app_token, "app_token", *_SLACK_APP_TOKEN)
        return _store_bot(action, address, token=token, app_token=app_token, place=_place(club))


def add_discord_bot(
    club: Session, channel: str, bot_token: str, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Have a Discord application answer in a `channel`, or give it a new `bot_token`."""
    with club.acting("chat add", acting) as action:
        address = _channel_in("discord", channel)
        token = _checked_token(bot_token, "bot_token", *_DISCORD_TOKEN)
        return _store_bot(
            action, address, token=token, workspace=address.workspace, place=_place(club)
        )


def _place(club: Session) -> str:
    """Return a hash of where the club is kept, by which a copy knows not to connect.

    A copy that connected too would be sent some of the results, and the club would lose them.
    """
    return digest(club.database.label)


def _channel_in(service: ChatService, channel: str) -> ChannelAddress:
    if (address := parse_channel(channel)).service != service:
        problem = f"That channel is in {address.service.title()}, and not in {service.title()}."
        raise LadderError(problem, code="bad_address", field="channel")
    return address


def _checked_token(token: str, name: str, pattern: str, hint: str) -> str:
    if not re.fullmatch(pattern, token.strip(), re.ASCII):
        problem = f"That is not the {name.replace('_', ' ')}."
        raise LadderError(problem, hint, code="bad_text", field=name)
    return token.strip()


def _store_bot(action: Action, address: ChannelAddress, **values: str | None) -> Receipt:
    service, name = address.service, address.service.title()
    if old := _find_bot(action, address):
        overwrite_what_is_deleted(action.connection)
        afresh = {"connected_at": None, "failure": None}
        is_same = all(getattr(old, column) == value for column, value in values.items())
        changed = update(Bot).filter_by(service=service)
        action.connection.execute(changed, values if is_same else values | afresh)
    else:
        action.connection.execute(insert(Bot), {"service": service, **values})
    done = f"Stored new tokens for the {name} bot." if old else f"Added a {name} bot."
    return action.finish(f"{done} {_store_channel(action, address)}")


def _find_bot(action: Action, address: ChannelAddress) -> Bot | None:
    """Return the bot of a channel's service. Refuse a channel of another Discord server."""
    for bot in action.load(select(Bot).filter_by(service=address.service)):
        if address.workspace not in (None, bot.workspace):
            raise LadderError(
                "That channel is in another server than the club's bot.",
                Words("To move the bot, first run {}.", Command("chat remove discord")),
                code="bad_address",
                field="channel",
            )
        return bot
    return None


def _store_channel(action: Action, address: ChannelAddress) -> str:
    its_league = select(League.name).join(BotChannel).filter_by(channel=address.channel)
    if (before := action.connection.scalar(its_league)) not in (None, action.league.name):
        action.notices.append(f"Until now, that channel was for {before}.")
    action.connection.execute(delete(BotChannel).filter_by(channel=address.channel))
    row = {"channel": address.channel, "service": address.service, "league_id": action.league.id}
    action.connection.execute(insert(BotChannel), row)
    league = f", for {action.league.name}" if action.leagues()[1:] else ""
    return f"It answers in channel {address.channel}{league}."


def add_bot_channel(club: Session, channel: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Have the bot answer in one more `channel`, or turn one of its channels to this league."""
    with club.acting("chat add", acting) as action:
        address = parse_channel(channel)
        if not _find_bot(action, address):
            raise _no_bot(address.service)
        where = _store_channel(action, address)
        return action.finish(f"Gave the {address.service.title()} bot a channel. {where}")


def _no_bot(service: ChatService) -> NotFoundError:
    remedy = Words("{} adds one.", Command(f"chat add {service}"))
    return NotFoundError(f"The club has no {service.title()} bot.", remedy)


def remove_bot_channel(club: Session, channel: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Stop the bot from answering in a `channel`, which is given by its link or its id."""
    with club.acting("chat remove", acting) as action:
        own_id = channel if channel.isdecimal() else parse_channel(channel).channel
        if not action.connection.execute(delete(BotChannel).filter_by(channel=own_id)).rowcount:
            remedy = Words("{} shows its channels.", Command("chat list"))
            raise NotFoundError("The bot does not answer in that channel.", remedy)
        return action.finish(f"The bot no longer answers in channel {own_id}.")


def remove_bot(club: Session, service: ChatService, **acting: Unpack[ActionOptions]) -> Receipt:
    """Forget the bot of a `service`, with its tokens, its channels and its connected accounts."""
    with club.acting("chat remove", acting) as action:
        execute = action.connection.execute
        overwrite_what_is_deleted(action.connection)
        if not execute(delete(Bot).filter_by(service=service)).rowcount:
            raise _no_bot(service)
        execute(delete(Applicant).where(Applicant.chat_account.startswith(service)))
        if ended := execute(delete(Link).where(Link.chat_account.startswith(service))).rowcount:
            action.notices.append(f"That disconnects {counted(ended, 'account')}.")
        return action.finish(f"Removed the {service.title()} bot.")


def bots(club: Session) -> list[BotRow]:
    """List the bots, with a row for each channel."""
    club.require("organiser")
    failure = case((Bot.place == _place(club), Bot.failure), else_=_MOVED)
    query = select(Bot.service, BotChannel.channel, League.name, Bot.connected_at, failure)
    query = query.select_from(Bot).outerjoin(BotChannel).outerjoin(League)
    with club.reading() as view:
        rows = view.rows(query.order_by(Bot.service, League.id, BotChannel.channel))

    def local(seconds: int | None) -> dt.datetime | None:
        if seconds is None:
            return None
        return dt.datetime.fromtimestamp(seconds, view.now.tzinfo).replace(tzinfo=None)

    return [
        BotRow(service, channel, league, local(seconds), failure)
        for service, channel, league, seconds, failure in rows
    ]


def has_bot(club: Session) -> bool:
    """Whether the club has a bot in any service."""
    with club.reading() as view:
        return bool(view.rows(select(Bot.service).filter_by(place=_place(club)).limit(1)))


def bot_logins(club: Session) -> list[BotLogin]:
    """Return the bots' tokens, to whoever has the database itself."""
    if club.is_remote:
        raise NotAllowedError("A bot's tokens are never shown.")
    with club.reading() as view:
        return [
            BotLogin(
                bot.service,
                bot.token,
                bot.app_token or "",
                "" if bot.app_token else bot.workspace or "",
            )
            for bot in view.load(select(Bot).filter_by(place=_place(club)).order_by(Bot.service))
        ]


def note_bot_connected(club: Session, login: BotLogin, workspace: str) -> None:
    """Store that the bot with this `login` has connected, and to which `workspace`."""
    club.require("organiser")
    with club.writing() as view:
        state = {"workspace": workspace, "connected_at": view.seconds, "failure": None}
        view.connection.execute(update(Bot).where(*_has_login(login)), state)


def note_bot_failure(club: Session, login: BotLogin, failure: str, *, tell: bool) -> None:
    """Store why the bot with this `login` cannot connect, and if it is new `tell` the organiser."""
    club.require("organiser")
    with club.writing() as view:
        is_new = Bot.failure.is_distinct_from(failure)
        changed = update(Bot).where(*_has_login(login), is_new).values(failure=failure)
        if view.connection.execute(changed).rowcount and tell:
            text = f"The {login.service.title()} bot does not work. {failure}"
            queue_news(view, [News(text, "organiser", page="organise/chat")])


def _has_login(login: BotLogin) -> list[ColumnElement[bool]]:
    """The organiser may have given new tokens meanwhile, of which nothing is known yet."""
    return [Bot.token == login.token, func.coalesce(Bot.app_token, "") == login.app_token]


def chat_league(club: Session, account: ChatAccount, channel: str) -> str | None:
    """Name the league of a `channel` in an `account`'s workspace, if a bot answers there."""
    query = select(League.name).join(BotChannel).join(Bot).where(BotChannel.channel == channel)
    with club.reading() as view:
        return view.connection.scalar(
            query.where(Bot.service == account.service, Bot.workspace == account.workspace)
        )
