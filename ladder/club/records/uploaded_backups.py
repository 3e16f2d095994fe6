"""A backup that came through a browser: making it safe, and saying what it holds."""

import datetime as dt
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from ladder.club.competitions.lists import competitions
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.club.records.verification import ratings_are_right
from ladder.club.tables.standings import standings
from ladder.store.database import Database
from ladder.store.models import Club, Entry, Match
from ladder.store.untrusted import MalformedError, rebuild


class BackupContents(NamedTuple):
    """What a backup holds."""

    name: str
    leagues: list[str]
    players: list[str]
    matches: int
    competitions: int
    changed: dt.datetime
    """In UTC."""
    is_members_only: bool


def make_safe(file: Path, copy: Path, most_bytes: int) -> None:
    """Write a copy of an uploaded file that `restore` can trust, or refuse it."""
    try:
        rebuild(file, copy, most_bytes)
        club = Session(Database(copy))
        ratings_are_right(club)  # A restore mends wrong ones, if the facts can be rated at all.
        for league in contents_of(copy).leagues:
            for report in (standings, competitions):
                report(club.in_league(league))
    except Exception as error:  # Rows that ladder never wrote can fail in any way.
        if isinstance(error, MalformedError) or getattr(error, "code", None) == "over_limit":
            raise
        raise MalformedError("its contents are not a club's") from error


def contents_of(backup: Path) -> BackupContents:
    """Say what a copy from `make_safe` holds."""
    with Session(Database(backup)).reading() as view:
        name, readers = view.connection.execute(
            select(Club.name, Club.readers).filter_by(id=1)
        ).one()
        latest = select(Entry.at).order_by(Entry.id.desc()).limit(1)
        counted = select(func.count()).select_from(Match).filter_by(status="counted")
        return BackupContents(
            name=name,
            leagues=[league.name for league in view.leagues()],
            players=sorted(read_names(view).values()),
            matches=view.connection.execute(counted).scalar_one(),
            competitions=len(view.competitions()),
            changed=view.connection.execute(latest).scalar_one(),
            is_members_only=readers == "members",
        )
