"""Real processes that race, are killed, or run out of disk."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from ladder import Club, StorageError
from ladder.club.records.backups import restore
from ladder.store.database import Database
from tests.effort import long_only
from tests.observing import every_report, faults, file
from tests.refusals import refused
from tests.store.freeze import fill

pytestmark = pytest.mark.every_case_on_postgres

PAUSING = [sys.executable, str(Path(__file__).with_name("pausing.py"))]
RESULTS = ["date,winner,loser", *(f"2025-01-{day % 28 + 1:02},A,B" for day in range(2000))]
SIGNALS = pytest.mark.parametrize(
    "sent", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"]
)
WRITER = """
import sys
from ladder import Club
for _ in range(5):
    club = Club(sys.argv[1])
    for _ in range(5):
        club.record("A", sys.argv[2])
"""


@long_only
def test_eight_processes_record_at_once_while_backups_are_made(club, db):
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER, db, "BCD"[number % 3]], stderr=subprocess.PIPE
        )
        for number in range(8)
    ]
    copies = 0
    while not copies or any(writer.poll() is None for writer in writers):
        copies += 1
        club.backup(f"copy{copies}.db")
        assert faults(Club(f"copy{copies}.db")) == []
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [(b"", 0)] * 8
    assert [row.match for row in club.matches()] == list(range(1, 201))
    assert faults(club) == []


@contextmanager
def paused(*arguments, at=""):
    """Give a `ladder` process that has stopped at this point."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {**os.environ, "PAUSE_AT": at}
    with subprocess.Popen([*PAUSING, *arguments], **pipes, text=True, env=environment) as process:
        assert process.stdout.readline() == "paused\n"
        yield process


def stop(process, sent):
    process.send_signal(sent)
    assert process.wait() in (-signal.SIGKILL, 130)
    assert "Traceback" not in process.stderr.read()


def interrupt(db, sent, *arguments):
    path = Database(db).path
    before = path and path.read_bytes()
    with paused(*arguments, "--db", db) as process:
        is_half_written = path and Path(f"{path}-journal").exists() and path.stat().st_size
        stop(process, sent)
    assert is_half_written or not path
    if path and sent == signal.SIGKILL:
        assert path.read_bytes() != before


@SIGNALS
@pytest.mark.parametrize(
    "arguments",
    [
        ["record", "C", "A", "--on", "2024-01-01"],
        ["import", "more.csv"],
        ["replay", "--k", "16", "--apply"],
    ],
    ids=["record", "import", "replay"],
)
def test_an_interrupted_action_is_wholly_absent(club, db, sent, arguments):
    club.import_results(file(*RESULTS[:200]))
    Path("more.csv").write_text("\n".join(RESULTS))
    before = every_report(club), club.audit()
    interrupt(db, sent, *arguments)
    assert (every_report(club), club.audit()) == before
    assert faults(club) == []


@SIGNALS
def test_an_interrupted_upgrade_is_wholly_absent(db, sent):
    entries = len(fill(db, "0001")["audit"]) - 1
    interrupt(db, sent, "standings")
    club = Club(db)
    assert club.upgraded
    assert len(club.audit()) == entries
    assert faults(club) == []


WRITING_FILES = pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["backup", "out/copy.db"], "copy.db"),
        (["export", "standings", "-o", "out/table.csv"], "table.csv"),
        (["publish", "out"], "index.html"),
    ],
    ids=["backup", "export", "publish"],
)


def partials(folder="out"):
    return list(Path(folder).glob("*.partial"))


@WRITING_FILES
def test_a_killed_writer_leaves_the_name_free_and_a_retry_clears_up(run, club, db, arguments, name):
    Path("out").mkdir()
    with paused(*arguments, "--db", db, at="os:fsync") as process:
        stop(process, signal.SIGKILL)
    assert list(Path("out").iterdir()) == partials() != []
    run([*arguments, "--db", db])
    assert Path("out", name).exists()
    assert partials() == []


@WRITING_FILES
def test_what_a_live_process_is_writing_is_left_to_it(arguments, name):
    Path("out").mkdir()
    club = Club.create("ladder.db")
    with paused(*arguments, at="os:fsync") as process:
        club.backup("out/other.db")
        assert len(partials()) == 1
        process.communicate()
    assert (process.returncode, Path("out", name).exists(), partials()) == (0, True, [])


@SIGNALS
def test_an_interrupted_restore_leaves_the_club_as_it_was(club, db, sent):
    club.backup("copy.db")
    club.record("A", "B")
    before = every_report(club), club.audit()
    step = "_rewrite_pages" if club.database.path else "fill_tables"
    with paused("restore", "copy.db", "--db", db, at=f"ladder.store.replacement:{step}") as process:
        stop(process, sent)
    assert (every_report(club), club.audit()) == before
    restore("copy.db", db=db)
    assert (club.matches(), partials(".")) == ([], [])


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_restore_cut_short_among_the_clubs_pages_leaves_it_as_it_was():
    Club.demo("copy.db")
    club = Club.create("ladder.db")
    club.record("A", "B", add=True)
    before, room = every_report(club), Path("ladder.db").stat().st_size + 32_768
    with paused("restore", "copy.db", at="ladder.store.replacement:_rewrite_pages") as process:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
        assert process.communicate()[1].startswith("Error: The disk that holds")
    assert (every_report(club), faults(club), list(Path().glob("*.bak"))) == (before, [], [])


def test_no_writer_gets_in_between_keeping_the_club_aside_and_replacing_it(club, db):
    club.backup("copy.db")
    impatient = Club(db, wait=0.05)
    # On a file, this is after the transaction has ended and before the pages are copied in.
    step = "closing" if club.database.path else "_rewrite_tables"
    with paused("restore", "copy.db", "--db", db, at=f"ladder.store.replacement:{step}") as process:
        with refused("locked", kind=StorageError):
            impatient.record("A", "B")
        with ThreadPoolExecutor() as threads:
            queued = threads.submit(club.record, "C", "D")
            process.communicate()
            queued.result()
    assert [row.action for row in club.audit(last=2)] == ["restore", "record"]
    assert faults(club) == []


def test_a_report_that_meets_a_restore_on_a_server_never_sees_an_empty_club(postgres):
    import psycopg

    Club.demo("copy.db")
    club = Club.create(postgres)
    point = "ladder.store.replacement:fill_tables"
    with (
        paused("restore", "copy.db", "--db", postgres, at=point) as process,
        ThreadPoolExecutor() as threads,
        psycopg.connect(postgres, autocommit=True) as watcher,
    ):
        report = threads.submit(club.standings)
        waiting = (
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND wait_event_type = 'Lock'"
        )
        while not report.done() and not watcher.execute(waiting).fetchall():
            pass
        process.communicate()
        assert len(report.result()) == 12


def test_a_hand_copy_with_its_journal_is_restored_whole_and_left_as_it_is():
    club = Club.create("ladder.db")
    club.import_results(file(*RESULTS[:200]))
    Path("more.csv").write_text("\n".join(RESULTS))
    before = every_report(club)
    interrupt("ladder.db", signal.SIGKILL, "import", "more.csv")
    copies = [Path(shutil.copy(f"ladder.db{end}", f"hand.db{end}")) for end in ("", "-journal")]
    contents = [path.read_bytes() for path in copies]
    restore("hand.db", db="ladder.db")
    assert [path.read_bytes() for path in copies] == contents
    (aside,) = Path().glob("ladder.db.*")
    assert every_report(club) == every_report(Club(aside)) == before


def test_a_write_that_the_system_cuts_short_leaves_the_club_as_it_was():
    club = Club.create("ladder.db")
    club.record("A", "B", add=True)
    Path("more.csv").write_text("\n".join(RESULTS))
    before, room = every_report(club), Path("ladder.db").stat().st_size + 8192
    result = subprocess.run(
        [sys.executable, "-B", "-m", "ladder", "import", "more.csv"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert result.returncode == 1
    assert result.stderr.startswith("Error: The disk that holds")
    assert (every_report(club), faults(club)) == (before, [])


def test_a_full_disk_leaves_the_club_as_it_was():
    club = Club.create("ladder.db")
    before = every_report(club)

    def no_room(connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite takes this as "no more than now".

    event.listen(Engine, "connect", no_room)
    try:
        with refused("storage_failed", kind=StorageError, saying="is full"):
            club.import_results(file(*RESULTS))
    finally:
        event.remove(Engine, "connect", no_room)
    assert (every_report(club), faults(club)) == (before, [])
