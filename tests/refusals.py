"""Recognising a refusal by its code and its field, so that its wording is free to change."""

from contextlib import contextmanager

import pytest

from ladder import LadderError


@contextmanager
def refused(code, field=None, kind=LadderError, *, naming=(), saying=""):
    """Expect a refusal with this code, and with this field at fault if one is named.

    `naming` is a value that it must give, or a list of them: a player, a day, a line, or the option
    or command of a remedy. `saying` is some of its wording, for where nothing else shows the cause.
    """
    with pytest.raises(kind) as caught:
        yield caught
    assert caught.value.code == code, (caught.value.code, caught.value)
    assert field in (None, caught.value.field), (caught.value.field, caught.value)
    for part in [naming, saying] if isinstance(naming, str) else [*naming, saying]:
        assert part in str(caught.value), (part, caught.value)
