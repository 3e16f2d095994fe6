"""Taking a competition's entrants and seeds from the table of another."""

from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames, ladder_now
from ladder.club.competitions.steps import read_source, store_source
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.core.roster import read_merges, read_retirements
from ladder.club.core.view import View
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, Kind, entrant_after_merges
from ladder.formats.tables import group_tables
from ladder.store.models import Competition
from ladder.text import counted


class Qualifiers(NamedTuple):
    """The best of each group of a competition."""

    source: Competition
    top: int | None
    seeds: list[Entrant]
    places: dict[Entrant, tuple[int, str]]
    """Each one's place, and the group or competition in which they have it."""
    doubts: list[str]
    """Why these may not be the last word."""


def read_qualifiers(view: View, source: Competition, top: int | None, kind: Kind) -> Qualifiers:
    """Read the `top` of each group who have not left, seeded for a competition of this kind."""
    ranks, doubts = _ranks(view, source)
    retired, groups = read_retirements(view).keys(), dict[str, list[Entrant]]()
    for title, table in ranks.items():
        order = [entrant for entrant in table if retired.isdisjoint(entrant)]
        groups[title] = order[:top]
        if top and order[top:] and table[order[top - 1]] == table[order[top]]:
            names = EntrantNames(view, order[top - 1 : top + 1])
            doubts.append(
                f"{names[order[top - 1]]} and {names[order[top]]} are level in {title}, and the "
                "first has the place by seed."
            )
    places = {
        entrant: (place, title)
        for title, order in groups.items()
        for place, entrant in enumerate(order, 1)
    }
    seeds = FORMATS[kind].seed_qualifiers(list(groups.values()))
    return Qualifiers(source, top, seeds, places, doubts)


def _ranks(view: View, source: Competition) -> tuple[dict[str, dict[Entrant, int]], list[str]]:
    """Return each group's entrants with their ranks, and a sentence if it is not played out."""
    if FORMATS[source.kind].has_challenges:
        return {source.name: ladder_now(view, source).positions()}, []
    tournament, ranks = load_tournament(view, source), {}
    withdrawn, has_groups = tournament.withdrawn, tournament.group_count > 1
    for group, table in group_tables(tournament).items():
        title = tournament.group_title(group).lower() if has_groups else source.name
        ranks[title] = {line.entrant: line.rank for line in table if line.entrant not in withdrawn}
    unsettled = not tournament.is_final and sum(not tie.is_settled for tie in tournament.states())
    if not unsettled:
        return ranks, []
    return ranks, [f"{source.name} still has {counted(unsettled, 'fixture')} to settle."]


def store_qualifiers(action: Action, competition: Competition, qualifiers: Qualifiers) -> None:
    """Keep the qualifiers that a competition's draw now rests on."""
    source, top, seeds, *_ = qualifiers
    store_source(action, competition, {"competition": source.id, "top": top, "seeds": seeds})


def qualifiers_then_and_now(
    view: View, competition: Competition
) -> tuple[list[Entrant], Qualifiers] | None:
    """Return the seeds that a competition was drawn from, and who would qualify for it now."""
    stored, merges = read_source(view, competition), read_merges(view)
    for source in view.competitions():
        if source.id == stored.get("competition"):
            then = [entrant_after_merges(side, merges) for side in stored["seeds"]]
            return then, read_qualifiers(view, source, stored["top"], competition.kind)
    return None
