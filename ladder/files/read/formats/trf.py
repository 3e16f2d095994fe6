"""The games of a FIDE Tournament Report File (TRF16), as the rows that a PGN file gives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.formats.pgn import rating_cell, with_chess_header
from ladder.files.rows import NumberedRow
from ladder.text import name_key, quoted

# The format fixes each field's place in its line.
_NUMBER, _NAME, _RATING = slice(4, 8), slice(14, 47), slice(48, 52)
_FIRST_ROUND, _ROUND_WIDTH = 91, 10
_PLAYER_LINE = re.compile(r"(?:^|\r)001 [ \d]{3}\d [^\t\r\n]{30}", re.MULTILINE)
_ROUND = re.compile(r"([ 0-9]{3}[0-9]| {4}) ([-wb ]) ([-+=10wdlhfuz ])  ")
_BYES = "hfu+1="
_NEITHER = "-" * 2  # Both players have a dash for their result, or for their colour.
# For White's code and Black's. W, D and L are games of less than one move, which are not rated.
_RESULTS = {
    "10": "1-0",
    "01": "0-1",
    "==": "1/2-1/2",
    **dict.fromkeys(("+-", "wl"), "+/-"),
    **dict.fromkeys(("-+", "lw"), "-/+"),
    **dict.fromkeys((_NEITHER, "00", "ll", "dd", "  "), "*"),
}


class _Pairing(NamedTuple):
    opponent: int = 0
    colour: str = "-"
    code: str = " "


class _Player(NamedTuple):
    line: int
    number: int
    name: str
    rating: str
    rounds: list[_Pairing]

    def pairing(self, round_number: int) -> _Pairing:
        return self.rounds[round_number - 1] if round_number <= len(self.rounds) else _Pairing()


def looks_like_trf(start: str) -> bool:
    """Whether a file that starts with this text is TRF."""
    return bool(_PLAYER_LINE.search(start))


def trf_rows(text: str) -> list[NumberedRow]:
    """Return a header, and then each game once, round by round.

    A game stands on two lines, and a line holds many rounds, so the rows are simply numbered.
    """
    lines = re.split("\r\n?|\n", text)
    players = _parse_players(lines)
    rounds = max((len(player.rounds) for player in players.values()), default=0)
    games = [
        [day, *game]
        for round_number, day in enumerate(_round_dates(lines, rounds), 1)
        for game in _round_games(players, round_number)
    ]
    has_ratings = any(player.rating for player in players.values())
    return with_chess_header(list(enumerate(games, 1)), has_ratings)


def _parse_players(lines: list[str]) -> dict[int, _Player]:
    players: dict[int, _Player] = {}
    named: dict[str, _Player] = {}
    for line, text in enumerate(lines, 1):
        if not text.startswith("001"):
            continue
        player = _parse_player(line, text)
        if other := players.get(player.number) or named.get(name_key(player.name)):
            raise LadderError(
                f"Lines {other.line} and {line} have the same starting number or name. Give each "
                "player their own, and keep each tournament in a file of its own.",
                code="repeated",
            )
        players[player.number] = named[name_key(player.name)] = player
    return players


def _parse_player(line: int, text: str) -> _Player:
    entries = [_ROUND.fullmatch(entry.lower()) for entry in _split_rounds(text)]
    number, name = text[_NUMBER].strip(), text[_NAME].strip()
    if not (all(entries) and number.isdecimal() and name):
        raise LadderError(
            f"Line {line} does not keep to TRF's columns: the starting number in 5 to 8, the name "
            'from 15, and rounds such as "  12 w 1" from 92. Export the file again.',
            code="unreadable_file",
        )
    rounds = [
        _Pairing(int(entry[1].replace(" ", "") or 0), entry[2].strip() or "-", entry[3])
        for entry in filter(None, entries)
    ]
    return _Player(line, int(number), name, rating_cell(text[_RATING]), rounds)


def _split_rounds(text: str) -> list[str]:
    starts = range(_FIRST_ROUND, len(text.rstrip()), _ROUND_WIDTH)
    return [text[start : start + _ROUND_WIDTH].ljust(_ROUND_WIDTH) for start in starts]


def _round_dates(lines: list[str], rounds: int) -> Iterator[str]:
    """Yield each round's date. One without takes that of the round before, or of the start."""
    records = {text[:3]: text for text in lines}
    day = records.get("042", "")[4:].strip()
    year = re.search(r"\d{4}", day)
    written = [entry.strip() for entry in _split_rounds(records.get("132", ""))]
    for entry in (written + [""] * rounds)[:rounds]:
        day = entry or day
        if re.fullmatch(r"\d\d/\d\d/\d\d", day):
            # The format says YY/MM/DD. A date that misses the start's year is in another order.
            if not year:
                day = f"20{day}"
            elif (later := (int(day[:2]) - int(year[0])) % 100) <= 1:
                day = f"{int(year[0]) + later}{day[2:]}"
        yield day


def _round_games(players: dict[int, _Player], round_number: int) -> Iterator[list[str]]:
    for player in players.values():
        own = player.pairing(round_number)
        if not own.opponent:
            if own.code in _BYES:
                yield [player.name, "bye", "", player.rating, ""]
            continue
        opponent = players.get(own.opponent)
        if opponent is None or opponent is player:
            raise LadderError(
                f"Line {player.line} has number {own.opponent} as the opponent in round "
                f"{round_number}, and no other player has that number. Correct the line.",
                code="unreadable_file",
            )
        other = opponent.pairing(round_number)
        if fault := _disagreement(player.number, own, other):
            raise LadderError(
                f"Lines {player.line} and {opponent.line} ({quoted(player.name)} and "
                f"{quoted(opponent.name)}) disagree on {fault} in round {round_number}. "
                "Correct the line that is wrong.",
                code="contradictory_result",
            )
        if own.colour == "w" or (own.colour == "-" and player.line < opponent.line):
            result = _RESULTS[own.code + other.code]
            yield [player.name, opponent.name, result, player.rating, opponent.rating]


def _disagreement(number: int, own: _Pairing, other: _Pairing) -> str | None:
    if other.opponent != number:
        return "who played whom"
    if own.code + other.code not in _RESULTS:
        return "the result"
    was_played = own.code + other.code in ("10", "01", "==")
    colours = own.colour + other.colour
    colours_agree = colours in ("wb", "bw") or (colours == _NEITHER and not was_played)
    return None if colours_agree else "colours"
