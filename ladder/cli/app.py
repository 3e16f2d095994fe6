"""The whole command line."""

import io
import os
import re
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import ladder
from ladder.cli.output.terminal import say
from ladder.cli.wiring import group
from ladder.text import printable, without_password

# Each module's commands, in the order of --help.
MODULES = {
    "founding": "init demo",
    "matches": "record match",
    "tables": "standings history",
    "players": "player",
    "files": "import export",
    "rules": "replay rules",
    "leagues": "league season",
    "competitions": "competition",
    "fixtures": "fixture",
    "challenges": "challenge",
    "records": "audit undo verify backup restore",
    "notifications": "notify",
    "web": "serve publish",
    "forecasts": "calc odds predict simulate suggest teams seed",
    "statistics": "tune stats",
}


class _Ladder(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # An old console lacks some characters.
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            # A usage error quotes what was typed.
            if ctx.invoked_subcommand == "notify":
                # Any part of a channel's URL may be its secret.
                error.message = re.sub(
                    r"[^\s'(]*[/@][^']*?(?=\)?$|')", "***", error.message, flags=re.S
                )
            error.message = "\n".join(map(printable, without_password(error.message).split("\n")))
            raise
        except BrokenPipeError:
            raise  # Typer ends quietly.
        except OSError as error:
            # What is still buffered would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            say(f"Error: Cannot write the output: {error.strerror}.")
            say("Any action was still done. Check `ladder audit` before you repeat it.")
            raise typer.Exit(1) from None
        except MemoryError:
            say("Error: There is not enough memory for this, and nothing was written.")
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
    app = group(
        "An Elo ladder for an office, a club or a league. To look around, run `ladder demo`.\n\n"
        "Options such as --db and --league go after the command's name.",
        cls=_Ladder,
        callback=_own_options,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    needed = [module for module, commands in MODULES.items() if first_word in commands.split()]
    for module in needed or MODULES:
        app.add_typer(import_module(f"ladder.cli.commands.{module}").app)
    return app
