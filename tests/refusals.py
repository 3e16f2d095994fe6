"""Recognising a refusal by its code and its field, so that its wording is free to change."""

from contextlib import contextmanager

import pytest

from ladder import LadderError


@contextmanager
def refused(code, field=None, kind=LadderError):
    """Expect a refusal with this code, and with this field at fault if one is named."""
    with pytest.raises(kind) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert field in (None, caught.value.field), caught.value.field
