"""Importing on first use. A command needs few of the club's modules, and start-up is most of it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Module:
    """Stands for a module under `ladder.club`, which is imported when it is first looked into."""

    def __init__(self, path: str) -> None:
        self._path = f"ladder.club.{path}"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(import_module(self._path), name)


class _Attribute:
    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, instance: object, owner: type) -> Any:
        setattr(self._owner, self._name, made := self._make())
        return made.__get__(instance, owner)


def later(make: Callable[[], Value]) -> Value:
    """Stand for a method of a class, which is made when it is first asked for."""
    return cast(Value, _Attribute(make))
