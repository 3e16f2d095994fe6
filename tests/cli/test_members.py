from pathlib import Path

from ladder import Club
from tests.mail_server import token_in


def test_a_list_is_imported_invited_and_written_to(run, inbox):
    run("init --timezone Europe/London")
    Path("list.csv").write_text(
        "Name,E-mail,Mobile,Box\nAnn,ann@example.org,07700 900001,1\nBo,,,1"
    )
    run("player import list.csv --field Box --share opponents")
    assert "notify mail" in run("player link --all --mail", exit_code=1).stderr
    run("notify mail -", stdin=inbox.url("") + "\n")
    trial = run("player link --all --mail --address http://club.test --dry-run").output
    assert ("Ann" in trial, inbox.mails) == (True, [])
    run("player link --all --mail --address http://club.test")
    assert Club().visitor(token_in(inbox.mails[0][1].get_content())).name == "Ann"
    inbox.unknown = {"ann@example.org"}
    run("notify write Hello -", exit_code=1, stdin="Some text")
    assert "Mail for" in run("notify list").stdout
    assert run.rows("export players")[0]["Box"] == "1"
    assert "+44 7700 900001" in run("player show Ann").stdout
    run("player link Ann --mail --organiser", exit_code=2)


def test_a_poster_is_written_and_replaces_only_a_poster(run):
    run("init")
    link = run("player invite --address http://club.test").stdout.split("\n\n")[1]
    assert link in Path("ladder-poster.html").read_text("utf-8")
    run("player invite")
    Path("own.html").write_text("Mine")
    run("player invite -o own.html", exit_code=1)
    Club().ask_to_join(link.rpartition("/")[2], "Eve", "A phone")
    assert run.rows("player waiting")[0]["name"] == "Eve"
    run("player admit 1")
    assert "--yes" in run("player forget Eve", exit_code=1).stderr
    run("player forget Eve --yes")
    assert [row["player"] for row in run.rows("player list")] == ["Former member 1"]
