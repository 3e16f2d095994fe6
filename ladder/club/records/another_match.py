"""Taking back a report that was paired with a match on file, because it was another match."""

from typing import Unpack

from sqlalchemy import select

from ladder.club.core.audit_entries import entries_about, read_undone
from ladder.club.core.session import Session
from ladder.club.matches.drafts import draft_match
from ladder.club.matches.history import match_history
from ladder.club.matches.queries import find_match
from ladder.club.matches.record import Recorded
from ladder.club.matches.reports.entries import enter_draft
from ladder.club.matches.reports.reporters import read_reporters
from ladder.club.matches.result_state import state_of
from ladder.club.matches.settlement import edit_from_proposal
from ladder.club.records.undo import take_back
from ladder.errors import LadderError, NotAllowedError, StaleError
from ladder.inputs import ActionOptions
from ladder.store.models import Entry, Match, Reporter


def enter_as_another(club: Session, match_id: int, **acting: Unpack[ActionOptions]) -> Recorded:
    """Take back a visitor's report of the match `match_id`, and enter it as a match of its own."""
    visitor = club.signed_in()
    with club.acting("record", acting, who="player") as action:
        stored = find_match(action, match_id)
        report = read_reporters(action, match_id).get(visitor.person)
        if not (report and report.said and state_of(action, stored, visitor).may_be_another):
            raise NotAllowedError(
                "That is only for a result of yours that was taken for this match today. "
                "Enter the other match afresh."
            )
        undone = read_undone(action)
        standing = (
            Entry.undoes_id.is_(None),
            Entry.id.not_in(undone),
            entries_about(Match, match_id),
        )
        its_own = entries_about(Reporter, report.id).label("its_own")
        latest = select(Entry.id, its_own).where(*standing).order_by(Entry.id.desc()).limit(1)
        ((entry_id, is_the_report),) = action.rows(latest)
        changed = StaleError(f"Match {match_id} has changed since. Enter the other match afresh.")
        if not is_the_report:
            raise changed
        try:
            take_back(action, action.get(Entry, entry_id, "audit entry", "audit"), undone)
        except LadderError:
            raise changed from None
        draft = draft_match(action, *edit_from_proposal(action, report.said), in_order=True)
        row, _, receipt = enter_draft(action, visitor, draft, {"another": True})
        return Recorded(row.match, match_history(action, find_match(action, row.match)), receipt)
