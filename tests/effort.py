"""How hard the tests try. `.ci/run` sets LADDER_TEST_LONG, and the README's command does not."""

import os

import pytest

IS_LONG = bool(os.environ.get("LADDER_TEST_LONG"))
long_only = pytest.mark.skipif(not IS_LONG, reason="LADDER_TEST_LONG is not set")


def tries(quick, long):
    """Return how many random examples to try."""
    return long if IS_LONG else quick


def seeds(quick, long):
    """Return the seeds of a random test. LADDER_TEST_SEEDS asks for any number of them."""
    return range(int(os.environ.get("LADDER_TEST_SEEDS", tries(quick, long))))
