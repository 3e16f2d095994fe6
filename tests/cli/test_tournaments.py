import pytest


@pytest.fixture
def run(run):
    run("init --name Club --timezone UTC")
    run("player add Ann Bob Cat Dev Eve")
    return run


def test_reports_start_with_their_promised_columns(run):
    run("competition add T --kind boxes --score-points 3-0=7-1 --score-points 3-1=6-2")
    run("record Bob Ann --score 3-1")
    table = run("standings --in T --format csv").stdout.splitlines()
    assert table[0].startswith("group,rank,player,played,wins,draws,losses,scored,conceded,points,")
    assert table[1].startswith("1,1,Bob,1,1,0,0,3,1,6,")
    fixtures = run("fixture list Ann --format csv").stdout.splitlines()
    assert fixtures[0].startswith("fixture,competition,group,round,date,side1,side2,match,")
    assert [line[:19] for line in fixtures[1:3]] == ["1,T,1,,,Ann,Bob,1,p", "2,T,1,,,Ann,Cat,,op"]
    assert len(run.rows("fixture list --in T --open")) == 9


def test_a_bracket_too_wide_for_the_terminal_is_listed_by_round(run, monkeypatch):
    assert "├─ Ann ─" in run("competition add Cup --kind knockout --third-place").stdout
    monkeypatch.setenv("COLUMNS", "30")
    shown = run("standings --in Cup").stdout
    assert "├" not in shown
    assert "Dev v Eve" in shown


def test_the_tie_for_third_place_can_be_dropped_and_put_back(run):
    run("competition add Cup --kind knockout --third-place")
    run("competition set Cup --no-third-place")
    assert len(run.rows("fixture list")) == 4
    run("competition set Cup --third-place")
    assert run.rows("fixture list")[-1]["stage"] == "Third place"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("standings --in T --group 2", "--group must be from 1 to 1"),
        ("standings --in T --top 0", "--top must be from 1"),
        ("history --in T", "T is no challenge ladder"),
        ("challenge issue Bob Ann", "has no challenge ladder"),
        ("fixture award 1", "Name the side that has the walkover"),
        ("fixture reopen 1", "has not been awarded"),
        ("fixture edit 1", "Say what to change"),
        ("competition away T Ann --until today", "for a challenge ladder or a Swiss"),
        ("player adjust Ann --by 5 --in T", "--in goes with --points"),
    ],
)
def test_what_does_not_apply_is_refused(run, line, message):
    run("competition add T --kind round-robin")
    assert message in run(line, exit_code=1).stderr
