"""Requests that read a club's whole history, which must not take all of a server's threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore, RLock

from werkzeug.exceptions import TooManyRequests

MOST_JOBS = 16
"""How many may be running or waiting."""


class LongJobs:
    """Runs one club's long requests one at a time, in each process."""

    def __init__(self) -> None:
        self._places, self._turn = BoundedSemaphore(MOST_JOBS), RLock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until no other job runs, or refuse this one if too many are waiting."""
        if not self._places.acquire(blocking=False):
            problem = "The server is busy with other long requests. Try again in a moment."
            raise TooManyRequests(problem, retry_after=5)
        try:
            with self._turn:
                yield
        finally:
            self._places.release()
