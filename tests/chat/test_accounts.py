"""Who is who in a chat, and what ends a connection."""

import re
from pathlib import Path

import pytest

from ladder import Club, NotAllowedError
from ladder.web.app import create_app
from tests.chat.conftest import CHANNEL, TOKENS, Chat, account_of, set_up_office
from tests.observing import signed_in, sql
from tests.refusals import refused
from tests.web.browsing import Browser


def who(club, name):
    visitor = club.chat_visitor(account_of(name))
    return visitor and (visitor.name, visitor.organiser)


def test_a_newcomer_waits_for_an_organiser(club, chat):
    assert "not connected" in chat.private("Eve", "beat Bo")
    assert chat("Eve", "join").private.buttons[0].command == "join a.handle"
    post = chat("Eve", "join Eve Fox").public
    assert (post.asker, post.notify) == ("Eve", ["Boss"])
    assert chat.private("Eve", "join Eve Fox").startswith("You have asked already")
    for name in ("Eve", "Ann"):
        assert chat.press(name, post, "Let them in").update is None
    assert who(club, "Eve") is None
    assert chat.press("Boss", post, "Let them in").public.notify == ["Eve"]
    assert who(club, "Eve") == ("Eve Fox", False)
    assert chat.press("Boss", post, "Turn down").update.text == "Request 1 no longer waits."
    club.undo(club.audit()[-1].id)
    assert who(club, "Eve") is None


def test_a_name_connects_nobody_without_the_organisers_word(club, chat):
    club.add_players("Fay", "Gus")
    club.issue_links("Gus", organiser=True)
    question = chat("Eve", "join fay").private
    first = chat.press("Eve", question, "That is me", "private").public
    assert first.text.startswith("says that they are Fay.")
    chat("Eve", "link Gus")
    chat.press("Boss", first, "Connect them")
    assert (who(club, "Eve"), [row.name for row in club.newcomers()]) == (None, ["Gus"])
    assert "turned down" in chat.private("Boss", "reject")
    for name in ("Eve", "Zed"):
        chat(name, "link Gus")
    first, second = club.newcomers()
    club.admit_newcomer(first.newcomer)
    with refused("in_use"):
        club.admit_newcomer(second.newcomer)
    assert (who(club, "Eve"), who(club, "Zed")) == (("Gus", False), None)


def test_nobody_takes_the_place_of_a_connected_account(club, chat):
    for text in ("link Boss", f"link {club.chat_code('Boss').code}"):
        assert chat.private("Eve", text).startswith("Another account is connected to Boss")
    chat("Ann", f"link {club.chat_code('Ann', organiser=True).code}")
    assert [who(club, name) for name in ("Boss", "Eve", "Ann")] == [
        ("Boss", True),
        None,
        ("Ann", True),
    ]


@pytest.mark.parametrize("typed", ["join {}", "link `{}`.", "join /ladder link {}"])
def test_a_code_is_never_posted_as_a_name(club, chat, typed):
    club.add_players("Eve")
    assert chat.private("Eve", typed.format(club.chat_code("Eve").code)).startswith("Connected")


def test_a_code_makes_nobody_an_organiser_until_it_is_used(club, chat):
    club.add_players("Eve")
    club.chat_code("Eve", organiser=True)
    assert not club.issue_links("Eve").rows[0].organiser
    chat("Eve", f"link {club.chat_code('Eve').code}")
    assert who(club, "Eve") == ("Eve", False)


def test_a_code_works_once_for_ten_minutes(club, chat, clock):
    chat("Ann", "unlink")
    replaced, code = (signed_in(club, "Ann").chat_code().code for _ in range(2))
    late = club.chat_code("Bo").code
    assert "does not work" in chat.private("Eve", f"link {replaced}")
    assert club.visitor(code) is club.visitor(code.replace("-", "")) is None
    assert chat.private("Eve", f"link {code}").startswith("Connected Ann in Slack.")
    assert "does not work" in chat.private("Zed", f"link {code}")
    clock.advance(minutes=10)
    assert "does not work" in chat.private("Zed", f"link {late}")
    assert [who(club, name) for name in ("Eve", "Ann", "Zed")] == [("Ann", False), None, None]
    chat("Eve", "unlink")
    assert who(club, "Eve") is None


def test_a_players_code_gives_no_more_than_they_have(club, chat):
    ann = signed_in(club, "Ann")
    with pytest.raises(NotAllowedError):
        ann.chat_code("Boss")
    chat("Ann", f"link {ann.chat_code(organiser=True).code}")
    assert who(club, "Ann") == ("Ann", False)


def test_an_organiser_who_does_not_play_can_admit_but_has_no_results(club, chat):
    club.add_organiser("Sec")
    chat("Sec", f"link {club.chat_code('Sec').code}")
    chat("Eve", "join Eve")
    chat("Sec", "admit")
    assert (who(club, "Eve"), chat.private("Sec", "beat Eve")) == (
        ("Eve", False),
        "This is for a member who plays.",
    )


def test_the_same_id_in_another_workspace_is_someone_else(club):
    assert club.chat_visitor(account_of("Ann")._replace(workspace="T0RIVALS")) is None


@pytest.mark.parametrize(
    "end",
    [
        lambda club: club.revoke_links("Ann"),
        lambda club: club.revoke_links(),
        lambda club: club.retire_player("Ann"),
        lambda club: (club.retire_player("Ann"), club.undo()),
        lambda club: club.merge_players("Ann", "Bo"),
        lambda club: club.forget_player("Ann", yes=True),
    ],
    ids=["revoke", "revoke all", "retire", "retire and undo", "merge", "forget"],
)
def test_what_signs_someone_out_ends_their_connection_and_their_code(club, chat, end):
    code = club.chat_code("Ann").code
    end(club)
    chat("Eve", f"link {code}")
    assert (who(club, "Ann"), who(club, "Eve")) == (None, None)
    accounts = sql(club, "SELECT chat_account FROM links WHERE chat_account IS NOT NULL")
    assert not any(account.endswith("Ann") for (account,) in accounts)


def test_a_new_link_ends_only_a_connection_that_the_old_one_made(club, chat):
    assert "no longer works" not in str(club.issue_links("Bo").receipt.notices)
    chat("Ann", f"link {signed_in(club, 'Ann').chat_code().code}")
    assert "chat account" in club.issue_links("Ann").receipt.notices[-2]
    club.issue_links("Bo")
    club.issue_links("Boss", organiser=False)
    assert [who(club, name) for name in ("Ann", "Bo", "Boss")] == [
        None,
        ("Bo", False),
        ("Boss", False),
    ]


def test_an_organiser_in_chat_alone_does_not_keep_the_pages_open(club):
    ann = club.for_visitor(club.visitor(club.issue_links("Ann", organiser=True).rows[0].token))
    with refused("last_organiser"):
        ann.retire_player("Ann")


def test_many_browsers_do_not_push_the_chat_account_out(club, clock):
    token = club.issue_links("Ann").rows[0].token
    clock.advance(days=1)
    for _ in range(21):
        club.sign_in(token, "A phone")
    assert who(club, "Ann") == ("Ann", False)


def test_a_stranger_to_a_private_club_is_told_no_name(club, chat):
    club.record("Cy Lee", "Bo")
    assert "Cy Lee" in chat.private("Eve", "table")
    club.set_league(readers="members")
    for text in ("table", "teams Cy Bo", "link Cy", "vs Cy", "confirm 1", "admit", "help"):
        assert "Lee" not in chat.private("Eve", text)
    club.retire_player("Di")
    club.rename_player("Bo", "Roberta")
    assert chat.private("Eve", "link Di") == 'No player "Di".'
    assert chat("Eve", "join Bo").public


def test_a_copy_of_the_club_does_not_connect(ready, run):
    set_up_office(club := ready("ladder.db"))
    club.backup("copy.db")
    copy = Club("copy.db")
    assert (copy.has_bot(), copy.bot_logins(), len(club.bot_logins())) == (False, [], 1)
    assert "copied or moved" in run("chat run --db copy.db", 1).stderr
    copy.add_slack_bot(CHANNEL, *TOKENS)
    assert (copy.bot_logins(), who(copy, "Ann")) == (club.bot_logins(), ("Ann", False))


def test_removing_the_bot_leaves_no_token_in_the_file(ready):
    club = ready("ladder.db", set_up_office)
    Chat(club)("Eve", "join Eve")
    assert "tokens of its bots" in club.backup("copy.db").notices[0]
    assert club.remove_bot("slack").notices == ["That disconnects 5 accounts."]
    assert (club.bots(), club.newcomers(), club.link_holders()) == ([], [], [])
    assert b"invented-for-tests" not in Path("ladder.db").read_bytes()


def test_a_restore_keeps_todays_bots_and_connections(ready):
    set_up_office(club := ready("old.db"))
    club.backup("copy.db")
    club.revoke_links("Bo")
    club.add_league("darts")
    club.in_league("darts").add_bot_channel("C0DARTS")
    club.database._kept.close()
    assert "no league darts" in str(Club.restore("copy.db", db="old.db").notices)
    club = Club("old.db")
    assert ([row.channel for row in club.bots()], club.has_bot()) == ([CHANNEL], True)
    assert (who(club, "Ann"), who(club, "Bo")) == (("Ann", False), None)
    assert "bots were left out" in str(Club.restore("copy.db", db="new.db", address="none").notices)
    assert Club("new.db").bots() == Club("new.db").link_holders() == []


def test_the_pages_set_up_a_bot_give_a_code_and_show_a_refused_token(ready):
    club = ready("ladder.db")
    club.add_players("Ann", "Boss")
    boss = Browser(create_app(club))
    boss.open_link(club.issue_links("Boss", organiser=True).rows[0].link)
    page = boss.open("/organise").follow("Slack and Discord")
    assert "socket_mode_enabled" in page.text
    typed = {"channel": CHANNEL, "bot_token": TOKENS[1], "app_token": TOKENS[1]}
    form = page.follow("Give Slack's tokens").press("Save", **typed)
    assert "starts with xoxb-" in form.text
    page = form.press("Save", **typed | {"bot_token": TOKENS[0]})
    assert "It has not connected yet." in page.text
    assert "invented-for-tests" not in form.text + page.text

    club.note_bot_connected(*club.bot_logins(), "T0OFFICE")
    code = re.search(r"/ladder (link [\d-]+)", boss.open("/me").press("Get a code").text)[1]
    chat = Chat(club)
    assert chat.private("Boss", code).startswith("Connected Boss in Slack, as an organiser.")
    chat("Ann", "link Ann")
    assert "Connected Ann in Slack." in boss.open("/organise").press("Connect them").text

    club.note_bot_failure(*club.bot_logins(), "Slack refuses its bot token.", tell=True)
    assert "Slack refuses" in boss.open("/organise").follow("See why").text
    with pytest.raises(NotAllowedError):
        club.for_visitor(club.chat_visitor(account_of("Boss"))).bot_logins()
