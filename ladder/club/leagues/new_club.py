"""Creating a club."""

from collections.abc import Callable

from sqlalchemy import insert, select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session, Target
from ladder.club.leagues.rules import rules_words
from ladder.club.leagues.settings import new_league, store_league
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Option, Words
from ladder.rating.rules import RuleOptions, Rules, apply_rule_options
from ladder.store import models
from ladder.store.database import Database
from ladder.store.schema import ClubExistsError, create_tables
from ladder.text import clean_name, clean_note

FIRST_LEAGUE = "main"


def create_club(
    club: Session,
    name: str | None,
    timezone: str | None,
    options: RuleOptions,
    acting: ActionOptions,
    sample: bool = False,
    lowest_wins: bool = False,
    populate: Callable[[Action], None] | None = None,
) -> Receipt:
    """Create a club where there is nothing yet. `populate` adds to it in the same transaction."""
    name = clean_name("Ladder" if name is None else name)
    rules = apply_rule_options(options, Rules())
    league = new_league(
        club.league_name or FIRST_LEAGUE, timezone or local_zone(), options, lowest_wins
    )
    reason, dry_run = clean_note(acting.get("reason"), "reason"), acting.get("dry_run", False)
    try:
        with create_tables(club.database) as connection:
            connection.execute(insert(models.Club), {"id": 1, "name": name, "is_sample": sample})
            action = Action(connection, league, club.clock(), "init", club.actor, reason, dry_run)
            store_league(action, rules)
            if populate:
                populate(action)
            summary = f"Created {name}, in the time zone {league.timezone}."
            receipt = action.finish(summary, after=rules_words(rules))
            if not dry_run:
                connection.commit()
    except ClubExistsError as error:
        advice = "It was left as it is. To start another club, name a new file with {}."
        if is_sample(club.database):
            advice = "It is the sample club. Delete it, or name a new file with {}."
        raise ClubExistsError(error.message, Words(advice, Option("db"))) from None
    return receipt


def init(
    db: Target,
    league: str | None,
    name: str | None,
    timezone: str | None,
    options: RuleOptions,
    acting: ActionOptions,
    lowest_wins: bool = False,
) -> Receipt:
    """Create a club as `ladder init` does, which may be as a dry run."""
    club = Session(Database(db), league)
    return create_club(club, name, timezone, options, acting, lowest_wins=lowest_wins)


def is_sample(database: Database) -> bool:
    """Return whether this is the sample club. Opening it as a `Club` would upgrade an older one."""
    try:
        with database.reading() as connection:
            return bool(connection.scalar(select(models.Club.is_sample)))
    except LadderError:
        return False


def local_zone() -> str:
    """Return this computer's time zone."""
    import tzlocal

    try:
        return tzlocal.get_localzone_name() or "UTC"
    except LookupError:
        raise LadderError(
            "Cannot tell this computer's time zone.",
            Words("Give one, as in {}.", Option("timezone", "Europe/London")),
            code="missing",
        ) from None
