"""Commands for the challenges of a ladder."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, On, Out, argument, flag, text
from ladder.cli.registration import command, subcommands

app = typer.Typer()
challenge = subcommands(app, "challenge", "Issue, answer and list challenges.")

ChallengeId = Annotated[int, argument("The challenge's number.", "ID")]
Ladder = Annotated[str | None, text("The ladder, if the league has several.", "NAME", "--in")]


@command(challenge)
def issue(
    challenger: Annotated[str, argument("Who challenges: a player, or a pair as A+B.", "SIDE")],
    defender: Annotated[str, argument("Whom they challenge.", "SIDE")],
    club: Club,
    act: Act,
    competition: Ladder = None,
    on: On = None,
) -> None:
    """Challenge a side higher up."""
    done = club.issue_challenge(challenger, defender, competition=competition, on=on, **act.options)
    act.done(done.receipt)


@command(challenge)
def accept(challenge_id: ChallengeId, club: Club, act: Act, on: On = None) -> None:
    """Accept a challenge."""
    act.done(club.accept_challenge(challenge_id, on=on, **act.options))


@command(challenge)
def decline(challenge_id: ChallengeId, club: Club, act: Act, on: On = None) -> None:
    """Decline a challenge, which forfeits it."""
    act.done(club.decline_challenge(challenge_id, on=on, **act.options))


@command(challenge)
def cancel(challenge_id: ChallengeId, club: Club, act: Act, on: On = None) -> None:
    """Call a challenge off. Nobody moves."""
    act.done(club.cancel_challenge(challenge_id, on=on, **act.options))


@command(challenge)
def award(
    challenge_id: ChallengeId,
    side: Annotated[str, argument("The side that gets the win.", "SIDE")],
    club: Club,
    act: Act,
    on: On = None,
) -> None:
    """Give an unplayed challenge to one side. No rating moves."""
    act.done(club.award_challenge(challenge_id, side, on=on, **act.options))


@command(challenge, "list")
def list_challenges(
    club: Club,
    out: Out,
    side: Annotated[str | None, argument("Whose; everyone's if left out.", "SIDE")] = None,
    competition: Annotated[str | None, text("Only this ladder's.", "NAME", "--in")] = None,
    unsettled: Annotated[
        bool, flag("--open", "Only those still to be played, or that lapsed lately.")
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
        out.tell("\nChance is the challenger's, by the ratings. Challenges go upwards only.", "dim")
