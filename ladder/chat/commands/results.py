"""Entering a result, and confirming, disputing or withdrawing one."""

from ladder.chat.commands.choosing import chosen
from ladder.chat.conversation import MOST_CHOICES, Conversation
from ladder.chat.phrases import RESULT_CLAUSES, VERSION, Phrase
from ladder.chat.posts import SLASH, Answer, Button, Post, UnclearError, privately
from ladder.chat.wording import for_chat, notices_of, with_moves
from ladder.club.core.action import Receipt
from ladder.club.inputs.matches import Versioned
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.matches.reports.entries import Reported
from ladder.club.matches.reports.second_reports import AlreadyEnteredError
from ladder.club.matches.result_state import OpenResult
from ladder.errors import LadderError, NotAllowedError, StorageError, WhichFixtureError
from ladder.text import listed

_SAME = {
    "confirm": "confirm it",
    "add": "add to it",
    "dispute": "dispute it",
    "replace": "correct it",
}
_DONE = {"confirm": "confirms", "dispute": "disputes", "withdraw": "withdraws"}
_IF_IT_COUNTS = {
    "dispute": f"For one that counts, give its number, as in {SLASH} dispute 12",
    "withdraw": "To mend your match 12 once it counts, enter it again and add: corrects 12",
}


def enter(talk: Conversation) -> Answer:
    """Carry out `beat`, `lost to` or `drew with`."""
    phrase = talk.phrase(*RESULT_CLAUSES)
    own, other = [talk.player, *phrase.partners], list(phrase.names)
    try:
        reported = talk.club.report_result(
            [other, own] if talk.verb == "lost to" else [own, other],
            _details(talk, phrase),
            in_order=True,
            either_order=True,
            dry_run=talk.dry_run,
            **_same_match(phrase),
        )
    except AlreadyEnteredError as error:
        raise _ask_if_same(talk, phrase, error) from None
    except WhichFixtureError as error:
        raise _ask_which_fixture(talk, phrase, error) from None
    except LadderError as error:
        if (error.code, error.field) == ("missing", "home"):
            raise _ask_venue(talk, phrase, error) from None
        raise
    return _receipt_of_entry(talk, reported, [*own, *other], phrase)


def _number(phrase: Phrase, clause: str) -> int | None:
    return int(phrase.clauses[clause]) if clause in phrase.clauses else None


def _details(talk: Conversation, phrase: Phrase) -> MatchDetails:
    clauses, venue = phrase.clauses, phrase.clauses.get("venue", "")
    return {
        "score": clauses.get("score"),
        "draw": talk.verb == "drew with",
        "on": clauses.get("on"),
        "home": {"home": talk.player, "away": phrase.names[0]}.get(venue),
        "neutral": venue == "neutral",
        "label": clauses.get("label"),
        "competition": clauses.get("in"),
        "fixture": _number(phrase, "fixture"),
        "friendly": "friendly" in clauses,
    }


def _same_match(phrase: Phrase) -> SameMatch:
    return {
        "another": "again" in phrase.clauses,
        "same_as": _number(phrase, "same"),
        "corrects": _number(phrase, "corrects"),
        "version": phrase.clauses.get("version"),
    }


def _ask_if_same(talk: Conversation, phrase: Phrase, error: AlreadyEnteredError) -> UnclearError:
    lines, buttons = [], [talk.button("Another match", phrase.adding(again=""))]
    for state, _, answer in error.found[:MOST_CHOICES]:
        match, entered = state.match, f", from {state.reporter}" if state.reporter else ""
        lines.append(f"Match {match.match}: {match.summary} on {match.when}{entered}.")
        if answer:
            same = phrase.adding(same=match.match, version=state.version)
            buttons.append(talk.button(f"It is match {match.match}: {_SAME[answer]}", same))
    question = "Is this another match, or one that is on file?"
    return UnclearError(question, f"Yours: {error.given}.", *lines, buttons=buttons)


def _ask_which_fixture(
    talk: Conversation, phrase: Phrase, error: WhichFixtureError
) -> UnclearError:
    buttons = [
        talk.button(words, phrase.adding(fixture=number))
        for number, words in error.fixtures.items()
    ]
    if "in" not in phrase.clauses:
        buttons.append(talk.button("A friendly", phrase.adding(friendly="")))
    return UnclearError(for_chat(error.message.problem), "Where does it count?", buttons=buttons)


def _ask_venue(talk: Conversation, phrase: Phrase, error: LadderError) -> UnclearError:
    terms = talk.club.about().league.terms
    labels = {
        "home": f"I played {terms.at_home}",
        "away": f"I played {terms.away}",
        "neutral": "Neither",
    }
    buttons = [talk.button(label, phrase.adding(venue=venue)) for venue, label in labels.items()]
    return UnclearError(for_chat(error.message.problem), buttons=buttons)


def _receipt_of_entry(
    talk: Conversation, reported: Reported, players: list[str], phrase: Phrase
) -> Answer:
    match_id, receipt = reported.match.match, reported.receipt
    if reported.done in ("entered", "replace"):
        day = f" It was played on {reported.match.date}." if "on" in phrase.clauses else ""
        news = _post(talk, match_id, receipt.summary + day, receipt, players)
        return Answer(notices_of(receipt), news)
    # The channel has had this result from whoever entered it first.
    line = None
    if reported.done in _DONE:
        text = f"{talk.player} {_DONE[reported.done]} match {match_id}."
        line = _post(talk, match_id, text, receipt, players)
    was_asked = "same" in phrase.clauses
    buttons = [] if was_asked else [Button("It was another match", f"another {match_id}")]
    text = "\n".join([receipt.summary, *map(for_chat, receipt.notices)])
    return Answer(Post(text, buttons), line)


def enter_as_another(talk: Conversation) -> Answer:
    """Carry out `another`: enter by itself a result that was taken for a match on file."""
    old, _ = chosen(talk, dict, f"Give the match's number, as in {SLASH} {talk.example}")
    players = _players_of(talk, old)
    match_id, _, receipt = talk.club.enter_as_another(old, dry_run=talk.dry_run)
    text = f"{receipt.summary} It was not match {old}, which stands as it was before."
    return Answer(notices_of(receipt), _post(talk, match_id, text, receipt, players))


def answer_result(talk: Conversation) -> Answer:
    """Carry out `confirm`, `dispute` or `withdraw`."""
    nothing = f"No waiting result is yours to {talk.verb}. {_IF_IT_COUNTS.get(talk.verb, '')}"
    match_id, words = chosen(talk, lambda: _answerable(talk), nothing.strip())
    try:
        receipt = _carry_out(talk, match_id, words)
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        # The message may have been overtaken by a phone, or by time.
        return privately(for_chat(error.message))._replace(update=_update(talk, match_id))
    update = _update(talk, match_id, receipt)
    if receipt.after in (None, receipt.before):  # It stands as it stood.
        return privately(receipt.summary)._replace(update=update)
    assert talk.visitor
    text = f"{talk.visitor.name} {_DONE[talk.verb]} match {match_id}."
    news = _post(talk, match_id, text, receipt, _players_of(talk, match_id))
    if talk.verb != "dispute":
        return Answer(notices_of(receipt), None if update else news, update)
    advice = "To give your own version, enter the result as it was."
    if not words or VERSION.fullmatch(words):
        advice += f" To say why, type {SLASH} dispute {match_id} and your reason."
    # A change to a message tells nobody, and a dispute needs an answer.
    return Answer(Post(advice), news._replace(buttons=()) if update else news, update)


def _answerable(talk: Conversation) -> dict[int, str]:
    league = talk.club.about().league.name
    return {
        state.match.match: _describe(state)
        for state in talk.club.open_results()
        if state.league == league and _may(state, talk.verb)
    }


def _may(state: OpenResult, verb: str) -> bool:
    rights = {
        "confirm": state.may_confirm,
        "dispute": state.may_dispute,
        "withdraw": state.may_withdraw,
    }
    return rights[verb]


def _carry_out(talk: Conversation, match_id: int, words: str) -> Receipt:
    shown = VERSION.fullmatch(words)
    options: Versioned = {"version": shown and shown[1], "dry_run": talk.dry_run}
    if talk.verb == "dispute":
        return talk.club.dispute_match(match_id, **options | {"reason": None if shown else words})
    action = talk.club.confirm_match if talk.verb == "confirm" else talk.club.withdraw_match
    return action(match_id, **options)


def _players_of(talk: Conversation, match_id: int) -> list[str]:
    return [row.player for row in talk.club.match(match_id).players]


def _post(
    talk: Conversation, match_id: int, text: str, receipt: Receipt, players: list[str]
) -> Post:
    """Return news of a match. While that is open, it has buttons, and tells those who can act."""
    text = with_moves(text, receipt, players)
    state = None if talk.dry_run else talk.club.result_state(match_id)
    if not (state and state.is_open):
        return Post(text)
    needs_organiser = state.waits_for == "organiser" or bool(state.disputes)
    return Post(text, _buttons(state), talk.users(players, organisers=needs_organiser))


def _update(talk: Conversation, match_id: int, receipt: Receipt | None = None) -> Post | None:
    """Return a match as it stands, if one of its players has pressed a button under it."""
    if not (talk.is_public_button and (state := talk.club.result_state(match_id))):
        return None
    text = _describe(state)
    if receipt:
        text = with_moves(text, receipt, _players_of(talk, match_id))
    return Post(text, _buttons(state) if state.is_open else ())


def _buttons(state: OpenResult) -> list[Button]:
    verbs = ("confirm", "dispute") if state.match.status == "counted" else tuple(_DONE)
    return [
        Button(verb.capitalize(), f"{verb} {state.match.match} #{state.version}") for verb in verbs
    ]


def _describe(state: OpenResult) -> str:
    """Say where a result stands. The reason of a dispute is not for a channel."""
    match, who = state.match, "the organiser" if state.waits_for == "organiser" else "an opponent"
    where = f", in {state.competition}" if state.competition else ""
    status = {
        "counted": "It counts.",
        "waiting": f"It waits for {who} to confirm it.",
        "disputed": "It does not count until that is settled.",
        "void": "It was withdrawn or voided.",
    }[match.status]
    objectors = listed(row.player for row in state.disputes if not row.is_addition)
    disputed = f" It is disputed by {objectors}." if objectors and state.is_open else ""
    return f"Match {match.match}: {match.summary}{where}.{disputed} {status}"
