"""Reading a file of results, in any format and shape. The package's docstring lists the steps."""

from dataclasses import replace
from itertools import chain

from ladder.errors import LadderError
from ladder.files.read.formats.sources import open_file
from ladder.files.read.grids import Grid, SheetTop, load_grid, read_tops
from ladder.files.read.header_rows import (
    chosen_columns,
    find_header,
    fullest_row,
    only_sheet,
    possible_headers,
    say_where_read,
    unlike_row,
)
from ladder.files.read.headers import english_key, field_of
from ladder.files.read.labels import take_lines
from ladder.files.read.layout import OpenQuestionError, Proposal
from ladder.files.read.match_lines import lay_tables, read_matches
from ladder.files.read.readings import gate, questions
from ladder.files.read.readings.choices import (
    as_choices,
    best_readings,
    proposals_by_cells,
    readings_by_cells,
    try_all,
    try_answers,
    try_proposal,
)
from ladder.files.read.samples import Sample
from ladder.files.read.shapes.column_per_place import place_of
from ladder.files.read.shapes.detection import lay_out
from ladder.files.rows import MatchLine, ParsedFile, Progress, ReadOptions, Source
from ladder.files.sides import IsPlayer
from ladder.text import listed, name_key

_ROWS_UNDER_A_HEADER = 50
_AS_TITLED = Proposal({}, is_obeyed=True)


def read_results(
    source: Source, options: ReadOptions, is_player: IsPlayer, progress: Progress | None = None
) -> ParsedFile[MatchLine]:
    """Read the matches in a file. A refusal shows the readings among which a person must choose."""
    opened = open_file(source, options, is_player)
    tops = read_tops(opened.sheets)
    grid = _titled_grid(tops, options, is_player, progress)
    grid = grid or _likeliest_grid(tops, options, is_player, progress)
    say_where_read(grid, opened.description, tops)
    if options.usual_header != grid.header:
        options = replace(options, usual_header=None, usual_columns={})
    sample = Sample(grid, options, is_player)
    parsed = _read_or_ask(sample, _settle(sample))
    parsed.report = opened.report
    return parsed


def _titled_grid(
    tops: list[SheetTop], options: ReadOptions, is_player: IsPlayer, progress: Progress | None
) -> Grid | None:
    """Load the one sheet that has a row of titles which name the sides and their result."""
    # Letters name the columns of any row, so they do not show which is the header.
    earliest = {
        top.sheet.name: unlike_row(top.rows, possible_headers(top, options)) or 0
        for top in (tops if options.columns and options.header else ())
    }

    def is_header(top: SheetTop, row: int) -> bool:
        keys = {english_key(cell): cell for cell in top.rows[row]}
        if not (options.columns or any(field_of(key) or place_of(key, keys[key]) for key in keys)):
            return False
        if row < earliest.get(top.sheet.name, 0):
            return False
        end = row + _ROWS_UNDER_A_HEADER
        start = SheetTop(top.sheet, top.lines[:end], top.rows[:end], iter(()))
        grid = load_grid(start, row if options.header else None)
        return lay_out(Sample(grid, options, is_player)) is not None

    if found := find_header(tops, options, is_header):
        top, row = found
        return load_grid(top, row if options.header else None, progress)
    return None


def _likeliest_grid(
    tops: list[SheetTop], options: ReadOptions, is_player: IsPlayer, progress: Progress | None
) -> Grid:
    """Load the sheet whose cells look most like matches, or else the largest."""
    grids = []
    for top in tops:
        if candidates := possible_headers(top, options):
            row = unlike_row(top.rows, candidates) if options.header else None
            grids.append((top, load_grid(top, row, progress)))
    if not grids:
        chosen_columns(fullest_row(tops[0].rows), options)
        return load_grid(tops[0], None, progress)
    judged = [
        (min(reading.doubts for reading in readings), top, grid)
        for top, grid in (grids if grids[1:] else ())
        if (readings := readings_by_cells(Sample(grid, options, is_player)))
    ]
    fewest = min((doubts for doubts, _, _ in judged), default=0)
    found = only_sheet([(top, grid) for doubts, top, grid in judged if doubts == fewest])
    return (found or max(grids, key=lambda pair: len(pair[1].lines)))[1]


def _settle(sample: Sample) -> Proposal:
    """Return how to read a table: as last time, as its titles say, or as only its cells allow."""
    options = sample.options
    if options.usual_columns:
        return Proposal(
            chosen_columns(sample.titles, replace(options, columns=options.usual_columns))
        )
    if lay_out(sample):
        return _AS_TITLED
    proposals = proposals_by_cells(sample)
    readings = best_readings(try_all(sample, proposals))
    if len(readings) == 1 and readings[0].is_sure:
        return readings[0].proposal
    obeyed = [proposal for proposal in proposals if proposal.is_obeyed]
    if len(obeyed) == 1 and not any(
        reading.proposal == obeyed[0] and reading.doubts for reading in readings
    ):
        return obeyed[0]  # If anything is wrong, its own question or its bad rows will say.
    raise questions.by_cells(sample, readings)


def _read_or_ask(sample: Sample, proposal: Proposal) -> ParsedFile[MatchLine]:
    try:
        parsed = _read(sample, proposal)
    except OpenQuestionError as question:
        answers = try_answers(sample, proposal, question, proposal.columns)
        by_cells = try_all(sample, proposals_by_cells(sample)) if question.by_cells else []
        readings = best_readings(chain(answers, by_cells))
        is_settled = question.by_cells and len(readings) == 1 and readings[0].is_sure
        if is_settled and not proposal.columns:
            return _read_or_ask(sample, readings[0].proposal)
        advice = questions.NAME_THE_COLUMNS if question.by_cells and not readings else ""
        raise LadderError(
            question.cause, *as_choices(sample, readings), advice, code="unclear_file"
        ) from None
    if parsed.problems:
        _judge_bad_rows(sample, proposal, parsed)
    return parsed


def _read(sample: Sample, proposal: Proposal) -> ParsedFile[MatchLine]:
    """Read every row. Those whose label has the other score win are read a second time."""
    options = sample.options_for(proposal)
    tables = lay_tables(sample.grid, options, sample.is_player, proposal.columns)
    questions.check_owner(tables[0])
    parsed = read_matches(tables)
    # The rows that showed a column of statuses may all have been played by next time.
    status = tables[0].layout.fields.get("status")
    is_found = status is not None and field_of(sample.keys[status]) != "status"
    parsed.found_columns = sample.values_for(
        proposal.then(Proposal({"status": status} if is_found else {}))
    )
    if proposal.columns.keys() - {"status"}:
        parsed.notices.insert(len(sample.grid.notices), questions.READ_BY_CELLS)
    usual, cells = options.lowest_wins, tables[0].cells.get("label", ())
    if labels := {c for c in set(cells) if options.by_label.get(name_key(c), usual) != usual}:
        rows = zip(sample.grid.lines, cells, strict=True)
        lines = {line for line, cell in rows if cell in labels}
        options = replace(options, lowest_wins=not usual)
        other = read_matches(lay_tables(sample.grid, options, sample.is_player, proposal.columns))
        take_lines(parsed, other, lines.__contains__)
        names, wins = listed(sorted(labels), most=10), "highest" if usual else "lowest"
        parsed.notices.append(f"Under {names}, the {wins} score wins.")
    return parsed


def _judge_bad_rows(sample: Sample, proposal: Proposal, parsed: ParsedFile[MatchLine]) -> None:
    """Look for readings with far fewer bad rows, and say if the good rows could stand alone."""
    trial = next(try_proposal(sample, proposal, proposal.columns), None)
    bad = gate.share_of_bad_rows(trial.parsed) if trial else 0
    if trial and bad >= 1 / 5:
        others = [proposal.then(Proposal({"score": None}, 2)), *proposals_by_cells(sample)]
        if "score" in sample.keys:
            others.append(proposal.then(Proposal({"winner-first": sample.keys.index("score")})))
        # One slip is no reason to leave a column out.
        most_doubts = 2 if trial.parsed.problems[1:] or not trial.parsed.rows else 1
        better = [
            reading
            for reading in try_all(sample, others)
            if reading.doubts <= most_doubts and gate.share_of_bad_rows(reading.parsed) < bad / 2
        ]
        parsed.choices = as_choices(sample, best_readings(better))
    is_most = gate.share_of_bad_rows(parsed) <= 1 / 2
    has_names = gate.has_real_names(parsed.rows or parsed.fixtures, sample.is_player)
    parsed.may_skip = is_most and has_names and not parsed.choices
