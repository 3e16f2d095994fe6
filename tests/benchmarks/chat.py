"""A bot's answers, timed from the command to the message, through a stand-in for Slack."""

import subprocess
import sys
import time
from contextlib import ExitStack

from tests.chat.stand_ins.service import until
from tests.chat.stand_ins.slack import Slack

COMMANDS = {
    "a bot's result": "lost to Player {turn} 7-11",
    "a bot's table": "table",
    "a bot's me": "me",
    "a bot's odds": "odds Player {turn}",
    "a bot's mistyped name": "beat Plyer {turn}",
}


def measure(bench, sizes, rounds):
    """Give each league a bot, and have them answer in turn."""
    with ExitStack() as stack:
        services = {size: _start(bench, size, stack) for size in sizes}
        for turn in range(rounds):
            for work, text in COMMANDS.items():
                for size, slack in services.items():
                    start = time.perf_counter()
                    answer = _answer(slack, text.format(turn=4 + turn % 6))
                    bench.seconds[work, size].append(time.perf_counter() - start)
                    if text.startswith("lost") and not answer.startswith("Match"):
                        sys.exit(f"The bot did not take a result: {answer}")


def _answer(slack, text):
    sent = slack.say("U0ONE", text)
    return until(lambda: sent.answers)[0].text


def _start(bench, size, stack):
    slack, db = stack.enter_context(Slack().running()), ["--db", bench.folder / f"{size}.db"]
    ladder = [sys.executable, "-m", "tests.chat.stand_ins", "slack", slack.address, "chat"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    tokens = "\n".join(slack.TOKENS).encode()
    subprocess.run([*ladder, "add", "slack", slack.CHANNEL, *db], input=tokens, check=True, **quiet)
    stack.callback(bench.ladder, size, "chat", "remove", "slack")
    stack.callback(stack.enter_context(subprocess.Popen([*ladder, "run", *db], **quiet)).terminate)
    if not _answer(slack, bench.ladder(size, "chat", "code", "Player 1")).startswith("Connected"):
        sys.exit("The bot did not connect its player.")
    return slack
