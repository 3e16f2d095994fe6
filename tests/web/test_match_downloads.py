"""Matches as the pages and the API give them out."""


def test_downloads_and_the_api_say_where_a_match_counts(club, phone):
    club.add_competition("League", *"ABCD", kind="round-robin", on="2026-06-01")
    club.record("A", "B", friendly=True)
    (row,) = phone("Boss").api("/matches", sides=[["C"], ["D"]]).json
    assert row["competition"] == "League"
    for path in ("/matches.csv", "/downloads/matches.csv"):
        lines = phone().text(path).splitlines()
        assert [line.split(",")[-2] for line in lines] == ["competition", "friendly", "League"]
