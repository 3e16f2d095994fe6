"""The breaches that an action has caused in a tournament, refused or told."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ladder.club.competitions.breaches import breach_notices
from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.swiss.remarks import broken_rules
from ladder.club.competitions.tournament.assignment import too_many_games, wrong_total
from ladder.club.competitions.tournament.lookup import load_tournament, taking_back
from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.formats.breaches import Breach
from ladder.formats.tournament import FixtureState
from ladder.formats.tournament_breaches import breaches_of
from ladder.messages import Command, Message, Words
from ladder.rating.moments import day_of
from ladder.store.tournaments import StoredTournament
from ladder.text import listed

_BRING_BACK = ("undo", "player merge", "match restore")
"""The actions that give no new score, but may bring an old one under other rules."""
_BAD_SCORES = {"too many games": too_many_games, "wrong total": wrong_total}
_MOST_LISTED = 20


class OrganisersNotice(str):
    """A notice that the organiser must hear of, whoever's action it was."""


def settle_tournament_breaches(action: Action, tournament: StoredTournament) -> None:
    """Refuse a new score that cannot earn points, and tell of every other breach that is new."""
    if not (breaches := breaches_of(tournament)):
        return
    known = _breaches_before(action, tournament)
    new = [breach for breach in breaches if breach not in known]
    refusals = {
        breach.number: _BAD_SCORES[breach.rule] for breach in new if breach.rule in _BAD_SCORES
    }
    for played in tournament.results:
        if played.match in refusals and action.name not in _BRING_BACK:
            raise refusals[played.match](tournament, played.result, f", in match {played.match},")
    action.notices += second_squad_notices(action, tournament, new)
    action.notices += breach_notices(tournament.name, new)
    action.notices += _stale_ties(action, tournament, new)
    action.notices += clash_notices(action, tournament, new)
    for notice in islice(broken_rules(action, tournament, new), _MOST_LISTED):
        action.notice_once(notice)


def _breaches_before(action: Action, tournament: StoredTournament) -> set[Breach]:
    """Read the breaches from before the action. A draft's are new again when it is published."""
    now = tournament.competition
    with action.journal.taken_back():
        view = View(action.connection, action.league, action.utc)
        for earlier in view.competitions(with_drafts=now.is_draft):
            if earlier.id == now.id:
                return set(breaches_of(load_tournament(view, earlier)))
    return set()


def _stale_ties(view: View, cup: StoredTournament, breaches: Sequence[Breach]) -> Iterator[str]:
    stale = {breach.number for breach in breaches if breach.rule == "tie does not follow"}
    for tie in cup.states() if stale else ():
        if tie.played and tie.fixture.id in stale:
            names = EntrantNames(view, tie.played.sides)
            sides = " v ".join(names[side] for side in tie.played.sides)
            stage = cup.format.round_name(tie.fixture.round or 1, cup.last_round, tie.fixture.slot)
            void = taking_back(tie)
            yield Message(
                f"In {cup.name}, {sides} ({stage.lower()}) no longer follows from the round "
                "before. It has been played, and stands.",
                Words("To have it played again, run {}.", void),
            )


def second_squad_notices(
    view: View, tournament: StoredTournament, breaches: Sequence[Breach]
) -> Iterator[OrganisersNotice]:
    """Name each player who is on a card for one squad, and has played for another."""
    for rule, fixture, player in breaches:
        if rule == "played for two squads":
            squads = dict.fromkeys(
                squad
                for card in tournament.results
                for rubber in tournament.rubbers[card.fixture or 0]
                for squad, players in zip(card.sides, rubber.sides, strict=True)
                if player in players
            )
            names = EntrantNames(view, [(player,), *squads])
            yield OrganisersNotice(
                f"{names[player,]} has played for {listed(map(names.__getitem__, squads))} in "
                f"{tournament.name}: see fixture {fixture}. The results stand."
            )


def clash_notices(
    view: View, tournament: StoredTournament, breaches: Sequence[Breach]
) -> Iterator[str]:
    """List the breaches in which two fixtures need one venue at once."""
    if not (clashes := [breach for breach in breaches if breach.rule == "shared venue"]):
        return
    states = {state.fixture.id: state for state in tournament.states()}
    names = EntrantNames(view, tournament.all_entrants)

    def booking(state: FixtureState) -> str:
        return f"{names[state.home or ()]} (fixture {state.fixture.id})"

    lines = []
    for clash in clashes[:_MOST_LISTED]:
        first, second = states[clash.number], states[clash.other]
        due, venue = first.fixture.due, tournament.venue_of(first.home)
        when = f"on {day_of(due)}" if due else f"in round {first.fixture.round}"
        lines.append(f"\n  {venue}, {when}: {booking(first)} and {booking(second)}")
    if more := len(clashes) - len(lines):
        lines.append(f"\n  and {more:,} more")
    yield Message(
        f"In {tournament.name}, two sides are at home at one venue:{''.join(lines)}",
        Words("\nTo change a fixture's day or home side, run {}.", Command("fixture edit")),
    )
