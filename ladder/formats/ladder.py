"""The challenge ladder. `positions.py` has its rules and state, and `challenge_fold.py` runs it."""

from ladder.formats.interface import Format, Wording
from ladder.formats.positions import LadderRules
from ladder.text import counted


class ChallengeLadder(Format):
    """Sides climb by challenging and beating someone above them."""

    wording = Wording(
        "challenge ladder", "Ladder", "A challenge ladder", "Climb by beating someone above"
    )
    options = LadderRules._fields
    table_report = "positions"
    day_setting = "on"
    placement = "position"
    has_challenges = True
    allows_absence = True


def rule_sentences(rules: LadderRules) -> list[str]:
    """Say how a ladder works, as its players would be told."""
    reach = f"up to {counted(rules.reach, 'place')}" if rules.reach else "anyone"
    movement = {
        "leapfrog": "A winner from below takes the loser's place, and those between drop one.",
        "swap": "A winner from below swaps places with the loser.",
    }
    rematch = (
        f"After a match, the same two wait {counted(rules.rematch_days, 'day')}. So does a "
        "challenger who cancels, or lets a challenge lapse."
    )
    idle = (
        f"A side drops {counted(rules.idle_drop, 'place')} for every "
        f"{counted(rules.idle_days, 'day')} without a match."
    )
    return [
        f"A side may challenge {reach} above them.",
        movement[rules.movement],
        f"A challenge is to be accepted within {counted(rules.reply_days, 'day')}, or it is "
        f"forfeited, and played within {counted(rules.play_days, 'day')}.",
        rematch if rules.rematch_days else "The same two may meet again at once.",
        idle if rules.idle_days else "Nobody drops for being idle.",
    ]
