"""The questions about an upload, and the organiser's answers.

The answers are all in the page's address, so that Back works.
"""

import re
from collections.abc import Mapping
from functools import partial

from ladder.club.api import Club
from ladder.errors import LadderError
from ladder.files.read.first_rows import FirstRows
from ladder.files.rows import NamedFile
from ladder.messages import Option, Words
from ladder.rating.rule_kinds import one_of
from ladder.text import quoted
from ladder.web.organise.receipts import ActionResult
from ladder.web.organise.tasks.fields import REASON, Field, method_fields, read_form
from ladder.web.organise.uploads.storage import Upload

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
_FIELDS = {
    field.name: field
    for field in (*method_fields(Club.import_players), *method_fields(Club.import_results), REASON)
}
# The page asks for these in other forms than Python takes them.
_FIELDS |= {
    "no_header": Field("no_header", "The file has no row of headings", "flag"),
    "no_rolling": Field("no_rolling", "It holds every result again", "flag"),
    "new": Field("new", "Lines that are new matches", help="Whatever they resemble, as in 4, 7."),
    "create": Field(
        "create",
        "New competition",
        help="Name a round robin to start from the file, or from TRF a Swiss.",
    ),
    "encoding": _FIELDS["encoding"]._replace(
        choices=_ENCODINGS, parse=partial(one_of, list(_ENCODINGS), Option("encoding"))
    ),
}
_FOR_ANY_FILE = ("no_header", "sheet", "date_order", "encoding", "add")
_FOR_RESULTS = (
    *("competition", "create", "friendly", "on", "order", "home", "me", "ratings"),
    *("skip_bad", "sync", "keep", "rolling", "no_rolling", "force", "duplicates", "source", "new"),
)
Answers = dict[str, str]
"""The `kind` and the page's fields. Also `column_B` for what B holds, `without_date` for no dates,
and `status_Done` for what that status means."""
STATUS_MEANINGS = {
    "played": "It was played",
    "unplayed": "It was not played, or does not count",
    "forfeit": "It was won by a forfeit",
    "retired": "The loser retired",
}


def page_fields(kind: str) -> list[Field]:
    """Return the controls of the page for a kind of file."""
    own = ("fields", "share") if kind == "players" else _FOR_RESULTS
    return [_FIELDS[name] for name in (*_FOR_ANY_FILE, *own, "reason")]


def _numbered(field: str, words: str, last: int, first: int = 1) -> dict[str, str]:
    return {f"{field}{n}": words.format(n) for n in range(first, last + 1)}


def column_menu(kind: str, width: int = 0) -> dict[str, dict[str, str]]:
    """Return what a column can hold, in groups, for a file with this many columns."""
    if kind == "players":
        names = {"name": "Name", "first_name": "First name", "last_name": "Last name"}
        official = {"fide_id": "FIDE id", "federation": "Federation", "title": "Title"}
        return {
            "A player": names | {"rating": "Rating", "games": "Matches played", "date": "Date"},
            "To reach them": {"email": "Mail address", "phone": "Phone number"},
            "For a chess federation": official | {"official_rating": "Official rating"},
        }
    most = min(max(width, 3), 20)
    return {
        "Any match": {"ignore": "Leave it out"}
        | {
            field: field.capitalize()
            for field in ("date", "time", "note", "competition", "league", "season", "status")
        }
        | {"weight": "Weight", "neutral": "Neutral ground"},
        "Two sides": {"winner": "Winner", "loser": "Loser", "home": "Home", "away": "Away"}
        | {"pairing": "Both sides, as in Ann v Bo", "white": "White", "black": "Black"}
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
        "A Swiss wall chart": {"rounds-from": "Rounds, from here on", "start-number": "Number"},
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
    match, _, field = field.rpartition(":")
    menus = column_menu(kind, 20).values()
    words = next((menu[field] for menu in menus if field in menu), field.capitalize())
    return f"{words}, in match {match}" if match else words


def answers_in(sent: Mapping[str, str]) -> Answers:
    """Pick the answers out of a form or an address."""
    kind = sent["kind"] if sent.get("kind") in KINDS else "results"
    names = {field.name for field in page_fields(kind)}
    return {"kind": kind} | {
        name: text.strip()
        for name, text in sorted(sent.items())
        if text.strip()
        and (
            name in names or re.fullmatch(r"column_[A-Z]+|without_[\w-]+|status_.+", name, re.ASCII)
        )
    }


def run_import(
    club: Club, upload: Upload, answers: Answers, top: FirstRows, dry_run: bool
) -> ActionResult:
    """Import an upload as the answers say, and return what `Club` does."""
    fields = page_fields(answers["kind"])
    texts = {field.name: text for field in fields if (text := answers.get(field.name))}
    options = read_form(fields, texts)
    options |= {"header": not options.pop("no_header", False), "columns": _columns(answers, top)}
    file = NamedFile(upload.name, upload.data)
    if answers["kind"] == "players":
        return club.import_players(file, **options, dry_run=dry_run)
    if name := options.get("create"):
        if "competition" in options:
            raise LadderError(
                Words("Give {} or {}, but not both.", Option("in"), Option("create")),
                code="conflicting_options",
            )
        options |= {"competition": name, "create": True}
    if options.pop("no_rolling", False):
        options["rolling"] = False
    lines = options.get("new", "").replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,9}", line) for line in lines):
        raise LadderError(
            Words("{} takes the numbers of lines, as in 4, 7.", Option("new")), code="bad_number"
        )
    options |= {"new": [int(line) for line in lines], "statuses": statuses_in(answers)}
    return club.import_results(file, **options, dry_run=dry_run)


def statuses_in(answers: Answers) -> dict[str, str]:
    """Return what the organiser has said that each status means."""
    statuses = (name for name in answers if name.startswith("status_"))
    return {name.removeprefix("status_"): answers[name] for name in statuses}


def _columns(answers: Answers, top: FirstRows) -> dict[str, str]:
    columns: dict[str, str] = {}
    ignored = 0
    for name, field in answers.items():
        if not name.startswith("column_"):
            continue
        if field == "ignore":
            ignored += 1
            field = f"ignore{ignored}" if ignored > 1 else field
        if field in columns:
            words = quoted(column_words(answers["kind"], field))
            raise LadderError(
                f"Two columns are marked as {words}. Choose it for only one.", code="repeated"
            )
        columns[field] = top.name_for(name.removeprefix("column_"))
    lacking = (name.removeprefix("without_") for name in answers if name.startswith("without_"))
    return dict.fromkeys(lacking, "") | columns
