"""Which columns the titles give to the two sides of a match, and to its result."""

import re
from itertools import pairwise

from ladder.files.read import vocabulary
from ladder.files.read.headers import (
    SIDE_NUMBERS,
    ChosenColumns,
    SideHeader,
    english_key,
    field_of,
    find_fields,
    parse_side_header,
    plain_key,
)
from ladder.files.read.layout import Layout
from ladder.files.read.profiles import differing_words, share_names
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import exported
from ladder.files.read.values import split_pairing
from ladder.files.read.vocabulary import (
    GAME_HEADERS,
    PAIR_POSITIONS,
    PLAYER_WORDS,
    TWO_SIDES_HEADERS,
    Family,
)

# These words do not say which side is first, so the order of the columns does.
_UNORDERED_WORDS = ("red", "left", "challenger")
_RATING = re.compile(r"(?:pre|start)?(?:rating)+(?:pre|before)?|(?:pre|before)$")
_GAME = re.compile(r"(?:set|game)([1-9])")
_ABSENT = -1
"""The column of a diary's owner, who has none."""


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if the titles name two sides in just one way."""
    titles, chosen = sample.titles, sample.chosen
    chosen_columns = {column for column in chosen.values() if column is not None}
    keys, own_words = _side_keys(sample)
    headers = [side for column, key in enumerate(keys) if (side := parse_side_header(key, column))]
    headers += _players_without_side_word(sample, keys, headers)
    players = _pick_family([h for h in headers if h.role != "score"], chosen_columns)
    if not players:
        return None
    first, second = (next(h for h in players if h.field == f"player{n}") for n in "12")
    players += _partners_without_side_word(keys, first, second)
    scores = _score_headers(titles, keys, chosen_columns, headers, first, second)
    if chosen.get("score", 0) is None:
        scores = []
    if scores is None or not _teams_stand_together(titles, players, chosen_columns):
        return None

    away_is_left = first.family == "home" and second.column < first.column
    chosen_sides = chosen_columns & {first.column, second.column}
    is_unordered = first.word in _UNORDERED_WORDS and second.word not in SIDE_NUMBERS
    is_swapped = second.column < first.column and is_unordered
    is_swapped |= away_is_left and chosen_sides == {second.column}
    side_fields = {
        (h.swapped() if is_swapped and h.word not in SIDE_NUMBERS else h).field: h.column
        for h in (*players, *scores)
    }
    # Two columns may claim one field, as "Score 1" and "Blue score" do once sides are swapped.
    if len(side_fields) < len(players) + len(scores):
        return None
    fields = _other_fields(keys, side_fields)
    fields |= _find_extra_fields(titles, keys, fields | side_fields, chosen)
    winners = [h.column for h in headers if (h.family, h.field) == ("ranked", "player1")]
    if winners and first.family != "ranked":
        fields["winner"] = winners[0]
    fields |= {field: column for field, column in side_fields.items() if column != _ABSENT}

    layout = Layout("export" if "places" in fields else "two sides", fields)
    layout.family, layout.home_side = first.family, int(is_swapped and away_is_left)
    layout.side_words = (second.word, first.word) if is_swapped else (first.word, second.word)
    layout.own_words = own_words
    layout.is_score_order_open = (
        not chosen_sides and not (scores and scores[0].family == "home")
        if away_is_left
        else "colour" in fields and not scores and "score" not in fields
    )
    layout.fields.pop("colour", None)
    return layout


def _side_keys(sample: Sample) -> tuple[list[str], tuple[str, str] | None]:
    """Return the keys with other words for sides and partners made plain, and the sides' own."""
    keys, words = list(sample.keys), None
    first, second = sample.chosen.get("player1"), sample.chosen.get("player2")
    if first is not None and second is not None:
        words = differing_words(sample.columns[first], sample.columns[second])
    # Once "Yellow" is side 1, "Yellow score" is its score.
    known = [parse_side_header(f"team{word}") for word in words or ()]
    are_new = None in known or len({header.family for header in known if header}) > 1
    sides = dict(zip(words, ("teama", "teamb"), strict=True)) if words and are_new else {}
    # "Red defence" is "Red 1", and "Red attack" is "Red 2".
    names = [column for column in sample.free("name", "empty") if column.words[1:]]
    positions = {PAIR_POSITIONS.get(word) for column in names for word in column.words}
    for column in sample.columns:
        if keys[column.index] and not sample.is_chosen(column.index):
            rest = [sides.get(word, word) for word in column.words]
            if {"1", "2"} <= positions and column in names:
                numbers = [PAIR_POSITIONS[word] for word in rest if word in PAIR_POSITIONS]
                rest = [w for w in rest if w not in PAIR_POSITIONS and w != "player"] + numbers
            if tuple(rest) != column.words:
                keys[column.index] = "".join(rest)
    if (match := sample.chosen.get("match")) is not None and sample.columns[
        match
    ].kind == "pairing":
        keys[match] = "pairing" if "player" not in keys else "match"
    if "winner" in keys and "loser" not in keys:
        keys = ["loser" if key == "runnerup" else key for key in keys]
    return keys, words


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
) -> list[SideHeader] | None:
    """Return the header of each side's score if there are any, or None if there are too many."""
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
    scores = _pick_family(candidates, chosen, prefer=first.family)

    # Where --column has swapped two sides, each score stays with its own.
    written = parse_side_header(english_key(titles[first.column]))
    if not (scores and written and written.side == 1 and first.column in chosen):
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


def _players_without_side_word(
    sample: Sample, keys: list[str], headers: list[SideHeader]
) -> list[SideHeader]:
    """Read "Team" and "Team" as sides 1 and 2, and "Player" beside "Opponent" as side 1."""
    if "pairing" in keys and all(h.role != "player" or h.family == "ranked" for h in headers):
        pairing = sample.columns[keys.index("pairing")]
        if any(split_pairing(cell)[1] for cell in pairing.filled):
            return [SideHeader("plain", n, "player", "12"[n], pairing.index) for n in (0, 1)]
    seconds = [h for h in headers if h.field == "player2" and h.family == "plain"]
    if seconds and (seconds[0].word.startswith("opp") or sample.options.me):
        # A player's own team may have a column too.
        own = find_fields(keys, {"own": "player playername name competitor team"})
        kinds = [sample.columns[column].kind for column in (*own.values(), seconds[0].column)]
        if kinds == ["number", "name"] and not sample.is_chosen(own["own"]):
            own = {}
        if not own and not any(h.field == "player1" and h.family == "plain" for h in headers):
            own = {"own": _ABSENT} if _is_diary(sample, seconds[0].column) else {}
        return [SideHeader("plain", 0, "player", "1", column) for column in own.values()]
    return [
        SideHeader("plain", side, "player", str(side + 1), column)
        for word in PLAYER_WORDS
        if keys.count(word) == 2
        for side, column in enumerate(n for n, key in enumerate(keys) if key == word)
    ]


def _is_diary(sample: Sample, opponent: int) -> bool:
    """Whether no column under an unknown title could be the side that these opponents met."""
    return sample.is_chosen(opponent) or not any(
        column.index == opponent - 1 or share_names(column, sample.columns[opponent])
        for column in sample.free("name")
        if not field_of(sample.keys[column.index]) and "partner" not in column.words
    )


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
    keys: list[str], first: SideHeader, second: SideHeader
) -> list[SideHeader]:
    """Give each column called "Partner" to the player just before it, or to a diary's owner."""
    before = {side.column + 1: side for side in (first, second) if side.column != _ABSENT}
    return [
        before.get(column, first)._replace(role="partner", column=column)
        for column, key in enumerate(keys)
        if key == "partner" and (column in before or first.column == _ABSENT)
    ]


def _pick_family(
    headers: list[SideHeader], chosen: set[int], prefer: Family | None = None
) -> list[SideHeader] | None:
    """Return the headers of the family of words that covers both sides, or None if two do."""
    if named := [header for header in headers if header.column in chosen]:
        headers = [
            header
            for header in headers
            if header in named
            or (header.side < 2 and not any(_have_same_field(header, other) for other in named))
        ]
    partners = [h for h in named if h.role not in ("player", "score") and h.family == "plain"]

    def priority(family: Family) -> tuple[bool, ...]:
        # Beside two other sides, a "Winner" column is the result.
        is_named = any(h.family == family and h not in partners for h in named)
        return is_named, family == prefer, family != "ranked"

    covered = {(h.family, h.side) for h in headers if h.role in ("player", "score")}
    complete = {family for family, side in covered if side == 0 and (family, 1) in covered}
    best = max(map(priority, complete), default=None)
    picked = [h for h in headers if h.family in complete and priority(h.family) == best]
    picked += [header for header in partners if picked and header not in picked]
    is_clear = len({h.field for h in picked}) == len(picked) and all(h.side < 2 for h in picked)
    return picked if is_clear else None


def _have_same_field(one: SideHeader, other: SideHeader) -> bool:
    return one.field == other.field and (one.family == "ranked") == (other.family == "ranked")


def _teams_stand_together(titles: list[str], players: list[SideHeader], chosen: set[int]) -> bool:
    """Rule out 1A, 2A, 1B, 2B: the teams could be 1 and 2, or A and B."""
    players = sorted(players, key=lambda header: header.column)
    alternates = sum(left.side != right.side for left, right in pairwise(players)) > 1
    is_spelt_out = any(
        header.column in chosen
        or re.search("team|side|partner", english_key(titles[header.column]))
        for header in players
    )
    return is_spelt_out or not alternates or players[0].word not in SIDE_NUMBERS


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
