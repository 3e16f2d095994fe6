"""What a club needs done while nobody is looking: deadlines, messages and backups."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from ladder.club.notifications.delivery import DeliveryRow
from ladder.errors import LadderError
from ladder.web.hosting.club_server import ClubServer
from ladder.web.server.site import Site

_POLL_SECONDS, _BACKUP_SECONDS, _RETRY_SECONDS = 2, 60, 600
_log = logging.getLogger(__name__)


def upkeep(site: Site, most_mails: int | None = None) -> list[DeliveryRow]:
    """Do all that is due, once. Return the channels that were tried."""
    _back_up_and_tidy(site)
    return site.club.send_messages(most_mails=most_mails)  # Like any method, it catches up first.


def _back_up_and_tidy(site: Site) -> None:
    site.back_up_if_due()
    site.work.recent.drop_expired()


def keep_up(server: ClubServer, stop: Event) -> None:
    """Do a club's jobs until `stop` is set. One worker does them, and the others stand by."""
    while True:
        # Another worker may have the lock. Or the club does not open, which each request logs.
        with suppress(LadderError, OSError):
            site = server.site()
            with site.work.lock("jobs").acquire(blocking=False):
                _lead(site, stop)
        if stop.wait(_POLL_SECONDS):
            return


def _lead(site: Site, stop: Event) -> None:
    sender = Thread(target=site.club.keep_sending, args=[stop], daemon=True)
    sender.start()
    while True:
        try:
            _back_up_and_tidy(site)
        except OSError as error:
            _log.warning("Cannot write in the club's work folder: %s.", error.strerror)
        if stop.wait(_RETRY_SECONDS if site.backup_failure else _BACKUP_SECONDS):
            break
    sender.join()


@contextmanager
def in_background(job: Callable[[Event], None]) -> Iterator[None]:
    """Run a job beside the block. At its end, wait for any message or backup under way."""
    stop = Event()
    thread = Thread(target=job, args=[stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
