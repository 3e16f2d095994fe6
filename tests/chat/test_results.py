"""Entering results in a chat, and answering them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.chat.catalogue import COMMANDS
from ladder.chat.phrases import RESULT_CLAUSES, Phrase, Reader
from tests.chat.conftest import Chat, set_up_office
from tests.observing import faults, signed_in, sql, statuses, summaries

pytestmark = pytest.mark.no_case_on_postgres


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("beat <@Bo> 11-7", "Ann beat Bo 11-7"),
        ("beat <@Bo> 7-11", "Ann beat Bo 11-7"),
        ("lost to <@Bo> 7-11", "Bo beat Ann 11-7"),
        ("Lost  To @bo 11 - 7", "Bo beat Ann 11-7"),
        ("/ladder I lost Bo", "Bo beat Ann"),
        ("drew with <@Bo>", "Ann drew with Bo"),
        ("drew with Bo 11-9 9-11", "Ann drew with Bo 11-9 9-11"),
        ("lost to Cy Lee", "Cy Lee beat Ann"),
        ("lost to “Cy Lee”, 9-11, 11-5, 3-11", "Cy Lee beat Ann 11-9 5-11 11-3"),
        ("beat Bo 6-7(5) 4-6", "Ann beat Bo 7-6(5) 6-4"),
        ("beat <@Cy><@Di> with <@Bo>", "Ann + Bo beat Cy Lee + Di"),
        ("lost to Cy Lee and Di 15-21 with Bo", "Cy Lee + Di beat Ann + Bo 21-15"),
        ("beat Cy Lee+Di with Bo 15-21", "Ann + Bo beat Cy Lee + Di 21-15"),
        ("lost to Bo 1-1 (3-4 on pens)", "Bo beat Ann 1-1 (4-3) pens"),
        ("lost to Bo 6-3 2-1 ret", "Bo beat Ann 3-6 1-2 ret"),
        ("beat Bo 3-6 1-2 ret", "Ann beat Bo 3-6 1-2 ret"),
        ("beat Bo w/o", "Ann beat Bo w/o"),
        ("lost to Bo +/-", "Bo beat Ann w/o"),
    ],
)
def test_the_verb_says_who_won(club, chat, text, summary):
    assert chat("Ann", text).public.text.startswith(f"Match 1: {summary}.")
    assert summaries(club) == [summary]


@pytest.mark.parametrize("text", ["beat Bo 72-75", "beat Bo 75 72", "lost to Bo 72, 75"])
def test_where_the_lowest_wins_the_winner_gets_the_lower_number(club, chat, text):
    club.set_label("Golf", lowest_wins=True)
    chat("Ann", f"{text} label golf")
    winner, loser = ("Ann", "Bo") if "beat" in text else ("Bo", "Ann")
    assert summaries(club) == [f"{winner} beat {loser} 72-75"]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("beat", "A name is missing."),
        ("beat Zed 11-7", 'No player is called "Zed"'),
        ("beat Bo Smith", 'No player is called "Smith"'),
        ("beat <@Nobody>", "not connected to a player"),
        ("beat Ann", "Nobody can play themselves"),
        ("beat Bo Bo with Di", "Bo is named twice"),
        ("beat Bo Di", "must be of one size"),
        ("beat Bo with Di", "must be of one size"),
        ("beat Bo 11-11", "enter it as one"),
        ("drew with Bo 11-9", "Sides that tied"),
        ("beat Bo 11-7 well played", "Cannot read the score"),
        ("beat Bo yesterday today", '"today"'),
        ("beat Bo on 2020-01-01", "more than 30 days old"),
        ("Bo beat me 11-7", "Start with what you did"),
        ("show table", "The nearest is /ladder table"),
        ("beat Bo White 11-7", 'No player is called "White"'),
        ("beaten by Bo", "Start with what you did"),
        ("won Bo", "Did you mean beat"),
        ("unlink Bo", "takes nothing after it"),
        ("beat " + "Bo " * 200, "up to 500 characters"),
    ],
)
def test_what_is_not_understood_is_never_a_result(club, chat, text, says):
    assert says in chat.private("Ann", text)
    assert summaries(club) == []


def test_a_slip_is_mended_by_a_button_and_by_nothing_else(club, chat):
    verb = chat("Ann", "baet Cy 11-7").private
    name = chat.press("Ann", verb, "Yes: beat", "private").private
    assert summaries(club) == []
    chat.press("Ann", name, "Cy Lee", "private")
    assert summaries(club) == ["Ann beat Cy Lee 11-7"]


def test_a_text_with_two_readings_is_asked_about(club, chat):
    club.add_players("Eve", "Eve Home", "Cy", "Lee")
    assert chat("Ann", "lost to Cy Lee").public.text.startswith("Match 1: Cy Lee beat Ann.")
    question = chat("Ann", "lost to Eve Home").private
    assert [label for label, _ in question.buttons] == ["Eve · home", "Eve Home"]
    chat.press("Ann", question, "Eve Home", "private")
    assert summaries(club)[1:] == ["Eve Home beat Ann"]


def test_the_channel_sees_all_that_is_to_be_confirmed_and_a_correction_keeps_it(club, chat):
    club.add_competition("Cup", "Ann", "Bo", kind="round-robin")
    first = chat("Ann", "beat Bo label blitz 11-7 away friendly yesterday").public.text
    second = chat("Ann", "beat Bo 11-8 corrects 1").public.text
    assert (first.split(".")[0], second.split(".")[0]) == (
        "Match 1: Ann beat Bo 11-7",
        "Corrected match 1: Ann beat Bo 11-8",
    )
    for text in (first, second):
        assert text.endswith("(played on 2026-06-14, Bo at home, label blitz)")
    assert club.match(1).competition is None


def test_a_score_that_is_added_and_must_be_confirmed_is_posted(club, chat):
    club.set_rules(preset="football")
    chat("Bo", "lost to Ann away")
    post = chat("Ann", "beat Bo 5-0 home").public
    assert ("5-0" in post.text, post.notify) == (True, ["Bo"])
    chat.press("Bo", post, "Confirm")
    assert summaries(club) == ["Ann beat Bo 5-0"]


def test_words_after_a_number_are_asked_about(club, chat):
    chat("Bo", "lost to Di")
    chat("Ann", "beat Bo 11-7")
    for name, text in [
        ("Bo", "confirm 2 no it was 11-9"),
        ("Ann", "withdraw 2 - 1"),
        ("Boss", "confirm"),
    ]:
        assert chat.private(name, text).startswith("Do you mean this?")
    chat.press("Bo", chat("Bo", "dispute 1 point was missed").private, "Dispute 2", "private")
    assert [(state.match.match, state.disputes[0].reason) for state in club.open_results()] == [
        (2, "1 point was missed")
    ]


def test_the_advice_after_a_dispute_gives_a_version_that_its_players_can_read(club, chat):
    chat("Ann", "beat Bo 11-0")
    assert "add: same 1" in chat("Bo", "dispute").private.text
    post = chat("Bo", "lost to Ann 9-11 same 1").public
    assert ("11-9" in post.text, statuses(club)) == (False, ["disputed"])
    assert "Their version: Ann beat Bo 11-9" in chat.press("Ann", post, "Details").private.text
    assert chat.press("Di", post, "Details").private.text.startswith("Only the players")


def test_a_former_name_finds_nobody_and_is_not_given_away(club, chat):
    club.rename_player("Bo", "Roberta")
    assert "Roberta" not in chat.private("Ann", "beat Bo")
    assert chat("Ann", "beat <@Bo>").public.text.startswith("Match 1: Ann beat Roberta.")


def test_only_the_right_people_can_use_the_buttons(club, chat):
    post = chat("Ann", "beat Bo 11-7").public
    assert post.notify == ["Bo"]
    wrong = [
        ("Di", "Confirm"),
        ("Di", "Dispute"),
        ("Ann", "Confirm"),
        ("Bo", "Withdraw"),
        ("Zed", "Confirm"),
    ]
    for name, label in wrong:
        answer = chat.press(name, post, label)
        assert (answer.public, answer.update, statuses(club)) == (None, None, ["waiting"])
    answer = chat.press("Bo", post, "Confirm")
    assert (answer.public, answer.update.buttons, statuses(club)) == (None, [], ["counted"])
    late = chat.press("Ann", post, "Withdraw")
    assert ("already counts" in late.private.text, late.update.buttons) == (True, [])


def test_a_button_under_an_older_version_confirms_nothing(club, chat):
    post = chat("Ann", "beat Bo 11-7").public
    assert chat("Ann", "beat Bo 11-2 corrects 1").public.text.startswith("Corrected match 1")
    answer = chat.press("Bo", post, "Confirm")
    assert ("has changed" in answer.private.text, statuses(club)) == (True, ["waiting"])
    assert "11-2" in answer.update.text
    chat.press("Bo", answer.update, "Confirm")
    assert statuses(club) == ["counted"]


def test_the_channel_hears_of_a_dispute_but_not_its_reason(club, chat):
    post = chat("Ann", "beat Bo 11-7").public
    pressed = chat.press("Bo", post, "Dispute")
    assert (pressed.public.text, pressed.public.notify) == (
        "Bo disputes match 1 (Ann v Bo).",
        ["Ann", "Boss"],
    )
    assert chat("Bo", "dispute 1 she cheated").public is None
    assert club.result_state(1).disputes[0].reason == "she cheated"
    assert "cheated" not in chat.press("Ann", post, "Withdraw").update.text


def test_a_typed_answer_takes_the_only_result_and_asks_among_several(club, chat):
    assert chat.private("Bo", "confirm") == "No waiting result is yours to confirm."
    chat("Ann", "beat Bo")
    signed_in(club, "Di").report_result(["Di", "Bo"], {})
    question = chat("Bo", "confirm").private
    assert chat.press("Bo", question, "Confirm 2", "private").public.text.startswith(
        "Bo confirms match 2 (Di v Bo)."
    )
    assert chat.private("Bo", "confirm Di").startswith("Do you mean this?")
    assert statuses(club) == ["waiting", "counted"]
    chat("Ann", "withdraw")
    assert statuses(club) == ["void", "counted"]


def test_a_redelivered_confirm_does_not_take_the_next_result(club, chat):
    chat("Ann", "beat Bo")
    chat("Bo", "confirm", event_id="one")
    chat("Di", "beat Bo")
    assert chat("Bo", "confirm", event_id="one").public is None
    assert statuses(club) == ["counted", "waiting"]


def test_a_match_that_both_enter_counts_once_and_is_posted_once(club, chat):
    chat("Ann", "beat Bo 11-7")
    second = chat("Bo", "lost to Ann 7-11")
    assert second.public.text == "Bo confirms match 1 (Ann v Bo).\nAnn 1516 (+16) · Bo 1484 (-16)"
    assert statuses(club) == ["counted"]
    chat.press("Bo", second.private, "It was another match", "private")
    assert (statuses(club), faults(club)) == (["waiting", "counted"], [])


def test_another_account_of_a_match_can_dispute_it(club, chat):
    chat("Ann", "beat Bo 11-7")
    question = chat("Bo", "beat Ann 11-7").private
    chat.press("Bo", question, "It is match 1: dispute it", "private")
    assert (statuses(club), club.result_state(1).disputes[0].can_be_taken) == (["disputed"], True)


def test_the_limits_are_a_phones_and_an_organisers_entry_counts_at_once(club, chat):
    posts = [chat("Ann", "beat Bo again").public for _ in range(11)]
    assert ("waits for the organiser" in posts[-1].text, posts[-1].notify) == (True, ["Bo", "Boss"])
    assert chat("Boss", "beat Di").public.buttons == ()


def test_it_asks_for_the_venue_and_the_fixture(club, chat):
    club.set_rules(home_advantage=50)
    venue = chat("Ann", "lost to Bo yesterday").private
    assert (
        "played on 2026-06-14" in chat.press("Ann", venue, "I played away", "private").public.text
    )
    assert [row.player for row in club.match(1).players if row.home] == ["Bo"]
    for name in ("Monday Cup", "Home"):
        club.add_competition(name, "Ann", "Di", kind="round-robin")
    question = chat("Ann", "beat Di neutral").private
    chat("Ann", question.buttons[1].command, button_in="private")
    chat("Ann", 'beat Di 3-1 in "Monday Cup" at home')
    assert [row.competition for row in club.matches()][1:] == ["Home", "Monday Cup"]


def test_a_notification_channel_in_the_same_service_is_not_told_again(club, chat):
    club.add_channel("slack://T0INVENTED/B0INVENTED/invented")
    club.add_channel("json://127.0.0.1:9")
    chat("Ann", "lost to Bo")
    club.record("Di", "Ann")
    queued = sql(club, "SELECT channel_id, body FROM outbox ORDER BY id")
    assert [channel for channel, body in queued if "beat Ann" in body] == [2, 1, 2]


NAMES = ["Al", "Bo Lee", "Lee", "with", "Home", "11", "O’Neil, Jo", "A+B", "and", "Di White"]


@given(
    st.permutations(NAMES),
    st.integers(0, 3),
    st.fixed_dictionaries(
        {},
        optional={
            "score": st.sampled_from(["11-7", "6-3 2-1 ret", "w/o"]),
            "on": st.sampled_from(["monday", "2026-03-01 19:30"]),
            "in": st.sampled_from(["Monday Cup", "Home", "Boxes"]),
            "venue": st.sampled_from(["home", "away", "neutral"]),
            "again": st.just(""),
            "same": st.just("12"),
        },
    ),
)
def test_a_buttons_text_is_read_as_it_was_meant_and_in_no_other_way(names, partners, clauses):
    phrase = Phrase(tuple(names[: partners + 1]), tuple(names[5 : 5 + partners]), clauses)

    def find(typed):
        return next((name for name in NAMES if typed in (name, f'"{name}"')), None)

    readings = Reader(phrase.text(), find, RESULT_CLAUSES).readings()
    assert [own for own in readings if own.has_even_sides] == [phrase]


WORDS = [
    "Ann",
    "Bo",
    "Cy",
    "Lee",
    "<@Di>",
    "<@",
    "with",
    "in",
    "on",
    "same",
    "at home",
    "1",
    "11-7",
]
WORDS += ["9" * 20, *',"#\x00\ud800½@']


def test_no_text_breaks_a_command(ready):
    chat = Chat(ready("ladder.db", set_up_office))

    @settings(max_examples=250)
    @given(
        st.sampled_from(["Ann", "Zed"]),
        st.sampled_from(COMMANDS),
        st.lists(st.sampled_from(WORDS), max_size=5),
    )
    def check(name, command, words):
        assert command.verb == "unlink" or any(chat(name, " ".join([command.verb, *words])))

    check()
