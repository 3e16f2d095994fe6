"""Commands that put the ladder on phones: serve, publish, and sign-in links."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import ladder
from ladder.cli.options import Club, Doing, FormatOption, Why, argument, flag, only_with, text
from ladder.cli.players import player
from ladder.cli.printing import Printer
from ladder.cli.terminal import progress_bar, say, show
from ladder.cli.wiring import command
from ladder.errors import LadderError
from ladder.files.reports import write_whole
from ladder.text import counted

app = typer.Typer()

Address = Annotated[str | None, text("Where phones reach the pages. The club keeps it.", "URL")]


@command(app)
def serve(
    club: Club,
    host: Annotated[
        str, Option(metavar="H", help="0.0.0.0 lets the local network in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="P", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    address: Address = None,
) -> None:
    """Serve the ladder as web pages and a JSON API."""
    from ladder.web import app as web

    if address:
        club.set_address(address)
    about = club.about()

    def announce(bound: int) -> None:
        local = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        show(f"{about.name} is at http://{local}:{bound}/")
        sys.stdout.flush()
        if about.address:
            say(f"Sign-in links use {about.address}")
        elif host in ("127.0.0.1", "localhost", "::1"):
            say("Only this computer can reach it. For phones, add --host 0.0.0.0.")
        say("`ladder player link NAME` lets a player enter results. Press Ctrl-C to stop.")

    gc.enable()  # Unlike other commands, this one runs for weeks.
    web.serve(club, host, port, announce)


@command(app)
def publish(
    folder: Annotated[str, argument("Where to write the site.", "FOLDER")],
    club: Club,
    matches: Annotated[
        int, Option(metavar="N", help="How many of the latest matches get a page.")
    ] = 1000,
) -> None:
    """Write the read-only pages as a static site."""
    from ladder.web import publishing

    gc.enable()  # Each page leaves cycles behind.
    with progress_bar() as progress:
        written = publishing.publish(club, folder, matches=matches, progress=progress)
    show(f"Wrote {counted(written, 'file')} to {folder}. Open index.html, or upload it all.")


@command(player)
def link(
    club: Club,
    why: Why,
    name: Annotated[
        str | None, argument("A player. Their earlier links stop working.", "NAME")
    ] = None,
    everyone: Annotated[bool, flag("--all", "Make a sheet with a link for every player.")] = False,
    revoke: Annotated[bool, flag("--revoke", "Sign the player, or all, out everywhere.")] = False,
    organiser: Annotated[
        bool, flag("--organiser", "Let them enter and correct any match.")
    ] = False,
    address: Address = None,
    output: Annotated[
        str | None, text("The sheet's file (ladder-links.html).", "FILE", "--output", "-o")
    ] = None,
    output_format: FormatOption = "table",
) -> None:
    """Give a player a personal link that signs their phone in."""
    from ladder.web.link_sheets import sheet, terminal_code

    if (name is None) != everyone:
        raise typer.BadParameter("Give a NAME or --all, and not both.")
    only_with("--all", everyone and not revoke, output=output)
    only_with("a new link", not revoke, organiser=organiser, address=address)
    do = Doing(why, Printer(output_format))
    if revoke:
        do.done(club.revoke_links(name, **why))
        return
    path = Path(output or "ladder-links.html") if everyone and (do.out.is_table or output) else None
    if path and os.path.lexists(path):
        raise LadderError(f"{path} already exists. Delete it, or name another file with -o.")
    rows, receipt = club.issue_links(name, organiser=organiser, address=address, **why)
    do.out.tell(receipt.summary, "bold")
    if path and rows:
        page = sheet(club.about().name, rows).encode()
        write_whole(path, lambda stream: stream.write(page), private=True)
        say(f"Print {path} and cut it up. Then delete it: whoever has a link can enter results.")
    if not do.out.is_table:
        do.out.report(rows, ladder.LinkRow, [])
    elif rows and not path:
        print(f"\n{rows[0].link}\n\n{terminal_code(rows[0].link)}")
        say("It is shown only this once. Whoever has it can enter results in their name.")
    do.out.closing(receipt, dry_run=do.dry_run)
