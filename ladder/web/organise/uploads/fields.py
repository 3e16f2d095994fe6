"""The controls of the page that checks an upload, and the menus above the file's columns."""

from functools import partial

from ladder.club.api import Club
from ladder.messages import Option
from ladder.rating.rule_kinds import one_of
from ladder.web.organise.tasks.fields import REASON, Field, method_fields

KINDS = {"results": "Results", "fixtures": "A list of fixtures", "players": "A list of players"}

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (old Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "iso-8859-2": "Central European (ISO)",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}
_FIELDS = {field.name: field for field in (*method_fields(Club.import_results), REASON)}
# The page asks for these in other forms than Python takes them.
_FIELDS |= {
    "no_header": Field("no_header", "The file has no row of headings", "flag"),
    "new": Field("new", "Lines that are new matches", help="Whatever they resemble, as in 4, 7."),
    "create": Field(
        "create", "New competition", help="Name a round robin to start from the file's sides."
    ),
    "encoding": _FIELDS["encoding"]._replace(
        choices=_ENCODINGS, parse=partial(one_of, list(_ENCODINGS), Option("encoding"))
    ),
}
_FOR_ANY_FILE = ("no_header", "sheet", "date_order", "encoding", "add")
_FOR_RESULTS = (
    *("competition", "create", "friendly", "on", "order", "home", "ratings"),
    *("skip_bad", "sync", "keep", "duplicates", "source", "new"),
)


def page_fields(kind: str) -> list[Field]:
    """Return the controls of the page for a kind of file."""
    for_results = () if kind == "players" else _FOR_RESULTS
    return [_FIELDS[name] for name in (*_FOR_ANY_FILE, *for_results, "reason")]


def _numbered(field: str, words: str, last: int, first: int = 1) -> dict[str, str]:
    return {f"{field}{n}": words.format(n) for n in range(first, last + 1)}


def column_menu(kind: str, width: int = 0) -> dict[str, dict[str, str]]:
    """Return what a column can hold, in groups, for a file with this many columns."""
    if kind == "players":
        names = {"name": "Name", "first_name": "First name", "last_name": "Last name"}
        return {"A player": names | {"rating": "Rating", "games": "Matches played", "date": "Date"}}
    most = min(max(width, 3), 20)
    return {
        "Any match": {"ignore": "Leave it out"}
        | {
            field: field.capitalize()
            for field in ("date", "time", "note", "competition", "league", "season", "status")
        }
        | {"weight": "Weight", "neutral": "Neutral ground"},
        "Two sides": {"winner": "Winner", "loser": "Loser", "home": "Home", "away": "Away"}
        | _numbered("player", "Side {}", 2)
        | _numbered("partner", "Partner on side {}", 2)
        | _numbered("rating", "Rating of side {}", 2),
        "The result": {"score": "Score", "result": "Result, as 1-0 or W"}
        | _numbered("score", "Score of side {}", 2)
        | {"winner-first": "Score, winner's first", "draw": "Whether drawn", "forfeit": "Forfeit"}
        | {"tiebreak": "Tie-break", "pens": "Penalties"}
        | _numbered("game", "Set or game {}", min(most, 9)),
        "A row for each player": {"match": "Match number", "player": "Player"}
        | {"place": "Place", "team": "Team"},
        "A column for each player": {
            "points-from": "Points, from here on",
            "places-from": "Places, from here on",
        },
        "More than two sides": _numbered("place", "Who came in place {}", most)
        | _numbered("player", "Side {}", most, 3)
        | _numbered("score", "Score of side {}", most, 3),
        "The lowest wins": {"low": "Low score", "low-from": "Low scores, from here on"}
        | _numbered("low", "Low score of side {}", most),
        "Running totals": {"running": "Total", "running-from": "Totals, from here on"}
        | _numbered("running", "Total of side {}", most),
    }


def column_words(kind: str, field: str) -> str:
    """Name what a column holds."""
    menus = column_menu(kind, 20).values()
    return next((menu[field] for menu in menus if field in menu), field.capitalize())
