"""`--format markdown`, as a real Markdown parser reads it."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ladder import Club
from ladder.cli.output import markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TAGS = ("table", "thead", "tbody", "tr", "th", "td")
TABLE = {f"{tag}_{end}" for tag in TAGS for end in ("open", "close")}


def blocks(source):
    return {token.type for token in PARSER.parse(source)} - {"inline"}


def texts(source):
    """Return each paragraph and cell, having checked that none holds markup but bold."""
    inline = [token.children for token in PARSER.parse(source) if token.type == "inline"]
    assert {part.type for each in inline for part in each} <= {
        "text",
        "strong_open",
        "strong_close",
    }
    return ["".join(part.content for part in each).replace("\u200b", "") for each in inline]


def test_standings_are_a_heading_a_table_and_its_notes(run):
    run("init --name Office")
    run("record Ann Bob --add --on 2026-03-02")
    assert run("standings --format markdown").stdout.splitlines() == [
        "**Office**",
        "",
        "|  # | Player | Rating  |  P |  W |  D |  L | Form | Week | Last match |",
        "| -: | ------ | ------: | -: | -: | -: | -: | ---- | ---- | ---------- |",
        "|  1 | Ann    |   1516? |  1 |  1 |  0 |  0 | W    | ▲ 16 | 2026-03-02 |",
        "|  2 | Bob    |   1484? |  1 |  0 |  0 |  1 | L    | ▼ 16 | 2026-03-02 |",
        "",
        "? is provisional: under 20 matches.",
        "",
        "Week is the change in the 7 days up to when ratings last moved.",
        "",
    ]


@pytest.mark.parametrize("name", ["a|b", "<b>x</b>", "[x](y)", "*x*", "`x`", "\\", "&amp;", "# x"])
def test_a_name_stays_text(run, name):
    Club.create(name=name).record([name], "Bob", add=True)
    printed = run("standings --format markdown").stdout
    assert texts(printed).count(name) == 2
    assert blocks(printed) == TABLE | {"paragraph_open", "paragraph_close"}


@given(st.text("\\`*_~[]()<>|&#;:!-+=.@1a ", min_size=1).map(str.strip).filter(bool))
def test_any_line_stays_text(line):
    assert texts(markdown.paragraph(line, is_bold=False)) == [line]


def test_nothing_mentions_links_or_becomes_a_picture_but_a_time_is_left_alone():
    assert markdown.escaped("@all :smile: http://a www.b 19:30") == (
        "@\u200ball \\:smile: http\\://a www\\.b 19:30"
    )


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("standings --in 'Lantern Cup'", TABLE),
        ("competition show 'Lantern Boxes'", TABLE),
        ("player show Priya", TABLE | {"fence"}),
        ("record Priya Noor", TABLE),
        ("history Priya --plot", {"fence"}),
    ],
)
def test_pictures_and_receipts_are_markdown_too(run, line, kinds):
    Club.demo()
    printed = run(f"{line} --format markdown").stdout
    assert blocks(printed) == kinds | {"paragraph_open", "paragraph_close"}
    assert "\n─" not in printed


def test_it_is_utf8_whatever_the_locale(monkeypatch):
    Club.create().record("Zoë", "Bob", add=True)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "ladder", "standings", "--format", "markdown"]
    assert "▲ 16" in subprocess.check_output(command).decode()
