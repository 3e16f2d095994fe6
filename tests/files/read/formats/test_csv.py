import pytest

from tests.files.grids import case, finishes, grid
from tests.refusals import refused


def test_commas_in_every_name_do_not_hide_the_tabs():
    assert finishes(case("surname-first.tsv")) == [
        "Smith, Ann Jones, Bob",
        "Lee, Cy King, Dee",
        "Jones, Bob Lee, Cy",
    ]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Winner;Loser\nLee, Cy;King, Dee", ["Lee, Cy", "King, Dee"]),
        ("Lee, Cy\tKing, Dee", ["Lee, Cy", "King, Dee"]),
        ("Club, 2026\nSpring, east\nA;B;Score\nAl;Bo;0,5", ["Al", "Bo", "0,5"]),
        ("A,B,Sets\nAl,Bo,6-4;2-6;6-1;6-0", ["Al", "Bo", "6-4;2-6;6-1;6-0"]),
        ("A\tB\tNote\nLee, Cy\tKing, Dee\tx\nLee, Cy\tKing, Dee", ["Lee, Cy", "King, Dee"]),
        ("A,\tB\nAl,\tBo", ["Al", "\tBo"]),
        ("Name\nAl", ["Al"]),
    ],
)
def test_the_separator_is_the_one_that_puts_the_rows_under_a_header(text, last):
    assert grid(text)[-1] == last


@pytest.mark.parametrize(
    "text",
    [
        case("ditto-marks.csv"),
        'Date,Winner,Loser\n2026-03-01,Ann,Bo\n",Ann,Cy\n",Ann,Di\n',
        'Date,Winner,Loser\n2026-03-01,Ann,Bo\n",",Cy\n',
        'Date,Winner,Loser\n2026-03-01,Ann,Bo\n",Cy,"\n',
        'Winner,Loser,Note\nAnn,Bo,x\nAnn,Cy,"close\nAnn,Di\nBo,Cy,by 2"\n',
        'Winner,Loser,Note\nAnn,Bo,x\nAnn,Cy,"\n' + "Ann,Bo,x\n" * 20_000,
    ],
    ids=range(6),
)
def test_a_lone_quote_never_swallows_rows(text):
    with refused("unreadable_file", naming="Line 3", saying="quote"):
        grid(text)


@pytest.mark.parametrize("note", ["close,\nand long", "\nclose", "close\n", "a, b, c, d\ne"])
def test_a_note_may_run_over_several_lines(note):
    assert grid(f'Winner,Loser,Note\nAnn,Bo,"{note}"\nCy,Di,')[1:] == [
        ["Ann", "Bo", note],
        ["Cy", "Di", ""],
    ]
