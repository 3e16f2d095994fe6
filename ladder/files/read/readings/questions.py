"""What is said to a person when the cells do not settle how a table is read."""

from dataclasses import replace

from ladder.errors import LadderError
from ladder.files.read.readings import gate
from ladder.files.read.readings.choices import Reading, as_choices, readings_by_cells
from ladder.files.read.samples import Sample
from ladder.files.read.tables import Table
from ladder.files.rows import NoResultsError, TerminalWords, column_letter
from ladder.messages import Command, Option, Words, join_lines
from ladder.text import quoted

READ_BY_CELLS = "The headers do not say what each column holds, so it was read by its cells."
NAME_THE_COLUMNS = TerminalWords(
    "\nGive the columns headers such as Winner and Loser, or Player 1, Player 2 and Score. Or name "
    "each with {}, where the field `ignore` leaves one out.",
    Option("column", "FIELD=HEADER"),
    on_a_page="\nIf it has matches, say what each column holds with {}.",
)

_OWNER = "the diary's owner"
_MOST_COLUMNS_LISTED = 30
_ME = Option("me", "NAME")
_KINDS = {
    "empty": "nothing",
    "day": "days",
    "time": "times",
    "round": "games against numbered opponents",
    "number": "numbers",
    "score": "scores",
    "code": "results or ticks",
    "pairing": "who played whom",
    "name": "names or other words",
    "text": "mixed or long text",
}


def by_cells(sample: Sample, readings: list[Reading]) -> LadderError:
    """Return the question among some readings, or with none the refusal of the table."""
    with_results = [reading for reading in readings if reading.has_results]
    diary_doubts = _doubts_as_a_diary(sample)
    if diary_doubts < 2 and all(reading.doubts > diary_doubts + 1 for reading in with_results):
        return _whose_diary()
    refusal = LadderError if with_results else NoResultsError
    if readings:
        is_plain_diary = diary_doubts <= readings[0].doubts
        return refusal(
            "This file can be read in more than one way."
            if readings[1:]
            else "The headers do not say what each column holds, and the cells leave a doubt.",
            *as_choices(sample, readings),
            Words("\nIf it is one person's diary, pass {}.", _ME) if is_plain_diary else "",
            Words("\nIf it has no results, pass {}", Option("column", "score="))
            if with_results and sample.options.lists_fixtures
            else "",
            code="unclear_file",
        )
    seen = [
        f"  {quoted(column.title) if column.title else f'Column {column_letter(column.index)}'}: "
        + ("a count" if column.kind == "number" and column.is_counter else _KINDS[column.kind])
        for column in sample.columns
        if column.title or column.filled
    ]
    return refusal(
        join_lines(
            "Cannot find two sides and a result. The columns hold:", *seen[:_MOST_COLUMNS_LISTED]
        ),
        NAME_THE_COLUMNS,
        Words("For a list of players, use {}.", Command("player import")),
    )


def _doubts_as_a_diary(sample: Sample) -> int:
    """Return the doubts about the best reading of a table as the diary of someone not yet named."""
    # A league table has names and scores too, but no days.
    if sample.options.me or all(column.kind != "day" for column in sample.columns):
        return gate.TOO_MANY_DOUBTS
    with_owner = Sample(sample.grid, replace(sample.options, me=_OWNER), sample.is_player)
    plain = (diary for diary in readings_by_cells(with_owner) if diary.proposal.is_plain)
    return min((diary.doubts for diary in plain), default=gate.TOO_MANY_DOUBTS)


def check_owner(table: Table) -> None:
    """Ask whose diary a table is, or refuse an owner for one that names both sides."""
    is_diary = table.layout.shape == "two sides" and "player1" not in table.layout.fields
    if is_diary and not table.options.me:
        raise _whose_diary()
    if table.options.me and not is_diary:
        problem = Words(
            "{} is for one person's diary, and this file names every side.", Option("me")
        )
        raise LadderError(problem, code="not_applicable")


def _whose_diary() -> LadderError:
    return LadderError(
        "This looks like one person's diary, since it names their opponents but not them.",
        TerminalWords("Whose is it? Pass {}.", _ME, on_a_page="Say whose under {}."),
        code="unclear_file",
        field="me",
    )
