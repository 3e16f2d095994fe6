"""Several workers for one club: nothing that matters is in any one of them."""

import os
import re
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from ladder import Club, LadderError
from ladder.web.hosting import jobs
from ladder.web.hosting.club_server import ClubServer
from ladder.web.hosting.worker import Worker
from ladder.web.server.settings import Settings, from_environment
from tests.benchmarks.club_night import Phone
from tests.effort import long_only
from tests.observing import faults, summaries
from tests.web.browsing import Browser, forwarding_to
from tests.web.serving import eventually, free_port

SHEET = b"Date,Winner,Loser\n2020-03-01,A,B\n2020-03-02,C,D\n"
ANSWERS = {"name": "Oak Lane", "game": "racket", "organiser": "Sec", "timezone": "UTC"}


def restarting(environ, start):
    """Answer each request from a server that has only just started."""
    return ClubServer(Settings("ladder.db"))(environ, start)


@pytest.fixture
def boss(club):
    browser = Browser(restarting)
    browser.open_link(club.issue_links("Boss", organiser=True).rows[0].link)
    return browser


def test_an_upload_and_its_whole_receipt_outlast_a_restart(club, boss):
    page = boss.send_file(boss.open("/organise/import"), "Read the file", SHEET, "club.csv")
    receipts = [page.press("Import") for _ in range(2)]
    assert ["Who moved" in receipt.text for receipt in receipts] == [True, True]
    assert summaries(club) == ["A beat B", "C beat D"]
    receipts[1].press("Undo").press("Save")
    assert summaries(club) == []


def test_a_new_link_is_shown_after_a_restart_and_is_in_no_file(club, boss):
    page = boss.open("/organise/do/issue_links?player=A").press("Save")
    token = re.search(r"sign-in#(\S+)", page.text)[1]
    assert club.visitor(token).name == "A"
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert [path for path in files if token.encode() in path.read_bytes()] == []
    assert Path("ladder.db.work").stat().st_mode & 0o077 == 0


def test_a_mistyped_address_can_be_corrected_through_any_worker(club, boss):
    club.set_address("http://club.example")
    here = {"base_url": "http://club.example"}
    link = club.issue_links("Boss").rows[0]
    boss.client.post("/sign-in", data={"token": link.token}, **here)
    key = re.search(r'form_key" value="(\w+)', boss.client.get("/me", **here).text)[1]
    typed = {"address": "http://clbu.example", "form_key": key}
    boss.client.post("/organise/do/set_address", data=typed, **here)
    assert club.about().address == "http://clbu.example"
    assert boss.client.get("/organise", **here).status_code == 200
    assert boss.client.get("/", base_url="http://other.example").status_code == 400


def test_health_says_only_whether_the_club_opens(club):
    club.set_league(readers="members", club_name="Secret")
    client = Browser(ClubServer(Settings("ladder.db"))).client
    answer = client.get("/health", base_url="http://any-name")
    assert (answer.status_code, answer.text) == (200, "The club opens.\n")
    Path("ladder.db").write_bytes(b"Not a club" * 200)
    for answer in (client.get("/health"), Browser(restarting).client.get("/health")):
        assert (answer.status_code, "ladder.db" in answer.text) == (503, False)
    assert Browser(ClubServer(Settings("new.db"))).client.get("/health").status_code == 200


def test_one_worker_does_the_jobs_and_another_takes_over(club, monkeypatch):
    monkeypatch.setattr(jobs, "_POLL_SECONDS", 0.01)
    leaders, stops = [], [Event(), Event()]
    monkeypatch.setattr(Club, "keep_sending", lambda _, stop: leaders.append(stop))
    workers = [
        Thread(target=jobs.keep_up, args=[ClubServer(Settings("ladder.db")), stop])
        for stop in stops
    ]
    for worker in workers:
        worker.start()
    try:
        eventually(lambda: next(Path("ladder.db.backups").glob("*.db")))
        (first,) = leaders
        first.set()
        eventually(lambda: next(iter(leaders[1:])))
    finally:
        for stop, worker in zip(stops, workers, strict=True):
            stop.set()
            worker.join()
    assert len(list(Path("ladder.db.backups").iterdir())) == 1


def test_without_threads_a_link_is_mailed_at_once_and_one_command_does_the_rest(run, inbox):
    club = Club.create("new.db")
    club.add_players("Ann", email="ann@example.org")
    club.issue_links("Ann")
    inbox.serve(club, "http://localhost/club")
    worker = Worker(Settings("new.db", address="http://localhost/club"), has_threads=False)
    with Browser(worker).client.post("/club/sign-in/mail-me", data={"email": "ann@example.org"}):
        pass
    assert inbox.wait_for(r"\S+by-mail").startswith("http://localhost/club/sign-in")
    club.write_to_members("Hello", "Text")
    assert [run("upkeep --db new.db").output for _ in range(2)] == ["", ""]
    assert (inbox.names(), len(list(Path("new.db.backups").iterdir()))) == (["ann", "ann"], 1)
    assert "The backup failed" in run("upkeep --db new.db --backups no/such", exit_code=1).stderr


@pytest.mark.parametrize(
    ("environment", "naming"),
    [
        ({}, "Set LADDER_DB"),
        ({"LADDER_DB": "a.db"}, "Set LADDER_ADDRESS"),
    ],
)
def test_a_setting_that_is_missing_or_wrong_is_named(environment, naming):
    with pytest.raises(LadderError, match=naming):
        from_environment(environment)


def test_serve_takes_its_port_from_the_environment(club):
    port, command = free_port(), [sys.executable, "-m", "ladder", "serve"]
    environment = os.environ | {"PORT": str(port)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        first_line = server.stdout.readline()
        server.terminate()
    assert first_line.endswith(f":{port}/\n")


@contextmanager
def gunicorn(db):
    port, log = free_port(), Path("gunicorn.log")
    options = ["--workers=3", "--threads=4", f"--bind=127.0.0.1:{port}", "--graceful-timeout=5"]
    command = [sys.executable, "-m", "gunicorn", *options, "ladder.wsgi:application"]
    settings = {"LADDER_DB": db, "LADDER_ADDRESS": "http://localhost", "HOME": str(Path.cwd())}

    def logged(pattern, times):
        found = lambda: re.findall(pattern, log.read_text())  # noqa: E731
        return eventually(lambda: next(iter(found()[times - 1 :])) and found())

    with (
        log.open("w") as stream,
        subprocess.Popen(command, stderr=stream, env=os.environ | settings) as server,
    ):
        try:
            yield SimpleNamespace(port=port, logged=logged)
        finally:
            server.terminate()
    assert "Traceback" not in log.read_text()


class PatientPhone(Phone):
    def send(self, *request):
        """Send it again if its worker was killed."""
        return eventually(lambda: Phone.send(self, *request))


@long_only
def test_a_club_night_and_an_upload_lose_and_double_nothing_while_a_worker_is_killed(db, inbox):
    with gunicorn(db) as server:
        (set_up_link,) = set(server.logged(r"open (http\S+)", times=3))
        boss = Browser(forwarding_to(f"http://127.0.0.1:{server.port}"))
        names = [f"Player {number}" for number in range(8)]
        page = boss.open_link(set_up_link)
        page = page.press("Create the club", **ANSWERS, players="\n".join(names))
        assert "Created Oak Lane" in page.text
        club = Club(db)
        phones = [PatientPhone(link, names, server.port) for link in club.issue_links().rows]
        rows = "".join(f"\n2020-03-{day:02},Player 0,Player 1" for day in range(1, 21))
        sheet = f"Date,Winner,Loser{rows}".encode()
        page = boss.send_file(boss.open("/organise/import"), "Read the file", sheet, "club.csv")

        with ThreadPoolExecutor(len(phones)) as pool:
            night = [
                pool.submit(lambda own=own: [own.request() for _ in range(16)]) for own in phones
            ]
            eventually(lambda: next(phone for phone in phones if phone.sent))
            os.kill(int(server.logged(r"worker with pid: (\d+)", times=3)[0]), signal.SIGKILL)
            # Results come in meanwhile, so the page may show the import again before it saves.
            for _ in range(100):
                if "receipt=" not in page.path:
                    page = eventually(lambda page=page: page.press("Import"))
            for phone in night:
                phone.result()

        assert "Undo" in page.text
        assert len(server.logged(r"worker with pid: (\d+)", times=4)) == 4
        club.add_channel(inbox.url("to=club@example.org"))
        club.add_competition("Spring", kind="boxes")
        inbox.wait_for("Spring")
        folder = Path(f"{db}.backups" if club.database.path else "ladder-backups")
        eventually(lambda: next(folder.glob("*.db")))
    sent = [key for phone in phones for key in phone.sent]
    notes = Counter(row.note for row in club.matches(statuses=["counted", "waiting", "void"]))
    assert (len(sent) > 16, inbox.names()) == (True, ["club"])
    assert notes == Counter({None: 20, **dict.fromkeys(sent, 1)})
    assert (faults(club), len(list(folder.glob("*.db")))) == ([], 1)
