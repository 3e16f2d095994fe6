"""Recording several results as one action, as after a club night."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Unpack, cast

from ladder.club.competitions.assignment import AUTOMATIC, CompetitionChoice
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action, Receipt
from ladder.club.core.arguments import checked_fields
from ladder.club.core.dates import moment_for
from ladder.club.core.roster import player_by_any_name, split_sides
from ladder.club.core.session import Session
from ladder.club.matches.details import GivenResult, MatchDetails
from ladder.club.matches.drafts import draft_match
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.record import AcceptedResult, accept_result
from ladder.club.players.new_players import check_name_is_free
from ladder.errors import LadderError, NotFoundError, StorageError, about_field
from ladder.inputs import ActionOptions, Side, When, check_keywords
from ladder.messages import Message, Words, join_lines
from ladder.refusal_codes import Code
from ladder.text import clean_name, counted, listed, name_key, numbered, quoted

MOST_RESULTS = 200
"""More would hold the club's lock for long, and are an import's job."""


class RecordedMany(NamedTuple):
    """The match that each result became, in their order."""

    matches: list[int]
    receipt: Receipt


class BadResult(NamedTuple):
    """Why one of several results was refused."""

    number: int
    """1 for the first."""
    message: Message
    field: str | None
    unknown: list[str]
    """The names in it that are neither players nor newcomers."""
    code: Code = "refused"


class BadResultsError(LadderError):
    """Some of several results were refused, so none was recorded. `problems` has them all."""

    code = "bad_results"

    def __init__(self, problems: list[BadResult]) -> None:
        self.problems = problems
        lines = (Words("Result {}: {}", problem.number, problem.message) for problem in problems)
        super().__init__(join_lines("Nothing was recorded.", *lines), field="results")


def record_many(
    club: Session,
    results: Sequence[GivenResult],
    *,
    on: When | None = None,
    competition: str | None = None,
    friendly: bool = False,
    newcomers: Collection[str] = (),
    in_order: bool = False,
    **acting: Unpack[ActionOptions],
) -> RecordedMany:
    """Record all of these results or none, as one action."""
    with club.acting("record", acting) as action:
        _check_shared(action, results, on, competition, newcomers)
        where: MatchDetails = {"competition": competition, "friendly": friendly}
        CompetitionChoice.of(where)  # It refuses both together.
        accepted: list[AcceptedResult] = []
        problems: list[BadResult] = []
        for number, given in enumerate(results, 1):
            earlier = len(action.notices)
            try:
                result = checked_fields(given, GivenResult, "A result")
                accepted.append(_accept(action, result, on, where, newcomers, in_order))
                # The receipt is of several matches, so each notice must name its own.
                match, own = accepted[-1].stored.match.id, action.notices[earlier:]
                action.notices[earlier:] = [Words("Match {}: {}", match, notice) for notice in own]
            except StorageError:
                raise
            except LadderError as error:
                is_of_a_name = isinstance(error, NotFoundError) and error.field == "sides"
                unknown = _unknown_names(action, result["sides"], newcomers) if is_of_a_name else []
                problems.append(BadResult(number, error.message, error.field, unknown, error.code))
        if problems:
            raise BadResultsError(problems)
        if absent := [quoted(name) for name in newcomers if not player_by_any_name(action, name)]:
            raise LadderError(
                f"No result names {listed(absent, 'or')}.",
                "Check the spelling, or take them off the newcomers.",
                code="conflicting_options",
                field="newcomers",
            )
        matches = [entry.stored.match.id for entry in accepted]
        summary = f"Recorded {counted(len(accepted), 'result')}: {numbered('match', matches)}."
        receipt = action.finish(summary, after="\n".join(entry.summary for entry in accepted))
        return RecordedMany(matches, flag_rerated_history(action, receipt))


def _check_shared(
    action: Action,
    results: Sequence[GivenResult],
    on: When | None,
    competition: str | None,
    newcomers: Collection[str],
) -> None:
    """Refuse once what would otherwise be wrong with every result."""
    if not results:
        raise LadderError("There is no result to record.", code="missing", field="results")
    if len(results) > MOST_RESULTS:
        raise LadderError(
            f"At most {MOST_RESULTS} results go in at once. Import more as a file.",
            code="over_limit",
            field="results",
        )
    with about_field("on"):
        moment_for(action, on)
    if competition is not None:
        with about_field("competition"):
            find_competition(action, competition)
    with about_field("newcomers"):
        for name in newcomers:
            check_name_is_free(action, clean_name(name))


def _accept(
    action: Action,
    result: GivenResult,
    on: When | None,
    where: MatchDetails,
    newcomers: Collection[str],
    in_order: bool,
) -> AcceptedResult:
    check_keywords(result, GivenResult)
    if "sides" not in result:
        raise LadderError('It has no "sides".', code="missing", field="sides")
    own = {name: value for name, value in result.items() if name not in ("sides", "another")}
    details = cast(MatchDetails, own | {"on": result.get("on") or on})
    if CompetitionChoice.of(details) == AUTOMATIC:
        details |= where
    new = draft_match(action, result["sides"], details, add=newcomers, in_order=in_order)
    is_dated = details["on"] is not None
    return accept_result(action, new, is_dated=is_dated, another=result.get("another", False))


def _unknown_names(action: Action, sides: Sequence[Side], newcomers: Collection[str]) -> list[str]:
    expected = set(map(name_key, newcomers))
    names = (name for side in split_sides(action, sides)[0] for name in side)
    return [
        name
        for name in names
        if not player_by_any_name(action, name) and name_key(name) not in expected
    ]
