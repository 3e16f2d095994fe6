"""A report's columns are described once, and each face draws them."""

import io
import re
from typing import NamedTuple

import pytest
from flask import get_template_attribute

from ladder import Club
from ladder.cli.output.printer import Printer
from ladder.columns import PLAYER, Column, Hide, OnPage
from ladder.files.write.reports import Fraction, write_csv
from ladder.web.app import create_app


class ShareRow(NamedTuple):
    player: str
    games: int
    share: Fraction
    remark: str | None = None

    @staticmethod
    def columns():
        return [
            PLAYER,
            Column("P", "games", hide=Hide.PHONE, page=OnPage("Played")),
            Column("Share", "share", "chance", 1, Hide.NARROW_TERMINAL, OnPage(places=0)),
            Column("Twice", lambda row: 2 * row.games, hide=Hide.TERMINAL),
            Column("Half", lambda row: row.games / 2, hide=Hide.PAGE),
            Column("Remark", "remark", "words"),
        ]


ROWS = [ShareRow("Ann", 12, 0.754), ShareRow("Bo", 3, 0.25)]


def on_a_page(rows, columns=None):
    with create_app(Club.create("club.db")).test_request_context():
        return get_template_attribute("table.html", "table")(rows, "Shares", columns)


@pytest.mark.parametrize(
    ("width", "header", "first"),
    [
        (80, "Player   P  Share  Half", "Ann     12  75.4%     6"),
        (20, "Player   P  Half", "Ann     12     6"),
    ],
)
def test_a_terminal_draws_its_columns_as_far_as_they_fit(capsys, monkeypatch, width, header, first):
    monkeypatch.setenv("COLUMNS", str(width))
    Printer().report(ROWS, ShareRow)
    shown_header, _, shown_first, _ = capsys.readouterr().out.splitlines()
    assert (shown_header, shown_first) == (header, first)


def test_a_page_draws_its_columns_with_links_and_headers():
    page = on_a_page(ROWS)
    assert re.findall('scope="col".*?>(.*?)<', page) == ["Player", "Played", "Share", "Twice"]
    assert '<th scope="row" class="name"><a href="/player?name=Ann">Ann</a></th>' in page
    assert re.search(r'<td class="wide needs-\d+">12</td>\s*<td>75%</td>\s*<td>24</td>', page)


def test_a_file_has_every_field():
    text = io.StringIO()
    write_csv(text, ShareRow, ROWS)
    assert text.getvalue() == "player,games,share,remark\nAnn,12,0.754000,\nBo,3,0.250000,\n"


def test_users_text_stays_text_in_every_part_of_a_pages_table():
    name = '<i>"'
    remark = Column(name, "remark", "words", page=OnPage(title=name, note=lambda row: [name]))
    page = on_a_page([ShareRow(name, 1, 1.0, name)], [PLAYER, remark])
    assert "<i>" not in page
    assert page.count("&lt;i&gt;&#34;") == 5
