"""The names that `from ladder import ...` offers, as editors and type checkers see them."""

from ladder.chat_services import ChatAccount
from ladder.club.access.chat_accounts import ChatCode
from ladder.club.access.devices import DeviceRow
from ladder.club.access.links import HolderRow, Issued, LinkRow
from ladder.club.api import Club
from ladder.club.competitions.draft_overview import Draft, DraftRow
from ladder.club.competitions.ladder.challenges import Challenged
from ladder.club.competitions.ladder.overview import ChallengeState, Overview, Place, Prospects
from ladder.club.competitions.ladder.tables import ChallengeRow, PositionChangeRow, PositionRow
from ladder.club.competitions.ladder.targets import TargetRow
from ladder.club.competitions.lists import CompetitionName
from ladder.club.competitions.members.proposals import ProposalRow
from ladder.club.competitions.summaries import CompetitionRow
from ladder.club.competitions.swiss.boards import BoardRow, Pairings, SeatRow
from ladder.club.competitions.swiss.reports import ReportFile
from ladder.club.competitions.swiss.wall_chart import WallChartRow
from ladder.club.competitions.tournament.calendars import CalendarFile
from ladder.club.competitions.tournament.cycles import Continued
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import (
    Bracket,
    Cell,
    GroupView,
    RoundView,
    Tie,
    TieSide,
    TournamentOverview,
)
from ladder.club.competitions.tournament.tables import PointsAdjustment, TableRow
from ladder.club.core.action import Move, Receipt
from ladder.club.core.audit_entries import AuditRow
from ladder.club.core.session import Visitor
from ladder.club.core.view import League
from ladder.club.forecasts.competition_simulation import CompetitionChanceRow, CompetitionChances
from ladder.club.forecasts.predictions import Prediction, SeedRow, SplitRow, SuggestionRow
from ladder.club.forecasts.season_simulation import ChanceRow, Simulation
from ladder.club.forecasts.stakes import OddsRow, Scorelines, StakeRow, Stakes
from ladder.club.forecasts.tuning import TuneRow, Tuning
from ladder.club.imports.names import BadRowsError
from ladder.club.imports.request import Difference, Imported, SheetChangedError
from ladder.club.labels.lists import LabelRecord, LabelRow
from ladder.club.leagues.rules import RulesRow
from ladder.club.leagues.seasons import SeasonRow
from ladder.club.leagues.settings import About, Size
from ladder.club.matches.batches import BadResult, BadResultsError, RecordedMany
from ladder.club.matches.claims import DisputeRow
from ladder.club.matches.details import GivenResult, MatchDetails
from ladder.club.matches.explanation import MatchDetail, ParticipantRow
from ladder.club.matches.history import HistoryRow
from ladder.club.matches.queries import MatchRow
from ladder.club.matches.record import Recorded
from ladder.club.matches.reports.entries import Reported
from ladder.club.matches.reports.second_reports import AlreadyEnteredError, LikeMatch
from ladder.club.matches.result_state import OpenResult
from ladder.club.members.arranging import Arrangement
from ladder.club.members.availability import EntryRow
from ladder.club.members.newcomers import Invited, NewcomerRow, Poster
from ladder.club.members.sharing import ContactRow, Member
from ladder.club.notifications.bots import BotLogin, BotRow
from ladder.club.notifications.channels import ChannelRow
from ladder.club.notifications.delivery import DeliveryRow
from ladder.club.notifications.mail import FailedMailRow
from ladder.club.players.search import DuplicateName, FoundPlayer
from ladder.club.records.verification import Check
from ladder.club.squads.averages import AverageRow
from ladder.club.squads.cards import CardLine, CardView, RubberRow
from ladder.club.squads.lists import Squad, SquadMemberRow, SquadRow
from ladder.club.squads.typed_rubbers import GivenRubber
from ladder.club.tables.grading import GradingRow
from ladder.club.tables.points import PointsRow
from ladder.club.tables.profiles import PlayerRow, Profile, ProfileRow, RivalRow
from ladder.club.tables.replays import Replay, ReplayRow
from ladder.club.tables.standings import Coverage, StandingRow
from ladder.club.tables.stats import StatRow
from ladder.errors import (
    LadderError,
    NotAllowedError,
    NotFoundError,
    StaleError,
    StorageError,
    WhichFixtureError,
)
from ladder.files.official_details import OfficialDetails
from ladder.files.rows import Problem
from ladder.messages import Message
from ladder.rating.rules import RuleOptions, Rules
from ladder.scores.sports.rallies import Handicap
from ladder.store.database import Database

__all__ = [
    "About",
    "AlreadyEnteredError",
    "Arrangement",
    "AuditRow",
    "AverageRow",
    "BadResult",
    "BadResultsError",
    "BadRowsError",
    "BoardRow",
    "BotLogin",
    "BotRow",
    "Bracket",
    "CalendarFile",
    "CardLine",
    "CardView",
    "Cell",
    "ChallengeRow",
    "ChallengeState",
    "Challenged",
    "ChanceRow",
    "ChannelRow",
    "ChatAccount",
    "ChatCode",
    "Check",
    "Club",
    "CompetitionChanceRow",
    "CompetitionChances",
    "CompetitionName",
    "CompetitionRow",
    "ContactRow",
    "Continued",
    "Coverage",
    "Database",
    "DeliveryRow",
    "DeviceRow",
    "Difference",
    "DisputeRow",
    "Draft",
    "DraftRow",
    "DuplicateName",
    "EntryRow",
    "FailedMailRow",
    "FixtureRow",
    "FoundPlayer",
    "GivenResult",
    "GivenRubber",
    "GradingRow",
    "GroupView",
    "Handicap",
    "HistoryRow",
    "HolderRow",
    "Imported",
    "Invited",
    "Issued",
    "LabelRecord",
    "LabelRow",
    "LadderError",
    "League",
    "LikeMatch",
    "LinkRow",
    "MatchDetail",
    "MatchDetails",
    "MatchRow",
    "Member",
    "Message",
    "Move",
    "NewcomerRow",
    "NotAllowedError",
    "NotFoundError",
    "OddsRow",
    "OfficialDetails",
    "OpenResult",
    "Overview",
    "Pairings",
    "ParticipantRow",
    "Place",
    "PlayerRow",
    "PointsAdjustment",
    "PointsRow",
    "PositionChangeRow",
    "PositionRow",
    "Poster",
    "Prediction",
    "Problem",
    "Profile",
    "ProfileRow",
    "ProposalRow",
    "Prospects",
    "Receipt",
    "Recorded",
    "RecordedMany",
    "Replay",
    "ReplayRow",
    "ReportFile",
    "Reported",
    "RivalRow",
    "RoundView",
    "RubberRow",
    "RuleOptions",
    "Rules",
    "RulesRow",
    "Scorelines",
    "SeasonRow",
    "SeatRow",
    "SeedRow",
    "SheetChangedError",
    "Simulation",
    "Size",
    "SplitRow",
    "Squad",
    "SquadMemberRow",
    "SquadRow",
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
    "WallChartRow",
    "WhichFixtureError",
]
