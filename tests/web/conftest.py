import html
import re

import pytest

from ladder.web.app import create_app


def add_members(club):
    club.add_players(*"ABCD", "Boss")


@pytest.fixture
def club(ready):
    return ready("ladder.db", add_members)


class Phone:
    """A browser that has opened a player's link, or a stranger's if it has none."""

    def __init__(self, app, token=None):
        self.client, self.token = app.test_client(), token
        if token:
            assert self.client.post("/sign-in", data={"token": token}).status_code == 303
        found = re.search(r'name="form_key" value="(\w+)"', self.text("/downloads"))
        self.form_key = found[1] if found else ""

    @property
    def cookie(self):
        return self.client.get_cookie(self.client.application.extensions["ladder"].cookie_name)

    def get(self, path, **options):
        return self.client.get(path, **options)

    def text(self, path):
        return html.unescape(self.get(path).text)

    def post(self, path, headers=None, **fields):
        return self.client.post(path, data={"form_key": self.form_key, **fields}, headers=headers)

    def version(self, path):
        """The version of the match that a page shows."""
        return re.search(r'name="version" value="([^"]+)"', self.text(path))[1]

    def say_yes(self, question, **fields):
        """Answer "Is it this match?" with the first button."""
        form = re.search(r'<section class="card open".*?</form>', question.text, re.DOTALL)[0]
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
        sent = {name: html.unescape(value) for name, value in hidden}
        return self.post(question.request.full_path, **sent, **fields)

    def api(self, path, **body):
        return self.client.post(f"/api{path}", json=body, headers=self._bearer)

    def api_get(self, path):
        return self.get(f"/api{path}", headers=self._bearer)

    @property
    def _bearer(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}


@pytest.fixture
def app(club):
    return create_app(club)


@pytest.fixture
def phone(app, club):
    def phone(name=None):
        return Phone(app, name and club.issue_links(name, organiser=name == "Boss").rows[0].token)

    return phone
