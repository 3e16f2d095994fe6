"""Every way in reads a score alike."""

import csv
import io
import shutil

from hypothesis import example, given, settings

from ladder import LadderError
from tests.effort import tries
from tests.strategies import score_texts


def test_every_way_in_gives_the_winner_the_same_score_or_refuses_it(club, phone):
    """Each way names A as the winner. One in which the score may decide gives B's win instead."""
    club.record("A", "B", on="2026-01-01")
    boss = phone("Boss")
    shutil.copy("ladder.db", "start.db")

    def imported(score):
        text = io.StringIO()
        csv.writer(text).writerows([["winner", "loser", "score"], ["A", "B", score]])
        return club.import_results(io.BytesIO(text.getvalue().encode()), duplicates="add").added

    ways = {
        "record": lambda score: club.record("A", "B", score=score),
        "edit": lambda score: club.edit_match(1, "A", "B", score=score),
        "api": lambda score: boss.api("/matches", sides=["A", "B"], score=score).status_code < 400,
        "form": lambda score: (
            boss.post("/enter", player="A", opponent="B", result="won", score=score).status_code
            < 400
        ),
        "edit form": lambda score: boss.post("/matches/1/edit", score=score).status_code < 400,
        "import": imported,
    }

    def as_a_win(way, score):
        shutil.copy("start.db", "ladder.db")
        try:
            is_taken = way(score)
        except LadderError:
            return None
        row = club.matches()[-1]
        is_win = is_taken and row.summary.startswith("A beat B")
        return (row.summary, row.weight) if is_win else None

    @settings(max_examples=tries(15, 60))
    @given(score_texts.filter(str.strip))
    @example("6-4 3-6 (10-8)")
    @example("2-1 (HT 0-1)")
    @example("-/+")
    @example("0-3 w/o")
    @example("1-1 (3-4 pens)")
    @example("1:02 1:04")
    @example("3-6 0-1 ret")
    def agree(score):
        found = {name: as_a_win(way, score) for name, way in ways.items()}
        assert len(set(found.values())) == 1, found

    agree()
