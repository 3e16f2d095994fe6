"""What the commands that run a server share: their options, what they say, and how they stop."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

import ladder
from ladder.cli.output.terminal import print_notice, print_output
from ladder.errors import LadderError
from ladder.inputs import Described

if TYPE_CHECKING:
    from ladder.web.hosting.club_server import ClubServer
    from ladder.web.server.settings import Settings

THIS_COMPUTER, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
Host = Annotated[
    str | None, Option(metavar="H", help="Where to listen, if not on this computer alone.")
]
Port = Annotated[
    int, Option(envvar="PORT", metavar="P", min=0, max=65535, help="0 takes any free one.")
]
Address = Annotated[
    str | None,
    Option(
        envvar="LADDER_ADDRESS", metavar="URL", help="Where phones reach the pages. It is kept."
    ),
]
Backups = Annotated[
    str | None,
    Option(
        envvar="LADDER_BACKUPS",
        metavar="FOLDER",
        help="Where to keep dated backups, if not beside the club.",
    ),
]
NoBackups = Annotated[bool, Described("Keep no dated backups.")]


def chosen_address(addresses: list[str], stored: str | None) -> str:
    """Return the club's address if this computer still has it, or else the likeliest."""
    address = stored if stored and stored in addresses else addresses[0]
    for other in (other for other in addresses if other != address):
        print_notice(f"If phones cannot open it, try --host {EVERY_NETWORK} --address {other}")
    return address


def agree_to_be_public(
    club: "ladder.Club | None", address: str, readers: Literal["anyone", "members"] | None
) -> None:
    """Say that the club will be on the internet, and the first time ask who may read it."""
    print_notice(f"This puts the club on the internet, at {address}")
    if club is None:
        print_notice("When you set it up, you choose whether strangers can read it.")
        return
    about = club.about()
    if readers is None and about.readers == "anyone" and about.address != address:
        problem = "Anyone who finds that address could read its names and results."
        if not sys.stdin.isatty():
            remedy = "Pass --readers members to keep strangers out, or --readers anyone."
            raise LadderError(problem, remedy, code="missing")
        is_private = typer.confirm(f"{problem} Let only members read it?", True, err=True)
        readers = "members" if is_private else "anyone"
    if readers and readers != about.readers:
        club.set_league(readers=readers)
    is_private = (readers or about.readers) == "members"
    print_notice(f"{'Only members with a link' if is_private else 'Anyone'} can read it.")


def announce(
    server: "ClubServer", local: str, *, is_for_phones: bool, notices: list[str], new: bool
) -> None:
    """Say where a club is served, for phones with a QR code."""
    from ladder.web.organise.link_sheets import terminal_code

    site = server.site()
    about = site.club.about()
    if is_for_phones:
        print_output(f"{about.name} is at {about.address}/")
        print(f"\n{terminal_code(f'{about.address}/')}")
    else:
        print_output(f"{about.name} is at {local}/")
    sys.stdout.flush()
    lines = [
        *notices,
        new and "It is already set up, so --new changes nothing.",
        site.backups and f"Dated backups go in {site.backups.folder}",
        "`ladder player link NAME` lets a player enter results.",
        about.address and not is_for_phones and f"Sign-in links use {about.address}",
    ]
    for line in filter(None, lines):
        print_notice(str(line))


def print_set_up_link(settings: "Settings", local: str, *, is_for_phones: bool) -> None:
    from ladder.web.hosting import set_up
    from ladder.web.organise.link_sheets import terminal_code

    link = f"{settings.address or local}{set_up.PATH}#{set_up.link_token(settings.db)}"
    print(f"{link}\n\n{terminal_code(link)}" if is_for_phones else link, flush=True)
    print_notice("Open this link to set up your club. It works once, so keep it to yourself.")
    if not settings.address and settings.listens_on in (EVERY_NETWORK, "::"):
        print_notice("From another device, put this computer's address in place of 127.0.0.1.")


def local_address(host: str, port: int) -> str:
    """Return the address at which this computer reaches its own server."""
    local = THIS_COMPUTER if host in (EVERY_NETWORK, "::") else f"[{host}]" if ":" in host else host
    return f"http://{local}:{port}"


@contextmanager
def until_stopped() -> Iterator[ExitStack]:
    """Give a stack that is closed when the server is stopped, even while it is still starting."""
    gc.enable()  # Unlike other commands, a server runs for weeks.
    if current_thread() is main_thread():
        # A service manager stops a server with this, which should end it as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        yield running
