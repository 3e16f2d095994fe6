from itertools import count

import pytest

from ladder import ChatAccount
from ladder.chat.answering import answer_event
from ladder.chat.posts import Event

CHANNEL, TOKENS = "C0PINGPONG", ("xoxb-invented-for-tests", "xapp-invented-for-tests")
NAMES = "Ann", "Bo", "Cy Lee", "Di", "Boss"


def account_of(name):
    """Each account's id is its owner's first name."""
    return ChatAccount("slack", "T0OFFICE", name.split()[0])


def set_up_office(club):
    club.add_players(*NAMES)
    club.add_slack_bot(CHANNEL, *TOKENS)
    club.note_bot_connected(*club.bot_logins(), "T0OFFICE")
    for name in NAMES:
        club.connect_chat(account_of(name), club.chat_code(name, organiser=name == "Boss").code)


@pytest.fixture
def club(db, ready):
    """An office whose five players are connected in Slack. Boss is its organiser."""
    return ready(db, set_up_office)


class Chat:
    """Gives the bot events, with no service in between."""

    def __init__(self, club):
        self.club, self._ids = club, count()

    def __call__(self, name, text, channel=CHANNEL, button_in=None, event_id=None):
        event_id = event_id or f"event {next(self._ids)}"
        event = Event(event_id, account_of(name), "a.handle", channel, text, button_in)
        return answer_event(self.club, event)

    def press(self, name, post, label, button_in="public"):
        return self(name, dict(post.buttons)[label], button_in=button_in)

    def private(self, name, text):
        """Return the text of an answer that nobody else may see."""
        answer = self(name, text)
        assert (answer.public, answer.update) == (None, None)
        return answer.private.text


@pytest.fixture
def chat(club):
    return Chat(club)
