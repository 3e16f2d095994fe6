"""The manual's examples run, in order, in one folder for each page."""

import doctest
import re
import shlex
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import urlopen

import pytest

from ladder import Club
from tests import command_reference
from tests.web.serving import served

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TODAY = datetime(2026, 12, 2, 12, tzinfo=UTC)
"""The day of the examples that name none."""


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def links(page):
    """Return the file and the anchor of each link or picture that stays within the project."""
    text = page.read_text("utf-8")
    found = re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([^)"]*)[)"]', text)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=name_of)
def test_commands_work_and_print_what_is_shown(run, page, monkeypatch):
    monkeypatch.setattr("ladder.club.api.real_clock", lambda: TODAY)
    monkeypatch.setenv("no_proxy", "*")
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        if line.startswith("cat "):
            Path(line.removeprefix("cat ")).write_text(shown, "utf-8")
        elif line.startswith("ladder serve"):
            options = [*shlex.split(line)[2:], "--host", "127.0.0.1"]
            with served(*options) as address, urlopen(address) as answer:
                assert Club().about().name in answer.read().decode()
        else:
            printed = run(line.removeprefix("ladder "), int(shown.startswith("Error:"))).output
            assert not shown or doctest.OutputChecker().check_output(
                shown, printed, doctest.ELLIPSIS
            ), f"$ {line}\n{printed}"


def test_the_python_example(capsys):
    exec("\n".join(blocks(ROOT / "docs/python.md", "python")), {})
    assert capsys.readouterr().out.startswith("1 Alice 1512\n")


def test_the_chat_bot_example(monkeypatch, capsys):
    (example,) = blocks(ROOT / "docs/api.md", "python")
    monkeypatch.setenv("LADDER_TOKEN", Club.demo().issue_links("Priya").rows[0].token)
    monkeypatch.setenv("no_proxy", "*")
    with served() as address:
        monkeypatch.setenv("LADDER_URL", address)
        exec(example, {})
    assert capsys.readouterr().out.startswith("1 Tomasz 1672\n")


def test_the_command_reference_is_current_and_leaves_nothing_unexplained():
    for path, command in command_reference.commands():
        assert command.help, path
        assert all(each.help for each in command.params), path
    assert command_reference.PAGE.read_text("utf-8") == command_reference.page()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    assert set(PAGES) - {target for target, _ in links(index)} == {ROOT / "README.md", index}


def test_every_picture_is_shown_and_small():
    shown = {target for page in PAGES for target, _ in links(page) if target.suffix == ".png"}
    assert shown == set(ROOT.glob("docs/**/*.png"))
    assert [path.name for path in shown if path.stat().st_size > 100_000] == []


def test_the_map_of_the_code_names_only_files_that_exist():
    paths = re.findall(r"`([\w/]+\.(?:py|html))`", (ROOT / "docs/code.md").read_text("utf-8"))
    missing = [
        path for path in paths if not ((ROOT / path).exists() or (ROOT / "ladder" / path).exists())
    ]
    assert paths
    assert missing == []
