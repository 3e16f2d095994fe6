"""Commands for a club's records: audit, undo, verify, backup and restore."""

from typing import TYPE_CHECKING, Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Db, Out, only_with
from ladder.cli.registration import command
from ladder.club.inputs.records import EntryId
from ladder.club.inputs.reports import AuditFilters
from ladder.inputs import Described, argument

if TYPE_CHECKING:
    from ladder.club.core.audit_entries import AuditRow

app = typer.Typer()


@command(app)
def audit(filters: AuditFilters, club: Club, out: Out) -> None:
    """Show who changed what, when and why."""
    filters["last"] = out.row_limit
    rows = club.audit(**filters)
    out.report(rows, ladder.AuditRow, keep="latest", empty="There are no such entries.")


def entry_words(row: "AuditRow") -> str:
    """Write an audit entry on a few lines."""
    head = f"Entry {row.id}, {row.at:%Y-%m-%d %H:%M}, {row.actor}: {row.summary}"
    return "\n  ".join([head, *row.particulars])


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
    db: Db = "ladder.db",
) -> None:
    """Put a backup in the club's place, and keep the present club aside."""
    from ladder.club.records import backups

    act.done(backups.restore(backup, db=db, **act.options))
