"""A file as sheets of text cells, the rows that are read from those, and the options for it."""

import io
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import IO, Generic, Literal, NamedTuple, Self, TypeVar

from ladder.errors import LadderError
from ladder.files.official_details import OfficialDetails
from ladder.files.tournament_reports import TournamentReport
from ladder.messages import Option, Words
from ladder.rating.results import Result
from ladder.text import counted

DateOrder = Literal["dmy", "mdy", "ymd"]
RowOrder = Literal["oldest", "newest"]
HomeChoice = Literal["first", "none"]
StatusMeaning = Literal["played", "unplayed", "forfeit", "retired"]
NamedSides = tuple[tuple[str, ...], ...]
Progress = Callable[[str, int, int | None], object]
"""Called with the stage of the work, the rows done since the last call, and the total if known."""
Row = TypeVar("Row")
FileKind = Literal["csv", "workbook", "json", "pgn", "trf"]
NumberedRow = tuple[int, list[str]]
"""A row's line number and its cells."""


@dataclass(frozen=True)
class BufferedSource:
    """The bytes or the rows of a stream or an iterator, kept so that they can be read again."""

    content: bytes | list[list[str]]
    encoding: str | None = None
    """Set if the stream gave text, which was encoded to these bytes."""


Source = str | os.PathLike[str] | IO[bytes] | IO[str] | BufferedSource | Iterable[object]
"""A path, a stream, a DataFrame, or a mapping for each row."""


class NamedFile(io.BytesIO):
    """A file that is not on disk, such as an upload. Its name is only ever a label."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data)
        self.name = name


class NoResultsError(LadderError):
    """No row of a file is a header of results. It may still be a list of fixtures."""

    code = "unclear_file"


class SheetNotice(str):
    """The notice that says in which format a file was read, and from which `sheet`."""

    sheet: str | None = None


class TerminalWords(Words):
    """A sentence that spells out what to type. A page has controls, and needs other words."""

    page_template: str

    def __new__(cls, template: str, *values: object, on_a_page: str) -> Self:
        words = super().__new__(cls, template, *values)
        words.page_template = on_a_page
        return words


class Choice(Words):
    """A remedy that is one way to read a file: its options, and some matches that it gives."""

    options: Sequence[Option]
    matches: Sequence[tuple[int, str]]
    """Each one's line, and the match in words."""

    def __new__(cls, options: Sequence[Option], matches: Sequence[tuple[int, str]]) -> Self:
        shown = "".join(f"\n    Line {line}: {words}" for line, words in matches)
        template = f"\nIf these matches are right, pass{' {}' * len(options)}{{}}"
        choice = super().__new__(cls, template, *options, shown)
        choice.options, choice.matches = options, matches
        return choice


@dataclass(frozen=True)
class ReadOptions:
    """What a person can tell the reader about a file that is not clear by itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """For each field, its column's header, number or letter. An empty one leaves the field out."""
    header: bool = True
    date_order: DateOrder | None = None
    usual_date_order: DateOrder | None = None
    """The order that this sheet had before, which is taken where its dates do not show one."""
    usual_header: Sequence[str] | None = None
    usual_columns: Mapping[str, str] = field(default_factory=dict)
    """The header that this sheet had before, and the columns that its cells then showed."""
    me: str | None = None
    """Whose diary it is, if it has only their opponents and partners."""
    statuses: Mapping[str, StatusMeaning] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None
    order: RowOrder | None = None
    home: HomeChoice | None = None
    needs_results: bool = True
    """False takes a list of fixtures that has no column for results."""
    lists_fixtures: bool = False
    """True also reads a two-sided file into `ParsedFile.fixture_list`."""
    ratings: bool = False
    """True reads the players' ratings in a two-sided file into `MatchLine.ratings`."""
    lowest_wins: bool = False
    """The setting of the league that the file is read for."""
    by_label: Mapping[str, bool] = field(default_factory=dict)
    """The same setting for each label that has its own, by `name_key`."""


@dataclass(slots=True)
class MatchLine:
    """A match as a file gives it. Names are as written, less stray spaces."""

    line: int
    day: date | None
    clock: time | None
    """Aware where the file gives a zone or UTC, and otherwise the league's local time."""
    sides: NamedSides
    result: Result
    """For an unplayed fixture, only `home` means anything."""
    note: str | None = None
    season: str | None = None
    league: str | None = None
    competition: str | None = None
    label: str | None = None
    ratings: Mapping[str, float] | None = None
    """The ratings that the file gives its players before this match, by name."""


class PlayerLine(NamedTuple):
    """A player as a list gives them. With a day, the rating is an adjustment on that day."""

    line: int
    name: str
    rating: float | None = None
    games: int | None = None
    day: date | None = None
    details: OfficialDetails = OfficialDetails()
    contact: Mapping[str, str] = {}
    """Their "email" and "phone", where the list has them."""
    fields: Mapping[str, str] = {}
    """The cells of the other columns that were asked for, by their headers."""


class FixtureLine(NamedTuple):
    """A row as a fixture. Its `match` has no sides if it is a cup tie that still lacks one."""

    match: MatchLine
    day: date | None
    is_played: bool
    is_called_off: bool
    """Whether it is marked as postponed or cancelled."""
    round: int | None
    group: str | None
    number: int | None
    """The fixture's number, in a list that the club exported."""
    note: str | None


class Problem(NamedTuple):
    """Why a line cannot be taken. The cause quotes the value, and names the cell if it can."""

    line: int
    cause: str


class FixtureList(NamedTuple):
    """A file's rows as fixtures. Its `problems` matter only if it is imported as fixtures."""

    lines: list[FixtureLine]
    problems: list[Problem]
    has_dates: bool
    has_times: bool
    is_exported: bool


@dataclass
class ParsedFile(Generic[Row]):
    """A file's rows and how they were read. Problems are gathered, so that all show at once."""

    rows: list[Row] = field(default_factory=list)
    """Oldest first. Either every match has a day or none has."""
    fixtures: list[Row] = field(default_factory=list)
    """Matches that have no result yet."""
    fixture_list: FixtureList | None = None
    report: TournamentReport | None = None
    """The whole event, if the file is FIDE's report of one."""
    problems: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """Sentences on how the file was read: its encoding, columns, dates and order."""
    knows_home: bool = False
    """Whether the file, or the `home` option, says who was at home or that nobody was."""
    has_labels: bool = False
    is_newest_first: bool = False
    is_exported: bool = False
    """Whether it is laid out as `export matches` writes it."""
    may_skip: bool = True
    """Whether the rows without a problem are sound enough to be taken alone."""
    choices: list[Choice] = field(default_factory=list)
    """Other ways to read the file, which have fewer problems."""
    statuses: Collection[str] = ()
    """The different cells in the column of statuses."""
    unknown_statuses: Mapping[str, int] = field(default_factory=dict)
    """How many rows have each status whose meaning is not known. Those rows are problems."""
    found_columns: Mapping[str, str] = field(default_factory=dict)
    """The columns that the cells showed, as `ReadOptions.columns` would name them."""
    header: list[str] = field(default_factory=list)
    date_order: DateOrder | None = None
    sheet: str | None = None
    """With `header` and `date_order`, how the file turned out to be read."""
    cells_on: Callable[[int], Sequence[str]] = lambda _line: ()
    """Returns the cells of a line that has a problem, which show whose match it is."""

    @property
    def skipped_fixtures(self) -> str:
        """The notice of the rows without a result."""
        return f"Skipped {counted(len(self.fixtures), 'unplayed fixture')}."


class Sheet(NamedTuple):
    """A grid of cells. Each call of `rows` starts again at the top."""

    file_kind: FileKind
    rows: Callable[[], Iterable[NumberedRow]]
    name: str | None = None
    own_width: int | None = None
    """For a list inside a row of JSON, how many columns are its own. That row gave the rest."""


def column_letter(column: int) -> str:
    """Name a column as a spreadsheet does: 0 is A, and 26 is AA."""
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return letters
