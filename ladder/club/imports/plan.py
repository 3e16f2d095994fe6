"""Deciding what an import will do, or which question it must ask first."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from ladder.club.competitions.assignment import CompetitionChoice
from ladder.club.core.action import Action
from ladder.club.imports import questions
from ladder.club.imports.assignment import row_choices
from ladder.club.imports.diff import Change, Comparison, RowPairs
from ladder.club.imports.differences import (
    ClubMatches,
    may_be_bad_rows,
    prefer_corrected_twins,
    read_corrected,
    says_the_same,
)
from ladder.club.imports.known_matches import find_known, read_candidates, row_report
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.order import new_moments
from ladder.club.imports.request import Difference, ImportRequest, listing
from ladder.club.imports.rows import Row, by_day, in_order_of_play
from ladder.club.imports.sheet_file import SheetFile
from ladder.club.imports.sheet_identity import Recognised, find_sheet
from ladder.club.imports.sheets import Sheet
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.reporters import report_of
from ladder.club.matches.same_match import disagree
from ladder.errors import LadderError
from ladder.messages import Command, Message, Words, join_lines
from ladder.rating.events import players_in
from ladder.store.models import Gone
from ladder.text import counted, numbered


class Edit(NamedTuple):
    """A match, the row that it is to follow, and the version of that row which it has."""

    stored: StoredMatch
    row: Row
    old: Row | None


class Link(NamedTuple):
    """A new row that is someone else's match, and where it says that the match counts."""

    stored: StoredMatch
    row: Row
    choice: CompetitionChoice
    agrees: bool


@dataclass
class Plan:
    """All that an import will write."""

    sheets: Sequence[Sheet] = ()
    is_rolling: bool = False
    new: list[Row] = field(default_factory=list)
    known: int = 0
    edits: list[Edit] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    voids: list[StoredMatch] = field(default_factory=list)
    returned: list[StoredMatch] = field(default_factory=list)
    """Matches that were voided with their rows, which are back."""
    moved: list[Row] = field(default_factory=list)
    """Rows whose matches are out of the sheet's order."""
    rows: dict[int, Row] = field(default_factory=dict)
    """What to remember of matches that are on file, where that has changed."""
    replaced_players: set[int] = field(default_factory=set)
    """Those whom the sheet named before, and no longer names."""
    followed: list[Difference] = field(default_factory=list)
    said: list[str] = field(default_factory=list)

    def written_rows(self) -> list[Row]:
        return self.new + [edit.row for edit in self.edits] if self.edits else self.new

    def remember(self, row: Row, match: int) -> None:
        row.match, self.rows[match] = match, row

    def forget(self, olds: Collection[Row], gone: Gone) -> None:
        """Remember that these rows are no longer in the sheet."""
        self.rows |= {old.match: replace(old, gone=gone) for old in olds}

    def leave_out(self, lines: Collection[int]) -> None:
        """Drop bad rows from the plan. What is remembered of them stays as it was."""
        if lines:
            self.new = [row for row in self.new if row.line not in lines]
            self.edits = [edit for edit in self.edits if edit.row.line not in lines]
            self.links = [link for link in self.links if link.row.line not in lines]
            self.followed = [change for change in self.followed if change.line not in lines]
            self.rows = {match: row for match, row in self.rows.items() if row.line not in lines}

    def summary(self, label: str) -> str:
        days = {row.played_on for row in self.new}
        span = f" ({' to '.join(map(str, sorted({min(days), max(days)})))})" if days else ""
        parts = [f"Imported {counted(len(self.new), 'match')} from {label}{span}."]
        done = {
            "Edited": len(self.edits),
            "Voided": len(self.voids),
            "Restored": len(self.returned),
        }
        parts += [f"{verb} {counted(count, 'match')}." for verb, count in done.items() if count]
        parts += [f"Put {counted(len(self.moved), 'match')} in the sheet's order."] * bool(
            self.moved
        )
        if confirmed := sum(link.agrees and link.stored.status != "counted" for link in self.links):
            parts.append(f"Confirmed {counted(confirmed, 'result')} that players had entered.")
        if known := self.known - confirmed:
            parts.append(f"{known:,} {'was' if known == 1 else 'were'} already on file.")
        return " ".join(parts)


def plan_import(
    action: Action, file: SheetFile, rows: list[Row], names: PlayerNames, request: ImportRequest
) -> Plan:
    """Work out what a file changes, or refuse with what must be said first."""
    known = find_sheet(action, file, rows, names, request)
    planner = _Planner(action, file, rows, request, known)
    plan = planner.plan
    if known.rows:
        planner.compare_with_last_time(names)
    plan.forget(known.superseded, "window")
    planner.look_for_new_rows_on_file()
    if plan.edits:
        named = set(players_in({side for row in rows for side in row.sides}))
        before = {player for *_, old in plan.edits if old for player in players_in(old.sides)}
        plan.replaced_players = before - named
    plan.known = len(rows) - len(plan.new) - len(plan.edits) - len(plan.returned)
    if known.doubt and plan.new:
        raise LadderError(known.doubt, code="unclear_sheet")
    if known.doubt and all(link.stored.status == "counted" for link in plan.links):
        plan.rows, plan.links = {}, []  # It may be only an extract, which is not worth remembering.
    return plan


class _Planner:
    """Fills a plan: first for the rows that the sheet had, and then for its new ones."""

    def __init__(
        self,
        action: Action,
        file: SheetFile,
        rows: list[Row],
        request: ImportRequest,
        known: Recognised,
    ) -> None:
        self.action, self.reading, self.rows = action, file.reading, rows
        self.request, self.known = request, known
        self.sheet_ids = [sheet.id for sheet in known.sheets]
        self.was_rolling = bool(known.sheets) and known.sheets[0].is_rolling
        is_rolling = self.was_rolling if request.rolling is None else request.rolling
        self.plan = Plan(known.sheets, is_rolling, new=rows)
        self.guesses: dict[Row, Row] = {}
        """In a rolling sheet, the missing row that each new one may be a correction of."""

    def compare_with_last_time(self, names: PlayerNames) -> None:
        plan, request = self.plan, self.request
        comparison, olds = self._compare()
        if plan.is_rolling:
            self.guesses = {new: old for old, new in comparison.changed}
            comparison.missing += self.guesses.values()
            comparison.changed = []
            comparison.new = [row for row in self.rows if row not in comparison.same]
        self._spare_bad_rows(comparison, names)
        plan.new = comparison.new
        for row, old in comparison.same.items():
            row.match, row.put_on = old.match, None if row.day else old.played_on
            if request.sync and old.kept_as:
                comparison.changed.append(Change(old, row))
            else:
                row.kept_as = old.kept_as
                if old.gone or self.known.sheets[1:] or old.match in self.known.revived:
                    plan.remember(row, old.match)
        if plan.is_rolling:
            if gone := [old for old in comparison.missing if not old.gone]:
                plan.forget(gone, "window")
                rows = counted(len(gone), "row")
                plan.said.append(f"This rolling sheet no longer has {rows}. The matches stay.")
            comparison.missing = []
        self._follow_or_keep(comparison, olds)

    def _compare(self) -> tuple[Comparison, list[Row]]:
        """Compare the file with the rows that it should have. Return those too."""
        awaited: list[Gone | None] = [None]
        if not self.plan.is_rolling:
            awaited += ["removed"] if self.request.sync else []
            awaited += ["window"] if self.was_rolling else []
        # A rolling sheet may reach back to rows that it had let go.
        days = [row.day for row in self.rows if row.day and self.plan.is_rolling]
        first, last = min(days, default=dt.date.max), max(days, default=dt.date.min)
        olds = [
            old
            for old in self.known.rows
            if old.gone in awaited or (old.gone == "window" and first <= old.played_on <= last)
        ]
        pairs = RowPairs(olds, self.rows, self.plan.is_rolling)
        left = pairs.pair_equal(
            [old for old in self.known.rows if old.gone in ("window", "removed")]
        )
        corrected = read_corrected(self.action)
        same = self.request.sync and {old.match for old in olds} & corrected
        self.corrected = ClubMatches(
            self.action,
            same or [old.match for old in left if old.match in corrected],
            self.sheet_ids,
        )
        stored = self.corrected.stored
        in_club = {old: Row.of(stored[old.match]) for old in left if old.match in stored}
        comparison = pairs.pair_edited(in_club, self.request.new)
        prefer_corrected_twins(comparison, corrected)
        return comparison, olds

    def _spare_bad_rows(self, comparison: Comparison, names: PlayerNames) -> None:
        """A row that is missing because it has gone bad is not removed."""
        reading = self.reading
        if reading.fixture_list and reading.fixture_list.is_exported:
            # The club's own list of fixtures is read without the results that are on file.
            comparison.missing = []
        lines = {problem.line for problem in reading.problems}
        if not (lines and comparison.missing):
            return
        named = {line: names.mentioned_in(reading.cells_on(line)) for line in lines}
        for given in reading.rows:
            if given.line in lines:
                named[given.line] |= names.mentioned_in(sum(given.sides, ()))
        if spared := may_be_bad_rows(comparison.missing, named.values()):
            self.plan.said.append(
                f"Found no row for {numbered('match', sorted(old.match for old in spared))}, but a "
                "bad row may be it, so nothing was done about that."
            )
        comparison.missing = [old for old in comparison.missing if old not in spared]

    def _follow_or_keep(self, comparison: Comparison, olds: list[Row]) -> None:
        """Plan what becomes of the rows that changed, went or moved. Ask unless that was said."""
        plan, request = self.plan, self.request
        changed, missing = comparison.changed, comparison.missing
        matches = [old.match for old in (*(change.old for change in changed), *missing)]
        club = ClubMatches(self.action, matches, self.sheet_ids)
        listed: list[Difference] = []
        edits: list[Change] = []
        unsure = []
        for change in changed:
            (old, row), stored = change, club.stored[change.old.match]
            row.put_on = None if row.day else old.played_on
            plan.remember(row, old.match)
            if stored.status != "void" and says_the_same(stored, row, old.kept_as or old):
                continue
            remark = club.correction(old)
            listed.append(
                Difference(old.match, row.line, (old.kept_as or old).words, row.words, remark)
            )
            edits += [] if remark else [change]
            if change.is_far and (request.keep or remark or old.match in club.shared):
                unsure.append(listed[-1]._replace(remark=None))
        plan.forget(missing, "window")
        voids = []
        for old in (old for old in missing if club.stored[old.match].status != "void"):
            remark = club.why_it_stays(old)
            listed.append(Difference(old.match, None, old.words, None, remark))
            voids += [] if remark else [old]
        listed += self._plan_order(comparison, olds)
        listed.sort(key=lambda change: (change.line is None, change.line or change.match))

        lost = len(voids) + sum(change.is_far for change in edits)
        situation = questions.Situation(self.known.sheets[0], comparison, olds, request)
        if listed and not (request.sync or request.keep):
            raise questions.sheet_changed(situation, listed)
        if request.sync and lost > len(olds) - lost and not request.force:
            raise questions.too_many_lost(situation, listed, lost)
        if unsure and not request.duplicates:
            raise questions.changed_or_new(request, unsure)

        plan.forget(voids, "voided" if request.sync else "removed")
        if request.sync:
            plan.edits = [
                Edit(club.stored[old.match], row, old.kept_as or old) for old, row in edits
            ]
            plan.voids = [club.stored[old.match] for old in voids]
            plan.followed = [change for change in listed if not change.remark]
            self._list_corrections(comparison, [change for change in listed if change.remark])
        elif listed:
            self._keep(edits, [Change(comparison.same[row], row) for row in plan.moved], listed)

    def _plan_order(self, comparison: Comparison, olds: list[Row]) -> list[Difference]:
        """Note the unchanged rows whose matches are out of order, and list one for each day."""
        index = {old: at for at, old in enumerate(olds)}
        held = {row: index[old] for row, old in comparison.same.items() if old in index}
        is_dated = bool(self.rows) and self.rows[0].day is not None
        days = [
            rows
            for rows in by_day(self.rows, is_dated).values()
            if (places := [held[row] for row in in_order_of_play(rows) if row in held])
            != sorted(places)
        ]
        misplaced = new_moments(self.action, days, self.sheet_ids, held.__contains__)
        self.plan.moved = [row for moments in misplaced for row in moments]
        # Only a second day shows that a sheet has its newest match first, and that changes no row.
        is_newest_first = is_dated and self.rows[0].line > self.rows[-1].line
        if is_newest_first and len({old.day for old in olds}) == 1 and not self.request.keep:
            return []
        differences = []
        for moments in misplaced:
            first, then = next(
                (pair for pair in pairwise(moments) if held[pair[0]] > held[pair[1]]),
                list(moments)[:2],
            )
            now = f"the same, but before match {then.match}"
            differences.append(Difference(first.match, first.line, first.words, now))
        return differences

    def _keep(self, edits: list[Change], moves: list[Change], listed: list[Difference]) -> None:
        """Leave the club's matches as they are, and remember which versions they have."""
        for old, row in edits + moves:
            row.kept_as = old.kept_as or old
            self.plan.remember(row, old.match)
        self.plan.moved = []
        kept = numbered("match", sorted({change.match for change in listed}))
        self.plan.said.append(
            Message(
                f"Kept {kept} as the club has it, and will not ask about that again.",
                Words("To follow the sheet after all, run {}.", Command("import FILE --sync")),
            )
        )

    def _list_corrections(self, comparison: Comparison, left: list[Difference]) -> None:
        """Say where the club still differs from the sheet after `--sync`."""
        if left:
            self.plan.said.append(join_lines("These were left as they are:", *listing(left)))
        olds = (old for old in comparison.same.values() if old.match in self.corrected.stored)
        others = {old.match for old in olds if self.corrected.correction(old)}
        if others := others - {change.match for change in left}:
            self.plan.said.append(
                f"The club's own corrections of {numbered('match', sorted(others))} stand."
            )

    def look_for_new_rows_on_file(self) -> None:
        """Link the new rows that others have reported, and restore those that are back."""
        plan, request = self.plan, self.request
        rows = [row for row in plan.new if row.line not in request.new] if request.new else plan.new
        if not rows or request.duplicates == "add":
            return
        same, doubtful, choices = self._find_known(rows)
        if doubtful and not request.duplicates:
            raise questions.may_be_on_file(self.action, request, doubtful)
        for row, stored in (same | doubtful).items():
            if request.sync and row in doubtful and row.league != stored.league_id:
                plan.voids.append(stored)  # No edit moves a match between leagues.
                continue
            plan.remember(row, stored.match.id)
            report = row_report(self.action, row, choices[row], self.reading.knows_home)
            on_file = report_of(self.action, stored)
            is_assumed = row.day is None and request.on is None
            agrees = not disagree(report._replace(is_day_assumed=is_assumed), on_file)
            if request.sync and row in doubtful and not (agrees and report.sides == on_file.sides):
                plan.edits.append(Edit(stored, row, self.guesses.get(row)))
            elif report.sides == on_file.sides:
                plan.links.append(Link(stored, row, choices[row], agrees))
        if same and not self.known.doubt:
            plan.said.append(questions.taken_as_known(request, same))
        self._restore_returned([row for row in rows if not row.match])
        plan.new = [row for row in plan.new if not row.match] if plan.rows else plan.new

    def _find_known(
        self, rows: list[Row]
    ) -> tuple[dict[Row, StoredMatch], dict[Row, StoredMatch], dict[Row, CompetitionChoice]]:
        action, request, known = self.action, self.request, self.known
        # A row that the sheet has let go counts as another reporter's. Another day's file is not.
        now = {old.match: self.plan.rows.get(old.match, old) for old in known.rows}
        let_go = {match for match, old in now.items() if old.gone == "window"}
        let_go |= {old.match for old in known.rows if old.gone == now[old.match].gone == "removed"}
        own = (now.keys() - let_go) | set(known.of_other_days)
        earliest = None
        if rows[0].day is None and request.on is None:
            earliest = known.sheets[0].imported_on if known.sheets else dt.date.min
        is_any_file = not known.sheets and (request.duplicates or request.source)
        candidates = read_candidates(action, rows, own, earliest, None if is_any_file else ())
        if not (candidates or self.guesses):
            return {}, {}, {}
        choices = dict(zip(rows, row_choices(action, rows, self.reading, request), strict=True))
        met = {Row.of(stored).facts.teams for stored in candidates}
        reports = {
            row: row_report(action, row, choices[row], self.reading.knows_home)._replace(
                earliest=earliest
            )
            for row in rows
            if row.facts.teams in met
        }
        same, doubtful = find_known(action, reports, candidates)
        if not self.plan.is_rolling and earliest:
            # Without days, a row that was kept when it went may be back.
            kept = {
                old.facts: old
                for old in known.rows
                if old.match in let_go and old.gone == "removed"
            }
            self.guesses = {row: kept.pop(row.facts) for row in rows if row.facts in kept}
        paired = {stored.match.id for stored in (same | doubtful).values()}
        guesses = {
            row: old.match
            for row, old in self.guesses.items()
            if row not in same and row not in doubtful and old.match not in paired
        }
        guessed = ClubMatches(action, guesses.values(), self.sheet_ids).stored
        doubtful |= {row: guessed[match] for row, match in guesses.items()}
        return same, doubtful, choices

    def _restore_returned(self, rows: list[Row]) -> None:
        """Bring back the matches that were voided with their rows, if these are those rows."""
        voided = [old for old in self.known.rows if old.gone == "voided" and old.day]
        pairs = RowPairs([], rows if voided else [], is_rolling=False)
        pairs.pair_equal(voided)
        back = pairs.pair_edited({}, ()).same
        club = ClubMatches(self.action, [old.match for old in back.values()], self.sheet_ids)
        for row, old in back.items():
            if club.stored[old.match].status == "void" and not old.kept_as:
                self.plan.remember(row, old.match)
                self.plan.returned.append(club.stored[old.match])
