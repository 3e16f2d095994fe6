"""Random actions on tournaments, each checked against `tournament_checks`.

LADDER_TEST_STEPS asks for more steps with each kind.
"""

import os
import sqlite3
from collections import Counter
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from itertools import count
from random import Random

from hypothesis import Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from ladder import Club, LadderError, StorageError
from ladder.club.competitions.tournament.overview import place_in
from tests.club.competitions.tournament_checks import (
    Seen,
    check,
    check_promotions,
    players_of,
    sides_of,
)
from tests.effort import long_only
from tests.observing import faults, signed_in

STEPS, STEPS_A_CLUB = int(os.environ.get("LADDER_TEST_STEPS", "40")), 40
NAMES = "ABCDEFGHIJKL"
SCORES = ["3-0", "3-1", "2-3", "1-3", "2-2", "21-15", "w/o", None]
POINTS = [{"win_points": 4}, {"loss_points": 0.5}, {"game_points": 2}, {"walkover_points": 1}]
POINTS += [{"scores_are": "points"}]
SHAPES = {
    "boxes": [{"group_size": 3}, {"group_size": 4, "up": 1}, {"group_size": 3, "meetings": 2}],
    "round-robin": [{"groups": 2}, {"groups": 2, "meetings": 2}, {"groups": 2, "every": 7}],
    "knockout": [{"third_place": True}, {"third_place": False}, {"third_place": True, "every": 7}],
    "swiss": [{"rounds": 5}, {"rounds": 4, "every": 2}, {"rounds": 5, "bye_points": 1}],
    "table": [{"up": 1}],
}
FOR_A_SWISS = ("pair", "bye", "unpair", "boards", "draft_round")
WEIGHTS = {
    **dict.fromkeys(["add", "close", "void", "retire", "wait", "adjust"], 1),
    **dict.fromkeys(["set", "withdraw", "expunge", "merge", "arrange", "reopen"], 2),
    **dict.fromkeys(["award", "report", "confirm", "void_match", "restore", "undo_latest"], 2),
    **dict.fromkeys(["draft", "swap", "replace", "reschedule", "venue"], 2),
    "publish": 6,
    **dict.fromkeys(FOR_A_SWISS, 4),
    "join": 4,
    "move": 5,
    "away": 5,
    "overturn": 3,
    "refill": 2,
    "next": 4,
    "edit": 4,
    "record": 7,
    "undo_any": 5,
    "redo": 3,
}
NOT_FOR = {
    "boxes": {"away", "reschedule"},
    "round-robin": {"away"},
    "knockout": {"away", "next", "adjust"},
    "swiss": set(),
    "table": {
        "away",
        "next",
        "move",
        "arrange",
        "award",
        "reopen",
        "swap",
        "replace",
        "reschedule",
    },
}
REARRANGE = {"set_competition", "join_competition", "move_entrant", "withdraw_entrant"}
REARRANGE |= {"swap_entrants", "replace_entrant"}
MAY_TAKE_A_RESULT_OUT = {"edit", "void_match", "refill", "merge", "undo_latest", "undo_any", "redo"}
MAY_TAKE_A_RESULT_OUT |= {"boards"}


class NotDoneError(Exception):
    """An action had nothing to act on, or was refused."""


class Dice(Random):
    def choice(self, among):
        if not among:
            raise NotDoneError
        return super().choice(list(among))


class Season(RuleBasedStateMachine):
    """Each `do_` method tries an action, mostly on the latest tournament."""

    def __init__(self, path, clock, kind, done):
        super().__init__()
        self.club = Club.create(path, timezone="UTC", clock=clock)
        self.club.add_players(*NAMES)
        self.club.set_league(win_points=3, draw_points=1)
        self.clock, self.kind, self.done, self.own = clock, kind, done, set()
        self.connections = ExitStack()
        self.connections.enter_context(self.club.database.kept_open())
        self.database = self.connections.enter_context(closing(sqlite3.connect(path)))
        self.seen, self.given, self.entries, self.undos = {}, [], [], []
        self.replaced = set()
        """The tournaments in which a newcomer has only some of the fixtures."""
        self.touched = set()
        """The tournaments that have been played in or rearranged."""

    def teardown(self):
        self.connections.close()

    @initialize(seed=st.integers())
    def start(self, seed):
        self.dice = Dice(f"{seed} {self.kind}")
        self.side_size = 2 if self.kind != "table" and self.dice.random() < 0.2 else 1

    @rule()
    def step(self):
        """Try actions until one is done. Those that this club has not seen are likelier."""
        names = [name for name in WEIGHTS if name not in NOT_FOR[self.kind]]
        names = [name for name in names if self.kind == "swiss" or name not in FOR_A_SWISS]
        weights = [WEIGHTS[name] + 3 * (name not in self.own) for name in names]
        before = self.seen
        for name in self.dice.choices(names, weights, k=20) if before else ["add"] * 20:
            self.clock.advance(seconds=5)
            with suppress(NotDoneError):
                getattr(self, f"do_{name}")()
                self.done[name] += 1
                self.own.add(name)
                self.check(name, before)
                break

    # Acting and looking

    def sql(self, query, *values):
        return self.database.execute(query, values).fetchall()

    def act(self, action, *arguments, **options):
        """Do something, and at times try it first, or undo and redo it."""
        version, before = self.sql("PRAGMA data_version"), self.seen
        try:
            if action.__name__ != "report_result" and self.dice.random() < 0.1:
                action(*arguments, **options, dry_run=True)
                assert self.sql("PRAGMA data_version") == version
            outcome = action(*arguments, **options)
        except StorageError:
            raise
        except LadderError:
            outcome = None
        if outcome is None:
            assert self.sql("PRAGMA data_version") == version
        if self.sql("PRAGMA data_version") == version:
            raise NotDoneError
        ((entry,),) = self.sql("SELECT max(id) FROM audit")
        note(f"{entry}: {action.__name__} {arguments} {options}")
        if action.__name__ in REARRANGE:
            self.touched.add(arguments[0])
        self.seen = self.look()
        if self.dice.random() < 0.1:
            undone = self.club.undo(entry).entry
            assert self.look() == before
            entry = self.club.undo(undone).entry
            assert self.look() == self.seen
        self.entries.append(entry)
        return outcome

    def look(self):
        matches = {row.match: row for row in self.club.matches(statuses=["counted", "waiting"])}
        links = """SELECT match_id, fixture_id FROM competition_matches AS link
            JOIN matches ON matches.id = match_id WHERE competition_id = ? AND NOT EXISTS (
                SELECT 1 FROM competition_steps AS step WHERE kind = 'close'
                AND step.competition_id = link.competition_id AND step.moment < matches.moment)"""
        given = """SELECT name, sum(amount) FROM adjustments JOIN players ON players.id = player_id
            WHERE competition_id = ? AND NOT voided GROUP BY name"""
        return {
            each.name: Seen(
                each.kind,
                {},
                self.club.tournament_overview(each.name),
                self.club.fixtures(competition=each.name),
                [(matches[m], fixture) for m, fixture in self.sql(links, each.id) if m in matches],
                dict(self.sql(given, each.id)),
            )
            for each in self.club.competition_names()
        }

    def give(self, name, options, receipt):
        self.given.append((receipt.entry, name, options))

    def options_of(self, name):
        """What was given for a tournament by actions that stand."""
        undone_by = dict(self.sql("SELECT undoes_id, id FROM audit"))

        def stands(entry):
            return entry not in undone_by or not stands(undone_by[entry])

        own = (options for entry, of, options in self.given if of == name and stands(entry))
        return {key: value for options in own for key, value in options.items()}

    def check(self, action, before):
        for name, seen in self.seen.items():
            check(seen._replace(options=self.options_of(name), is_replaced=name in self.replaced))
            entered = [*seen.active, *seen.overview.waiting]
            playing = {player for side in entered for player in players_of(side)}
            is_open = seen.kind != "table" and not seen.overview.about.closed
            assert not is_open or playing <= set(self.players())
            if name in before:
                self.check_change(action, before[name], seen)
            if any(row.status not in ("open", "overdue") for row in seen.fixtures):
                self.touched.add(name)
            if seen.overview.before and name not in self.touched:
                check_promotions(self.seen[seen.overview.before], seen)
        for name in list(self.seen)[-1:]:
            day = self.clock.now.date() - timedelta(self.dice.choice([1, 2, 5, 30]))
            self.club.tournament_overview(name, as_of=day)
            self.check_excerpts(name, self.seen[name].overview)
        assert [row for row in self.club.competitions() if not row.is_draft] == [
            seen.overview.about for seen in self.seen.values()
        ]
        if self.dice.random() < 0.2:
            self.club.fixtures(to_play=True)
            for name, seen in self.seen.items():
                assert self.club.competition_table(name) == list(seen.table.values())
            assert faults(self.club) == []

    def check_excerpts(self, name, whole):
        """One group, read by itself, is as it is in the whole tournament."""
        group = whole.groups[len(self.entries) % len(whole.groups)]
        part = self.club.tournament_overview(name, group=group.number)
        assert (part.about, part.groups, part.waiting) == (whole.about, [group], whole.waiting)
        assert part.fixtures == [row for row in whole.fixtures if row.group == group.number]
        for row in group.rows[-1:]:
            player = whole.players[row.player][-1]
            own = self.club.tournament_overview(name, player=player)
            assert place_in(own, player)[1:] == place_in(whole, player)[1:]

    def check_change(self, action, old, new):
        if action not in MAY_TAKE_A_RESULT_OUT:
            assert {(m.match, f) for m, f in old.results} <= {(m.match, f) for m, f in new.results}
        if action != "merge":
            stay = old.has_played & new.has_played & set(old.table) & set(new.table)
            assert all(old.table[side].group == new.table[side].group for side in stay)

    # Choosing

    def some(self):
        names = list(self.seen)
        name = self.dice.choice(names[-1:] if self.dice.random() < 0.6 else names[-2:])
        return name, self.seen[name]

    def entrant(self):
        name, seen = self.some()
        return name, self.dice.choice([*seen.table, *seen.overview.waiting])

    def fixture(self, *statuses):
        rows = self.some()[1].fixtures
        return self.dice.choice([row for row in rows if row.status in statuses])

    def match(self, *statuses):
        return self.dice.choice(self.club.matches(statuses=statuses)[-12:])

    def players(self):
        query = "SELECT name FROM players WHERE merged_into_id IS NULL AND id NOT IN "
        return [name for (name,) in self.sql(f"{query}(SELECT player_id FROM retirements)")]

    def sides(self, count, without=()):
        players, size = [each for each in self.players() if each not in without], self.side_size
        self.dice.shuffle(players)
        return ["+".join(players[at * size :][:size]) for at in range(len(players) // size)][:count]

    def day(self):
        ago = self.dice.choice([0, 0, 0, 1, 3])
        return self.clock.now.date() - timedelta(ago) if ago else None

    def result(self):
        """Return the sides and details of a match, most often for a fixture that is open."""
        (name, seen), details = self.some(), {"on": self.day(), "score": self.dice.choice(SCORES)}
        rows = [row for row in seen.fixtures if row.status in ("open", "overdue", "unplayed")]
        rows = [row for row in rows if row.side1 and row.side2]
        if not rows or self.dice.random() < 0.1:
            return self.sides(2), details | {"competition": name}
        row = self.dice.choice(rows)
        if row.status == "unplayed":
            details["on"] = self.clock.now.date() - timedelta(self.dice.randint(1, 6))
        ways = [{}, {"competition": name}, {"fixture": row.fixture}] * 2 + [{"friendly": True}]
        return self.dice.sample(sides_of(row), 2), details | self.dice.choice(ways)

    # Competitions

    def do_add(self):
        kind = self.dice.choice(SHAPES) if self.seen and self.side_size == 1 else self.kind
        name, options = f"T{len(self.given)}", self.dice.choice(SHAPES[kind])
        sides, day = self.sides(self.dice.randint(5, 8)), self.clock.now.date() - timedelta(4)
        added = self.act(self.club.add_competition, name, *sides, kind=kind, on=day, **options)
        self.give(name, options, added)

    def do_set(self):
        name, seen = self.some()
        earlier = {"starts": self.clock.now.date() - timedelta(20)}
        options = self.dice.choice([*SHAPES[seen.kind] * 2, *POINTS, earlier])
        self.give(name, options, self.act(self.club.set_competition, name, **options))

    def do_next(self):
        name, old = self.some()
        if old.kind == "swiss":
            self.play(old.fixtures)
            self.act(self.club.next_in_competition, name)
            return
        self.play(old.fixtures[-2:])
        new, players = f"T{len(self.given)}", set(self.players())
        begun = self.act(self.club.next_in_competition, name, new, on=self.day())
        self.give(new, self.options_of(name), begun.receipt)
        staying = [s for s in (*old.active, *old.overview.waiting) if set(players_of(s)) <= players]
        assert sorted(self.seen[new].table) == sorted(staying)
        assert all(group.rows[1:] for group in self.seen[new].overview.groups)

    def do_draft(self):
        """Draft a tournament or a next cycle, and change it. Nobody sees any of that."""
        (name, old), new, before = self.some(), f"T{len(self.given)}", self.seen
        if old.kind in ("boxes", "round-robin"):
            options = self.options_of(name)
            receipt = self.act(self.club.next_in_competition, name, new, draft=True).receipt
        else:
            options, source = self.dice.choice(SHAPES[self.kind]), {"source": name, "top": 6}
            receipt = self.act(
                self.club.add_competition, new, kind=self.kind, draft=True, **source, **options
            )
        self.give(new, options, receipt)
        first, *_, last = (row.player for row in self.club.draft(new).rows)
        with suppress(NotDoneError):
            if self.dice.random() < 0.5:
                self.act(self.club.swap_entrants, new, first, last)
                self.act(self.club.move_entrant, new, last, to=2)
                self.act(self.club.withdraw_entrant, new, first)
        assert self.seen == before

    def do_publish(self):
        name, choice = self.dice.choice(self.club.draft_names()).name, ["keep", "redraw"]
        choice = self.dice.choice(choice) if self.club.draft(name).changes else "redraw"
        self.touched.update([name] * (choice == "keep"))
        self.act(self.club.publish_competition, name, **{choice: True})

    def do_close(self):
        self.act(self.club.close_competition, self.some()[0], on=self.day())

    def do_void(self):
        self.act(self.club.void_competition, self.some()[0])

    # The rounds of a Swiss

    def do_draft_round(self):
        name, old = self.some()
        if old.kind == "swiss" and not old.overview.draft_round:
            self.play(old.fixtures)
            self.act(self.club.next_in_competition, name, draft=True)
        else:
            self.act(
                self.club.publish_competition, name, **{self.dice.choice(["keep", "redraw"]): True}
            )

    def do_pair(self):
        name, white = self.entrant()
        black = self.dice.choice([*self.seen[name].table, "bye"])
        self.act(self.club.fix_board, name, white, black, board=self.dice.choice([None, None, 1]))
        sides = white, None if black == "bye" else black
        assert sides in [(row.side1, row.side2) for row in self.club.pairings(name).boards]

    def do_bye(self):
        name, side = self.entrant()
        round = len(self.seen[name].overview.rounds) + self.dice.randint(-1, 1)
        how = self.dice.choice([{}, {}, {"points": 0}, {"cancel": True}])
        self.act(self.club.request_bye, name, side, round=round, **how)

    def do_unpair(self):
        self.act(self.club.unpair_round, self.some()[0])

    def do_boards(self):
        name, seen = self.some()
        boards = self.dice.choice(seen.overview.rounds).boards
        row, result = self.dice.choice(boards), self.dice.choice(["1-0", "½-½", "-/+", "-/-"])
        self.act(self.club.record_boards, name, f"{row.board}={result}", round=row.round)
        now = self.club.pairings(name, round=row.round).boards
        assert [own.result for own in now if own.board == row.board] == [result]

    # Entrants

    def do_join(self):
        name, seen = self.some()
        taken = {player for side in seen.active for player in players_of(side)}
        left = [side for side in seen.table if side not in seen.active]
        side = self.dice.choice(left + self.sides(1, without=taken))
        to = None if seen.kind == "table" else self.dice.choice([None, None, 1, 2])
        self.act(self.club.join_competition, name, side, to=to, on=self.day())

    def do_withdraw(self):
        self.act(self.club.withdraw_entrant, *self.entrant(), on=self.day())

    def do_expunge(self):
        self.act(self.club.withdraw_entrant, *self.entrant(), expunge=True)

    def do_move(self):
        self.act(self.club.move_entrant, *self.entrant(), to=self.dice.randint(1, 3))

    def do_swap(self):
        name, side = self.entrant()
        self.act(self.club.swap_entrants, name, side, self.dice.choice(self.seen[name].table))

    def do_replace(self):
        name, side = self.entrant()
        taken = {player for other in self.seen[name].active for player in players_of(other)}
        self.act(self.club.replace_entrant, name, side, self.dice.choice(self.sides(1, taken)))
        self.replaced.add(name)

    def do_venue(self):
        self.act(self.club.edit_player, players_of(self.entrant()[1])[0], venue="The Crown")

    def do_reschedule(self):
        row, with_later = self.fixture("open", "overdue"), self.dice.random() < 0.5
        day = self.clock.now.date() + timedelta(self.dice.choice([1, 10]))
        self.act(
            self.club.reschedule_round,
            row.competition,
            row.round or 1,
            on=day,
            with_later=with_later,
        )

    def do_away(self):
        until = self.clock.now.date() + timedelta(self.dice.randint(-1, 3))
        self.act(self.club.mark_away, *self.entrant(), until=until)

    def do_adjust(self):
        (name, side), points = self.entrant(), self.dice.choice([-6, 2, 9])
        self.act(self.club.adjust_player, players_of(side)[0], points=points, competition=name)

    def do_retire(self):
        self.act(self.club.retire_player, players_of(self.entrant()[1])[0], on=self.day())

    def do_merge(self):
        players = self.players()
        self.dice.choice(players[8:])
        self.act(
            self.club.merge_players,
            *self.dice.sample(players, 2),
            duplicates=self.dice.choice(["add", "skip"]),
        )

    # Fixtures

    def do_arrange(self):
        row = self.fixture("open", "overdue", "pending", "played")
        day = self.clock.now.date() + timedelta(self.dice.choice([0, 3, 30]))
        ways = [{"on": day}, {"on": ""}, {"home": row.side2}, {"neutral": True}, {"note": "Late"}]
        self.act(self.club.edit_fixture, row.fixture, **self.dice.choice(ways))

    def do_award(self):
        row = self.fixture("open", "overdue", "unplayed", "walkover")
        side = self.dice.choice([row.side1, row.side2, None])
        self.act(self.club.award_fixture, row.fixture, side, neither=not side, on=self.day())
        awarded = self.club.fixture(row.fixture)
        assert (awarded.status, awarded.winner) == ("walkover" if side else "both lost", side)

    def do_reopen(self):
        self.act(self.club.reopen_fixture, self.fixture("walkover", "both lost").fixture)

    # Results

    def record(self, sides, details):
        number = self.act(self.club.record, *sides, another=True, **details).match
        found = [(n, f) for n, s in self.seen.items() for m, f in s.results if m.match == number]
        if details.get("friendly"):
            assert found == []
        for at, said in enumerate(("competition", "fixture")):
            assert said not in details or found[0][at] == details[said]

    def play(self, fixtures):
        for row in (row for row in fixtures if row.is_to_play):
            with suppress(NotDoneError):
                self.record(sides_of(row), {"fixture": row.fixture, "score": "3-1"})

    def do_record(self):
        self.record(*self.result())

    def do_report(self):
        sides, details = self.result()
        reporter = self.dice.choice(set(players_of(sides[0])[:1]) & set(self.players()))
        self.act(signed_in(self.club, reporter).report_result, sides, details, another=True)

    def do_confirm(self):
        self.act(self.club.confirm_match, self.match("waiting").match)

    def do_edit(self):
        match = self.match("counted", "waiting", "void")
        if self.dice.random() < 0.5:
            sides, details = self.dice.sample(sides_of(match), 2), {"score": "3-2"}
        else:
            sides, details = self.result()
        self.act(self.club.edit_match, match.match, *sides, **details)

    def do_void_match(self):
        self.act(self.club.void_match, self.match("counted", "waiting").match)

    def do_restore(self):
        self.act(self.club.restore_match, self.match("void").match)

    def do_refill(self):
        """Void a result, fill its fixture again, and restore it."""
        match, fixture = self.dice.choice([each for each in self.some()[1].results if each[1]])
        self.act(self.club.void_match, match.match)
        with suppress(NotDoneError):
            self.record(sides_of(match)[::-1], {"fixture": fixture})
        self.act(self.club.restore_match, match.match)

    def do_overturn(self):
        """Change who went up from a cycle that another follows."""
        name = self.dice.choice([name for name, seen in self.seen.items() if seen.overview.after])
        row = self.dice.choice([row for row in self.seen[name].table.values() if row.played])
        points = -20 if row.zone == "up" else 20
        self.act(
            self.club.adjust_player, players_of(row.player)[0], points=points, competition=name
        )

    # Time

    def undo(self, entries):
        self.act(self.club.undo, self.dice.choice(entries))
        self.undos.append(self.entries[-1])

    def do_undo_latest(self):
        self.undo(self.entries[-1:])

    def do_undo_any(self):
        self.undo(self.entries[-15:-1])

    def do_redo(self):
        self.undo(self.undos[-5:])

    def do_wait(self):
        self.clock.advance(days=self.dice.choice([1, 2, 8]))
        self.club.catch_up()
        self.seen = self.look()


@long_only
def test_any_series_of_actions_leaves_sound_tournaments_and_can_be_undone(tmp_path, clock):
    start, done, numbers = clock.now, Counter(), count()

    def started(kind):
        clock.now = start
        return Season(str(tmp_path / f"{next(numbers)}.db"), clock, kind, done)

    length = settings(
        max_examples=max(1, STEPS // STEPS_A_CLUB),
        stateful_step_count=STEPS_A_CLUB,
        phases=[Phase.generate],
    )
    for kind in SHAPES:
        run_state_machine_as_test(lambda kind=kind: started(kind), settings=length)
    assert set(done) == set(WEIGHTS)
