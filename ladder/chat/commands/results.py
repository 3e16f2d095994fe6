"""Entering a result, and the questions that may come first."""

from ladder.chat.calls import MOST_CHOICES, Call
from ladder.chat.commands.choosing import given_number
from ladder.chat.commands.match_posts import (
    describe,
    news_of,
    news_of_answer,
    particulars,
    players_of,
)
from ladder.chat.phrases import RESULT_CLAUSES, Phrase
from ladder.chat.posts import Answer, Button, Post, UnclearError
from ladder.chat.wording import for_chat, notices_of
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.matches.reports.entries import Reported
from ladder.club.matches.reports.second_reports import AlreadyEnteredError
from ladder.errors import LadderError, WhichFixtureError

_SAME = {
    "confirm": "confirm it",
    "add": "add to it",
    "dispute": "dispute it",
    "replace": "correct it",
}


def enter(call: Call) -> Answer:
    """Carry out `beat`, `lost to` or `drew with`."""
    phrase = call.phrase(*RESULT_CLAUSES)
    own, other = [call.player, *phrase.partners], list(phrase.names)
    try:
        reported = call.club.report_result(
            [other, own] if call.verb == "lost to" else [own, other],
            _as_entered(call, phrase) | _details(call, phrase),
            in_order=True,
            either_order=True,
            dry_run=call.dry_run,
            **_same_match(phrase),
        )
    except AlreadyEnteredError as error:
        raise _ask_if_same(call, phrase, error) from None
    except WhichFixtureError as error:
        raise _ask_which_fixture(call, phrase, error) from None
    except LadderError as error:
        if (error.code, error.field) == ("missing", "home"):
            raise _ask_venue(call, phrase, error) from None
        raise
    return _receipt_of_entry(call, reported, [*own, *other], was_asked="same" in phrase.clauses)


def _number(phrase: Phrase, clause: str) -> int | None:
    return int(phrase.clauses[clause]) if clause in phrase.clauses else None


def _details(call: Call, phrase: Phrase) -> MatchDetails:
    """Return what a command says, and nothing of what it does not."""
    clauses = phrase.clauses
    details: MatchDetails = {
        "score": clauses.get("score"),
        "draw": call.verb == "drew with",
        "on": clauses.get("on"),
    }
    if venue := clauses.get("venue"):
        details["home"] = {"home": call.player, "away": phrase.names[0]}.get(venue)
        details["neutral"] = venue == "neutral"
    if "label" in clauses:
        details["label"] = clauses["label"]
    if clauses.keys() & {"in", "fixture", "friendly"}:
        details["competition"], details["fixture"] = clauses.get("in"), _number(phrase, "fixture")
        details["friendly"] = "friendly" in clauses
    return details


def _as_entered(call: Call, phrase: Phrase) -> MatchDetails:
    """Return the details of the entry that a command corrects, as a phone's form shows them."""
    if (match_id := _number(phrase, "corrects")) is None:
        return {}
    old = call.club.match(match_id)
    details: MatchDetails = {"label": old.match.label, "note": old.match.note}
    if set(players_of(old)) == {call.player, *phrase.partners, *phrase.names}:
        details["home"] = next((row.player for row in old.players if row.home), None)
        details["neutral"], details["friendly"] = not old.match.home_side, not old.competition
        details["competition"], details["fixture"] = old.competition, old.fixture
    return details


def _same_match(phrase: Phrase) -> SameMatch:
    return {
        "another": "again" in phrase.clauses,
        "same_as": _number(phrase, "same"),
        "corrects": _number(phrase, "corrects"),
        "version": phrase.clauses.get("version"),
    }


def _ask_if_same(call: Call, phrase: Phrase, error: AlreadyEnteredError) -> UnclearError:
    lines, buttons = [], [call.button("Another match", phrase.adding(again=""))]
    for state, _, answer in error.found[:MOST_CHOICES]:
        lines.append(
            describe(call, state) + (f" {state.reporter} entered it." if state.reporter else "")
        )
        if answer:
            same = phrase.adding(same=state.match.match, version=state.version)
            buttons.append(call.button(f"It is match {state.match.match}: {_SAME[answer]}", same))
    question = "Is this another match, or one that is on file?"
    return UnclearError(question, f"Yours: {error.given}.", *lines, buttons=buttons)


def _ask_which_fixture(call: Call, phrase: Phrase, error: WhichFixtureError) -> UnclearError:
    buttons = [
        call.button(words, phrase.adding(fixture=number))
        for number, words in error.fixtures.items()
    ]
    if "in" not in phrase.clauses:
        buttons.append(call.button("A friendly", phrase.adding(friendly="")))
    return UnclearError(for_chat(error.message.problem), "Where does it count?", buttons=buttons)


def _ask_venue(call: Call, phrase: Phrase, error: LadderError) -> UnclearError:
    terms = call.league.terms
    labels = {
        "home": f"I played {terms.at_home}",
        "away": f"I played {terms.away}",
        "neutral": "Neither",
    }
    buttons = [call.button(label, phrase.adding(venue=venue)) for venue, label in labels.items()]
    return UnclearError(for_chat(error.message.problem), buttons=buttons)


def _receipt_of_entry(
    call: Call, reported: Reported, players: list[str], was_asked: bool
) -> Answer:
    match_id, done, receipt = reported.match.match, reported.done, reported.receipt
    if done in ("entered", "replace"):
        more = ", ".join(particulars(call, reported.match))
        text = f"{receipt.summary} ({more})" if more else receipt.summary
        return Answer(notices_of(receipt), news_of(call, match_id, text, receipt, players))
    # The channel has had this result from whoever entered it first.
    state, news = call.club.result_state(match_id), None
    adds_what_waits = state and (
        any(row.is_addition for row in state.disputes)
        or (done == "confirm" and state.is_open and not call.dry_run)
    )
    if adds_what_waits:
        news = news_of(call, match_id, receipt.summary, receipt, players)
    elif done != "add":
        news = news_of_answer(call, done, match_id, receipt)
    buttons = [] if was_asked else [Button("It was another match", f"another {match_id}")]
    return Answer(
        Post("\n".join([receipt.summary, *map(for_chat, receipt.notices)]), buttons), news
    )


def enter_as_another(call: Call) -> Answer:
    """Carry out `another`: enter by itself a result that was taken for a match on file."""
    old = call.club.match(given_number(call))
    match_id, _, receipt = call.club.enter_as_another(old.match.match, dry_run=call.dry_run)
    text = f"{receipt.summary} It was not match {old.match.match}, which stands as it was before."
    return Answer(notices_of(receipt), news_of(call, match_id, text, receipt, players_of(old)))
