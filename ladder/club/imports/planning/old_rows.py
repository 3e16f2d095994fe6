"""What becomes of the rows that a sheet had: those that changed, moved, went or are back."""

import datetime as dt
from collections.abc import Collection
from itertools import pairwise

from ladder.club.core.view import View
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.planning import questions
from ladder.club.imports.planning.club_matches import (
    ClubMatches,
    may_be_bad_rows,
    prefer_corrected_twins,
    read_corrected,
    read_reported_twice,
    says_the_same,
)
from ladder.club.imports.planning.diff import Change, RowPairs
from ladder.club.imports.planning.order import new_moments
from ladder.club.imports.planning.plan import Edit, Plan
from ladder.club.imports.request import Difference, ImportRequest, listing
from ladder.club.imports.rows import Row, by_day, in_order_of_play
from ladder.club.imports.sheet_identity import Recognised
from ladder.files.rows import MatchLine, ParsedFile
from ladder.messages import Command, Message, Option, Words, join_lines
from ladder.store.models import Gone
from ladder.text import counted, numbered


class OldRows:
    """A file's rows, compared with those that its sheet had."""

    def __init__(
        self, view: View, plan: Plan, rows: list[Row], request: ImportRequest, known: Recognised
    ) -> None:
        self._view, self._plan, self._rows = view, plan, rows
        self._request, self._known = request, known
        self._sheet_ids = [sheet.id for sheet in known.sheets]
        self._expected = self._expected_rows()
        pairs = RowPairs(self._expected, rows, plan.is_rolling)
        gone = [old for old in known.rows if old.gone]
        left = pairs.pair_equal(gone)
        corrected = read_corrected(view)
        may_differ = corrected | read_reported_twice(view) if request.sync else corrected
        looked_at = (old.match for old in (self._expected if request.sync else left))
        self._corrected = self._in_the_club(may_differ.intersection(looked_at))
        stored = self._corrected.stored
        in_club = {old: Row.of(stored[old.match]) for old in left if old.match in stored}
        kept = [old for old in gone if old.gone == "removed"]
        self.comparison = pairs.pair_edited(in_club, kept, request.new)
        prefer_corrected_twins(self.comparison, corrected)
        for row, old in self.comparison.pairs():
            row.put_on = None if row.day else old.played_on

    def _in_the_club(self, matches: Collection[int]) -> ClubMatches:
        return ClubMatches(self._view, matches, self._sheet_ids)

    def _expected_rows(self) -> list[Row]:
        """Return the rows whose absence from the file would mean something."""
        states: list[Gone | None] = [None]
        if not self._plan.is_rolling:
            states += ["removed"] if self._request.sync else []
            states += ["window"] if self._known.sheets[0].is_rolling else []
        # A rolling sheet may reach back to rows that it had let go.
        days = [row.day for row in self._rows if row.day and self._plan.is_rolling]
        first, last = min(days, default=dt.date.max), max(days, default=dt.date.min)
        return [
            old
            for old in self._known.rows
            if old.gone in states or (old.gone == "window" and first <= old.played_on <= last)
        ]

    def spare_bad_rows(self, reading: ParsedFile[MatchLine], names: PlayerNames) -> None:
        """Keep a row that is missing because it has gone bad from being taken as removed."""
        comparison, lines = self.comparison, {problem.line for problem in reading.problems}
        if reading.fixture_list and reading.fixture_list.is_exported:
            # The club's own list of fixtures is read without the results that are on file.
            comparison.missing = []
        if not (lines and comparison.missing):
            return
        named = {line: names.mentioned_in(reading.cells_on(line)) for line in lines}
        for given in reading.rows:
            if given.line in lines:
                named[given.line] |= names.mentioned_in(sum(given.sides, ()))
        if spared := may_be_bad_rows(comparison.missing, named.values()):
            self._plan.notices.append(
                f"Found no row for {numbered('match', sorted(old.match for old in spared))}, but a "
                "bad row may be it, so nothing was done about that."
            )
        comparison.missing = [old for old in comparison.missing if old not in spared]

    def follow_or_keep(self) -> None:
        """Plan for the rows that changed, moved or went. Ask what to do, unless that was said."""
        plan, request, comparison = self._plan, self._request, self.comparison
        changed = [*self._plan_same_rows(), *comparison.changed]
        missing = self._let_go() if plan.is_rolling else comparison.missing
        club = self._in_the_club([old.match for old in [*missing, *(old for old, _ in changed)]])
        listed, unsure, edits = self._sort_changes(changed, club)
        voids = []
        for old in (old for old in missing if club.stored[old.match].status != "void"):
            listed.append(Difference(old.match, None, old.words, None, club.why_it_stays(old)))
            voids += [] if listed[-1].remark else [old]
        moves = self._plan_order()
        listed = sorted(listed + moves, key=lambda it: (it.line is None, it.line or it.match))

        situation = questions.Situation(self._known.sheets[0], comparison, self._expected, request)
        lost = 0 if plan.is_rolling else len(voids) + sum(change.is_far for change in edits)
        if (moves if plan.is_rolling else listed) and not (request.sync or request.keep):
            raise questions.sheet_changed(situation, listed)
        if request.sync and 2 * lost > len(self._expected) and not request.force:
            raise questions.too_many_lost(situation, listed, lost)
        if unsure and not request.duplicates:
            raise questions.changed_or_new(request, unsure)

        plan.forget(missing, "window")
        plan.forget(voids, "voided" if request.sync else "removed")
        if not request.sync:
            listed = self._keep(edits, listed, is_order_kept=bool(moves))
            edits = [change for change in edits if not change.new.kept_as]
        plan.edits += [Edit(club.stored[old.match], row, old.kept_as or old) for old, row in edits]
        plan.voids = [club.stored[old.match] for old in voids if request.sync]
        plan.followed = [difference for difference in listed if not difference.remark]
        if (
            request.sync
            and lost
            and not request.force
            and (offer := questions.offer_rolling(situation))
        ):
            said = "The sheet's oldest rows were taken as removed or changed."
            plan.notices.append(Message(said, Words("{} takes that back.", Command("undo")), offer))
        if request.sync:
            self._list_corrections([difference for difference in listed if difference.remark])

    def _plan_same_rows(self) -> list[Change]:
        """Plan for the rows that are as they were. Return those that `--sync` has yet to follow."""
        plan, known, unfollowed = self._plan, self._known, []
        back = [old.match for old in self.comparison.same.values() if old.gone == "voided"]
        plan.returned = [
            old for old in self._in_the_club(back).stored.values() if old.status == "void"
        ]
        for row, old in self.comparison.same.items():
            row.match, row.kept_as = old.match, None if self._request.sync else old.kept_as
            unfollowed += [Change(old, row)] if old.kept_as and self._request.sync else []
            if old.gone or known.sheets[1:] or old.match in known.revived:
                plan.remember(row, old.match)
        return unfollowed

    def _let_go(self) -> list[Row]:
        """Forget the missing rows of a rolling sheet, so that none is left to decide on."""
        if gone := [old for old in self.comparison.missing if not old.gone]:
            self._plan.forget(gone, "window")
            rows = counted(len(gone), "row")
            self._plan.notices.append(f"This rolling sheet no longer has {rows}. The matches stay.")
        return []

    def _sort_changes(
        self, changed: list[Change], club: ClubMatches
    ) -> tuple[list[Difference], list[Difference], list[Change]]:
        """Return the differences, those that may be two matches, and the changes to follow."""
        listed, unsure, edits = [], [], []
        for change in changed:
            (old, row), stored = change, club.stored[change.old.match]
            self._plan.remember(row, old.match)
            followed = old.kept_as or old
            difference = Difference(old.match, row.line, followed.words, row.words)
            is_news = stored.status == "void" or not says_the_same(stored, row, followed)
            remark = club.correction(old) if is_news else None
            if self._is_unsure(change, is_news and bool(remark or old.match in club.shared)):
                unsure.append(difference)
            listed += [difference._replace(remark=remark)] if is_news else []
            edits += [change] if is_news and not remark else []
        return listed, unsure, edits

    def _is_unsure(self, change: Change, is_the_clubs: bool) -> bool:
        """Whether a change may be two matches, where taking it for one could lose a match."""
        old, row = change
        if row in self.comparison.same:
            return False
        if self._plan.is_rolling or (old.gone and not self._request.sync):
            return not (row.day and change.only_adds)
        if is_the_clubs:
            return change.is_far or old.meeting != row.meeting
        return self._request.keep and (change.is_far or change.has_other_names_and_result)

    def _plan_order(self) -> list[Difference]:
        """Note the unchanged rows whose matches are out of order, and list one for each day."""
        rows, index = self._rows, {old: at for at, old in enumerate(self._expected)}
        held = {row: index[old] for row, old in self.comparison.same.items() if old in index}

        def is_shuffled(day: list[Row]) -> bool:
            places = [held[row] for row in in_order_of_play(day) if row in held]
            return places != sorted(places)

        is_dated = bool(rows) and rows[0].day is not None
        days = list(filter(is_shuffled, by_day(rows, is_dated).values()))
        misplaced = new_moments(self._view, days, self._sheet_ids, held.__contains__)
        self._plan.moved = [row for moments in misplaced for row in moments]
        # Only a second day shows that a sheet has its newest match first, and that changes no row.
        if is_dated and rows[0].line > rows[-1].line and len({old.day for old in index}) == 1:
            return []
        differences = []
        for moments in misplaced:
            swapped = (pair for pair in pairwise(moments) if held[pair[0]] > held[pair[1]])
            first, then = next(swapped, list(moments)[:2])
            now = f"the same, but before match {then.match}"
            differences.append(Difference(first.match, first.line, first.words, now))
        return differences

    def _keep(
        self, edits: list[Change], listed: list[Difference], is_order_kept: bool
    ) -> list[Difference]:
        """Leave the club's matches as they are. Return the differences that are followed anyway.

        What a rolling sheet only adds to a row goes in, as it would from another reporter.
        """
        plan = self._plan
        added = {old.match for old, row in edits if plan.is_rolling and Change(old, row).only_adds}
        kept = [change for change in edits if change.old.match not in added]
        if is_order_kept:
            kept += [Change(self.comparison.same[row], row) for row in plan.moved]
            plan.moved = []
        for old, row in kept:
            row.kept_as = old.kept_as or old
            plan.remember(row, old.match)
        if matches := sorted({difference.match for difference in listed} - added):
            said = f"Kept {numbered('match', matches)} unchanged, and will not ask again."
            remedy = Words("To follow the sheet after all, pass {}.", Option("sync"))
            plan.notices.append(Message(said, remedy))
        return [difference for difference in listed if difference.match in added]

    def _list_corrections(self, left: list[Difference]) -> None:
        """Say where the club still differs from the sheet after `--sync`."""
        notices, club = self._plan.notices, self._corrected
        notices += [join_lines("These were left as they are:", *listing(left))] if left else []
        olds = (old for old in self.comparison.same.values() if old.match in club.stored)
        others = {old.match for old in olds if not old.gone and club.correction(old)}
        if others := others - {difference.match for difference in left}:
            notices.append(
                f"The club keeps its own version of {numbered('match', sorted(others))}."
            )
