"""The short answers, challenges, and `chat try`."""

import pytest

from tests.chat.conftest import CHANNEL, TOKENS, set_up_office
from tests.observing import order, summaries

pytestmark = pytest.mark.no_case_on_postgres


def test_a_table_has_the_top_ten_and_ones_own_line(club, chat):
    assert chat.private("Ann", "table").endswith("Nobody is in the table yet.")
    club.add_players(*(others := [f"P{number}" for number in range(12)]))
    for other in others:
        club.record(other, "Ann")
    lines = chat.private("Ann", "table").splitlines()
    assert (lines[1], lines[11:]) == ("1  P0  1516", ["13  Ann (you)  1349"])


def test_a_table_is_the_front_pages_or_the_one_named_and_shows_ones_own_box(club, chat):
    club.add_competition(
        "Boxes", "Ann", "Bo", "Cy Lee", "Di", kind="boxes", group_size=2, order="given"
    )
    club.record("Di", "Cy Lee", score="3-1")
    club.set_league(front_page="Boxes")
    assert chat.private("Di", "table").splitlines()[0] == "Boxes, Box 2"
    assert chat.private("Di", "table boxes").splitlines()[1].startswith("1  Di (you)  ")
    assert chat.private("Di", "table ratings").splitlines()[1] == "1  Di (you)  1516"
    assert chat.private("Ann", "fixtures").startswith("Fixture 1: Ann v Bo, Boxes, Box 1")
    assert chat.private("Di", "fixtures") == "You have nothing to play at present."


def test_me_vs_odds_and_teams(club, chat):
    club.record("Ann", "Bo", score="11-7", note="a private note")
    chat("Di", "beat Ann")
    assert chat.private("Ann", "me").splitlines() == [
        "Ann: 1516 (provisional), 1st",
        "Won 1, lost 0. Form: W.",
        "You have 1 result to answer. Type /ladder confirm",
    ]
    assert (
        chat.private("Bo", "vs <@Ann>") == "Bo v Ann\nWon 0, lost 1.\n2026-06-15  Ann beat Bo 11-7"
    )
    assert chat.private("Ann", "vs Di") == "Ann v Di\nYou have not met yet."
    assert chat.private("Bo", "odds Ann").splitlines()[1:] == [
        "Your chance: 45%.",
        "At stake: +17 for a win, and -15 for a loss.",
    ]
    teams = chat("Bo", "teams <@Ann> Bo Cy Lee, Di").public.text
    assert teams.splitlines()[1:] == ["Ann + Bo  1500", "Cy Lee + Di  1500"]


def test_a_challenge_is_answered_by_its_defender_and_filled_by_its_result(club, chat):
    club.add_competition("Ladder", "Ann", "Bo", "Cy Lee", "Di", kind="challenge", order="given")
    post = chat("Bo", "challenge <@Ann>").public
    assert post.notify == ["Ann"]
    assert chat.press("Di", post, "Accept").private.text == "Only Ann can accept this."
    accepted = chat.press("Ann", post, "Accept")
    assert (accepted.public.notify, accepted.update.buttons) == (["Bo"], ())
    assert chat.private("Bo", "fixtures").startswith("Challenge 1: Bo v Ann in Ladder, accepted.")
    assert chat.private("Ann", "decline").startswith("Do you mean this?")
    assert chat("Ann", "lost to Bo").public.text.endswith("Bo goes from 2nd to 1st in Ladder.")
    chat("Di", "challenge Cy Lee")
    assert chat.private("Di", "decline") == "No challenge is yours to decline."
    assert "Di goes from 4th to 3rd" in chat("Cy Lee", "decline").public.text
    assert order(club) == "BoAnnDiCy Lee"


def test_each_channel_has_its_league(club, chat):
    club.add_league("darts")
    club.in_league("darts").add_bot_channel("C0DARTS")
    chat("Ann", "beat Bo", channel="C0DARTS")
    assert chat.private("Bo", "confirm") == "No waiting result is yours to confirm."
    assert "to answer" not in chat.private("Bo", "me")
    assert "Ann beat Bo, in darts." in chat.private("Bo", "lost to Ann")
    chat("Bo", "confirm", channel="C0DARTS")
    assert (summaries(club), summaries(club.in_league("darts"))) == ([], ["Ann beat Bo"])
    club.remove_bot_channel("C0DARTS")
    assert "not been set up" in chat("Ann", "table", channel="C0DARTS").private.text


def test_try_runs_a_command_as_a_player(ready, run):
    club = ready("ladder.db", set_up_office)
    tried = run(["chat", "try", "Ann", "beat @Cy Lee 7-11", "--dry-run"])
    assert tried.stdout.startswith("To the channel:\nMatch 1: Ann beat Cy Lee 11-7. It waits")
    assert summaries(club) == []
    assert "  [Confirm]  confirm 1 #" in run(["chat", "try", "Ann", "beat Bo"]).stdout
    assert "Only an opponent" in run(["chat", "try", "Ann", "confirm 1"], 1).stderr
    assert "[Cy Lee]" in run(["chat", "try", "Ann", "beat Cy"], 1).stderr
    assert "Ann 1516" in run(["chat", "try", "Bo", "confirm", "--dry-run"]).stdout
    assert (club.audit()[-1].actor, club.size().matches) == ("Ann (chat try)", 1)


def test_tokens_come_on_standard_input_and_are_never_printed(run):
    run("init")
    outputs = [
        run(f"chat add slack {CHANNEL}", stdin="\n".join(TOKENS[::-1])),
        run(f"chat add slack {CHANNEL} {TOKENS[0]}", 2),
        run(f"chat add slack {TOKENS[0]}", 1),
        run(f"chat add discord {CHANNEL}", 1, stdin=TOKENS[0]),
        run(f"chat add slack {CHANNEL}", 1, stdin=f"{TOKENS[0]}\n{TOKENS[0]}"),
        run("chat list --format json"),
        run("audit --format json"),
    ]
    assert [own.output for own in outputs if "invented" in own.output] == []
    assert run.rows("chat list")[0]["channel"] == CHANNEL
    run("chat remove slack")
    assert "There is no bot" in run("chat run", 1).stderr
