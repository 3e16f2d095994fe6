"""The command that hands out sign-in links."""

import os
from pathlib import Path
from typing import Annotated

import ladder
from ladder.cli.help import UsageError
from ladder.cli.options import ActionRun, Address, Club, FormatOption, Options, only_with, printer
from ladder.cli.output.terminal import print_notice
from ladder.club.inputs.players import IsOrganiser
from ladder.errors import LadderError
from ladder.files.write.reports import write_atomically
from ladder.inputs import Described, argument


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
    from ladder.web.organise.link_sheets import sheet, terminal_code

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
    act = ActionRun(options, printer(output_format))
    if list_them:
        act.out.report(club.link_holders(), ladder.HolderRow)
        return
    if revoke:
        if name and not_playing:
            act.done(club.remove_organiser(name, **options))
        else:
            act.done(club.revoke_links(name, **options))
        return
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
        print(f"<{link}>" if output_format == "markdown" else f"\n{link}\n\n{terminal_code(link)}")
        can = "run the club" if rows[0].organiser else "enter results"
        print_notice(f"It is shown only this once. Whoever has it can {can} in their name.")
    act.out.receipt_notices(receipt, dry_run=act.dry_run)
