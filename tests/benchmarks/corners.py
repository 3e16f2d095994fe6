"""Pages, routes and commands in a club of ten years, and in one with ten times its members."""

from contextlib import ExitStack
from urllib.parse import quote

from tests import mail_server
from tests.benchmarks import web
from tests.benchmarks.corner_work import COMMANDS, PATHS, command_words, lines
from tests.benchmarks.web import LADDER
from tests.benchmarks.work import apart

MEMBERS, MONTHS = (400, 4000), 120
TARGET = 1.5
_COMMANDS_OF_A_TRIAL = 3
_QUICK_REPEATS = 3


def _write_club(path, members, months, mail_port):
    from tests.benchmarks import old_clubs

    old_clubs.write_old_club(path, members, months)
    return old_clubs.bring_up_to_today(path, mail_server.Inbox(mail_port))


def measure(bench, rounds, is_a_trial):
    """Ask each club in turn, as an organiser who also plays. Return the clubs' sizes."""
    sizes, months = ((40, 80), 1) if is_a_trial else (MEMBERS, MONTHS)
    with mail_server.running() as inbox:
        clubs = {
            size: apart(_write_club, bench.folder / f"old-{size}.db", size, months, inbox.port)
            for size in sizes
        }
        measure_clubs(bench, clubs, rounds, _COMMANDS_OF_A_TRIAL if is_a_trial else None)
    return sizes


def measure_clubs(bench, clubs, rounds, most_commands=None):
    for line in [*lines(COMMANDS)][:most_commands] * rounds:
        for members, subjects in clubs.items():
            bench.run([*LADDER, *command_words(line, subjects)], line, members)
            (bench.folder / "backup.db").unlink(missing_ok=True)  # A backup overwrites nothing.
    with ExitStack() as stack:
        ports = {
            members: stack.enter_context(web.serving(subjects["db"], bench.folder))
            for members, subjects in clubs.items()
        }
        for path, grows in lines(PATHS).items():
            # A server compiles a page's templates when it is first asked for it.
            for turn in range(rounds) if grows else range(-1, _QUICK_REPEATS * rounds):
                for members, subjects in clubs.items():
                    seconds = _fetch(ports[members], path, subjects)
                    bench.seconds[path, members] += [seconds] * (turn >= 0)


def _fetch(port, path, subjects):
    token = subjects["token"]
    is_api = path.startswith("/api/")
    headers = {"Authorization": f"Bearer {token}"} if is_api else {"Cookie": f"ladder-old={token}"}
    with web.phone(port) as connection:
        return web.fetch(connection, quote(path.format(**subjects), "/?=&"), headers)


def report(bench, sizes):
    """Print every time, the largest ratios first, and count those that meet the target."""
    small, large = sizes
    for title, table in (("Pages and routes", PATHS), ("Commands", COMMANDS)):
        times = {
            work: (bench.time(work, small), bench.time(work, large), grows)
            for work, grows in lines(table).items()
            if bench.seconds[work, small]
        }
        print(f"\n| {title}, in median seconds | {small:,} members | {large:,} members | Ratio |")
        print("|---|---:|---:|---:|")
        for work in sorted(times, key=lambda work: times[work][0] / times[work][1]):
            few, many, grows = times[work]
            print(f"| `{work}`{' (grows)' * grows} | {few:.3f} | {many:.3f} | {many / few:.2f} |")
        fixed = [many / few for few, many, grows in times.values() if not grows]
        met = sum(ratio <= TARGET for ratio in fixed)
        print(f"\nOf the {len(fixed)} that show a fixed amount, {met} are within {TARGET}.")
