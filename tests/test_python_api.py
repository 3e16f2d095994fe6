"""The Python API explains itself."""

import inspect
import pydoc
import re
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pytest
from typing_extensions import is_typeddict

import ladder
from ladder import Club, NotAllowedError, RuleOptions
from ladder.club import public
from ladder.club.core.action import Move
from tests.observing import sql, statuses

MANUAL = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
PUBLIC = [name for name in dir(Club) if not name.startswith("_")]
METHODS = [name for name in PUBLIC if callable(getattr(Club, name))]
# The class's own docstring covers the first two, and the manual the rule options.
SHARED = {"reason", "dry_run", "request_key", "club", "self", *RuleOptions.__annotations__}


def test_dir_and_help_show_the_club_and_the_row_types():
    assert {"Club", "StandingRow", "LadderError"} <= set(dir(ladder))
    text = pydoc.render_doc(ladder, renderer=pydoc.plaintext)
    assert all(f"class {name}" in text for name in ("Club", "StandingRow"))


def test_every_public_name_is_in_the_manual():
    assert [name for name in PUBLIC if not re.search(rf"[`.]{name}[`(]", MANUAL)] == []


@pytest.mark.parametrize("name", METHODS)
def test_a_methods_docstring_names_its_options(name):
    method = getattr(Club, name)
    options = set()
    for parameter in inspect.signature(method).parameters.values():
        unpacked = next(iter(get_args(parameter.annotation)), None)
        options |= unpacked.__annotations__.keys() if is_typeddict(unpacked) else {parameter.name}
    # Methods that take the same options may leave them to the one that they name.
    said = method.__doc__ + Club.add_competition.__doc__ * ("`add_competition`" in method.__doc__)
    assert sorted(each for each in options - SHARED if f"`{each}`" not in said) == []


def own_types_in(hint, found):
    if get_origin(hint):
        for each in get_args(hint):
            own_types_in(each, found)
    elif isinstance(hint, type) and hint.__module__.startswith("ladder.") and hint not in found:
        found.add(hint)
        for each in get_type_hints(hint).values():
            own_types_in(each, found)
    return found


def test_every_returned_type_can_be_imported():
    returned = set()
    for name in METHODS:
        own_types_in(get_type_hints(getattr(Club, name))["return"], returned)
    assert len(returned) > 30
    missing = [each for each in returned if getattr(ladder, each.__name__, None) is not each]
    assert missing == []


def test_a_report_of_the_club_as_it_stands_writes_nothing(club, clock):
    token = club.issue_links("A").rows[0].token
    club.for_visitor(club.visitor(token)).report_result(["A", "B"], {})
    clock.advance(days=4)
    still = club.as_it_stands()
    club.record("C", "D", dry_run=True)
    assert (statuses(still), sql(club, "SELECT count(*) FROM history")) == (["waiting"], [(0,)])
    still.catch_up()
    assert statuses(still) == ["counted"]


@pytest.mark.parametrize("name", [None, "A"])
def test_an_action_is_only_for_the_organiser_unless_it_says_otherwise(club, name):
    club.record("A", "B")
    theirs = club.for_visitor(name and club.visitor(club.issue_links(name).rows[0].token))
    for attempt in (
        lambda: theirs.void_match(1),
        lambda: theirs.add_players("E"),
        lambda: theirs.backup("copy.db"),
        lambda: theirs.export("matches", "all.csv"),
        theirs.audit,
        theirs.verify,
    ):
        with pytest.raises(NotAllowedError):
            attempt()


def test_a_receipt_tells_of_moves_in_any_table_that_is_watched(club):
    def watch_founders(view):
        return lambda later: [Move("A", 0, 0, 2, 1, later.league.name, "founders")]

    watched = club._with(watchers=[*club._session.watchers, watch_founders])
    moves = watched.record("A", "B").receipt.moves
    assert [(move.table, move.player) for move in moves] == [
        ("rating", "A"),
        ("rating", "B"),
        ("founders", "A"),
    ]


def test_each_name_that_an_editor_offers_is_found_where_it_lives():
    assert ladder.__all__ == sorted(public.__all__)
    assert all(getattr(ladder, name) is getattr(public, name) for name in public.__all__)
