"""The third side of the merge: what the club has made of the matches of rows that changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlalchemy import func, select

from ladder.club.core.view import View
from ladder.club.imports.planning.diff import Comparison
from ladder.club.imports.rows import Row
from ladder.club.matches.drafts import home_after_edit
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.reports.same_match import result_in_order_of
from ladder.messages import Command, Message, Words
from ladder.rating.events import players_in
from ladder.scores.decisions import decide_again
from ladder.store.bulk import batched
from ladder.store.conditions import FEW
from ladder.store.models import EarlierVersion, Match, Reporter, SheetRow


class ClubMatches:
    """Some matches of a sheet, as the club now has them."""

    def __init__(self, view: View, matches: Collection[int], sheets: Collection[int]) -> None:
        self.stored: dict[int, StoredMatch] = {}
        self.shared: set[int] = set()
        """Those that have another reporter than these `sheets`."""
        self._edited: set[int] = set()
        is_held = SheetRow.gone.is_(None) | (SheetRow.gone == "window")
        in_others = select(SheetRow.match_id).where(SheetRow.sheet_id.not_in(sheets), is_held)
        for ids in batched(matches, FEW):
            self.stored |= {old.match.id: old for old in read_stored(view, Match.id.in_(ids))}
            for query in (
                select(Reporter.match_id).where(Reporter.match_id.in_(ids)),
                select(Match.id).where(Match.id.in_(ids), Match.source == "typed"),
                in_others.where(SheetRow.match_id.in_(ids)),
            ):
                self.shared.update(view.connection.scalars(query))
            edited = select(EarlierVersion.match_id).where(EarlierVersion.match_id.in_(ids))
            self._edited.update(view.connection.scalars(edited))

    def correction(self, old: Row) -> str | None:
        """Say what the club has made of a row's match, if it has corrected it."""
        stored, followed = self.stored[old.match], old.kept_as or old
        if stored.status == "void":
            remedy = Words("{} brings it back.", Command(f"match restore {old.match}"))
            return Message("The club has voided it.", remedy)
        is_its_own_edit = old.match in self._edited and old.match not in self.shared
        has_other_score = Row.of(stored).facts.result.scores != followed.facts.result.scores
        if (is_its_own_edit and has_other_score) or not says_the_same(stored, followed, None):
            return f"The club has its own version: {stored.words}."
        return None

    def why_it_stays(self, old: Row) -> str | None:
        """Say why the match of a missing row is not voided, if it is not."""
        if old.match not in self.shared:
            return self.correction(old)
        remedy = Words("{} takes it out.", Command(f"match void {old.match}"))
        return Message("It also came in another way.", remedy)


def read_corrected(view: View) -> set[int]:
    """Read the numbers of the matches that were ever edited, or are void."""
    void = select(Match.id).where(Match.status == "void")
    return set(view.connection.scalars(void.union(select(EarlierVersion.match_id))))


def read_reported_twice(view: View) -> set[int]:
    """Read the numbers of the sheets' matches that a person or a second sheet has reported."""
    by_people = select(SheetRow.match_id).join(Reporter, Reporter.match_id == SheetRow.match_id)
    by_sheets = select(SheetRow.match_id).group_by(SheetRow.match_id).having(func.count() > 1)
    return set(view.connection.scalars(by_people.union(by_sheets)))


def prefer_corrected_twins(comparison: Comparison, corrected: Collection[int]) -> None:
    """Of equal rows, the one that went is the one whose match the club has voided or edited."""
    twins = defaultdict(list)
    for new, old in comparison.same.items() if comparison.missing else ():
        if old.match in corrected and not old.gone:
            twins[old.content].append(new)
    for at, old in enumerate(comparison.missing):
        if old.match not in corrected and twins[old.content]:
            new = twins[old.content].pop()
            comparison.missing[at], comparison.same[new] = comparison.same[new], old


def says_the_same(stored: StoredMatch, row: Row, old: Row | None) -> bool:
    """Whether a match already is as a row says."""
    wanted = with_row(stored, row, old)
    is_alike = (wanted.match, wanted.note) == (stored.match, stored.note)
    return is_alike and is_at_its_time(stored, row, old)


def is_at_its_time(stored: StoredMatch, row: Row, old: Row | None) -> bool:
    """Whether a match has a row's day and time. A time that neither version gives is kept."""
    now, gives_time = Row.of(stored), row.clock or (old and old.clock)
    return row.day is None or (row.day == now.day and (row.clock == now.clock or not gives_time))


def with_row(stored: StoredMatch, row: Row, old: Row | None) -> StoredMatch:
    """Return a match with a row's sides, result and note. What neither version says is kept."""
    said, now = [given.result for given in (row, old) if given], Row.of(stored)
    match, kept = replace(stored.match, sides=row.sides, result=row.result), stored.match.result
    if now.facts.teams == row.facts.teams:
        match = replace(stored.match, result=result_in_order_of(match, stored.match))
        is_scored = any(result.scores or result.ending or result.has_dnf for result in said)
        if _is_same_score(now, row) or (not is_scored and match.result.places == kept.places):
            match.result = kept._replace(home=match.result.home, weight=match.result.weight)
    if all(result.home is None for result in said):
        match.result = match.result._replace(home=home_after_edit(stored.match, match.sides))
    if all(result.weight == 1 for result in said) and match.result.ending == kept.ending:
        match.result = match.result._replace(weight=kept.weight)
    note = row.note if old and old.note != row.note else stored.note
    return stored._replace(match=match, note=note)


def _is_same_score(one: Row, other: Row) -> bool:
    """Whether two rows have the same result, but for whether the lowest score won."""
    first, second = (
        decide_again(row.facts.result, lowest_wins=False)._replace(home=None, weight=1)
        for row in (one, other)
    )
    return first == second


def may_be_bad_rows(missing: Collection[Row], bad_rows: Iterable[set[int]]) -> set[Row]:
    """Return the missing rows that a bad line may stand for, given the players named on each."""
    rows_of = defaultdict(list)
    for old in missing:
        for player in players_in(old.sides):
            rows_of[player].append(old)
    spared: set[Row] = set()
    for named in set(map(frozenset, bad_rows)):
        shared = Counter(old for player in named for old in rows_of.get(player, ()))
        most = max(shared.values(), default=0)
        spared.update([old for old, count in shared.items() if count == most] if named else missing)
    return spared
