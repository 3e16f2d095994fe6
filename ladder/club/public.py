"""The names that `from ladder import ...` offers, as editors and type checkers see them."""

from ladder.club.access.links import HolderRow, Issued, LinkRow
from ladder.club.api import Club
from ladder.club.competitions.ladders.awaiting import ChallengeState
from ladder.club.competitions.ladders.challenging import Challenged
from ladder.club.competitions.ladders.overview import Overview, Place, Prospects
from ladder.club.competitions.ladders.reports import ChallengeRow, PositionChangeRow, PositionRow
from ladder.club.competitions.ladders.targets import TargetRow
from ladder.club.competitions.listing import CompetitionName, CompetitionRow
from ladder.club.competitions.tournaments.calendars import CalendarFile
from ladder.club.competitions.tournaments.cycles import Continued
from ladder.club.competitions.tournaments.fixtures import FixtureRow
from ladder.club.competitions.tournaments.overview import (
    Bracket,
    Cell,
    GroupView,
    RoundView,
    Tie,
    TieSide,
    TournamentOverview,
)
from ladder.club.competitions.tournaments.tables import TableRow
from ladder.club.core.action import Move, Receipt
from ladder.club.core.entries import AuditRow
from ladder.club.core.session import Visitor
from ladder.club.core.view import League
from ladder.club.forecasts.competitions import CompetitionChanceRow, CompetitionChances
from ladder.club.forecasts.odds import OddsRow
from ladder.club.forecasts.predicting import Prediction, SeedRow, SplitRow, SuggestionRow
from ladder.club.forecasts.simulating import ChanceRow, Simulation
from ladder.club.forecasts.stakes import Scorelines, StakeRow, Stakes
from ladder.club.forecasts.tuning import TuneRow, Tuning
from ladder.club.imports.importing import Imported
from ladder.club.imports.names import BadRowsError
from ladder.club.imports.request import Difference, SheetChangedError
from ladder.club.leagues.rules import RulesRow
from ladder.club.leagues.seasons import SeasonRow
from ladder.club.leagues.settings import About, Size
from ladder.club.matches.batches import BadResult, BadResultsError, GivenResult, RecordedMany
from ladder.club.matches.claims import DisputeRow
from ladder.club.matches.confirmation import OpenResult
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.explanation import MatchDetail, ParticipantRow
from ladder.club.matches.history import HistoryRow
from ladder.club.matches.listing import MatchRow
from ladder.club.matches.recording import Recorded
from ladder.club.matches.reporting import AlreadyEnteredError, LikeMatch, Reported
from ladder.club.notifications.channels import ChannelRow
from ladder.club.notifications.sending import DeliveryRow
from ladder.club.players.searching import DuplicateName, FoundPlayer
from ladder.club.records.verifying import Check
from ladder.club.tables.coverage import Coverage
from ladder.club.tables.grading import GradingRow
from ladder.club.tables.points import PointsRow
from ladder.club.tables.profiles import PlayerRow, Profile, ProfileRow, RivalRow
from ladder.club.tables.replaying import Replay, ReplayRow
from ladder.club.tables.standings import StandingRow
from ladder.club.tables.stats import StatRow
from ladder.errors import LadderError, NotAllowedError, NotFoundError, StaleError, StorageError
from ladder.files.rows import Problem
from ladder.messages import Message
from ladder.rating.rules import RuleOptions, Rules
from ladder.scores.sports.rallies import Handicap
from ladder.store.database import Database

__all__ = [
    "About",
    "AlreadyEnteredError",
    "AuditRow",
    "BadResult",
    "BadResultsError",
    "BadRowsError",
    "Bracket",
    "CalendarFile",
    "Cell",
    "ChallengeRow",
    "ChallengeState",
    "Challenged",
    "ChanceRow",
    "ChannelRow",
    "Check",
    "Club",
    "CompetitionChanceRow",
    "CompetitionChances",
    "CompetitionName",
    "CompetitionRow",
    "Continued",
    "Coverage",
    "Database",
    "DeliveryRow",
    "Difference",
    "DisputeRow",
    "DuplicateName",
    "FixtureRow",
    "FoundPlayer",
    "GivenResult",
    "GradingRow",
    "GroupView",
    "Handicap",
    "HistoryRow",
    "HolderRow",
    "Imported",
    "Issued",
    "LadderError",
    "League",
    "LikeMatch",
    "LinkRow",
    "MatchDetail",
    "MatchDetails",
    "MatchRow",
    "Message",
    "Move",
    "NotAllowedError",
    "NotFoundError",
    "OddsRow",
    "OpenResult",
    "Overview",
    "ParticipantRow",
    "Place",
    "PlayerRow",
    "PointsRow",
    "PositionChangeRow",
    "PositionRow",
    "Prediction",
    "Problem",
    "Profile",
    "ProfileRow",
    "Prospects",
    "Receipt",
    "Recorded",
    "RecordedMany",
    "Replay",
    "ReplayRow",
    "Reported",
    "RivalRow",
    "RoundView",
    "RuleOptions",
    "Rules",
    "RulesRow",
    "Scorelines",
    "SeasonRow",
    "SeedRow",
    "SheetChangedError",
    "Simulation",
    "Size",
    "SplitRow",
    "StakeRow",
    "Stakes",
    "StaleError",
    "StandingRow",
    "StatRow",
    "StorageError",
    "SuggestionRow",
    "TableRow",
    "TargetRow",
    "Tie",
    "TieSide",
    "TournamentOverview",
    "TuneRow",
    "Tuning",
    "Visitor",
]
