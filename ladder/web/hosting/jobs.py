"""What a club needs done while nobody is looking: deadlines, messages, backups and bots."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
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
    with in_background(partial(keep_bots_up, server)):
        _repeat(server, _lead, stop)


def keep_bots_up(server: ClubServer, stop: Event) -> None:
    """Run any bots that the club has or gets, until `stop` is set."""
    _repeat(server, run_bots, stop)


def _repeat(server: ClubServer, job: Callable[[Site, Event], None], stop: Event) -> None:
    while True:
        # Another worker may have the lock. Or the club does not open, which each request logs.
        with suppress(LadderError, OSError):
            job(server.site(), stop)
        if stop.wait(_POLL_SECONDS):
            return


def run_bots(site: Site, stop: Event) -> None:
    """Run a club's bots while it has any. Raise `Timeout` if another process runs them."""
    if site.club.as_it_stands().has_bot():
        from ladder.chat import running

        with site.work.lock("bots").acquire(blocking=False):
            running.run_bots(site.club, stop)


def _lead(site: Site, stop: Event) -> None:
    with site.work.lock("jobs").acquire(blocking=False):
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
    """Run a job beside the block. At its end, wait for any message, command or backup under way."""
    stop = Event()
    thread = Thread(target=job, args=[stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
