"""The methods of `Club` for challenge ladders and their challenges."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.competitions import (
    ChallengeId,
    Challenger,
    ChallengeWinner,
    Dated,
    Defender,
    NewChallenge,
)
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import Side, When


class ChallengeMethods(ClubBase):
    @club_method
    def issue_challenge(
        self, challenger: Challenger, defender: Defender, **options: Unpack[NewChallenge]
    ) -> "ladder.Challenged":
        """Have a `challenger` challenge a `defender` above them, now or `on` a day.

        `competition` names the ladder, if the league has several.
        """
        from ladder.club.competitions.ladder.challenges import issue_challenge

        return issue_challenge(self._session, challenger, defender, **options)

    @club_method
    def accept_challenge(self, challenge_id: ChallengeId, **options: Unpack[Dated]) -> Receipt:
        """Accept the challenge `challenge_id` for its defender, now or `on` a day."""
        from ladder.club.competitions.ladder.challenges import accept_challenge

        return accept_challenge(self._session, challenge_id, **options)

    @club_method
    def decline_challenge(self, challenge_id: ChallengeId, **options: Unpack[Dated]) -> Receipt:
        """Forfeit the challenge `challenge_id` for its defender, now or `on` a day."""
        from ladder.club.competitions.ladder.challenges import decline_challenge

        return decline_challenge(self._session, challenge_id, **options)

    @club_method
    def cancel_challenge(self, challenge_id: ChallengeId, **options: Unpack[Dated]) -> Receipt:
        """Take back the challenge `challenge_id` for its challenger, now or `on` a day."""
        from ladder.club.competitions.ladder.challenges import cancel_challenge

        return cancel_challenge(self._session, challenge_id, **options)

    @club_method
    def award_challenge(
        self, challenge_id: ChallengeId, side: ChallengeWinner, **options: Unpack[Dated]
    ) -> Receipt:
        """Give the unplayed challenge `challenge_id` to a `side`, now or `on` a day."""
        from ladder.club.competitions.ladder.challenges import award_challenge

        return award_challenge(self._session, challenge_id, side, **options)

    @club_method
    def challenges(
        self, side: Side | None = None, *, competition: str | None = None, unsettled: bool = False
    ) -> "list[ladder.ChallengeRow]":
        """List challenges, oldest first: everyone's or one `side`'s, in one `competition` or all.

        `unsettled` keeps those that are open or accepted, or lapsed in the last 14 days.
        """
        from ladder.club.competitions.ladder.tables import challenges

        return challenges(self._session, side, competition=competition, unsettled=unsettled)

    @club_method
    def targets(self, side: Side, *, competition: str | None = None) -> "list[ladder.TargetRow]":
        """List those above a `side` in a `competition`, or in the league's only ladder."""
        from ladder.club.competitions.ladder.targets import targets

        return targets(self._session, side, competition=competition)

    @club_method
    def ladder_overview(
        self, competition: str | None = None, *, as_of: When | None = None
    ) -> "ladder.Overview":
        """Return the table, rules and latest challenges of a `competition`.

        It also says what a visitor may do. `as_of` a day, it has the table and the rules alone.
        """
        from ladder.club.competitions.ladder.overview import ladder_overview

        return ladder_overview(self._session, competition, as_of=as_of)

    @club_method
    def places(self, player: str, *, days: int = 0) -> "list[ladder.Place]":
        """Say where a `player` is on each of the league's ladders, and why in the last `days`."""
        from ladder.club.competitions.ladder.overview import places

        return places(self._session, player, days=days)

    @club_method
    def open_challenges(self) -> "list[ladder.ChallengeState]":
        """List a visitor's open challenges in every league.

        The organiser also gets those that lapsed lately.
        """
        from ladder.club.competitions.ladder.overview import open_challenges

        return open_challenges(self._session)

    @club_method
    def fillable_challenges(self) -> "list[ladder.ChallengeState]":
        """List a visitor's challenges that a result of today would fill. Some may be forfeited."""
        from ladder.club.competitions.ladder.overview import fillable_challenges

        return fillable_challenges(self._session)

    @club_method
    def challenge_state(self, challenge_id: int) -> "ladder.ChallengeState":
        """Say where the challenge `challenge_id` stands."""
        from ladder.club.competitions.ladder.overview import challenge_state

        return challenge_state(self._session, challenge_id)

    @club_method
    def check_result_fits(
        self, challenge_id: int, sides: Sequence[Side], *, on: When | None = None
    ) -> None:
        """Refuse a result of these `sides`, now or `on` a day, that cannot fill `challenge_id`."""
        from ladder.club.competitions.ladder.overview import check_result_fits

        return check_result_fits(self._session, challenge_id, sides, on=on)
