"""An Elo ladder in which any result can be corrected.

Start with `help(ladder.Club)`. The other names are what its methods return and raise, and
docs/python.md shows how to use them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ladder.exports import EXPORTS

__version__ = "0.3.0"

if TYPE_CHECKING:
    from ladder.club.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # SQLAlchemy takes longer to import than `ladder --help` and `ladder calc` take in all.
        if name in EXPORTS:
            return getattr(import_module(EXPORTS[name]), name)
        if name == "__all__":
            return sorted(EXPORTS)
        raise AttributeError(f"module 'ladder' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
