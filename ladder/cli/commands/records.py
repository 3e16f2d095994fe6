"""Commands that look after a club: audit, undo, verify, backups, and its channels for news."""

import sys
from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Db, Out, only_with
from ladder.cli.output.terminal import print_notice
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.members import MailText, NewSender, Readership, SenderUrl, Subject
from ladder.club.inputs.records import ChannelId, ChannelUrl, EntryId, NewChannel
from ladder.club.inputs.reports import AuditFilters
from ladder.errors import LadderError
from ladder.inputs import Described, argument
from ladder.text import listed

app = typer.Typer()
notify = subcommands(app, "notify", "Send news by mail, chat or a hook.")


@command(app)
def audit(filters: AuditFilters, club: Club, out: Out) -> None:
    """Show who changed what, when and why."""
    filters["last"] = out.row_limit
    rows = club.audit(**filters)
    out.report(rows, ladder.AuditRow, keep="latest", empty="There are no such entries.")


@command(app)
def undo(club: Club, act: Act, entry: EntryId = None) -> None:
    """Reverse an action. Undoing an undo redoes."""
    receipt = club.undo(entry, **act.options)
    act.done(receipt)
    if receipt.entry:
        act.out.notices([f"To take this back, run `ladder undo {receipt.entry}`."])


@command(app)
def verify(
    club: Club,
    act: Act,
    repair: Annotated[bool, Described("First rebuild the ratings from the facts.")] = False,
) -> None:
    """Check the database, and every stored rating against a replay."""
    only_with("--repair", repair, **act.options)
    if repair:
        receipt = club.repair(**act.options)
        if act.out.is_table or act.dry_run:
            act.done(receipt)
        if act.dry_run:
            return
    checks = club.verify()
    if act.out.is_table:
        for check in checks:
            line = f"{'OK' if check.ok else 'FAILED'}, {check.check}: {check.detail}"
            act.out.note(line, None if check.ok else "red")
    else:
        act.out.report(checks, ladder.Check)
    if not all(check.ok for check in checks):
        raise typer.Exit(1)


@command(app)
def backup(
    destination: Annotated[str, argument("A new file, or an empty PostgreSQL database.", "DEST")],
    club: Club,
    act: Act,
) -> None:
    """Make a checked copy of the whole club."""
    act.done(club.backup(destination, **act.options))


@command(app)
def restore(
    backup: Annotated[str, argument("A copy that `ladder backup` made.", "BACKUP")],
    act: Act,
    address: Annotated[
        str | None, Described("Where phones reach the restored club; or none.", "URL")
    ] = None,
    db: Db = "ladder.db",
) -> None:
    """Put a backup in the club's place, and keep the present club aside."""
    from ladder.club.records import backups

    try:
        receipt = backups.restore(backup, db=db, address=address, **act.options)
    except LadderError as error:
        if (error.code, error.field) != ("missing", "address") or not sys.stdin.isatty():
            raise
        question = f"{error.message.problem}\nType its address from now on, or none"
        address = typer.prompt(question, "none", err=True)
        receipt = backups.restore(backup, db=db, address=address, **act.options)
    act.done(receipt)


@command(notify)
def add(url: ChannelUrl, options: NewChannel, club: Club, act: Act) -> None:
    """Add a channel: the club's, a player's or the organiser's."""
    url = sys.stdin.readline() if url == "-" else url
    act.done(club.add_channel(url, **options))


@command(notify)
def mail(url: SenderUrl, options: NewSender, club: Club, act: Act) -> None:
    """Give the club one sender, through which every invited member gets their own mail."""
    url = sys.stdin.readline() if url == "-" else url
    act.done(club.set_mail_sender(url, **options))


@command(notify)
def write(subject: Subject, text: MailText, options: Readership, club: Club, act: Act) -> None:
    """Mail the members, or some entrants of a competition. Each gets their own copy."""
    receipt = club.write_to_members(subject, sys.stdin.read() if text == "-" else text, **options)
    act.done(receipt)
    send_what_waits(club, receipt)


def send_what_waits(club: "ladder.Club", receipt: "ladder.Receipt") -> None:
    """Send the mail that an action has queued, since no server may be running."""
    if not receipt.entry:
        return
    print_notice("Sending, at about one mail a second.")
    failures = [row.failure for row in club.send_messages() if row.failure]
    if failures:
        print_notice(f"Error: Not all could be sent. {failures[0]}.")
        if refused := dict.fromkeys(row.player for row in club.failed_mail()):
            print_notice(f"Check the address of {listed(refused, most=30)}.")
        print_notice("`ladder notify list` shows what waits. `ladder notify send` goes on.")
        raise typer.Exit(1)


@command(notify, "list")
def list_channels(club: Club, out: Out) -> None:
    """List the channels, with what waits and what has failed."""
    rows = club.channels()
    out.report(
        rows, ladder.ChannelRow, empty="There are no channels. `ladder notify add` adds one."
    )
    if (failed := club.failed_mail()) and out.is_table:
        out.note()
        out.report(failed, ladder.FailedMailRow)
    if failed or any(row.failure or row.given_up for row in rows):
        out.notices(["`ladder notify send --again` tries them all now."])


@command(notify)
def remove(channel_id: ChannelId, club: Club, act: Act) -> None:
    """Remove a channel, and its unsent messages."""
    act.done(club.remove_channel(channel_id, **act.options))


@command(notify, "test")
def try_channels(
    club: Club,
    out: Out,
    channel_id: Annotated[int | None, argument("A channel; all if left out.", "ID")] = None,
) -> None:
    """Send a test message now."""
    _report(out, club.try_channels(channel_id))


@command(notify)
def send(
    club: Club,
    out: Out,
    again: Annotated[bool, Described("Also try what has failed or was given up.")] = False,
) -> None:
    """Send reminders and waiting messages, as from cron."""
    # Cron mails whatever is printed.
    empty = "Nothing is due to be sent." if sys.stderr.isatty() else ""
    _report(out, club.send_messages(again=again), empty)


def _report(out: Out, rows: list["ladder.DeliveryRow"], empty: str = "") -> None:
    out.report(rows, ladder.DeliveryRow, empty=empty)
    if any(row.failure for row in rows):
        raise typer.Exit(1)
