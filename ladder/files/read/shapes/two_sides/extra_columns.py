"""Further columns that belong to one of two sides: ratings, games, penalties and a chess point."""

import re

from ladder.files.read.headers import SIDE_NUMBERS, ChosenColumns, english_key, parse_side_header
from ladder.files.read.vocabulary import GAME_HEADERS

_RATING = re.compile(r"(?:pre|start)?(?:rating)+(?:pre|before)?|(?:pre|before)$")
_GAME = re.compile(r"(?:set|game)([1-9])")


def find_extra_fields(
    titles: list[str], keys: list[str], fields: dict[str, int], chosen: ChosenColumns
) -> dict[str, int]:
    """Return the columns of `rating1`, `game1_2`, `pens1`, `share1` and the like.

    The last digit is the side. A share is that side's point in a game of chess: 1, ½ or 0.
    """
    players = [fields["player1"], fields["player2"]]
    # The titles as written come first, as `--column` may have swapped the sides.
    player_keys = [english_key(titles[n]) for n in players], [keys[n] for n in players]
    unused = {column: key for column, key in enumerate(keys) if column not in fields.values()}
    extras: dict[str, int] = {}
    for column, key in unused.items():
        stem, rest = _split_key(key)
        if stem and (side := _side_number(rest, player_keys)):
            extras.setdefault(key if chosen.get(key) == column else f"{stem}{side}", column)

    # "Rating" and "Rating" are in the sides' order. One alone may stand beside "Opponent rating".
    ratings = [column for column, key in unused.items() if key == "rating"]
    if len(ratings) == 2:
        extras["rating1"], extras["rating2"] = ratings if players[0] < players[1] else ratings[::-1]
    elif ratings and "rating2" in extras:
        extras.setdefault("rating1", ratings[0])

    has_score = "score" in chosen or not {"score", "score1", *GAME_HEADERS}.isdisjoint(fields)
    is_chess = "white" in keys[players[0]] and not has_score and "result" not in fields

    def is_usable(field: str) -> bool:
        if field.startswith(("game", "pens")):
            # Penalties add to a score, whereas games take the place of one.
            other_side = field[:-1] + ("2" if field.endswith("1") else "1")
            return other_side in extras and has_score == ("_" not in field)
        return field.startswith("rating") or (field.startswith("share") and is_chess)

    return {field: column for field, column in extras.items() if is_usable(field)}


def _split_key(key: str) -> tuple[str | None, str]:
    """Return the stem of the field that a key may be, and the rest, which should name a side."""
    if "rating" in key:
        return "rating", _RATING.sub("", key)
    if game := _GAME.search(key):
        return f"game{game[1]}_", key.replace(game[0], "", 1)
    if "pens" in key:
        return "pens", key.replace("pens", "")
    if re.search("score|points|pts|result", key):
        return "share", key.replace("result", "")
    return None, key


def _side_number(key: str, player_keys: tuple[list[str], ...]) -> int | None:
    """Return 1 or 2, for the player whose key names the same side as this key."""
    header = parse_side_header(f"player{key}" if key.isdigit() else key)
    if not header or header.side > 1:
        return None
    for pair in player_keys:
        for number, player in enumerate(map(parse_side_header, pair), 1):
            if player and (player.family, player.side) == (header.family, header.side):
                return number
    return header.side + 1 if header.word in SIDE_NUMBERS else None
