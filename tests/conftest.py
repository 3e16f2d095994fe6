"""Fixtures for every test. Those that take `db` also run on PostgreSQL where a server is named."""

import json
import os
import shlex
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from ladder.cli.app import build_app
from tests import mail_server, postgres_server, shortcuts

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """Run on PostgreSQL what can differ there: a test's first case, unless it is marked otherwise.

    Most cases differ in their values alone, and send the same SQL.
    """
    if os.environ.get("LADDER_TEST_POSTGRES_EVERY_CASE"):
        return
    started, left_out = set(), set()
    for item in items:
        on_postgres = hasattr(item, "callspec") and item.callspec.params.get("db") == "postgres"
        if on_postgres and not item.get_closest_marker("every_case_on_postgres"):
            if item.function in started or item.get_closest_marker("no_case_on_postgres"):
                left_out.add(item)
            started.add(item.function)
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True, scope="session")
def _shortcuts():
    with pytest.MonkeyPatch.context() as patch, shortcuts.kept_databases:
        shortcuts.take_all(patch)
        # So that every test of a few matches writes, corrects, reads and verifies blocks.
        patch.setattr("ladder.store.blocks.BLOCK_SIZE", 3)
        yield


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test can reach a real club, or depend on who runs it."""
    # Without bytecode, each process that a test starts would compile all of ladder again.
    for name in ("LADDER_DB", "LADDER_LEAGUE", "NO_COLOR", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("PORT", "LADDER_ADDRESS", "LADDER_BACKUPS", "LADDER_NO_THREADS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LADDER_ACTOR", "organiser")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def postgres():
    """The URL of an empty database."""
    if not postgres_server.URL:
        pytest.skip("LADDER_TEST_POSTGRES does not name a server")
    with postgres_server.database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"] if postgres_server.URL else ["sqlite"])
def db(request, tmp_path):
    """A place for a club, on each engine."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return str(tmp_path / "club.db")


class Clock:
    """Noon on 15 June 2026, until a test moves it."""

    def __init__(self):
        self.now = datetime(2026, 6, 15, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def ready(clock):
    """Creates a club and takes it through some steps, or copies one that has been."""
    with ExitStack() as connections:

        def ready(db, *steps):
            club = shortcuts.ready_club(db, clock, steps)
            connections.callback(club.database._engine.dispose)
            # Its reports and actions share a connection, as a page's do.
            connections.enter_context(club.database.kept_open())
            return club

        yield ready


@pytest.fixture
def empty(db, ready):
    return ready(db)


@pytest.fixture
def club(empty):
    """A club with the players A, B, C and D."""
    empty.add_players(*"ABCD")
    return empty


class Terminal:
    """Runs `ladder` in this process, in the test's own folder."""

    def __call__(self, line, exit_code=0, stdin=None):
        arguments = shlex.split(line) if isinstance(line, str) else [str(each) for each in line]
        result = CliRunner().invoke(
            build_app(*arguments[:1]),
            arguments,
            input=stdin,
            catch_exceptions=False,
            prog_name="ladder",
        )
        assert exit_code in (None, result.exit_code), result.output
        return result

    def rows(self, line):
        return json.loads(self(f"{line} --format json").stdout)

    def ratings(self):
        return {row["player"]: round(row["rating"], 2) for row in self.rows("standings")}


@pytest.fixture
def run():
    return Terminal()


@pytest.fixture
def inbox(monkeypatch):
    monkeypatch.setattr("socket.getfqdn", lambda *args: "club.test")
    monkeypatch.setattr("ladder.club.notifications.delivery.MAIL_PAUSE_SECONDS", 0)
    with mail_server.running() as inbox:
        yield inbox


@pytest.fixture
def reference():
    """The folder of public data sets, which are not part of this project."""
    folder = os.environ.get("LADDER_REFERENCE_DATA")
    if not folder:
        pytest.skip("LADDER_REFERENCE_DATA does not name the public data sets")
    return Path(folder)
