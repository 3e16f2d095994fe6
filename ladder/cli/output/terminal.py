"""Writing to a terminal or a pipe: colour only where it is wanted, and no control characters."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from ladder.cli.output import markdown
from ladder.text import printable, without_password

_ANSI_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32}


def width() -> int:
    """Return the terminal's width, or 80."""
    return shutil.get_terminal_size().columns


def has_colour() -> bool:
    """Whether standard output should be coloured."""
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def styled(text: str, style: str | None) -> str:
    """Wrap text in a colour or a weight."""
    return f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m" if style and text else text


def print_output(text: str = "", style: str | None = None) -> None:
    """Print part of a command's output, on standard output."""
    if markdown.is_wanted.get():
        for line in filter(str.strip, text.split("\n")):
            print(markdown.paragraph(printable(line), is_bold=style == "bold"))
        return
    for line in _wrapped_lines(text, sys.stdout):
        print(styled(line, style if has_colour() else None))


def print_notice(text: str = "") -> None:
    """Print a notice or a refusal, on standard error."""
    sys.stdout.flush()
    for line in _wrapped_lines(without_password(text), sys.stderr):
        print(line, file=sys.stderr, flush=True)


def _wrapped_lines(text: str, stream: TextIO) -> Iterator[str]:
    for line in map(printable, text.split("\n")):
        # A command stays on one line, to be copied.
        if not stream.isatty() or len(line) < width() or line.lstrip().startswith("ladder "):
            yield line
            continue
        indent = " " * (len(line) - len(line.lstrip())) * 2
        yield from textwrap.wrap(
            line,
            max(20, width() - 1),
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None] | None]:
    """Yield a callback that draws progress, or None if standard error is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task, current = bar.add_task("Reading", total=None), "Reading"

        def advance(stage: str, done: int, total: int | None) -> None:
            nonlocal task, current
            if stage != current:
                bar.remove_task(task)
                task, current = bar.add_task(stage, total=total), stage
            bar.advance(task, done)

        yield advance
