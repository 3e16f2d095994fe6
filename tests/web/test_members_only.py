"""A club that only its members can read."""

import re
from pathlib import Path

from tests.web.forms import open_page


def test_a_stranger_learns_nothing_from_any_address(app, club, phone):
    club.add_players("Secret player")
    club.add_league("Secret league")
    club.add_competition("Secret boxes", kind="boxes")
    settings = open_page(phone("Boss"), "/organise/do/set_league")
    settings.press("Save", readers="members", club_name="Secret club")
    stranger, read = phone(), 0
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
        path = re.sub("<.*?>", "1", path)
        for query in ("", "?league=x", "?name=Secre"):
            for answer in (stranger.get(path + query), stranger.post(path + query)):
                assert "Secret" not in answer.text, path
        if getattr(app.view_functions[rule.endpoint], "who", None) == "reader":
            assert stranger.get(path).status_code == (401 if "/api" in path else 403), path
            read += 1
    assert read > 20
    assert "Secret" not in stranger.text("/no-such-page")
    assert open_page(stranger, "/").follow("Sign in").status == 200
    member = phone("A")
    assert "Secret club" in member.text("/")
    assert member.api_get("/standings").status_code == 200


def test_it_is_published_only_on_purpose(club, run, phone):
    run("league set --readers members")
    assert "--public" in run("publish site", exit_code=1).stderr
    assert not Path("site").exists()
    run("publish site --public")
    assert Path("site/index.html").exists()
    run("undo")
    assert phone().get("/").status_code == 200


def test_no_frame_is_offered_that_would_only_show_a_refusal(club, phone):
    club.record("A", "B")
    club.add_competition("Cup", kind="knockout")
    club.add_competition("Rungs", kind="challenge")
    member, paths = phone("A"), ("/?by=rating", "/competition?name=Cup", "/ladder")
    assert all("Put it on a website" in member.text(path) for path in paths)
    club.set_league(readers="members")
    assert not any("Put it on a website" in member.text(path) for path in paths)
    assert "for its members, so no other website can show" in member.text("/embed/code")
