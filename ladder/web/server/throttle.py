"""Keeping work that reads a whole history from tying up the server."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

SMALL_CLUB = 5000
"""Up to this many matches or fixtures, reading them all costs about as much as any page."""

PLACES, PLACES_EACH = 8, 4
"""How many jobs may be running or waiting: in all, and for one visitor."""

_SHARE = 0.25
_BURST_SECONDS = 5.0
_LONGEST_REST = 5.0


class Throttle:
    """Lets long jobs through one at a time, and rests between them once they come thick and fast.

    A job waits for its turn, so whoever asks for one thing after another is never refused. Only a
    few may wait, so most threads stay free for pages and results.
    """

    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._queue: list[Hashable] = []
        self._door, self._turn = threading.Lock(), threading.Lock()
        self._paid_off_at = clock()
        self._running: int | None = None
        """The thread whose turn it is."""

    @contextmanager
    def passing(self, rows: int, who: Hashable = None) -> Iterator[None]:
        """Run someone's job over this many matches or fixtures, unless too many are waiting."""
        # A job within a job would wait for its own turn to end, and every later one with it.
        if rows <= SMALL_CLUB or self._running == threading.get_ident():
            yield
            return
        with self._place(who), self._turn:
            self._sleep(max(0, self._paid_off_at - self._clock() - _BURST_SECONDS / _SHARE))
            start, self._running = self._clock(), threading.get_ident()
            try:
                yield
            finally:
                self._running = None
                self._charge(start, self._clock())

    @contextmanager
    def _place(self, who: Hashable) -> Iterator[None]:
        with self._door:
            if len(self._queue) >= PLACES or self._queue.count(who) >= PLACES_EACH:
                raise TooManyRequests(
                    "The server is busy with other long requests. Try again in a moment.",
                    retry_after=round(_LONGEST_REST),
                )
            self._queue.append(who)
        try:
            yield
        finally:
            with self._door:
                self._queue.remove(who)

    def _charge(self, start: float, end: float) -> None:
        owed = max(self._paid_off_at, start) + (end - start) / _SHARE
        # One large download must not keep the next page waiting for minutes.
        self._paid_off_at = min(owed, end + _BURST_SECONDS / _SHARE + _LONGEST_REST)
