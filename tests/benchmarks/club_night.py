"""A club night: many phones read and enter results, and meanwhile the organiser imports a file."""

import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random
from threading import Event

import ladder  # Not its `Club`, whose memory would count in the peak of every timed process.
from tests.benchmarks import web

PHONES, MATCHES, CROWD_SECONDS = 50, 10_000, 15
PAUSE_SECONDS = 4
"""How long a phone rests between requests, on average."""
IDLE, CROWD, IMPORT = "idle", f"{PHONES} phones", f"{PHONES} phones and an import"
_STATUSES = ["counted", "void", "waiting", "disputed"]


class Phone:
    """A signed-in player. One request in four is a result, and one result in five is sent twice."""

    def __init__(self, link, names, port):
        self.name, self.random, self.port = link.player, Random(link.player), port
        self.opponents = [name for name in names if name != self.name]
        self.cookie = {"Cookie": f"ladder-{port}={link.token}"}
        self.bearer = {"Authorization": f"Bearer {link.token}", "Content-Type": "application/json"}
        self.numbers, self.sent = count(), []

    def request(self):
        """Return which kind of request it made, and the seconds that it took."""
        if self.random.random() >= 1 / 4:
            own_page = f"/player?name={self.name.replace(' ', '+')}"
            return "a page", self.send(
                self.random.choice(["/", "/", own_page, "/matches"]), self.cookie
            )
        sides = [self.name, self.random.choice(self.opponents)]
        self.random.shuffle(sides)  # A loss counts at once, and a win waits.
        key = f"{self.name}, result {next(self.numbers)}"
        body = json.dumps({"sides": sides, "note": key, "request_key": key, "another": True})
        seconds = self.send("/api/matches", self.bearer, body)
        if self.random.random() < 1 / 5:
            self.send("/api/matches", self.bearer, body)
        self.sent.append(key)
        return "a result", seconds

    def send(self, path, headers, body=None):
        with web.phone(self.port) as connection:
            return web.fetch(connection, path, headers, body)


def hold(db, folder, imported, times):
    """Add to the times of each kind of request in each phase. Any failure ends the benchmark."""
    club = ladder.Club.create(db, timezone="UTC")
    club.import_results(folder / "club.csv")
    links = club.issue_links(address="http://127.0.0.1").rows[:PHONES]
    is_over, phase = Event(), CROWD

    def use(phone):
        while not is_over.wait(phone.random.uniform(0, 2 * PAUSE_SECONDS)):
            started_in = phase
            kind, took = phone.request()
            times[kind, started_in].append(took)

    with web.serving(db, folder, backups=True) as port, ThreadPoolExecutor(PHONES) as pool:
        phones = [Phone(link, [each.player for each in links], port) for link in links]
        for phone in phones:  # A server's first requests also compile its pages.
            phone.request()
        for phone in phones * 3:
            kind, took = phone.request()
            times[kind, IDLE].append(took)
        running = [pool.submit(use, phone) for phone in phones]
        try:
            time.sleep(CROWD_SECONDS)
            phase = IMPORT
            command = [*web.LADDER, "import", "archive.csv", "--add", "--duplicates", "add"]
            subprocess.run([*command, "--db", db], cwd=folder, check=True, capture_output=True)
        finally:
            is_over.set()
        for each in running:
            each.result()
    _check(club, [key for phone in phones for key in phone.sent], imported)


def _check(club, sent, imported):
    notes = Counter(row.note for row in club.matches(statuses=_STATUSES))
    if notes != Counter({None: MATCHES + imported, **dict.fromkeys(sent, 1)}):
        sys.exit("On the club night, a result was lost or doubled.")
    if faults := [check.detail for check in club.verify() if not check.ok]:
        sys.exit(f"After the club night, the club fails its check: {faults}")
