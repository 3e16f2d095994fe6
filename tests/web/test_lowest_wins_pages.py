"""A race on the phone, in the API and on the pages."""


def test_times_are_entered_disputed_edited_and_shown(club, phone):
    club.set_league(lowest_wins=True)
    a, boss = phone("A"), phone("Boss")
    assert "1:02.4 1:04.1" in a.text("/enter")
    refused = a.post("/enter", opponent="B", result="won", score="1:04.1 1:02.4")
    assert "does not fit the result" in refused.text
    a.post("/enter", opponent="B", result="won", score="1:02.4 1:04.1")
    phone("B").post("/matches/1/dispute", score="DNF 1:04.1")
    assert "B beat A 1:04.1, DNF" in boss.text("/matches/1")
    boss.post("/matches/1/edit", score="1:02.5 1:04.1")
    boss.api("/matches", sides=["A", "B", "C"], score="DNF 1:01 1:00")
    assert [row.summary for row in club.matches()] == [
        "A beat B 1:02.5, 1:04.1",
        "1st C, 2nd B, DNF A (1:00, 1:01, DNF)",
    ]
    assert 'aria-label="place 2"' in a.text("/")
    assert "−0:01" in a.text("/?by=points")
