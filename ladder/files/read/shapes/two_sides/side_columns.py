"""Detecting which columns hold the two sides of a match, and its result."""

import re
from itertools import pairwise

from ladder.files.read import vocabulary
from ladder.files.read.headers import (
    SIDE_NUMBERS,
    ChosenColumns,
    SideHeader,
    english_key,
    find_fields,
    parse_side_header,
    plain_key,
)
from ladder.files.read.layout import Layout
from ladder.files.read.shapes import exported
from ladder.files.read.suggestions import AmbiguousFileError, Suggestion
from ladder.files.read.vocabulary import GAME_HEADERS, PLAYER_WORDS, TWO_SIDES_HEADERS, Family
from ladder.files.rows import column_letter
from ladder.text import listed, quoted

# These words do not say which side is first, so the order of the columns does.
_UNORDERED_WORDS = ("red", "left", "challenger")
_RATING = re.compile(r"(?:pre|start)?(?:rating)+(?:pre|before)?|(?:pre|before)$")
_GAME = re.compile(r"(?:set|game)([1-9])")


def detect(titles: list[str], keys: list[str], chosen: ChosenColumns) -> Layout | None:
    """Return the layout, if the titles name two sides."""
    chosen_columns = {column for column in chosen.values() if column is not None}
    headers = [side for column, key in enumerate(keys) if (side := parse_side_header(key, column))]
    headers += _players_without_side_word(keys, headers)
    players = _pick_family(titles, [h for h in headers if h.role != "score"], chosen_columns)
    if not players:
        return None
    first, second = (next(h for h in players if h.field == f"player{n}") for n in "12")
    scores = []
    if chosen.get("score", 0) is not None:
        scores = _score_headers(titles, keys, chosen_columns, headers, first, second)
    players += _partners_without_side_word(titles, keys, players)
    _check_teams_stand_together(titles, players, chosen_columns)

    away_is_left = first.family == "home" and second.column < first.column
    chosen_sides = chosen_columns & {first.column, second.column}
    is_unordered = first.word in _UNORDERED_WORDS and second.word not in SIDE_NUMBERS
    is_swapped = second.column < first.column and is_unordered
    is_swapped |= away_is_left and chosen_sides == {second.column}
    side_fields = {
        (h.swapped() if is_swapped and h.word not in SIDE_NUMBERS else h).field: h.column
        for h in (*players, *scores)
    }
    for group in (players, scores):
        # Two columns may claim one field, as "Score 1" and "Blue score" do once sides are swapped.
        if any(header.column not in side_fields.values() for header in group):
            raise _unclear_sides(titles, group)
    fields = _other_fields(keys, side_fields)
    fields |= _find_extra_fields(titles, keys, fields | side_fields, chosen)
    winners = [h.column for h in headers if (h.family, h.field) == ("ranked", "player1")]
    if winners and first.family != "ranked":
        fields["winner"] = winners[0]

    layout = Layout("export" if "places" in fields else "two sides", fields | side_fields)
    layout.family, layout.home_side = first.family, int(is_swapped and away_is_left)
    layout.side_words = (second.word, first.word) if is_swapped else (first.word, second.word)
    if away_is_left and not chosen_sides and not (scores and scores[0].family == "home"):
        layout.score_order_error = AmbiguousFileError(
            "Away stands before home, so it is unclear whose number is first. Name that side.",
            [Suggestion({"away": second.column}), Suggestion({"home": first.column})],
        )
    elif "colour" in fields and "result" in fields and not scores and "score" not in fields:
        layout.score_order_error = AmbiguousFileError(
            "With a colour column, it is unclear whose number is first. Write W, D or L."
        )
    layout.fields.pop("colour", None)
    return layout


def _other_fields(keys: list[str], side_fields: dict[str, int]) -> dict[str, int]:
    """Return the fields that belong to neither side, such as the date and the result."""
    keys = ["" if column in side_fields.values() else key for column, key in enumerate(keys)]
    fields = find_fields(keys, vocabulary.COMMON_HEADERS | TWO_SIDES_HEADERS)
    if "score1" not in side_fields and "score" not in fields:
        fields |= find_fields(keys, GAME_HEADERS)
    if {"places", "homeside"} <= set(keys):
        fields |= find_fields(keys, {field: plain_key(field) for field in exported.FIELDS})
    return fields


def _score_headers(
    titles: list[str],
    keys: list[str],
    chosen: set[int],
    headers: list[SideHeader],
    first: SideHeader,
    second: SideHeader,
) -> list[SideHeader]:
    """Return the header of each side's score, or none."""
    worded = [
        header
        for header in headers
        if header.role == "score" and (header.family != "ranked" or first.family == "ranked")
    ]
    unworded = _scores_without_side_word(keys, worded, first, second)
    candidates = [
        header
        for header in worded + unworded
        if header.column in chosen or not _is_points_so_far(keys, header, first, unworded)
    ]
    scores = _pick_family(titles, candidates, chosen, prefer=first.family)

    # Where --column has swapped two sides, each score stays with its own.
    written = parse_side_header(english_key(titles[first.column]))
    if not (written and written.side == 1 and first.column in chosen):
        return scores
    return [
        score.swapped() if score.family == written.family and score.column not in chosen else score
        for score in scores
    ]


def _is_points_so_far(
    keys: list[str], header: SideHeader, first: SideHeader, unworded: list[SideHeader]
) -> bool:
    """Whether a column is a side's total in the event, as a pairing sheet has beside each name."""
    key = keys[header.column]
    others = find_fields(keys, {field: TWO_SIDES_HEADERS[field] for field in ("result", "score")})
    if "wins" in key:
        score_keys = [k for k in keys if (side := parse_side_header(k)) and side.role == "score"]
        names_winner = first.family == "ranked" or "winner" in keys
        return bool(others) or names_winner or any("wins" not in other for other in score_keys)
    has_score = "score" in others and all(other.column != others["score"] for other in unworded)
    if has_score and re.search("pts|points", key):
        return True
    if "result" not in others or not re.search("pts|points|score", key):
        return False
    if header in unworded and unworded[0].column < others["result"] < unworded[-1].column:
        return True
    return first.family == "colour" and "score" not in key


def _players_without_side_word(keys: list[str], headers: list[SideHeader]) -> list[SideHeader]:
    """Read "Team" and "Team" as sides 1 and 2, and "Player" beside "Opponent" as side 1."""
    if any(header.word.startswith("opp") and header.role == "player" for header in headers):
        # A player's own team may have a column too.
        own = find_fields(keys, {"own": "player playername name competitor team"})
        return [SideHeader("plain", 0, "player", "1", column) for column in own.values()]
    return [
        SideHeader("plain", side, "player", str(side + 1), column)
        for word in PLAYER_WORDS
        if keys.count(word) == 2
        for side, column in enumerate(n for n, key in enumerate(keys) if key == word)
    ]


def _scores_without_side_word(
    keys: list[str], worded: list[SideHeader], first: SideHeader, second: SideHeader
) -> list[SideHeader]:
    """Read "Score" and "Score" in the sides' order, and "Score" beside "Opponent score"."""
    left_to_right = sorted((first, second), key=lambda side: side.column)
    owners: list[tuple[SideHeader, int]] = []
    for word in sorted(vocabulary.SCORE_WORDS):
        columns = [column for column, key in enumerate(keys) if key == word]
        own_columns = [
            column
            for column, key in enumerate(keys)
            if key.endswith(word) and key.removesuffix(word) in ("", *PLAYER_WORDS)
        ]
        if len(columns) == 2:
            owners += zip(left_to_right, columns, strict=True)
        elif own_columns and len(worded) == 1 and worded[0].word.startswith("opp"):
            owners.append((first, own_columns[0]))
    if {"won", "lost"} <= set(keys) and second.word.startswith("opp"):
        owners += (first, keys.index("won")), (second, keys.index("lost"))
    return [side._replace(role="score", column=column) for side, column in owners]


def _partners_without_side_word(
    titles: list[str], keys: list[str], players: list[SideHeader]
) -> list[SideHeader]:
    """Give each column called "Partner" to the player just before it."""
    partners = []
    for column in (column for column, key in enumerate(keys) if key == "partner"):
        before = [h for h in players if h.role == "player" and h.column == column - 1]
        if not before:
            raise _unclear_sides(titles, [*players, SideHeader("plain", 0, "partner", "", column)])
        partners.append(before[0]._replace(role="partner", column=column))
    return partners


def _pick_family(
    titles: list[str], headers: list[SideHeader], chosen: set[int], prefer: Family | None = None
) -> list[SideHeader]:
    """Return the headers of the one family of words that covers both sides."""
    if named := [header for header in headers if header.column in chosen]:
        headers = [
            header
            for header in headers
            if header in named
            or (header.side < 2 and not any(_have_same_field(header, other) for other in named))
        ]

    def priority(family: Family) -> tuple[bool, ...]:
        # Beside two other sides, a "Winner" column is the result.
        return any(h.family == family for h in named), family == prefer, family != "ranked"

    covered = {(h.family, h.side) for h in headers if h.role in ("player", "score")}
    complete = {family for family, side in covered if side == 0 and (family, 1) in covered}
    best = max(map(priority, complete), default=None)
    picked = [h for h in headers if h.family in complete and priority(h.family) == best]
    if len({h.field for h in picked}) < len(picked) or any(h.side > 1 for h in picked):
        raise _unclear_sides(titles, picked)
    return picked


def _have_same_field(one: SideHeader, other: SideHeader) -> bool:
    return one.field == other.field and (one.family == "ranked") == (other.family == "ranked")


def _check_teams_stand_together(
    titles: list[str], players: list[SideHeader], chosen: set[int]
) -> None:
    """Refuse 1A, 2A, 1B, 2B: the teams could be 1 and 2, or A and B."""
    players = sorted(players, key=lambda header: header.column)
    alternates = sum(left.side != right.side for left, right in pairwise(players)) > 1
    is_spelt_out = players[0].column in chosen or any(
        re.search("team|side|partner", english_key(titles[header.column])) for header in players
    )
    if alternates and players[0].word in SIDE_NUMBERS and not is_spelt_out:
        raise _unclear_sides(titles, players)


def _unclear_sides(titles: list[str], headers: list[SideHeader]) -> AmbiguousFileError:
    columns = sorted(header.column for header in headers)
    if headers[0].role != "score" and len({h.field for h in headers}) == len(headers) == 4:
        advice = "Name player1 and player2, and partner1 and partner2 for doubles."
        orders = "player1 partner1 player2 partner2", "player1 player2 partner1 partner2"
        guesses = [dict(zip(order.split(), columns, strict=True)) for order in orders]
    else:
        advice = "Name the two that decide a match."
        # Two titles belong together if they differ only in the word for the side.
        pairs: dict[str, dict[str, int]] = {}
        for header in headers:
            rest = english_key(titles[header.column]).replace(header.word, "")
            by_word = header.role == "player" and header.family != "plain"
            pairs.setdefault(rest, {})[header.word if by_word else header.field] = header.column
        guesses = [pair for pair in pairs.values() if len(pair) == 2]
    shown = listed(f"{quoted(titles[column])} ({column_letter(column)})" for column in columns)
    return AmbiguousFileError(
        f"Cannot tell which of {shown} to take for which side. {advice}", map(Suggestion, guesses)
    )


def _find_extra_fields(
    titles: list[str], keys: list[str], fields: dict[str, int], chosen: ChosenColumns
) -> dict[str, int]:
    """Return the columns of `rating1`, `game1_2`, `pens1`, `share1` and the like.

    The last digit is the side. A share is that side's point in a game of chess: 1, ½ or 0.
    """
    players = [fields["player1"], fields["player2"]]
    # The titles as written come first, as `--column` may have swapped the sides.
    player_keys = [english_key(titles[n]) for n in players], [keys[n] for n in players]
    unused = {column: key for column, key in enumerate(keys) if column not in fields.values()}
    extras: dict[str, int] = {}
    for column, key in unused.items():
        stem, rest = _split_key(key)
        if stem and (side := _side_number(rest, player_keys)):
            extras.setdefault(key if chosen.get(key) == column else f"{stem}{side}", column)

    # "Rating" and "Rating" are in the sides' order. One alone may stand beside "Opponent rating".
    ratings = [column for column, key in unused.items() if key == "rating"]
    if len(ratings) == 2:
        extras["rating1"], extras["rating2"] = ratings if players[0] < players[1] else ratings[::-1]
    elif ratings and "rating2" in extras:
        extras.setdefault("rating1", ratings[0])

    has_score = "score" in chosen or not {"score", "score1", *GAME_HEADERS}.isdisjoint(fields)
    is_chess = "white" in keys[players[0]] and not has_score and "result" not in fields

    def is_usable(field: str) -> bool:
        if field.startswith(("game", "pens")):
            # Penalties add to a score, whereas games take the place of one.
            other_side = field[:-1] + ("2" if field.endswith("1") else "1")
            return other_side in extras and has_score == ("_" not in field)
        return field.startswith("rating") or (field.startswith("share") and is_chess)

    return {field: column for field, column in extras.items() if is_usable(field)}


def _split_key(key: str) -> tuple[str | None, str]:
    """Return the stem of the field that a key may be, and the rest, which should name a side."""
    if "rating" in key:
        return "rating", _RATING.sub("", key)
    if game := _GAME.search(key):
        return f"game{game[1]}_", key.replace(game[0], "", 1)
    if "pens" in key:
        return "pens", key.replace("pens", "")
    if re.search("score|points|pts|result", key):
        return "share", key.replace("result", "")
    return None, key


def _side_number(key: str, player_keys: tuple[list[str], ...]) -> int | None:
    """Return 1 or 2, for the player whose key names the same side as this key."""
    header = parse_side_header(f"player{key}" if key.isdigit() else key)
    if not header or header.side > 1:
        return None
    for pair in player_keys:
        for number, player in enumerate(map(parse_side_header, pair), 1):
            if player and (player.family, player.side) == (header.family, header.side):
                return number
    return header.side + 1 if header.word in SIDE_NUMBERS else None
