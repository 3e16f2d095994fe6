"""Writing FIDE's Tournament Report File: TRF16, with the records of 2026 that a pairing needs."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from ladder.errors import LadderError
from ladder.files.tournament_reports import (
    DETAIL_RECORDS,
    NAME_WIDTH,
    ReportPlayer,
    ReportPoints,
    TournamentReport,
    name_field,
)
from ladder.text import number

_SIGNATURE = b"### Written by ladder, with the checksum "


def trf_bytes(report: TournamentReport) -> bytes:
    """Return a report as a file."""
    paired = report.last_paired
    lines = [
        *_header(report),
        *(_player_line(player, paired) for player in report.players.values()),
        *_coming_byes(report, paired),
        *(
            f"299     0.0  {_points(player.adjustment)}  {paired:3} {player.number:4}"
            for player in report.players.values()
            if player.adjustment
        ),
        *(
            f"### Name of {player.number}: {player.name}"
            for player in report.players.values()
            if name_field(player.name) != player.name
        ),
    ]
    return _signed("".join(f"{line}\r\n" for line in lines).encode())


def _signed(content: bytes) -> bytes:
    return content + _SIGNATURE + hashlib.sha256(content).hexdigest()[:16].encode() + b"\r\n"


def is_as_exported(data: bytes) -> bool:
    """Whether a file is one that `trf_bytes` gave, and nobody has changed it since."""
    return data == _signed(data.rpartition(_SIGNATURE)[0])


def _header(report: TournamentReport) -> Iterator[str]:
    days = list(filter(None, report.days))
    records = {DETAIL_RECORDS[name]: text for name, text in report.details.items()}
    records |= {
        "012": report.name,
        "062": str(len(report.players)),
        "072": str(sum(bool(player.details.official_rating) for player in report.players.values())),
        "092": "Individual: Swiss-System",
        "142": str(report.rounds),
        "152": report.first_colour[0].upper(),
        "192": "FIDE_DUTCH",
    }
    if days:
        records["042"] = f"{min(days):%Y/%m/%d}"
        cells = (f"{day:%y/%m/%d}" if day else " " * 8 for day in report.days)
        records["132"] = (" " * 87 + "  ".join(cells)).rstrip()
    if days and len(days) == report.rounds:
        records["052"] = f"{max(days):%Y/%m/%d}"
    if report.points != ReportPoints():
        win, draw, loss, bye = map(_points, report.points)
        records["162"] = f" W{win}    D{draw}    L{loss}    A 0.0    P{bye}"
    if report.tiebreaks:
        records["212"] = ",".join(["PTS", *report.tiebreaks])
    return (f"{record} {records[record]}" for record in sorted(records))


def _player_line(player: ReportPlayer, paired: int) -> str:
    fide_id, federation, title, rating = (own or "" for own in player.details)
    rounds = "".join(
        f"  {entry.opponent or '0000':>4} {entry.colour} {entry.code}"
        for entry in player.rounds[:paired]
    )
    # The sex and the date of birth are left blank.
    return (
        f"001 {player.number:4}  {title:>3} {name_field(player.name):{NAME_WIDTH}} {rating:>4} "
        f"{federation:3} {fide_id:>11} {'':10} {_points(player.points or 0)} {player.rank or '':>4}"
        f"{rounds}"
    )


def _coming_byes(report: TournamentReport, paired: int) -> Iterator[str]:
    numbers = defaultdict(list)
    for player in report.players.values():
        for at, entry in enumerate(player.rounds[paired:], paired + 1):
            if entry.code != " ":
                numbers[at, entry.code].append(f"{player.number:4}")
    return (f"240 {code} {at:03} {' '.join(own)}" for (at, code), own in sorted(numbers.items()))


def _points(points: float) -> str:
    text = f"{points:4.1f}"
    if len(text) > 4 or float(text) != points:
        raise LadderError(
            f"TRF has room for points up to 99.9, with one decimal, and not for {number(points)}.",
            code="out_of_range",
        )
    return text
