"""Storing a new draw over an old one."""

from collections.abc import Sequence

from ladder.club.core.action import Action
from ladder.formats.facts import Fixture
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import add_fixtures, change_fixture, remove_fixtures
from ladder.text import counted


def replace_fixtures(
    action: Action,
    tournament: StoredTournament,
    before: Sequence[Fixture],
    after: Sequence[Fixture],
) -> None:
    """Replace some fixtures. One that is in both draws keeps its number, note and own date."""
    format, journal, new, lost = tournament.format, action.journal, [], 0
    stored = format.keyed_fixtures(before)
    for key, fixture in format.keyed_fixtures(after).items():
        if not (old := stored.pop(key, None)):
            new.append(fixture)
            continue
        kept = fixture._replace(id=old.id, note=old.note)
        if old.due and not kept.due:
            kept = kept._replace(due=old.due, timed=old.timed, is_arranged=old.is_arranged)
        lost += old.is_arranged and kept.due != old.due
        if kept != old:
            change_fixture(journal, kept)
    remove_fixtures(journal, tournament.competition.id, {fixture.id for fixture in stored.values()})
    add_fixtures(journal, tournament.competition.id, new)
    if lost := lost + sum(bool(old.is_arranged or old.note) for old in stored.values()):
        action.notices.append(
            f"The new draw drops what had been arranged for {counted(lost, 'fixture')}."
        )
