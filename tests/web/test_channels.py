"""The pages and the API add only channels that reach public addresses."""

import socket

import pytest

URL = "json://inside.test:{}/s3cret"


@pytest.fixture
def private_url(monkeypatch):
    """A URL at a port of the test's own. Every name resolves to loopback."""
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest: resolve("127.0.0.1", *rest))
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        yield URL.format(own.getsockname()[1])


def test_the_page_and_the_api_refuse_a_private_address(club, phone, private_url):
    boss = phone("Boss")
    in_json = boss.api("/actions/add_channel", url=private_url)
    assert (in_json.json["code"], in_json.json["field"]) == ("bad_address", "url")
    for answer in (boss.post("/organise/do/add_channel", url=private_url), in_json):
        assert answer.status_code == 400
        assert "not public" in answer.text
        assert "s3cret" not in answer.text
    assert club.channels() == []


def test_a_visitors_channel_is_shown_as_limited(phone, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: [])
    boss = phone("Boss")
    assert boss.api("/actions/add_channel", url="json://unknown.test").status_code == 200
    assert [row["public_only"] for row in boss.api_get("/channels").json] == [True]
    assert "public addresses only" in boss.text("/organise/notifications")
