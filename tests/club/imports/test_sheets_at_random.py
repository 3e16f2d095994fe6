"""A sheet is edited at random for weeks, and after each the club equals a fresh import of it."""

import shutil
from dataclasses import astuple, dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from random import Random

import pytest

from ladder import Club, SheetChangedError
from tests.effort import seeds
from tests.observing import faults, summaries

PLAYERS = ["Ann", "Bo", "Cy", "Di", "Eve"]
FIRST_DAY = date(2026, 3, 1)


@dataclass(frozen=True)
class Line:
    day: date
    clock: str
    winner: str
    loser: str
    score: str


class Sheet:
    """Players and scores are few, so that equal rows come about by chance."""

    def __init__(self, random, kind):
        self.random, self.kind = random, kind
        self.lines = []
        self.earlier = []

    def line(self, day):
        random = self.random
        clock = random.choice(["", "", "09:00", "13:00", "20:00"]) if self.kind == "timed" else ""
        return Line(day, clock, *random.sample(PLAYERS, 2), random.choice(["", "3-0", "3-1"]))

    def gain_a_row(self):
        at = self.random.randrange(len(self.lines))
        line = self.lines[at]
        self.lines.insert(at, self.random.choice([line, self.line(line.day)]))

    def change(self):
        random, lines, before = self.random, self.lines, list(self.lines)
        at, other = (random.randrange(len(lines)) for _ in range(2))
        line, fresh = lines[at], self.line(lines[at].day)
        day = line.day - timedelta(random.choice([-1, 1, 2, 9]))
        turned = replace(line, winner=line.loser, loser=line.winner)
        match random.randrange(9):
            case 0:
                lines[at] = turned
            case 1:
                lines[at] = replace(turned, day=day)
            case 2:
                lines[at] = replace(line, clock=fresh.clock, score=fresh.score)
            case 3:
                lines[at] = fresh
            case 4:
                lines[:] = [replace(row, day=day) if row.day == line.day else row for row in lines]
            case 5:
                lines[at], lines[other] = lines[other], line
            case 6 if lines[1:]:
                del lines[at]
            case 7 if self.earlier:
                lines[:] = self.earlier.pop()
            case 8:
                random.shuffle(lines)
        self.earlier.append(before)

    def save(self):
        rows = [
            ",".join(["" if self.kind == "undated" else str(row.day), *astuple(row)[1:]])
            for row in (self.lines[::-1] if self.kind == "newest first" else self.lines)
        ]
        Path("results.csv").write_text("\n".join(["date,time,winner,loser,score", *rows]))


def state(club):
    ratings = {row.player: pytest.approx(row.rating) for row in club.standings() if row.games}
    return summaries(club), ratings


def fresh_import(clock):
    club = Club(shutil.copy("empty.db", "fresh.db"), clock=clock)
    club.import_results("results.csv")
    return state(club)


def goes_ahead(club, **options):
    before = club.size()
    try:
        club.import_results("results.csv", **options)
    except SheetChangedError:
        assert club.size() == before
        return False
    return True


@pytest.mark.parametrize("kind", ["dated", "timed", "undated", "newest first"])
@pytest.mark.parametrize("seed", seeds(1, 3))
def test_after_each_week_the_club_equals_a_fresh_import(ready, clock, seed, kind):
    club, random = ready("club.db"), Random(f"{kind} {seed}")
    shutil.copy("club.db", "empty.db")
    sheet = Sheet(random, kind)
    for week in range(7):
        day = FIRST_DAY + timedelta(7 * week)
        clock.now = datetime.combine(day + timedelta(5), time(12), UTC)
        changes = random.choice([0, 1, 1, 3]) if week else 0
        for _ in range(changes):
            sheet.change()
        sheet.lines += [sheet.line(day) for _ in range(random.randint(1, 4) + 2 * (not week))]
        was_in_order = sheet.lines == sorted(sheet.lines, key=lambda line: line.day)
        for _ in range(random.randint(0, 2)):
            sheet.gain_a_row()
        sheet.save()
        if not goes_ahead(club):
            assert changes or not was_in_order, "It has only gained rows."
            if random.random() < 0.3:
                assert goes_ahead(club, keep=True, duplicates="skip")
                assert club.import_results("results.csv").receipt.entry is None
            assert goes_ahead(club, sync=True) or goes_ahead(club, sync=True, force=True)
        assert state(club) == fresh_import(clock)
        assert club.import_results("results.csv", sync=True).receipt.entry is None
    assert faults(club) == []
