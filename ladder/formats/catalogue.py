"""Every format of competition, by its kind."""

from ladder.formats.boxes import Boxes
from ladder.formats.facts import Kind
from ladder.formats.interface import Format, TournamentFormat
from ladder.formats.knockout import Knockout
from ladder.formats.ladder import ChallengeLadder
from ladder.formats.open_table import OpenTable
from ladder.formats.round_robin import RoundRobin
from ladder.formats.social.format import Social
from ladder.formats.swiss.format import Swiss

TOURNAMENT_FORMATS: dict[Kind, type[TournamentFormat]] = {
    "boxes": Boxes,
    "round-robin": RoundRobin,
    "knockout": Knockout,
    "swiss": Swiss,
    "social": Social,
    "table": OpenTable,
}
FORMATS: dict[Kind, type[Format]] = {"challenge": ChallengeLadder, **TOURNAMENT_FORMATS}
