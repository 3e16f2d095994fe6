"""What a form about players offers: the names in its menus, and the choice of who is at home."""

from ladder.web.context import visit

# Past this many players, a name is typed rather than picked.
_LONGEST_MENU = 500


def name_menu() -> list[str] | None:
    """Return the names of the players who have not retired, or None if there are too many."""
    names = [row.player for row in visit().club.players() if not row.retired_on]
    return names if len(names) <= _LONGEST_MENU else None


def name_menu_with_retired() -> list[str] | None:
    """Return every player's name, or None if there are too many or the page has no forms."""
    if visit().is_published or visit().club.size().players > _LONGEST_MENU:
        return None
    return [row.player for row in visit().club.find_players()]


def has_home_advantage() -> bool:
    """Whether the league has ever had a home advantage, so that a form must ask who is at home."""
    return any(row.home_advantage for row in visit().club.rules())
