"""The rating systems. Everything else reaches one through `system_for`."""

from ladder.rating.rules import Rules
from ladder.rating.systems.elo import Elo
from ladder.rating.systems.glicko2 import Glicko2
from ladder.rating.systems.interface import System


def system_for(rules: Rules) -> System:
    """Return the system that rates matches under these rules."""
    system = Glicko2 if rules.system == "glicko2" else Elo
    return system(rules.in_use())
