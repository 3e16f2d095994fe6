"""All that the club holds about one member, for them to take away."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, get_args

from sqlalchemy import select

from ladder.club.access.devices import devices
from ladder.club.competitions.ladder.tables import challenges
from ladder.club.competitions.members.proposals import proposal_rows
from ladder.club.competitions.tournament.fixtures import FixtureRow, chosen_fixtures
from ladder.club.competitions.tournament.shortlist import entered_by
from ladder.club.core.audit_entries import entries_about, read_entries
from ladder.club.core.details import details_of
from ladder.club.core.roster import read_official_details, read_retirements, read_venue
from ladder.club.core.session import Audience, Session, Visitor
from ladder.club.core.view import View
from ladder.club.matches.history import history
from ladder.club.matches.queries import matches
from ladder.club.members.sharing import member_from, own_or_for_organiser
from ladder.club.tables.profiles import player as profile_of
from ladder.store.models import (
    Channel,
    Dispute,
    Player,
    PlayerName,
    Proposal,
    SquadMember,
    Status,
)


def member_data(club: Session, player: str | None = None) -> dict[str, object]:
    """Return what the club holds about a `player`, or the visitor, as values for JSON."""
    with club.reading() as view:
        chosen = own_or_for_organiser(club, view, player)
        member = member_from(view, chosen, details_of(view, chosen))
        data = member._asdict() | _personal_rows(view, chosen)
        fixtures = {
            league.league.name: _objects(_fixtures_of(league, chosen, member.player))
            for league in view.league_views()
        }
    name = member.player
    # It is read as they would, so that an organiser can hand it over as it is.
    theirs = replace(club, visitor=Visitor(chosen, name, organiser=False), is_remote=True)
    leagues = {
        league: _in_league(theirs.in_league(league), name) | {"fixtures": own}
        for league, own in fixtures.items()
    }
    signed_in = [
        {"device": row.device or "A personal link", "since": row.since} for row in devices(theirs)
    ]
    return data | {"signed_in": signed_in, "leagues": leagues}


def _personal_rows(view: View, player: int) -> dict[str, object]:
    scalars = view.connection.scalars
    disputes = view.load(select(Dispute).filter_by(player_id=player))
    squads = select(Player.name).join(SquadMember, SquadMember.squad_id == Player.id)
    is_theirs = (Proposal.player_id == player) | (Proposal.agreed_by_id == player)
    return {
        "names": scalars(select(PlayerName.name).filter_by(player_id=player)).all(),
        "squads": scalars(squads.where(SquadMember.player_id == player).distinct()).all(),
        "venue": read_venue(view, player),
        **read_official_details(view, [player])[player]._asdict(),
        "retired": read_retirements(view).get(player),
        "channels": scalars(select(Channel.service).filter_by(player_id=player)).all(),
        # A dispute's own words for the result may have an opponent's former name.
        "disputes": [
            {
                "match": row.match_id,
                "reason": row.reason,
                "score": (row.proposal or {}).get("score"),
            }
            for row in disputes
        ],
        "proposals": _objects(proposal_rows(view, view.load(select(Proposal).where(is_theirs)))),
        # An entry's words may be about others too.
        "audit": [
            {"entry": row.id, "at": row.at, "action": row.action}
            for row in read_entries(view, entries_about(Player, player))
        ],
    }


def _fixtures_of(view: View, player: int, name: str) -> Iterator[FixtureRow]:
    joined = entered_by(view, player, [row.id for row in view.tournaments()])
    for row in view.tournaments():
        if row.id in joined:
            yield from chosen_fixtures(view, Audience(player), [name], row.name)


def _in_league(club: Session, name: str) -> dict[str, object]:
    profile = profile_of(club, name)
    return {
        **profile.row._asdict(),
        "start": profile.start,
        "adjustments": list(profile.adjustments.values()),
        "matches": _objects(matches(club, name, statuses=get_args(Status))),
        "history": _objects(history(club, name)),
        "challenges": _objects(challenges(club, [name])),
    }


def _objects(rows: Iterable[NamedTuple]) -> list[dict[str, object]]:
    return [row._asdict() for row in rows]
