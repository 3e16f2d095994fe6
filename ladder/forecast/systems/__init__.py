"""What tuning needs of each rating system: its update in NumPy, and the rules worth trying."""

from collections.abc import Mapping

from ladder.forecast.systems.elo import BatchElo
from ladder.forecast.systems.glicko2 import BatchGlicko2
from ladder.forecast.systems.interface import BatchSystem
from ladder.rating.rules import SystemName

BATCH_SYSTEMS: Mapping[SystemName, type[BatchSystem]] = {"elo": BatchElo, "glicko2": BatchGlicko2}
