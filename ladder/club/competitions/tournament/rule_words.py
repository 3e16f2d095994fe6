"""A tournament's rules, as its players would be told."""

from collections.abc import Iterator

from ladder.formats.tournament import Tournament
from ladder.formats.tournament_rules import TieBreak, TournamentRules
from ladder.text import counted, listed, number

TIEBREAK_WORDS: dict[TieBreak, str] = {
    "head-to-head": "head-to-head",
    "difference": "difference",
    "for": "total scored",
    "wins": "wins",
    "buchholz": "Buchholz",
    "sonneborn-berger": "Sonneborn-Berger",
}


def rule_sentences(tournament: Tournament) -> list[str]:
    """Say who plays whom, and how the table is made."""
    if tournament.kind == "knockout":
        return list(_format(tournament))
    rules = tournament.rules
    tiebreaks = ", then ".join(TIEBREAK_WORDS[each] for each in rules.tiebreaks)
    return [
        *_format(tournament),
        *_points(rules),
        *([f"A bye earns {number(rules.for_a_bye)}."] if tournament.kind == "swiss" else []),
        f"Those level on points are parted by {tiebreaks}."
        if tiebreaks
        else "Those level on points share a rank.",
        *_movement(tournament),
    ]


def _format(tournament: Tournament) -> Iterator[str]:
    rules, kind = tournament.rules, tournament.kind
    times = {1: "once", 2: "twice"}.get(rules.meetings, f"{rules.meetings} times")
    if kind == "boxes":
        yield f"All play all {times}, in boxes of up to {rules.group_size}."
    elif kind == "round-robin":
        where = f", in {rules.groups} divisions" if rules.groups > 1 else ""
        yield f"All play all {times}{where}."
    elif kind == "knockout":
        yield "The winner of each tie goes on, so no tie can be drawn."
        if rules.third_place:
            yield "The losers of the semi-finals play for third place."
    elif kind == "swiss":
        rounds = counted(rules.rounds or 0, "round")
        yield f"In each of {rounds}, those with the closest scores meet, and never twice."
    else:
        yield "There are no fixtures. Every result that is entered in it counts."
    if rules.every:
        yield f"Rounds are {counted(rules.every, 'day')} apart."
    if rules.ends:
        yield f"The last day to play is {rules.ends}."


def _points(rules: TournamentRules) -> Iterator[str]:
    if rules.place_points:
        yield f"Places earn {listed(map(number, rules.place_points))}, which tied sides share."
        return
    if rules.score_points:
        scores = (
            f"{number(high)}-{number(low)} earns {number(first)} and {number(second)}"
            for high, low, first, second in rules.score_points
        )
        yield f"A score of {'; '.join(scores)}."
    games = f", and each game won {number(rules.game_points)} more" if rules.game_points else ""
    yield (
        f"{'Otherwise a' if rules.score_points else 'A'} win earns "
        f"{counted(rules.win_points, 'point')}, a draw {number(rules.draw_points)} and a loss "
        f"{number(rules.loss_points)}{games}."
    )
    if rules.game_points:
        yield f"A match is the best of {counted(rules.best_of, 'game')}."
    yield f"A walkover earns the winner {number(rules.for_a_walkover)}, and the loser nothing."


def _movement(tournament: Tournament) -> Iterator[str]:
    rules = tournament.rules
    if tournament.group_count > 1 and (rules.up or rules.down):
        yield (
            f"From each group {rules.up} go{'es' * (rules.up == 1)} up and {rules.down} down, but "
            "at most half. Nobody goes up without playing."
        )
    elif tournament.kind != "boxes" and (rules.up or rules.down):
        ends = {"top": rules.up, "bottom": rules.down}
        marked = listed(f"the {end} {size}" for end, size in ends.items() if size)
        yield f"The table marks {marked}."
