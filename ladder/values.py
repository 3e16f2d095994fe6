"""The values of NumPy and pandas as Python's own. Only such a value imports its library."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from importlib import import_module
from numbers import Integral, Real
from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    import numpy as np

_BUILT_IN = {str, int, float, bool, type(None)}


def plain(value: object) -> object:
    """Return Python's own form of a value. Every mark of a missing one becomes `nan`."""
    if type(value) in _BUILT_IN:
        return value
    # Looking in `sys.modules` instead could find a library that another thread has half imported.
    library = type(value).__module__.partition(".")[0]
    if library == "pandas":
        pandas = import_module("pandas")
        if value is pandas.NA or value is pandas.NaT:
            return float("nan")
        if isinstance(value, pandas.Timestamp):
            return _day_if_midnight(value.to_pydatetime(warn=False))
    if library == "numpy":
        numpy = import_module("numpy")
        if value is numpy.ma.masked:
            return float("nan")
        if isinstance(value, numpy.generic):
            return _from_numpy(value)
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real | Decimal) else value


def _from_numpy(value: "np.generic") -> object:
    kind = value.dtype.kind
    if kind == "f":
        return float(str(value))  # A float32's 0.1 would otherwise be 0.10000000149.
    if kind not in "mM":
        return value.item()
    converted = value.astype(f"{kind}8[us]").item()
    if isinstance(converted, datetime):
        return _day_if_midnight(converted)
    # A year that Python cannot hold comes back as a number.
    return float("nan") if converted is None else converted if kind == "m" else str(value)


def _day_if_midnight(stamp: datetime) -> object:
    # These libraries have no type for a day. With a zone, midnight is an instant like any other.
    return stamp.date() if stamp.tzinfo is None and stamp.time() == time.min else stamp


def is_nan(value: object) -> bool:
    """Whether a plain value is the mark of a missing one."""
    return isinstance(value, float) and value != value


def is_several(value: object) -> TypeGuard[Iterable[object]]:
    """Whether a value is a list, an array, a column or the like, and not text or a mapping."""
    is_one = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one


def as_text(value: object) -> str:
    """Write a value as a cell would hold it: 2.0 as "2", and a missing one as nothing."""
    value = plain(value)
    if value is None or is_nan(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, timedelta):
        seconds, thousandths = divmod(round(value.total_seconds() * 1000), 1000)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{clock}.{thousandths:03}" if thousandths else clock
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return str.__str__(value) if isinstance(value, str) else str(value)


def score_as_text(score: object) -> str:
    """Write (2, 1) as "2-1", and [(11, 9), (9, 11)] as "11-9 9-11"."""
    if not is_several(score):
        return as_text(score)
    parts = [score_as_text(part) for part in score]
    if not any(parts):
        return ""
    if any(re.search("[0-9]-[0-9]", part) for part in parts):
        return " ".join(filter(None, parts))
    # Three decimals could be read as thousands, and a dash beside a sign or a time as anything.
    parts = [part + "0" * bool(re.fullmatch(r"-?[0-9]+\.[0-9]{3}", part)) for part in parts]
    are_plain = all(re.fullmatch("[0-9.]+", part) for part in parts)
    return ("-" if are_plain else " to ").join(part or "?" for part in parts)
