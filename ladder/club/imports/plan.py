"""Deciding what an import will do, or which question it must ask first."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypedDict, Unpack

from ladder.club.core.action import Action
from ladder.club.imports.diff import Comparison, compare
from ladder.club.imports.differences import (
    Differences,
    as_difference,
    find_differences,
    follow_the_club,
    may_be_bad_rows,
)
from ladder.club.imports.known_matches import OnFile, find_on_file
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.request import (
    ADD_ALL,
    SKIP_SAME,
    Difference,
    ImportRequest,
    SheetChangedError,
    listing,
    naming_remedy,
)
from ladder.club.imports.rows import Row
from ladder.club.imports.sheet_file import SheetFile
from ladder.club.imports.sheet_identity import Recognised, check_is_the_sheet, recognise
from ladder.club.imports.sheets import Sheet, read_rows, read_sheets, voided_with_rows
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.same_match import NEAR_DAYS
from ladder.errors import LadderError
from ladder.messages import Option, Words, join_lines
from ladder.rating.events import players_in
from ladder.store.models import Gone
from ladder.text import counted, name_key, numbered, quoted

_MOST_ASKED = 20


class _RowChanges(TypedDict, total=False):
    gone: Gone | None
    put_on: dt.date | None


@dataclass
class Plan:
    """All that an import will write."""

    sheets: Sequence[Sheet] = ()
    new: list[Row] = field(default_factory=list)
    known: int = 0
    edits: list[tuple[StoredMatch, Row, Row | None]] = field(default_factory=list)
    """Each match, the row that it is to follow, and what that row was."""
    voids: list[StoredMatch] = field(default_factory=list)
    returned: list[StoredMatch] = field(default_factory=list)
    """Matches that were voided with their rows, which are back."""
    on_file: OnFile = field(default_factory=OnFile)
    confirmed: int = 0
    rows: dict[int, Row] = field(default_factory=dict)
    """What to remember of matches that are on file, where that has changed."""
    replaced_players: set[int] = field(default_factory=set)
    """Those whom the sheet named before, and no longer names."""
    followed: list[Difference] = field(default_factory=list)
    said: list[str] = field(default_factory=list)

    def written_rows(self) -> list[Row]:
        return self.new + [row for _, row, _ in self.edits] if self.edits else self.new

    def remember(self, row: Row, match: int, **changes: Unpack[_RowChanges]) -> None:
        self.rows[match] = replace(row, match=match, **changes)

    def leave_out(self, lines: Collection[int]) -> None:
        """Drop bad rows from the plan. What is remembered of them stays as it was."""
        if lines:
            self.new = [row for row in self.new if row.line not in lines]
            self.edits = [
                (stored, row, old) for stored, row, old in self.edits if row.line not in lines
            ]
            self.followed = [each for each in self.followed if each.line not in lines]
            self.rows = {match: row for match, row in self.rows.items() if row.line not in lines}

    def summary(self, label: str) -> str:
        days = [day for row in self.new if (day := row.day or row.put_on)]
        span = f" ({' to '.join(map(str, sorted({min(days), max(days)})))})" if days else ""
        parts = [f"Imported {counted(len(self.new), 'match')} from {label}{span}."]
        counts = {
            "Edited": len(self.edits),
            "Voided": len(self.voids),
            "Restored": len(self.returned),
        }
        parts += [f"{verb} {counted(each, 'match')}." for verb, each in counts.items() if each]
        if self.confirmed:
            parts.append(f"Confirmed {counted(self.confirmed, 'result')} that players had entered.")
        if known := self.known - self.confirmed:
            parts.append(f"{known:,} {'was' if known == 1 else 'were'} already on file.")
        return " ".join(parts)


def plan_import(
    action: Action, read: SheetFile, rows: list[Row], names: PlayerNames, request: ImportRequest
) -> Plan:
    """Work out what a file changes, or refuse with what must be said first."""
    found = _recognised(action, read, rows, names, request)
    imported_on = found.sheets[0].imported_on if found.sheets else action.today
    comparison = compare(found.rows, rows, imported_on, request.new)
    displaced = follow_the_club(action, comparison) if found.rows else []
    check_is_the_sheet(found, comparison, request)
    plan = Plan(found.sheets, known=len(comparison.same) + len(comparison.changed))
    if displaced:
        plan.said.append(
            "The sheet has both a row and the club's correction of it, so they are two matches: "
            f"added {numbered('line', [row.line for row in displaced])}."
        )
    _spare_bad_rows(plan, comparison, read, names)
    sheets = [each.id for each in found.sheets]
    differences = find_differences(action, comparison, sheets, request.keep)
    _ask_about_differences(found, comparison, differences, request)
    _plan_differences(action, plan, found, comparison, differences, request)
    if plan.edits:
        named = set(players_in({side for row in rows for side in row.sides}))
        plan.replaced_players = {
            each for *_, old in plan.edits if old for each in players_in(old.sides)
        } - named
    _plan_new_rows(action, plan, found, comparison, request)
    if found.doubt and plan.new:
        raise LadderError(found.doubt, code="unclear_sheet")
    if found.doubt and not any(each.status != "counted" for each in plan.on_file.same.values()):
        plan.rows.clear()  # It may be only an extract, which is not worth remembering.
    return plan


def _recognised(
    action: Action, read: SheetFile, rows: list[Row], names: PlayerNames, request: ImportRequest
) -> Recognised:
    sheets = read_sheets(action)
    if tab := read.reading.sheet:
        # Each sheet of a workbook is a sheet of its own here, whatever the file is called.
        sheets = [
            each
            if name_key((each.reading or {}).get("tab") or tab) == name_key(tab)
            else each._replace(file="")
            for each in sheets
        ]
    leagues = {row.league for row in rows} or {action.league.id}
    found = recognise(sheets, read_rows(action, names, leagues) if sheets else {}, rows, request)
    if read.only_for and read.only_for.sheet not in [each.id for each in found.sheets]:
        raise read.only_for.refusal
    if strays := sorted(set(request.new) - {row.line for row in rows}) if request.new else ():
        raise LadderError(
            Words(
                "{} names {}, where the file has no match.", Option("new"), numbered("line", strays)
            ),
            code="not_found",
        )
    return found


def _spare_bad_rows(
    plan: Plan, comparison: Comparison, read: SheetFile, names: PlayerNames
) -> None:
    """A row that is missing because it has gone bad is not removed."""
    if read.reading.fixture_list and read.reading.fixture_list.is_exported:
        # The club's own list of fixtures is read without the results that are on file.
        comparison.removed, comparison.outside = [], []
    lines = {problem.line for problem in read.reading.problems}
    if not (lines and (comparison.removed or comparison.outside)):
        return
    named = {line: names.mentioned_in(read.reading.cells_on(line)) for line in lines}
    for each in read.reading.rows:
        if each.line in lines:
            named[each.line] |= names.mentioned_in(sum(each.sides, ()))
    spared = may_be_bad_rows(comparison.removed + comparison.outside, named.values())
    if matches := sorted(old.match for old in comparison.removed if old in spared):
        plan.said.append(
            f"Found no row for {numbered('match', matches)}, but a bad row may be it, so "
            "nothing was done about that."
        )
    comparison.removed = [old for old in comparison.removed if old not in spared]
    comparison.outside = [old for old in comparison.outside if old not in spared]


def _ask_about_differences(
    found: Recognised, comparison: Comparison, differences: Differences, request: ImportRequest
) -> None:
    listed_all = differences.listed()
    if not listed_all:
        return
    sheet = found.sheets[0]
    # "Skip" has always been the answer for a sheet that has only gained its dates.
    has_only_gained_days = not comparison.removed and all(
        each.old.day is None and each.new.day and each.old.facts == each.new.facts
        for each in comparison.changed
    )
    if not (request.sync or request.keep or (request.duplicates and has_only_gained_days)):
        raise SheetChangedError(
            f"Nothing was imported, because the sheet {quoted(sheet.name)} has changed since its "
            f"import of {sheet.imported_on}:",
            listed_all,
            _ways_on(sheet, comparison, request),
        )
    if differences.unsure and not request.duplicates:
        lines = [each.new.line for each in differences.unsure]
        raise SheetChangedError(
            "Nothing was imported, because these rows may be changed ones or new matches:",
            [as_difference(each.old, each.new) for each in differences.unsure],
            [
                Words("If they are changed rows, add {}.", SKIP_SAME),
                Words("If they are new, add {}.", _as_new(request, lines)),
            ],
        )


def _ways_on(sheet: Sheet, comparison: Comparison, request: ImportRequest) -> Iterator[str]:
    if comparison.new:
        yield f"It also has {counted(len(comparison.new), 'new row')}."
    yield Words("To make the club agree with the sheet, pass {}.", Option("sync"))
    yield Words("To keep the club's matches and add only the new rows, pass {}.", Option("keep"))
    guesses = [
        each.new.line
        for each in comparison.changed
        if not each.new.day or each.old.day != each.new.day
    ]
    if 0 < len(guesses) <= _MOST_ASKED:
        yield Words(
            "If these are new matches and not changed ones, pass {}.", _as_new(request, guesses)
        )
    if not any(each.new.day for each in comparison.changed) and not any(
        old.day for old in comparison.removed
    ):
        yield Words("If the file is a new batch, in which every row is new, pass {}.", ADD_ALL)
    if request.file not in (None, sheet.file) and not request.source:
        yield naming_remedy("If this is not that sheet", request.label)


def _as_new(request: ImportRequest, lines: Collection[int]) -> Option:
    return Option("new", ",".join(map(str, sorted({*request.new, *lines}))))


def _plan_differences(
    action: Action,
    plan: Plan,
    found: Recognised,
    comparison: Comparison,
    differences: Differences,
    request: ImportRequest,
) -> None:
    is_merged = bool(found.sheets[1:])
    for old in comparison.same.values():
        if old.gone or is_merged or old.match in found.revived:
            plan.remember(old, old.match, gone=None)
    for change in comparison.changed:
        put_on = None if change.new.day else change.old.put_on or change.old.day
        plan.remember(change.new, change.old.match, put_on=put_on)
    for old in comparison.removed:
        plan.remember(old, old.match, gone="removed")
    for old in chain(comparison.outside, found.superseded):
        plan.remember(old, old.match, gone="window")
    if left_behind := len(comparison.outside) + len(found.superseded):
        plan.said.append(
            f"The file no longer has {counted(left_behind, 'row')} of other days, so it was taken "
            "as a window or a batch of its sheet. Their matches stay."
        )
    if request.sync:
        plan.edits = [(stored, change.new, change.old) for stored, change in differences.edits]
        plan.voids = [stored for stored, _ in differences.voids]
        for _, old in differences.voids:
            plan.remember(old, old.match, gone="voided")
        plan.followed = replace(differences, left=[]).listed()
        left = differences.left
        plan.said += [join_lines("These were left as they are:", *listing(left))] * bool(left)
    elif kept := differences.listed():
        matches = numbered("match", [each.match for each in kept])
        plan.said.append(f"Kept {matches} as the club has it, and will not ask about that again.")
    plan.known -= len(plan.edits)


def _plan_new_rows(
    action: Action, plan: Plan, found: Recognised, comparison: Comparison, request: ImportRequest
) -> None:
    plan.new = comparison.new
    unforced = [row for row in plan.new if row.line not in request.new] if request.new else plan.new
    if not unforced or request.duplicates == "add":
        return
    since = None
    if unforced[0].day is None and request.on is None:
        since = (
            found.sheets[0].imported_on if found.sheets else action.today - dt.timedelta(NEAR_DAYS)
        )
    taken = {old.match for old in found.rows if not old.gone} | plan.rows.keys()
    any_file = not found.sheets and (request.duplicates == "skip" or request.source is not None)
    kept = [old.match for old in found.rows if old.gone == "removed"]
    on_file = plan.on_file = find_on_file(
        action, unforced, taken, since=since, imported=None if any_file else kept
    )
    doubtful = on_file.unsure | on_file.rivals
    if doubtful and not request.duplicates:
        raise SheetChangedError(
            "Nothing was imported, because these rows may be matches that are on file:",
            [
                Difference(each.match.id, row.line, each.words, row.words)
                for row, each in doubtful.items()
            ],
            [
                Words(
                    "If they are the same matches, pass {}. The club's versions then stand, "
                    "or with {} as well the file's.",
                    SKIP_SAME,
                    Option("sync"),
                ),
                Words(
                    "If they are new, pass {}.", _as_new(request, [row.line for row in doubtful])
                ),
            ],
        )
    if request.sync:
        plan.edits += [
            (stored, row, None)
            for row, stored in doubtful.items()
            if row.day or row in on_file.rivals
        ]
    linked = on_file.same | doubtful
    for row, stored in linked.items():
        plan.remember(row, stored.match.id)
    void = {each.match.id: each for each in linked.values() if each.status == "void"}
    plan.returned = [void.pop(match) for match in sorted(voided_with_rows(action, void))]
    if void:
        plan.said.append(
            f"The file has {numbered('match', sorted(void))}, which the club has voided."
        )
    plan.known += len(linked) - len(plan.returned) - sum(old is None for *_, old in plan.edits)
    plan.new = [row for row in plan.new if row not in linked] if linked else plan.new
