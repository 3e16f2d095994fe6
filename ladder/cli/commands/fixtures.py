"""Commands for the matches that are to be played: a tournament's fixtures, and challenges."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.competitions import (
    ChallengeId,
    Challenger,
    ChallengeWinner,
    Dated,
    Defender,
    FixtureAward,
    FixtureEdit,
    FixtureId,
    Ladder,
    NewChallenge,
    WalkoverSide,
)
from ladder.club.inputs.reports import FixtureFilters, InCompetition
from ladder.club.inputs.squads import FixtureResult, FixtureScore
from ladder.inputs import Described, argument

app = typer.Typer()
fixture = subcommands(app, "fixture", "List, score, postpone and award fixtures.")
challenge = subcommands(app, "challenge", "Issue, answer and list challenges.")


@command(fixture, "list")
def list_fixtures(
    club: Club,
    out: Out,
    side: Annotated[str | None, argument("Only this player's or pair's.", "PLAYER")] = None,
    *,
    filters: FixtureFilters,
) -> None:
    """List fixtures by day, in one competition or in all that are open."""
    rows, name = club.fixtures(side, **filters), filters.get("competition")
    columns = ladder.FixtureRow.columns(
        with_competition=name is None,
        is_chess=club.about().league.terms.is_chess and all(row.has_home for row in rows),
    )
    empty = "There are no such fixtures."
    if name and not rows and (about := club.competition(name)).closed:
        empty += f" {about.competition} is closed. `ladder competition list` shows which are open."
    out.report(rows, ladder.FixtureRow, columns, empty=empty)


@command(fixture)
def score(
    fixture_id: FixtureId,
    club: Club,
    act: Act,
    score: FixtureScore = None,
    *,
    options: FixtureResult,
) -> None:
    """Enter or correct a fixture's score, or the card of one between squads."""
    act.done(club.score_fixture(fixture_id, score, **options))


@command(fixture)
def card(fixture_id: FixtureId, club: Club, out: Out) -> None:
    """Show the rubbers of a fixture between squads."""
    shown = club.card(fixture_id)
    row = shown.fixture
    if out.is_table:
        title = (
            f"{shown.summary} on {shown.date}" if shown.summary else f"{row.side1} v {row.side2}"
        )
        out.note(f"Fixture {fixture_id} in {row.competition}: {title}\n", "bold")
    empty = "Only its total is known." if shown.total else "It has no card."
    out.report(shown.rubbers, ladder.RubberRow, empty=empty)
    if shown.may_confirm:
        objection = f': "{shown.objection}"' if shown.objection else ""
        out.notices(
            [
                f"{shown.sent_by} sent it, and it is {shown.status}{objection}.",
                f"`ladder fixture confirm {fixture_id}` makes it count.",
            ]
        )


@command(fixture)
def confirm(fixture_id: FixtureId, club: Club, act: Act) -> None:
    """Make a card count that a captain has sent."""
    act.done(club.confirm_card(fixture_id, **act.options))


@command(fixture)
def proposals(club: Club, out: Out, competition: InCompetition = None) -> None:
    """Show who has tried to arrange their fixtures or challenges."""
    out.report(club.proposals(competition), ladder.ProposalRow, empty="Nobody has proposed a time.")


@command(fixture)
def edit(fixture_id: FixtureId, options: FixtureEdit, club: Club, act: Act) -> None:
    """Postpone a fixture, or give it a venue or a note."""
    act.done(club.edit_fixture(fixture_id, **options))


@command(fixture)
def award(
    fixture_id: FixtureId, club: Club, act: Act, side: WalkoverSide = None, *, options: FixtureAward
) -> None:
    """Settle a fixture that was not played. No rating moves."""
    act.done(club.award_fixture(fixture_id, side, **options))


@command(fixture)
def reopen(fixture_id: FixtureId, club: Club, act: Act) -> None:
    """Take back an award or a card, so that the fixture can be played."""
    act.done(club.reopen_fixture(fixture_id, **act.options))


@command(challenge)
def issue(
    challenger: Challenger, defender: Defender, options: NewChallenge, club: Club, act: Act
) -> None:
    """Challenge a side higher up."""
    act.done(club.issue_challenge(challenger, defender, **options).receipt)


@command(challenge)
def accept(challenge_id: ChallengeId, options: Dated, club: Club, act: Act) -> None:
    """Accept a challenge."""
    act.done(club.accept_challenge(challenge_id, **options))


@command(challenge)
def decline(challenge_id: ChallengeId, options: Dated, club: Club, act: Act) -> None:
    """Decline a challenge, which forfeits it."""
    act.done(club.decline_challenge(challenge_id, **options))


@command(challenge)
def cancel(challenge_id: ChallengeId, options: Dated, club: Club, act: Act) -> None:
    """Call a challenge off. Nobody moves."""
    act.done(club.cancel_challenge(challenge_id, **options))


@command(challenge, "award")
def award_challenge(
    challenge_id: ChallengeId, side: ChallengeWinner, options: Dated, club: Club, act: Act
) -> None:
    """Give an unplayed challenge to one side. No rating moves."""
    act.done(club.award_challenge(challenge_id, side, **options))


@command(challenge, "list")
def list_challenges(
    club: Club,
    out: Out,
    side: Annotated[str | None, argument("Whose; everyone's if left out.", "SIDE")] = None,
    competition: Annotated[
        str | None, Described("Only this ladder's.", "NAME", option="in")
    ] = None,
    unsettled: Annotated[
        bool, Described("Only those still to be played, or that lapsed lately.", option="open")
    ] = False,
) -> None:
    """List challenges, oldest first."""
    rows = club.challenges(side, competition=competition, unsettled=unsettled)
    columns = ladder.ChallengeRow.columns(
        with_competition=len({row.competition for row in rows}) > 1
    )
    out.report(
        rows, ladder.ChallengeRow, columns, keep="latest", empty="There are no such challenges."
    )


@command(challenge)
def targets(
    side: Annotated[str, argument("Who would challenge.", "SIDE")],
    club: Club,
    out: Out,
    competition: Ladder = None,
) -> None:
    """Show whom a side may challenge, and why not the others."""
    rows = club.targets(side, competition=competition)
    out.report(
        rows, ladder.TargetRow, keep="latest", empty="They are first, so nobody is above them."
    )
    if rows and out.is_table:
        out.note("\nChance is the challenger's, by the ratings. Challenges go upwards only.", "dim")
