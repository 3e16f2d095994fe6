"""The methods of `Club` for matches that the organiser records and corrects."""

from collections.abc import Iterable, Sequence
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.matches import MatchEdit, MatchId, NewMatch, NewMatches, NewSide, Versioned
from ladder.club.inputs.reports import MatchFilters
from ladder.club.matches.details import GivenResult
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import Side
from ladder.store.models import Status


class MatchMethods(ClubBase):
    @club_method
    def record(self, *sides: Side, **options: Unpack[NewMatch]) -> "ladder.Recorded":
        """Record a match.

        `sides` are in finishing order, unless a `score` in that order overrules it.

        It may be a `draw`, `on` another day, with a side at `home` or on `neutral` ground, and have
        a `weight`, a `note` and a `label`. `add` adds unknown players. A match that someone else
        has reported is not added again. If that is in doubt, say that this is `another`, or the
        `same_as` that one.

        It fills its sides' open `challenge` or `fixture`, or the one that is given, unless it is a
        `friendly`. In a `competition` that is named, it needs no challenge.
        """
        from ladder.club.matches.record import record

        return record(self._session, *sides, **options)

    @club_method
    def record_many(
        self, results: Sequence[GivenResult], **options: Unpack[NewMatches]
    ) -> "ladder.RecordedMany":
        """Record all of these `results` in their order, or none. One undo reverses them all.

        Each is a dictionary of its `sides` and any of `record`'s `score`, `draw`, `home`,
        `neutral`, `weight`, `note`, `label`, `challenge`, `fixture`, `another` and `same_as`. `on`,
        and `competition` or `friendly`, hold for those that do not give their own. Only the names
        in `newcomers` are added as players. With `in_order`, a score may not overrule the order of
        the sides.
        """
        from ladder.club.matches.batches import record_many

        return record_many(self._session, results, **options)

    @club_method
    def edit_match(
        self, match_id: MatchId, *sides: NewSide, **options: Unpack[MatchEdit]
    ) -> Receipt:
        """Change what is given of match `match_id`, and keep the rest.

        `sides`, `score`, `draw`, `on`, `home`, `neutral`, `weight`, `note`, `label`, `competition`,
        `challenge`, `fixture`, `friendly` and `add` are as for `record`, and an empty score, note
        or label clears it. With `in_order`, a score may not overrule the order of the sides. With
        `version`, a match that has changed since is refused.
        """
        from ladder.club.matches.corrections import edit_match

        return edit_match(self._session, match_id, *sides, **options)

    @club_method
    def void_match(self, match_id: MatchId, **options: Unpack[Versioned]) -> Receipt:
        """Take the match `match_id` out of the ratings. It stays on file, and can be restored.

        With a `version`, it is refused if the match has changed since.
        """
        from ladder.club.matches.corrections import void_match

        return void_match(self._session, match_id, **options)

    @club_method
    def restore_match(self, match_id: MatchId, **options: Unpack[Versioned]) -> Receipt:
        """Bring the void match `match_id` back in its old place: counting, waiting or disputed.

        With a `version`, it is refused if the match has changed since.
        """
        from ladder.club.matches.corrections import restore_match

        return restore_match(self._session, match_id, **options)

    @club_method
    def matches(
        self,
        player: str | None = None,
        *,
        statuses: Iterable[Status] = ("counted", "waiting", "disputed"),
        flagged: bool = False,
        skip: int = 0,
        **filters: Unpack[MatchFilters],
    ) -> "list[ladder.MatchRow]":
        """List matches, oldest first.

        Keep those of a `player`, theirs `vs` another, those of a `competition`, a `season` or a
        `label`, or `since` and `until` a day. `flagged` lists, in place of `statuses`, those that
        count although a player disputes them. `last` keeps the latest few, leaving out `skip`.
        """
        from ladder.club.matches.queries import matches

        return list(
            matches(self._session, player, statuses=statuses, flagged=flagged, skip=skip, **filters)
        )

    @club_method
    def match(self, match_id: int) -> "ladder.MatchDetail":
        """Show the match numbered `match_id`, with its working and its corrections."""
        from ladder.club.matches.explanation import match

        return match(self._session, match_id)
