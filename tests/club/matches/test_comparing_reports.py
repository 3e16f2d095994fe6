"""The rule for whether two reports are one match, without a club."""

from datetime import date, time

import pytest

from ladder.club.matches.reports.same_match import Report, comparable, compare
from ladder.rating.results import Result

WON, LOST = (1, 2), (2, 1)


def report(day=10, places=WON, scores=None, home=None, ending=None, detail=None, **more):
    result = Result(places, scores, home, ending=ending, detail=detail)
    sides = more.pop("sides", ((1,), (2,)))
    more = {"league": 1, "has_venue": home is not None} | more
    return Report(*comparable(sides, result), day=date(2026, 3, day), **more)


def verdict(new, old):
    pairing = compare([new], [old]).get(0)
    return "two" if pairing is None else "same" if pairing.is_same else "ask"


CASES = {
    "equal": ({}, {}, "same"),
    "listed the other way": ({"sides": ((2,), (1,)), "places": LOST}, {}, "same"),
    "one score": ({"scores": (3, 1)}, {}, "same"),
    "games and their total": ({"scores": (2, 0), "detail": "6-1 6-2"}, {"scores": (2, 0)}, "same"),
    "one time": ({"time_of_day": time(9)}, {}, "same"),
    "one colour": ({"home": 0}, {}, "same"),
    "one competition": ({"competition": "Cup"}, {}, "same"),
    "two scores": ({"scores": (3, 1)}, {"scores": (3, 2)}, "ask"),
    "a walkover and a score": ({"ending": "w/o"}, {"scores": (3, 2)}, "ask"),
    "two times": ({"time_of_day": time(9)}, {"time_of_day": time(10)}, "ask"),
    "two colours": ({"home": 0}, {"home": 1}, "ask"),
    "at home and on neutral ground": ({"home": 0}, {"has_venue": True}, "ask"),
    "two competitions": ({"competition": "Cup"}, {"competition": "League"}, "ask"),
    "two fixtures": ({"fixture": 1}, {"fixture": 2}, "ask"),
    "two leagues": ({"league": 2}, {}, "ask"),
    "three days": ({"day": 13}, {}, "ask"),
    "four days": ({"day": 14}, {}, "two"),
    "an old one that waits": ({"day": 30}, {"is_open": True}, "ask"),
    "other sides": ({"sides": ((1,), (3,))}, {}, "two"),
    "the other winner": ({"places": LOST}, {}, "ask"),
    "one loser's word": ({"places": LOST, "is_losers_word": True}, {}, "ask"),
    "each loser's word": (
        {"places": LOST, "is_losers_word": True},
        {"is_losers_word": True},
        "two",
    ),
    "a row without a day": ({"day": 20, "earliest": date(2026, 3, 9)}, {}, "ask"),
    "from before its sheet's last import": ({"day": 20, "earliest": date(2026, 3, 11)}, {}, "two"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_rule(case):
    new, old, expected = CASES[case]
    assert verdict(report(**new), report(**old)) == expected


def test_reports_pair_off_one_to_one_with_the_best_fit_first():
    new = [report(), report(scores=(3, 1)), report(scores=(3, 0)), report(scores=(3, 0))]
    on_file = [report(scores=(3, 1)), report(scores=(3, 2)), report(day=9, scores=(3, 0))]
    assert compare(new, on_file) == {0: ([1], True), 1: ([0], True), 2: ([2], False)}


def test_a_question_has_each_match_that_the_report_may_be():
    on_file = [report(day=8), report(day=9), report(places=LOST)]
    assert compare([report()], on_file) == {0: ([1, 0, 2], False)}


def test_an_answer_holds_until_a_report_is_more_like_the_match():
    answered = report(day=11, scores=(3, 0))
    match = report(scores=(3, 1), other_than=(answered,))
    assert verdict(report(day=11, scores=(3, 2)), match) == "two"
    assert verdict(report(day=11, scores=(3, 1)), match) == "ask"
    assert verdict(report(scores=(3, 1)), match) == "same"
