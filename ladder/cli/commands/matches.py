"""Commands that record, show and correct matches."""

from typing import TYPE_CHECKING, Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out
from ladder.cli.output.tables import print_table
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.matches import AddUnknown, IsAnother, MatchId, SameAs
from ladder.club.inputs.reports import MatchFilters
from ladder.club.matches.details import MatchDetails
from ladder.columns import AFTER, BEFORE, CHANGE, PLAYER, Column
from ladder.inputs import Described, argument
from ladder.text import counted, number

if TYPE_CHECKING:
    from ladder.store.models import Status

app = typer.Typer()
match = subcommands(app, "match", "List, explain and correct matches.")


@command(app)
def record(
    sides: Annotated[list[str], argument("Winner first. A+B is a team, and B=C a tie.", "SIDE")],
    club: Club,
    act: Act,
    add: AddUnknown = False,
    another: IsAnother = False,
    same_as: SameAs = None,
    *,
    details: MatchDetails,
) -> None:
    """Record a result."""
    _, rows, receipt = club.record(
        *sides, **details, add=add, another=another, same_as=same_as, **act.options
    )
    out, moves = act.out, {move.player: move for move in receipt.moves if move.is_of_rating}
    now = {name: move.rating_after for name, move in moves.items()}
    was_backdated = any(now.get(row.player, row.rating_after) != row.rating_after for row in rows)

    def rank(row: "ladder.HistoryRow") -> str | None:
        move = moves.get(row.player)
        return None if move is None or was_backdated else move.rank_words

    out.note(f"{receipt.summary}\n", "bold")
    expected = Column("Expected", "expected", places=3)
    out.report(
        rows, ladder.HistoryRow, [PLAYER, expected, BEFORE, AFTER, CHANGE, Column("Rank", rank)]
    )
    if was_backdated:
        rerated = [move for move in moves.values() if move.rating_before != move.rating_after]
        has_decay = any(period.decay for period in club.rules())
        later = "Later results and idle weeks" if has_decay else "Later results"
        out.note(f"\n{later} were re-rated, which moves {counted(len(rerated), 'rating')} today.")
        if out.is_table:
            out.moves(rerated)
    if out.is_table:
        out.moves([move for move in receipt.moves if not move.is_of_rating])
    out.receipt_notices(receipt, dry_run=act.dry_run)


@command(match, "list")
def list_matches(
    club: Club,
    out: Out,
    player: Annotated[str | None, Described("Only this player's.", "NAME")] = None,
    *,
    filters: MatchFilters,
    voided: Annotated[bool, Described("Only voided matches.")] = False,
    waiting: Annotated[bool, Described("Only those that wait or are disputed.")] = False,
) -> None:
    """List matches, oldest first."""
    filters["last"] = out.row_limit
    statuses: list[Status] = ["void"] if voided else []
    if waiting:
        statuses += ["waiting", "disputed"]
    rows = club.matches(player, statuses=statuses or ["counted", "waiting", "disputed"], **filters)
    flagged = club.matches(player, flagged=True, **filters) if waiting else []
    rows = sorted(rows + flagged, key=lambda row: row.date)
    columns = ladder.MatchRow.columns(flagged)
    out.report(rows, ladder.MatchRow, columns, keep="latest", empty="There are no such matches.")
    listed = {row.match for row in rows}
    for card in club.open_cards() if waiting else ():
        number = card.fixture.fixture
        out.notices(
            [
                f"The card of fixture {number} is {card.status}: {card.summary}. "
                f"`ladder fixture card {number}` shows it."
            ]
        )
    for result in club.open_results() if waiting else ():
        if result.match.match in listed:
            out.notices(f"Match {result.match.match}: {words}" for words in _why_open(result))


def _why_open(result: "ladder.OpenResult") -> list[str]:
    held = {
        "organiser": [f"It waits for you, because {result.why_held}."],
        "opponent": ["Time does not confirm it, so it waits for an opponent or you."],
    }
    return [dispute.words for dispute in result.disputes] + held.get(result.waits_for or "", [])


@command(match)
def show(match_id: MatchId, club: Club, out: Out) -> None:
    """Show a match, how it was rated, and its corrections."""
    detail = club.match(match_id)
    if not out.is_table:
        out.report(detail.players, ladder.ParticipantRow)
        return
    row = detail.match
    out.note(f"Match {row.match}: {row.summary}", "bold")
    weight = "" if row.weight == 1 else f", with weight {number(row.weight)}"
    out.note(f"Played on {row.when} in the league {detail.league}{weight}.")
    if row.label:
        out.note(f"Label: {row.label}")
    if row.note:
        out.note(f"Note: {row.note}")
    if row.status != "counted":
        out.note(f"It is {row.status}, and so outside the ratings.")
    for dispute in detail.disputes:
        out.note(dispute.words)
    out.note()
    terms = club.in_league(detail.league).about().league.terms
    print_table(detail.players, detail.columns(terms), terms)
    for title, lines in (
        ("Working", detail.working),
        ("On record", map(_entry_words, detail.entries)),
    ):
        if body := "\n".join(f"  {part}" for line in lines for part in line.split("\n")):
            out.note(f"\n{title}", "bold")
            out.note(body)


@command(match)
def edit(
    match_id: MatchId,
    club: Club,
    act: Act,
    sides: Annotated[list[str] | None, argument("New sides, winner first.", "SIDE")] = None,
    add: AddUnknown = False,
    *,
    details: MatchDetails,
) -> None:
    """Correct a match, however old.

    What is not given stays. A score alone reads in the order of the sides in `match show`, and
    cannot change the winner. --score none takes the score off.
    """
    act.done(club.edit_match(match_id, *sides or [], **details, add=add, **act.options))


@command(match)
def void(match_id: MatchId, club: Club, act: Act) -> None:
    """Take a match out of the ratings."""
    act.done(club.void_match(match_id, **act.options))


@command(match)
def restore(match_id: MatchId, club: Club, act: Act) -> None:
    """Bring a voided match back as it was."""
    act.done(club.restore_match(match_id, **act.options))


@command(match)
def confirm(match_id: MatchId, club: Club, act: Act) -> None:
    """Make a waiting or disputed result count, or let a flagged one stand."""
    act.done(club.confirm_match(match_id, **act.options))


def _entry_words(row: "ladder.AuditRow") -> str:
    """Write an audit entry on a few lines."""
    head = f"Entry {row.id}, {row.at:%Y-%m-%d %H:%M}, {row.actor}: {row.summary}"
    return "\n  ".join([head, *row.particulars])
