import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.effort import long_only
from tests.files.saving import read
from tests.refusals import refused


@pytest.mark.skipif(sys.platform != "linux", reason="The caps need Linux's limits on a process.")
@long_only
def test_every_mutated_input_gives_a_result_or_a_refusal_within_the_caps():
    command = [sys.executable, "-m", "tests.files.fuzzing", "300"]
    root = Path(__file__).parents[3]
    run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert (run.stdout, run.returncode) == ("0 faults\n", 0)


def test_a_small_json_file_cannot_make_a_huge_table():
    row = {f"key{n}": "x" for n in range(900)} | {"players": [{"a": 1, "b": 2}] * 5000}
    with refused("over_limit"):
        read(json.dumps([row]))


@pytest.mark.parametrize("text", ["[" * 5000 + "]" * 5000, '{"a":' * 2000 + "1" + "}" * 2000])
def test_json_that_is_nested_too_deeply_is_refused(text):
    with refused("unreadable_file"):
        read(text)
