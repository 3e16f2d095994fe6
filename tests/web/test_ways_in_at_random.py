"""Real matches arrive by random ways in, some twice. With true answers, each is on file once."""

from collections import Counter
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from ladder import AlreadyEnteredError, BadResultsError, SheetChangedError
from tests.effort import seeds
from tests.observing import faults


class Real(NamedTuple):
    """Its score is its own, which is how the test knows it in the club."""

    day: date
    winner: str
    loser: str
    score: str

    @property
    def summary(self):
        return f"{self.winner} beat {self.loser} {self.score}"


class Reporters:
    """Each sends a match by its own way in, and answers a question truthfully."""

    def __init__(self, club, phone):
        self.club, self.phones = club, {name: phone(name) for name in ("A", "B", "C", "Boss")}
        self.rows, self.keys, self.questions = [], count(), 0

    def number_of(self, real):
        return next((row.match for row in self.club.matches() if row.summary == real.summary), None)

    def answer(self, real):
        self.questions += 1
        number = self.number_of(real)
        return {"same_as": number} if number else {"another": True}

    def by_form(self, name, real, on):
        result, other = ("won", real.loser) if name == real.winner else ("lost", real.winner)
        fields = {"opponent": other, "result": result, "score": real.score, "on": on or ""}
        fields["request_key"] = str(next(self.keys))
        if self.phones[name].post("/enter", **fields).status_code == 409:
            assert (
                self.phones[name].post("/enter", **fields, **self.answer(real)).status_code == 303
            )

    def by_api(self, name, real, on):
        body = {"sides": [real.winner, real.loser], "score": real.score, "on": on}
        if self.phones[name].api("/matches", **body).status_code == 409:
            assert self.phones[name].api("/matches", **body, **self.answer(real)).status_code < 300

    def in_the_terminal(self, real, on):
        try:
            self.club.record(real.winner, real.loser, score=real.score, on=on)
        except AlreadyEnteredError:
            self.club.record(real.winner, real.loser, score=real.score, on=on, **self.answer(real))

    def on_club_night(self, real, on):
        boss = self.club.for_visitor(self.club.visitor(self.phones["Boss"].token))
        result = {"sides": [real.winner, real.loser], "score": real.score}
        try:
            boss.record_many([result], on=on)
        except BadResultsError:
            boss.record_many([result | self.answer(real)], on=on)

    def in_the_sheet(self, real, _):
        self.rows.append(f"{real.day},{real.winner},{real.loser},{real.score}")
        Path("sheet.csv").write_text("\n".join(["date,winner,loser,score", *self.rows]))
        try:
            self.club.import_results("sheet.csv", order="oldest")
        except SheetChangedError as question:
            (doubt,) = question.differences
            self.questions += 1
            is_same = doubt.match == self.number_of(real)
            answer = {"duplicates": "skip"} if is_same else {"new": [doubt.line]}
            self.club.import_results("sheet.csv", order="oldest", **answer)

    def ways_for(self, real, random):
        def player(name):
            send = random.choice([self.by_form, self.by_api])
            return lambda real, on: send(name, real, on)

        others = [self.in_the_terminal, self.on_club_night, self.in_the_sheet]
        return random.sample(
            [player(real.winner), player(real.loser), *others], random.randint(1, 3)
        )


@pytest.mark.parametrize("seed", seeds(2, 6))
def test_each_real_match_is_on_file_once(club, phone, clock, seed):
    random, reporters, reals, to_send = Random(seed), Reporters(club, phone), [], []
    for day in range(6):
        today = clock.now.date()
        for _ in range(random.randint(2, 5) if day < 4 else 0):
            real = Real(today, *random.sample("ABC", 2), f"99-{len(reals)}")
            reals.append(real)
            ways = reporters.ways_for(real, random)
            to_send += [(today + timedelta(random.choice([0, 0, 1, 2])), real, way) for way in ways]
        random.shuffle(to_send)
        for _, real, send in (entry for entry in to_send if entry[0] == today):
            # Some people leave out the day, even of an older match.
            send(real, random.choice([None, str(real.day)]))
            clock.advance(minutes=1)
        clock.advance(days=1)
    clock.advance(days=4)
    counted = Counter(row.summary for row in club.matches(statuses=["counted"]))
    assert counted == Counter(real.summary for real in reals)
    assert (club.size().matches, faults(club)) == (len(reals), [])
    assert reporters.questions
