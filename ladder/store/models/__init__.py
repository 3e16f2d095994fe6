"""The tables. docs/storage.md says what each holds; the schema itself comes from migrations/.

They are plain tables and not mapped classes. No query here wants objects, and the ORM would add a
quarter to the time of every command.
"""

from ladder.store.models.access import Link, Site
from ladder.store.models.audit import Change, Entry
from ladder.store.models.base import (
    AdjustmentKind,
    ChangeKind,
    Gone,
    HeldFor,
    PlayersAre,
    Readers,
    Source,
    Sport,
    Status,
    WaitsFor,
    metadata,
)
from ladder.store.models.club import (
    Adjustment,
    Club,
    Counter,
    League,
    Membership,
    Player,
    PlayerName,
    Retirement,
    RuleChange,
    Season,
    Start,
)
from ladder.store.models.competitions import (
    Challenge,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Fixture,
)
from ladder.store.models.derived import Checkpoint, History, Standing
from ladder.store.models.matches import (
    UNCOUNTED,
    Claim,
    Dispute,
    EarlierVersion,
    Match,
    Participant,
    Sheet,
    SheetRow,
)
from ladder.store.models.notifications import Announced, Channel, Outgoing

__all__ = [
    "UNCOUNTED",
    "Adjustment",
    "AdjustmentKind",
    "Announced",
    "Challenge",
    "Change",
    "ChangeKind",
    "Channel",
    "Checkpoint",
    "Claim",
    "Club",
    "Competition",
    "CompetitionMatch",
    "CompetitionStep",
    "Counter",
    "Dispute",
    "EarlierVersion",
    "Entry",
    "Fixture",
    "Gone",
    "HeldFor",
    "History",
    "League",
    "Link",
    "Match",
    "Membership",
    "Outgoing",
    "Participant",
    "Player",
    "PlayerName",
    "PlayersAre",
    "Readers",
    "Retirement",
    "RuleChange",
    "Season",
    "Sheet",
    "SheetRow",
    "Site",
    "Source",
    "Sport",
    "Standing",
    "Start",
    "Status",
    "WaitsFor",
    "metadata",
]
