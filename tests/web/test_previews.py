"""Others can save results while the organiser's preview is being worked out."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ladder.club.core.action import Action
from ladder.store import previews
from tests.web.test_uploads import SHEET, send, upload

PREVIEWS = {
    "upload": lambda boss: upload(boss, SHEET),
    "import by API": lambda boss: send(boss, "/api/import", SHEET, dry_run=True),
    "form": lambda boss: boss.post("/organise/do/apply_replay", k="16"),
    "action by API": lambda boss: boss.api("/actions/apply_replay", k=16, dry_run=True),
}


@pytest.fixture
def boss(phone):
    return phone("Boss")


@pytest.fixture
def save_meanwhile(boss, monkeypatch):
    """Give what makes each dry run slow, and has another request save a player during it."""
    finish, statuses = Action.finish, []

    def finish_after_a_request(action, *words, **options):
        if action.dry_run:
            name = f"Newcomer {len(statuses)}"
            answer = pool.submit(boss.api, "/actions/add_players", names=[name], request_key=name)
            statuses.append(answer.result(timeout=20).status_code)
        return finish(action, *words, **options)

    def start():
        monkeypatch.setattr(previews, "TIME_LIMIT_SECONDS", 0)
        monkeypatch.setattr(Action, "finish", finish_after_a_request)
        return statuses

    with ThreadPoolExecutor(1) as pool:
        yield start


@pytest.mark.parametrize("preview", PREVIEWS.values(), ids=PREVIEWS)
def test_a_preview_holds_up_no_other_request(boss, save_meanwhile, preview):
    statuses = save_meanwhile()
    preview(boss)
    assert statuses == [200]


def test_the_trial_before_an_upload_is_saved_holds_up_no_other_request(club, boss, save_meanwhile):
    page = upload(boss, SHEET)
    statuses = save_meanwhile()
    page.press("Import")
    assert (statuses, club.size().matches) == ([200], 2)
