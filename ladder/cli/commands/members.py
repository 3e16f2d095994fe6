"""The commands of `player` for getting in: links, the invitation, and newcomers."""

import os
from pathlib import Path
from typing import Annotated

import ladder
from ladder.cli.commands.players import app as app
from ladder.cli.commands.players import player
from ladder.cli.commands.records import send_what_waits
from ladder.cli.help import UsageError
from ladder.cli.options import (
    Act,
    ActionRun,
    Address,
    Club,
    FormatOption,
    Options,
    Out,
    only_with,
    printer,
)
from ladder.cli.output.terminal import print_notice
from ladder.cli.registration import command
from ladder.club.inputs.members import Admission, NewcomerId
from ladder.club.inputs.players import IsOrganiser
from ladder.errors import LadderError
from ladder.files.write.reports import write_atomically
from ladder.inputs import Described, argument


@command(player)
def link(
    club: Club,
    options: Options,
    name: Annotated[
        str | None, argument("A player or an organiser. Their earlier links stop working.", "NAME")
    ] = None,
    everyone: Annotated[
        bool, Described("Make a sheet with a link for every player.", option="all")
    ] = False,
    revoke: Annotated[bool, Described("Sign the player, or all, out everywhere.")] = False,
    mail: Annotated[
        bool, Described("Mail the link. With --all, to those who have had none by mail.")
    ] = False,
    organiser: IsOrganiser = None,
    not_playing: Annotated[bool, Described("They are an organiser who is in no table.")] = False,
    list_them: Annotated[
        bool, Described("Show who has a link, and their role.", option="list")
    ] = False,
    address: Address = None,
    output: Annotated[
        str | None, Described("The sheet's file, if not ladder-links.html.", "FILE", aliases=("o",))
    ] = None,
    output_format: FormatOption = "table",
) -> None:
    """Give a player a personal link that signs their phone in."""
    if (name is not None) + everyone + list_them != 1:
        raise UsageError("Give a NAME or --all or --list, and only one of them.")
    only_with("a NAME or --all", not list_them, revoke=revoke)
    only_with("an organiser's NAME", bool(name) and organiser is not False, not_playing=not_playing)
    only_with("--all", everyone and not revoke, output=output)
    only_with(
        "a new link",
        not (revoke or list_them),
        organiser=organiser,
        no_organiser=organiser is False,
        address=address,
    )
    others = {"revoke": revoke, "list": list_them, "not_playing": not_playing, "output": output}
    only_with("a link that is not mailed", not mail, organiser=organiser is not None, **others)
    act = ActionRun(options, printer(output_format))
    if mail:
        receipt = club.mail_invitations(name, address=address, **options)
        act.done(receipt)
        send_what_waits(club, receipt)
    elif list_them:
        act.out.report(club.link_holders(), ladder.HolderRow)
    elif revoke and name and not_playing:
        act.done(club.remove_organiser(name, **options))
    elif revoke:
        act.done(club.revoke_links(name, **options))
    else:
        _hand_out(club, act, name, organiser, not_playing, address, output)


def _hand_out(
    club: "ladder.Club",
    act: ActionRun,
    name: str | None,
    organiser: bool | None,
    not_playing: bool,
    address: str | None,
    output: str | None,
) -> None:
    """Print one new link, or write a sheet of everyone's."""
    from ladder.web.organise.link_sheets import sheet, terminal_code

    everyone, options = name is None, act.options
    path = (
        Path(output or "ladder-links.html") if everyone and (act.out.is_table or output) else None
    )
    if path and os.path.lexists(path):
        raise LadderError(
            f"{path} already exists. Delete it, or name another file with -o.", code="file_exists"
        )
    if name and not_playing:
        rows, receipt = club.add_organiser(name, address=address, **options)
    else:
        rows, receipt = club.issue_links(name, organiser=organiser, address=address, **options)
    act.out.note(receipt.summary, "bold")
    if path and rows:
        page = sheet(club.about().name, rows).encode()
        write_atomically(path, lambda stream: stream.write(page), private=True, overwrite=False)
        print_notice(
            f"Print {path} and cut it up. Then delete it: whoever has a link can enter results."
        )
    if not act.out.is_table:
        act.out.report(rows, ladder.LinkRow)
    elif rows and not path:
        link = rows[0].link
        print(f"<{link}>" if act.out.format == "markdown" else f"\n{link}\n\n{terminal_code(link)}")
        can = "run the club" if rows[0].organiser else "enter results"
        print_notice(f"It is shown only this once. Whoever has it can {can} in their name.")
    act.out.receipt_notices(receipt, dry_run=act.dry_run)


@command(player)
def invite(
    club: Club,
    act: Act,
    revoke: Annotated[bool, Described("End the invitation.")] = False,
    address: Address = None,
    output: Annotated[
        str | None,
        Described("The poster's file, if not ladder-poster.html.", "FILE", aliases=("o",)),
    ] = None,
) -> None:
    """Make a link and a poster by which newcomers ask to join. It lasts 30 days."""
    from ladder.web.organise.link_sheets import is_poster, poster_page, terminal_code

    only_with("a new invitation", not revoke, address=address, output=output)
    if revoke:
        act.done(club.revoke_invitation(**act.options))
        return
    path = Path(output or "ladder-poster.html")
    if os.path.lexists(path) and not is_poster(path):
        raise LadderError(f"{path} already exists. Name another file with -o.", code="file_exists")
    link, receipt = club.invite_newcomers(address=address, **act.options)
    act.done(receipt)
    if link and (poster := club.poster()):
        page = poster_page(poster._replace(link=link)).encode()
        write_atomically(path, lambda stream: stream.write(page))
        if act.out.is_table:
            print(f"\n{link}\n\n{terminal_code(link)}")
        print_notice(f"Print {path}. `ladder player waiting` shows who has answered.")


@command(player)
def waiting(club: Club, out: Out) -> None:
    """List the newcomers who have answered the invitation."""
    rows = club.newcomers()
    out.report(rows, ladder.NewcomerRow, empty="Nobody is waiting.")
    if rows and out.is_table:
        out.notices(["Run `ladder player admit ID` or `ladder player decline ID` for each."])


@command(player)
def admit(newcomer_id: NewcomerId, options: Admission, club: Club, act: Act) -> None:
    """Let a newcomer in, as a new player."""
    act.done(club.admit_newcomer(newcomer_id, **options))


@command(player)
def decline(newcomer_id: NewcomerId, club: Club, act: Act) -> None:
    """Turn a newcomer down."""
    act.done(club.decline_newcomer(newcomer_id, **act.options))
