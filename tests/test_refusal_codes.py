"""Every refusal has a code, and the manual explains each."""

import ast
import re
from pathlib import Path
from typing import get_args

import ladder
from ladder.refusal_codes import Code

PACKAGE = Path(ladder.__file__).parent


def test_every_plain_refusal_is_given_a_code():
    calls = [
        (path.name, node)
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "LadderError"
    ]
    assert len(calls) > 100
    without = [
        (name, call.lineno)
        for name, call in calls
        if "code" not in (keyword.arg for keyword in call.keywords)
    ]
    assert without == []


def test_the_manual_lists_exactly_the_codes():
    manual = (Path(__file__).parents[1] / "docs/refusals.md").read_text("utf-8")
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", manual, re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)`", first_cells)) == sorted(get_args(Code))
