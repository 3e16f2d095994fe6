"""The one gate for every reading: how much its matches look like a club's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from ladder.files.read.layout import Proposal
from ladder.files.read.profiles import looks_like_name
from ladder.files.rows import MatchLine, ParsedFile
from ladder.files.sides import IsPlayer

TOO_MANY_DOUBTS = 3
_MATCHES_JUDGED = 500
_LONGEST_ROUND = timedelta(90)


def share_of_bad_rows(parsed: ParsedFile[MatchLine]) -> float:
    """Return the share of rows that cannot be read, or in which somebody plays themselves."""
    matches = parsed.rows[:_MATCHES_JUDGED]
    names = ([name for side in match.sides for name in side] for match in matches)
    twice = sum(len(set(row)) < len(row) for row in names) * len(parsed.rows) / max(1, len(matches))
    bad = len({problem.line for problem in parsed.problems})
    return (bad + twice) / max(1, bad + len(parsed.rows) + len(parsed.fixtures))


def has_real_names(matches: Sequence[MatchLine], is_player: IsPlayer) -> bool:
    names = {name for match in matches[:_MATCHES_JUDGED] for side in match.sides for name in side}
    return 5 * sum(looks_like_name(name) or is_player(name) for name in names) > 4 * len(names)


def count_doubts(
    parsed: ParsedFile[MatchLine], proposal: Proposal, is_player: IsPlayer, needs_results: bool
) -> int:
    """Return all that speaks against a reading."""
    matches = parsed.rows if needs_results else parsed.rows + parsed.fixtures
    bad = share_of_bad_rows(parsed)
    if bad > 1 / 3 or not matches:
        return TOO_MANY_DOUBTS
    played = parsed.rows[:_MATCHES_JUDGED]
    are_all_draws = len(played) > 2 and all(max(match.result.places) == 1 for match in played)
    are_all_nil = are_all_draws and all(match.result.scores == (0, 0) for match in played)
    doubts = proposal.doubts + 2 * are_all_draws + are_all_nil
    if proposal.is_obeyed:
        return doubts
    if not has_real_names(matches, is_player):
        return TOO_MANY_DOUBTS
    strangers, excused = _doubts_about_strangers(matches[:_MATCHES_JUDGED], is_player, proposal)
    doubts += strangers - excused * proposal.is_plain + (bad > 1 / 10)
    # The same match in row after row suggests a row for each of its players.
    repeats = sum(a.day == b.day and a.sides == b.sides for a, b in pairwise(played))
    has_scores = any(match.result.scores for match in played)
    if len(played) > 7 and 8 * repeats > 7 * len(played) and played[0].day:
        doubts += 1 if has_scores else TOO_MANY_DOUBTS
    # Prices and reduced prices always fall one way. So do scores, if the winner is put first.
    are_scores_found = any(field.startswith(("score", "game")) for field in proposal.columns)
    if has_scores and len({match.result.places for match in played}) == 1 and not are_all_draws:
        doubts += 2 if strangers and len(played) > 2 else len(played) > 3 and are_scores_found
    return doubts


def _doubts_about_strangers(
    matches: Sequence[MatchLine], is_player: IsPlayer, proposal: Proposal
) -> tuple[int, int]:
    """Return the doubts about names that never change sides, and how many a plain result lifts."""
    seats: defaultdict[str, set[int]] = defaultdict(set)
    uses: Counter[str] = Counter()
    for match in matches:
        for seat, side in enumerate(match.sides):
            uses.update(side)
            for name in side:
                seats[name].add(seat)
    are_known = 2 * sum(map(is_player, uses)) > len(uses)
    # The order of rows that each hold one player says nothing, so there names need only recur.
    recur_in_rows = "match" in proposal.columns and max(uses.values()) > 1
    if are_known or recur_in_rows or any(len(taken) > 1 for taken in seats.values()):
        return 0, 0
    if max(uses.values()) == 1:  # A cup's first round, or over months a list of who joined when.
        days = [match.day for match in matches if match.day]
        return 2 + (len(days) > 2 and max(days) - min(days) > _LONGEST_ROUND), 2
    fewest = min(Counter(seat for (seat,) in seats.values()).values())
    if fewest == 1:  # One club's own sheet.
        return 2, 2
    # A side with a few names that keep coming may be the referees, or sorts of thing.
    return (3, 2) if fewest <= len(matches) / 2 else (2, 1)
