import pytest

from ladder import Club, NotFoundError
from ladder.club.core.roster import members_of, read_names
from tests.observing import every_report, faults, file, ratings, sql
from tests.refusals import refused
from tests.store.freeze import fill


@pytest.fixture
def darts(club):
    club.add_league("darts")
    return club.in_league("darts")


def shown(club):
    """Who is in the league, on which its tables and `members_of` must agree."""
    with club._session.reading() as view:
        members = sorted(map(read_names(view).get, members_of(view)))
    assert members == sorted(ratings(club)) == sorted(row.player for row in club.points_table())
    return "".join(members)


@pytest.mark.parametrize(
    ("way_in", "members"),
    [
        (lambda darts: darts.record("A", "B"), "AB"),
        (lambda darts: darts.record("A", "E", add=True), "AE"),
        (lambda darts: darts.edit_player("A", games=3), "A"),
        (lambda darts: darts.adjust_player("A", by=5), "A"),
        (lambda darts: darts.adjust_player("A", points=-1), "A"),
        (lambda darts: darts.add_competition("Pairs", "A+B", "C+D", kind="challenge"), "ABCD"),
        (lambda darts: darts.add_players("a", "E"), "AE"),
        (lambda darts: darts.import_players(file("name", "A", "E")), "AE"),
        (lambda darts: darts.import_results(file("date,winner,loser", "2026-01-01,A,E")), "AE"),
    ],
    ids=["match", "add", "start", "by", "points", "entry", "player", "list", "import"],
)
def test_each_way_into_a_league_leaves_the_others_alone(club, darts, way_in, members):
    assert shown(darts) == ""
    way_in(darts)
    assert (shown(darts), shown(club)) == (members, "ABCD")
    club.undo()
    assert (shown(darts), shown(club)) == ("", "ABCD")


def test_an_imports_newcomers_belong_where_their_rows_say(club, darts):
    club.import_results(file("date,winner,loser,league", "2026-01-01,E,F,darts"))
    club.void_match(1)
    assert (shown(club), shown(darts)) == ("ABCD", "EF")


def test_a_void_match_and_a_retirement_take_a_player_out(darts):
    darts.void_match(darts.record("A", "B").match)
    darts.add_players("C", "D")
    darts.retire_player("D")
    assert shown(darts) == "C"


def test_a_member_cannot_be_added_again(darts):
    darts.add_players("A")
    with refused("name_taken"):
        darts.add_players("A")
    assert darts.import_players(file("name", "A")).entry is None


def test_an_older_clubs_first_league_keeps_everyone(db):
    fill(db, "0002")
    club = Club(db)
    active = {row.player for row in club.players() if not row.retired_on}
    assert set(ratings(club)) == active


def test_a_player_who_was_added_to_no_league_stays_in_the_first_on_joining_another(club, darts):
    sql(club, "DELETE FROM memberships")
    darts.add_players("A")
    assert (shown(club), shown(darts)) == ("ABCD", "A")


def test_a_merged_player_belongs_wherever_either_did(club, darts):
    darts.add_players("E")
    club.merge_players("A", "E")
    assert (shown(club), shown(darts)) == ("BCDE", "E")


def test_forecasts_take_only_the_leagues_own(darts):
    with refused("too_few"):
        darts.simulate(round_robin=1)
    darts.add_players("A", "B", "E")
    assert {row.player for row in darts.suggest("A")} == {"B", "E"}
    assert {row.player for row in darts.simulate(round_robin=1, runs=100).rows} == {"A", "B", "E"}


def test_the_players_of_a_removed_league_stay_in_the_club(club, darts):
    darts.add_players("E", rating=1700)
    darts.start_season("Spring")
    assert club.remove_league("Darts").notices == ["With it went 1 starting value and 1 season."]
    assert (shown(club), ratings(club)["E"], faults(club)) == ("ABCDE", 1500, [])
    with refused("not_found", kind=NotFoundError):
        club.remove_league("darts")


def test_the_first_league_can_be_removed_and_brought_back(club, darts):
    club.adjust_player("A", by=10)
    darts.record("A", "B")
    before = every_report(club)
    assert "now use darts" in club.remove_league("main").notices[-1]
    assert (club.about().league.name, shown(club)) == ("darts", "ABCD")
    undone = club.undo()
    assert (every_report(club), faults(club)) == (before, [])
    club.undo(undone.entry)
    assert (len(club.leagues()), faults(club)) == (1, [])


def test_a_league_in_use_or_the_only_one_is_not_removed(club):
    with refused("in_use"):
        club.remove_league("main")
    club.add_league("darts")
    club.void_match(club.record("A", "B").match)
    club.in_league("darts").add_competition("Oche", "A", "B", kind="challenge")
    for name, held in (("main", "1 match"), ("darts", "1 competition")):
        with refused("in_use", naming=held):
            club.remove_league(name)


@pytest.mark.parametrize(
    "later",
    [lambda club: club.add_league("darts"), lambda club: club.merge_players("A", "B")],
    ids=["name", "merge"],
)
def test_a_removal_is_not_undone_past_what_depends_on_it(club, darts, later):
    darts.edit_player("A", rating=1700)
    entry = club.remove_league("darts").entry
    later(club)
    with refused("in_use"):
        club.undo(entry)
