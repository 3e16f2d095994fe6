import errno
import os
from pathlib import Path

import pytest

from ladder.atomic import drafts_folder, put_in_place


def write(name, overwrite=False):
    with drafts_folder(Path()) as drafts:
        (drafts / "draft").write_text("new")
        put_in_place(drafts / "draft", Path(name), overwrite=overwrite)


def names():
    return {path.name for path in Path().iterdir()}


def aged(path):
    os.utime(path, (0, 0), follow_symlinks=False)
    return path


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_name_that_is_taken_is_overwritten_only_on_request(monkeypatch, has_hard_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refuse)
    Path("taken").write_text("old")
    with pytest.raises(FileExistsError):
        write("taken")
    assert Path("taken").read_text() == "old"
    write("taken", overwrite=True)
    write("free")
    assert {name: Path(name).read_text() for name in names()} == {"taken": "new", "free": "new"}


def test_a_draft_in_use_by_this_process_stays_however_old():
    with drafts_folder(Path()) as drafts:
        aged(drafts.parent)
        write("other")
        assert drafts.is_dir()


def test_a_leftover_that_has_no_lock_goes_only_once_it_is_old():
    leftovers = [Path(".ladder-0123456789ab.partial"), Path(".ladder-ba9876543210.partial")]
    leftovers[0].write_text("from 0.1.0")
    leftovers[1].mkdir()
    write("first")
    assert len(names()) == 3
    for path in leftovers:
        aged(path)
    write("second")
    assert names() == {"first", "second"}


def test_files_that_only_look_like_leftovers_stay():
    files = ["film.partial", ".ladder-notes.partial", ".ladder-0123456789ab.partial.txt"]
    files += ["mine/drafts/letter", ".ladder-ba9876543210.partial/letter"]
    for path in map(Path, files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path(".ladder-0123456789ab.partial").symlink_to("mine")
    before = {aged(path).name for path in Path().iterdir()}
    write("new")
    assert names() == {*before, "new"}
    assert all(Path(name).exists() for name in files)


def test_another_users_leftover_stays(monkeypatch):
    leftover = Path(".ladder-0123456789ab.partial/drafts")
    leftover.mkdir(parents=True)
    monkeypatch.setattr(os, "geteuid", lambda: leftover.stat().st_uid + 1)
    write("new")
    assert leftover.exists()
