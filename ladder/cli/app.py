"""The whole command line."""

import io
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import ladder
from ladder.cli import (
    files,
    forecasts,
    founding,
    health,
    leagues,
    matches,
    players,
    reports,
    rules,
    safekeeping,
    web,
)
from ladder.cli.terminal import say
from ladder.cli.wiring import group
from ladder.text import printable, without_password


class _Ladder(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # An old console lacks some characters.
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            # A usage error quotes what was typed.
            error.message = "\n".join(map(printable, without_password(error.message).split("\n")))
            raise
        except BrokenPipeError:
            raise  # Typer ends quietly.
        except OSError as error:
            # What is still buffered would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            say(f"Error: Cannot write the output: {error.strerror}.")
            say("Any action was still done. Check `ladder audit` before you repeat it.")
            raise typer.Exit(1) from None
        except MemoryError:
            say("Error: There is not enough memory for this, and nothing was written.")
            raise typer.Exit(1) from None


app = group(
    "An Elo ladder for an office, a club or a league. To look around, run `ladder demo`.\n\n"
    "Options such as --db and --league go after the command's name.",
    cls=_Ladder,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ladder {ladder.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


app.add_typer(founding.app)
app.add_typer(matches.app)
app.add_typer(reports.app)
app.add_typer(matches.match, name="match")
app.add_typer(players.player, name="player")
app.add_typer(files.app)
app.add_typer(rules.app)
app.add_typer(rules.rules, name="rules")
app.add_typer(leagues.league, name="league")
app.add_typer(leagues.season, name="season")
app.add_typer(safekeeping.app)
app.add_typer(web.app)
app.add_typer(forecasts.app)
app.add_typer(health.app)
