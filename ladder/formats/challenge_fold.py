"""From a challenge ladder's facts to its positions. Deadlines are derived here, never written.

The rules are held here too, so that they hold in whichever order the facts were entered.
"""

from collections.abc import Collection, Iterable
from datetime import date, timedelta

from ladder.formats.breaches import Breach, Rule
from ladder.formats.facts import Challenge, Entrant, Fact, Played, Step
from ladder.formats.positions import Cause, Change, Ladder, Rest, Seat, Status
from ladder.rating.moments import BEGINNING, day_of, start_of

_A_DAY = timedelta(1)


def fold(ladder: Ladder, facts: Iterable[Fact], today: date) -> Ladder:
    """Apply facts in order, and let the days pass up to `today`. Return the same ladder."""
    for fact in facts:
        ladder.last_moment = fact.moment
        # A result may be dated tomorrow, which must not bring tomorrow's deadlines forward.
        _pass_days(ladder, min(day_of(fact.moment), today))
        if ladder.is_closed:
            _report_after_close(ladder, fact)
        elif isinstance(fact, Challenge):
            _issue(ladder, fact)
        elif isinstance(fact, Played):
            _play(ladder, fact)
        elif fact.challenge:
            _answer(ladder, fact, fact.challenge)
        elif fact.entrant:
            _apply_entrant_step(ladder, fact)
        elif fact.kind in ("rules", "close"):
            _apply_ladder_step(ladder, fact)
    _pass_days(ladder, today)
    return ladder


def extend(ladder: Ladder, played: Played, challenge_id: int | None) -> bool:
    """Add a new result, which may fill a challenge, to a ladder that is already folded.

    Return False, and leave the ladder alone, if the result would change its past: if it is
    backdated, or its challenge had ended.
    """
    if played.moment < max(ladder.last_moment, start_of(ladder.day)):
        return False
    if challenge_id:
        if challenge_id not in ladder.open:
            return False
        was = ladder.open[challenge_id]
        filled = was._replace(
            was_entered=was.was_entered or played.counts or ladder.day <= was.reply_by,
            is_held=not played.counts,
            had_result=True,
            seemed_over=min(was.seemed_over or played.moment, played.moment),
        )
        ladder.open[challenge_id], played = filled, played._replace(challenge=filled)
    fold(ladder, [played], ladder.day)
    return True


def _pass_days(ladder: Ladder, last: date) -> None:
    while ladder.day < last:
        ladder.day += _A_DAY
        if not ladder.is_closed:
            start_of_day = start_of(ladder.day)
            _pass_deadlines(ladder, start_of_day)
            _drop_idle(ladder, start_of_day, ladder.order)


def _pass_deadlines(ladder: Ladder, start_of_day: int) -> None:
    overdue = [challenge for challenge in ladder.open.values() if challenge.reply_by < ladder.day]
    for challenge in overdue:
        if ladder.statuses[challenge.id] == "open" and not _is_entered(ladder, challenge):
            _forfeit(ladder, start_of_day, challenge)
        elif challenge.play_by < ladder.day and not challenge.is_held:
            _end(ladder, challenge, "lapsed")
            ladder.rests[challenge.sides] = Rest(ladder.day, "lapsed")
        elif ladder.statuses[challenge.id] == "open":
            ladder.statuses[challenge.id] = "accepted"
            ladder.revived.add(challenge.id)


def _is_entered(ladder: Ladder, challenge: Challenge) -> bool:
    return challenge.had_result if ladder.has_old_rules else challenge.was_entered


def _drop_idle(ladder: Ladder, moment: int, among: Collection[Entrant]) -> None:
    if not ladder.rules.idle_days:
        return
    busy, limit = ladder.busy(), ladder.day - timedelta(ladder.rules.idle_days)
    idle = [side for side in among if ladder.seats[side].idle_since < limit and side not in busy]
    # The lowest goes first, and nobody falls past another who is dropping too.
    floor = len(ladder.order)
    for entrant in sorted(idle, key=ladder.position, reverse=True):
        ladder.seats[entrant].idle_since = ladder.day - _A_DAY
        if (position := ladder.position(entrant)) > 1:
            floor = min(position + ladder.rules.idle_drop, floor)
            _move(ladder, moment, entrant, floor, Cause("idle", entrant))
            floor -= 1


def _report(ladder: Ladder, rule: Rule, number: int, other: int = 0) -> None:
    ladder.breaches.append(Breach(rule, number, other))


def _report_after_close(ladder: Ladder, fact: Fact) -> None:
    if isinstance(fact, Challenge):
        _disallow(ladder, fact, "challenge after the close")
    elif isinstance(fact, Played) and not fact.is_void:
        _report(ladder, "match after the close", fact.match)
    elif isinstance(fact, Step) and fact.challenge and fact.kind in ("award", "decline"):
        _report(ladder, "void answer", fact.challenge.id)


def _issue(ladder: Ladder, challenge: Challenge) -> None:
    """Open a challenge. One that has a result stands, whichever rule it has come to break."""
    if challenge.id in ladder.statuses:
        return  # Its result has an earlier time on the same day.
    if not _are_rivals(ladder, challenge.sides):
        _disallow(ladder, challenge, "challenge of an outsider")
        return
    if ladder.has_old_rules or _make_way(ladder, challenge):
        ladder.open[challenge.id], ladder.statuses[challenge.id] = challenge, "open"
        # Correcting an old result changes the positions, and must not unmake this.
        if not ladder.can_reach(*challenge.sides):
            _report(ladder, "challenge out of reach", challenge.id)
        if ladder.rest_of(*challenge.sides):
            _report(ladder, "challenge too soon", challenge.id)


def _make_way(ladder: Ladder, challenge: Challenge) -> bool:
    """Return whether a challenge's sides are free for it, and cancel it if they are not."""
    sides = set(challenge.sides)
    is_away = any(map(ladder.is_away, sides))
    earlier = [other for other in ladder.open.values() if not sides.isdisjoint(other.sides)]
    if not challenge.has_result:
        if is_away:
            _disallow(ladder, challenge, "challenge while away")
            return False
        # An earlier one that a correction or a late result has opened again must not unmake this.
        if unplayed := [other for other in earlier if not _seemed_over(ladder, other, challenge)]:
            _disallow(ladder, challenge, "second challenge", unplayed[0].id)
            return False
    if is_away:
        _report(ladder, "played while away", challenge.id)
    for other in earlier:
        _end(ladder, other, "lapsed")
        _report(ladder, "overtaken challenge", other.id, challenge.id)
    return True


def _seemed_over(ladder: Ladder, earlier: Challenge, later: Challenge) -> bool:
    return earlier.id in ladder.revived or earlier.seemed_over_at(later.moment)


def _disallow(ladder: Ladder, challenge: Challenge, rule: Rule, other: int = 0) -> None:
    """Cancel a challenge that could not have been issued."""
    _end(ladder, challenge, "cancelled")
    ladder.cancelled_at[challenge.id] = BEGINNING
    _report(ladder, rule, challenge.id, other)


def _call_off(ladder: Ladder, challenge: Challenge, step: Step, rule: Rule) -> None:
    """Cancel a challenge because a side has left or gone away, or the ladder has closed."""
    _end(ladder, challenge, "cancelled")
    ladder.cancelled_at[challenge.id] = step.moment, step.seq
    _report(ladder, rule, challenge.id)


def _play(ladder: Ladder, played: Played) -> None:
    challenge = played.challenge
    if challenge and played.counts:
        _end(ladder, challenge, "played")
    elif challenge and challenge.id in ladder.open and _is_entered(ladder, challenge):
        ladder.statuses[challenge.id] = "accepted"
    if played.is_void:
        return
    if not _are_rivals(ladder, played.sides):
        _report(ladder, "match of an outsider", played.match)
        return
    first, second = played.sides
    rest = Rest(day_of(played.moment), "played" if played.counts else "waiting")
    ladder.rests[first, second] = ladder.rests[second, first] = rest
    if not played.counts:
        return
    if not challenge and not ladder.are_near(played.sides):
        _report(ladder, "match out of reach", played.match)
    scores = played.result.scores or (0, 0)
    for side, entrant in enumerate(played.sides):
        seat, outcome = ladder.seats[entrant], played.result.outcome(side)
        seat.wins += outcome == "W"
        seat.draws += outcome == "D"
        seat.losses += outcome == "L"
        seat.scored += scores[side]
        seat.conceded += scores[1 - side]
        _mark_active(seat, played.moment)
        if outcome == "W":
            loser, filled = played.sides[1 - side], challenge.id if challenge else None
            _win(ladder, played.moment, Cause("win", entrant, loser, played.match, filled))


def _answer(ladder: Ladder, step: Step, challenge: Challenge) -> None:
    if step.kind == "award" and _may_award(ladder, challenge):
        _end(ladder, challenge, "awarded")
        loser = challenge.rival_of(step.entrant)
        _win(ladder, step.moment, Cause("award", step.entrant, loser, challenge=challenge.id))
    elif step.kind == "award" or challenge.id not in ladder.open:
        if step.kind in ("award", "decline"):
            _report(ladder, "void answer", challenge.id)
        if challenge.id in ladder.open:
            ladder.revived.add(challenge.id)
    elif step.kind == "accept":
        ladder.statuses[challenge.id] = "accepted"
    elif step.kind == "decline":
        _forfeit(ladder, step.moment, challenge)
    elif step.kind == "cancel":
        _end(ladder, challenge, "cancelled")
        ladder.rests[challenge.sides] = Rest(ladder.day, "cancelled")
        # A drop that the challenge held off comes at once, or another challenge could dodge it.
        _drop_idle(ladder, step.moment, challenge.sides)


def _may_award(ladder: Ladder, challenge: Challenge) -> bool:
    is_unsettled = (
        challenge.id in ladder.open or ladder.ended_unplayed.get(challenge.id) == "lapsed"
    )
    is_allowed = is_unsettled and _are_rivals(ladder, challenge.sides)
    return challenge.match is None and (is_allowed or ladder.has_old_rules)


def _apply_ladder_step(ladder: Ladder, step: Step) -> None:
    if not ladder.rules.idle_days:
        # Days before the rule on idleness count against nobody.
        for seat in ladder.seats.values():
            _mark_active(seat, step.moment)
    ladder.rests = ladder.present_rests()  # A longer wait does not revive one that is over.
    ladder.rules = ladder.rules._replace(**step.options or {})
    if step.kind == "close":
        ladder.is_closed = True
        for challenge in list(ladder.open.values()):
            _call_off(ladder, challenge, step, "ladder closed")


def _apply_entrant_step(ladder: Ladder, step: Step) -> None:
    entrant, seat = step.entrant, ladder.seats.get(step.entrant)
    if step.kind == "join" and not seat:
        ladder.seats[entrant] = Seat(idle_since=day_of(step.moment))
        _move(ladder, step.moment, entrant, step.place or len(ladder.seats), Cause("join", entrant))
    elif not seat:
        return
    elif step.kind == "join":
        seat.entries += 1
    elif step.kind == "withdraw":
        _withdraw(ladder, step)
    elif step.kind == "move":
        _move(ladder, step.moment, entrant, step.place, Cause("move", entrant))
    elif step.until and (step.options or {}).get("is_own"):
        # On their own word, nobody gets out of a challenge, and their idle days only pause.
        seat.idle_since += step.until - max(seat.away_until, day_of(step.moment) - _A_DAY)
        seat.away_until = step.until
    elif step.until:
        seat.away_until = seat.idle_since = step.until
        challenge = ladder.busy().get(entrant)
        is_due = ladder.is_away(entrant) and not ladder.has_old_rules
        if challenge and is_due and not challenge.has_result:
            _call_off(ladder, challenge, step, "side went away")
            _drop_idle(ladder, step.moment, challenge.sides)


def _withdraw(ladder: Ladder, step: Step) -> None:
    entrant = step.entrant
    ladder.seats[entrant].entries -= 1
    if not ladder.seats[entrant].entries:
        for challenge in list(ladder.open.values()):
            if entrant in challenge.sides:
                _call_off(ladder, challenge, step, "side left")
        _move(ladder, step.moment, entrant, None, Cause("withdraw", entrant))
        del ladder.seats[entrant]


def _are_rivals(ladder: Ladder, sides: tuple[Entrant, ...]) -> bool:
    """Whether two sides are both on the ladder, which a correction or a merge may have changed."""
    return len(set(sides)) == len(sides) == 2 and all(side in ladder.seats for side in sides)


def _end(ladder: Ladder, challenge: Challenge, status: Status) -> None:
    ladder.open.pop(challenge.id, None)
    ladder.revived.discard(challenge.id)
    ladder.statuses[challenge.id] = status
    if status == "played":
        ladder.ended_unplayed.pop(challenge.id, None)
    else:
        ladder.ended_unplayed[challenge.id] = status


def _mark_active(seat: Seat, moment: int) -> None:
    seat.idle_since = max(day_of(moment), seat.away_until)


def _forfeit(ladder: Ladder, moment: int, challenge: Challenge) -> None:
    _end(ladder, challenge, "forfeited")
    _win(ladder, moment, Cause("forfeit", *challenge.sides, challenge=challenge.id))


def _win(ladder: Ladder, moment: int, cause: Cause) -> None:
    """Move a winner up, if the loser is now above them."""
    sides = cause.sides
    if not _are_rivals(ladder, sides):
        return
    for side in sides:
        _mark_active(ladder.seats[side], moment)
    own, theirs = map(ladder.position, sides)
    if own > theirs and ladder.rules.movement == "leapfrog":
        _move(ladder, moment, cause.entrant, theirs, cause)
    elif own > theirs:
        ladder.order[theirs - 1], ladder.order[own - 1] = sides
        ladder.changes.append(Change(moment, cause.entrant, own, theirs, cause))
        ladder.changes.append(Change(moment, cause.rival, theirs, own, cause))


def _move(ladder: Ladder, moment: int, entrant: Entrant, to: int | None, cause: Cause) -> None:
    """Put an entrant in a position, or for None take them off. Those between make room."""
    order = ladder.order
    before = None if cause.kind == "join" else ladder.position(entrant)
    if before:
        order.remove(entrant)
    after = to and min(to, len(order) + 1)
    if after:
        order.insert(after - 1, entrant)
    if before == after:
        return
    ladder.changes.append(Change(moment, entrant, before, after, cause))
    # Joining comes from just below the ladder, and leaving goes there.
    start, end = before or len(order), after or len(order) + 1
    shift = 1 if end < start else -1
    for position in range(start, end, -shift):
        ladder.changes.append(
            Change(moment, order[position - 1], position - shift, position, cause)
        )
