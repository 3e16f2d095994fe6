"""Commands that put the ladder on phones: serve and publish."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread, current_thread, main_thread
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from ladder.cli.help import UsageError
from ladder.cli.options import Address, Club, Db, LeagueChoice, open_club
from ladder.cli.output.terminal import print_notice, print_output, progress_bar
from ladder.cli.registration import command
from ladder.inputs import Described, argument
from ladder.text import counted

if TYPE_CHECKING:
    from flask import Flask

app = typer.Typer()

Job = Callable[[Event], None]
"""Works in the background until its event is set."""


@command(app)
def serve(
    host: Annotated[
        str, Option(metavar="H", help="0.0.0.0 lets the local network in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="P", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    address: Address = None,
    new: Annotated[
        bool, Described("If there is no club yet, print a link that sets one up.")
    ] = False,
    backups: Annotated[
        str | None, Described("Where to keep dated backups, if not beside the club.", "FOLDER")
    ] = None,
    no_backups: Annotated[bool, Described("Keep no dated backups.")] = False,
    db: Db = "ladder.db",
    league: LeagueChoice = None,
) -> None:
    """Serve the ladder as web pages and a JSON API, send its messages, and keep backups."""
    from ladder.club.access.addresses import clean_address
    from ladder.club.records.dated_backups import DatedBackups
    from ladder.club.set_up import is_vacant
    from ladder.web import app as web
    from ladder.web.server.set_up import PATH, FirstRun

    if backups and no_backups:
        raise UsageError("Give --backups or --no-backups, and not both.")
    address = clean_address(address) if address else None
    jobs: list[Job] = []

    def open_site() -> "Flask":
        club = open_club(db, league)
        if address:
            club.set_address(address)
        kept = None if no_backups else DatedBackups(club.database, club.clock, backups)
        jobs.extend([club.keep_sending, *([kept.run_until] if kept else [])])
        return web.create_app(club, [host], kept)

    gc.enable()  # Unlike other commands, this one runs for weeks.
    with _background() as start:
        if new and is_vacant(db):

            def open_new_site() -> "Flask":
                site = open_site()
                start(jobs)
                print_notice(
                    "The club is set up. If you lose your link, run `ladder player link NAME`."
                )
                return site

            first_run = FirstRun(db, open_new_site, league, address)
            link = f"{PATH}#{first_run.token}"
            web.serve(first_run, address, host, port, partial(_invite, link, host, address))
            return
        site = open_site()
        about, kept = site.extensions["ladder"].club.about(), site.extensions["ladder"].backups

        def announce(bound: int) -> None:
            start(jobs)
            print_output(f"{about.name} is at {_local_address(host, bound)}/")
            sys.stdout.flush()
            if new:
                print_notice("It is already set up, so --new changes nothing.")
            if kept:
                print_notice(f"Dated backups go in {kept.folder}")
            print_notice("`ladder player link NAME` lets a player enter results.")
            _advise(host, about.address)

        web.serve(site, about.address, host, port, announce)


def _invite(link: str, host: str, address: str | None, port: int) -> None:
    print(f"{address or _local_address(host, port)}{link}", flush=True)
    print_notice("Open this link to set up your club. It works once, so keep it to yourself.")
    if not address and host in ("0.0.0.0", "::"):
        print_notice("From another device, put this computer's address in place of 127.0.0.1.")
    _advise(host, address)


def _local_address(host: str, port: int) -> str:
    local = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{local}:{port}"


def _advise(host: str, address: str | None) -> None:
    if address:
        print_notice(f"Sign-in links use {address}")
    elif host in ("127.0.0.1", "localhost", "::1"):
        print_notice("Only this computer can reach it. For phones, add --host 0.0.0.0.")
    print_notice("Press Ctrl-C to stop.")


@contextmanager
def _background() -> Iterator[Callable[[list[Job]], None]]:
    """Yield a function that starts jobs. On exit, wait for any message or backup under way."""
    stop, threads = Event(), list[Thread]()

    def start(jobs: list[Job]) -> None:
        for job in jobs:
            thread = Thread(target=job, args=[stop], daemon=True)
            thread.start()
            threads.append(thread)

    if current_thread() is main_thread():
        # A service manager stops a server with this, which should end it as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield start
    except KeyboardInterrupt:
        pass  # Being stopped is no failure, even while the server is still starting.
    finally:
        stop.set()
        for thread in threads:
            thread.join()


@command(app)
def publish(
    folder: Annotated[str, argument("Where to write the site.", "FOLDER")],
    club: Club,
    matches: Annotated[
        int, Option(metavar="N", help="How many of the latest matches get a page.")
    ] = 1000,
    public: Annotated[bool, Described("Do so even if the club is for members only.")] = False,
) -> None:
    """Write the read-only pages as a static site."""
    from ladder.web import publishing

    gc.enable()  # Each page leaves cycles behind.
    with progress_bar() as progress:
        written = publishing.publish(
            club, folder, matches=matches, progress=progress, public=public
        )
    print_output(
        f"Wrote {counted(written, 'file')} to {folder}. Open index.html, or upload it all."
    )
