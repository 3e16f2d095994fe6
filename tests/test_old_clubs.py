"""The benchmark's list of work for an old club is whole, and all of it can be done."""

import re

from ladder import Club
from ladder.web.app import create_app
from tests.benchmarks.corner_work import COMMANDS, NOT_TIMED, PATHS, command_words, lines
from tests.benchmarks.old_clubs import bring_up_to_today, write_old_club
from tests.command_reference import commands
from tests.effort import long_only


@long_only
def test_every_page_route_and_command_works_in_an_old_club(tmp_path, inbox, run):
    write_old_club(tmp_path / "old.db", members=40, months=1)
    subjects = bring_up_to_today(tmp_path / "old.db", inbox)
    app, token, asked = create_app(Club(subjects["db"])), subjects["token"], set(NOT_TIMED)
    headers = {"Authorization": f"Bearer {token}", "Cookie": f"ladder-old={token}"}
    for path in (line.format(**subjects) for line in lines(PATHS)):
        with app.test_client(use_cookies=False).get(path, headers=headers) as answer:
            assert answer.status_code == 200, path
        rule, _ = app.url_map.bind("").match(path.partition("?")[0], return_rule=True)
        asked.add(rule.rule)
    assert {rule.rule for rule in app.url_map.iter_rules() if "GET" in rule.methods} <= asked

    for line in lines(COMMANDS):
        run(command_words(line, subjects))
    for name in {path.removeprefix("ladder ") for path, _ in commands()} - NOT_TIMED:
        assert re.search(rf"^(\* )?{name}\b", COMMANDS, re.MULTILINE), name
