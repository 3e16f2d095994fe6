import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from urllib.parse import urlsplit

import pytest

from ladder import Club
from ladder.web.app import create_app
from ladder.web.hosting.listener import connection_options
from ladder.web.server.settings import Settings, parse_proxies
from ladder.web.server.throttle import MAX_JOBS, MAX_JOBS_PER_VISITOR, SMALL_CLUB, Throttle
from ladder.web.server.work_folder import WorkFolder
from tests.benchmarks.web import crowd
from tests.web.serving import served

LARGE = SMALL_CLUB + 1


class Time:
    now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def work(tmp_path):
    return WorkFolder(tmp_path / "club.db", "club.db")


@pytest.fixture
def all_is_long(monkeypatch):
    monkeypatch.setattr("ladder.web.server.throttle.SMALL_CLUB", 0)
    monkeypatch.setattr("ladder.web.context.SMALL_CLUB", 0)


def test_one_job_after_another_gets_a_quarter_of_the_servers_time(work):
    time, worked = Time(), 0
    throttle = Throttle(work, time, time.sleep)
    while time.now < 1000:
        with throttle.turn(LARGE):
            time.sleep(1)
            worked += 1
    assert 240 <= worked <= 260


def test_a_job_within_a_job_shares_its_turn(work):
    throttle, done = Throttle(work), threading.Event()

    def job():
        with throttle.turn(LARGE), throttle.turn(LARGE):
            pass
        done.set()

    threading.Thread(target=job, daemon=True).start()
    assert done.wait(60)


def test_after_a_huge_download_the_next_page_is_not_refused_and_waits_only_seconds(work):
    time = Time()
    throttle = Throttle(work, time, time.sleep)
    for _ in range(5):
        asked = time.now
        with throttle.turn(LARGE):
            assert time.now - asked <= 5
            time.sleep(30)


@pytest.mark.parametrize(
    ("differing", "proxy", "let_in"),
    [
        ("REMOTE_ADDR", [], MAX_JOBS),
        ("HTTP_X_FORWARDED_FOR", ["127.0.0.0/8"], MAX_JOBS),
        ("HTTP_X_FORWARDED_FOR", ["10.0.0.1"], MAX_JOBS_PER_VISITOR),
        ("HTTP_X_FORWARDED_FOR", [], MAX_JOBS_PER_VISITOR),
    ],
)
def test_a_flood_is_turned_away_by_all_workers_together_while_pages_still_load(
    club, app, all_is_long, monkeypatch, differing, proxy, let_in
):
    workers = [app, create_app(club)]
    for worker in workers:
        worker.extensions["ladder"].settings = Settings("ladder.db", proxies=parse_proxies(proxy))
    club.record("A", "B")
    go, export = threading.Event(), Club.spooled_rows
    monkeypatch.setattr(Club, "spooled_rows", lambda *values: go.wait(60) and export(*values))

    def download(number):
        sender = {differing: f"192.0.2.{number}"}
        return (
            workers[number % 2]
            .test_client()
            .get("/downloads/matches.csv", environ_base=sender)
            .status_code
        )

    with ThreadPoolExecutor(12) as pool:
        answers = as_completed([pool.submit(download, number) for number in range(12)])
        try:
            assert {each.result() for each in islice(answers, 12 - let_in)} == {429}
            assert app.test_client().get("/").status_code == 200
        finally:
            go.set()
        assert [each.result() for each in answers] == [200] * let_in


def test_a_huge_tournament_is_read_once_until_something_changes(
    club, phone, all_is_long, monkeypatch
):
    club.add_competition("League", *"ABCD", kind="round-robin")
    reads, read, stranger = [], Club.tournament_overview, phone()
    monkeypatch.setattr(Club, "tournament_overview", lambda *all: reads.append(1) or read(*all))
    before = stranger.text("/competition")
    for path in ("/competition/fixtures", "/player?name=A"):
        assert stranger.get(path).status_code == 200
    assert (len(reads), club.count_fixtures("League"), club.count_fixtures()) == (1, 6, 6)
    club.record("A", "B", competition="League")
    assert stranger.text("/competition") != before
    assert len(reads) == 2


def test_300_phones_with_open_connections_are_all_served(club):
    connection_options()  # This process needs as many files as the server.
    with served() as address:
        assert len(crowd(urlsplit(address).port, 300, "/static/ladder.svg")) == 300


def test_without_poll_the_connections_fit_the_select_of_windows(monkeypatch):
    monkeypatch.delattr("select.poll", raising=False)
    options = connection_options()
    assert 300 < options["connection_limit"] < 512
    assert not options["asyncore_use_poll"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize(("hard", "expected"), [(10_240, 2000), (1024, 824), (256, 128)])
def test_the_limit_on_open_files_is_raised_as_far_as_it_may_be(monkeypatch, hard, expected):
    limits = [(256, hard)]
    monkeypatch.setattr("resource.getrlimit", lambda _: limits[-1])
    monkeypatch.setattr("resource.setrlimit", lambda _, new: limits.append(new))
    assert connection_options()["connection_limit"] == expected
