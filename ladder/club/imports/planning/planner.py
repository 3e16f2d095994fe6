"""Deciding what an import will do, or which question it must ask first."""

from ladder.club.core.action import Action
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.planning.new_rows import find_links, plan_links
from ladder.club.imports.planning.old_rows import OldRows
from ladder.club.imports.planning.plan import Plan
from ladder.club.imports.request import ImportRequest
from ladder.club.imports.rows import Row
from ladder.club.imports.sheet_file import SheetFile
from ladder.club.imports.sheet_identity import find_sheet
from ladder.errors import LadderError
from ladder.rating.events import players_in


def plan_import(
    action: Action, file: SheetFile, rows: list[Row], names: PlayerNames, request: ImportRequest
) -> Plan:
    """Work out what a file changes, or refuse with what must be said first."""
    known = find_sheet(action, file, rows, names, request)
    was_rolling = bool(known.sheets) and known.sheets[0].is_rolling
    plan = Plan(known.sheets, was_rolling if request.rolling is None else request.rolling)
    plan.forget(known.superseded, "window")
    if known.rows:
        olds = OldRows(action, plan, rows, request, known)
        comparison = olds.comparison
        # The match of a rolling sheet's missing row counts as another reporter's.
        own = {*known.of_other_days, *(old.match for _, old in comparison.pairs())}
        own.update(old.match for old in comparison.missing if not plan.is_rolling)
        links = find_links(action, comparison.may_be_others(), own, file.reading, request, known)
        comparison.unpair({link.row for link in links})
        olds.spare_bad_rows(file.reading, names)
        olds.follow_or_keep()
        for row, old in comparison.pairs() if file.reading.has_labels else ():
            if row.match == old.match:
                plan.relabel(row, old.match, old.label)
    else:
        links = find_links(action, rows, known.of_other_days, file.reading, request, known)
    plan_links(action, plan, links, request)
    for link in plan.links:
        plan.relabel(link.row, link.stored.match.id, None)
    plan.new = [row for row in rows if not row.match] if known.rows or links else rows
    plan.known = len(rows) - len(plan.new) - len(plan.edits) - len(plan.returned)
    if plan.edits:
        named = set(players_in({side for row in rows for side in row.sides}))
        before = {player for *_, old in plan.edits if old for player in players_in(old.sides)}
        plan.replaced_players = before - named
    if known.doubt and plan.new:
        raise LadderError(known.doubt, code="unclear_sheet")
    if known.doubt and all(link.stored.status == "counted" for link in links):
        return Plan(known=plan.known)  # It may be only an extract, which is not worth remembering.
    return plan
