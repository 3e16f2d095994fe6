"""One host with many clubs, against a server with one of them."""

import shutil
import subprocess
import time
from contextlib import ExitStack

from tests.benchmarks import web
from tests.benchmarks.leagues import write_league

CLUBS, FEW_CLUBS, MATCHES = 200, 10, 5000
ON_A_HOST, ALONE = "standings page on a host", "that of a lone club"
MEMORY = "a host's memory"


def _megabytes(server):
    listed = subprocess.run(["ps", "-o", "rss=", "-p", str(server.pid)], capture_output=True)
    return int(listed.stdout) / 1024


def _page(port, path):
    with web.phone(port) as connection:
        return web.fetch(connection, path)


def measure(bench, clubs, requests):
    """Ask each club of a host for a page in turn. Note the times, and the memory afterwards."""
    write_league(bench.folder / "lone.csv", MATCHES)
    bench.ladder("lone", "init")
    bench.ladder("lone", "import", "lone.csv")
    with ExitStack() as stack:
        alone, hosts = stack.enter_context(web.serving("lone.db", bench.folder)), {}
        for count in (FEW_CLUBS, clubs):
            (folder := bench.folder / f"host-{count}").mkdir()
            for number in range(count):
                shutil.copy(bench.folder / "lone.db", folder / f"club-{number}.db")
            hosts[count] = stack.enter_context(web.running(["host", folder, "--no-backups"]))
        time.sleep(clubs / 4 + 2)  # As it starts, a host looks at four clubs a second.
        for turn in range(requests):
            bench.seconds[ALONE, MATCHES].append(_page(alone, "/"))
            for count, (_, port) in hosts.items():
                bench.seconds[ON_A_HOST, count].append(_page(port, f"/club-{turn % count}/"))
        for count, (server, _) in hosts.items():
            bench.seconds[MEMORY, count].append(_megabytes(server))
