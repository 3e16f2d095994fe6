"""The work that is timed."""

import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median

from tests import postgres_server
from tests.benchmarks import club_night, web
from tests.benchmarks.leagues import write_league
from tests.benchmarks.web import LADDER

SMALL, MEDIUM, LARGE = 1000, 100_000, 1_000_000
START_UP = [sys.executable, "-c", "import typer, sqlalchemy.orm"]
PEER = [sys.executable, str(Path(__file__).with_name("peer.py"))]
PLAIN_SCRIPT = [sys.executable, str(Path(__file__).with_name("plain_script.py"))]
QUICK = ("record", "standings --top 20", "history PLAYER")
BULK = ("import", "replay --apply", "verify", "export history", "export matches")
OTHER_RULES = ("replay --margin log", "replay --preset chess", "replay --system glicko2")
IN_DOUBLES, IN_SEASONS = "replay --k 16 of doubles", "replay --k 16 with ten seasons"
AGAIN = "import again, undated and re-sorted"
CHALLENGES = 20_000
ON_A_LADDER = ("standings --in", "record for a challenge")
SEASON_TABLE = "standings --in a round robin"
SWISS_ROUND, SWISS_PLAYERS, LARGEST_SWISS = "competition next in a Swiss", 200, 1000
SLOW_SWISS_ROUND = "competition next in a Swiss with odd score groups"
BOX_PLAYERS = 400
DRAFTING = {
    "competition next --draft": ("next", "Boxes", "Next", "--draft"),
    "competition swap in a draft": ("swap", "Next", "Player 1", "Player 200"),
    "competition publish": ("publish", "Next"),
}
SOCIAL_PLAYERS = 40
SOCIAL_DRAWS = {
    f"competition {work}": ("competition", *words)
    for work, words in {
        "add of a whole Americano": ("add", "Padel", "--kind", "social"),
        "next in a Mexicano": ("next", "mexicano"),
        "next in a balanced evening": ("next", "balanced"),
    }.items()
}
BY_LABEL, LABELLED_REPLAY = "standings --label", "replay --k 16 of that club"
PAGES = {"standings page": "/", "player page": "/player?name=Player+1"}
POINTS, PREDICT = "standings --by points --top 50", "predict"
POSTGRES = "PostgreSQL"
ON_BOTH_ENGINES = (*QUICK, "match void", "replay --k 16", *BULK, *PAGES)
CONNECTED, PHONES = "standings page with connections open", 300
SITES, SITE_IMPORT, FOOTBALL = (5000, 50_000), "its import", "football"
PUBLISH_AGAIN = "publish again after one result"


def apart(function, *arguments):
    """Do work in another process. A child's peak memory would count what this one had grown to."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def _write_ladder(path, size):
    from tests.benchmarks.ladders import write_ladder

    return write_ladder(path, size)


def _in_tournaments(function, *arguments):
    from tests.benchmarks import tournaments

    return getattr(tournaments, function)(*arguments)


def _write_undated(path, size, is_shuffled):
    write_league(path, size)
    header, *rows = (line.partition(",")[2] for line in path.read_text().splitlines())
    rows = Random(size).sample(rows, size * 99 // 100) if is_shuffled else rows
    path.write_text("\n".join([header, *rows]))


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.seconds = defaultdict(list)
        self.megabytes = defaultdict(float)
        self.nights = defaultdict(lambda: defaultdict(list))

    def run(self, command, work=None, size=None):
        """Run a process to its end, note its time and peak memory, and return what it printed."""
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=out, stderr=err, cwd=self.folder)
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0), err.seek(0)
            if process.returncode:
                sys.exit(f"{command} failed:\n{err.read()}")
            self.seconds[work, size].append(elapsed)
            peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            self.megabytes[work, size] = max(self.megabytes[work, size], peak)
            return out.read()

    def ladder(self, size, *arguments, work=None):
        return self.run([*LADDER, *arguments, "--db", f"{size}.db"], work, size)

    def bulk_round(self, size):
        (self.folder / f"{size}.db").unlink(missing_ok=True)
        self.ladder(size, "init")
        self.ladder(size, "import", f"{size}.csv", work="import")
        ours = {
            row["player"]: row["rating"]
            for row in json.loads(self.ladder(size, "standings", "--format", "json"))
        }
        for yardstick, program in (("plain script", PLAIN_SCRIPT), ("peer", PEER)):
            table = self.run([*program, f"{size}.csv"], yardstick, size).splitlines()
            theirs = {name: float(rating) for name, rating in csv.reader(table)}
            if ours.keys() != theirs.keys() or any(
                abs(ours[name] - theirs[name]) > 1e-6 for name in ours
            ):
                sys.exit(f"At {size:,} matches, the {yardstick}'s ratings differ from ours.")
        for work in ("replay --k 16", *OTHER_RULES):
            self.ladder(size, *work.split(), work=work)
        self.run([*PEER, f"{size}.csv"], "peer", size)
        self.ladder(size, "replay", "--k", "16", "--apply", work="replay --apply")
        self.ladder(size, "verify", work="verify")
        for report in ("history", "matches"):
            self.ladder(size, "export", report, "-o", f"{report}.csv", work=f"export {report}")
            (self.folder / f"{report}.csv").unlink()  # Or the next export would check it first.

    def other_leagues(self, size, rounds):
        """Replay a league of doubles, and one whose ratings regress at each of its seasons."""
        write_league(self.folder / "doubles.csv", size, side=2)
        self.ladder("doubles", "init")
        self.ladder("doubles", "import", "doubles.csv")
        self.ladder("seasons", "init", "--regress", "0.25")
        for year in range(2010, 2020):
            self.ladder("seasons", "season", "start", f"Season {year}", "--on", f"{year}-07-01")
        self.ladder("seasons", "import", f"{size}.csv")
        for _ in range(rounds):
            for work, club in ((IN_DOUBLES, "doubles.db"), (IN_SEASONS, "seasons.db")):
                self.run([*LADDER, "replay", "--k", "16", "--db", club], work, size)

    def import_again(self, size):
        """Import a sheet without its dates, and then shuffled, with one row in a hundred gone."""
        (self.folder / "sheet.db").unlink(missing_ok=True)
        self.ladder("sheet", "init")
        for work, options in ((None, []), (AGAIN, ["--keep"])):
            apart(_write_undated, self.folder / "sheet.csv", size, bool(work))
            self.run([*LADDER, "import", "sheet.csv", "--db", "sheet.db", *options], work, size)

    def quick_round(self, sizes, turn):
        self.run([*LADDER, "--help"], "--help")
        self.run([*LADDER, "calc", "1600", "1500"], "calc")
        for size in sizes:
            self.run(START_UP, "start-up")
            self.ladder(size, "record", "Player 1", "Player 2", work="record")
            self.ladder(size, "standings", "--top", "20", work="standings --top 20")
            self.ladder(size, "history", "Player 1", work="history PLAYER")
            self.ladder(size, *POINTS.split(), work=POINTS)
            self.ladder(size, "predict", "Player 1", "Player 3", work=PREDICT)
            self.ladder(size, "match", "void", str(size - 50 - turn), work="match void")

    def challenge_ladder(self, size, rounds):
        """Show a long ladder's table, and enter the results of its open challenges."""
        unplayed = apart(_write_ladder, self.folder / "ladder.db", size)
        table, result = ON_A_LADDER
        for number, sides in list(unplayed.items())[:rounds]:
            self.run(START_UP, "start-up")
            self.run([*LADDER, "standings", "--in", "Ladder", "--db", "ladder.db"], table, size)
            self.run([*LADDER, "record", *sides, "--db", "ladder.db"], result, size)
            played = number
        rows = self.ladder("ladder", "challenge", "list", "--format", "csv").splitlines()
        if len(rows) != size + 1 or ",played," not in rows[played]:
            sys.exit("A result did not fill its challenge.")
        self.ladder("ladder", "verify")

    def season_table(self, sizes, rounds):
        """Add a finished season to each league, and show its table."""
        for size in sizes:
            apart(_in_tournaments, "write_season", self.folder / f"{size}.db")
        for _ in range(rounds):
            for size in sizes:
                self.run(START_UP, "start-up")
                self.ladder(size, "standings", "--in", "Season", work=SEASON_TABLE)

    def swiss_round(self, rounds, players, work=SWISS_ROUND):
        """Pair the next round of a Swiss, again and again."""
        club = f"swiss-{players}"
        write = "write_swiss" if work == SWISS_ROUND else "write_slow_swiss"
        apart(_in_tournaments, write, self.folder / f"{club}.db", players)
        for _ in range(rounds):
            self.run(START_UP, "start-up")
            command = [*LADDER, "competition", "next", "Swiss", "--db", f"{club}.db"]
            if "Board" not in self.run(command, work, players):
                sys.exit("The Swiss did not pair its round.")
            self.ladder(club, "undo")

    def drafts(self, rounds):
        """Draft the next cycle of boxes, change it and publish it, again and again."""
        apart(_in_tournaments, "write_boxes", self.folder / "boxes.db", BOX_PLAYERS)
        for _ in range(rounds):
            self.run(START_UP, "start-up")
            for work, words in DRAFTING.items():
                self.run([*LADDER, "competition", *words, "--db", "boxes.db"], work, BOX_PLAYERS)
            for _ in DRAFTING:
                self.ladder("boxes", "undo")

    def social_rounds(self, rounds):
        """Draw an evening of each sort, again and again."""
        apart(_in_tournaments, "write_evenings", self.folder / "social.db", SOCIAL_PLAYERS)
        for _ in range(rounds):
            for work, words in SOCIAL_DRAWS.items():
                self.run(START_UP, "start-up")
                self.run([*LADDER, *words, "--db", "social.db"], work, SOCIAL_PLAYERS)
                self.ladder("social", "undo")

    def label_table(self, size, rounds):
        """Work out the table of a label that nine matches in ten have, and replay their club."""
        header, *rows = (self.folder / f"{size}.csv").read_text().splitlines()
        rows = (f"{row},{'Pool' if at % 10 else 'Darts'}" for at, row in enumerate(rows))
        (self.folder / "labels.csv").write_text("\n".join([f"{header},label", *rows]))
        self.ladder("labels", "init")
        self.ladder("labels", "import", "labels.csv")
        works = {
            BY_LABEL: ("standings", "--label", "pool"),
            LABELLED_REPLAY: ("replay", "--k", "16"),
        }
        for _ in range(rounds):
            for work, words in works.items():
                self.run([*LADDER, *words, "--db", "labels.db"], work, size)

    def pages(self, sizes, rounds):
        with ExitStack() as stack:
            ports = {
                size: stack.enter_context(web.serving(f"{size}.db", self.folder)) for size in sizes
            }
            for _ in range(rounds):
                for page, path in PAGES.items():
                    for size, port in ports.items():
                        with web.phone(port) as connection:
                            self.seconds[page, size].append(web.fetch(connection, path))

    def crowd(self, size):
        """Time the standings on one phone after another, and then with all of them connected."""
        # macOS lets a process open only 256 files unless it asks for more.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * PHONES), hard))
        with web.serving(f"{size}.db", self.folder) as port:
            for _ in range(PHONES // 3):
                self.seconds[CONNECTED, 1] += web.crowd(port, 1)
            self.seconds[CONNECTED, PHONES] = web.crowd(port, PHONES)

    def publish(self, name, source):
        """Import a file into a new club, and publish that. Then do so after one more result."""
        for _ in range(3):
            (self.folder / "site.db").unlink(missing_ok=True)
            self.ladder("site", "init")
            self.run([*LADDER, "import", source, "--db", "site.db"], SITE_IMPORT, name)
        publish = [*LADDER, "publish", f"site-{name}", "--db", "site.db"]
        self.run(publish, "publish", name)
        table = json.loads(self.ladder("site", "standings", "--format", "json"))
        middle = len(table) // 2  # Where the most ranks change.
        self.ladder("site", "record", table[middle]["player"], table[middle - 1]["player"])
        self.run(publish, PUBLISH_AGAIN, name)

    def sites(self, largest):
        for size in (size for size in SITES if size <= largest):
            write_league(self.folder / "site.csv", size)
            self.publish(size, "site.csv")
        if data := os.environ.get("LADDER_REFERENCE_DATA"):
            self.publish(FOOTBALL, Path(data).resolve() / "international-football/results.csv")

    def on_postgres(self, size, rounds, repeats):
        """Do the main work again, on a server."""

        def run(work, *arguments):
            self.run([*LADDER, *(arguments or work.split()), "--db", url], work, POSTGRES)

        for _ in range(rounds):
            with postgres_server.database() as url:
                run("init")
                run("import", "import", f"{size}.csv")
                run("replay --k 16")
                run("replay --apply", "replay", "--k", "16", "--apply")
                run("verify")
                for report in ("history", "matches"):
                    run(f"export {report}", "export", report, "-o", f"{report}.csv")
                for turn in range(repeats):
                    run("record", "record", "Player 1", "Player 2")
                    run("standings --top 20")
                    run("history PLAYER", "history", "Player 1")
                    run("match void", "match", "void", str(size - 50 - turn))
                with web.serving(url, self.folder) as port:
                    for page, path in [*PAGES.items()] * 6 * repeats:
                        with web.phone(port) as connection:
                            self.seconds[page, POSTGRES].append(web.fetch(connection, path))

    def club_night(self, size):
        """Hold a club night on each engine, with an import of this many matches."""
        write_league(self.folder / "club.csv", club_night.MATCHES)
        write_league(self.folder / "archive.csv", size, seed=2)
        (self.folder / "night.db").unlink(missing_ok=True)
        club_night.hold(str(self.folder / "night.db"), self.folder, size, self.nights["SQLite"])
        if postgres_server.URL:
            with postgres_server.database() as url:
                club_night.hold(url, self.folder, size, self.nights[POSTGRES])

    def time(self, work, size):
        return median(self.seconds[work, size])
