"""Which layout of results a row of headers adds up to. What it cannot tell, it asks."""

import re
from itertools import pairwise
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.headers import (
    NUMBERED,
    SCORES,
    STEMS,
    Family,
    Given,
    SideColumn,
    find_fields,
    header_names,
    side_column,
    squashed,
)
from ladder.files.tables import headers_seen, letter
from ladder.text import listed, quoted

GAMES = [f"game{number}" for number in range(1, 10)]

_OF_ANY_MATCH = {
    "date": "date matchdate gamedate dateplayed playedon playedat datetime timestamp datum fecha "
    "tourneydate utcdate when day played",
    "time": "time starttime kickoff matchtime gametime uhrzeit utctime",
    "season": "season saison",
    "league": "league ladder",
    "weight": "weight matchweight",
    "note": "note notes comment comments remark remarks",
}
_OF_TWO_SIDES = {
    "score": "sets score finalscore ft scoreft fulltime matchscore scores scoreline setscores",
    "result": "result resultft outcome ftr res result1 resulta ergebnis wl wld wdl winloss won",
    "draw": "draw isdraw drawn tie tied",
    "ending": "ending",
    "neutral": "neutral neutralvenue neutralsite neutralground isneutral",
    "colour": "colour color",
    **{game: f"{game} set{game[-1]} scoreset{game[-1]} score{game} g{game[-1]}" for game in GAMES},
}
_OF_A_PLAYER = {
    "match": "match matchid gameid matchno gameno matchnumber gamenumber raceid game race id",
    "id": "id",
    "round": "round heat",
    "table": "table board",
    "player": "player playername name competitor participant",
    "team": "side team",
    "place": "place rank position pos finish placing finishingposition result outcome winner won",
    "score": "score points pts goals",
}
_EXPORTED = ("places", "more_sides", "more_scores", "games", "home_side", "status")
_ROLES = {"home": ("home", "away"), "colour": ("White", "Black"), "ranked": ("winner", "loser")}
# These say nothing of which side is first, so the columns' order does.
_UNORDERED = ("red", "left", "challenger")


class Layout(NamedTuple):
    """Fields are `player1`, `partner1`, `score1` and so on, or `player` in a row per player."""

    fields: dict[str, int]
    family: Family = "plain"
    marks: tuple[str, str] = ("1", "2")
    """The words that tell the sides apart, which a result may use to name the winner."""
    host: int = 0
    """Which side is at home, where the file says that one is."""
    doubt: str | None = None
    """Why nothing tells whose number comes first in "3-1"."""

    def label(self, field: str) -> str:
        """Name a field as the file's own words do."""
        if self.family != "plain" and field in ("player1", "player2"):
            return _ROLES[self.family][(field == "player2") != self.host]
        return re.sub("third|fourth", "partner", field)

    @property
    def has_results(self) -> bool:
        """Whether this is more than a list of fixtures."""
        telling = {"score", "score1", "game1", "result", "winner", "place", "places"}
        return self.family == "ranked" or not telling.isdisjoint(self.fields)


def find_layout(header: list[str], given: Given, needs_results: bool = True) -> Layout | None:
    """Return the layout of the rows under this one, if it is their header."""
    for field in given:
        if not _meaning(squashed(field)):
            sides = (
                "winner, loser, home, away, player1, player2, partner1, partner2, score1, score2"
            )
            raise LadderError(
                f"--column knows no field {quoted(field)}. The fields are {sides}, score, result, "
                f"draw, game1, match, player, place, team, neutral, {listed(_OF_ANY_MATCH)}."
            )
    names = header_names(header, given, _meaning)
    layouts = _two_sides(header, names, given), _row_per_player(names)
    return next(
        (each for each in layouts if each and (each.has_results or not needs_results)), None
    )


def no_layout(cells: list[str]) -> Layout:
    """Refuse a file in which no row is a header of results."""
    raise LadderError(
        f"Cannot find two sides and a result. {headers_seen(cells)} Say which column is which, by "
        "header or number, as in --column winner=2 --column loser=3, or --column player1=2 "
        "--column player2=3 --column score=4. If the first row is a match, add --no-header. "
        "For a list of players, use `ladder player import`."
    )


def _meaning(name: str) -> object:
    if column := side_column(name):
        return column[:3]
    tables = _OF_ANY_MATCH, _OF_TWO_SIDES, _OF_A_PLAYER
    return next((field for table in tables for field in find_fields([name], table)), None)


def _row_per_player(names: list[str]) -> Layout | None:
    fields = find_fields(names, _OF_ANY_MATCH | _OF_A_PLAYER)
    if "player" not in fields and "team" in fields:
        fields["player"] = fields.pop("team")
    if fields.get("id") == fields.get("match"):
        fields.pop("id", None)
    return Layout(fields) if {"match", "player"} <= fields.keys() else None


def _two_sides(header: list[str], names: list[str], given: Given) -> Layout | None:
    columns = [column for at, name in enumerate(names) if (column := side_column(name, at))]
    columns += _unmarked_players(names, columns)
    players = _pick(header, [column for column in columns if column.role != "score"], given)
    if not players:
        return None
    first, second = (next(each for each in players if each.field == f"player{n}") for n in "12")
    scores = _score_columns(header, names, given, columns, first, second)
    players += _unmarked_partners(header, names, players)
    _check_teams_stand_together(header, players, given)

    away_is_first = first.family == "home" and second.at < first.at
    is_turned = second.at < first.at and first.mark in _UNORDERED
    is_turned |= away_is_first and second.at in given.values() and first.at not in given.values()
    sided = {
        column._replace(
            side=column.side ^ (is_turned and column.mark not in NUMBERED)
        ).field: column.at
        for column in (*players, *scores)
    }
    fields = _other_fields(
        [("" if at in sided.values() else name) for at, name in enumerate(names)]
    )
    if "score1" in sided or "score" in fields:
        fields = {field: at for field, at in fields.items() if field not in GAMES}
    if first.family != "ranked":
        winners = [each.at for each in columns if each[:3] == ("ranked", 0, "player")]
        fields.update(("winner", at) for at in winners[:1])

    doubt = None
    is_labelled = bool(scores) and scores[0].family == "home"
    if away_is_first and not is_labelled and {first.at, second.at}.isdisjoint(given.values()):
        doubt = (
            "Away stands before home, so it is unclear whose number is first. Name that side, "
            f"with --column away={letter(second.at)} or --column home={letter(first.at)}"
        )
    elif "colour" in fields and "result" in fields and not scores and "score" not in fields:
        doubt = "With a colour column, it is unclear whose number is first. Write W, D or L."
    fields.pop("colour", None)
    marks = (second.mark, first.mark) if is_turned else (first.mark, second.mark)
    return Layout(fields | sided, first.family, marks, int(is_turned and away_is_first), doubt)


def _score_columns(
    header: list[str],
    names: list[str],
    given: Given,
    columns: list[SideColumn],
    first: SideColumn,
    second: SideColumn,
) -> list[SideColumn]:
    """Return a score column for each of these two sides, or none."""
    if "score" in given and given["score"] is None:
        return []
    marked = [
        column
        for column in columns
        if column.role == "score" and (column.family != "ranked" or first.family == "ranked")
    ]
    unmarked = _unmarked_scores(names, marked, first, second)
    scores = _pick(header, marked + unmarked, given, prefer=first.family)

    # Where --column has swapped two sides, each score stays with its own.
    written = side_column(squashed(header[first.at]))
    if not (written and written.side == 1 and first.at in given.values()):
        return scores
    return [
        each._replace(side=1 - each.side)
        if each.family == written.family and each.at not in given.values()
        else each
        for each in scores
    ]


def _other_fields(names: list[str]) -> dict[str, int]:
    fields = find_fields(names, _OF_ANY_MATCH | _OF_TWO_SIDES)
    if {"places", "homeside"} <= set(names):
        fields |= find_fields(names, {name: squashed(name) for name in _EXPORTED})
    return fields


def _unmarked_players(names: list[str], marked: list[SideColumn]) -> list[SideColumn]:
    """Read "Team" and "Team" as sides 1 and 2, and "Player" beside "Opponent" as side 1."""
    if any(each.mark.startswith("opp") and each.role == "player" for each in marked):
        # A player's own team may have a column too.
        own = find_fields(names, {"own": "player playername name competitor spieler team"})
        return [SideColumn("plain", 0, "player", "1", at) for at in own.values()]
    return [
        SideColumn("plain", side, "player", str(side + 1), at)
        for stem in STEMS
        if names.count(stem) == 2
        for side, at in enumerate(at for at, name in enumerate(names) if name == stem)
    ]


def _unmarked_scores(
    names: list[str], marked: list[SideColumn], first: SideColumn, second: SideColumn
) -> list[SideColumn]:
    """Read two columns called "Score" in the order in which the sides stand."""
    in_order = sorted((first, second), key=lambda side: side.at)
    found = []
    for word in sorted(SCORES):
        places = [at for at, name in enumerate(names) if name == word]
        own = [
            at
            for at, name in enumerate(names)
            if name.removesuffix(word) in ("", *STEMS) and name.endswith(word)
        ]
        if len(places) == 2:
            found += [
                side._replace(role="score", at=at)
                for side, at in zip(in_order, places, strict=True)
            ]
        elif own and [each.mark[:3] for each in marked] == ["opp"]:
            found.append(first._replace(role="score", at=own[0]))
    if {"won", "lost"} <= set(names) and second.mark.startswith("opp"):
        pairs = (first, "won"), (second, "lost")
        found += [side._replace(role="score", at=names.index(word)) for side, word in pairs]
    return found


def _unmarked_partners(
    header: list[str], names: list[str], players: list[SideColumn]
) -> list[SideColumn]:
    """Give each column called "Partner" to the player just before it."""
    found = []
    for at in (at for at, name in enumerate(names) if name == "partner"):
        before = [each for each in players if each.role == "player" and each.at == at - 1]
        if not before:
            raise _unclear(header, [*players, SideColumn("plain", 0, "partner", "", at)])
        found.append(before[0]._replace(role="partner", at=at))
    return found


def _pick(
    header: list[str], columns: list[SideColumn], given: Given, prefer: Family | None = None
) -> list[SideColumn]:
    """Return the columns of the one family of words that covers both sides."""
    chosen = [column for column in columns if column.at in given.values()]
    if chosen:
        columns = [
            each
            for each in columns
            if each in chosen
            or (each.side < 2 and not any(_are_rivals(each, one) for one in chosen))
        ]

    def merit(family: Family) -> tuple[bool, ...]:
        # Beside two other sides, a "Winner" column is the result.
        return any(each.family == family for each in chosen), family == prefer, family != "ranked"

    main = [each for each in columns if each.role in ("player", "score")]
    whole = {each.family for each in main if each.side == 0} & {
        each.family for each in main if each.side == 1
    }
    best = max(map(merit, whole), default=None)
    picked = [each for each in columns if each.family in whole and merit(each.family) == best]
    if len({each.field for each in picked}) < len(picked) or any(each.side > 1 for each in picked):
        raise _unclear(header, picked)
    return picked


def _are_rivals(one: SideColumn, other: SideColumn) -> bool:
    return one.field == other.field and (one.family == "ranked") == (other.family == "ranked")


def _check_teams_stand_together(header: list[str], players: list[SideColumn], given: Given) -> None:
    """Refuse 1A, 2A, 1B, 2B: the teams could be 1 and 2, or A and B."""
    columns = sorted(players, key=lambda column: column.at)
    changes = sum(one.side != two.side for one, two in pairwise(columns))
    is_spelt_out = any(
        re.search("team|side|partner", squashed(header[each.at])) for each in columns
    )
    if (
        changes > 1
        and columns[0].mark in NUMBERED
        and not (is_spelt_out or columns[0].at in given.values())
    ):
        raise _unclear(header, columns)


def _unclear(header: list[str], columns: list[SideColumn]) -> LadderError:
    names = listed(
        f"{quoted(header[at])} ({letter(at)})" for at in sorted(each.at for each in columns)
    )
    advice = (
        "--column player1=LETTER --column player2=LETTER, and partner1 and partner2 for doubles"
    )
    if columns[0].role == "score":
        advice = "--column score1=LETTER --column score2=LETTER"
    return LadderError(
        f"Cannot tell which of {names} to take for which side. Say so, with {advice}."
    )
