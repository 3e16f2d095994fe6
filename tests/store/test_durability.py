"""Real processes that race, are killed, or run out of disk."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from ladder import Club, StorageError
from ladder.store.database import Database
from tests.observing import every_report, faults, file
from tests.store.freeze import fill

PAUSING = [sys.executable, str(Path(__file__).with_name("pausing.py"))]
RESULTS = ["date,winner,loser", *(f"2025-01-{day % 28 + 1:02},A,B" for day in range(2000))]
SIGNALS = pytest.mark.parametrize(
    "sent", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"]
)
WRITER = """
import sys
from ladder import Club
for _ in range(25):
    Club(sys.argv[1]).record("A", sys.argv[2])
"""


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


def interrupt(db, sent, *arguments):
    path = Database(db).path
    before = path and path.read_bytes()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PAUSING, *arguments, "--db", db], **pipes) as process:
        assert process.stdout.readline() == "inside the transaction\n"
        is_half_written = path and Path(f"{path}-journal").exists() and path.stat().st_size
        process.send_signal(sent)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (-signal.SIGKILL, 130)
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
        with pytest.raises(StorageError, match="is full"):
            club.import_results(file(*RESULTS))
    finally:
        event.remove(Engine, "connect", no_room)
    assert (every_report(club), faults(club)) == (before, [])
