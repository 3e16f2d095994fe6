"""Pages, routes and commands in a club of ten years, and in one with ten times its members."""

from contextlib import ExitStack
from urllib.parse import quote

from tests.benchmarks import web
from tests.benchmarks.web import LADDER
from tests.benchmarks.work import apart

MEMBERS, MONTHS = (400, 4000), 120
PATHS = (
    "/",
    "/?by=points",
    "/?label=Court 1",
    "/players",
    "/player?name=Player 1",
    "/matches",
    "/matches/10",
    "/competitions",
    "/competition?name=Boxes",
    "/competition?name=Cup 1",
    "/ladder?name=Ladder",
    "/challenges/1",
    "/enter",
    "/me",
    "/me/data.json",
    "/organise",
    "/organise/members",
    "/organise/competition?name=Boxes",
    "/api/competitions",
    "/api/labels",
    "/api/matches?last=20",
    "/api/standings?top=20",
)
COMMANDS = {
    "competition list": (),
    "player show": ("Player 1",),
    "fixture list": ("Player 1",),
    "match show": ("10",),
    "challenge targets": ("Player 2",),
}
WORK = (*PATHS, *COMMANDS)


def _in_old_clubs(function, *arguments):
    from tests.benchmarks import old_clubs

    return getattr(old_clubs, function)(*arguments)


def write_clubs(bench, sizes, months):
    for members in sizes:
        apart(_in_old_clubs, "write_old_club", bench.folder / f"old-{members}.db", members, months)


def measure(bench, sizes, rounds):
    """Ask each club in turn, as an organiser who also plays."""
    clubs = {members: f"old-{members}.db" for members in sizes}
    with ExitStack() as stack:
        servers = {}
        for members, db in clubs.items():
            token = apart(_in_old_clubs, "organisers_token", bench.folder / db)
            servers[members] = stack.enter_context(web.serving(db, bench.folder)), token
        for path in PATHS * rounds:
            for members, (port, token) in servers.items():
                headers = (
                    {"Authorization": f"Bearer {token}"}
                    if path.startswith("/api/")
                    else {"Cookie": f"ladder-{port}={token}"}
                )
                with web.phone(port) as connection:
                    seconds = web.fetch(connection, quote(path, "/?="), headers)
                bench.seconds[path, members].append(seconds)
    for work, words in [*COMMANDS.items()] * rounds:
        for members, db in clubs.items():
            bench.run([*LADDER, *work.split(), *words, "--db", db], work, members)


def report(bench, sizes):
    small, large = sizes
    print(f"\n| Median seconds | {small:,} members | {large:,} members | Ratio |")
    print("|---|---:|---:|---:|")
    for work in WORK:
        few, many = bench.time(work, small), bench.time(work, large)
        print(f"| `{work}` | {few:.3f} | {many:.3f} | {many / few:.1f} |")
