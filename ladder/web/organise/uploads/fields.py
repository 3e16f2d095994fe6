"""What an import can be told, under Python's keywords and in the words of its page."""

from ladder.web.organise.tasks.fields import Field
from ladder.web.organise.tasks.task import REASON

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
_DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
_ROW_ORDERS = {"oldest": "The oldest match is first", "newest": "The newest match is first"}
_HOMES = {"first": "The first side", "none": "Neither side"}
_DUPLICATES = {"skip": "They are the same matches", "add": "Every row is new"}

OF_ANY_FILE = [
    Field("sheet", "Worksheet"),
    Field("date_order", "Order of dates", "choice", choices=_DATE_ORDERS),
    Field("encoding", "Alphabet", "choice", "If accents look wrong.", choices=_ENCODINGS),
    Field("add", "Look-alike names are new players", "flag"),
]
OF_RESULTS = [
    Field("competition", "Competition", "choice", option="in"),
    Field("friendly", "These are friendlies", "flag", "They fill no challenge or fixture."),
    Field("on", "Day of the matches", "day", "For a file without dates. Today, if left empty."),
    Field("order", "Order of rows", "choice", choices=_ROW_ORDERS),
    Field("home", "Who was at home, or had White", "choice", choices=_HOMES, option="white"),
    Field("ratings", "Use the file's ratings", "flag", "Newcomers start at them."),
    Field("skip_bad", "Leave out the bad rows", "flag", "A later import takes the mended ones."),
    Field("sync", "Follow the sheet", "flag", "Correct and void matches as their rows changed."),
    Field("keep", "Keep the club's matches", "flag", "Add only the new rows."),
    Field("duplicates", "Rows that look known", "choice", choices=_DUPLICATES),
    Field("source", "Name of the sheet", help="Which sheet this is, if its file's name misleads."),
]
# A page asks for these three in other forms than Python takes them.
NO_HEADER = Field("no_header", "The file has no row of headings", "flag")
NEW = Field("new", "Lines that are new matches", help="Whatever they resemble, as in 4, 7.")
CREATE = Field(
    "create", "New competition", help="Name a round robin to start from the file's sides."
)


def page_fields(kind: str) -> list[Field]:
    """Return the controls of the page for a kind of file."""
    of_results = [] if kind == "players" else [OF_RESULTS[0], CREATE, *OF_RESULTS[1:], NEW]
    return [NO_HEADER, *OF_ANY_FILE, *of_results, REASON]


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
            each: each.capitalize()
            for each in ("date", "time", "note", "competition", "league", "season", "status")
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
    return next((each[field] for each in menus if field in each), field.capitalize())
