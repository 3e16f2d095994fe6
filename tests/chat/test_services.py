"""The real client libraries, against stand-ins for Slack and Discord."""

import json
import logging
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import pytest

from ladder import ChatAccount, Club
from ladder.chat import running
from ladder.chat.services import slack_bot, slack_manifest
from ladder.web.hosting import jobs, many_clubs
from ladder.web.hosting.club_server import ClubServer
from ladder.web.server.settings import NO_BACKUPS, Settings
from tests.chat.stand_ins.discord import Discord
from tests.chat.stand_ins.service import until
from tests.chat.stand_ins.slack import Slack
from tests.observing import statuses, summaries

ANN, BO, CY, BOSS, STRANGER = (f"50000000000000000{digit}" for digit in range(5))
ROOT = Path(__file__).parents[2]


@pytest.fixture(params=[Slack, Discord])
def service(request, monkeypatch):
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for module in (running, jobs, many_clubs):
        monkeypatch.setattr(module, "_POLL_SECONDS", 0.05)
    monkeypatch.setattr(running, "_FIRST_PAUSE_SECONDS", 0.05)
    with request.param().running() as service:
        service.use(service.address, monkeypatch.setattr)
        yield service


def only(kind):
    return pytest.mark.parametrize("service", [kind], indirect=True)


def set_up(service, club):
    club.add_players("Ann", "Bo", "Cy", "Boss")
    service.add_to(club)
    for name, user in zip(("Ann", "Bo", "Cy", "Boss"), (ANN, BO, CY, BOSS), strict=True):
        account = ChatAccount(service.NAME, service.WORKSPACE, user)
        club.connect_chat(account, club.chat_code(name, organiser=name == "Boss").code)
    return club


@pytest.fixture
def club(service, ready):
    return set_up(service, ready("ladder.db"))


def bots_of(club):
    return jobs.in_background(partial(running.run_bots, club))


def failure(club):
    return club.bots()[0].failure


def test_from_a_newcomer_to_a_result_that_counts(service, club):
    with bots_of(club):
        request = service.say(STRANGER, "join Di Fox").public
        assert request.text.startswith(f"<@{STRANGER}> asks to join as Di Fox.")
        assert BOSS in request.notified
        assert service.press(ANN, request, "Let them in").private.text.startswith("Only the org")
        service.press(BOSS, request, "Let them in")
        until(lambda: len(service.in_channel()) == 2)
        assert request.buttons == {}

        result = service.say(STRANGER, f"beat <@{BO}> 7-11").public
        assert result.text.startswith("Match 1: Di Fox beat Bo 11-7. It waits for an opponent")
        assert result.notified == [BO]
        for wrong in (CY, STRANGER):
            assert service.press(wrong, result, "Confirm").private.text.startswith("Only ")
        assert (statuses(club), len(result.buttons)) == (["waiting"], 3)
        assert service.press(BO, result, "Confirm").public is result
        assert result.text.endswith("It counts.\nDi Fox 1516 (+16) · Bo 1484 (-16)")
        assert service.say(BO, "table").private.text.endswith("2  Bo (you)  1484")
    assert (statuses(club), result.buttons, len(service.in_channel())) == (["counted"], {}, 3)
    assert club.audit()[-1].actor == f"Bo ({service.NAME.title()})"


def test_a_redelivery_and_a_second_tap_count_once(service, club):
    with bots_of(club):
        sent = service.say(ANN, "lost to Bo 7-11")
        service.deliver(sent)
        assert sent.public.text.startswith("Match 1: Bo beat Ann 11-7.")
        question = service.say(BO, "beat Ann 11-9").private
        offered = dict(question.buttons)
        assert service.press(BO, question, "Another match").public.text.startswith("Match 2")
        question.buttons = offered
        assert service.press(BO, question, "Another match").private.text.startswith("That was done")
    until(lambda: not service.sockets)
    with bots_of(club):
        sent.is_acknowledged = False  # As if the service had missed that.
        sent.answers.clear()
        assert service.deliver(sent).private.text.startswith("That was done already.")
    assert summaries(club) == ["Bo beat Ann 11-7", "Bo beat Ann 11-9"]
    assert len(service.in_channel()) == 2


def test_it_connects_again_by_itself(service, club):
    with bots_of(club):
        for connection in (2, 3):
            service.drop()
            until(lambda: service.connections == connection)  # noqa: B023
            assert service.say(ANN, "lost to Bo again").public
    assert (len(summaries(club)), failure(club)) == (2, None)


@only(Slack)
def test_it_moves_to_a_new_connection_when_slack_asks(service, club):
    with bots_of(club):
        until(lambda: service.sockets)
        service.ask_to_reconnect()
        until(lambda: (service.connections, len(service.sockets)) == (2, 1))
        assert service.say(ANN, "lost to Bo").public
    assert service.connections == 2


def test_an_answer_that_meets_a_429_is_sent_once(service, club):
    service.answers_to_limit = 1
    with bots_of(club):
        assert service.say(ANN, "lost to Bo").public
    assert (service.limited, len(service.in_channel()), len(summaries(club))) == (1, 1, 1)


def test_another_workspace_or_channel_learns_and_does_nothing(service, club):
    with bots_of(club):
        for place in ({"workspace": service.OTHER_WORKSPACE}, {"channel": service.OTHER_CHANNEL}):
            for text in ("lost to Bo", "table", "join Eve"):
                refusal = service.say(ANN, text, **place).private.text
                assert refusal == "This bot has not been set up for this channel."
    assert (summaries(club), club.newcomers(), service.in_channel()) == ([], [], [])


def test_it_acknowledges_while_the_club_is_locked_and_answers_after(service, club):
    with bots_of(Club("ladder.db", wait=0.05)), closing(sqlite3.connect("ladder.db")) as other:
        until(lambda: service.sockets)
        other.execute("BEGIN EXCLUSIVE")
        service.drop()
        events = [service.say(ANN, f"lost to Bo 11-{points} again") for points in range(10)]
        until(lambda: all(sent.is_acknowledged for sent in events))
        time.sleep(0.3)
        assert service.messages == []
        other.rollback()
        assert all(sent.public for sent in events)
    assert sorted(summaries(club)) == sorted(f"Bo beat Ann 11-{points}" for points in range(10))


def test_a_name_stays_text_and_every_message_fits(service, club):
    odd = ["@everyone", "<!channel>", f"<@{CY}> *x*", "[a](http://b.test) &amp;"]
    long = [f"{letter}{'_' * 99}" for letter in "ABCDEFGHIJKL"]
    club.add_players(*odd, *long)
    with bots_of(club):
        for name in odd:
            post = service.say(ANN, f"lost to {name}").public
            assert (post.text.splitlines()[0].endswith(f"{name} beat Ann."), post.notified) == (
                True,
                [],
            )
        assert service.NAME == "slack" or "\\[a]\u200b(http" in post.raw["content"]
        for name in long:
            club.record(name, "Bo")
        assert service.say(ANN, "table").private.text.count("\n") >= 9
        question = service.say(BO, f"lost to {long[0]} 1-3 yesterday").private
        assert "Another match" in question.buttons or "Another match: type /ladder" in question.text


def test_the_organiser_sees_a_revoked_token_and_new_ones_mend_it(
    service, club, monkeypatch, caplog
):
    monkeypatch.setattr(slack_bot, "_CHECK_SECONDS", 0.05)
    club.add_channel("json://127.0.0.1:9", organiser=True)
    old = service.TOKENS
    with bots_of(club), caplog.at_level(logging.INFO):
        until(lambda: club.bots()[0].connected_at)
        assert club.bots()[0].state.startswith("Last connected on 2026-06-15")
        service.is_revoked = True
        if service.NAME == "discord":
            service.drop()
        assert re.match(r"\w+ refuses its (bot )?token", until(lambda: failure(club)))
        assert club.channels()[0].waiting == 1
        service.is_revoked, service.TOKENS = False, tuple(f"{token}-new" for token in old)
        until(lambda: not service.sockets)
        service.add_to(club)
        assert service.say(ANN, "me").private.text.startswith("Ann: 1500")
        assert failure(club) is None
        club.remove_bot(service.NAME)
        until(lambda: not service.sockets)
    assert "bot does not work" in caplog.text
    assert not any(token in caplog.text for token in old)


def test_a_service_that_is_down_is_tried_until_it_is_back(service, club, monkeypatch):
    service.use("127.0.0.1:9", monkeypatch.setattr)
    with bots_of(club):
        assert until(lambda: failure(club)).endswith("cannot be reached.")
        service.use(service.address, monkeypatch.setattr)
        assert service.say(ANN, "me").private
        assert failure(club) is None


@only(Discord)
@pytest.mark.parametrize(("pause", "time_limit"), [(0, 60), (60, 0.3)])
def test_a_gateway_that_cannot_be_reached_is_shown(service, club, monkeypatch, pause, time_limit):
    from discord.gateway import DiscordWebSocket

    monkeypatch.setattr("discord.backoff.ExponentialBackoff.delay", lambda _: pause)
    monkeypatch.setattr("ladder.chat.services.discord_bot._OFFLINE_SECONDS", time_limit)
    monkeypatch.setattr(
        DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY / "no"
    )
    with bots_of(club):
        assert until(lambda: failure(club)) == "Discord cannot be reached."
    assert club.bots()[0].connected_at is None


def test_stopping_answers_every_command_that_waits_for_a_locked_club(service, club):
    with closing(sqlite3.connect("ladder.db")) as other:
        with bots_of(Club("ladder.db", wait=0.05)):
            until(lambda: club.bots()[0].connected_at)
            other.execute("BEGIN IMMEDIATE")
            events = [service.say(ANN, "lost to Bo again") for _ in range(3)]
            until(lambda: all(sent.is_acknowledged for sent in events))
        assert all("Try again soon" in sent.private.text for sent in events)


@only(Discord)
def test_discord_gets_no_intents_and_the_organiser_gets_the_link_that_adds_it(service, club):
    service.is_in_server = False
    with bots_of(club):
        link = until(lambda: failure(club)).split()[-1]
        assert "scope=applications.commands&" in link
        assert "permissions" not in link
        service.is_in_server = True
        until(lambda: service.sockets)
    assert (service.intents, [own["name"] for own in service.commands]) == (0, ["ladder"])


def test_slacks_manifest_asks_only_for_commands(run):
    manifest = json.loads(run("chat manifest").stdout)
    assert manifest == json.loads(slack_manifest())
    assert manifest["oauth_config"] == {"scopes": {"bot": ["commands"]}}
    assert "event_subscriptions" not in manifest["settings"]


@contextmanager
def started(service, *arguments):
    line = [sys.executable, "-m", "tests.chat.stand_ins", service.NAME, service.address, *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*line, "--db", Path("ladder.db").absolute()], cwd=ROOT, **options
    ) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.terminate()
            logged = process.communicate()[1]
    assert (process.returncode, "Traceback" in logged) == (0, False), logged


@only(Slack)
def test_one_connection_among_many_workers_and_another_takes_over(service, club):
    settings = Settings("ladder.db", backups=NO_BACKUPS)
    with ExitStack() as workers:
        with started(service, "chat", "run"):
            until(lambda: service.sockets)
            for _ in range(3):
                workers.enter_context(
                    jobs.in_background(partial(jobs.keep_up, ClubServer(settings)))
                )
            assert service.say(ANN, "lost to Bo").public
            time.sleep(0.3)
            assert service.connections == 1
        until(lambda: service.connections == 2)
        assert service.say(ANN, "lost to Cy").public
        # The workers stop one by one, so after this block another may have taken over again.
        assert (service.connections, len(summaries(club))) == (2, 2)


@only(Discord)
def test_serve_runs_the_bot(service, club):
    with started(service, "serve", "--port", "0", "--no-backups"):
        assert service.say(ANN, "lost to Bo").public


@only(Slack)
def test_a_host_runs_a_clubs_bot_from_when_it_is_added_until_the_club_goes(service, ready):
    Path("clubs").mkdir()
    club = ready("clubs/office.db")
    host = many_clubs.Host(Path("clubs"), Settings("clubs", backups=NO_BACKUPS, is_hosted=True))
    with jobs.in_background(host.keep_up):
        set_up(service, club)
        assert service.say(ANN, "lost to Bo").public
        Path("clubs/office.db").rename("gone.db")
        until(lambda: not service.sockets)
