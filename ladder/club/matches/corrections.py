"""Correcting a match: edit, void and restore."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple, Unpack

from sqlalchemy import select

from ladder.club.competitions.assignment import (
    Assignment,
    CompetitionChoice,
    assigner_for,
    assignment_after_edit,
    describe_assignment,
    read_assignment,
)
from ladder.club.competitions.assignment_changes import reassign_with_notice
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for, parse_when
from ladder.club.core.labels import label_for, lowest_wins_for
from ladder.club.core.phrases import edit_command, team
from ladder.club.core.session import Session
from ladder.club.matches.claims import (
    OPEN,
    check_version,
    hold_revived_results,
    set_status,
    settle_disputes,
    status_before_void,
    take_over,
)
from ladder.club.matches.details import MatchAction, MatchDetails
from ladder.club.matches.drafts import (
    at_venue,
    check_active,
    check_in_order,
    home_after_edit,
    names_venue,
    read_result,
    resolve_sides,
    with_home_side,
    with_weight,
)
from ladder.club.matches.fixture_totals import with_other_number
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.impossible_scores import notice_impossible_score
from ladder.club.matches.queries import StoredMatch, find_match
from ladder.club.matches.rubbers import follow_rubber, notice_card
from ladder.errors import LadderError, about_field
from ladder.inputs import ActionOptions, Side, When, check_keywords, take_action_options
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, time_of
from ladder.rating.results import LOSS, WIN, Result
from ladder.scores.formatter import reordered, score_text
from ladder.scores.parser import parse_score
from ladder.store.journal import earlier_rows
from ladder.store.matches import replace_match
from ladder.store.models import EarlierVersion, JsonObject, Match, Player
from ladder.text import clean_note
from ladder.values import score_as_text


def edit_match(
    club: Session,
    match_id: int,
    *sides: Side,
    add: bool = False,
    in_order: bool = False,
    version: str | None = None,
    **details: Unpack[MatchAction],
) -> Receipt:
    """Change what is given of match `match_id`, and keep the rest."""
    check_keywords(details, MatchAction)
    with club.acting("match edit", take_action_options(details)) as action:
        old = _find(club, action, match_id)
        edited = apply_edit(
            action, old, sides, details, add=add, in_order=in_order, version=version
        )
        if edited is None:
            return action.unchanged(f"Match {match_id} already reads so: {old.words}.")
        if old.status == "void":
            action.notices.append(
                Words("It stays void until {}.", Command(f"match restore {match_id}"))
            )
        _notice_open(action, old)
        notice_card(action, match_id)
        summary = f"Edited match {match_id}: {edited.new.summary}."
        return flag_rerated_history(action, action.finish(summary, edited.before, edited.after))


class Edited(NamedTuple):
    """A match after an edit, and both versions in words."""

    new: StoredMatch
    before: str
    after: str


def apply_edit(
    action: Action,
    old: StoredMatch,
    sides: Sequence[Side],
    details: MatchDetails,
    *,
    add: bool = False,
    in_order: bool = False,
    version: str | None = None,
) -> Edited | None:
    """Write what is given over a match, or return None if it already reads so."""
    match_id = old.match.id
    players, places, names = (
        resolve_sides(action, sides, add) if sides else (old.match.sides, None, old.names)
    )
    with about_field("label"):
        typed = details.get("label")
        label = old.match.label if typed is None else label_for(action, typed)
    details = _with_whole_score(action, match_id, players, details)
    lowest_wins = lowest_wins_for(action, label)
    result = _new_result(action, old.match.result, places, details, in_order, lowest_wins)
    if in_order and places:
        check_in_order(places, result)
    match, timed = move_in_time(action, old, details.get("on"))
    if not sides:
        _check_keeps_winner(old, result)
    home = home_after_edit(old.match, players)
    match = replace(match, sides=players, result=result._replace(home=home), label=label)
    has_lost_its_home = home is None and old.match.result.home is not None
    if names_venue(details):
        match = at_venue(action, match, details)

    note = details.get("note")
    note = old.note if note is None else clean_note(note)
    choice, was = CompetitionChoice.of(details), read_assignment(action, match_id)
    assignment = assignment_after_edit(action, old.match, match, choice)
    is_elsewhere = assignment != was and (sides or home is None)
    if assignment and assignment.fixture and is_elsewhere and not names_venue(details):
        choice = CompetitionChoice(fixture=assignment.fixture)
        assigner = assigner_for(action, match)
        draft = old._replace(match=match, choice=choice, has_venue=False)
        match = with_home_side(action, draft, assigner, assigner.assign(match, choice))
    elif has_lost_its_home and not names_venue(details):
        match = at_venue(action, match, details)
    if (match, timed, note, assignment) == (old.match, old.timed, old.note, was):
        return None
    check_version(action, old, version)
    checked_before = players_in(old.match.sides) if match.moment <= old.match.moment else []
    check_active(action, set(players_in(players)) - set(checked_before), match.moment)
    new = old._replace(match=match, timed=timed, note=note, names=names, choice=choice)
    if (match.moment, timed) != (old.match.moment, old.timed):
        new = new._replace(is_day_assumed=False)
    write_correction(action, old, new)
    if details.get("score"):
        notice_impossible_score(action, new)
    before, after = old.words, new.words
    if assignment != was:
        before += f", {describe_assignment(was)}"
        after += f", {describe_assignment(assignment)}"
        take_over(action, match_id)
    return Edited(new, before, after)


def _with_whole_score(
    action: Action, match_id: int, sides: events.Sides, details: MatchDetails
) -> MatchDetails:
    typed = score_as_text(details.get("score"))
    return (
        details | {"score": with_other_number(action, sides, typed, match=match_id)}
        if typed
        else details
    )


def write_correction(
    action: Action, old: StoredMatch, new: StoredMatch, *, on_card: bool = False
) -> None:
    """Write the organiser's version of a match. It answers any dispute of a match that counts.

    If it is written `on_card`, the caller says where it counts.
    """
    (_write_facts if on_card else rewrite)(action, old, new)
    action.journal.use(Player, players_in(new.match.sides + old.match.sides))
    if new.match != old.match:
        take_over(action, old.match.id)
        if old.status == "counted":
            settle_disputes(action, old.match.id)


def rewrite(action: Action, old: StoredMatch, new: StoredMatch) -> None:
    """Write the new version of a match, if it differs, and reassign it if need be."""
    write_version(action, old, new, assignment_after_edit(action, old.match, new.match, new.choice))


def write_version(
    action: Action, old: StoredMatch, new: StoredMatch, assignment: Assignment | None
) -> None:
    """Write the new version of a match, and where it counts, if they differ."""
    _write_facts(action, old, new)
    reassign_with_notice(action, new.match, assignment)
    if assignment and assignment.rubber:
        follow_rubber(action, old.match, new.match, assignment)


def _write_facts(action: Action, old: StoredMatch, new: StoredMatch) -> None:
    if (new.match, new.timed) != (old.match, old.timed):
        action.journal.add(EarlierVersion, match_id=old.match.id, version=_version(old.match))
        replace_match(action.journal, new.match, new.timed, new.note, new.is_day_assumed)
    elif (new.note, new.is_day_assumed) != (old.note, old.is_day_assumed):
        values: JsonObject = {"note": new.note, "is_day_assumed": new.is_day_assumed}
        action.journal.change(Match, [old.match.id], rates=False, **values)


def _version(match: events.Match) -> JsonObject:
    day, result = day_of(match.moment).isoformat(), match.result
    return {"day": day, "players": match.sides, "places": result.places, "scores": result.scores}


def _check_keeps_winner(old: StoredMatch, result: Result) -> None:
    """Refuse a score without sides that would give the match another winner."""
    was, match_id = old.match.result, old.match.id
    first, turned = was.finishing_order[0], result.finishing_order[0]
    if first == turned or (was.outcome(first), result.outcome(turned)) != ("W", "W"):
        return
    winner_first = reordered(result, result.finishing_order)
    in_old_order = tuple(old.match.sides[side] for side in was.finishing_order)
    meant = {
        first: replace(old.match, sides=in_old_order, result=winner_first),
        turned: replace(old.match, result=result),
    }
    raise LadderError(
        f"That score alone would make {team(old.sides[turned])} the winner of match {match_id}, in "
        f"place of {team(old.sides[first])}. Give the sides too, winner first.",
        *(
            Words(
                "\nIf {} won, run {}.",
                team(old.sides[side]),
                edit_command(match_id, match, old.names),
            )
            for side, match in meant.items()
        ),
        code="ambiguous_score",
        field="score",
    )


def _notice_open(action: Action, stored: StoredMatch) -> None:
    if stored.status in OPEN:
        action.notices.append(
            Message(
                f"It is {stored.status}, and so outside the ratings.",
                Words("To make it count, run {}.", Command(f"match confirm {stored.match.id}")),
            )
        )


def _find(club: Session, action: Action, match_id: int) -> StoredMatch:
    named, stored = action.league, find_match(action, match_id)
    if club.league_name is not None and action.league != named:
        action.notices.append(
            f"Match {match_id} is in {action.league.name}, not {named.name}. To move a match, "
            "void it and record it again."
        )
    return stored


def _new_result(
    action: Action,
    old: Result,
    places: tuple[int, ...] | None,
    details: MatchDetails,
    in_order: bool,
    lowest_wins: bool,
) -> Result:
    """Return the result after an edit. `places` are those of newly listed sides, if any."""
    score = None if (given := details.get("score")) is None else score_as_text(given)
    draw, count = details.get("draw"), len(places or old.places)
    named = (1,) * count if draw else places or old.places
    if score is not None:
        score = "" if score.strip().lower() == "none" else score.strip()
        if score and not (places or draw):
            named = _places_for_score_alone(old, score, lowest_wins)
        # A form sends the old score back with new names, perhaps after the league has switched.
        is_kept = in_order and score == score_text(old, old.finishing_order)
        result = read_result(action, named, score, old.lowest_won if is_kept else lowest_wins)
    elif places or draw:
        # New sides come in finishing order, so the old score is read in that order too.
        kept = score_text(old, old.finishing_order)
        try:
            result = read_result(action, named, kept, old.lowest_won)
        except LadderError:
            action.notices.append(f"The score {kept} no longer fits, and was taken off.")
            result = Result(named)
    else:
        result = old
    is_or_was_walkover = "w/o" in (old.ending, result.ending)
    result = result if is_or_was_walkover else result._replace(weight=old.weight)
    return with_weight(result, details.get("weight"))


def _places_for_score_alone(old: Result, score: str, lowest_wins: bool) -> tuple[int, ...]:
    """Return the places that a new score is read against, where the edit names no sides.

    A score decides, even against an old draw. One with an ending keeps the old winner.
    """
    parsed = parse_score(score, len(old.places), lowest_wins)
    if not (parsed.ending or parsed.is_bare_dnf):
        return tuple(range(1, len(old.places) + 1))
    if parsed.winner is not None and old.places == (1, 1):
        return (WIN, LOSS)[parsed.winner].places
    return old.places


@about_field("on")
def move_in_time(action: Action, old: StoredMatch, on: When | None) -> tuple[events.Match, bool]:
    """Move a match to a day or a time. If it was there before, it gets its old place back."""
    if on is None or _is_at(wanted := parse_when(action, on), old.match.moment, old.timed):
        return old.match, old.timed
    was_edited = select(EarlierVersion.id).where(EarlierVersion.match_id == old.match.id).limit(1)
    earlier = earlier_rows(action.connection, Match, old.match.id)
    for row in earlier if action.rows(was_edited) else ():
        if _is_at(wanted, row["moment"], row["timed"]):
            return replace(old.match, moment=row["moment"], seq=row["seq"]), row["timed"]
    moment, timed = moment_for(action, on)
    return replace(old.match, moment=moment, seq=action.journal.take("seq")), timed


def _is_at(wanted: date | datetime, moment: int, timed: bool) -> bool:
    """Whether a moment is on this day, or at this time as it is shown: without its seconds."""
    if not isinstance(wanted, datetime):
        return wanted == day_of(moment)
    at = datetime.combine(day_of(moment), time_of(moment))
    return timed and wanted in (at, at.replace(second=0))


def void_match(
    club: Session, match_id: int, *, version: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Take the match `match_id` out of the ratings. It stays on file, and can be restored."""
    with club.acting("match void", acting) as action:
        stored = _find(club, action, match_id)
        check_version(action, stored, version, facts_only=stored.status == "void")
        if stored.status == "void":
            said = f"Match {match_id} is already void."
            if version:
                return action.unchanged(said)  # A double tap.
            way_out = Words("{} brings it back.", Command("match restore"))
            raise LadderError(said, way_out, code="already_done")
        set_status(action, stored, "void")
        notice_card(action, match_id)
        summary = f"Voided match {match_id}: {stored.summary}."
        return flag_rerated_history(action, action.finish(summary, stored.status, "void"))


def restore_match(
    club: Session, match_id: int, *, version: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Bring the void match `match_id` back in its old place: counting, waiting or disputed."""
    with club.acting("match restore", acting) as action:
        stored = _find(club, action, match_id)
        check_version(action, stored, version, facts_only=True)
        if stored.status != "void" and version:
            return action.unchanged(f"Match {match_id} is already restored.")  # A double tap.
        if stored.status != "void":
            raise LadderError(
                f"Match {match_id} is not void, so there is nothing to restore.",
                code="already_done",
            )
        status = status_before_void(action, match_id)
        _notice_open(action, stored._replace(status=status))
        with hold_revived_results(action):
            set_status(action, stored, status)
        notice_card(action, match_id)
        summary = f"Restored match {match_id}: {stored.summary}."
        return flag_rerated_history(action, action.finish(summary, "void", status))
