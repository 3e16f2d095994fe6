import pytest

from ladder import BadRowsError
from tests.observing import file
from tests.refusals import refused

NONE = (None,) * 4


def details(club, name):
    return tuple(club.player(name).official)


def test_details_are_set_changed_and_removed(empty):
    empty.add_players("Ann", fide_id=1001, title="wfm")
    empty.edit_player("Ann", federation=" eng", official_rating=2100, title="none")
    assert details(empty, "Ann") == (1001, "ENG", None, 2100)
    empty.edit_player("Ann", fide_id=0, federation="")
    assert details(empty, "Ann") == (None, None, None, 2100)
    empty.undo()
    assert details(empty, "Ann") == (1001, "ENG", None, 2100)


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("fide_id", 1001, "repeated"),
        ("fide_id", -5, "bad_number"),
        ("official_rating", 21000, "bad_number"),
        ("federation", "England", "bad_text"),
        ("title", "Dr", "invalid_choice"),
    ],
)
def test_a_detail_that_cannot_be_is_refused(empty, field, value, code):
    empty.add_players("Ann", fide_id=1001)
    with refused(code, field):
        empty.add_players("Bo", **{field: value})


def test_a_merge_keeps_what_only_the_duplicate_had(empty):
    empty.add_players("Ann", official_rating=1800)
    empty.add_players("Ann Lee", fide_id=1001, official_rating=1700)
    empty.merge_players("Ann Lee", "Ann")
    assert details(empty, "Ann") == (1001, None, None, 1800)


@pytest.mark.parametrize(
    "lines",
    [
        ["Name,FIDE ID,Fed,Title,FIDE rating", "Ann,1001,ENG,WFM,2100"],
        ["Name;FIDE-No;Federation;Tit;Official rating", "Ann;1.001;eng;wf;2100,0"],
        ["ID Number,Name,Fed,Tit,SRtng", "1001,Ann,ENG,WFM,\uff12100"],
    ],
)
def test_a_list_gives_details_and_starts_a_newcomer_at_their_official_rating(empty, lines):
    empty.import_players(file(*lines))
    assert (details(empty, "Ann"), empty.player("Ann").row.rating) == (
        (1001, "ENG", "WFM", 2100),
        2100,
    )


def test_a_later_list_updates_the_official_rating_and_no_other(empty):
    empty.import_players(file("Name,Rating,FIDE rating,FIDE ID", "Ann,1600,2100,1001"))
    empty.import_players(file("Name,FIDE rating,FIDE ID", "Ann,2120,"))
    assert (details(empty, "Ann"), empty.player("Ann").row.rating) == (
        (1001, None, None, 2120),
        1600,
    )


def test_titles_that_are_not_fides_are_ignored_but_a_slip_among_fides_is_not(empty):
    receipt = empty.import_players(file("Title,Name,Federation", "Dr,Ann,England", "Mr,Bo,Wales"))
    assert (details(empty, "Ann"), 'Ignored "Title" and "Federation".' in receipt.notices) == (
        NONE,
        True,
    )
    with refused("bad_rows", kind=BadRowsError, naming='"GN"'):
        empty.import_players(file("Title,Name", "IM,Ann", "GN,Bo"))


def test_seeding_is_by_official_rating_then_title_then_name(empty):
    empty.import_players(
        file("Name,Title,FIDE rating", "Zed,,", "Al,,", "Bo,FM,2300", "Cy,IM,2300", "Di,,2301")
    )
    empty.add_competition("T", kind="swiss", order="official")
    assert [row.player for row in empty.wall_chart()] == ["Di", "Cy", "Bo", "Al", "Zed"]
    with refused("missing", "order"):
        empty.add_competition("U", "Al", "Zed", kind="knockout", order="official")
