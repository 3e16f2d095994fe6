"""What each service is given. HTTP calls are replaced, so no service is contacted."""

import re

import pytest

from ladder.club.notifications.services import Service, deliver, describe_service
from tests.observing import sql
from tests.refusals import refused

NAMES = "@everyone @here <!channel> <@U123> <at>x</at> <b>x</b> [a](b) **bold**"
LINK = "https://ladder.example/matches/1"
DISCORD = f"discord://{'1' * 24}/{'t' * 64}"


@pytest.mark.parametrize(
    ("url", "shows"),
    [
        ("slack://T1/B2/C3", "'mrkdwn': False"),
        (DISCORD, r" \\*\\*bold\\*\\*"),
        (f"{DISCORD}?format=markdown", r" \\*\\*bold\\*\\*"),
        ("workflows://teams.invalid/abc/def", r" \\*\\*bold\\*\\*"),
        ("tgram://123456789:abcdefg_hijk/55", r"&lt;\u200bb&gt;x"),
        ("ntfy://ntfy.invalid/topic", f"**bold**\\n{LINK}"),
        ("json://hook.invalid/path", f"**bold**\\n{LINK}"),
    ],
)
def test_a_name_pings_nobody_and_stays_text(service, url, shows):
    if "slack" in url:
        service.answer = lambda payload: (200, "ok")
    assert deliver(url, "@everyone", NAMES, LINK) is None
    [payload] = map(str, service.taken)
    assert re.findall(r"@\w|<[!@]|<at>|<b>x|\]\(|mention", payload) == []
    assert shows in payload


def test_mail_arrives_as_text(inbox):
    url = inbox.url("to=ann@example.org")
    assert deliver(url, "Riverside", NAMES, LINK) is None
    [(_, mail)] = inbox.mails
    assert (mail["To"], mail["Subject"]) == ("ann@example.org", "Riverside")
    assert mail.get_content_type() == "text/plain"
    assert mail.get_content().replace("\u200b", "").splitlines() == [NAMES, LINK]
    assert describe_service(url) == Service("E-Mail", "a...@example.org", is_mail=True)


@pytest.mark.parametrize(
    ("url", "service"),
    [
        ("slack://T1/B2/C3", Service("Slack", None, is_mail=False)),
        ("ntfy://s3cret", Service("ntfy", None, is_mail=False)),
        ("jsons://s3cret.hooks.example/s3cret", Service("JSON", "hooks.example", is_mail=False)),
    ],
)
def test_a_hint_holds_no_secret(url, service):
    assert describe_service(url) == service


@pytest.mark.parametrize("rest", ["", "/", "?detect=yes", "?detect=no", "?topic=5", "/!"])
def test_a_telegram_url_without_a_chat_id_is_refused(empty, service, rest):
    with refused("bad_address", "url", naming="tgram://TOKEN/CHAT_ID"):
        empty.add_channel(f"tgram://123456789:abcdefg_hijk{rest}")
    assert empty.channels() == []


def test_a_stored_telegram_url_without_a_chat_id_sends_nothing(empty, service):
    empty.add_channel("tgram://123456789:abcdefg_hijk/55")
    sql(empty, "UPDATE channels SET url = 'tgram://123456789:abcdefg_hijk'")
    empty.record("A", "B", add=True)
    [sent], [tried] = empty.send_messages(), empty.try_channels()
    assert service.requests == []
    assert "needs a chat id" in sent.failure
    assert tried.failure == sent.failure


@pytest.mark.parametrize(
    "url",
    [
        "mailto://mail.test?from=club@example.org&to=ann@example.org&cc=bob",
        # Apprise takes this host for a topic, drops it, and posts to the public ntfy.sh.
        "ntfy://ntfy.club.test?to=news",
    ],
)
def test_a_url_with_a_recipient_that_would_be_dropped_is_refused(url):
    with refused("bad_address", "url", saying="recipient"):
        describe_service(url)


def test_teams_gets_a_blank_line_between_lines(service):
    assert deliver("workflows://teams.invalid/abc/def", "Riverside", "One\nTwo", "link") is None
    [payload] = service.taken
    assert payload["attachments"][0]["content"]["body"][-1]["text"] == "One\n\nTwo\n\nlink"


def test_ntfy_fails_with_its_own_code(service):
    service.answer = lambda payload: (403, {"code": 40301, "http": 403, "error": "forbidden"})
    failure = deliver("ntfy://ntfy.invalid/topic", "Riverside", "News", None)
    assert failure == "The service answered HTTP 403 (code 40301)"


@pytest.mark.parametrize("slip", ["nonsense", "bob@", "bob.example.org", "bob@@x", "bob@x"])
def test_a_mistyped_address_among_good_ones_is_refused(slip):
    url = "mailto://127.0.0.1?from=club@example.org&to=ann%2Bclub@example.org,cy@example.org"
    assert describe_service(url).name == "E-Mail"
    with refused("bad_address", "url", saying="recipient"):
        describe_service(f"{url},{slip}")
