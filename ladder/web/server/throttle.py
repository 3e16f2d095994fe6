"""The throttle, which keeps work that reads a whole history from tying up the server."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

SMALL_CLUB = 5000
"""Up to this many matches or fixtures, reading them all costs about as much as any page."""

MAX_JOBS, MAX_JOBS_PER_VISITOR = 8, 4
"""How many jobs may be running or waiting: in all, and for one visitor."""

_SHARE_OF_TIME = 0.25
_BURST_SECONDS = 5.0
_FREE_DEBT_SECONDS = _BURST_SECONDS / _SHARE_OF_TIME
_LONGEST_PAUSE_SECONDS = 5.0


class Throttle:
    """Runs long jobs one at a time, and pauses between them if they use too much of the time.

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
        self._queue_lock, self._turn_lock = threading.Lock(), threading.Lock()
        self._debt_ends_at = clock()
        """When the jobs so far will have used no more than their share of the time."""
        self._running_thread: int | None = None

    @contextmanager
    def turn(self, rows: int, visitor: Hashable = None) -> Iterator[None]:
        """Wait to run a job over this many matches or fixtures. Refuse it if the queue is full."""
        # A job within a job would wait for its own turn to end, and every later one with it.
        if rows <= SMALL_CLUB or self._running_thread == threading.get_ident():
            yield
            return
        with self._queued(visitor), self._turn_lock:
            self._sleep(max(0, self._debt_ends_at - self._clock() - _FREE_DEBT_SECONDS))
            start, self._running_thread = self._clock(), threading.get_ident()
            try:
                yield
            finally:
                self._running_thread = None
                self._charge(start, self._clock())

    @contextmanager
    def _queued(self, visitor: Hashable) -> Iterator[None]:
        with self._queue_lock:
            if len(self._queue) >= MAX_JOBS or self._queue.count(visitor) >= MAX_JOBS_PER_VISITOR:
                raise TooManyRequests(
                    "The server is busy with other long requests. Try again in a moment.",
                    retry_after=round(_LONGEST_PAUSE_SECONDS),
                )
            self._queue.append(visitor)
        try:
            yield
        finally:
            with self._queue_lock:
                self._queue.remove(visitor)

    def _charge(self, start: float, end: float) -> None:
        debt_ends_at = max(self._debt_ends_at, start) + (end - start) / _SHARE_OF_TIME
        # One large download must not keep the next page waiting for minutes.
        self._debt_ends_at = min(debt_ends_at, end + _FREE_DEBT_SECONDS + _LONGEST_PAUSE_SECONDS)
