"""Options that are suggested only after they were tried on the file itself."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.rows import MatchLine, Reading, ReadOptions
from ladder.messages import Option, Words
from ladder.scores.writing import score_text
from ladder.text import printable

_SHOWN = 3
_MOST_DOUBTS = 4
_MOST_HINTS = 4

Trial = Callable[[ReadOptions], Reading[MatchLine]]


class Choice(NamedTuple):
    """A way to read a file: values for `--column`, and perhaps `--no-header`."""

    columns: Mapping[str, str]
    no_header: bool = False

    @property
    def options(self) -> Words:
        """The options that make this choice."""
        options = [Option("no_header")] * self.no_header
        options += [Option("column", shlex.quote("=".join(pair))) for pair in self.columns.items()]
        return Words(" ".join(["{}"] * len(options)), *options)


class DoubtError(LadderError):
    """A doubt about a whole file, with the choices that may settle it."""

    code = "unclear_file"

    def __init__(self, cause: str, choices: Iterable[Choice] = ()) -> None:
        super().__init__(cause)
        self.choices = list(choices)


def hints(
    choices: Iterable[Choice], options: ReadOptions, trial: Trial, line: int | None = None
) -> list[str]:
    """Word the choices that work, each with the first matches it gives. They must mend `line`."""
    remedies: list[str] = []
    # A hint for one line stands under that line's problem.
    margin = "\n" if line is None else "\n    "
    working = [each for choice in choices for each in _tried(choice, options, trial, _MOST_DOUBTS)]
    for choice, reading in working[:_MOST_HINTS]:
        if all(problem.line != line for problem in reading.problems):
            rows = sorted(reading.rows, key=lambda row: (row.line != line, row.line))[:_SHOWN]
            shown = "".join(
                f"{margin}    Line {row.line}: {printable(_words(row))}" for row in rows
            )
            remedies.append(
                Words("{}If these matches are right, pass {}{}", margin, choice.options, shown)
            )
    return remedies


def _tried(
    choice: Choice, options: ReadOptions, trial: Trial, depth: int
) -> Iterator[tuple[Choice, Reading[MatchLine]]]:
    """Yield a choice if it works, together with the answer to any further doubt that it meets."""
    chosen = replace(
        options,
        columns={**options.columns, **choice.columns},
        header=options.header and not choice.no_header,
    )
    try:
        reading = trial(chosen)
    except DoubtError as doubt:
        for further in doubt.choices if depth else ():
            if further.columns.keys().isdisjoint(choice.columns):
                both = {**choice.columns, **further.columns}
                yield from _tried(choice._replace(columns=both), options, trial, depth - 1)
    except LadderError:
        return
    else:
        # A few bad rows are faults of their own, but many show a wrong reading.
        if len(reading.rows) > 4 * len({problem.line for problem in reading.problems}):
            yield choice, reading


def _words(row: MatchLine) -> str:
    result, order = row.result, row.result.finishing_order
    names = [" + ".join(row.sides[side]) for side in order]
    if len(names) == 2:
        said = (" beat " if len(set(result.places)) == 2 else " drew with ").join(names)
    else:
        said = ", ".join(f"{result.places[at]}. {n}" for at, n in zip(order, names, strict=True))
    day = f"on {row.day}" if row.day else None
    return " ".join(filter(None, (said, score_text(result, order), day)))
