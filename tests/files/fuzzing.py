"""A fuzzer for the readers of scores, days, PGN, TRF, JSON and sheets.

Each input must give a result or a refusal, within a cap on processor time and on memory.
`python -m tests.files.fuzzing COUNT [SEED]` tries that many for each reader, and prints the faults.
"""

import json
import random
import resource
import signal
import sys
import traceback
from pathlib import Path

from ladder.errors import LadderError
from ladder.files.read.dates import detect_date_order, parse_clock, parse_day_and_time
from ladder.scores.parser import parse_score
from tests.files.saving import read

SECONDS, BYTES = 5, 2**30
CASES = Path(__file__).parent / "cases"
PIECES = [
    *"0123456789½²٣-–+:/.,;()[]{}\"'\\ \t\n\r\0=*?%&|Ee",
    *("1e99", "NaN", "-0", "9" * 30, "9" * 5000, "1/2", "w/o", "ret", "pens", "DNF", " to "),
    *("2026-02-30", "0000", "9999-12-31T23:59-12:00", "24:00", " UTC", "Z", "Mar", "\ud800"),
    *('[White "', '"]', "001 ", "XXR ", "132", "240 H ", "299 ", "  12 w 1", "12w1", "null"),
]
KEYS = ["id", "name", "players", "playerId", "score", "winner", "loser", "date", "teams", "", "1"]


def read_score(text):
    for sides, lowest_wins in ((2, False), (2, True), (3, False)):
        try:
            score = parse_score(text, sides, lowest_wins)
            assert score.totals is None or len(score.places) == sides
        except LadderError:
            continue


def read_day(text):
    try:
        parse_clock(text)
    except LadderError:
        parse_day_and_time(text, detect_date_order([text], None, "dmy"))


def read_file(text):
    reading = read(text.encode(errors="surrogatepass"))
    assert all(len(row.sides) == len(row.result.places) for row in reading.rows)


def files(pattern):
    return [path.read_text("utf-8") for path in sorted(CASES.glob(pattern))]


READERS = {
    "scores": (read_score, ["3-1", "7-6(5) 3-6 [10-8]", "1-1 (4-3 pens)", "1:02.4 1:04", "2½-1½"]),
    "days": (read_day, ["2026-03-14T19:30Z", "14/03/26", "Sat 14 March 2026 7pm", "46095.5"]),
    "pgn": (read_file, files("*.pgn")),
    "trf": (read_file, files("*.trf")),
    "json": (read_file, files("*.json")),
    "sheets": (read_file, files("*.csv")),
}


def mutated(rng, text):
    """Insert, delete, replace or repeat some pieces of a text."""
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 1, 1, 2, 5, 30])
        piece = rng.choice([*rng.sample(PIECES, 3), "", text[start:end]])
        text = text[:start] + piece * rng.choice([1] * 12 + [2, 50, 3000]) + text[end:]
    return text[:200_000]


def tree(rng, depth):
    """Any JSON, since nearly every mutation of a text breaks its syntax."""
    if not depth or rng.random() < 0.2:
        return rng.choice([None, True, 0, 1, 2, -1, 1e300, "Ann", "Bo", "3-1", "2026-03-14", ""])
    if rng.random() < 0.4:
        return [tree(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {key: tree(rng, depth - 1) for key in rng.sample(KEYS, rng.randint(0, 4))}


def out_of_time(*_):
    raise TimeoutError


def faults(count, seed):
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    signal.signal(signal.SIGVTALRM, out_of_time)
    for name, (reader, samples) in READERS.items():
        for number in range(count):
            rng = random.Random(f"{name} {seed} {number}")
            is_tree = name == "json" and number % 2
            text = json.dumps({"a": tree(rng, 5)}) if is_tree else mutated(rng, rng.choice(samples))
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
            try:
                reader(text)
            except LadderError:
                continue
            except Exception as error:
                last = traceback.extract_tb(error.__traceback__)[
                    -1 - isinstance(error, TimeoutError)
                ]
                where = f"{Path(last.filename).name}:{last.lineno}"
                yield f"{name} {number}: {type(error).__name__} at {where} for {text[:300]!a}"
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)


if __name__ == "__main__":
    found = list(faults(int(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "0"))
    print(*found, f"{len(found)} faults", sep="\n")
    sys.exit(bool(found))
