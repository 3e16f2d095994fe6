import pytest


@pytest.fixture
def chess(empty, draw):
    """Starts a Swiss of one-letter players in a chess league."""
    empty.set_league(sport="chess", win_points=1, draw_points=0.5)

    def started(players="ABCDEF", **options):
        return draw("swiss", players, **{"rounds": 3, **options})

    return started
