"""Random actions on a ladder, checked after each against lines that share no code with it.

Every action has a time of day of its own, so that its time alone says where it belongs.
LADDER_TEST_STEPS asks for longer runs, and LADDER_TEST_SEEDS for more.
"""

import copy
import os
from collections import Counter
from datetime import date, datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest

from ladder import LadderError, StorageError
from ladder.rating.moments import day_of
from tests.effort import seeds
from tests.observing import faults, file, signed_in, sql

pytestmark = pytest.mark.no_case_on_postgres

STEPS = int(os.environ.get("LADDER_TEST_STEPS", "100"))
NAMES, REPLY, PLAY, DROP = "ABCDEFGHIJ", 3, 8, 2
DAY = timedelta(1)
SEATING = ("join", "withdraw", "move", "away")
UNMARKED = {"entry": None, "is_late": False, "lost_result": False}
EVERY_STATUS = ["counted", "void", "waiting", "disputed"]


def fact(kind, at, *sides, **more):
    return SimpleNamespace(
        **{"kind": kind, "at": at, "sides": sides, "challenge": None} | UNMARKED | more
    )


class Textbook:
    """The rules of docs/challenges.md, a day at a time from the start."""

    def __init__(self, facts, until, movement, idle_days):
        self.facts, self.movement, self.idle_days = facts, movement, idle_days
        self.order, self.entries, self.active, self.away = [], Counter(), {}, {}
        self.status, self.open, self.cancelled_at, self.is_closed = {}, {}, {}, False
        self.revived = set()
        self.day = min(each.at for each in facts).date()
        for each in sorted((each for each in facts if each.at <= until), key=lambda each: each.at):
            self.pass_days(each.at.date())
            if self.is_closed:
                if each.kind == "issue" and each.challenge not in self.status:
                    self.cancel(each.challenge, datetime.min)
            elif each.kind in ("rules", "close"):
                self.decree(each)
            else:
                (self.seat if each.kind in SEATING else self.contest)(each)
            busy = [side for issue in self.open.values() for side in set(issue.sides)]
            assert len(busy) == len(set(busy))
        self.pass_days(until.date())

    def results(self, number):
        return {f.status for f in self.facts if f.kind == "match" and f.challenge == number}

    def matches(self, number):
        return [f for f in self.facts if f.kind == "match" and f.challenge == number]

    def is_accepted_by_a_result(self, number):
        return any(f.status == "counted" or not f.is_late for f in self.matches(number))

    def seemed_over(self, issue, at):
        return issue.lost_result or any(f.at <= at for f in self.matches(issue.challenge))

    def cancel(self, number, at):
        self.end(number, "cancelled")
        self.cancelled_at[number] = at

    def decree(self, f):
        if not self.idle_days:
            self.wake(self.order)
        if f.kind == "rules":
            self.movement, self.idle_days = f.movement, f.idle_days
        else:
            self.is_closed = True
            for number in list(self.open):
                self.cancel(number, f.at)

    def issue(self, f):
        earlier = [each for each in self.open.values() if set(each.sides) & set(f.sides)]
        is_away = any(self.away.get(side, date.min) >= self.day for side in f.sides)
        running = (each for each in earlier if each.challenge not in self.revived)
        is_busy = not all(self.seemed_over(each, f.at) for each in running)
        is_unplayed = self.results(f.challenge) <= {"void"}
        if not self.are_rivals(f.sides) or (is_unplayed and (is_away or is_busy)):
            self.cancel(f.challenge, datetime.min)
            return
        for each in earlier:
            self.end(each.challenge, "lapsed")
        self.open[f.challenge], self.status[f.challenge] = f, "open"

    def pass_days(self, last):
        while self.day < last and not self.is_closed:
            self.day += DAY
            for number, issue in list(self.open.items()):
                age, results = (self.day - issue.at.date()).days, self.results(number)
                is_entered = self.is_accepted_by_a_result(number)
                if age > REPLY and self.status[number] == "open" and not is_entered:
                    self.end(number, "forfeited", *issue.sides)
                elif age > PLAY and not results & {"waiting", "disputed"}:
                    self.end(number, "lapsed")
                elif age > REPLY and self.status[number] == "open":
                    self.status[number] = "accepted"
                    self.revived.add(number)
            self.drop(self.order)

    def drop(self, among):
        busy, floor = {side for each in self.open.values() for side in each.sides}, len(self.order)
        for name in reversed([each for each in self.order if each in among and each not in busy]):
            if self.idle_days and (self.day - self.active[name]).days > self.idle_days:
                self.active[name] = self.day - DAY
                if name != self.order[0]:
                    floor = min(self.order.index(name) + DROP, floor - 1)
                    self.order.remove(name)
                    self.order.insert(floor, name)

    def are_rivals(self, sides):
        return len(set(sides) & set(self.order)) == 2

    def wake(self, sides):
        self.active |= {side: max(self.day, self.away.get(side, self.day)) for side in sides}

    def end(self, number, status, *sides):
        self.open.pop(number, None)
        self.status[number] = status
        self.win(sides)

    def win(self, sides):
        if self.are_rivals(sides):
            self.wake(sides)
            own, theirs = map(self.order.index, sides)
            if own > theirs and self.movement == "swap":
                self.order[theirs], self.order[own] = sides
            elif own > theirs:
                self.order.insert(theirs, self.order.pop(own))

    def contest(self, f):
        number = f.challenge
        match f.kind:
            case "issue" if number not in self.status:
                self.issue(f)
            case "match" if f.status == "counted" and f.counts_here:
                self.play(f)
            case "match" if not self.is_accepted_by_a_result(number):
                pass
            case "match" | "accept" if number in self.open:
                self.status[number] = "accepted"
            case "decline" if number in self.open:
                self.end(number, "forfeited", *self.open[number].sides)
            case "cancel" if number in self.open:
                sides = self.open[number].sides
                self.end(number, "cancelled")
                self.drop(sides)
            case "award" if self.may_award(f):
                self.end(number, "awarded", *f.sides)
            case "award":
                self.revived.add(number)

    def may_award(self, f):
        is_unsettled = self.status.get(f.challenge) in ("open", "accepted", "lapsed")
        is_unplayed = "counted" not in self.results(f.challenge)
        return is_unsettled and is_unplayed and self.are_rivals(f.sides)

    def play(self, match):
        if match.challenge:
            self.end(match.challenge, "played")
        if not match.draw:
            self.win(match.sides)
        elif self.are_rivals(match.sides):
            self.wake(match.sides)

    def seat(self, f):
        (name,) = f.sides
        match f.kind:
            case "join":
                self.entries[name] += 1
                if name not in self.order:
                    self.order.insert((f.to or len(NAMES)) - 1, name)
                    self.active[name], self.away[name] = self.day, date.min
            case "withdraw" if name in self.order:
                self.entries[name] -= 1
                if not self.entries[name]:
                    self.order.remove(name)
                    for number in [n for n, each in self.open.items() if name in each.sides]:
                        self.cancel(number, f.at)
            case "move" if name in self.order:
                self.order.remove(name)
                self.order.insert(f.to - 1, name)
            case "away" if name in self.order:
                self.active[name] = self.away[name] = f.until
                for number, issue in list(self.open.items()):
                    if name in issue.sides and self.results(number) <= {"void"}:
                        self.cancel(number, f.at)
                        self.drop(issue.sides)


class NoChoiceError(Exception):
    """An action has nothing to act on."""


class Dice(Random):
    def choice(self, among):
        if not among:
            raise NoChoiceError
        return super().choice(among)


class Machine:
    """Each method does something to the club and, unless that is refused, notes the facts."""

    def __init__(self, club, clock, seed, has_pairs, **rules):
        self.club, self.clock, self.random, self.rules = club, clock, Dice(seed), rules
        self.names, self.past, self.start, self.has_pairs = list(NAMES), [], self.now, has_pairs
        club.add_players(*(player for name in NAMES for player in self.side(name).split("+")))
        rules = {"reply_days": REPLY, "play_days": PLAY, "rematch_days": 2} | rules
        sides = map(self.side, NAMES[:8])
        club.add_competition("L", *sides, kind="challenge", order="given", **rules)
        self.facts = [fact("join", self.now.replace(hour=0), name, to=None) for name in NAMES[:8]]
        self.undone = []
        """The facts that were undone out of turn, and can be redone."""

    def side(self, name):
        return f"{name}+{name}2" if self.has_pairs else name

    def note(self, *parts, **more):
        """Note a fact that is all that its action did, and so can be undone by itself."""
        self.facts.append(fact(*parts, entry=self.last_entry(), **more))

    @property
    def now(self):
        return self.clock.now.replace(tzinfo=None)

    def ladder(self, at=None):
        return Textbook(self.facts, at or self.now, **self.rules)

    def of_kind(self, *kinds):
        return [each for each in self.facts if each.kind in kinds]

    def when(self):
        ago = self.random.choice([0, 0, 0, 0, 1, 3, self.random.randrange(60)])
        return self.now - DAY * min(ago, (self.now - self.start).days)

    def during(self, issue):
        """A time in a challenge's days, or just after them."""
        day = issue.at.date() + DAY * self.random.choice([0, 1, 2, REPLY, PLAY, PLAY, PLAY + 1])
        return min(self.now, datetime.combine(day, self.now.time()))

    def some(self, kind):
        """A fact: often one from just before the checkpoint, or else one of the latest."""
        found = self.of_kind(kind)
        for (moment,) in sql(self.club, "SELECT moment FROM checkpoints"):
            near = [each for each in found if 0 < (day_of(moment) - each.at.date()).days <= PLAY]
            if near and self.random.random() < 0.6:
                return self.random.choice(near)
        return self.random.choice(found[-3:] if self.random.random() < 0.6 else found)

    def fitting(self, match, cancelled_at=None):
        """The challenge that a match fills: the one that it had, or else the latest that it can."""
        others = [each for each in self.of_kind("match") if each is not match]
        taken = {each.challenge for each in others if each.status != "void"}
        taken |= {each.challenge for each in self.of_kind("decline", "cancel")}
        cancelled_at = self.ladder().cancelled_at if cancelled_at is None else cancelled_at
        fit = [
            (each.at, each.challenge)
            for each in self.of_kind("issue")
            if set(each.sides) == set(match.sides)
            and 0 <= (match.at.date() - each.at.date()).days <= PLAY
            and each.challenge not in taken
            and cancelled_at.get(each.challenge, datetime.max) > match.at
        ]
        fit = [each for each in fit if each[1] == match.challenge] or fit
        return max(fit)[1] if fit and self.is_entered(match) else None

    def is_entered(self, match):
        ladder = self.ladder(match.at)
        return ladder.are_rivals(match.sides) and not ladder.is_closed

    def assign(self, match, number, by_player=False):
        if number != match.challenge:
            issued = [each.at for each in self.of_kind("issue") if each.challenge == number]
            is_late = any((self.now.date() - at.date()).days > REPLY for at in issued)
            match.challenge, match.is_late = number, by_player and is_late

    def mark_lost_result(self, number, was_at):
        """A challenge whose result is taken from before a later one does not cancel that."""
        issues = self.of_kind("issue")
        for issue in (each for each in issues if each.challenge == number):
            issue.lost_result |= not self.ladder().seemed_over(issue, was_at) and any(
                other is not issue
                and set(other.sides) & set(issue.sides)
                and was_at <= other.at
                and (other.at.date() - issue.at.date()).days <= PLAY
                for other in issues
            )

    def issue(self):
        at = self.when()
        standing = self.ladder(at).order
        own = self.random.choice(range(1, len(standing)))
        sides = standing[own], self.random.choice(standing[max(0, own - 4) : own])
        number = self.club.issue_challenge(*sides, on=at).challenge
        self.facts.append(fact("issue", at, *sides, challenge=number))
        for match in sorted(self.of_kind("match"), key=lambda each: each.at):
            is_free = match.counts_here and not match.challenge and match.status != "void"
            is_in_time = at < match.at and match.at.date() <= at.date() + DAY * PLAY
            if is_free and is_in_time and set(match.sides) == set(sides):
                self.assign(match, number)
                break

    def answer(self):
        issue = self.some("issue")
        kind = self.random.choice(["accept", "accept", "decline", "cancel", "award"])
        at, sides = self.during(issue), self.random.sample(issue.sides, 2)
        winner = sides[:1] if kind == "award" else []
        if getattr(self.club, f"{kind}_challenge")(issue.challenge, *winner, on=at).entry:
            self.note(kind, at, *sides, challenge=issue.challenge)

    def result(self):
        issue, way = self.some("issue"), self.random.choice(["typed", "in", "phone", "file"])
        sides = self.random.sample(self.names if way == "in" else issue.sides, 2)
        at, draw = self.during(issue), way == "typed" and self.random.random() < 0.2
        typed = list(map(self.side, sides))
        if way == "phone":
            player = signed_in(self.club, self.random.choice(sides))
            number = player.report_result(typed, {"on": at}).match.match
        elif way == "file":
            rows = file("date,time,winner,loser", f"{at:%F,%T},{','.join(typed)}")
            self.club.import_results(rows, source=str(self.now), duplicates="add")
            number = max(row.match for row in self.club.matches())
        else:
            named = "L" if way == "in" else None
            number = self.club.record(
                *typed, on=at, draw=draw, competition=named, another=True
            ).match
        if all(each.number != number for each in self.of_kind("match")):
            match = fact("match", at, *sides, number=number, draw=draw, status="counted")
            self.assign(match, self.fitting(match), by_player=way == "phone")
            match.counts_here = way == "in" or bool(match.challenge)
            self.facts.append(match)

    def dispute(self):
        match = self.random.choice([f for f in self.of_kind("match") if f.status == "waiting"])
        signed_in(self.club, match.sides[1]).dispute_match(match.number)

    def settle(self):
        match = self.some("match")
        ways = {"void": ["restore"], "counted": ["void"]}.get(match.status, ["confirm", "void"])
        way = self.random.choice(ways)
        getattr(self.club, f"{way}_match")(match.number)
        if way == "restore" and match.counts_here and self.is_entered(match):
            was, match.status = match.challenge, "counted"
            self.assign(match, self.fitting(match))
            self.mark_lost_result(was, match.at)

    def correct(self):
        match, issue = self.some("match"), self.some("issue")
        sides = self.random.sample(self.random.choice([match.sides, issue.sides]), 2)
        at = self.during(issue)
        was_chosen = not match.counts_here and self.fitting(match)
        was, cancelled_at = (match.challenge, match.at), self.ladder().cancelled_at
        self.club.edit_match(match.number, *map(self.side, sides), on=at, draw=match.draw)
        is_moved = (set(sides), at.date()) != (set(match.sides), match.at.date())
        match.sides, match.at = tuple(sides), at
        if is_moved and not was_chosen:
            self.assign(match, self.fitting(match, cancelled_at))
            match.counts_here = bool(match.challenge) or (
                match.counts_here and self.is_entered(match)
            )
        self.mark_lost_result(*was)

    def join(self):
        at, to = self.when(), self.random.choice([None, 1, 3])
        name = self.random.choice(sorted(set(self.names) - set(self.ladder(at).order)))
        self.club.join_competition("L", self.side(name), to=to, on=at)
        later = [f for f in self.of_kind("join", "withdraw") if f.sides == (name,) and f.at > at]
        if later and (first := min(later, key=lambda each: each.at)).kind == "join":
            self.facts.remove(first)
        self.facts.append(fact("join", at, name, to=to))

    def withdraw(self):
        at = self.when()
        ladder = self.ladder(at)
        name = self.random.choice(ladder.order if len(self.ladder().order) > 5 else [])
        self.club.withdraw_entrant("L", name, on=at)
        self.facts += [fact("withdraw", at, name) for _ in range(ladder.entries[name])]

    def move(self):
        at, name, to = self.when(), self.random.choice(self.names), self.random.randint(1, 6)
        if self.club.move_entrant("L", name, to=to, on=at).entry:
            self.note("move", at, name, to=to)

    def away(self):
        at, name = self.when(), self.random.choice(self.names)
        until = at.date() + DAY * self.random.randrange(10)
        self.club.mark_away("L", name, until=until, on=at)
        self.note("away", at, name, until=until)

    def change_rules(self):
        at = self.when()
        rules = {"movement": self.random.choice(["leapfrog", "swap"])}
        rules["idle_days"] = self.random.choice([0, 12, 20])
        if self.club.set_competition("L", on=at, **rules).entry:
            self.note("rules", at, **rules)

    def close(self):
        at = self.when()
        self.club.close_competition("L", on=at)
        self.note("close", at)

    def undo_any(self):
        """Take back an earlier step. A closing goes first, so that the ladder goes on."""
        steps = [each for each in self.facts if each.entry]
        step = self.random.choice(self.of_kind("close") or steps[-6:])
        step.entry = self.club.undo(step.entry).entry
        self.facts.remove(step)
        self.undone.append(step)

    def redo(self):
        step = self.random.choice(self.undone[-3:])
        step.entry = self.club.undo(step.entry).entry
        self.undone.remove(step)
        self.facts.append(step)

    def merge(self):
        if len(self.names) <= 7 or self.has_pairs:
            raise NoChoiceError
        old, kept = self.random.sample(self.names, 2)
        self.club.merge_players(old, kept, duplicates="add")
        self.names.remove(old)
        for each in self.facts + self.undone:
            each.sides = tuple(kept if side == old else side for side in each.sides)

    def undo(self):
        """Take back the latest action. If that was an undo, this is a redo."""
        entry, before = self.random.choice(self.past[-1:])
        self.club.undo(entry)
        self.facts, self.undone, self.names = before

    def wait(self):
        self.clock.advance(days=self.random.choice([1, 1, 2, 4, 9, 20]))
        self.club.catch_up()

    def step(self):
        """Try one action, and return its name if it was done."""
        weights = {"issue": 7, "answer": 4, "result": 7, "dispute": 2, "settle": 3, "correct": 3}
        weights |= {"join": 1, "withdraw": 1, "move": 1, "away": 1, "merge": 1}
        weights |= {"undo": 3, "redo": 2, "change_rules": 1, "close": 1, "wait": 7}
        weights["undo_any"] = 60 if self.of_kind("close") else 3
        (name,) = self.random.choices(list(weights), list(weights.values()))
        self.clock.advance(seconds=5)
        before, entry = copy.deepcopy((self.facts, self.undone, self.names)), self.last_entry()
        try:
            getattr(self, name)()
        except StorageError:
            raise
        except (LadderError, NoChoiceError):
            return None
        if name != "wait" and self.last_entry() != entry:
            self.past.append((self.last_entry(), before))
        return name

    def last_entry(self):
        return sql(self.club, "SELECT max(id) FROM audit")[0][0]

    def check(self):
        # Whether a result counts yet is for the machine of ratings to check.
        statuses = {row.match: row.status for row in self.club.matches(statuses=EVERY_STATUS)}
        for match in self.of_kind("match"):
            match.status = statuses[match.number]
        ladder, rows = self.ladder(), self.club.positions()
        assert [(row.rank, row.player[0]) for row in rows] == list(enumerate(ladder.order, 1))
        assert len({row.player for row in rows}) == len(rows)
        assert {row.challenge: row.status for row in self.club.challenges()} == ladder.status
        for number, status in ladder.status.items():
            assert self.club.challenge_state(number).row.status == status
        then = self.when().replace(hour=23)
        rows = self.club.positions(as_of=then.date())
        assert [row.player[0] for row in rows] == self.ladder(then).order
        assert faults(self.club) == []


@pytest.mark.parametrize("seed", [seed + 1 for seed in seeds(1, 3)])
def test_positions_are_what_the_rules_give(empty, clock, seed, monkeypatch):
    monkeypatch.setattr("ladder.store.checkpoints._DAYS_BACK", (25, 14))
    movement, idle_days = [("swap", 12), ("leapfrog", 0)][seed % 2]
    machine = Machine(empty, clock, seed, seed % 3 == 0, movement=movement, idle_days=idle_days)
    done, checkpoints = set(), []
    for _ in range(STEPS):
        if name := machine.step():
            machine.check()
            done.add(name)
            checkpoints += sql(empty, "SELECT moment FROM checkpoints")
    assert len(done) >= 10
    assert len(set(checkpoints)) > 2
