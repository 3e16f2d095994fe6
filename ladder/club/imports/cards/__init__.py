"""Importing a sheet of rubbers into a competition between squads."""

from dataclasses import replace

from ladder.club.competitions.lookup import find_competition
from ladder.club.core.roster import read_names, read_squads
from ladder.club.core.session import Session
from ladder.club.imports.cards.sheet_cards import CardImport
from ladder.club.imports.names import BadRowsError, read_name_keys
from ladder.club.imports.request import Imported, ImportRequest
from ladder.club.imports.sheet_file import rereadable
from ladder.errors import LadderError
from ladder.files.read.rubbers import RubberLine, read_rubbers
from ladder.files.rows import NoResultsError, ParsedFile, ReadOptions, Source
from ladder.inputs import ActionOptions
from ladder.messages import Option, Words, join_lines
from ladder.text import counted, name_key

_PREVIEW = 5


def read_cards_file(
    club: Session, file: Source, options: ReadOptions
) -> tuple[Source, ParsedFile[RubberLine] | None]:
    """Return a file so that it can be read again, and its rubbers unless it only lists fixtures."""
    with club.reading() as view:
        squads = read_squads(view)
        keys = {key for key, player in read_name_keys(view).items() if player in squads}
    file = rereadable(file)
    try:
        reading = read_rubbers(file, options, lambda name: name_key(name) in keys)
    except NoResultsError:
        return file, None
    reading.fixtures = [row for row in reading.rows if row.is_fixture]
    reading.rows = [row for row in reading.rows if not row.is_fixture]
    return file, reading if reading.rows else None


def import_cards(
    club: Session, reading: ParsedFile[RubberLine], request: ImportRequest, acting: ActionOptions
) -> Imported:
    """Enter a sheet's new cards. With `sync`, those that differ from the club's correct them."""
    if request.skip_bad:
        problem = "A card counts whole or not at all, so a sheet of rubbers takes no {}."
        raise LadderError(Words(problem, Option("skip_bad")), code="not_applicable")
    if request.on is not None and any(row.day for row in reading.rows):
        problem = Words("{} is for a file without dates, and this one has them.", Option("on"))
        raise LadderError(problem, code="conflicting_options")
    if reading.problems:
        raise BadRowsError(reading.problems, reading.notices)
    club = replace(club, dry_run_place="copy").with_content(reading.rows)
    with club.acting("import", acting) as action:
        competition, players = (
            find_competition(action, request.choice.competition),
            read_names(action),
        )
        cards = CardImport(action, competition, request)
        cards.run(reading.rows)
        if cards.problems:
            raise BadRowsError(cards.problems, reading.notices)
        if cards.changed and not (request.sync or request.keep):
            cards_differ = f"the club has {counted(len(cards.changed), 'card')} otherwise"
            head = f"Nothing was imported, because {cards_differ}:"
            raise LadderError(
                join_lines(head, *cards.changed),
                Words("\nTo follow the sheet, pass {}.", Option("sync")),
                Words("To keep the club's, pass {}.", Option("keep")),
                "If a card is for another fixture, give that one's number under Fixture.",
                code="sheet_changed",
            )
        summary = f"Imported {counted(len(cards.added), 'card')} from {request.label}."
        if cards.changed:
            summary += (
                f" {'Corrected' if request.sync else 'Kept'} {len(cards.changed):,} that differed."
            )
        if cards.known:
            summary += f" {cards.known:,} {'was' if cards.known == 1 else 'were'} already on file."
        action.notices[:0] = reading.notices + [reading.skipped_fixtures] * bool(reading.fixtures)
        new_players = [name for player, name in read_names(action).items() if player not in players]
        first = [card.details(action) for card in cards.added[:_PREVIEW]]
        counts = len(cards.added), cards.known, len(reading.fixtures), new_players, first
        has_written = cards.added or (cards.changed and request.sync)
        receipt = (
            action.finish(summary, answer=counts) if has_written else action.unchanged(summary)
        )
        return Imported(*counts, receipt)
