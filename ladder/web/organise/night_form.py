"""The form of a club night: its rows, and the results that they stand for."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from werkzeug.datastructures import MultiDict

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.matches.details import GivenResult
from ladder.errors import LadderError
from ladder.inputs import Side
from ladder.terms import Terms
from ladder.text import name_key
from ladder.web.forms import checked, competition_details

MOST_ROWS = 60
"""So many fit in one request."""


class Row(BaseModel):
    """One result. In a fixture's row the sides are given, and `won` says which of them did."""

    model_config = ConfigDict(str_strip_whitespace=True)
    first: str = ""
    second: str = ""
    partner1: str = ""
    partner2: str = ""
    won: str = Field(default="", pattern="^(|first|draw|second)$")
    score: str = ""
    home: str = Field(default="", pattern="^(|first|second|neutral)$")
    counts: str = Field(default="", pattern="^(|friendly|in:.+)$")
    note: str = ""
    another: bool = False
    fixture: int | None = Field(default=None, gt=0, lt=10**9)
    stage: str = ""

    @classmethod
    def for_fixture(cls, row: FixtureRow, terms: Terms) -> "Row":
        home = f"{row.side1} {terms.at_home}" if row.has_home else None
        waits = "a player's entry waits" if row.status == "waiting" else None
        stage = " · ".join(filter(None, (row.stage, home, waits)))
        return cls(first=row.side1 or "", second=row.side2 or "", fixture=row.fixture, stage=stage)

    @property
    def names(self) -> list[str]:
        return [self.first, self.partner1, self.second, self.partner2]

    @property
    def is_blank(self) -> bool:
        return not (self.won or self.score or self.note or (any(self.names) and not self.fixture))

    def result(self) -> GivenResult:
        """Return what the row says, winner first, or refuse one that is half filled in."""
        if not (self.first and self.second):
            raise LadderError("Name both sides, or empty this row.", code="missing", field="sides")
        if self.fixture and not self.won:
            raise LadderError("Choose who won.", code="missing", field="won")
        if bool(self.partner1) != bool(self.partner2):
            raise LadderError(
                "For doubles, name both partners.",
                "For teams of different sizes, write A + B as one name.",
                code="missing",
                field="sides",
            )
        pairs = (self.first, self.partner1), (self.second, self.partner2)
        sides: list[Side] = [[name, partner] if partner else name for name, partner in pairs]
        return {
            "sides": sides[::-1] if self.won == "second" else sides,
            "score": self.score or None,
            "draw": self.won == "draw",
            "home": {"first": self.first, "second": self.second}.get(self.home),
            "neutral": self.home == "neutral",
            "note": self.note or None,
            "another": self.another,
            "fixture": self.fixture,
            **competition_details(self.counts),
        }


FIELDS = [*(f"{name}-*" for name in Row.model_fields), "on", "counts", "new", "newcomers"]
"""The names in the whole form."""


class Night(NamedTuple):
    """The whole form."""

    rows: list[Row]
    on: str = ""
    counts: str = ""
    newcomers: Sequence[str] = ()

    @classmethod
    def read(cls, form: MultiDict[str, str]) -> "Night":
        """Read a form whose rows' fields are named as in `score-3`."""
        sent = (
            {name: form[key] for name in Row.model_fields if (key := f"{name}-{at}") in form}
            for at in range(1, MOST_ROWS + 1)
        )
        rows = [checked(Row, fields) for fields in sent if fields]
        # A name that was ticked as new and then respelt is no newcomer.
        typed = {
            name_key(part)
            for row in rows
            for name in row.names
            for part in (name, *name.split("+"))
        }
        ticked = [name for name in form.getlist("new") if name_key(name) in typed]
        names = [line.strip() for line in (*form.get("newcomers", "").splitlines(), *ticked)]
        newcomers = {name_key(name): name for name in names if name}
        counts = checked(Row, {"counts": form.get("counts", "")}).counts
        return cls(rows, form.get("on", "").strip(), counts, list(newcomers.values()))

    def with_more_rows(self, count: int) -> "Night":
        return self._replace(rows=[*self.rows, *(Row() for _ in range(count))][:MOST_ROWS])
