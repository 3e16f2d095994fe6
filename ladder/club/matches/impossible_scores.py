"""Notices of scores that the league's sport cannot produce. They are kept, as house rules vary."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from ladder.club.core.action import Action
from ladder.club.core.phrases import team
from ladder.club.core.view import League
from ladder.club.matches.queries import StoredMatch
from ladder.messages import Command, Message, Words
from ladder.scores.formatter import score_text
from ladder.scores.sports.catalogue import score_fault
from ladder.text import counted

if TYPE_CHECKING:
    from ladder.files.rows import MatchLine


def notice_impossible_score(action: Action, stored: StoredMatch) -> None:
    """Add a notice if a match has an impossible score."""
    if notice := impossible_score(action.league, stored):
        action.notices.append(notice)


def impossible_score(league: League, stored: StoredMatch) -> str | None:
    """Return the notice for a match, if its score is impossible."""
    result = stored.match.result
    if not (fault := league.model and score_fault(league.model, result)):
        return None
    sides = " v ".join(map(team, stored.sides))
    said = f"Check the score {score_text(result)} of {sides}: in {_sport_name(league)}, {fault}."
    return Message(said, "It is kept as given.", _length_remedy(league))


def impossible_scores(league: League, lines: "Sequence[MatchLine]") -> list[str]:
    """Return one notice for all the impossible scores in a file, if it has any."""
    if not league.model:
        return []
    fault_of = cache(partial(score_fault, league.model))
    faulty = [line for line in lines if fault_of(line.result)]
    if not faulty:
        return []
    first = min(faulty, key=lambda line: line.line)
    said = (
        f"The file has {counted(len(faulty), 'score')} that {_sport_name(league)} cannot produce, "
        f"kept as given. Line {first.line} has {score_text(first.result)}, but "
        f"{fault_of(first.result)}."
    )
    return [Message(said, _length_remedy(league))]


def _sport_name(league: League) -> str:
    return league.sport.replace("-", " ")


def _length_remedy(league: League) -> str:
    if not league.best_of:
        return ""
    command = Command("league set --best-of N" + (" --to POINTS" if league.to else ""))
    return Words("If the league plays another length, run {}.", command)
