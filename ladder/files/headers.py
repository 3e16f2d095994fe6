"""What a header says about its column, and which shape of results the headers add up to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

from ladder.errors import LadderError
from ladder.files.tables import headers_seen, letter
from ladder.text import listed, quoted

Family = Literal["plain", "home", "colour", "ranked"]

# Where a file has two headers for one field, the earlier synonym wins.
_SYNONYMS = {
    "date": "date matchdate gamedate dateplayed playedon playedat datetime timestamp datum fecha "
    "tourneydate utcdate when day played",
    "time": "time starttime kickoff matchtime gametime uhrzeit utctime",
    "score": "score finalscore ft fulltime matchscore scores scoreline setscores sets",
    "result": "result outcome ftr res result1 resulta ergebnis wl wld wdl winloss",
    "draw": "draw isdraw drawn tie tied",
    "ending": "ending",
    "season": "season saison",
    "league": "league ladder",
    "neutral": "neutral neutralvenue neutralsite neutralground isneutral",
    "weight": "weight matchweight",
    "note": "note notes comment comments remark remarks",
}
_ROW_PER_PLAYER = {
    "match": "match matchid gameid game matchno gameno matchnumber gamenumber id raceid race",
    "player": "player playername name competitor participant",
    "team": "side team",
    "place": "place rank position pos finish placing finishingposition",
    "score": "score points pts goals",
}
_EXPORTED = ("places", "more_sides", "more_scores", "games", "home_side", "status")
_ALIASES = {"fthg": "homescore", "ftag": "awayscore", "hg": "homescore", "ag": "awayscore",
            "wsets": "winnerscore", "lsets": "loserscore", "wonby": "winner", "won": "winner",
            "lost": "loser", "gf": "score1", "ga": "score2", "goalsfor": "score1",
            "goalsagainst": "score2", "pointsfor": "score1", "pointsagainst": "score2"}  # fmt: skip


def _marks(family: Family, *sides: str) -> dict[str, tuple[Family, int]]:
    return {word: (family, at) for at, words in enumerate(sides) for word in words.split()}


_MARKS = {
    **_marks(
        "plain",
        "1 a one first red left challenger",
        "2 b two second blue right opponent opp defender",
        "3 c",
        "4 d",
    ),
    **_marks("home", "home host heim", "away visitor visitors visiting guest gast"),
    **_marks("colour", "white weiss", "black schwarz"),
    **_marks(
        "ranked", "winner winners winning victor sieger", "loser losers losing looser verlierer"
    ),
}
_NUMBERED = {"1", "2", "3", "4", "a", "b", "c", "d"}
_STEMS = {"player", "players", "team", "side", "name", "p", "competitor", "spieler", "pair"}
_SCORES = {"score", "goals", "points", "pts", "games", "sets", "frames", "legs", "runs", "tore"}
_WORDS = sorted({*_MARKS, *_STEMS, *_SCORES, "partner"}, key=len, reverse=True)
_LONGEST_HEADER = 30
_ROLES = {"home": ("home", "away"), "colour": ("White", "Black"), "ranked": ("winner", "loser")}


class Shape(NamedTuple):
    """Fields are `player1`, `partner1`, `score1` and so on, or `player` in a row per player."""

    fields: dict[str, int]
    family: Family = "plain"
    marks: tuple[str, str] = ("1", "2")
    """The words that tell the sides apart, which a result may use to name the winner."""
    order_is_unclear: bool = False
    """Away stands before home, so nothing tells whose number comes first in "3-1"."""

    def label(self, field: str) -> str:
        """Name a field as the file's own words do."""
        if self.family == "plain" or field not in ("player1", "player2"):
            return field
        return _ROLES[self.family][field == "player2"]

    @property
    def has_results(self) -> bool:
        """Whether this is more than a list of fixtures."""
        telling = {"score", "score1", "result", "winner", "place", "places"}
        return self.family == "ranked" or not telling.isdisjoint(self.fields)


class _SideColumn(NamedTuple):
    family: Family
    side: int
    role: str
    mark: str
    at: int


def squashed(header: str) -> str:
    """Return a header without case, accents, spaces, punctuation, or a hint in brackets."""
    bare = re.sub(r"\s\((?!home\)|away\)|white\)|black\))[^)]{2,}\)$", "", header.casefold())
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", bare))


def find_fields(names: list[str], synonyms: Mapping[str, str]) -> dict[str, int]:
    """Return the column of each field that one of these squashed headers stands for."""
    found = {}
    for name, words in synonyms.items():
        if word := next((word for word in words.split() if word in names), None):
            found[name] = names.index(word)
    return found


def renamed(header: list[str], given: Mapping[int, str], synonyms: Mapping[str, str]) -> list[str]:
    """Return squashed headers, with each column that `--column` gives named for its field."""
    taken = {squashed(name) for name in given.values()}
    taken |= {
        word for words in synonyms.values() if taken & set(words.split()) for word in words.split()
    }
    names = ["" if name in taken else name for name in map(squashed, header)]
    return [squashed(given[at]) if at in given else name for at, name in enumerate(names)]


def results_shape(header: list[str], given: Mapping[int, str]) -> Shape | None:
    """Return the shape of the results under this row, if it is their header."""
    synonyms = {**_ROW_PER_PLAYER, **_SYNONYMS}
    for name in given.values():
        if not find_fields([squashed(name)], synonyms) and not _side_column(squashed(name), 0):
            sides = ["player1", "player2", "partner1", "partner2", "home", "away", "winner"]
            known = listed([*sides, "loser", "score1", "score2", *synonyms])
            raise LadderError(f"--column knows no field {quoted(name)}. The fields are {known}.")
    names = renamed(header, given, synonyms)
    names = _paired(names)
    fields = find_fields(names, _SYNONYMS)
    if {"places", "homeside"} <= set(names):
        fields |= find_fields(names, {name: squashed(name) for name in _EXPORTED})
    shape = _two_sides(header, names, fields, given)
    if shape is None:
        fields = {**fields, **find_fields(names, _ROW_PER_PLAYER)}
        if "player" not in fields and "team" in fields:
            fields["player"] = fields.pop("team")
        if {"match", "player"} <= fields.keys() and fields.keys() & {"place", "score"}:
            unused = ("result", "draw", "ending", "neutral")
            return Shape({name: at for name, at in fields.items() if name not in unused})
    return shape


def _paired(names: list[str]) -> list[str]:
    """Number the headers that only their order tells apart: Team, Score, Team, Score."""
    names = [_ALIASES.get(name, name) for name in names]
    for word in (*_STEMS, *_SCORES):
        if names.count(word) == 2 or (
            word in names and {"opponent", f"opponent{word}"} & set(names)
        ):
            is_side = word in _STEMS
            if is_side or names.count(word) == 2 or f"opponent{word}" in names:
                marks = iter("12")
                names = [name + next(marks, "") if name == word else name for name in names]
    return names


def _words(name: str) -> list[str] | None:
    """Split a squashed header into known words, if it is made of nothing else."""
    if not 0 < len(name) <= _LONGEST_HEADER:
        return None if name else []
    for word in _WORDS:
        if name.startswith(word) and (rest := _words(name.removeprefix(word))) is not None:
            return [word, *rest]
    return None


def _side_column(name: str, at: int) -> _SideColumn | None:
    words = _words(name) or []
    marks = [word for word in words if word in _MARKS]
    if not 0 < len(marks) <= 2 or name in _NUMBERED - {"a", "b"}:
        return None
    # In "Player 1 Team A" and "Player 1 home", the second mark is the side's.
    of_team = [mark for stem, mark in pairwise(words) if stem in ("team", "side")]
    marks.sort(key=lambda mark: (mark in _NUMBERED, mark not in of_team))
    if marks[1:] and (marks[1] not in _NUMBERED or _SCORES.intersection(words)):
        return None
    member = _MARKS[marks[1]][1] if marks[1:] else int("partner" in words)
    role = ("player", "partner", "third", "fourth")[member]
    return _SideColumn(
        *_MARKS[marks[0]], "score" if _SCORES.intersection(words) else role, marks[0], at
    )


def _two_sides(
    header: list[str], names: list[str], fields: dict[str, int], given: Mapping[int, str]
) -> Shape | None:
    columns = [column for at, name in enumerate(names) if (column := _side_column(name, at))]
    left_out = {_side_column(squashed(name), 0) for at, name in given.items() if at < 0}
    columns = [column for column in columns if column._replace(at=0) not in left_out]
    players = _pick(header, [column for column in columns if column.role != "score"], given)
    if players is None:
        return None
    first, second = players["player1"], players["player2"]
    scores = [column for column in columns if column.role == "score"]
    if first.family != "ranked":
        scores = [column for column in scores if column.family != "ranked"]
        winners = [each for each in columns if each[:3] == ("ranked", 0, "player")]
        fields = fields | ({"winner": winners[0].at} if winners else {})
    paired = _pick(header, scores, given, prefer=first.family) or {}
    fields = fields | {name: column.at for name, column in (players | paired).items()}
    _check_teams_stand_together(header, players, given)
    labelled = bool(paired) and paired["score1"].family == first.family
    if labelled and "score" in fields and fields["score"] not in given and first.family == "home":
        del fields["score"]
    unclear = first.family == "home" and second.at < first.at and first.at not in given
    return Shape(fields, first.family, (first.mark, second.mark), unclear and not labelled)


def _pick(
    header: list[str],
    columns: list[_SideColumn],
    given: Mapping[int, str],
    prefer: Family | None = None,
) -> dict[str, _SideColumn] | None:
    """Choose the one family of headers that covers both sides, and name its fields."""
    chosen = [column for column in columns if column.at in given]
    families: defaultdict[Family, list[_SideColumn]] = defaultdict(list)
    for column in columns:
        if column in chosen or column[1:3] not in [
            each[1:3] for each in chosen if each[0] == column[0]
        ]:
            families[column.family].append(column)
    whole = [
        found
        for found in families.values()
        if {0, 1} <= {column.side for column in found if column.role in ("player", "score")}
    ]
    whole = [found for found in whole if set(found) & set(chosen)] or whole
    whole = [found for found in whole if found[0].family == prefer] or whole
    whole = [found for found in whole if found[0].family != "ranked"] or whole
    if not whole:
        return None
    rivals = [column for found in whole for column in found]
    if set(rivals) & set(chosen):
        rivals = [column for column in rivals if column.side < 2]
    named = {f"{column.role}{column.side + 1}": column for column in rivals}
    if len(named) < len(rivals) or any(column.side > 1 for column in rivals):
        raise _unclear(header, rivals)
    return named


def _check_teams_stand_together(
    header: list[str], players: dict[str, _SideColumn], given: Mapping[int, str]
) -> None:
    """Refuse 1A, 2A, 1B, 2B: the teams could be 1 and 2, or A and B."""
    columns = sorted(players.values(), key=lambda column: column.at)
    changes = sum(one.side != two.side for one, two in pairwise(columns))
    guessed = not any(re.search("team|side|partner", squashed(header[each.at])) for each in columns)
    if changes > 1 and guessed and columns[0].mark in _NUMBERED and columns[0].at not in given:
        raise _unclear(header, columns)


def _unclear(header: list[str], columns: list[_SideColumn]) -> LadderError:
    fields = ["score1", "score2"] if columns[0].role == "score" else ["player1", "player2"]
    if len(columns) == 4 and columns[0].role != "score":
        fields = ["player1", "partner1", "player2", "partner2"]
    places = sorted(column.at for column in columns)
    example = " ".join(
        f"--column {name}={letter(at)}" for name, at in zip(fields, places, strict=False)
    )
    names = listed(f"{quoted(header[at])} ({letter(at)})" for at in places)
    return LadderError(
        f"Cannot tell which of {names} belongs to which side. Say so, as in {example}"
    )


def no_results_shape(cells: list[str]) -> Shape:
    """Refuse a file in which no row is a header of results."""
    raise LadderError(
        f"Cannot find two sides and a result. {headers_seen(cells)} Say which column is which, by "
        "header or number, as in --column winner=2 --column loser=3, or --column player1=2 "
        "--column player2=3 --column score=4. If the first row is a match, add --no-header."
    )
