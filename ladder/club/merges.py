"""Merging two players who are one person, and the matches that this would double."""

from dataclasses import replace
from typing import Unpack

from sqlalchemy import select

from ladder.club.access.links import delete_links
from ladder.club.competitions.entrants import merge_entrants
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import (
    find_player,
    read_merges,
    read_names,
    read_official_details,
    read_retirements,
    read_venue,
)
from ladder.club.core.session import Session
from ladder.club.imports.names import cut_short
from ladder.club.imports.options import Duplicates
from ladder.club.imports.request import ADD_ALL, SKIP_SAME, check_duplicates
from ladder.club.matches.claims import set_status
from ladder.club.matches.corrections import rewrite
from ladder.club.matches.queries import StoredMatch, played_in, read_stored
from ladder.club.matches.reports.reporters import has_lost, read_reporters, report_of
from ladder.club.matches.reports.same_match import Report, compare
from ladder.club.matches.reports.second_reports import merge_reports
from ladder.club.players.adjustments import describe_adjustment
from ladder.club.players.contact_details import merge_details
from ladder.club.players.edits import start_words
from ladder.club.players.new_players import (
    add_to_league,
)
from ladder.club.squads.changes import merge_members
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.rating import events
from ladder.store.models import (
    Adjustment,
    Claim,
    Match,
    Membership,
    Participant,
    Player,
    PlayerName,
    Reporter,
    Retirement,
    SheetRow,
    Start,
)
from ladder.text import counted, numbered


def merge_players(
    club: Session,
    source: str,
    into: str,
    *,
    duplicates: Duplicates | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Merge the matches and names of `source` `into` another, whose starting rating stands."""
    check_duplicates(duplicates)
    with club.in_league(None).acting("player merge", acting) as action:
        merged, kept = find_player(action, source), find_player(action, into)
        names = read_names(action, [merged, kept])
        source, into = names[merged], names[kept]
        if merged == kept:
            raise LadderError(
                f"Both names are {into}'s. Name two different players.", code="repeated"
            )
        matches = _matches_of(action, merged)
        if shared := sorted(matches & _matches_of(action, kept)):
            raise LadderError(
                f"{source} and {into} cannot be one player: both are in "
                f"{numbered('match', shared, most=10)}.",
                Words(
                    "If a match names the wrong player, correct it with {} first, "
                    "even if it is void.",
                    Command("match edit"),
                ),
                code="cannot_merge",
            )
        doubled = _find_duplicates(action, merged, kept, duplicates)
        merge_entrants(action, merged, kept)
        merge_members(action, merged, kept, f"{source} and {into} cannot be one player")
        _merge_memberships(action, merged, kept)
        _drop_facts(action, merged, source)
        if (venue := read_venue(action, merged)) and not read_venue(action, kept):
            action.journal.change(Player, [kept], venue=venue)
        details = read_official_details(action, [merged, kept])
        if (both := details[kept].or_else(details[merged])) != details[kept]:
            action.journal.change(Player, [kept], **both._asdict())
        merge_details(action, merged, kept)

        journal = action.journal
        # The matches themselves stay as they are, but are noted so that they are re-rated.
        journal.change(Match, matches)
        journal.change(Participant, matches, Participant.player_id == merged, player_id=kept)
        spellings = select(PlayerName.id).where(PlayerName.player_id == merged)
        name_ids = action.connection.scalars(spellings)
        journal.change(PlayerName, name_ids, counts_as="added", player_id=kept)
        earlier = [player for player, became in read_merges(action).items() if became == merged]
        journal.change(Player, earlier, merged_into_id=kept)
        journal.change(Player, [merged], counts_as="removed", merged_into_id=kept)
        journal.use(Player, [kept])
        delete_links(action, [merged])
        for stays, goes in doubled:
            _make_one(action, stays.match.id, goes.match.id)
        summary = f"Merged {source} into {into}, with {counted(len(matches), 'match')}."
        return action.finish(summary, f"{source} and {into}", into)


def _merge_memberships(action: Action, merged: int, kept: int) -> None:
    """Give a merged player's leagues to the player who is kept."""
    memberships = action.load(select(Membership).where(Membership.player_id == merged))
    action.journal.remove(Membership, (row.id for row in memberships))
    leagues = sorted(row.league_id for row in memberships)
    for league_id in leagues or [action.leagues()[0].id]:
        add_to_league(action, league_id, [kept])


def _matches_of(action: Action, player: int) -> set[int]:
    query = select(Participant.match_id).where(Participant.player_id == player)
    return set(action.connection.scalars(query))


def _drop_facts(action: Action, player: int, name: str) -> None:
    """Drop a merged player's starting values, adjustments and retirement."""
    for start in action.load(select(Start).where(Start.player_id == player).order_by(Start.id)):
        action.journal.remove(Start, [start.id])
        words = start_words(events.Start(start.rating, start.games))
        action.notices.append(f"{name} had {words}, which no longer applies.")
    query = select(Adjustment).where(Adjustment.player_id == player, ~Adjustment.voided)
    for adjustment in action.load(query.order_by(Adjustment.id)):
        action.journal.change(Adjustment, [adjustment.id], voided=True)
        words = describe_adjustment(action, name, adjustment)
        action.notices.append(f"Voided adjustment {adjustment.id}: {words}.")
    if player in read_retirements(action):
        action.journal.remove(Retirement, [player])


def _find_duplicates(
    action: Action, merged: int, kept: int, answer: Duplicates | None
) -> list[list[StoredMatch]]:
    """Return the pairs of matches to make one, each with the match that stays first, or ask."""
    theirs, others = (
        read_stored(action, played_in(player), Match.status != "void") for player in (merged, kept)
    )

    def as_merged(stored: StoredMatch) -> StoredMatch:
        sides = tuple(
            tuple(kept if player == merged else player for player in side)
            for side in stored.match.sides
        )
        return stored._replace(match=replace(stored.match, sides=sides))

    def reports(matches: list[StoredMatch]) -> list[Report]:
        return [
            report_of(action, as_merged(stored))._replace(
                is_losers_word=stored.match.id in conceded
            )
            for stored in matches
        ]

    claims = select(Claim.match_id, Claim.reporter_id).join(Match)
    entered_by = dict(action.rows(claims.where(played_in(merged) | played_in(kept))))
    conceded = {
        old.match.id
        for old in (*theirs, *others)
        if old.status == "counted" and has_lost(old.match, entered_by.get(old.match.id))
    }
    pairings = compare(reports(theirs), reports(others))
    # One that counts stays before one that waits, and then one that is in a competition.
    pairs = [
        sorted(
            (others[best], theirs[at]),
            key=lambda old: (old.status != "counted", not old.competition),
        )
        for at, ((best, *_), _) in sorted(pairings.items())
    ]
    if pairs and not answer:
        lines = [
            f"  Match {stays.match.id}: {stays.words}\n"
            f"    may be match {goes.match.id}: {goes.words}"
            for stays, goes in pairs
        ]
        raise LadderError(
            f"Nothing was merged, because {counted(len(pairs), 'match')} may be on file under both "
            "names:\n" + "\n".join(cut_short(lines)),
            Words("\nIf they are different matches, pass {}.", ADD_ALL),
            Words(
                "\nIf each pair is one match, pass {}. The second is then voided.",
                SKIP_SAME,
            ),
            Words("\nIf only some are, take those out first with {}.", Command("match void ID")),
            code="same_match",
            field="duplicates",
        )
    return pairs if answer == "skip" else []


def _make_one(action: Action, match_id: int, void_id: int) -> None:
    """Void one of two stored matches. The other gets all that it knew, and its reporters."""
    (stays,), (goes,) = (read_stored(action, Match.id == number) for number in (match_id, void_id))
    set_status(action, goes, "void")
    if goes.status == "counted":  # What a player alone has said is not enough to move a rating.
        action.league = action.in_league(stays.league_id).league
        rewrite(action, stays, merge_reports(stays, goes))
    reporters = read_reporters(action, void_id)
    for known in read_reporters(action, match_id):
        reporters.pop(known, None)
    action.journal.change(
        Reporter, [row.id for row in reporters.values()], match_id=match_id, said=None
    )
    its_sheets = select(SheetRow.sheet_id).where(SheetRow.match_id == match_id)
    is_new_to_it = SheetRow.sheet_id.not_in(action.connection.scalars(its_sheets).all())
    action.journal.change(SheetRow, [match_id])
    action.journal.change(SheetRow, [void_id], is_new_to_it, match_id=match_id)
    action.notices.append(f"Voided match {void_id}, which is the same as match {match_id}.")
