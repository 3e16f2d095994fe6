"""Files that hold notes and passwords are closed to other accounts, under the usual umask."""

import os
import stat
from pathlib import Path

import pytest

from ladder import Club
from tests.store.freeze import fill


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(pattern):
    return [stat.S_IMODE(path.stat().st_mode) for path in sorted(Path().glob(pattern))]


@pytest.mark.parametrize("command", ["init", "demo"])
def test_a_new_club_is_for_its_owner_alone(run, command):
    run(command)
    assert modes("ladder.db") == [0o600]


def test_a_club_made_in_an_empty_file_is_closed_to_others():
    Path("ladder.db").touch()
    Club.create()
    assert modes("ladder.db") == [0o640]


def test_a_backup_is_for_its_owner_alone(club):
    if club.database.path:
        club.database.path.chmod(0o664)
    club.backup("copy.db")
    assert modes("copy.db") == [0o600]


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o640), (0o666, 0o660), (0o600, 0o600)])
def test_an_upgrade_takes_others_access_and_leaves_the_groups(before, after):
    fill("old[1].db", "0011")
    Path("old[1].db").chmod(before)
    for neighbour in ("old[1].db.replaced_1.bak", "notes.bak"):
        Path(neighbour).touch()
    Club("old[1].db")
    assert modes("old*.db") == [after]
    assert modes("*.format_*.bak") == [0o600]
    assert (modes("*.replaced_*.bak"), modes("notes.bak")) == ([0o640], [0o644])


def test_an_upgrade_by_someone_who_does_not_own_the_file_says_what_to_do(monkeypatch):
    def not_the_owner(path, mode):
        raise PermissionError

    fill("old.db", "0011")
    monkeypatch.setattr(Path, "chmod", not_the_owner)
    assert Club("old.db").upgraded.endswith(f"chmod o= {Path('old.db').resolve()}")


@pytest.mark.parametrize(("present", "mode"), [(None, 0o600), ("garbage", 0o640), ("old", 0o640)])
def test_a_restore_leaves_nothing_open_to_others(present, mode):
    Club.create("copy.db")
    Path("copy.db").chmod(0o644)
    if present == "old":
        fill("ladder.db", "0011")
    elif present:
        Path("ladder.db").write_text("Dear diary, " * 100)
    Club.restore("copy.db", db="ladder.db")
    assert modes("ladder.db") == [mode]
    assert modes("*.bak") == ([0o600] if present else [])
