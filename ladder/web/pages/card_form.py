"""The form on which a card is filled in, with menus of the two squads."""

from itertools import chain, count, takewhile
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from ladder.club.competitions.options import MOST_RUBBERS
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.squads.cards import CardLine, CardView
from ladder.club.squads.typed_rubbers import GivenRubber
from ladder.errors import LadderError

FIELDS = ("player-*", "winner-*", "score-*", "new-*", "total", "on", "version", "arrange")


class CardForm(NamedTuple):
    """What the form holds. Its menus are named as in `player-3-0`, for rubber 3 and squad 0."""

    lines: list[CardLine]
    newcomers: tuple[list[str], list[str]]
    """The names that were added to each squad's menus."""
    total: str
    on: str
    version: str

    @classmethod
    def of(cls, card: CardView) -> "CardForm":
        lines = card.lines or [_blank(1)]
        return cls(lines, ([], []), card.total or "", str(card.date or ""), card.version)

    @classmethod
    def read(cls, form: MultiDict[str, str]) -> "CardForm":
        def names(field: str) -> list[str]:
            return [name.strip() for name in form.getlist(field)]

        lines = [
            CardLine(
                (names(f"player-{at}-0"), names(f"player-{at}-1")),
                form.get(f"winner-{at}", ""),
                form.get(f"score-{at}", "").strip(),
            )
            for at in takewhile(lambda at: f"score-{at}" in form, count(1))
        ]
        first, second = (list(dict.fromkeys(filter(None, names(f"new-{side}")))) for side in (0, 1))
        total, on, version = (form.get(name, "").strip() for name in ("total", "on", "version"))
        return cls(lines[: MOST_RUBBERS + 1], (first, second), total, on, version)

    def arranged(self, button: str) -> "CardForm":
        """Add a rubber, if the button asks for one. Any other only draws the menus again."""
        size = {"singles": 1, "doubles": 2}.get(button)
        return self._replace(lines=[*self.lines, _blank(size)]) if size else self

    def rubbers(self, fixture: FixtureRow) -> list[GivenRubber]:
        """Return the rubbers up to the last that is filled in. A card of only a total has none."""
        filled = [
            at for at, line in enumerate(self.lines, 1) if line.winner or any(chain(*line.players))
        ]
        lines = self.lines[: max(filled, default=0)]
        return [_given(at, line, fixture) for at, line in enumerate(lines, 1)]


def _blank(size: int) -> CardLine:
    return CardLine(([""] * size, [""] * size))


def _given(at: int, line: CardLine, fixture: FixtureRow) -> GivenRubber:
    if line.winner == "unplayed":
        return GivenRubber()
    if line.winner not in ("first", "second", "draw"):
        raise LadderError(f"Say who won rubber {at}.", code="missing")
    winner = int(line.winner == "second")
    winners, losers = line.players[winner], line.players[1 - winner]
    if not any(losers) and line.winner != "draw":
        if line.score:
            raise LadderError(f"Rubber {at} has a score, so choose its players.", code="missing")
        return GivenRubber([[(fixture.side1, fixture.side2)[winner] or ""]])
    if not all((*winners, *losers)):
        raise LadderError(f"Choose all the players of rubber {at}.", code="missing")
    return GivenRubber([winners, losers], line.score or None, line.winner == "draw", first=winner)
