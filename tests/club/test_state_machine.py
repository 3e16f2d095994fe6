"""Random actions, checked after each against textbook ratings that share no product code."""

import copy
from contextlib import suppress
from datetime import date, timedelta
from random import Random
from typing import get_args

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ladder import Club, LadderError, StorageError, Visitor
from ladder.store.models import Status
from tests.club.textbook import ADJUSTMENT, MATCH, RULES, SEASON, textbook
from tests.effort import seeds, tries
from tests.observing import faults, file, sql
from tests.refusals import refused

TODAY = date(2026, 6, 15)
days = st.sampled_from([1, 2, 3, 9, 16, 24]).map(lambda ago: TODAY - timedelta(ago))
RULES_OF_ELO = [{"k": 16}, {"k_until": {2: 60}}, {"k_above": {1510.3: 10}}, {"k_until": {}}]
RULES_OF_GLICKO2 = [{"deviation": 150}, {"volatility": 0.2}, {"tau": 0}, {"tau": 1.2}]
DECAY = {"decay": 5, "decay_after": 0}
RULES_OF_BOTH = [{"regress": 0.25}, {"regress": 0.5}, DECAY, {"decay": 0}, {"decay_after": 3}]


class Organiser(RuleBasedStateMachine):
    def __init__(self, club):
        super().__init__()
        self.club = club
        self.facts, self.starts = [], dict.fromkeys("ABCDEF", 1500.0)
        self.past = []
        self.entered = 0
        self.places_held = {}

    def act(self, action, *arguments, **options):
        """Do something to the club, and keep what an undo must bring back."""
        before = self.snapshot()
        old = self.places()
        done = action(*arguments, **options)
        receipt, new = getattr(done, "receipt", done), self.places()
        reranked = {name: (old[name], rank) for name, rank in new.items() if old[name] != rank}
        moves = {move.player: (move.rank_before, move.rank_after) for move in receipt.moves}
        assert {name: ranks for name, ranks in moves.items() if ranks[0] != ranks[1]} == reranked
        if receipt.entry:
            self.past.append((receipt.entry, *before))
        return done

    def snapshot(self):
        return copy.deepcopy((self.facts, self.starts)), self.reports()

    def reports(self):
        # Open results are left out, as an undo may have to hold one whose time is up.
        self.club.catch_up()
        club = self.club.as_it_stands()
        return (
            self.now.date(),
            club.standings(),
            club.history(),
            club.leagues(),
            club.rules(),
            club.seasons(),
            club.matches(statuses=get_args(Status)),
        )

    @property
    def now(self):
        return self.club.clock()

    def hold_revived(self):
        for match in self.matches():
            if match.get("open") == "waiting" and not match["void"] and match["due"] <= self.now:
                match["held"] = True

    def places(self):
        return {row.player: row.rank for row in self.club.standings()}

    def order(self, day, kind):
        self.entered += 1
        return day or self.now.date(), kind, self.entered

    def add(self, day, kind, **fact):
        self.facts.append({"order": self.order(day, kind), "void": False, **fact})

    def matches(self):
        return [fact for fact in self.facts if "sides" in fact]

    def sides(self, data):
        players = data.draw(st.permutations(sorted(self.starts)))
        size = data.draw(st.integers(1, min(2, len(players) // 2)))
        return [players[:size], players[size : 2 * size]]

    @property
    def system(self):
        chosen = (fact["rules"].get("system") for fact in self.facts if "rules" in fact)
        return ["elo", *filter(None, chosen)][-1]

    @rule()
    def switch_system(self):
        rules = {"system": "glicko2" if self.system == "elo" else "elo"}
        self.act(self.club.apply_replay, **rules)
        self.add(date.min, RULES, rules=rules)

    @initialize(data=st.data(), day=days, is_glicko2=st.booleans(), has_decay=st.booleans())
    def first_match(self, data, day, is_glicko2, has_decay):
        if is_glicko2:
            self.switch_system()
        if has_decay:
            self.act(self.club.edit_rules, 1, **DECAY)
            self.add(date.min, RULES, rules=DECAY)
        self.record(data, day, draw=False)

    @rule(data=st.data(), day=st.none() | days, draw=st.booleans())
    def record(self, data, day, draw):
        sides = self.sides(data)
        recorded = self.act(self.club.record, *sides, draw=draw, on=day, another=True)
        self.add_match(day, id=recorded.match, sides=sides, score=0.5 if draw else 1)

    def add_match(self, day, **match):
        self.add(day, MATCH, due=self.now + timedelta(3), disputers=set(), **match)

    @precondition(matches)
    @rule(data=st.data(), day=st.none() | days)
    def edit(self, data, day):
        match, sides = data.draw(st.sampled_from(self.matches())), self.sides(data)
        if not self.act(self.club.edit_match, match["id"], *sides, on=day).entry:
            return
        match |= {"sides": sides, "score": 1, "is_taken_over": True}
        if not match.get("open") and not match["void"]:
            match["disputers"] = set()
        if day not in (None, match["order"][0]):
            self.places_held[match["id"], match["order"][0]] = match["order"]
            match["order"] = self.places_held.setdefault((match["id"], day), self.order(day, MATCH))

    @precondition(matches)
    @rule(data=st.data())
    def void_or_restore(self, data):
        match = data.draw(st.sampled_from(self.matches()))
        self.act(self.club.restore_match if match["void"] else self.club.void_match, match["id"])
        match["void"] = not match["void"]
        self.hold_revived()

    @precondition(lambda self: len(self.starts) > 3)
    @rule(data=st.data())
    def merge(self, data):
        old, kept, *_ = data.draw(st.permutations(sorted(self.starts)))
        if any({old, kept} <= {*match["sides"][0], *match["sides"][1]} for match in self.matches()):
            with refused("cannot_merge"):
                self.club.merge_players(old, kept)
            return
        self.act(self.club.merge_players, old, kept, duplicates="add")
        del self.starts[old]
        self.facts = [fact for fact in self.facts if fact.get("player") != old]
        for match in self.matches():
            match["sides"] = [
                [kept if each == old else each for each in side] for side in match["sides"]
            ]
            match["disputers"] = {kept if each == old else each for each in match["disputers"]}
            if match.get("reporter") == old:
                match["reporter"] = kept

    @rule(data=st.data(), day=days, by=st.integers(-80, 80))
    def adjust(self, data, day, by):
        player = data.draw(st.sampled_from(sorted(self.starts)))
        self.act(self.club.adjust_player, player, by=by, on=day)
        self.add(day, ADJUSTMENT, player=player, by=by)

    @rule(data=st.data(), rating=st.integers(1300, 1700))
    def edit_start(self, data, rating):
        player = data.draw(st.sampled_from(sorted(self.starts)))
        self.act(self.club.edit_player, player, rating=rating)
        self.starts[player] = rating

    @rule(data=st.data(), day=days)
    def change_rules(self, data, day):
        own = RULES_OF_ELO if self.system == "elo" else RULES_OF_GLICKO2
        rules = data.draw(st.sampled_from(own + RULES_OF_BOTH))
        self.act(self.club.set_rules, since=day, **rules)
        self.add(day, RULES, rules=rules)

    @rule(day=days, reset=st.booleans())
    def start_or_void_a_season(self, day, reset):
        there = [
            fact for fact in self.facts if fact["order"][:2] == (day, SEASON) and not fact["void"]
        ]
        if there:
            self.act(self.club.void_season, str(day))
            there[0]["void"] = True
        else:
            self.act(self.club.start_season, str(day), on=day, reset=reset)
            self.add(day, SEASON, reset=reset)

    @rule(data=st.data())
    def add_or_remove_a_league(self, data):
        if len(self.club.leagues()) > 1:
            self.act(self.club.remove_league, "spare")
            return
        self.act(self.club.add_league, "spare")
        spare, player = (
            self.club.in_league("spare"),
            data.draw(st.sampled_from(sorted(self.starts))),
        )
        self.act(spare.add_players, player, rating=1600)
        assert [row.player for row in spare.standings()] == [player]

    @precondition(lambda self: self.past)
    @rule(redo=st.booleans())
    def undo(self, redo):
        done, (entry, model, reports) = self.reports(), self.past.pop()
        entry = self.club.undo(entry).entry
        # Idle days since then may have changed the table, which comes after its day.
        minds_time = any("decay" in fact.get("rules", ()) for fact in model[0] + self.facts)
        is_stale = reports[0] != done[0] and (minds_time or self.club.rules_now().system != "elo")
        first = 2 if is_stale else 1
        assert self.reports()[first:] == reports[first:]
        if redo:
            self.past.append((self.club.undo(entry).entry, model, reports))
            assert self.reports() == done
        else:
            self.facts, self.starts = model
            self.hold_revived()

    @invariant()
    def stored_ratings_are_the_textbook_ones(self):
        stored = {row.player: row.rating for row in self.club.players()}
        # The paper finds a volatility only to within a millionth.
        within = 1e-9 if self.system == "elo" else 1e-4
        expected = textbook(self.facts, self.starts, self.now.date())
        assert stored == pytest.approx(expected, abs=within)

    def teardown(self):
        assert faults(self.club) == []


class WithPhones(Organiser):
    """Players enter results too, and answer them, while the days pass."""

    def phone(self, name):
        """The club as a player has it, or for None as the organiser does."""
        players = {row.player: Visitor(row.id, row.player, False) for row in self.club.players()}
        return self.club.for_visitor(players[name]) if name else self.club

    def entries(self):
        return [match for match in self.matches() if match.get("open") and not match["void"]]

    def attempt(self, is_allowed, action, *arguments):
        """Act as a player, and check that it is done just if it is allowed."""
        entries = len(self.past)
        with suppress(LadderError):
            self.act(action, *arguments)
        assert (len(self.past) > entries) == is_allowed
        return is_allowed

    @initialize(data=st.data())
    def first_entry(self, data):
        self.enter(data, ago=0, draw=False)

    @rule(data=st.data(), ago=st.integers(0, 2), draw=st.booleans())
    def enter(self, data, ago, draw):
        sides, before = self.sides(data), self.snapshot()
        reporter = data.draw(st.sampled_from(sides[0] + sides[1]))
        day = self.now.date() - timedelta(ago) if ago else None
        details = {"draw": draw, "on": day}
        match = self.phone(reporter).report_result(sides, details, another=True).match.match
        self.past.append((self.club.audit(last=1)[0].id, *before))
        waits = None if sides[1] == [reporter] and not draw else "waiting"
        self.add_match(
            day, id=match, sides=sides, score=0.5 if draw else 1, reporter=reporter, open=waits
        )

    @precondition(entries)
    @rule(data=st.data())
    def confirm(self, data):
        match = data.draw(st.sampled_from(self.entries()))
        name = data.draw(st.sampled_from([None, *match["sides"][0], *match["sides"][1]]))
        is_opponent = any(name in side and match["reporter"] not in side for side in match["sides"])
        may = name is None or (is_opponent and match["disputers"] <= {name})
        if not may and name in match["disputers"]:
            return  # That takes a dispute back, which test_trust.py covers.
        if self.attempt(may, self.phone(name).confirm_match, match["id"]):
            match |= {"open": None, "disputers": set()}

    @precondition(Organiser.matches)
    @rule(data=st.data())
    def dispute(self, data):
        match = data.draw(st.sampled_from(self.entries() + self.matches()))
        name = data.draw(
            st.sampled_from([*match["sides"][0], *match["sides"][1], min(self.starts)])
        )
        may = (
            name in {*match["sides"][0], *match["sides"][1]} - match["disputers"]
            and not match["void"]
            and (bool(match.get("open")) or self.now < match["due"])
        )
        if self.attempt(may, self.phone(name).dispute_match, match["id"]):
            match["disputers"].add(name)
            match["open"] = match.get("open") and "disputed"

    @precondition(entries)
    @rule(data=st.data())
    def withdraw(self, data):
        match = data.draw(st.sampled_from(self.entries()))
        name = data.draw(st.sampled_from([match["reporter"], *match["sides"][1]]))
        may = name == match["reporter"] and not match.get("is_taken_over")
        if self.attempt(may, self.phone(name).withdraw_match, match["id"]):
            match["void"] = True

    @precondition(entries)
    @rule(data=st.data())
    def record_what_was_entered(self, data):
        match = data.draw(st.sampled_from(self.entries()))
        sides = {frozenset(side) for side in match["sides"]}
        if sum(set(map(frozenset, each["sides"])) == sides for each in self.matches()) == 1:
            options = {"draw": match["score"] != 1, "on": match["order"][0]}
            assert self.act(self.club.record, *match["sides"], **options).match == match["id"]
            match |= {"open": None, "disputers": set(), "is_taken_over": True}

    @rule(days=st.integers(1, 3))
    def pass_days(self, days):
        before = self.snapshot()
        self.club.clock.advance(days=days)
        waiting = [each for each in self.entries() if each["open"] == "waiting"]
        if due := [each for each in waiting if each["due"] <= self.now and not each.get("held")]:
            (entry,) = self.club.audit(last=1)
            assert entry.actor == "ladder"
            self.past.append((entry.id, *before))
            for match in due:
                match["open"] = None

    @invariant()
    def what_is_open_is_what_the_model_has(self):
        stored = {
            each.match.match: (each.match.status, {dispute.player for dispute in each.disputes})
            for each in self.club.open_results()
        }
        assert stored == {
            match["id"]: (match.get("open") or "counted", match["disputers"])
            for match in self.matches()
            if not match["void"] and (match.get("open") or match["disputers"])
        }


@pytest.mark.parametrize("machine", [Organiser, WithPhones])
def test_any_series_of_actions_gives_textbook_ratings_and_can_be_undone(db, clock, machine):
    start = clock.now
    Club.create("first.db", timezone="UTC", clock=clock).add_players(*"ABCDEF")
    club = Club.create(db, clock=clock)

    def started():
        clock.now = start
        Club.restore("first.db", db=db)
        return machine(club)

    examples = 5 if "://" in db else tries(5, 20)
    with club.database.kept_open():
        run_state_machine_as_test(
            started, settings=settings(max_examples=examples, stateful_step_count=20)
        )


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_undoing_any_entry_is_refused_or_leaves_a_sound_club(empty, seed):
    club, random = empty, Random(seed)

    def name():
        return random.choice("ABCDE")

    def some(what):
        return random.randint(1, 1 + getattr(club.size(), what))

    actions = [
        lambda: club.record(name(), name(), add=True, on=f"2026-01-0{random.randint(1, 9)}"),
        lambda: club.in_league("other").record(name(), name(), add=True),
        lambda: club.record(name(), name(), name(), score="3-5-3", on="2026-01-05 19:30"),
        lambda: club.import_results(
            file("date,winner,loser,season", f"2026-01-02,{name()},{name()},S")
        ),
        lambda: club.edit_match(some("matches"), name(), name()),
        lambda: club.void_match(some("matches")),
        lambda: club.merge_players(name(), name(), duplicates=random.choice(["add", "skip"])),
        lambda: club.rename_player(name(), name()),
        lambda: club.retire_player(name()),
        lambda: club.edit_player(name(), rating=random.randint(1000, 2000)),
        lambda: club.adjust_player(name(), by=5, on="2026-01-05"),
        lambda: club.add_league("other"),
        lambda: club.remove_league(random.choice(["main", "other"])),
        lambda: club.in_league("other").add_players(name(), rating=1600),
        lambda: club.void_season("S"),
        lambda: club.apply_replay(k=random.randint(10, 40), regress=0.5),
        *[lambda: club.undo(some("entries"))] * 8,
    ]
    for _ in range(120):
        try:
            random.choice(actions)()
        except LadderError as refusal:
            assert not isinstance(refusal, StorageError), refusal  # noqa: PT017
        else:
            assert faults(club) == []
    assert sum(row.action == "undo" for row in club.audit()) > 3
    assert (
        sql(
            club,
            "SELECT 1 FROM participants JOIN players ON id = player_id WHERE merged_into_id > 0",
        )
        == []
    )
