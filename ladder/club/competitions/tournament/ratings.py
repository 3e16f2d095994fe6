"""The ratings that a tournament goes by: for its seeds, its tie-breaks and its report.

An open tournament follows its players' official ratings. Closing it keeps them as they were.
"""

from collections.abc import Collection, Sequence

from ladder.club.competitions.lookup import EntrantNames, entrant_ratings, seeded_by_rating
from ladder.club.competitions.options import Order
from ladder.club.competitions.steps import add_step
from ladder.club.core.action import Action
from ladder.club.core.roster import read_official_details
from ladder.club.core.view import View
from ladder.files.official_details import TITLES, OfficialDetails
from ladder.formats.facts import Entrant
from ladder.rating.events import players_in
from ladder.rating.moments import Position
from ladder.store.tournaments import StoredTournament
from ladder.text import alphabetical_key


def official_details(
    view: View, tournament: StoredTournament | None, entrants: Collection[Entrant]
) -> dict[Entrant, OfficialDetails]:
    """Read what a federation knows of each entrant. A pair has only the mean of two ratings."""
    of_players, details = read_official_details(view, set(players_in(entrants))), {}
    for entrant in entrants:
        own, *partners = (of_players.get(player, OfficialDetails()) for player in entrant)
        if partners:
            ratings = own.official_rating, partners[0].official_rating
            mean = sum(filter(None, ratings)) // 2 if all(ratings) else None
            own = OfficialDetails(official_rating=mean)
        if "official" in (kept := tournament.kept_ratings.get(entrant, {}) if tournament else {}):
            own = own._replace(official_rating=int(kept["official"] or 0) or None)
        details[entrant] = own
    return details


def event_ratings(view: View, tournament: StoredTournament) -> dict[Entrant, float]:
    """Read each entrant's official rating, or without one their club rating at the start."""
    view, entrants = view.in_league(tournament.competition.league_id), tournament.all_entrants
    ratings = {
        entrant: details.official_rating or tournament.kept_ratings.get(entrant, {}).get("club")
        for entrant, details in official_details(view, tournament, entrants).items()
    }
    known = {entrant: rating for entrant, rating in ratings.items() if rating is not None}
    if unknown := entrants - known.keys():
        known |= entrant_ratings(view, unknown, (tournament.competition.moment, 0))
    return known


def keep_ratings(action: Action, tournament: StoredTournament, moment: int) -> None:
    """Store the ratings of a tournament that closes, where its table or its report shows them."""
    if not tournament.format.has_boards and not tournament.ratings:
        return
    for entrant, details in official_details(action, tournament, tournament.all_entrants).items():
        options = {"official": details.official_rating, "club": tournament.ratings.get(entrant)}
        add_step(action, tournament.competition, moment, "rating", entrant, options=options)


def seeded(
    view: View, entrants: Sequence[Entrant], order: Order | str | None, point: Position | None
) -> list[Entrant]:
    """Return entrants from the top seed down. Club ratings are those of now, or of a point."""
    if order == "rating":
        return seeded_by_rating(view, entrants, point)
    if order != "official":
        return list(entrants)
    details, names = official_details(view, None, entrants), EntrantNames(view, entrants)

    def fide_order(entrant: Entrant) -> tuple[object, ...]:
        """By rating, then title, then name, as C.04.2 has it."""
        own, titles = details[entrant], [*TITLES, None]
        return (
            -(own.official_rating or 0),
            titles.index(own.title),
            alphabetical_key(names[entrant]),
        )

    return sorted(entrants, key=fide_order)


def latecomers_seed(view: View, tournament: StoredTournament, entrant: Entrant) -> int | None:
    """Return the seed that a Swiss would have given a new entrant at its start. None is last."""
    if tournament.seeding is None or entrant in tournament.seats:
        return None
    point = (tournament.competition.moment, 0) if tournament.has_begun else None
    return seeded(view, [*tournament.drawn, entrant], tournament.seeding, point).index(entrant) + 1
