"""Commands that put a club on phones: serve, host, upkeep and publish."""

import gc
import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from ladder.cli.help import UsageError
from ladder.cli.options import Club, Db, LeagueChoice, only_with, open_club
from ladder.cli.output.terminal import print_notice, print_output, progress_bar
from ladder.cli.registration import command
from ladder.cli.serving import (
    EVERY_NETWORK,
    THIS_COMPUTER,
    Address,
    Backups,
    Host,
    NoBackups,
    Port,
    agree_to_be_public,
    announce,
    chosen_address,
    local_address,
    print_set_up_link,
    until_stopped,
)
from ladder.errors import LadderError
from ladder.inputs import Described, argument
from ladder.text import counted, listed

app = typer.Typer()


@command(app)
def serve(
    lan: Annotated[bool, Described("Let in phones on the same Wi-Fi.")] = False,
    tailscale: Annotated[
        bool, Described("Let in phones anywhere, through Tailscale's Funnel.")
    ] = False,
    readers: Annotated[
        Literal["anyone", "members"] | None, Described("With --tailscale, who may read the club.")
    ] = None,
    new: Annotated[
        bool, Described("If there is no club yet, print a link that sets one up.")
    ] = False,
    host: Host = None,
    port: Port = 8000,
    address: Address = None,
    backups: Backups = None,
    no_backups: NoBackups = False,
    db: Db = "ladder.db",
    league: LeagueChoice = None,
) -> None:
    """Serve the ladder as web pages and a JSON API, send its messages, and keep backups."""
    from ladder.cli import tailscale as funnels
    from ladder.club.access.addresses import clean_address
    from ladder.club.set_up import is_vacant
    from ladder.web.hosting import jobs
    from ladder.web.hosting.club_server import ClubServer
    from ladder.web.hosting.lan import local_addresses
    from ladder.web.hosting.listener import Listener
    from ladder.web.server.settings import NO_BACKUPS, Settings

    if (lan or tailscale) and address == os.environ.get("LADDER_ADDRESS"):
        address = None  # What is typed wins.
    if no_backups and backups not in (None, os.environ.get("LADDER_BACKUPS")):
        raise UsageError("Give --backups or --no-backups, and not both.")
    if lan + tailscale + bool(address) > 1:
        raise UsageError("Give only one of --lan, --tailscale and --address.")
    club = None if new and is_vacant(db) else open_club(db, league)
    only_with("--tailscale", tailscale, readers=readers)
    stored, address = club.about().address if club else None, address and clean_address(address)
    host, own_addresses = host or (EVERY_NETWORK if lan else THIS_COMPUTER), []
    if lan:
        own_addresses = local_addresses()
    if tailscale:
        address = funnels.funnel_address()
        agree_to_be_public(club, address, readers)
    with until_stopped() as running:
        listener = Listener(host, port, None if lan else address or stored)
        if lan:
            address = chosen_address(
                [f"http://{own}:{listener.port}" for own in own_addresses], stored
            )
        if tailscale:
            running.enter_context(funnels.funnel(listener.port, print_notice))
        settings = Settings(
            db,
            league,
            address,
            backups=NO_BACKUPS if no_backups else backups,
            listens_on=host,
            is_funnelled=tailscale,
            starts_private=tailscale and readers != "anyone",
        )
        moved = club.set_address(address).notices if club and address else []
        server, local = ClubServer(settings), local_address(host, listener.port)
        running.enter_context(jobs.in_background(partial(jobs.keep_up, server)))
        if club:
            announce(server, local, is_for_phones=lan or tailscale, notices=moved, new=new)
        else:
            print_set_up_link(settings, local, is_for_phones=lan or tailscale)
        if not (address or stored) and host == THIS_COMPUTER:
            print_notice("Only this computer can reach it. For phones, add --lan or --tailscale.")
        print_notice("Press Ctrl-C to stop.")
        listener.serve(server)


@command(app, "host")
def host_clubs(
    folder: Annotated[str, argument("Each NAME.db in it is served at /NAME/.", "FOLDER")],
    invite: Annotated[
        str | None, Described("Only print a link, good once, that sets this club up.", "NAME")
    ] = None,
    largest: Annotated[
        int, Option(metavar="MB", min=1, help="The size to which each club may grow.")
    ] = 100,
    host: Host = None,
    port: Port = 8000,
    address: Address = None,
    no_backups: NoBackups = False,
) -> None:
    """Serve all the clubs in a folder, for organisers who need no terminal."""
    from ladder.web.hosting import jobs, many_clubs
    from ladder.web.hosting.listener import Listener
    from ladder.web.server.settings import NO_BACKUPS, Settings

    path, host = Path(folder).expanduser(), host or THIS_COMPUTER
    if invite is None and not path.is_dir():
        problem = f"There is no folder {folder}. To start one, pass --invite NAME."
        raise LadderError(problem, code="not_found")
    old_address, address = many_clubs.folder_address(path), many_clubs.folder_address(path, address)
    if old_address not in (None, address):
        print_notice(f"All its clubs were at {old_address}. They move when the host next starts.")
    if invite is not None:
        print(f"{address or local_address(host, port)}{many_clubs.invite(path, invite)}")
        print_notice("Send this to the club's organiser alone. It replaces any earlier one.")
        if not address:
            print_notice("It works only on this computer, until you pass --address.")
        return
    shared = Settings(
        folder,
        address=address,
        backups=NO_BACKUPS if no_backups else None,
        listens_on=host,
        is_hosted=True,
        size_limit=largest * 2**20,
    )
    with until_stopped() as running:
        listener, clubs = (
            Listener(host, port, address, many_clubs.HOST_THREADS),
            many_clubs.Host(path, shared),
        )
        running.enter_context(jobs.in_background(clubs.keep_up))
        local = local_address(host, listener.port)
        print_output(f"Hosting {counted(len(clubs.names()), 'club')} at {local}/")
        sys.stdout.flush()
        print_notice(
            f"Each is at {address or local}/NAME/. To add one, run this with --invite NAME."
        )
        if left_out := clubs.left_out():
            print_notice(f"Not served, being empty, a link or oddly named: {listed(left_out)}.")
        print_notice("Press Ctrl-C to stop.")
        listener.serve(clubs)


@command(app)
def upkeep(backups: Backups = None, no_backups: NoBackups = False, db: Db = "ladder.db") -> None:
    """Do once what a server does by itself: deadlines, messages and a dated backup."""
    from ladder.web.hosting import jobs
    from ladder.web.hosting.club_server import open_site
    from ladder.web.server.settings import NO_BACKUPS, Settings

    site = open_site(Settings(db, backups=NO_BACKUPS if no_backups else backups))
    failed = [row for row in jobs.upkeep(site) if row.failure]
    # A scheduler mails whatever is printed, so only failures are.
    problems = [f"Channel {row.channel}: {row.failure}." for row in failed]
    if site.backups and site.backup_failure:
        problems.append(f"The backup failed: {site.backup_failure}")
    if problems:
        raise LadderError("\n".join(problems), code="refused")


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

    # Each page leaves cycles behind, but looking for them as often as usual takes too long.
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    with progress_bar() as progress:
        written = publishing.publish(
            club, folder, matches=matches, progress=progress, public=public
        )
    print_output(
        f"Wrote {counted(written, 'file')} to {folder}. Open index.html, or upload it all."
    )
