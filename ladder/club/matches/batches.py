"""Recording several results as one action, as after a club night."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Unpack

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
from ladder.club.matches.record import Taken, take_report
from ladder.club.matches.reports.reporters import NewReport, find_on_file, read_near
from ladder.club.matches.reports.second_reports import AlreadyEnteredError
from ladder.club.players.new_players import check_name_is_free
from ladder.errors import LadderError, NotFoundError, StorageError, WhichFixtureError, about_field
from ladder.inputs import ActionOptions, Side, When, check_keywords
from ladder.messages import Message, Words, join_lines
from ladder.rating.moments import day_of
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
    matches: tuple[int, ...] = ()
    """The matches on file that it may be, the likeliest first."""
    fixtures: Mapping[int, str] = {}
    """The fixtures that it could fill, in words by their numbers, if it must say which."""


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
        problems: list[BadResult] = []
        drafts: dict[int, NewReport] = {}
        notices: defaultdict[int, list[str]] = defaultdict(list)

        @contextmanager
        def about_result(number: int) -> Iterator[None]:
            earlier = len(action.notices)
            try:
                yield
            except StorageError:
                raise
            except LadderError as error:
                problems.append(_bad_result(action, number, results[number - 1], error, newcomers))
            notices[number] += action.notices[earlier:]
            del action.notices[earlier:]

        for number, given in enumerate(results, 1):
            with about_result(number):
                drafts[number] = _draft(action, given, on, where, newcomers, in_order, drafts)
        # They are compared all at once, so that each match goes to the result that fits it best.
        findings = find_on_file(action, club.visitor, list(drafts.values()))
        accepted: dict[int, Taken] = {}
        for (number, new), finding in zip(drafts.items(), findings, strict=True):
            with about_result(number):
                accepted[number] = take_report(action, club.visitor, _afresh(action, new), finding)
        if problems:
            raise BadResultsError(sorted(problems))
        if absent := [quoted(name) for name in newcomers if not player_by_any_name(action, name)]:
            raise LadderError(
                f"No result names {listed(absent, 'or')}.",
                "Check the spelling, or take them off the newcomers.",
                code="conflicting_options",
                field="newcomers",
            )
        matches = [taken.stored.match.id for taken in accepted.values()]
        for match, own in zip(matches, notices.values(), strict=True):
            action.notices += [Words("Match {}: {}", match, notice) for notice in own]
        summary = f"Recorded {counted(len(accepted), 'result')}: {numbered('match', matches)}."
        after = "\n".join(taken.summary for taken in accepted.values())
        receipt = action.finish(summary, after=after, answer=[matches])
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


def _draft(
    action: Action,
    given: GivenResult,
    on: When | None,
    where: MatchDetails,
    newcomers: Collection[str],
    in_order: bool,
    earlier: Mapping[int, NewReport],
) -> NewReport:
    result = checked_fields(given, GivenResult, "A result")
    check_keywords(result, GivenResult)
    if "sides" not in result:
        raise LadderError('It has no "sides".', code="missing", field="sides")
    sides, another, same_as = (result.pop(name, None) for name in ("sides", "another", "same_as"))
    if same_as and any(same_as == report.same_as for report in earlier.values()):
        raise LadderError(
            f"An earlier result is match {same_as} already.", code="repeated", field="same_as"
        )
    details: MatchDetails = result | {"on": result.get("on") or on}
    if CompetitionChoice.of(details) == AUTOMATIC:
        details |= where
    draft = draft_match(action, sides, details, add=newcomers, in_order=in_order)
    return NewReport(draft, read_near(action, draft.match), bool(another), same_as)


def _afresh(action: Action, new: NewReport) -> NewReport:
    """Put a report after the results above it, which were not on file when it was drafted."""
    draft = new.draft
    if not draft.timed:
        moment = moment_for(action, day_of(draft.match.moment)).moment
        draft = draft._replace(match=replace(draft.match, moment=moment))
    return new._replace(draft=draft, near=read_near(action, draft.match))


def _bad_result(
    action: Action, number: int, result: GivenResult, error: LadderError, newcomers: Collection[str]
) -> BadResult:
    is_of_a_name = isinstance(error, NotFoundError) and error.field == "sides"
    unknown = _unknown_names(action, result["sides"], newcomers) if is_of_a_name else []
    likes = error.found if isinstance(error, AlreadyEnteredError) else ()
    matches = tuple(like.state.match.match for like in likes)
    fixtures = error.fixtures if isinstance(error, WhichFixtureError) else {}
    return BadResult(number, error.message, error.field, unknown, error.code, matches, fixtures)


def _unknown_names(action: Action, sides: Sequence[Side], newcomers: Collection[str]) -> list[str]:
    expected = set(map(name_key, newcomers))
    names = (name for side in split_sides(action, sides)[0] for name in side)
    return [
        name
        for name in names
        if not player_by_any_name(action, name) and name_key(name) not in expected
    ]
