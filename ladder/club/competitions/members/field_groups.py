"""Taking the groups of a draw from one of the club's own fields, such as "Box"."""

import re
from collections import Counter
from collections.abc import Sequence

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.core.action import Action
from ladder.club.core.details import read_details
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, Kind
from ladder.messages import Command, Option, Words
from ladder.text import listed, name_key, quoted


def groups_from_field(
    action: Action, kind: Kind, field: str, entrants: Sequence[Entrant], are_named: bool
) -> dict[Entrant, int]:
    """Return each entrant's group, from the top. Whoever lacks a value is out, unless named."""
    format, names = FORMATS[kind], EntrantNames(action, entrants)
    if format.placement != "group":
        raise _refusal(f"A {format.wording.noun} has no groups.")
    values = _read_values(action, field)
    of_entrants = {
        entrant: {name_key(values[player]) for player in entrant if player in values}
        for entrant in entrants
    }
    if split := [names[entrant] for entrant, own in of_entrants.items() if len(own) > 1]:
        raise _refusal(f"The partners of {listed(split, most=5)} differ in {quoted(field)}.")
    if without := listed((names[own] for own in entrants if not of_entrants[own]), most=10):
        if are_named:
            remedy = Words("To give one, run {}.", Command("player edit"))
            raise _refusal(f"There is no {quoted(field)} for {without}.", remedy)
        action.notices.append(f"Left out {without}, for whom there is no {quoted(field)}.")
    keys = {entrant: own.pop() for entrant, own in of_entrants.items() if own}
    sizes, spelt = Counter(keys.values()), {name_key(text): text for text in values.values()}
    if lone := [quoted(spelt[key]) for key, size in sizes.items() if size < 2]:
        raise _refusal(f"Only one entrant has {listed(lone, 'or', most=5)} as {quoted(field)}.")
    numbers = {key: number for number, key in enumerate(sorted(sizes, key=_in_order), 1)}
    if any(key != str(number) for key, number in numbers.items()):
        order = listed((quoted(spelt[key]) for key in numbers), most=10)
        action.notices.append(f"From the top, the groups are those of {order}.")
    groups = {entrant: numbers[key] for entrant, key in keys.items()}
    return dict(sorted(groups.items(), key=lambda item: item[1]))


def _read_values(action: Action, field: str) -> dict[int, str]:
    details = read_details(action).items()
    every = [(player, *item) for player, own in details for item in own.fields.items()]
    if values := {
        player: text for player, name, text in every if name_key(name) == name_key(field)
    }:
        return values
    known = listed(quoted(name) for name in dict.fromkeys(name for _, name, _ in every))
    raise LadderError(
        f"No member has a field called {quoted(field)}.",
        f"The club has {known}." if known else "",
        Words(
            "To keep a list's column, run {} with {}.", Command("player import"), Option("field")
        ),
        code="not_found",
        field="groups_from",
    )


def _in_order(value: str) -> list[str]:
    """Sort so that "Box 2" comes before "Box 10"."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split("([0-9]+)", value)]


def _refusal(problem: str, *remedies: str) -> LadderError:
    return LadderError(problem, *remedies, code="not_applicable", field="groups_from")
