"""An action: one transaction that writes facts, re-rates what they affect, and is audited."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from typing import NamedTuple

from sqlalchemy import insert

from ladder.club.core.phrases import rank_move
from ladder.club.core.requests import Request
from ladder.club.core.slow_work import SlowWork
from ladder.club.core.view import View
from ladder.columns import AFTER, BEFORE, CHANGE, PLAYER, Column, Hide, OnPage
from ladder.files.write.reports import Rating
from ladder.rating.moments import BEGINNING, Position
from ladder.store import models
from ladder.store.derived import rerate
from ladder.store.journal import Journal


class Move(NamedTuple):
    """How an action changed a player's present rating or rank."""

    player: str
    rating_before: Rating
    rating_after: Rating
    rank_before: int | None
    rank_after: int | None
    league: str
    table: str = "rating"
    """Which of the league's tables the ranks are in: "rating", or a competition's name."""

    @property
    def rank_words(self) -> str:
        """The change of rank, as in "3 → 1"."""
        return rank_move(self.rank_before, self.rank_after)

    @property
    def is_of_rating(self) -> bool:
        return self.table == "rating"

    @property
    def table_key(self) -> tuple[str, str]:
        return self.league, self.table

    def page_columns(self) -> list[Column]:
        """Return a page's columns for this table's moves. Its players may not be stored yet."""
        name, rank = Column("Player", "player", "name"), Column("Rank", "rank_words")
        if not self.is_of_rating:
            return [name, rank]
        # A phone has no room for the rank, which is all that moves for some.
        note = OnPage(note=Move._new_rank, note_is_for_phones=True)
        before, rank = (column._replace(hide=Hide.PHONE) for column in (BEFORE, rank))
        # The main figure is the last column that a narrow page drops.
        after = AFTER._replace(page=AFTER.page._replace(style=None))
        change = CHANGE._replace(page=CHANGE.page._replace(style="figure"))
        return [name._replace(page=note), before, after, change, rank]

    def _new_rank(self) -> list[str]:
        return [f"Rank {self.rank_words}"] if self.rank_before != self.rank_after else []

    @staticmethod
    def columns(with_league: bool = False) -> list[Column]:
        league = [Column("League", "league", "text")] if with_league else []
        return [*league, PLAYER, BEFORE, AFTER, CHANGE, Column("Rank", "rank_words")]


@dataclass
class Rerated(View):
    """A league after an action has re-rated it."""

    action: "Action"
    players: set[int] | None
    """The players whose lines were rewritten, or None if everyone's were."""


Watcher = Callable[[View], Callable[[Rerated], list[Move]]]
"""Notes a league's table before an action, and returns a function that lists the moves since."""


class Receipt(NamedTuple):
    """What an action did, or after a dry run what it would have done."""

    entry: int | None
    """The audit entry, or None if nothing was written."""
    summary: str
    moves: list[Move]
    notices: list[str]
    before: str | None = None
    after: str | None = None
    rerates_past: bool = False
    """Whether entering or correcting a match had its players' later results rated again."""


def repeated_receipt(entry: models.Entry) -> Receipt:
    """Return the receipt for a retry of the request that wrote this entry."""
    notice = f"This request was carried out before, as entry {entry.id}. Nothing more was done."
    return Receipt(entry.id, entry.summary, [], [notice], entry.before, entry.after)


Follower = Callable[["Action"], None]
"""Writes what must follow from an action, as a part of it."""

Listener = Callable[["Action", Receipt], None]
"""Hears of an action as it finishes, inside its transaction."""


@dataclass
class Action(View):
    """A view that can write. Nothing is kept unless `finish` is reached."""

    name: str
    actor: str
    reason: str | None = None
    dry_run: bool = False
    watchers: Sequence[Watcher] = ()
    listeners: Sequence[Listener] = ()
    followers: Sequence[Follower] = ()
    notices: list[str] = field(default_factory=list)
    progress: Callable[[int], object] | None = None
    """Told how many more events have been rated."""
    request: Request | None = None
    via: str | None = None
    """How its visitor came, if it has one."""
    slow_work: SlowWork = field(default_factory=SlowWork)

    def __post_init__(self) -> None:
        self.journal = Journal(self.connection, self.memo.forget)
        self.receipt: Receipt | None = None
        """None until the action has finished."""
        self.rerated_from: dict[int, Position] = {}
        """The point from which `finish` re-rated each league whose facts had changed."""
        self._watching = {
            view.league.id: [watch(view) for watch in self.watchers] for view in self.league_views()
        }

    def finish(
        self,
        summary: str,
        before: str | None = None,
        after: str | None = None,
        *,
        undoes: int | None = None,
        rebuild: bool = False,
        answer: Sequence[object] = (),
    ) -> Receipt:
        """Re-rate, write the audit entry, and say who moved.

        `answer` has the fields that a retry gets before its receipt, if it gets more than that.
        """
        for follow in self.followers:
            follow(self)
        self.rerated_from = self.journal.touched()
        moves: list[Move] = []
        for view in self.league_views():
            point = BEGINNING if rebuild else self.rerated_from.get(view.league.id)
            players = set() if point is None else self._rerate(view, point)
            rerated = Rerated(self.connection, view.league, self.utc, self, players, memo=self.memo)
            for moves_since in self._watching.get(view.league.id, ()):
                moves += moves_since(rerated)

        entry = self.journal.take("audit")
        words = {"summary": summary, "before": before, "after": after, "reason": self.reason}
        # SQLite would drop an offset without converting.
        at = self.utc.astimezone(UTC).replace(tzinfo=None, microsecond=0)
        values: models.JsonObject = {
            "id": entry,
            "at": at,
            "actor": self.actor,
            "action": self.name,
            **words,
        }
        if self.request:
            key, body = self.request
            values |= {"request_key": key, "request_body": body, "answer": list(answer)}
        self.connection.execute(insert(models.Entry), {**values, "undoes_id": undoes})
        self.journal.use(models.League, {self.league.id, *self.rerated_from})
        self.journal.save(entry)
        kept = None if self.dry_run else entry
        receipt = Receipt(kept, summary, moves, self.notices, before, after)
        for listener in self.listeners:
            listener(self, receipt)
        self.receipt = receipt
        return receipt

    def notice_once(self, notice: str) -> None:
        """Add a notice that several steps of one action may each have cause for."""
        if notice not in self.notices:
            self.notices.append(notice)

    def unchanged(self, summary: str) -> Receipt:
        """End without writing anything, because there is nothing to do."""
        return Receipt(None, summary, [], self.notices)

    def _rerate(self, view: View, point: Position) -> set[int] | None:
        """Bring a league's derived rows up to date, and return what `rerate` does."""
        added = self.journal.new_matches.get(view.league.id, ())
        players = rerate(self.connection, view.league.id, point, self.progress, added)
        if ladders := view.ladders(with_void=True, with_drafts=True):
            from ladder.store.checkpoints import refresh_checkpoints

            for refreshed in refresh_checkpoints(self.connection, ladders, point[0], view.today):
                self.memo.ladders.pop(refreshed, None)
        return players
