"""The short reports. Each fits a phone, and all but the teams go to the asker alone."""

from collections.abc import Sequence
from typing import NamedTuple

from ladder.chat.calls import Call
from ladder.chat.commands import challenges
from ladder.chat.commands.confirmation import waiting_in_league
from ladder.chat.phrases import without_quotes
from ladder.chat.posts import SLASH, Answer, Post, privately
from ladder.chat.wording import for_chat
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import place_in
from ladder.club.competitions.tournament.tables import TableRow
from ladder.club.core.phrases import ordinal
from ladder.club.tables.profiles import ProfileRow
from ladder.club.tables.standings import StandingRow
from ladder.text import counted

_MOST_LINES, _LATEST_MEETINGS = 10, 5


class _Line(NamedTuple):
    rank: int | None
    name: str
    figure: str
    is_own: bool


def table(call: Call) -> Answer:
    """Show a competition that is named, or else what the league's front page does."""
    own = call.visitor.name if call.visitor else ""
    name = without_quotes(call.rest) or call.club.front_page()
    if not name or call.rest.casefold() == "ratings":
        return _ratings(call)
    if call.club.competition_name(name).format.has_challenges:
        ladder = call.club.ladder_overview(name)
        lines = [
            _Line(row.rank, row.player, row.engagement or "", own in ladder.players[row.player])
            for row in ladder.table
        ]
        return _table(ladder.competition, lines)
    overview = call.club.tournament_overview(name, groups=[1], player=own or None)
    place = place_in(overview, own)
    group = place.group if place else next(iter(overview.groups), None)
    lines = [
        _Line(row.rank, row.player, _points(row), overview.is_on(row.player, own))
        for row in (group.rows if group else ())
    ]
    return _table(
        ", ".join(filter(None, [overview.about.competition, group and group.title])), lines
    )


def _ratings(call: Call) -> Answer:
    own = call.player if call.visitor and call.visitor.id else None
    rows: list[StandingRow | ProfileRow] = [*call.club.standings(top=_MOST_LINES)]
    if own and all(row.player != own for row in rows):
        rows.append(call.club.player(own).row)
    lines = [
        _Line(row.rank, row.player, f"{row.rating:.0f}", row.player == own)
        for row in rows
        if row.rank
    ]
    return _table(call.club.about().title, lines)


def _points(row: TableRow) -> str:
    won = counted(row.wins, "win") if row.points is None else counted(row.points, "point")
    return f"{won} from {row.played}"


def _table(title: str, lines: Sequence[_Line]) -> Answer:
    """Show the top of a table, and the asker's own line."""
    if not lines:
        return privately(title, "Nobody is in the table yet.")
    shown = [line for at, line in enumerate(lines) if at < _MOST_LINES or line.is_own]
    texts = [
        f"{line.rank or '–'}  {line.name}{' (you)' * line.is_own}  {line.figure}".rstrip()
        for line in shown
    ]
    return privately(title, *texts, _more(len(lines) - len(shown)))


def _more(count: int) -> str:
    return f"And {count:,} more." if count > 0 else ""


def _record(wins: int, draws: int, losses: int) -> str:
    return f"Won {wins}{f', drew {draws}' * bool(draws)}, lost {losses}."


def me(call: Call) -> Answer:
    row = call.club.player(call.player).row
    rank = f", {ordinal(row.rank)}" if row.rank else ""
    record = f"{_record(row.wins, row.draws, row.losses)} Form: {row.form}."
    places = [
        f"{ordinal(place.rank)} of {place.entrants} in {place.competition}."
        for place in call.club.places(row.player)
        if place.rank and not place.is_closed
    ]
    waiting = sum(state.may_confirm and not state.has_disputed for state in waiting_in_league(call))
    return privately(
        f"{row.player}: {row.rating:.0f}{' (provisional)' * row.provisional}{rank}",
        record if row.games else "No matches yet.",
        *places[:_MOST_LINES],
        f"You have {counted(waiting, 'result')} to answer. Type {SLASH} confirm" if waiting else "",
    )


def versus(call: Call) -> Answer:
    phrase = call.phrase("with")
    record = call.club.predict([call.player, *phrase.partners], list(phrase.names))
    title = " v ".join(record.sides)
    if not (record.wins or record.draws or record.losses):
        return privately(title, "You have not met yet.")
    latest = call.club.matches(
        call.player, vs=phrase.names[0], statuses=["counted"], last=_LATEST_MEETINGS
    )
    meetings = (f"{row.date}  {row.summary}" for row in reversed(latest))
    return privately(title, _record(record.wins, record.draws, record.losses), *meetings)


def odds(call: Call) -> Answer:
    phrase = call.phrase("with")
    prediction = call.club.predict([call.player, *phrase.partners], list(phrase.names))
    stakes = prediction.stakes
    win, draw, loss = stakes.rows
    chances = f"Your chance: {win.expected:.0%}."
    if draw.chance:
        chances = f"Win {win.chance:.0%}, draw {draw.chance:.0%}, lose {loss.chance:.0%}."
    return privately(
        " v ".join(prediction.sides),
        chances,
        f"At stake: {win.change_a:+.0f} for a win, and {loss.change_a:+.0f} for a loss.",
        *map(for_chat, stakes.notices),
    )


def fixtures(call: Call) -> Answer:
    lines = [
        *map(challenges.describe, challenges.own_challenges(call)),
        *map(_fixture, call.club.fixtures([call.player], to_play=True)),
    ]
    if not lines:
        return privately("You have nothing to play at present.")
    return privately(*lines[:_MOST_LINES], _more(len(lines) - _MOST_LINES))


def _fixture(row: FixtureRow) -> str:
    sides = " v ".join(side or "someone to be decided" for side in (row.side1, row.side2))
    words = ", ".join(filter(None, [sides, row.competition, row.stage, row.when]))
    return f"Fixture {row.fixture}: {words}"


def teams(call: Call) -> Answer:
    (split,) = call.club.teams(*call.phrase().names, top=1)
    lines = (
        f"{split.team_a}  {split.rating_a:.0f}",
        f"{split.team_b}  {split.rating_b:.0f}",
    )
    title = f"The fairest teams, at {split.expected:.0%} to {1 - split.expected:.0%}:"
    return Answer(public=Post("\n".join([title, *lines])))
