"""Drafts: what was typed about a match, checked and turned into a match that is not stored yet."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ladder.club.competitions.assignment import Assigner, Assignment, CompetitionChoice
from ladder.club.competitions.assignment_changes import settled_words
from ladder.club.core.action import Action
from ladder.club.core.dates import moment_for
from ladder.club.core.labels import label_for, lowest_wins_for, new_label_notices
from ladder.club.core.phrases import edit_command
from ladder.club.core.roster import (
    check_sides,
    home_side,
    named_player,
    player_by_any_name,
    read_names,
    read_retirements,
    retired_words,
    split_sides,
)
from ladder.club.core.view import View
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.fixture_totals import with_other_number
from ladder.club.matches.impossible_scores import notice_impossible_score
from ladder.club.matches.queries import StoredMatch
from ladder.errors import LadderError, NotFoundError, about_field
from ladder.files.sides import BYE, PLACEHOLDER_NAMES
from ladder.inputs import Side, check_keywords
from ladder.messages import Command, Option, Words
from ladder.rating import events, limits
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.rating.results import WIN, Result
from ladder.scores.decisions import chess_result, decide, with_winner_first
from ladder.scores.parser import parse_score
from ladder.text import clean_name, clean_note, name_key, number, quoted
from ladder.values import score_as_text

# A score or a word that was typed among the names by mistake. `player add` still accepts it.
_STRAY = re.compile(r"[0-9½]+[-–:][0-9½]+|[+=]|vs\.?|beats?|drew|w/o", re.IGNORECASE)
TEAM_MARK = re.compile("[&/]| and ")


def draft_match(
    action: Action,
    sides: Iterable[Side],
    details: MatchDetails,
    *,
    add: bool | Collection[str] = False,
    in_order: bool = False,
    told_by: int | None = None,
) -> StoredMatch:
    """Check what was given, and return it as a match without a number.

    With `in_order`, a score may not overrule the order of the sides. One that is `told_by` a
    player of the match may be in either order.
    """
    check_keywords(details, MatchDetails)
    players, places, names = resolve_sides(action, sides, add)
    named = (1,) * len(places) if details.get("draw") else places
    with about_field("label"):
        label = label_for(action, details.get("label"))
    action.notices += new_label_notices(action, label)
    typed = score_as_text(details.get("score"))
    score = with_other_number(action, players, typed, fixture=details.get("fixture"))
    is_told_by_winner = told_by in players[0] if told_by and named == WIN.places else None
    result = read_result(action, named, score, lowest_wins_for(action, label), is_told_by_winner)
    result = with_weight(result, details.get("weight"))
    if in_order:
        check_in_order(named, result)
    with about_field("on"):
        moment, timed = moment_for(action, details.get("on"))
    with about_field("note"):
        note = clean_note(details.get("note"))
    match = events.Match(moment, 0, 0, players, result, label)
    if has_venue := names_venue(details):
        match = at_venue(action, match, details)
    check_active(action, players_in(players), moment)
    league, choice = action.league, CompetitionChoice.of(details)
    draft = StoredMatch(
        match, timed, "counted", note, league.id, names, league.terms, choice, has_venue
    )
    notice_impossible_score(action, draft)
    return draft._replace(is_day_assumed=details.get("on") is None)


def names_venue(details: MatchDetails) -> bool:
    """Whether a report says who was at home, or that nobody was."""
    return details.get("home") is not None or bool(details.get("neutral"))


def with_home_side(
    action: Action, draft: StoredMatch, assigner: Assigner, assignment: Assignment | None
) -> events.Match:
    """Return a draft's match, with its fixture's home side if the draft names none."""
    if draft.has_venue:
        return draft.match
    match = assigner.with_fixture_home(draft.match, assignment)
    if match.result.home is not None:
        return match
    try:
        return at_venue(action, match, {})
    except LadderError as error:
        is_unassigned = not (assignment or draft.choice.friendly)
        if not (settled := is_unassigned and next(assigner.settled(match), None)):
            raise
        # Whoever expected a fixture to give the home side needs to hear why it does not.
        why = f"This would be a friendly, as {settled_words(*settled)}."
        remedies, (_, state) = list(error.message.remedies), settled
        if state.played:
            edit = edit_command(state.played.match, match, draft.names)
            remedies.append(Words("To correct match {} instead, run {}.", state.played.match, edit))
        raise LadderError(
            f"{why} {error.message.problem}", *remedies, code=error.code, field=error.field
        ) from None


def check_in_order(named: tuple[int, ...], result: Result) -> None:
    """Refuse a score that overrules the order in which the sides were named."""
    if result.places == named:
        return
    is_level = len(set(result.places)) == 1
    advice = "If it was a draw, enter it as one." if is_level else "Write the winner's score first."
    if result.lowest_won:
        advice = f"The lowest score wins. {advice}"
    raise LadderError(f"The score does not fit the result. {advice}", code="contradictory_result")


class LineUp(NamedTuple):
    """The players on each side, the places in which the sides were listed, and the names."""

    sides: events.Sides
    places: tuple[int, ...]
    names: dict[int, str]


@about_field("sides")
def resolve_sides(action: Action, sides: Iterable[Side], add: bool | Collection[str]) -> LineUp:
    """Find the players of typed sides.

    `add` is whether unknown players are added, or the names of those who are.
    """
    names, places = split_sides(action, sides)
    holders = {name: player_by_any_name(action, name) for side in names for name in side}
    unknown = [name for name, player in holders.items() if not player]
    for name in unknown:
        _check_is_a_name(name.strip())
    for name in unknown:
        _check_is_no_team(action, name, names)
    if unknown and not add:
        _check_is_not_split(action, names, unknown)
    check_sides(names)
    option = Option("add" if isinstance(add, bool) else "newcomers")
    if not isinstance(add, bool):
        unknown = [name for name in unknown if name_key(name) in map(name_key, add)]
    if add and unknown:
        from ladder.club.players.new_players import add_new_players, new_players_words

        action.notices.append(f"Added {new_players_words([clean_name(name) for name in unknown])}.")
        add_new_players(action, unknown)
    way_out = Words("To add a new {}, pass {}.", action.league.terms.player, option)
    players = {}
    for name, known in holders.items():
        is_present_name = known and name_key(known.name) == name_key(name)
        players[name] = known if known and is_present_name else named_player(action, name, way_out)
    ids = tuple(tuple(players[name].id for name in side) for side in names)
    return LineUp(ids, places, dict(players.values()))


def _check_is_a_name(name: str) -> None:
    if name.casefold() == BYE:
        raise LadderError("A bye is no match, so there is nothing to record.", code="bad_sides")
    if _STRAY.fullmatch(name) or (name and name.casefold() in PLACEHOLDER_NAMES):
        raise LadderError(
            f"{quoted(name)} stands where a name should.",
            "Give only the sides, with a team as A+B.",
            Words("A score goes in {}, in quotes if it has spaces.", Option("score")),
            code="bad_sides",
        )


def _check_is_no_team(view: View, name: str, sides: list[list[str]]) -> None:
    """Refuse a new name with "&" in it, if that joins known players or every side has one."""
    parts = [part.strip() for part in TEAM_MARK.split(name)]
    is_usual = all(len(side) == 1 and TEAM_MARK.search(side[0]) for side in sides)
    is_joined = len(parts) > 1 and all(parts)
    if is_joined and (is_usual or all(player_by_any_name(view, part) for part in parts)):
        raise LadderError(
            f"{quoted(name)} looks like a team. Join its players with +, as in "
            f"{quoted('+'.join(parts))}.",
            Words("For one player of that name, run {} first.", Command("player add")),
            code="bad_sides",
        )


def _check_is_not_split(view: View, sides: list[list[str]], unknown: list[str]) -> None:
    """Refuse a name that a terminal has split at its space, because it was not in quotes."""
    for (*_, first), (second, *_) in pairwise(filter(None, sides)):
        whole = f"{first} {second}"
        player = player_by_any_name(view, whole) if first in unknown or second in unknown else None
        if player and name_key(player.name) == name_key(whole):
            raise NotFoundError(
                f"{quoted(first)} and {quoted(second)} were given as two sides. For "
                f"{quoted(player.name)}, put quotes round the name.",
                code="unknown_player",
            )


@about_field("score")
def read_result(
    view: View,
    places: tuple[int, ...],
    score: str | None,
    lowest_wins: bool,
    is_told_by_winner: bool | None = None,
) -> Result:
    """Return the result of sides in these places with this score, if there is one.

    Unless `is_told_by_winner` is None, the score may be in either order.
    """
    parsed = parse_score(score, len(places), lowest_wins) if score else None
    if parsed and is_told_by_winner is not None:
        parsed = with_winner_first(parsed, is_told_by_winner)
    result = decide(places, parsed)
    if view.league.sport != "chess":
        return result
    if played := chess_result(result):
        return played
    raise LadderError(
        "In chess, 0-0 means that neither player came, so there is nothing to record. "
        "A draw is 1/2-1/2.",
        code="bad_score",
    )


@about_field("weight")
def with_weight(result: Result, weight: float | None) -> Result:
    """Give a result its weight, if one is given."""
    if weight is None:
        return result
    if weight and result.ending == "w/o":
        raise LadderError(
            "A walkover has weight 0. Leave out the weight, or the w/o.", code="conflicting_options"
        )
    return result._replace(weight=float(limits.WEIGHT.check("A weight", weight)))


@about_field("home")
def at_venue(action: Action, match: events.Match, details: MatchDetails) -> events.Match:
    """Give a match its home side. Where that moves ratings, it must be said and is not assumed."""
    side, home, neutral = None, details.get("home"), details.get("neutral")
    terms = action.league.terms
    if home is not None:
        if neutral:
            options = Option(terms.home_option), Option("neutral")
            raise LadderError(
                Words("Give {} or {}, not both.", *options), code="conflicting_options"
            )
        side = home_side(action, match.sides, home)
    elif not neutral and (advantage := action.rules_for(match).home_advantage):
        raise LadderError(
            f"This league gives {terms.home_side} {number(advantage)} rating points, "
            f"so say who {terms.was_at_home}.",
            Words("Pass {}, or {}.", Option(terms.home_option, "NAME"), Option("neutral")),
            code="missing",
        )
    return replace(match, result=match.result._replace(home=side))


def check_active(action: Action, players: Iterable[int], moment: int) -> None:
    """Refuse a match that a player would have played after retiring."""
    retired = read_retirements(action)
    for player in players:
        if player in retired and retired[player] <= day_of(moment):
            raise LadderError(
                retired_words(read_names(action, [player])[player], retired[player]), code="retired"
            )


def home_after_edit(old: events.Match, sides: events.Sides) -> int | None:
    """Follow the home side through a change of sides, where there is no doubt which it is."""
    if old.result.home is None:
        return None
    hosts = set(old.sides[old.result.home])
    visitors = set(players_in(old.sides)) - hosts
    fitting = [index for index, side in enumerate(sides) if hosts & set(side)]
    fitting = fitting or [index for index, side in enumerate(sides) if not visitors & set(side)]
    return fitting[0] if len(fitting) == 1 else None
