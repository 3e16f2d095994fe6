"""A seeded challenge ladder with a long history, written in bulk."""

from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from itertools import count
from random import Random

from ladder import Club
from ladder.club.core.session import Session
from ladder.formats.positions import LadderRules
from ladder.rating.events import Match
from ladder.rating.moments import end_of, moment_of
from ladder.rating.results import Result
from ladder.store import models
from ladder.store.matches import add_matches

PLAYERS, A_DAY = 500, 20
RULES = LadderRules()
WON, LOST = Result((1, 2), (3, 1)), Result((2, 1), (1, 3))
EVENT = ("id", "moment", "seq")


class History:
    """Challenges that keep the default rules, and what became of them."""

    def __init__(self, seed):
        self.random, self.seqs = Random(seed), count(10 * PLAYERS)
        self.order = list(range(1, PLAYERS + 1))
        self.busy, self.met, self.due = set(), {}, defaultdict(list)
        self.challenges, self.answers, self.matches, self.links = [], [], [], []

    def issue(self, day):
        while True:
            at = self.random.randrange(1, PLAYERS)
            sides = self.order[at], self.random.choice(self.order[max(0, at - RULES.reach) : at])
            if self.busy.isdisjoint(sides) and self.met.get(frozenset(sides), day) <= day:
                break
        number, moment = len(self.challenges) + 1, moment_of(day, time(9))
        deadlines = (end_of(day + timedelta(days)) for days in (RULES.reply_days, RULES.play_days))
        self.challenges.append((number, moment, next(self.seqs), *sides, *deadlines))
        (answer,) = self.random.choices(["accept", "decline", "cancel"], [18, 1, 1])
        self.answers.append((moment, next(self.seqs), answer, number))
        if answer == "accept":
            self.busy.update(sides)
            self.due[day + timedelta(self.random.randint(1, 4))].append((number, sides))
        elif answer == "decline":
            self.climb(*sides)

    def play(self, day):
        for challenge, (own, other) in self.due.pop(day, ()):
            number, result = len(self.matches) + 1, self.random.choice([WON, LOST])
            moment = moment_of(day, time(19))
            self.matches.append(Match(moment, next(self.seqs), number, ((own,), (other,)), result))
            self.links.append((number, 1, challenge))
            self.busy -= {own, other}
            self.met[frozenset((own, other))] = day + timedelta(RULES.rematch_days)
            self.climb(*((own, other) if result is WON else (other, own)))

    def climb(self, winner, loser):
        own, theirs = self.order.index(winner), self.order.index(loser)
        if own > theirs:
            self.order.insert(theirs, self.order.pop(own))


def write_ladder(path, challenges, seed=1):
    """Write a ladder whose history ends yesterday. Return the sides of its open challenges."""
    first = datetime.now(UTC).date() - timedelta(-(-challenges // A_DAY))
    history = History(seed)
    for days, issued in enumerate(range(0, challenges, A_DAY)):
        for _ in range(min(A_DAY, challenges - issued)):
            history.issue(first + timedelta(days))
        history.play(first + timedelta(days))

    club = Club.create(path, timezone="UTC")
    names = {player: f"Player {player}" for player in range(1, PLAYERS + 1)}
    club.add_players(*names.values())
    club.add_competition("Ladder", *names.values(), kind="challenge", order="given", on=first)
    with Session(club.database).acting("import", {}) as action:
        store(action.journal, history)
        action.finish("Wrote the ladder's history.")
    assert [row.player for row in club.positions()] == [names[each] for each in history.order]
    unplayed = sorted(each for of_day in history.due.values() for each in of_day)
    return {number: [names[side] for side in sides] for number, sides in unplayed}


def store(journal, history):
    def add(table, columns, rows):
        first = journal.take(table.__tablename__, len(rows))
        ids = range(first, first + len(rows))
        rows = [(number, *row, 1, 1) for number, row in zip(ids, rows, strict=True)]
        journal.add_many(table, ids, (*EVENT, *columns, "league_id", "competition_id"), rows)

    journal.take("seq", next(history.seqs))
    columns = ("challenger_id", "defender_id", "reply_by", "play_by")
    add(models.Challenge, columns, [row[1:] for row in history.challenges])
    add(models.CompetitionStep, ("kind", "challenge_id"), history.answers)
    played = len(history.matches)
    journal.take("matches", played)
    add_matches(journal, 1, history.matches, [(True, None)] * played, "typed")
    columns = ("match_id", "competition_id", "challenge_id")
    journal.add_many(models.CompetitionMatch, range(1, played + 1), columns, history.links)
