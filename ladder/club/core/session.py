"""Who is working on which club and league, and the transactions that they open."""

import getpass
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.core.action import Action, Follower, Listener, Watcher
from ladder.club.core.audit_entries import CANNOT_BE_UNDONE
from ladder.club.core.requests import RepeatedRequestError, Request, digest, find_entry
from ladder.club.core.slow_work import SlowWork
from ladder.club.core.view import Memo, View, find_league, read_leagues
from ladder.errors import LadderError, NotAllowedError
from ladder.inputs import ActionOptions, Role, check_keywords
from ladder.store.database import Database, check_size
from ladder.store.models import IS_FOR_CHAT, Link
from ladder.store.previews import DryRunPlace, private_copy, time_limit
from ladder.text import clean_name, clean_note

Clock = Callable[[], datetime]
Target = str | os.PathLike[str]
"""A path, or a PostgreSQL URL."""
Person = int | str
"""A player's id, or the name of an organiser who does not play."""


class Visitor(NamedTuple):
    """The holder of a valid token."""

    id: int | None
    """The player, or None for an organiser who does not play."""
    name: str
    organiser: bool
    token_hash: str | None = None
    """That of their personal link, or without one of their device."""
    device_hash: str | None = None
    """That of the token which they sent."""
    via: str = "web"
    """How they came, for the audit: "web", or the name of a chat service."""

    @property
    def person(self) -> Person:
        return self.name if self.id is None else self.id

    @property
    def players(self) -> list[int]:
        """Their own player's id, in a list that is empty if they do not play."""
        return [] if self.id is None else [self.id]

    @property
    def organiser_name(self) -> str | None:
        """The name that is stored in place of a player's id, if they do not play."""
        return self.name if self.id is None else None


class Audience(NamedTuple):
    """A reader who is not the organiser: a signed-in player, or a stranger."""

    player: int | None


def real_clock() -> datetime:
    """Return the time."""
    return datetime.now(UTC)


@dataclass(frozen=True)
class Session:
    """What every action and report takes as its first argument."""

    database: Database
    league_name: str | None = None
    named_actor: str | None = None
    clock: Clock = real_clock
    watchers: Sequence[Watcher] = ()
    """One for each kind of table whose moves a receipt tells of."""
    listeners: Sequence[Listener] = ()
    followers: Sequence[Follower] = ()
    is_remote: bool = False
    """Whether it comes from the web or a chat. Whoever has the database itself is the organiser."""
    visitor: Visitor | None = None
    reached_at: str | None = None
    """The address by which the visitor came, for links if the club has none."""
    dry_run_place: DryRunPlace = "lock"
    request: Request | None = None
    """What its action is carried out only once for."""
    slow_work: SlowWork = field(default_factory=SlowWork)
    size_limit: int | None = None
    """In bytes, for a club in a file."""
    lasting_memo: Memo | None = None
    """What all its reports share, if nothing can change the club."""

    @property
    def actor(self) -> str:
        """The name that goes into the audit."""
        if self.visitor:
            return f"{self.visitor.name} ({self.visitor.via})"
        return clean_note(self.named_actor or os.environ.get("LADDER_ACTOR"), "actor") or _login()

    @property
    def audience(self) -> Audience | None:
        """The reader of the reports, or None for an organiser, who may see everything."""
        if not self.is_remote or (self.visitor and self.visitor.organiser):
            return None
        return Audience(self.visitor.id if self.visitor else None)

    def signed_in(self) -> Visitor:
        """Return the visitor, for what only a person with a link can do."""
        if self.visitor is None:
            raise NotAllowedError(
                "This needs a personal link from the organiser.", code="needs_link"
            )
        return self.visitor

    def own_player(self) -> int:
        """Return the visitor's player, for what a member does for themselves."""
        if (player := self.signed_in().id) is None:
            raise NotAllowedError("This is for a member who plays.", code="not_applicable")
        return player

    def in_league(self, league: str | None) -> "Session":
        """Return the same session, turned to another league."""
        return replace(self, league_name=league)

    def hashed_key(self, key: str) -> str:
        """Return a request's key as it is stored. Two people's equal keys stay apart."""
        return digest(self.visitor and self.visitor.person, key)

    def for_request(self, key: str | None, *body: object) -> "Session":
        """Return a session whose action is carried out once for this key and body."""
        if not key:
            return self
        return replace(self, request=Request(self.hashed_key(key), digest(self.league_name, body)))

    def with_content(self, content: object) -> "Session":
        """Return a session whose request, if it has one, is also for what a file holds."""
        if self.request is None:
            return self
        body = digest(self.request.body, ascii(content))
        return replace(self, request=self.request._replace(body=body))

    def require(self, who: Role) -> None:
        """Refuse a visitor who does not have this role."""
        if self.audience and who == "organiser":
            raise NotAllowedError("Only the organiser can do this.", code="organiser_only")
        if self.audience:
            self.signed_in()

    @contextmanager
    def reading(self) -> Iterator[View]:
        """Open a transaction for a report. It writes nothing."""
        with self.database.reading() as connection:
            memo = self.lasting_memo.sharing_rows() if self.lasting_memo else Memo()
            memo.leagues = memo.leagues or read_leagues(connection)
            yield View(
                connection,
                find_league(memo.leagues, self.league_name),
                self.clock(),
                is_for_organiser=not self.audience,
                memo=memo,
            )

    @contextmanager
    def writing(self) -> Iterator[View]:
        """Open a transaction for what is no fact and has no audit entry, such as signing in."""
        with self.database.writing(may_keep=True) as connection:
            league = find_league(read_leagues(connection), self.league_name)
            yield View(connection, league, self.clock(), is_for_organiser=not self.audience)
            connection.commit()

    @contextmanager
    def acting(
        self, name: str, options: ActionOptions, who: Role = "organiser"
    ) -> Iterator[Action]:
        """Open a transaction for an action. It commits if the action finishes and is no dry run."""
        check_keywords(options, ActionOptions)
        self.require(who)
        reason, dry_run = clean_note(options.get("reason"), "reason"), options.get("dry_run", False)
        place = self.dry_run_place if dry_run else "lock"
        database = self.database
        transaction = private_copy(database) if place == "copy" else database.writing(may_keep=True)
        with (
            transaction as connection,
            time_limit(connection) if place == "time limit" else nullcontext() as check_time,
        ):
            if self.request and (entry := find_entry(connection, *self.request)):
                raise RepeatedRequestError(entry)
            leagues = read_leagues(connection)
            # The clock is read under the lock, so that order of entry agrees with time.
            action = Action(
                connection,
                find_league(leagues, self.league_name),
                self.clock(),
                name,
                self.actor,
                reason,
                dry_run,
                self.watchers,
                self.listeners,
                self.followers,
                progress=check_time,
                request=self.request,
                via=self.visitor and self.visitor.via,
                slow_work=self.slow_work,
                memo=Memo(leagues),
                is_for_organiser=not self.audience,
            )
            needs_organiser = self.is_remote and not self.audience and _has_organiser(action)
            yield action
            if needs_organiser and action.receipt and not _has_organiser(action):
                raise LadderError(
                    "This would sign out the only organiser, and nobody could run the club from "
                    "its pages. Make someone else an organiser first.",
                    code="last_organiser",
                )
            # Links must be revoked and people forgotten however full a club is.
            if action.receipt and self.size_limit and name not in CANNOT_BE_UNDONE:
                check_size(connection, self.size_limit)
            if action.receipt and not dry_run:
                connection.commit()


def _has_organiser(view: View) -> bool:
    return bool(view.rows(select(Link.token_hash).where(Link.organiser, ~IS_FOR_CHAT).limit(1)))


def _login() -> str:
    try:
        return clean_name(getpass.getuser())
    except (KeyError, OSError):
        return "unknown"  # A container's user often has no name.
