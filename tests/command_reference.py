"""Write docs/commands.md from the command line itself: `python -m tests.command_reference`."""

from pathlib import Path
from typing import get_args

import typer.main

from ladder.cli.app import build_app
from ladder.rating.rules import KINDS

PAGE = Path(__file__).parents[1] / "docs/commands.md"
SHARED = {
    "club": ("db", "league"),
    "output": ("output_format", "everything"),
    "action": ("reason", "dry_run"),
    "rule": ("preset", *KINDS),
    "file": ("column", "no_header", "date_order", "sheet", "encoding"),
}
HABITS = """\
| Every command | |
|---|---|
| Days | [These forms](guide.md#days) work wherever a `DAY` or a `WHEN` is taken |
| Names | One that starts with `-` goes after `--` |
| Output | The answer goes to standard output, and all else to standard error |
| Colour | It is off in a pipe, or when `NO_COLOR` is set. In a pipe, no table is cut short |
| Exit status | 0 when done, 1 when refused or a check fails, and 2 for wrong usage |
| The audit | It names you by `LADDER_ACTOR` if that is set, and otherwise by your login |
| Completion | `ladder --install-completion` sets up your shell |"""


def commands(group=None, path="ladder"):
    for name, command in (group or typer.main.get_command(build_app())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def _choices(hint):
    return (
        [hint]
        if isinstance(hint, str)
        else [each for part in get_args(hint) for each in _choices(part)]
    )


def _table(parameters):
    rows = []
    for each in parameters:
        value = each.metavar or "\\|".join(_choices(each.type_descriptor.annotation))
        value += "..." * (each.nargs == -1)
        names = (
            ", ".join([*each.opts, *each.secondary_opts])
            if each.param_type_name == "option"
            else ""
        )
        notes = [f"Default: `{each.default}`."] if each.default not in (None, False) else []
        notes += [f"Or set `{each.envvar}`."] if each.envvar else []
        rows.append(f"| `{f'{names} {value}'.strip()}` | {' '.join([each.help, *notes])} |")
    return "\n".join(["| Takes | Meaning |", "|---|---|", *rows])


def page():
    sections, groups = [], {}
    for path, command in commands():
        own = {each.name: each for each in command.params}
        shared = [name for name, members in SHARED.items() if own.keys() >= set(members)]
        for name in shared:
            groups[name] = [own.pop(member) for member in SHARED[name]]
        sections += [f"## {path}", command.help, *([_table(own.values())] if own else [])]
        if shared:
            sections.append(
                f"Shared options: {', '.join(f'[{name}](#{name}-options)' for name in shared)}."
            )
    for name in SHARED:
        sections += [f"## {name.capitalize()} options", _table(groups[name])]
    head = [
        "# Commands",
        "This page is generated from the command line. Options go after a command's name.",
        HABITS,
    ]
    return "\n\n".join([*head, *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
