"""A phone that is in use stays signed in, and its requests get through a proxy."""

import pytest

from ladder.web import app as web

CADDYS_KEEPALIVE_SECONDS = 120


def test_each_page_renews_the_sign_in_cookie(phone):
    player = phone("A")
    token = player.client.get_cookie("ladder-80").value
    cookie, *attributes = player.get("/").headers["Set-Cookie"].split("; ")
    assert cookie == f"ladder-80={token}"
    assert {f"Max-Age={400 * 24 * 3600}", "HttpOnly", "SameSite=Lax"} <= set(attributes)


def test_nothing_else_sets_it(club, phone):
    player = phone("A")
    for answer in (phone().get("/"), player.get("/embed"), player.api_get("/standings")):
        assert (answer.status_code, answer.headers.get("Set-Cookie")) == (200, None)
    club.revoke_links("A")
    assert "Set-Cookie" not in player.get("/").headers


def test_signing_out_is_not_taken_back(phone):
    player = phone("A")
    player.post("/sign-out")
    assert "Signed in as" not in player.text("/")


@pytest.mark.parametrize(
    ("host", "address", "outlasts_caddy"),
    [
        ("127.0.0.1", None, True),
        ("0.0.0.0", "https://ladder.example.org", True),
        ("0.0.0.0", "http://192.168.1.20:8000", False),
    ],
)
def test_behind_a_proxy_the_server_is_never_the_first_to_close_a_connection(
    app, monkeypatch, host, address, outlasts_caddy
):
    class NotStartedError(Exception):
        pass

    def create_server(_app, **options):
        raise NotStartedError(options["channel_timeout"])

    monkeypatch.setattr(web, "create_server", create_server)
    with pytest.raises(NotStartedError) as stopped:
        web.serve(app, address, host, 0, print)
    assert (stopped.value.args[0] > CADDYS_KEEPALIVE_SECONDS) == outlasts_caddy
