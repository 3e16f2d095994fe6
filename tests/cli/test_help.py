import re

import pytest

from ladder.cli.app import MODULES, SECTIONS
from tests.command_reference import commands


def test_every_command_is_under_one_heading(run):
    assert sorted(" ".join(SECTIONS.values()).split()) == sorted(" ".join(MODULES.values()).split())
    assert "\nSpreadsheets:\n  import " in run("--help").stdout


def test_no_help_is_cut_short_or_names_a_python_type(run):
    for line in ["", "player", *(path.removeprefix("ladder ") for path, _ in commands())]:
        _, _, said = run(f"{line} --help").stdout.partition("\n\n")
        assert not [
            each for each in ("...\n", "<str>", "<int>", "<list", "<float>") if each in said
        ]


def test_shared_options_follow_a_commands_own(run):
    headings = re.findall(r"^\w.*:$", run("replay --help").stdout, re.MULTILINE)
    assert headings == ["Options:", "Rating rules:", "Options that most commands take:"]


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("standings --top ten", """'--top': "ten" is not a whole number."""),
        ("standings --format xml", """'--format': "xml" is not table, markdown, csv or json."""),
        ("replay --k 1,5", """'--k': "1,5" is not a number. Write it as in 24 or 0.5."""),
        ("serve --port 99999", """'PORT'): "99999" is more than 65535."""),
        ("init --name Third floor", "(floor). Put quotes round anything that has a space in it."),
        ("serve --backups x --no-backups", "Error: Give --backups or --no-backups, and not both."),
    ],
)
def test_a_wrong_value_is_quoted_and_explained(run, line, ending):
    assert run(line, 2).stderr.endswith(f"{ending}\n")


@pytest.mark.parametrize("command", ["", "match edit"])
def test_help_is_also_a_word(run, command):
    assert run(f"help {command}").stdout == run(f"{command} --help").stdout


def test_a_list_of_names_with_commas_adds_nobody(run):
    run("init")
    assert '"Fred," ends in a comma' in run("player add Fred, Gus", 1).stderr
    assert run.rows("player list") == []


def test_last_months_boxes_lead_to_this_months(run):
    run("init")
    run("player add A B")
    run("competition add Boxes --kind boxes")
    run("competition next Boxes")
    assert "run `ladder competition next 'Boxes 2'`" in run("competition next Boxes", 1).stderr
    assert "Boxes is closed." in run("fixture list --in Boxes --open").stderr
    assert "shows which are open" in run("record A B --in Boxes", 1).stderr


def test_help_on_help_is_the_list_of_commands(run):
    assert run("help help").stdout == run("--help").stdout
