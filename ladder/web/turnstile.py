"""Keeping work that reads a whole history from tying up the server."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

SMALL_CLUB = 5000
"""Up to this many matches, reading them all costs about as much as any page."""

_REST = 3


class Turnstile:
    """Lets one long job through at a time, and rests for three times as long after each.

    Those who find it shut are sent away at once, so no thread waits, and a writer never queues
    behind a line of readers.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._opens_at = clock()

    @contextmanager
    def passing(self, matches: int) -> Iterator[None]:
        """Run a job over a club with this many matches, or refuse it for now."""
        if matches <= SMALL_CLUB:
            yield
            return
        start = self._clock()
        if start < self._opens_at or not self._lock.acquire(blocking=False):
            wait = max(1, round(self._opens_at - start))
            raise TooManyRequests(
                "The server has just worked through the whole history. Try again in a moment.",
                retry_after=wait,
            )
        try:
            yield
        finally:
            end = self._clock()
            self._opens_at = end + _REST * (end - start)
            self._lock.release()
