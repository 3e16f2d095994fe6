"""A draft as its organiser sees it: who is where, and why."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ladder.club.competitions.draft_updates import plan_update
from ladder.club.competitions.drafts import read_seats, undated_days
from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_ratings,
    find_among,
    find_competition,
    league_competitions,
)
from ladder.club.competitions.members.entries import ENTRIES_WORDS, sitting_out, takes_entries
from ladder.club.competitions.qualifiers import qualifiers_then_and_now
from ladder.club.competitions.steps import NewSeat
from ladder.club.competitions.summaries import CompetitionRow
from ladder.club.competitions.tournament import cycle_plans
from ladder.club.competitions.tournament.breaches import clash_notices
from ladder.club.competitions.tournament.lookup import earlier_cycle_of, load_tournament
from ladder.club.competitions.tournament.ratings import official_details
from ladder.club.core.details import read_absences
from ladder.club.core.phrases import ordinal
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.errors import LadderError
from ladder.files.write.reports import Rating
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant
from ladder.formats.promotion import Finish
from ladder.formats.tournament_breaches import breaches_of
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.text import listed

Arrival = Literal["up", "down", "stayed", "new"]


class DraftRow(NamedTuple):
    """An entrant of a draft."""

    group: int
    seed: int
    """Their place from the top of the whole draw."""
    player: str
    rating: Rating
    arrival: Arrival | None
    """How they come from the cycle before, if there is one."""
    why: str | None
    """Why they are there, in words. It is None for someone who is simply seeded there."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "seed"),
            Column("Player", "player", "name"),
            Column("Rating", "rating", places=0),
            Column("Why", "why", "words"),
        ]


class Draft(NamedTuple):
    """A competition that only organisers see yet."""

    about: CompetitionRow
    rows: list[DraftRow]
    changes: list[str]
    """What would be different if it were drawn now, a sentence for each entrant."""
    notices: list[str]
    """What else to know before publishing it."""
    starts_when_published: bool
    follows: str | None
    """The cycle that publishing it closes."""


def draft(club: Session, name: str | None = None) -> Draft:
    """Show the draft of this `name`, or the league's only one."""
    club.require("organiser")
    with club.reading() as view:
        stored = find_draft(view, name)
        seats, update = read_seats(view, stored), plan_update(view, stored)
        notices = update.notices + size_problems(stored, seats)
        if FORMATS[stored.kind].has_fixtures:
            tournament = load_tournament(view, stored)
            notices += clash_notices(view, tournament, breaches_of(tournament))
        earlier = earlier_cycle_of(view, stored)
        notices += _what_members_have_said(view, stored, seats, earlier)
        return Draft(
            handlers_for(stored).summarise(view, stored),
            _rows(view, stored, seats),
            update.changes,
            notices,
            undated_days(view, stored)["start"],
            earlier.name if earlier else None,
        )


def _what_members_have_said(
    view: View, stored: Competition, seats: list[NewSeat], earlier: Competition | None
) -> Iterator[str]:
    """Say who sits a draft out, which of its entrants are away, and whether others may enter."""
    if earlier and (resting := sitting_out(load_tournament(view, earlier))):
        names = EntrantNames(view, resting)
        yield f"Asked to sit this cycle out: {listed(map(names.__getitem__, resting), most=30)}."
    absences = read_absences(view, max(view.today, day_of(stored.moment)))
    if away := [player for seat in seats for player in seat.entrant if player in absences]:
        called = read_names(view, away)
        yield f"Away: {listed((f'{called[own]} until {absences[own]}' for own in away), most=30)}."
    if takes_entries(stored) and not earlier:
        yield f"{ENTRIES_WORDS[True]} They see only its name."


def find_draft(view: View, name: str | None) -> Competition:
    """Return the league's draft of this name, or for None its only one."""
    if name is None:
        drafts = [row for row in league_competitions(view, with_drafts=True) if row.is_draft]
        return find_among(view, drafts, None, "draft", "")
    if not (stored := find_competition(view, name)).is_draft:
        problem = f"{stored.name} is published already."
        raise LadderError(problem, code="already_done", field="competition")
    return stored


def _rows(view: View, stored: Competition, seats: list[NewSeat]) -> list[DraftRow]:
    entrants = [seat.entrant for seat in seats]
    names, ratings = EntrantNames(view, entrants), entrant_ratings(view, entrants)
    finishes = {finish.entrant: finish for finish in cycle_plans.read_finishes(view, stored)}
    both = qualifiers_then_and_now(view, stored)
    places, rows = both[1].places if both else {}, []
    noun, official = FORMATS[stored.kind].wording.group, _official_ratings(view, stored)
    for seed, (entrant, group, is_moved) in enumerate(seats, 1):
        arrival, why = None, None
        if finishes:
            finish = finishes.get(entrant, Finish(entrant, 1, "new"))
            arrival, why = _arrival(finish, group or 1, seats[-1].group or 1, noun)
        elif entrant in places:
            why = f"{ordinal(places[entrant][0])} in {places[entrant][1]}"
        elif entrant in official:
            why = f"Official rating {official[entrant]}" if official[entrant] else "Unrated"
        if is_moved:
            why = f"{why}; placed by hand" if why else "Placed by hand"
        rows.append(DraftRow(group or 1, seed, names[entrant], ratings[entrant], arrival, why))
    return rows


def _official_ratings(view: View, stored: Competition) -> dict[Entrant, int | None]:
    """Read the entrants' official ratings, if those seed the draft."""
    if not FORMATS[stored.kind].has_fixtures:
        return {}
    tournament = load_tournament(view, stored)
    seeded = tournament.all_entrants if tournament.seeding == "official" else ()
    details = official_details(view, tournament, seeded) if seeded else {}
    return {entrant: own.official_rating for entrant, own in details.items()}


def _arrival(finish: Finish, group: int, bottom: int, noun: str) -> tuple[Arrival, str]:
    direction = finish.direction_to(group, bottom)
    if direction == "new":
        return "new", "New"
    place = f"{ordinal(finish.line + 1)} in {noun} {finish.group}"
    place += "" if finish.has_played else ", without playing"
    if direction == "stays":
        was_to_go = finish.direction in ("up", "down")
        return "stayed", f"Stayed, {'though ' * was_to_go}{place}"
    return direction, f"{direction.capitalize()}, from {place}"


def size_problems(stored: Competition, seats: list[NewSeat]) -> list[str]:
    """Say what has too few entrants to be played."""
    format, sizes = FORMATS[stored.kind], Counter(seat.group for seat in seats)
    if len(seats) < format.fewest_entrants:
        too_few = f"{stored.name} needs {format.fewest_words} or more."
        return [] if format.is_open_to_all else [too_few]
    lone = (group for group, size in sizes.items() if size < 2)
    return [f"{format.wording.group.capitalize()} {group} has only one entrant." for group in lone]
