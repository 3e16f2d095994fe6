import random

from ladder.club.tables.ranks import Ranking


def some_places(rng):
    ratings = {player: float(rng.randrange(6)) for player in range(8) if rng.random() < 0.9}
    return ratings, {player for player in ratings if rng.random() < 0.2}


def test_nobody_whose_rank_changed_is_overlooked():
    rng = random.Random(1)
    for _ in range(500):
        (ratings, unranked), (others, _) = some_places(rng), some_places(rng)
        changed = {each: others[each] for each in rng.sample(sorted(others), 2)}
        before = Ranking(ratings, unranked)
        after = Ranking(ratings | changed, unranked - {rng.randrange(16)})
        moved = {each for each in range(8) if before.rank(each) != after.rank(each)}
        assert moved <= after.may_have_moved(before)
        assert moved <= before.may_have_moved(after)


def test_those_between_a_winner_and_a_loser_who_pass_nobody_are_not_looked_at():
    ratings = {player: 1000.0 + 10 * player for player in range(100)}
    after = Ranking(ratings | {90: 1915.0, 5: 1035.0}, set())
    assert after.may_have_moved(Ranking(ratings, set())) == {90, 91, 5, 4}
