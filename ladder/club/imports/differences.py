"""The third side of the merge: what the club has done to the matches of rows that changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from sqlalchemy import select

from ladder.club.core.view import View
from ladder.club.imports.diff import Change, Comparison
from ladder.club.imports.request import Difference
from ladder.club.imports.rows import Pairing, Row
from ladder.club.imports.sheets import held_elsewhere
from ladder.club.matches.corrections import home_after_edit
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.same_match import NEAR_DAYS, result_in_order_of
from ladder.messages import Command, Message, Words
from ladder.rating.events import players_in
from ladder.scores.decisions import decide_again
from ladder.store.bulk import batched
from ladder.store.conditions import FEW
from ladder.store.models import EarlierVersion, Match


@dataclass
class Differences:
    """What `--sync` would do about each row that changed or went."""

    edits: list[tuple[StoredMatch, Change]] = field(default_factory=list)
    voids: list[tuple[StoredMatch, Row]] = field(default_factory=list)
    left: list[Difference] = field(default_factory=list)
    """Those that it would leave as they are, each with the reason."""
    unsure: list[Change] = field(default_factory=list)
    """Changes that may be two matches, where that would matter."""

    def listed(self) -> list[Difference]:
        """Return them all, in the order of the file."""
        every = [
            *(as_difference(change.old, change.new) for _, change in self.edits),
            *(as_difference(old, None) for _, old in self.voids),
            *self.left,
        ]
        return sorted(every, key=lambda each: (each.line is None, each.line or each.match))


def as_difference(old: Row, new: Row | None, remark: str | None = None) -> Difference:
    """Put a change, or a removal, into words."""
    line, after = (new.line, new.words) if new else (None, None)
    return Difference(old.match, line, old.words, after, remark)


class Present:
    """The club's present version of some remembered rows' matches."""

    def __init__(self, view: View, matches: Collection[int]) -> None:
        self.stored: dict[int, StoredMatch] = {}
        self.typed: set[int] = set()
        self._edited: set[int] = set()
        for batch in batched(matches, FEW):
            self.stored |= {each.match.id: each for each in read_stored(view, Match.id.in_(batch))}
            typed = select(Match.id).where(Match.id.in_(batch), Match.source == "typed")
            self.typed.update(view.connection.scalars(typed))
            edited = select(EarlierVersion.match_id).where(EarlierVersion.match_id.in_(batch))
            self._edited.update(view.connection.scalars(edited))

    def correction(self, old: Row) -> str | None:
        """Say what the club has made of a row's match, if it has corrected it."""
        stored = self.stored[old.match]
        if stored.status == "void":
            remedy = Words("{} brings it back.", Command(f"match restore {old.match}"))
            return Message("The club has voided it.", remedy)
        if _is_corrected(stored, old, old.match in self._edited, old.match in self.typed):
            return f"The club has its own version: {stored.words}."
        return None


def follow_the_club(view: View, comparison: Comparison) -> list[Row]:
    """Pair rows again where the club's own corrections show a better pairing.

    Return the rows that have thereby lost their match to another row, and are new.
    """
    if not (comparison.new or comparison.changed or comparison.removed):
        return []
    edited = set(view.connection.scalars(select(EarlierVersion.match_id)))
    void = set(view.connection.scalars(select(Match.id).where(Match.status == "void")))
    _prefer_corrected_twins(comparison, edited | void)
    olds = [*comparison.same.values(), *comparison.removed, *comparison.outside]
    olds += [change.old for change in comparison.changed]
    # Without days, an old correction is no reason to doubt that a new row is new.
    latest = max((old.put_on for old in olds if old.put_on), default=None)
    corrected = {
        old.match: old
        for old in olds
        if old.match in edited - void and old.put_on in (None, latest)
    }
    present = Present(view, corrected).stored
    moved = [row for row in map(Row.of, present.values()) if _is_other(row, corrected[row.match])]
    unplaced = [*(change.new for change in comparison.changed), *comparison.new]
    pairing = Pairing(moved, unplaced)
    is_dated = bool(unplaced) and unplaced[0].day is not None
    pairing.by(
        lambda row: (is_dated and row.day, row.meeting, row.facts.result.places),
        fits=_scores_agree,
    )
    return _repaired(comparison, {new: corrected[old.match] for new, old in pairing.pairs.items()})


def _is_other(now: Row, old: Row, days: int = 0) -> bool:
    """Whether a match has other sides, another result or another day than a row gave it."""
    is_placed_alike = now.facts.result.places == old.facts.result.places
    is_like = now.meeting == old.meeting and (is_placed_alike or _is_same_score(now, old))
    apart = abs(now.day - old.day).days if now.day and old.day else 0
    return apart > days or not (is_like and _scores_agree(now, old))


def _is_same_score(one: Row, other: Row) -> bool:
    """Whether two rows have the same result, but for whether the lowest score won."""
    first, second = (
        decide_again(row.facts.result, lowest_wins=False)._replace(home=None, weight=1)
        for row in (one, other)
    )
    return first == second


def _scores_agree(one: Row, other: Row) -> bool:
    scores = one.facts.result.scores, other.facts.result.scores
    return None in scores or scores[0] == scores[1]


def _prefer_corrected_twins(comparison: Comparison, corrected: set[int]) -> None:
    """Of equal rows, the one that went is the one whose match the club has voided or edited."""
    twins: defaultdict[Hashable, list[Row]] = defaultdict(list)
    for new, old in comparison.same.items():
        if old.match in corrected and not old.gone:
            twins[old.content].append(new)
    for at, old in enumerate(comparison.removed):
        if old.match not in corrected and twins[old.content]:
            new = twins[old.content].pop()
            comparison.removed[at], comparison.same[new] = comparison.same[new], old


def _repaired(comparison: Comparison, pairs: Mapping[Row, Row]) -> list[Row]:
    """Give each of these rows its match, and free whatever either was paired with."""
    taken = set(pairs.values())
    displaced = [new for new, old in comparison.same.items() if old in taken]
    freed = [each.old for each in comparison.changed if each.new in pairs and each.old not in taken]
    displaced += [
        each.new for each in comparison.changed if each.old in taken and each.new not in pairs
    ]
    comparison.same = {new: old for new, old in comparison.same.items() if old not in taken}
    comparison.changed = [
        each for each in comparison.changed if each.old not in taken and each.new not in pairs
    ]
    # An equal row that lost its own match gets the one that was freed.
    twins = Pairing(freed + [old for old in comparison.removed if old not in taken], displaced)
    twins.by(lambda row: row.content)
    comparison.same |= twins.pairs
    comparison.changed += [Change(old, new) for new, old in pairs.items()]
    comparison.removed = twins.olds
    comparison.outside = [old for old in comparison.outside if old not in taken]
    new = [row for row in comparison.new if row not in pairs] + twins.news
    comparison.new = sorted(new, key=lambda row: row.day or date.min) if twins.news else new
    return twins.news


def find_differences(
    view: View, comparison: Comparison, sheets: Collection[int], keep: bool
) -> Differences:
    """Sort the changed and removed rows by what can be done. Those that the club has are none."""
    matches = [each.old.match for each in comparison.changed] + [
        old.match for old in comparison.removed
    ]
    present, found = Present(view, matches), Differences()
    shared = held_elsewhere(view, [old.match for old in comparison.removed], sheets)
    for change in comparison.changed:
        old, stored = change.old, present.stored[change.old.match]
        if stored.status != "void" and says_the_same(stored, change.new, old):
            continue
        if remark := present.correction(old):
            found.left.append(as_difference(old, change.new, remark))
        else:
            found.edits.append((stored, change))
        if not change.is_sure and (
            keep or remark or change.is_outside or old.match in present.typed
        ):
            found.unsure.append(change)
    for old in comparison.removed:
        if (stored := present.stored[old.match]).status == "void":
            continue
        remark = present.correction(old)
        if old.match in present.typed or old.match in shared:
            remedy = Words("{} takes it out.", Command(f"match void {old.match}"))
            remark = Message("It also came in another way.", remedy)
        if remark:
            found.left.append(as_difference(old, None, remark))
        else:
            found.voids.append((stored, old))
    return found


def _is_corrected(stored: StoredMatch, old: Row, is_edited: bool, is_typed: bool) -> bool:
    """Whether the club's match is not the remembered row, beyond what the row left unsaid."""
    now = Row.of(stored)
    if is_edited:
        has_own_score = not is_typed and now.facts.result.scores != old.facts.result.scores
        return has_own_score or not says_the_same(stored, old, None)
    return _is_other(now, old, NEAR_DAYS if is_typed else 0)


def says_the_same(stored: StoredMatch, row: Row, old: Row | None) -> bool:
    """Whether a match already is as a row says."""
    now, wanted = Row.of(stored), with_row(stored, row, old)
    is_then = row.day is None or (row.day == now.day and row.clock in (None, now.clock))
    return is_then and (wanted.match, wanted.note) == (stored.match, stored.note)


def with_row(stored: StoredMatch, row: Row, old: Row | None) -> StoredMatch:
    """Return a match with a row's sides, result and note. What neither version says is kept."""
    said, now = [row, old] if old else [row], Row.of(stored)
    match, kept = replace(stored.match, sides=row.sides, result=row.result), stored.match.result
    if now.meeting == row.meeting:
        match = replace(stored.match, result=result_in_order_of(match, stored.match))
        is_scored = any(
            each.result.scores or each.result.ending or each.result.has_dnf for each in said
        )
        if _is_same_score(now, row) or (not is_scored and match.result.places == kept.places):
            match.result = kept._replace(home=match.result.home, weight=match.result.weight)
    if all(each.result.home is None for each in said):
        match.result = match.result._replace(home=home_after_edit(stored.match, match.sides))
    if all(each.result.weight == 1 for each in said) and match.result.ending == kept.ending:
        match.result = match.result._replace(weight=kept.weight)
    note = row.note if old and old.note != row.note else stored.note
    return stored._replace(match=match, note=note)


def may_be_bad_rows(removed: Iterable[Row], bad_rows: Iterable[set[int]]) -> set[Row]:
    """Return the missing rows that a bad line may stand for, given the players named on each."""
    missing, rows_of = list(removed), defaultdict(list)
    for old in missing:
        for player in players_in(old.sides):
            rows_of[player].append(old)
    found: set[Row] = set()
    for named in set(map(frozenset, bad_rows)):
        shared = Counter(old for player in named for old in rows_of.get(player, ()))
        most = max(shared.values(), default=0)
        found.update([old for old, count in shared.items() if count == most] if named else missing)
    return found
