"""An organiser's answers about an upload. They are all in the page's address, so Back works."""

import re
from collections.abc import Mapping

from ladder.club.api import Club
from ladder.errors import LadderError
from ladder.files.read.first_rows import FirstRows
from ladder.files.rows import NamedFile
from ladder.messages import Option, Words
from ladder.text import quoted
from ladder.web.organise.receipts import ActionResult
from ladder.web.organise.tasks.fields import read_form
from ladder.web.organise.uploads.fields import KINDS, column_words, page_fields
from ladder.web.organise.uploads.storage import Upload

Answers = dict[str, str]
"""The `kind`, the page's fields, `column_B` for what B holds, and `without_date` for no dates."""


def answers_in(sent: Mapping[str, str]) -> Answers:
    """Pick the answers out of a form or an address."""
    kind = sent["kind"] if sent.get("kind") in KINDS else "results"
    names = {field.name for field in page_fields(kind)}
    return {"kind": kind} | {
        name: text.strip()
        for name, text in sorted(sent.items())
        if text.strip()
        and (name in names or re.fullmatch(r"column_[A-Z]+|without_[\w-]+", name, re.ASCII))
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
    lines = options.get("new", "").replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,9}", line) for line in lines):
        raise LadderError(
            Words("{} takes the numbers of lines, as in 4, 7.", Option("new")), code="bad_number"
        )
    options["new"] = [int(line) for line in lines]
    return club.import_results(file, **options, dry_run=dry_run)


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
