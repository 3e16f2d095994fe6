"""Elo, Glicko-2 and decay, written plainly from their formulas and taken a day at a time."""

from collections import Counter
from datetime import date, timedelta
from math import exp, log, pi, sqrt
from statistics import fmean

RULES, SEASON, ADJUSTMENT, MATCH = range(4)
Q = log(10) / 400


def textbook(facts, starts, today):
    """Return each player's rating today."""
    league = League(starts)
    counted = [each for each in facts if not each["void"] and not each.get("open")]
    dated = [each["order"][0] for each in counted if each["order"][0] > date.min]
    days = [today - timedelta(ago) for ago in range((today - min([today, *dated])).days + 1)]
    # A day's decay comes after its rules, and before all else.
    decays = [{"order": (day, RULES + 0.5, 0)} for day in days]
    for fact in sorted(counted + decays, key=lambda each: each["order"]):
        league.apply(fact)
    return league.rating


class League:
    def __init__(self, starts):
        self.rating, self.peak, self.games = dict(starts), dict(starts), Counter()
        self.last_day, self.phi, self.sigma = {}, {}, {}
        self.rules = {"system": "elo", "k": 32, "k_until": {}, "k_above": {}, "regress": 0}
        self.rules |= {"deviation": 350, "volatility": 0.06, "tau": 0.5}
        self.rules |= {"decay": 0, "decay_after": 28}

    def apply(self, fact):
        (day, kind, _), rating, rules = fact["order"], self.rating, self.rules
        if kind == RULES:
            rules |= fact["rules"]
        elif kind == SEASON and fact["reset"]:
            rating |= dict.fromkeys(self.last_day, 1500)
            self.phi |= dict.fromkeys(self.last_day, Q * rules["deviation"])
            self.sigma |= dict.fromkeys(self.last_day, rules["volatility"])
        elif kind == SEASON:
            rating |= {p: rating[p] + (1500 - rating[p]) * rules["regress"] for p in self.last_day}
        elif kind == ADJUSTMENT:
            self.meet(fact["player"])
            rating[fact["player"]] += fact["by"]
        elif kind == MATCH:
            one, two = fact["sides"]
            gap = fmean(rating[p] for p in one) - fmean(rating[p] for p in two)
            views = [(p, gap, fact["score"]) for p in one]
            views += [(p, -gap, 1 - fact["score"]) for p in two]
            (self.elo if rules["system"] == "elo" else self.glicko2)(views, day)
            self.games.update([*one, *two])
            self.last_day |= dict.fromkeys([*one, *two], day)
        else:
            for player, last in self.last_day.items():
                idle = (day - last).days - rules["decay_after"]
                if idle > 0 and idle % 7 == 0 and rating[player] > 1500:
                    rating[player] = max(1500, rating[player] - rules["decay"])
        self.peak = {player: max(self.peak[player], rating[player]) for player in rating}

    def meet(self, player):
        self.phi.setdefault(player, Q * self.rules["deviation"])
        self.sigma.setdefault(player, self.rules["volatility"])

    def elo(self, views, _day):
        rules = self.rules
        for player, gap, score in views:
            ks = [k for below, k in rules["k_until"].items() if self.games[player] < below]
            ks += [k for level, k in rules["k_above"].items() if self.peak[player] >= level]
            self.rating[player] += [*ks, rules["k"]][0] * (score - 1 / (1 + 10 ** (-gap / 400)))

    def glicko2(self, views, day):
        phi, sigma, size = self.phi, self.sigma, len(views) / 2
        for player, _, _ in views:
            self.meet(player)
            weeks = (day - self.last_day.get(player, day)).days / 7
            grown = sqrt(phi[player] ** 2 + sigma[player] ** 2 * weeks)
            phi[player] = min(grown, Q * self.rules["deviation"])
        doubt = sum(phi[player] ** 2 for player, _, _ in views) / size**2
        for player, gap, score in views:
            g = 1 / sqrt(1 + 3 * (doubt - phi[player] ** 2 / size**2) / pi**2)
            expected = 1 / (1 + exp(-g * Q * gap))
            v = size**2 / (g**2 * expected * (1 - expected))
            surprise = g * (score - expected) / size
            if tau := self.rules["tau"]:
                sigma[player] = volatility(sigma[player], phi[player], v, v * surprise, tau)
            phi[player] = 1 / sqrt(1 / phi[player] ** 2 + 1 / v)
            self.rating[player] += phi[player] ** 2 * surprise / Q


def volatility(sigma, phi, v, delta, tau):
    """Find the root of the paper's f by halving."""
    a = log(sigma**2)
    low, high = a - 1, a + 1
    for _ in range(35):
        x = (low + high) / 2
        total = phi**2 + v + exp(x)
        f = exp(x) * (delta**2 - total) / (2 * total**2) - (x - a) / tau**2
        low, high = (x, high) if f > 0 else (low, x)
    return exp(x / 2)
