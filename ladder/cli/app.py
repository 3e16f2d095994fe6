"""The whole command line."""

import io
import os
import re
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

import ladder
from ladder.cli.help import Group, in_plain_words
from ladder.cli.output.terminal import print_notice
from ladder.text import printable, without_password

if TYPE_CHECKING:
    from typer._click import Context

# Each module's commands, in the order of the command reference.
MODULES = {
    "new_club": "init demo",
    "matches": "record match",
    "labels": "label",
    "tables": "standings history",
    "members": "player",
    "files": "import export",
    "rules": "replay rules",
    "leagues": "league season",
    "competitions": "competition",
    "fixtures": "fixture challenge",
    "squads": "squad",
    "records": "audit undo verify backup restore notify",
    "web": "serve host upkeep publish",
    "chat": "chat",
    "forecasts": "calc odds predict simulate suggest teams seed",
    "statistics": "tune stats",
}


SECTIONS = {
    "To start": "init demo",
    "Results and ratings": "record standings match history player label",
    "Spreadsheets": "import export",
    "Competitions": "competition fixture challenge squad",
    "Leagues and their rules": "league season rules replay",
    "Phones, websites and chat": "serve host upkeep publish notify chat",
    "Mistakes and backups": "undo audit verify backup restore",
    "Forecasts": "predict simulate suggest teams seed calc odds tune stats",
}


class _Ladder(Group):
    def sections(self) -> dict[str, list[str]]:
        return {heading: names.split() for heading, names in SECTIONS.items()}

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        if args[:1] == ["help"]:
            args = [*(word for word in args if word != "help"), "--help"]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: "Context") -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # An old console lacks some characters.
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            # A usage error quotes what was typed.
            error.message = in_plain_words(error)
            if ctx.invoked_subcommand == "notify":
                # Any part of a channel's URL may be its secret.
                error.message = re.sub(
                    r"[^\s'(]*[/@][^']*?(?=\)?$|')", "***", error.message, flags=re.S
                )
            elif ctx.invoked_subcommand == "chat":
                error.message = re.sub(
                    r"\b(xox.|xapp)-[\w-]+|[\w-]+\.[\w-]+\.[\w-]{20,}", "***", error.message
                )
            error.message = "\n".join(map(printable, without_password(error.message).split("\n")))
            if error.message.startswith("Got unexpected extra argument"):
                error.message += ". Put quotes round anything that has a space in it."
            raise
        except BrokenPipeError:
            raise  # Typer ends quietly.
        except OSError as error:
            # What is still buffered would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            print_notice(f"Error: Cannot write the output: {error.strerror}.")
            print_notice("Any action was still done. Check `ladder audit` before you repeat it.")
            raise typer.Exit(1) from None
        except MemoryError:
            print_notice("Error: There is not enough memory for this, and nothing was written.")
            raise typer.Exit(1) from None


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ladder {ladder.__version__}")
        raise typer.Exit


def _own_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def build_app(first_word: str = "") -> typer.Typer:
    """Return the command line. Given the command that will run, it loads only that one's module."""
    app = typer.Typer(
        help="Ratings, ladders and seasons for an office, a club or a league.\n\n"
        "To look around, run `ladder demo`. To start a club in a browser, run `ladder serve --new`."
        "\n\n`ladder COMMAND --help` explains a command. Options go after the command's name.",
        cls=_Ladder,
        no_args_is_help=True,
        rich_markup_mode=None,  # Plain help keeps [words], and starts faster than Rich's.
        callback=_own_options,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    needed = [module for module, commands in MODULES.items() if first_word in commands.split()]
    for module in needed or MODULES:
        app.add_typer(import_module(f"ladder.cli.commands.{module}").app)
    return app
