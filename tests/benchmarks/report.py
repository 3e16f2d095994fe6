"""The targets, and the tables of results."""

import os
import platform
from statistics import median, quantiles

from tests.benchmarks import chat, hosting
from tests.benchmarks.club_night import IDLE
from tests.benchmarks.work import (
    AGAIN,
    BOX_PLAYERS,
    BULK,
    BY_LABEL,
    CHALLENGES,
    CONNECTED,
    DRAFTING,
    FOOTBALL,
    IN_DOUBLES,
    IN_SEASONS,
    LABELLED_REPLAY,
    LARGE,
    LARGEST_SWISS,
    MEDIUM,
    ON_A_LADDER,
    ON_BOTH_ENGINES,
    OTHER_RULES,
    PAGES,
    PHONES,
    POINTS,
    POSTGRES,
    PREDICT,
    PUBLISH_AGAIN,
    QUICK,
    SEASON_TABLE,
    SITE_IMPORT,
    SITES,
    SLOW_SWISS_ROUND,
    SMALL,
    SOCIAL_DRAWS,
    SOCIAL_PLAYERS,
    SWISS_PLAYERS,
    SWISS_ROUND,
)

# The work and its size, the yardstick and its size, and the ratio to reach.
TARGETS = [
    *((work, None, "start-up", None, 0.6) for work in ("--help", "calc")),
    *((work, LARGE, "start-up", None, 1.5) for work in QUICK),
    *((work, LARGE, work, SMALL, 1.2) for work in QUICK),
    ("match void", LARGE, "start-up", None, 1.5),
    ("replay --k 16", MEDIUM, "peer", MEDIUM, 1.0),
    *(
        (work, LARGE, "peer", LARGE, 0.5)
        for work in ("replay --k 16", IN_DOUBLES, IN_SEASONS, *OTHER_RULES)
    ),
    ("import", MEDIUM, "peer", MEDIUM, 3),
    *((work, LARGE, "peer", LARGE, 10 if work == "import" else 12) for work in BULK),
    (AGAIN, MEDIUM, AGAIN, MEDIUM // 10, 10),
    *((page, LARGE, page, SMALL, 1.5) for page in PAGES),
    *((work, LARGE, "standings page", LARGE, 5) for work in chat.COMMANDS),
    *((work, CHALLENGES, "start-up", None, 2) for work in ON_A_LADDER),
    (SEASON_TABLE, LARGE, "start-up", None, 1.5),
    (SWISS_ROUND, SWISS_PLAYERS, "start-up", None, 10),
    (SLOW_SWISS_ROUND, SWISS_PLAYERS + 2, "start-up", None, 10),
    (SWISS_ROUND, LARGEST_SWISS, SWISS_ROUND, SWISS_PLAYERS, 25),
    *((work, BOX_PLAYERS, "start-up", None, 2) for work in DRAFTING),
    *((work, LARGE, "start-up", None, 2) for work in (POINTS, PREDICT)),
    *((work, SOCIAL_PLAYERS, "start-up", None, 3) for work in SOCIAL_DRAWS),
    (BY_LABEL, MEDIUM, LABELLED_REPLAY, MEDIUM, 1.0),
    (CONNECTED, PHONES, CONNECTED, 1, 1.5),
    (hosting.ON_A_HOST, hosting.CLUBS, hosting.ALONE, hosting.MATCHES, 1.5),
    (hosting.MEMORY, hosting.CLUBS, hosting.MEMORY, hosting.FEW_CLUBS, 1.5),
    ("publish", SITES[1], "publish", SITES[0], 10),
    *(("publish", club, SITE_IMPORT, club, 10) for club in (SITES[1], FOOTBALL)),
    *((PUBLISH_AGAIN, club, "publish", club, 0.5) for club in (SITES[1], FOOTBALL)),
]


def report(bench, sizes):
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(f"| Median seconds (peak MB) | {' | '.join(f'{size:,} matches' for size in sizes)} |")
    print("|---|" + "---:|" * len(sizes))
    for work in (
        "start-up",
        "--help",
        "calc",
        *QUICK,
        "match void",
        POINTS,
        PREDICT,
        SEASON_TABLE,
        "plain script",
        "peer",
        "replay --k 16",
        *OTHER_RULES,
        *BULK,
        *PAGES,
    ):
        keys = [(work, size if (work, size) in bench.seconds else None) for size in sizes]
        cells = [
            f"{bench.time(*key):.3f}"
            + (f" ({bench.megabytes[key]:.0f})" if work not in PAGES else "")
            for key in keys
        ]
        print(f"| {work} | {' | '.join(cells)} |")
    print("\n| Work | Against | Ratio | Target | Met |\n|---|---|---:|---:|---|")
    for work, size, yardstick, its_size, target in TARGETS:
        if {(work, size), (yardstick, its_size)} <= bench.seconds.keys():
            ratio = bench.time(work, size) / bench.time(yardstick, its_size)
            against = f"itself at {its_size:,}" if yardstick == work else yardstick
            at = f" at {size:,}" if isinstance(size, int) else f" of {size}" if size else ""
            met = "yes" if ratio <= target else "no"
            print(f"| {work}{at} | {against} | {ratio:.2f} | {target} | {met} |")


def report_engines(bench, size):
    print(f"\n| Median seconds at {size:,} matches | SQLite | PostgreSQL | Ratio |")
    print("|---|---:|---:|---:|")
    for work in ON_BOTH_ENGINES:
        in_a_file, on_a_server = bench.time(work, size), bench.time(work, POSTGRES)
        print(f"| {work} | {in_a_file:.3f} | {on_a_server:.3f} | {on_a_server / in_a_file:.2f} |")


def report_nights(nights):
    print(
        "\n| Engine | Request | When | Requests | Median ms | × idle | 99th percentile | × idle |"
    )
    print("|---|---|---|" + "---:|" * 5)
    for engine, seconds in nights.items():
        for (kind, phase), times in sorted(seconds.items(), key=lambda each: each[0][0]):
            pairs = zip(_middle_and_tail(times), _middle_and_tail(seconds[kind, IDLE]), strict=True)
            figures = " | ".join(f"{own * 1000:,.0f} | {own / idle:.1f}" for own, idle in pairs)
            print(f"| {engine} | {kind} | {phase} | {len(times):,} | {figures} |")


def _middle_and_tail(times):
    return median(times), quantiles(times, n=100, method="inclusive")[-1] if times[1:] else times[0]
