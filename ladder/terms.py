"""A league's own words, such as "team" or "White". Fields in files and the API keep their names."""

from typing import NamedTuple

_TEAM_HEADINGS = {"Player": "Team", "Players": "Teams"}
_CHESS_HEADINGS = {"Home": "White", "Away": "Black", "At home": "White"}


class Terms(NamedTuple):
    """A league's words, which follow from its settings."""

    is_chess: bool = False
    has_teams: bool = False

    @property
    def player(self) -> str:
        return "team" if self.has_teams else "player"

    @property
    def at_home(self) -> str:
        return "with White" if self.is_chess else "at home"

    @property
    def away(self) -> str:
        return "with Black" if self.is_chess else "away"

    @property
    def home_side(self) -> str:
        return "White" if self.is_chess else "the home side"

    @property
    def was_at_home(self) -> str:
        return "had White" if self.is_chess else "was at home"

    @property
    def home_option(self) -> str:
        return "white" if self.is_chess else "home"

    def heading(self, usual: str) -> str:
        """Return the league's word for the heading of a column, or the label of a field."""
        heading = _TEAM_HEADINGS.get(usual, usual) if self.has_teams else usual
        return _CHESS_HEADINGS.get(heading, heading) if self.is_chess else heading


DEFAULT_TERMS = Terms()
