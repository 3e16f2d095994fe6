"""Time whole processes against yardsticks in the same run: `python -m tests.benchmarks`.

docs/performance.md gives the method and the latest table. It needs a Unix, for `os.wait4`.
"""

import argparse
import compileall
import tempfile
from pathlib import Path

import ladder
from tests import postgres_server
from tests.benchmarks import chat, corners, hosting
from tests.benchmarks.leagues import write_league
from tests.benchmarks.report import report, report_engines, report_nights
from tests.benchmarks.work import (
    CHALLENGES,
    LARGE,
    LARGEST_SWISS,
    MEDIUM,
    SLOW_SWISS_ROUND,
    SMALL,
    SWISS_PLAYERS,
    Bench,
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[SMALL, MEDIUM, LARGE])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=5, help="of quick work, in each round")
    options = parser.parse_args()
    quick_rounds = options.repeats * options.rounds
    # An installed package has its bytecode, as the yardsticks do.
    compileall.compile_dir(Path(ladder.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for size in options.sizes:
            write_league(bench.folder / f"{size}.csv", size)
        for _ in range(options.rounds):
            for size in options.sizes:
                bench.bulk_round(size)
            for size in (MEDIUM // 10, MEDIUM) if MEDIUM in options.sizes else ():
                bench.import_again(size)
        bench.other_leagues(max(options.sizes), options.rounds)
        for turn in range(quick_rounds):
            bench.quick_round(options.sizes, turn)
        bench.challenge_ladder(min(CHALLENGES, max(options.sizes)), quick_rounds)
        bench.pages(options.sizes, 6 * quick_rounds)
        chat.measure(bench, options.sizes, 2 * quick_rounds)
        shared_size = min(options.sizes, key=lambda size: abs(size - MEDIUM))
        if postgres_server.URL:
            bench.on_postgres(shared_size, options.rounds, options.repeats)
        bench.season_table(options.sizes, quick_rounds)
        bench.swiss_round(options.rounds, SWISS_PLAYERS)
        if max(options.sizes) > SMALL:
            bench.swiss_round(options.rounds, SWISS_PLAYERS + 2, SLOW_SWISS_ROUND)
            bench.swiss_round(options.rounds, LARGEST_SWISS)
        bench.drafts(options.rounds)
        bench.social_rounds(options.rounds)
        bench.label_table(shared_size, options.rounds)
        bench.crowd(min(options.sizes))
        clubs = hosting.CLUBS if max(options.sizes) > SMALL else hosting.FEW_CLUBS + 1
        hosting.measure(bench, clubs, requests=2 * clubs)
        bench.sites(max(options.sizes))
        for _ in range(options.rounds):
            bench.club_night(shared_size)
        members = corners.measure(bench, options.rounds, is_a_trial=max(options.sizes) < LARGE)
        report(bench, options.sizes)
        corners.report(bench, members)
        if postgres_server.URL:
            report_engines(bench, shared_size)
        report_nights(bench.nights)


if __name__ == "__main__":
    main()
