import csv
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.main import get_command

import ladder
from ladder import Club
from ladder.cli.app import MODULES, build_app
from tests.observing import sql

LADDER = [sys.executable, "-m", "ladder"]
STANDINGS = "rank,player,rating,games,wins,draws,losses,provisional,last_played"
HISTORY = "match,date,player,rating_before,rating_after,expected,k,cause"
STAKES = "result,expected,change_a,change_b,new_a,new_b,series"
REPORTS = {
    "standings": STANDINGS,
    "standings --by points --season all": STANDINGS,
    "history Priya --vs Noor": HISTORY,
    "replay --k 16": "player,rank,rating,replay_rank,replay_rating",
    "calc 1600 1500 --best-of 5": STAKES,
    "predict Priya+Noor Zoë+Ravi": STAKES,
    "odds tennis 0.65 0.62": "outcome,chance",
    "audit": "id,at,actor,action,summary,reason",
    "simulate --round-robin 1 --runs 100": "player,title,top,bottom,mean_points",
    "record Priya Noor --dry-run --on 2025-02-01": HISTORY,
    "match void 3 --dry-run": "player,rating_before,rating_after,rank_before,rank_after",
    "match list": "match,date",
    "match show 3": "match,date,player",
    "player list": "player,rating",
    "player show Priya": STANDINGS,
    "rules show": "id,since,k",
    "league list": "name,timezone",
    "season list": "season,first_day",
    "suggest Priya": "player,rating",
    "teams Priya Noor Zoë Ravi": "team_a,team_b",
    "seed Priya Noor Zoë": "seed,player",
    "tune": "rules,options",
    "stats": "topic,subject",
    "verify": "check,ok",
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LADDER_ACTOR", "organiser")
        return Club.demo(tmp_path_factory.mktemp("sample") / "ladder.db").database.path


@pytest.fixture
def demo(run, sample):
    shutil.copy(sample, "ladder.db")
    return run


def on_a_terminal(*arguments, **environment):
    """Run with a terminal of 80 columns for output and errors, and return what it was sent."""
    ours, theirs = pty.openpty()
    chunks = []
    with subprocess.Popen(
        [*LADDER, *arguments],
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", **environment},
    ):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                chunks.append(chunk)
    os.close(ours)
    return b"".join(chunks).decode()


@pytest.mark.parametrize("line", REPORTS)
def test_every_report_prints_as_a_table_and_as_nothing_but_csv_or_json(demo, line):
    table = demo(line).stdout
    assert table.strip()
    assert not re.search(r"\x1b|None|\bnan\b", table)
    text, objects = demo(f"{line} --format csv").stdout, demo.rows(line)
    assert text.startswith(REPORTS[line])
    header, *rows = csv.reader(text.splitlines(keepends=True))
    assert (header, len(rows)) == (list(objects[0]), len(objects))


@pytest.mark.parametrize(
    "line",
    [
        "player add Ann Ben --rating 1400 --games 5",
        "player edit Noor --rating 1400",
        "player rename Noor Nur",
        "player retire Noor --on 2026-01-01",
        "player adjust Noor --by -20",
        "player adjust Noor --points -3",
        "match edit 3 Noor Priya --score 3-2 --note redone",
        "rules set --k-until 10=40 --k-until 5=60 --regress 1/3",
        "rules set --gap-cap none --k-above none --from 2025-06-01",
        "rules edit 1 --k 20",
        "replay --preset nfl --apply",
        "league add blitz --preset chess --timezone Asia/Tokyo",
        "league set --active 90 --win-points 2",
        "season start Next",
        "season edit 'Autumn 2025' --on 2025-09-01",
        "season void 'Autumn 2025'",
        "undo",
        "verify --repair",
        "player link Noor",
        "player link --all",
    ],
)
def test_every_action_takes_a_dry_run_and_a_reason(demo, line):
    before, entries = Path("ladder.db").read_bytes(), len(demo.rows("audit"))
    assert "nothing was written" in demo(f"{line} --dry-run").stderr
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("ladder.db", before)]
    demo(f"{line} --reason because")
    assert [(row["actor"], row["reason"]) for row in demo.rows("audit")[entries:]] == [
        ("organiser", "because")
    ]


@pytest.mark.parametrize(
    ("line", "exit_code", "message"),
    [
        ("player add priya", 1, 'already a player "Priya"'),
        ("player add ''", 1, "cannot be empty"),
        ("player add X --rating inf", 1, "not inf"),
        ("calc nan 1500", 1, "not nan"),
        ("replay --k-until 30", 1, 'as in 30=40, or none alone, not "30"'),
        ("replay --regress 1/0", 1, "from 0 to 1"),
        ("standings --as-of 2026-02-30", 1, "not a date"),
        ("standings --top 0", 1, "--top must be from 1"),
        ("standings --league darts", 1, "league add"),
        ("standings --season 1999", 1, "This league has Autumn 2025 and Spring 2025"),
        ("match show 99999999999999999999", 1, "no match"),
        ("league add x --timezone ../etc", 1, "no time zone"),
        ("import nowhere.csv", 1, "No such file"),
        ("export standings -o nowhere/table.csv", 1, "No such file"),
        ("export standings -o table.pdf", 1, ".csv, .json, .xlsx, .ics or .trf"),
        ("init", 1, "already holds"),
        ("init --db new.db --k 0", 1, "--k must be above 0"),
        ("export standings --vs Noor", 2, "does not apply"),
        ("history --plot", 2, "goes with a player"),
        ("record Priya", 1, "two sides"),
        ("record", 2, "Missing"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(demo, line, exit_code, message):
    before = Path("ladder.db").read_bytes()
    result = demo(line, exit_code)
    assert message in result.stderr
    assert result.stdout == ""
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("ladder.db", before)]


def test_a_dry_run_of_init_leaves_no_file(run):
    run("init --dry-run")
    assert list(Path().iterdir()) == []


def test_the_demo_says_it_is_invented_and_the_commands_it_names_work(run):
    result = run("demo")
    assert "invented" in result.stdout
    lines = re.findall(r"^  ladder (?!serve)(.*)", result.stderr, re.MULTILINE)
    assert len(lines) == 6
    for line in lines:
        run(line)
    run("demo")
    assert len(run.rows("match list")) == 364


def test_the_demo_leaves_a_real_club_alone_even_an_empty_one(run):
    run("init")
    before = Path("ladder.db").read_bytes()
    assert "--db demo.db" in run("demo", 1).stderr
    assert Path("ladder.db").read_bytes() == before


def test_the_club_and_the_league_come_from_the_environment(run, monkeypatch):
    monkeypatch.setenv("LADDER_DB", "ours.db")
    run("init")
    run("league add chess --start 1000")
    monkeypatch.setenv("LADDER_LEAGUE", "chess")
    run("record A B --add")
    assert ladder.Club("ours.db", league="chess").standings()[0].rating == 1016


def test_verify_exits_1_and_names_the_row(demo):
    sql(ladder.Club(), "UPDATE history SET rating = 0 WHERE match_id = 5")
    assert "in match 5" in demo("verify", 1).stdout


def test_repair_gets_past_a_rating_that_is_no_number(demo):
    sql(ladder.Club(), "UPDATE standings SET rating = '1,516' WHERE player_id = 1")
    demo("verify", 1)
    assert "FAILED" not in demo("verify --repair").stdout


def test_verify_checks_the_files_integrity_and_foreign_keys(demo):
    sql(ladder.Club(), "UPDATE player_names SET player_id = 99 WHERE id = 1")
    assert "player_names refers to one that players lacks" in demo("verify", 1).stdout
    data = Path("ladder.db").read_bytes()
    at = data.index(b"ottilieOttilie")
    Path("ladder.db").write_bytes(data[:at] + b"x" + data[at + 1 :])
    assert "damaged" in demo("verify", 1).stdout


def test_export_takes_the_filters_of_its_report(demo):
    demo("export history --player Priya --vs Noor -o rivals.json")
    assert json.loads(Path("rivals.json").read_text()) == demo.rows("history Priya --vs Noor")
    assert (
        demo("export standings --by points --top 2").stdout
        == demo("standings --by points --top 2 --format csv").stdout
    )


def test_names_are_not_markup(run):
    run("init")
    run("record [/x] '[bold]:smile:' --add")
    table = run("standings").stdout
    assert "[/x]" in table
    assert "[bold]:smile:" in table


def test_an_escape_code_that_was_typed_is_not_sent_back(run):
    run("init")
    for line in (["player", "show", "\x1b[2J"], ["import", "\x1b[2J"], ["verify", "\x1b[2J"]):
        assert "\x1b" not in run(line, exit_code=None).output


def test_a_terminal_gets_colour_unless_no_color_is_set(demo):
    assert "\x1b[32m" in on_a_terminal("standings")
    assert "\x1b" not in on_a_terminal("standings", NO_COLOR="1")


@pytest.mark.parametrize(
    "line",
    [
        "standings",
        "history",
        "audit",
        "match list",
        "replay --k 9",
        "stats",
        "history Priya --plot",
    ],
)
def test_tables_fit_80_columns_whatever_the_names(demo, line):
    demo("player rename Noor 'Noor al-Huda bint Abdurrahman of the Third Floor'")
    assert max(map(len, on_a_terminal(*line.split(), NO_COLOR="1").splitlines())) <= 80


def test_a_long_table_is_cut_only_on_a_terminal(demo):
    shown = on_a_terminal("match", "list")
    assert (shown.count(" beat "), "  363  " in shown, "--all" in shown) == (50, True, True)
    assert on_a_terminal("match", "list", "--all").count(" beat ") == 363
    assert demo("match list").stdout.count(" beat ") == 363


def test_an_import_shows_progress_on_a_terminal(run):
    run("init")
    Path("results.csv").write_text("winner,loser\nA,B\n")
    assert "Rating" in on_a_terminal("import", "results.csv")


@pytest.mark.parametrize("line", ["standings", "export history"])
def test_a_closed_pipe_gives_no_traceback(demo, line):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*LADDER, *line.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""


def test_an_export_sent_to_a_file_by_the_shell_opens_in_excel_too(demo):
    with Path("table.csv").open("wb") as file:
        subprocess.run([*LADDER, "export", "standings"], stdout=file, check=True)
    assert Path("table.csv").read_text("utf-8").startswith("\ufeffrank,")


def test_each_command_is_listed_under_its_module():
    for names in MODULES.values():
        assert list(get_command(build_app(names.split()[0])).commands) == names.split()


def test_version_and_completion(run):
    assert run("--version").stdout == f"ladder {ladder.__version__}\n"
    asking = {
        "_LADDER_COMPLETE": "complete_bash",
        "COMP_WORDS": "ladder player re",
        "COMP_CWORD": "2",
    }
    offered = subprocess.run(LADDER, env=os.environ | asking, capture_output=True, text=True).stdout
    assert offered.split() == ["rename", "retire", "reinstate"]


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", "sqlalchemy"),
        ("calc 1 2", "sqlalchemy|numpy"),
        ("record Priya Noor", "alembic|numpy|flask|chardet|postgresql|pydantic"),
        ("match void 5", "pydantic"),
        ("standings --top 3", "pydantic"),
    ],
)
def test_a_command_imports_only_what_it_needs(demo, line, unwanted):
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", *LADDER[1:], *line.split()],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "ladder.cli" in imported
    assert not re.findall(unwanted, imported)


def test_a_club_without_competitions_or_channels_loads_no_code_for_them(run):
    run("init")
    line = [sys.executable, "-X", "importtime", *LADDER[1:], "record", "A", "B", "--add"]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "ladder.club.competitions.lookup" in imported
    for unwanted in (
        "ladder.club.notifications.news",
        "ladder.club.competitions.tournament.corrections",
        "ladder.club.competitions.ladder.tables",
        "ladder.formats.catalogue",
    ):
        assert find_spec(unwanted)
        assert unwanted not in imported


def test_a_deviation_is_shown_as_one_and_no_range_promises_a_coverage(run):
    run("init")
    run("record A B --add")
    assert " (a rough guide), provisional" in run("player show A").stdout
    run("replay --system glicko2 --apply")
    assert " (deviation 290), provisional" in run("player show A").stdout
    (row,) = run.rows("player show A")
    assert row["plus_minus"] == row["deviation"]
