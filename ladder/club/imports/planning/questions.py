"""What an import asks before it writes anything, each question with its harmless answer first."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ladder.club.core.view import View
from ladder.club.imports.planning.diff import Comparison
from ladder.club.imports.planning.plan import Link
from ladder.club.imports.request import (
    ADD_ALL,
    SKIP_SAME,
    Difference,
    Doubt,
    ImportRequest,
    SheetChangedError,
    naming_remedy,
)
from ladder.club.imports.rows import Row
from ladder.club.imports.sheets import Sheet
from ladder.messages import Command, Message, Option, Words
from ladder.text import counted, numbered, quoted

_MOST_NAMED = 20


class Situation(NamedTuple):
    """A known sheet, how a file differs from its `olds`, and what was asked for."""

    sheet: Sheet
    comparison: Comparison
    olds: Sequence[Row]
    request: ImportRequest


def sheet_changed(situation: Situation, differences: list[Difference]) -> SheetChangedError:
    """Ask whether to follow a sheet that has done more than gain rows."""
    sheet, comparison, _, request = situation
    redated = [new.line for old, new in comparison.changed if not new.day or old.day != new.day]
    are_new = Words(
        "If these are new matches and not changed ones, pass {}.", _as_new(request, redated)
    )
    remedies = [
        f"It also has {counted(len(comparison.new), 'new row')}." if comparison.new else "",
        offer_rolling(situation),
        Words("To make the club agree with the sheet, pass {}.", Option("sync")),
        Words("To keep the club's matches and add only the new rows, pass {}.", Option("keep")),
        are_new if 0 < len(redated) <= _MOST_NAMED else "",
        *_other_file(situation),
    ]
    return SheetChangedError(
        f"Nothing was imported, because the sheet {quoted(sheet.name)} has changed since its "
        f"import of {sheet.imported_on}:",
        differences,
        filter(None, remedies),
    )


def too_many_lost(
    situation: Situation, differences: list[Difference], lost: int
) -> SheetChangedError:
    """Ask before `--sync` takes away more of a sheet's matches than it keeps."""
    remedies = [
        offer_rolling(situation, is_likely=True),
        *_other_file(situation),
        Words("If the sheet is right, add {}.", Option("force")),
    ]
    return SheetChangedError(
        f"Nothing was imported, because that would void or move {lost:,} of the "
        f"{counted(len(situation.olds), 'match')} of the sheet {quoted(situation.sheet.name)}:",
        differences,
        remedies,
    )


def offer_rolling(situation: Situation, is_likely: bool = False) -> str:
    """Offer `--rolling` if that `is_likely` the answer, or the oldest rows are gone."""
    _, comparison, olds, _ = situation
    gone = {*comparison.missing, *(change.old for change in comparison.changed if change.is_far)}
    is_batch = gone and not comparison.same
    remedy = "If the sheet holds only recent results, and the old matches stay, pass {}."
    return (
        Words(remedy, Option("rolling"))
        if is_likely or is_batch or not gone.isdisjoint(olds[:1])
        else ""
    )


def _other_file(situation: Situation) -> Iterator[str]:
    """Yield the answers for a file that is no version of the sheet at all."""
    sheet, comparison, olds, request = situation
    if not any(old.day for old in olds):
        yield Words("If the file is a new batch, in which every row is new, pass {}.", ADD_ALL)
    is_renamed = request.file not in (None, sheet.file) and not request.source
    if is_renamed or (comparison.new and 2 * len(comparison.same) <= len(olds)):
        name = (
            request.label
            if is_renamed and not sheet.is_called(request.label)
            else f"{sheet.name} 2"
        )
        yield naming_remedy("If this is not that sheet", name)


def changed_or_new(request: ImportRequest, unsure: list[Difference]) -> SheetChangedError:
    """Ask about rows for which a wrong guess would lose a match."""
    follow = Words("The club's versions then stand, or with {} too the file's.", Option("sync"))
    lines = [change.line or 0 for change in unsure]
    return SheetChangedError(
        "Nothing was imported, because these rows may be changed ones or new matches:",
        unsure,
        [
            Words("If they are new, add {}.", _as_new(request, lines)),
            Words("If they are changed rows, add {}.", SKIP_SAME),
            *([] if request.sync or request.keep else [follow]),
        ],
    )


def may_be_on_file(
    view: View, request: ImportRequest, doubtful: Sequence[Link]
) -> SheetChangedError:
    """Ask whether new rows are matches that someone else has reported."""
    doubts: list[Difference] = []
    for old, row, *_ in doubtful:
        where = [old.words, old.competition]
        where += [view.in_league(old.league_id).league.name] if old.league_id != row.league else []
        remark = None if old.status == "counted" else f"It is {old.status}."
        doubts.append(
            Doubt(old.match.id, row.line, ", in ".join(filter(None, where)), row.words, remark)
        )
    stands = (
        "The file's versions then stand." if request.sync else "The club's versions then stand."
    )
    follow = Words("For the file's versions, add {} too.", Option("sync"))
    return SheetChangedError(
        "Nothing was imported, because these rows may be matches that are on file:",
        doubts,
        [
            Words(
                "If they are other matches, add {}.",
                _as_new(request, [link.row.line for link in doubtful]),
            ),
            Words("If they are the same matches, add {}. {}", SKIP_SAME, stands),
            *([] if request.sync or request.keep else [follow]),
        ],
    )


def taken_as_known(request: ImportRequest, same: Sequence[Link], is_dry_run: bool) -> str:
    """Say which rows were taken for others' matches, and how to say that they were not."""
    lines, matches = [link.row.line for link in same], [link.stored.match.id for link in same]
    said = f"Took {numbered('line', lines)} to be {numbered('match', matches)}, already on file."
    answer = _as_new(request, lines) if len(lines) <= _MOST_NAMED else Option("new", "LINES")
    if is_dry_run:
        return Message(said, Words("If they are other matches, add {}.", answer))
    return Message(said, Words("For other matches, run {}, and add {}.", Command("undo"), answer))


def in_another_league(view: View, link: Link) -> str:
    """Say that a row's match stays in its league."""
    match, league = link.stored.match.id, view.in_league(link.stored.league_id).league.name
    steps = Command("undo"), Command(f"match void {match}")
    return Message(
        f"Line {link.row.line} is match {match}, which stays in {league}.",
        Words("To move it, run {} and {}, and import again.", *steps),
    )


def _as_new(request: ImportRequest, lines: Collection[int]) -> Option:
    return Option("new", ",".join(map(str, sorted({*request.new, *lines}))))
