"""The encodings and the URLs that PostgreSQL allows."""

import os
import re
import uuid
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from ladder import Club, StorageError
from ladder.club.records.backups import restore
from ladder.store.location import label, locate
from tests.observing import every_report, faults, file, sql
from tests.refusals import refused
from tests.store.freeze import act

psycopg = pytest.importorskip("psycopg")


@pytest.fixture
def encoded(postgres):
    """Makes an empty database in an encoding, and gives its URL."""
    with psycopg.connect(postgres, autocommit=True) as server, ExitStack() as made:

        def encoded(encoding):
            name = f"ladder_{uuid.uuid4().hex}"
            server.execute(
                f"CREATE DATABASE {name} TEMPLATE template0 LOCALE 'C' ENCODING '{encoding}'"
            )
            made.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
            return f"{postgres.rpartition('/')[0]}/{name}"

        yield encoded


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_club_works_in_another_encoding(encoded, clock, monkeypatch, encoding):
    monkeypatch.setenv("PGCLIENTENCODING", encoding)
    places = "club.db", encoded(encoding)
    in_file, on_server = (Club.create(db, timezone="UTC", clock=clock) for db in places)
    for club in (in_file, on_server):
        act(club)
        club.record("Zoë", "Ada", score="2½-1½", note="¡olé!", add=True)
    assert every_report(on_server) == every_report(in_file)
    assert faults(on_server) == []


def test_sql_ascii_holds_any_name(encoded):
    club = Club.create(encoded("SQL_ASCII"))
    club.record("Łukasz", "李", add=True)
    assert [row.player for row in club.standings()] == ["Łukasz", "李"]


def test_latin1_names_the_character_that_it_lacks_and_nothing_is_written(encoded):
    url, empty = encoded("LATIN1"), encoded("LATIN1")
    club, other = Club.create(url), Club.create("other.db")
    other.add_players("Łukasz")
    before = every_report(club), club.audit()
    for attempt in (
        lambda: club.add_players("Ann", "Łukasz"),
        lambda: club.import_results(file("winner,loser", "Ann,Bo", "Ann,Łukasz")),
        lambda: club.player("Łukasz"),
        lambda: restore("other.db", db=url),
        lambda: other.backup(empty),
    ):
        with refused("bad_text") as refusal:
            attempt()
        assert re.search('"[Łł]"', str(refusal.value))
        assert not isinstance(refusal.value, StorageError)  # The web would hide that one.
    assert (every_report(club), club.audit()) == before
    with refused("no_club", kind=StorageError):
        Club(empty)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://{user}@{nowhere}:{port},{host}:{port}/{dbname}?target_session_attrs=read-write",
        "postgres:///{dbname}?host={nowhere},{host}&port={port}&user={user}",
        "postgresql+psycopg://{user}@{host}:{port}/{dbname}",
        "postgresql://{user}@{escaped}:{port}/{dbname}",
        "postgresql://{user}@:{port}/{dbname}?host={folder}",
    ],
)
def test_a_url_reaches_the_club_in_any_of_libpqs_forms(postgres, tmp_path, form):
    club = Club.create(postgres, name="Found")
    folder = sql(club, "SHOW unix_socket_directories")[0][0].partition(",")[0]
    if "{host}" not in form and not os.access(folder, os.X_OK):
        pytest.skip("the server's socket is not on this computer")
    parts = {"port": 5432, "user": "", **locate(postgres).parameters, "folder": folder}
    escaped = {"escaped": quote(folder, safe=""), "nowhere": quote(str(tmp_path), safe="")}
    url = form.format(**parts, **escaped)
    assert Club(url).about().name == "Found"
    with refused("bad_location", kind=StorageError):
        restore(url, db=postgres)


@pytest.mark.parametrize(
    ("url", "password", "named"),
    [
        ("postgres://me:a/b?c#d@host/club", "a/b?c#d", "postgresql://me@host/club"),
        ("postgres://me:a%40b%@[::1]:1,two:2/club", "a@b%", "postgresql://me@[::1]:1,two:2/club"),
        ("postgres://host:1/club?password=a@b", "a@b", "postgresql://host:1/club"),
        ("postgres:///club?host=/run/pg", None, "postgresql://%2Frun%2Fpg/club"),
    ],
)
def test_a_password_is_read_whole_and_left_out_of_the_name(url, password, named):
    assert (locate(url).parameters.get("password"), label(locate(url))) == (password, named)


def test_a_password_that_is_read_as_a_port_is_refused_unquoted():
    with refused("bad_location", kind=StorageError) as refusal:
        locate("postgresql://me:s3cret/club")
    assert "s3cret" not in str(refusal.value)
