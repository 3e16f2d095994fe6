import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from urllib.parse import urlsplit

import pytest

from ladder import Club
from ladder.web.hosting.listener import connection_options
from ladder.web.server.long_jobs import MOST_JOBS, LongJobs
from tests.benchmarks.web import crowd
from tests.effort import long_only
from tests.web.serving import served


def test_a_flood_of_downloads_is_turned_away_while_pages_still_load(club, app, monkeypatch):
    club.record("A", "B")
    go, export = threading.Event(), Club.spooled_rows
    monkeypatch.setattr(Club, "spooled_rows", lambda *values: go.wait(60) and export(*values))

    def download():
        return app.test_client().get("/downloads/matches.csv").status_code

    with ThreadPoolExecutor(MOST_JOBS + 3) as pool:
        answers = as_completed([pool.submit(download) for _ in range(MOST_JOBS + 3)])
        try:
            assert [answer.result() for answer in islice(answers, 3)] == [429] * 3
            assert app.test_client().get("/").status_code == 200
        finally:
            go.set()
        assert [answer.result() for answer in answers] == [200] * MOST_JOBS
    assert download() == 200


def test_a_job_that_fails_gives_up_its_place():
    jobs = LongJobs()
    for _ in range(MOST_JOBS + 1):
        with pytest.raises(ZeroDivisionError), jobs.turn():
            _ = 1 / 0


@long_only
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
