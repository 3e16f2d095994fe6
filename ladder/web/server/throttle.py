"""The throttle, which keeps work that reads a whole history from tying up the server."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from filelock import Timeout
from werkzeug.exceptions import TooManyRequests

from ladder.web.server.work_folder import WorkFolder

SMALL_CLUB = 5000
"""Up to this many matches or fixtures, reading them all costs about as much as any page."""

MAX_JOBS, MAX_JOBS_PER_VISITOR = 8, 4
"""How many jobs may be running or waiting: in all, and for one visitor."""

_SHARE_OF_TIME = 0.25
_BURST_SECONDS = 5.0
_FREE_DEBT_SECONDS = _BURST_SECONDS / _SHARE_OF_TIME
_LONGEST_PAUSE_SECONDS = 5.0
_DEBT = "throttle"


class Throttle:
    """Runs long jobs one at a time, and pauses between them if they use too much of the time.

    A job waits for its turn, so whoever asks for one thing after another is never refused. Only a
    few may wait, so most threads stay free for pages and results. All workers share one queue.
    """

    def __init__(
        self,
        work: WorkFolder,
        clock: Callable[[], float] = time.time,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._work, self._clock, self._sleep = work, clock, sleep

    @contextmanager
    def turn(self, rows: int, visitor: object = None) -> Iterator[None]:
        """Wait to run a job over this many matches or fixtures. Refuse it if the queue is full."""
        # A job within a job shares its turn.
        if rows <= SMALL_CLUB or (turn := self._work.lock("turn")).is_locked:
            yield
            return
        with (
            self._place("visitor", MAX_JOBS_PER_VISITOR, visitor),
            self._place("queue", MAX_JOBS),
            turn,
        ):
            # This is when the jobs so far will have used no more than their share of the time.
            debt_ends_at = float(self._work.recent.read(_DEBT) or 0)
            pause = debt_ends_at - self._clock() - _FREE_DEBT_SECONDS
            # One large download must not keep the next page waiting for minutes.
            self._sleep(min(max(0, pause), _LONGEST_PAUSE_SECONDS))
            start = self._clock()
            try:
                yield
            finally:
                end = self._clock()
                debt_ends_at = max(debt_ends_at, start) + (end - start) / _SHARE_OF_TIME
                latest = end + _FREE_DEBT_SECONDS + _LONGEST_PAUSE_SECONDS
                self._work.recent.write(_DEBT, str(min(debt_ends_at, latest)).encode())

    def _place(
        self, queue: str, places: int, whose: object = None
    ) -> AbstractContextManager[object]:
        """Take one of a queue's places."""
        for place in range(places):
            with suppress(Timeout):
                return self._work.lock_for(f"{queue}-{place}", whose).acquire(blocking=False)
        raise TooManyRequests(
            "The server is busy with other long requests. Try again in a moment.",
            retry_after=round(_LONGEST_PAUSE_SECONDS),
        )
