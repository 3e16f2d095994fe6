"""Commands for the labels of matches."""

import typer

import ladder
from ladder.cli.options import Act, Club, Out
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.labels import KeptLabel, LabelName, LabelSettings, NewLabelName

app = typer.Typer()
label = subcommands(app, "label", "Tell games, surfaces or events apart within a league.")


@command(label, "list")
def list_labels(club: Club, out: Out) -> None:
    """List the labels that are in use."""
    empty = "There are none. `ladder record WINNER LOSER --label NAME` gives a match one."
    out.report(club.labels(), ladder.LabelRow, empty=empty)


@command(label)
def rename(old: LabelName, new: NewLabelName, club: Club, act: Act) -> None:
    """Give a label another name. Sheets may go on using the old one."""
    act.done(club.rename_label(old, new, **act.options))


@command(label)
def merge(source: LabelName, into: KeptLabel, club: Club, act: Act) -> None:
    """Make two labels one."""
    act.done(club.merge_labels(source, into, **act.options))


@command(label, "set")
def set_label(name: LabelName, settings: LabelSettings, club: Club, act: Act) -> None:
    """Say which score wins under a label. Stored results keep their winners."""
    act.done(club.set_label(name, **settings))
