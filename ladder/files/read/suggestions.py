"""Options to suggest for an ambiguous file. Each is first tried on the file itself."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, ReadOptions, column_letter
from ladder.messages import Option, Words
from ladder.scores.formatter import score_text
from ladder.text import printable

_MATCHES_SHOWN = 3
_MOST_FOLLOW_UPS = 4
_MOST_SUGGESTIONS = 4

TrialRead = Callable[[ReadOptions], ParsedFile[MatchLine]]


class Suggestion(NamedTuple):
    """Another way to read a file: values for `--column`, and perhaps `--no-header`."""

    columns: Mapping[str, int | None]
    """For each field, its column, or None to leave the field out."""
    no_header: bool = False

    @property
    def letters(self) -> dict[str, str]:
        """The columns as `--column` takes them."""
        return {
            field: "" if column is None else column_letter(column)
            for field, column in self.columns.items()
        }

    @property
    def options(self) -> Words:
        """The options that a person passes to follow this suggestion."""
        options = [Option("no_header")] * self.no_header
        options += [Option("column", shlex.quote("=".join(pair))) for pair in self.letters.items()]
        return Words(" ".join(["{}"] * len(options)), *options)


class AmbiguousFileError(LadderError):
    """A whole file has more than one possible meaning. A suggestion may settle which."""

    code = "unclear_file"

    def __init__(self, cause: str, suggestions: Iterable[Suggestion] = ()) -> None:
        super().__init__(cause)
        self.suggestions = list(suggestions)


def working_remedies(
    suggestions: Iterable[Suggestion],
    options: ReadOptions,
    trial_read: TrialRead,
    line: int | None = None,
) -> list[str]:
    """Return a remedy for each suggestion that works, showing the first matches that it gives.

    If `line` is given, a suggestion must also fix the problem on that line.
    """
    working = [
        outcome
        for suggestion in suggestions
        for outcome in _try_suggestion(suggestion, options, trial_read, _MOST_FOLLOW_UPS)
    ]
    # The remedy for one line is indented under that line's problem.
    margin = "\n" if line is None else "\n    "
    remedies: list[str] = []
    for suggestion, parsed in working[:_MOST_SUGGESTIONS]:
        if all(problem.line != line for problem in parsed.problems):
            matches = sorted(parsed.rows, key=lambda match: (match.line != line, match.line))
            shown = "".join(
                f"{margin}    Line {match.line}: {printable(_describe(match))}"
                for match in matches[:_MATCHES_SHOWN]
            )
            remedies.append(
                Words("{}If these matches are right, pass {}{}", margin, suggestion.options, shown)
            )
    return remedies


def _try_suggestion(
    suggestion: Suggestion, options: ReadOptions, trial_read: TrialRead, follow_ups: int
) -> Iterator[tuple[Suggestion, ParsedFile[MatchLine]]]:
    """Yield a suggestion if it works. If it meets another ambiguity, add that one's suggestions."""
    columns = {**options.columns, **suggestion.letters}
    has_header = options.header and not suggestion.no_header
    try:
        parsed = trial_read(replace(options, columns=columns, header=has_header))
    except AmbiguousFileError as error:
        for further in error.suggestions if follow_ups else ():
            if further.columns.keys().isdisjoint(suggestion.columns):
                both = suggestion._replace(columns={**suggestion.columns, **further.columns})
                yield from _try_suggestion(both, options, trial_read, follow_ups - 1)
    except LadderError:
        return
    else:
        # A few bad rows may be typing mistakes, but many show that the suggestion is wrong.
        if len(parsed.rows) > 4 * len({problem.line for problem in parsed.problems}):
            yield suggestion, parsed


def _describe(match: MatchLine) -> str:
    result, order = match.result, match.result.finishing_order
    names = {side: " + ".join(match.sides[side]) for side in order}
    if len(names) == 2:
        outcome = (" beat " if len(set(result.places)) == 2 else " drew with ").join(names.values())
    else:
        outcome = ", ".join(f"{result.places[side]}. {name}" for side, name in names.items())
    day = f"on {match.day}" if match.day else None
    return " ".join(filter(None, (outcome, score_text(result, order), day)))
