"""What a channel is told of a match. It never has a note, or what a dispute says."""

from ladder.chat.calls import Call
from ladder.chat.posts import Button, Post
from ladder.chat.wording import with_moves
from ladder.club.core.action import Receipt
from ladder.club.matches.explanation import MatchDetail
from ladder.club.matches.queries import MatchRow
from ladder.club.matches.result_state import OpenResult
from ladder.text import listed

ANSWERS = {"confirm": "confirms", "dispute": "disputes", "withdraw": "withdraws"}


def players_of(detail: MatchDetail) -> list[str]:
    return [row.player for row in detail.players]


def particulars(call: Call, match: MatchRow) -> list[str]:
    """Say what a match's summary leaves out, since an opponent confirms that too."""
    hosts = {1: match.side1, 2: match.side2}.get(match.home_side or 0)
    words = [
        f"played on {match.date}" if match.date != call.club.day("today") else None,
        hosts and f"{hosts} {call.league.terms.at_home}",
        match.label and f"label {match.label}",
    ]
    return list(filter(None, words))


def describe(call: Call, state: OpenResult) -> str:
    """Say where a result stands."""
    match, who = state.match, "the organiser" if state.waits_for == "organiser" else "an opponent"
    places = [state.competition, state.league if state.league != call.league.name else None]
    facts = [match.summary, *particulars(call, match), *(f"in {own}" for own in places if own)]
    status = {
        "counted": "It counts.",
        "waiting": f"It waits for {who} to confirm it.",
        "disputed": "It does not count until that is settled.",
        "void": "It was withdrawn or voided.",
    }[match.status]
    objectors = listed(row.player for row in state.disputes if not row.is_addition)
    disputed = f" It is disputed by {objectors}." if objectors and state.is_open else ""
    return f"Match {match.match}: {', '.join(facts)}.{disputed} {status}"


def buttons_for(state: OpenResult) -> list[Button]:
    """Return the buttons under a result, which has none once it is settled."""
    number = state.match.match
    verbs = ("confirm", "dispute") if state.match.status == "counted" else tuple(ANSWERS)
    buttons = [Button(verb.capitalize(), f"{verb} {number} #{state.version}") for verb in verbs]
    details = [Button("Details", f"match {number}")] if state.disputes else []
    return [*buttons, *details] if state.is_open else []


def news_of(call: Call, match_id: int, text: str, receipt: Receipt, players: list[str]) -> Post:
    """Return news of a match. While that is open, it has buttons, and tells those who can act."""
    text = with_moves(text, receipt, players)
    state = None if call.dry_run else call.club.result_state(match_id)
    if not (state and state.is_open):
        return Post(text)
    needs_organiser = state.waits_for == "organiser" or not all(
        row.is_addition for row in state.disputes
    )
    return Post(text, buttons_for(state), call.users(players, organisers=needs_organiser))


def news_of_answer(call: Call, verb: str, match_id: int, receipt: Receipt) -> Post:
    """Return a line on who has answered a result. The channel has had the result itself."""
    assert call.visitor
    detail = call.club.match(match_id)
    league = f", in {detail.league}" if detail.league != call.league.name else ""
    sides = " v ".join(detail.sides)
    text = f"{call.visitor.name} {ANSWERS[verb]} match {match_id} ({sides}{league})."
    if verb == "confirm" and detail.match.status != "counted" and not call.dry_run:
        text += " It does not count yet."
    return news_of(call, match_id, text, receipt, players_of(detail))
