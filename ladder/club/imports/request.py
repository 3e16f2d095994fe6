"""The options of an import, and the refusal that asks what to do about changed rows."""

import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ladder.club.competitions.assignment import AUTOMATIC, CompetitionChoice
from ladder.club.core.action import Receipt
from ladder.club.imports.names import cut_short
from ladder.club.imports.options import Duplicates
from ladder.errors import LadderError
from ladder.files.rows import TerminalWords
from ladder.inputs import When
from ladder.messages import Option, Words, join_lines
from ladder.text import listed

SKIP_SAME, ADD_ALL = Option("duplicates", "skip"), Option("duplicates", "add")


def check_duplicates(answer: str | None) -> None:
    """Refuse an answer for doubtful matches that is neither of the two."""
    if answer not in (None, "skip", "add"):
        raise LadderError(
            Words("{} must be skip or add.", Option("duplicates")), code="invalid_choice"
        )


@dataclass(frozen=True)
class ImportRequest:
    """The options of `import_results` that are not about reading the file."""

    file: str | None
    """The file's name without its folder, or None for a stream."""
    label: str
    """What messages call the file or the stream."""
    source: str | None = None
    on: When | None = None
    duplicates: Duplicates | None = None
    sync: bool = False
    keep: bool = False
    new: Collection[int] = ()
    skip_bad: bool = False
    add: bool = False
    choice: CompetitionChoice = AUTOMATIC
    create: bool = False
    rolling: bool | None = None
    """None leaves the sheet as it is remembered."""
    force: bool = False
    is_as_last_time: bool = False
    """Whether `choice` is only what the sheet remembers."""
    fixtures: Mapping[int, int] = field(default_factory=dict)
    """The fixture that each line's result fills, where the file lists fixtures."""

    def __post_init__(self) -> None:
        check_duplicates(self.duplicates)
        if self.create and self.choice.competition is None:
            problem = "{} needs a name for the competition. Give it with {}."
            raise LadderError(
                Words(problem, Option("create"), Option("in", "NAME")), code="missing"
            )
        if self.sync + self.keep + (self.duplicates == "add") > 1:
            raise LadderError(
                Words(
                    "Give at most one of {}, {} and {}.", Option("sync"), Option("keep"), ADD_ALL
                ),
                code="conflicting_options",
            )


class Difference(NamedTuple):
    """A row as it was and as it is, in words. A removed row has no `line` and no `after`."""

    match: int
    line: int | None
    before: str
    after: str | None
    remark: str | None = None

    @property
    def labels(self) -> tuple[str, str]:
        """What to call its two versions."""
        return "was", "now"

    @property
    def words(self) -> str:
        first, second = self.labels
        lines: list[str] = [
            f"  Match {self.match}, {f'line {self.line}' if self.line else 'whose row is gone'}",
            f"    {first}: {self.before}",
            *([f"    {second}: {self.after}"] if self.after else []),
            *([Words("    {}", self.remark)] if self.remark else []),
        ]
        return join_lines(*lines)


class Doubt(Difference):
    """A match that someone else has reported, and a row that may be it."""

    @property
    def labels(self) -> tuple[str, str]:
        return "club", "file"


def listing(differences: Iterable[Difference]) -> list[str]:
    """Write differences one under the other, and cut a very long list short."""
    return cut_short([difference.words for difference in differences])


def source_option(name: str) -> Option:
    """Return the option that names a sheet."""
    return Option("source", shlex.quote(name))


def naming_remedy(condition: str, name: str) -> Words:
    """Return the remedy for a file that is another sheet than it seems, which is to name it."""
    return TerminalWords(
        condition + ", name it, as in {}.",
        source_option(name),
        on_a_page=condition + ", choose {}.",
    )


def listed_options(options: Sequence[Option], last: str = "and", most: int | None = None) -> Words:
    """Join options as `listed` joins words."""
    template = listed(["{}"] * len(options), last, most)
    has_comma = any(", " in str(option.value) for option in options[:most])
    return Words(
        template.replace(", ", "; ") if has_comma else template, *options[: template.count("{}")]
    )


class RememberedOptions(Words):
    """The notice of the options that were taken from a sheet's last import."""

    def __new__(cls, *options: Option) -> Self:
        return super().__new__(cls, "Read as last time, with {}.", listed_options(options))


class UndatedNotice(str):
    """The notice that a file has no dates, which names the day that its matches were given."""


class SheetChangedError(LadderError):
    """Rows of a sheet were changed or removed. `head` says so, and `differences` has them all."""

    code = "sheet_changed"

    def __init__(self, head: str, differences: list[Difference], remedies: Iterable[str]) -> None:
        self.head, self.differences = head, differences
        on_own_lines = (Words("\n{}", remedy) for remedy in remedies)
        super().__init__(join_lines(head, *listing(differences)), *on_own_lines)


class Imported(NamedTuple):
    """What an import did. `first_rows` gives the first new matches in words.

    Between squads, it counts cards and not matches.
    """

    added: int
    already_on_file: int
    unplayed: int
    new_players: list[str]
    first_rows: list[str]
    receipt: Receipt
