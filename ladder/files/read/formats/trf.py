"""Reading FIDE's Tournament Report File: its event, and its games as the rows that PGN gives.

The lines of players must keep to the format. Of the rest, what cannot be read is passed over,
because programs differ there and the games do not depend on it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ladder.errors import LadderError
from ladder.files.official_details import (
    OfficialDetails,
    if_readable,
    parse_federation,
    parse_fide_id,
    parse_official_rating,
    parse_title,
)
from ladder.files.read.formats.pgn import with_chess_header
from ladder.files.rows import NumberedRow
from ladder.files.tournament_reports import (
    BOTH_LOST,
    DETAIL_RECORDS,
    ReportPlayer,
    ReportPoints,
    ReportRound,
    TournamentReport,
    name_field,
)
from ladder.text import name_key, quoted

# The format fixes each field's place in its line.
_NUMBER, _TITLE, _NAME, _RATING = slice(4, 8), slice(10, 13), slice(14, 47), slice(48, 52)
_FEDERATION, _FIDE_ID, _POINTS = slice(53, 56), slice(57, 68), slice(80, 84)
_FIRST_ROUND, _ROUND_WIDTH = 91, 10
_MOST_ROUNDS = 999
_PLAYER_LINE = re.compile(r"(?:^|\r)001 [ \d]{3}\d [^\t\r\n]{30}", re.MULTILINE)
_ROUND = re.compile(r"([ 0-9]{3}[0-9]| {4}) ([-WB ]) ([-+=10WDLHFUZ ])  ")
_NEITHER = "-" * 2  # Both players have a dash for their colour.
# For White's code and Black's.
_RESULTS = {
    **dict.fromkeys(("10", "WL"), "1-0"),
    **dict.fromkeys(("01", "LW"), "0-1"),
    **dict.fromkeys(("==", "DD"), "1/2-1/2"),
    "+-": "+/-",
    "-+": "-/+",
    **dict.fromkeys((*BOTH_LOST, "  "), "*"),
}
_UNREAD_RULES = {
    "acceleration": ("XXA", "250"),
    "forbidden pairs": ("XXP", "260"),
    "points outside record 162": ("XXS", "BBW", "BBD", "BBL", "BBZ", "BBF", "BBU"),
}
_UNRATED = ("WL", "LW", "DD")

_Records = Mapping[str, list[str]]
"""The lines of a file, by their first three characters."""


def looks_like_trf(start: str) -> bool:
    """Whether a file that starts with this text is TRF."""
    return bool(_PLAYER_LINE.search(start))


def read_trf(text: str) -> tuple[TournamentReport, list[NumberedRow]]:
    """Return the event, and as rows a header and then each game once, round by round.

    A game stands on two lines, and a line holds many rounds, so the rows are simply numbered.
    """
    lines, records = re.split("\r\n?|\n", text), defaultdict[str, list[str]](list)
    for line in lines:
        records[line[:3]].append(line)
    players = _parse_players(lines, _full_names(records))
    for player in players.values():
        _check_games(players, player)
    report = _parse_event(records, players)
    rows = _game_rows(report, records)
    _add_coming_byes(report, records)
    return report, rows


def _full_names(records: _Records) -> dict[int, str]:
    """Return the names that an export wrote in comments, as they did not fit their lines."""
    comments = (re.fullmatch("### Name of ([0-9]{1,4}): (.+)", line) for line in records["###"])
    return {int(comment[1]): comment[2].strip() for comment in comments if comment}


def _parse_players(lines: list[str], full_names: Mapping[int, str]) -> dict[int, ReportPlayer]:
    players: dict[int, ReportPlayer] = {}
    named: dict[str, ReportPlayer] = {}
    for line, text in enumerate(lines, 1):
        if not text.startswith("001"):
            continue
        player = _parse_player(line, text)
        if (name := full_names.get(player.number)) and name_field(name) == player.name:
            player = player._replace(name=name)
        if other := players.get(player.number) or named.get(name_key(player.name)):
            same = "starting number" if other.number == player.number else "name"
            raise LadderError(
                f"Lines {other.line} and {line} have the same {same}. Give each player their own, "
                "and keep each tournament in a file of its own.",
                code="repeated",
            )
        players[player.number] = named[name_key(player.name)] = player
    return players


def _parse_player(line: int, text: str) -> ReportPlayer:
    entries = [_ROUND.fullmatch(entry.upper()) for entry in _split_rounds(text)]
    number, name = text[_NUMBER].strip(), text[_NAME].strip()
    if not (all(entries) and number.isdecimal() and name and len(entries) <= _MOST_ROUNDS):
        raise LadderError(
            f"Line {line} does not keep to TRF's columns: the starting number in 5 to 8, the name "
            'from 15, and rounds such as "  12 w 1" from 92. Export the file again.',
            code="unreadable_file",
        )
    rounds = [
        ReportRound(int(entry[1].replace(" ", "") or 0), entry[2].lower().strip() or "-", entry[3])
        for entry in filter(None, entries)
    ]
    details = OfficialDetails(
        if_readable(parse_fide_id, text[_FIDE_ID]),
        if_readable(parse_federation, text[_FEDERATION]),
        if_readable(parse_title, text[_TITLE]),
        if_readable(parse_official_rating, text[_RATING]),
    )
    return ReportPlayer(int(number), name, details, rounds, _points(text[_POINTS]), line=line)


def _points(text: str) -> float | None:
    is_number = re.fullmatch(r"[-+]?[0-9]+(?:[.,][0-9]*)?", text.strip())
    return float(text.replace(",", ".")) if is_number else None


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\b[0-9]{1,4}\b", text)]


def _split_rounds(text: str) -> list[str]:
    starts = range(_FIRST_ROUND, len(text.rstrip()), _ROUND_WIDTH)
    return [text[start : start + _ROUND_WIDTH].ljust(_ROUND_WIDTH) for start in starts]


def _check_games(players: Mapping[int, ReportPlayer], player: ReportPlayer) -> None:
    for at, own in enumerate(player.rounds, 1):
        if not own.opponent:
            continue
        opponent = players.get(own.opponent)
        if opponent is None or opponent is player:
            raise LadderError(
                f"Line {player.line} has number {own.opponent} as the opponent in round {at}, and "
                "no other player has that number. Correct the line.",
                code="unreadable_file",
            )
        if fault := _disagreement(player.number, own, opponent.round(at)):
            raise LadderError(
                f"Lines {player.line} and {opponent.line} ({quoted(player.name)} and "
                f"{quoted(opponent.name)}) disagree on {fault} in round {at}. "
                "Correct the line that is wrong.",
                code="contradictory_result",
            )


def _disagreement(number: int, own: ReportRound, other: ReportRound) -> str | None:
    if other.opponent != number:
        return "who played whom"
    if own.code + other.code not in _RESULTS:
        return "the result"
    was_played = own.code + other.code in ("10", "01", "==")
    colours = own.colour + other.colour
    colours_agree = colours in ("wb", "bw") or (colours == _NEITHER and not was_played)
    return None if colours_agree else "colours"


def _value(records: _Records, *kinds: str) -> str:
    """Return the text of the first of these records that the file has."""
    return next((records[kind][-1][4:].strip() for kind in kinds if records[kind]), "")


def _parse_event(records: _Records, players: dict[int, ReportPlayer]) -> TournamentReport:
    for line in records["299"]:
        # Without a letter for a kind of result, it gives or takes points.
        amount = _points(line[13:17]) if line[4:5] == " " else None
        for number in players.keys() & _numbers(line[23:]) if amount else ():
            total = players[number].adjustment + (amount or 0)
            players[number] = players[number]._replace(adjustment=total)
    listed = len(_split_rounds(records["132"][-1])) if records["132"] else 0
    rounds = _numbers(_value(records, "142", "XXR"))[:1] or [listed]
    given = {line[:1].upper(): _points(line[1:5]) for line in _every_nine(_value(records, "162"))}
    win, draw, loss = (
        usual if (own := given.get(letter)) is None else own
        for letter, usual in zip("WDL", ReportPoints(), strict=False)
    )
    tiebreaks = re.findall(r"[\w/-]+", _value(records, "212", "202").upper())
    kind = f"{_value(records, '092')} {_value(records, '192')}".upper()
    return TournamentReport(
        name=_value(records, "012"),
        players=players,
        rounds=max([*rounds, *(len(player.rounds) for player in players.values())]),
        first_colour=_first_colour(records, players),
        details={
            name: text for name, kind in DETAIL_RECORDS.items() if (text := _value(records, kind))
        },
        points=ReportPoints(win, draw, loss, win if (bye := given.get("P")) is None else bye),
        tiebreaks=[code.replace("-", "/") for code in tiebreaks if code != "PTS"],
        is_round_robin="ROBIN" in kind or "BERGER" in kind,
        unread_rules=[rule for rule, kinds in _UNREAD_RULES.items() if _value(records, *kinds)],
    )


def _every_nine(text: str) -> list[str]:
    return [text[start : start + 9] for start in range(0, len(text), 9)]


def _first_colour(records: _Records, players: Mapping[int, ReportPlayer]) -> str:
    """Return the top seed's colour in round 1: as the file says, or else as it was played."""
    said = re.search(r"^[wb]$|white1|black1", _value(records, "152", "XXC").lower())
    played = (players[number].round(1).colour for number in sorted(players))
    letter = said[0][0] if said else next((colour for colour in played if colour != "-"), "w")
    return "white" if letter == "w" else "black"


def _add_coming_byes(report: TournamentReport, records: _Records) -> None:
    """Put the byes that have records of their own on their players' lines."""
    byes = [("Z", report.last_paired + 1, _numbers(line[4:])) for line in records["XXZ"]]
    for line in records["240"]:
        byes += [(line[4:5].upper(), at, _numbers(line[10:])) for at in _numbers(line[6:9])]
    for code, at, numbers in byes:
        for number in report.players.keys() & numbers if 0 < at <= report.rounds else ():
            rounds = report.players[number].rounds
            rounds += [ReportRound()] * (at - len(rounds))
            if rounds[at - 1] == ReportRound():
                rounds[at - 1] = ReportRound(code=code if code in ("F", "H") else "Z")


def _game_rows(report: TournamentReport, records: _Records) -> list[NumberedRow]:
    games = list(report.games())
    days = list(_round_dates(records, max((game.round for game in games), default=0)))
    rows = []
    for game in games:
        white, black = game.white, game.black
        ratings = [str((side and side.details.official_rating) or "") for side in (white, black)]
        sides = [white.name, black.name, _RESULTS[game.codes]] if black else [white.name, "bye", ""]
        rows.append((game.row, [days[game.round - 1], *sides, *ratings]))
    has_ratings = any(player.details.official_rating for player in report.players.values())
    rows = with_chess_header(rows, has_ratings)
    if any(game.codes in _UNRATED for game in games):
        weights = ["Weight", *("0" if game.codes in _UNRATED else "" for game in games)]
        rows = [(row, [*cells, weight]) for (row, cells), weight in zip(rows, weights, strict=True)]
    return rows


def _round_dates(records: _Records, rounds: int) -> Iterator[str]:
    """Yield each round's date. One without takes that of the round before, or of the start."""
    day = _value(records, "042")
    year = re.search(r"\d{4}", day)
    written = [entry.strip() for line in records["132"][-1:] for entry in _split_rounds(line)]
    for entry in (written + [""] * rounds)[:rounds]:
        day = entry or day
        if re.fullmatch(r"\d\d/\d\d/\d\d", day):
            # The format says YY/MM/DD. A date that misses the start's year is in another order.
            if not year:
                day = f"20{day}"
            elif (later := (int(day[:2]) - int(year[0])) % 100) <= 1:
                day = f"{int(year[0]) + later}{day[2:]}"
        yield day
