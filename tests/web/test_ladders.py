"""A challenge ladder on the pages, in the API and on the static site."""

import html
import re
from pathlib import Path

import pytest

from ladder.web.publishing import publish


@pytest.fixture(autouse=True)
def squash(club):
    club.add_competition("Squash", *"ABCD", kind="challenge", order="given", reach=2)


@pytest.fixture
def challenge(club):
    """C has challenged A."""
    club.issue_challenge("C", "A")


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", response.text)).split())


def order(club, name="Squash"):
    return "".join(row.player for row in club.positions(name))


def statuses(club):
    return [row.status for row in club.challenges()]


def buttons(response):
    """What there is to press, besides the choice of a day."""
    return [
        each
        for each in re.findall(r'<(?:button|a class="button)[^>]*>([^<]+)<', response.text)
        if each != "Show"
    ]


def filled_in(response):
    """The values that a form's menus and radio buttons start with."""
    menus = re.findall(r'<select name="(\w+)"(.*?)</select>', response.text, re.DOTALL)
    chosen = {name: re.search(r'value="([^"]+)" selected', body) for name, body in menus}
    radios = dict(re.findall(r'name="(\w+)" value="([^"]*)" checked', response.text))
    return {name: found[1] for name, found in chosen.items() if found} | radios


def test_the_ladder_shows_movement_challenges_absence_and_rules(club, clock, phone):
    clock.advance(days=10)
    club.record("D", "C", competition="Squash")
    club.issue_challenge("D", "A")
    club.mark_away("Squash", "B", until="2026-07-04")
    page = phone().get("/ladder")
    assert "2 B away until 4 Jul 1500 0 0 3 D challenges A · reply by 30 Jun +1 1516" in words(page)
    assert "D challenged A 25 Jun 2026 · open, reply by 30 Jun 2026" in words(page)
    assert "A side may challenge up to 2 places above them." in words(page)
    assert buttons(page) == []
    assert 'href="/ladder?name=Squash">Ladder' in phone().text("/matches")


def test_the_front_page_can_be_the_ladder_with_the_ratings_a_tap_away(club, phone):
    assert "<h1>Standings" in phone().text("/")
    club.set_league(front_page="Squash")
    assert "<h1>Squash" in phone().text("/")
    assert 'href="/?by=rating">Ratings' in phone().text("/")
    assert "<h1>Standings" in phone().text("/?by=rating")


def test_a_club_without_competitions_hears_nothing_of_them(club, phone):
    club.void_competition("Squash")
    club.record("A", "B")
    boss = phone("Boss")
    for path in ("/", "/enter", "/matches/1", "/matches/1/edit", "/player?name=A"):
        assert not re.search("(?i)challenge|friendly|position|>Ladder</a", boss.text(path))
    assert boss.get("/ladder").status_code == 404


def test_a_player_sees_whom_they_can_challenge_and_why_not_the_others(club, phone):
    club.issue_challenge("B", "A")
    page = phone("D").get("/ladder")
    assert "You are 4th of 4." in words(page)
    assert "2 BB has a challenge with A, to be played by 29 Jun." in words(page)
    assert "3 CYour chance is 50% Challenge Those above 2nd place are out of" in words(page)
    assert buttons(page) == ["Challenge"]


def test_a_players_page_explains_their_position(club, clock, phone, challenge):
    club.decline_challenge(1)
    assert "2nd of 4 in Squash A forfeited to C 15 Jun 2026 1 → 2 A joined" in words(
        phone().get("/player?name=A")
    )
    clock.advance(days=100)
    assert "No change in the last 90 days." in words(phone().get("/player?name=A"))
    assert "A forfeited to C" in words(phone().get("/ladder/history?name=Squash&player=A"))


@pytest.mark.parametrize("path", ["/", "/ladder", "/challenges/1"])
def test_each_side_gets_its_own_buttons(phone, challenge, path):
    page = phone("A").get(path)
    assert buttons(page) == ["Accept", "Enter the result", "Decline and forfeit"]
    assert "forfeits: C moves as if they had beaten you" in words(page)
    assert buttons(phone("C").get(path)) == ["Enter the result", "Cancel challenge"]
    assert buttons(phone("B").get(path)) == []


@pytest.mark.parametrize(
    ("who", "verb", "status", "after"),
    [
        ("A", "accept", "accepted", "ABCD"),
        ("A", "decline", "forfeited", "CABD"),
        ("C", "cancel", "cancelled", "ABCD"),
    ],
)
def test_a_double_tap_acts_once(club, phone, who, verb, status, after):
    challenger = phone("C")
    answering = challenger if who == "C" else phone(who)
    entries = len(club.audit())
    issued = [challenger.post("/challenges", competition="Squash", defender="A") for _ in "12"]
    assert [each.location for each in issued] == ["/challenges/1?done=issue"] * 2
    answers = [answering.post(f"/challenges/1/{verb}").location for _ in "12"]
    assert answers == [f"/challenges/1?done={verb}"] * 2
    assert (statuses(club), order(club), len(club.audit())) == ([status], after, entries + 2)


def test_a_stale_page_changes_nothing_and_says_why(club, phone, challenge):
    late = phone("B").post("/challenges", competition="Squash", defender="A")
    assert (late.status_code, "A has a challenge with C" in words(late)) == (409, True)
    club.cancel_challenge(1)
    defender = phone("A")
    for verb in ("accept", "decline"):
        late = defender.post(f"/challenges/1/{verb}")
        assert (late.status_code, "it was cancelled" in words(late)) == (409, True)
    late = defender.post("/enter?challenge=1", opponent="C", result="lost", counts="challenge:1")
    assert (late.status_code, "has been cancelled" in words(late)) == (409, True)
    assert "no result for you to enter" in defender.text("/enter?challenge=1")
    assert (statuses(club), order(club), club.matches()) == (["cancelled"], "ABCD", [])


def test_only_its_own_side_answers_and_only_from_this_site(club, phone, challenge):
    for name, verb in [("B", "accept"), ("C", "decline"), ("A", "cancel"), ("C", "award")]:
        theirs = phone(name)
        fields = {"to": "challenger"} if verb == "award" else {}
        assert theirs.post(f"/challenges/1/{verb}", **fields).status_code == 403
        body = {"side": "C"} if verb == "award" else {}
        assert theirs.api(f"/challenges/1/{verb}", **body).status_code == 403
    assert phone("A").post("/challenges/1/decline", form_key="old").status_code == 403
    assert phone().api("/challenges", challenger="D", defender="B").status_code == 401
    assert phone("A").api("/challenges", challenger="D", defender="B").status_code == 403
    assert statuses(club) == ["open"]


def test_the_organiser_awards_a_lapsed_challenge_once(club, clock, phone, challenge):
    club.accept_challenge(1)
    clock.advance(days=15)
    boss = phone("Boss")
    assert buttons(boss.get("/"))[:2] == ["Award to C", "Award to A"]
    assert buttons(phone("A").get("/challenges/1")) == ["Enter a late result"]
    taps = [boss.post("/challenges/1/award", to=to) for to in ("challenger",) * 2 + ("defender",)]
    assert [each.status_code for each in taps] == [303, 303, 409]
    assert "The organiser awarded it to C." in words(taps[-1])
    assert (order(club), buttons(boss.get("/"))) == ("CABD", [])


def test_a_late_result_needs_its_day(club, clock, phone, challenge):
    clock.advance(days=15)
    loser, form = phone("C"), {"opponent": "A", "result": "lost", "counts": "challenge:1"}
    assert "from 2026-06-15 to 2026-06-29" in words(loser.post("/enter?challenge=1", **form))
    assert loser.post("/enter?challenge=1", **form, on="2026-06-18").status_code == 303
    assert (statuses(club), order(club)) == (["played"], "ABCD")


def test_a_result_is_entered_from_its_challenge_and_confirmed(club, phone, challenge):
    winner, loser = phone("C"), phone("A")
    form = filled_in(winner.get("/enter?challenge=1"))
    assert form == {"opponent": "A", "counts": "challenge:1"}
    other = winner.post("/enter?challenge=1", **form | {"opponent": "B"}, result="won")
    assert "Challenge 1 is between C and A." in words(other)
    taps = [winner.post("/enter?challenge=1", **form, result="won", request_key="k") for _ in "12"]
    assert [each.location for each in taps] == [
        "/matches/1?done=entered",
        "/matches/1?done=repeated",
    ]
    assert "It is the result of challenge 1 in Squash." in words(loser.get("/ladder"))
    assert loser.api_get("/waiting").json[0]["competition"] == "Squash"
    loser.post("/matches/1/confirm")
    assert order(club) == "CABD"
    assert "It is the result of challenge 1 in Squash." in words(phone().get("/matches/1"))


def test_a_pairs_form_is_filled_in_from_the_visitors_side(club, phone):
    club.add_competition("Pairs", "A+B", "C+D", kind="challenge", order="given")
    challenger = phone("D")
    assert 'name="defender" value="A"' in challenger.text("/ladder?name=Pairs")
    challenger.post("/challenges", competition="Pairs", defender="A")
    form = filled_in(challenger.get("/enter?challenge=1"))
    assert form == {"partner": "C", "opponent": "A", "opponent2": "B", "counts": "challenge:1"}
    assert filled_in(phone("Boss").get("/enter?challenge=1"))["player"] == "C"
    challenger.post("/enter?challenge=1", **form, result="won")
    phone("B").post("/matches/1/confirm")
    assert order(club, "Pairs") == "C + DA + B"


@pytest.mark.parametrize(
    ("opponent", "counts", "said", "after"),
    [
        ("C", "", "the result of challenge 1 in Squash", "CABD"),
        ("C", "friendly", "a friendly", "ABCD"),
        ("B", "", "a friendly", "ABCD"),
        ("B", "in:Squash", "a match in Squash", "BACD"),
    ],
)
def test_the_form_chooses_where_a_result_counts(
    club, phone, challenge, opponent, counts, said, after
):
    loser = phone("A")
    assert "Against C, it counts in Squash. Otherwise it is a" in words(loser.get("/enter"))
    loser.post("/enter", opponent=opponent, result="lost", counts=counts)
    assert (f"It is {said}" in words(loser.get("/matches/1")), order(club)) == (True, after)


def test_the_form_says_that_a_result_would_take_back_a_forfeit(club, clock, phone, challenge):
    clock.advance(days=7)
    defender = phone("A")
    assert statuses(club) == ["forfeited"]
    assert "Against C, it counts in Squash." in words(defender.get("/enter"))
    clock.advance(days=8)
    assert "You have none at present, so it is a friendly." in words(defender.get("/enter"))


def test_a_challenge_on_each_of_two_ladders_needs_a_choice(club, phone, challenge):
    club.add_competition("Tennis", *"AC", kind="challenge", order="given")
    club.issue_challenge("C", "A", competition="Tennis")
    loser = phone("A")
    asked = loser.post("/enter", opponent="C", result="lost")
    assert 'each of Squash and Tennis. Say which with "Where it counts".' in words(asked)
    refusal = loser.api("/matches", sides=["C", "A"]).json
    assert (refusal["code"], refusal["field"]) == ("missing", "competition")
    assert '"competition"' in refusal["error"]
    loser.post("/enter", opponent="C", result="lost", counts="in:Tennis")
    assert statuses(club) == ["open", "played"]


def test_the_organiser_changes_where_a_match_counts(club, phone, challenge):
    club.record("C", "A")
    boss = phone("Boss")
    assert filled_in(boss.get("/matches/1/edit")) == {"counts": "in:Squash"}
    boss.post("/matches/1/edit", counts="friendly", counted="in:Squash")
    assert order(club) == "ABCD"
    # A form that was left open does not put it back.
    boss.post("/matches/1/edit", counts="in:Squash", counted="in:Squash", note="close")
    assert (order(club), club.match(1).match.note) == ("ABCD", "close")
    boss.post("/matches/1/edit", counts="in:Squash", counted="friendly")
    assert (order(club), statuses(club)) == ("CABD", ["played"])


@pytest.mark.parametrize("name", [None, "B"])
def test_others_learn_nothing_of_a_waiting_result(club, phone, challenge, name):
    club.accept_challenge(1)
    other, winner = phone(name), phone("D")
    pages = ["/ladder", "/challenges/1", "/player?name=C", "/enter?challenge=1"]
    paths = ["/positions", "/challenges", "/challenges/1", "/targets?player=D", "/position-history"]

    def seen():
        return [words(other.get(at)) for at in pages] + [other.api_get(at).json for at in paths]

    before = seen()
    assert phone("C").api("/matches", sides=["C", "A"]).json[0]["status"] == "waiting"
    assert winner.api("/matches", sides=["D", "C"], competition="Squash").status_code == 201
    assert seen() == before
    assert "met on 2026-06-15" in winner.api_get("/targets").json[-1]["why_not"]


def test_the_api_runs_a_challenge(club, phone):
    challenger, defender, anyone = phone("C"), phone("A"), phone()
    assert [row["competition"] for row in anyone.api_get("/competitions").json] == ["Squash"]
    assert [row["chance"] for row in challenger.api_get("/targets").json] == [0.5, 0.5]
    issued = challenger.api("/challenges", defender="A")
    assert (issued.status_code, issued.json[0]["reply_by"]) == (201, "2026-06-20")
    assert defender.api("/challenges/1/accept").json[0]["status"] == "accepted"
    assert len(anyone.api_get("/challenges?unsettled=true&player=A").json) == 1
    assert phone("Boss").api("/challenges/1/award", side="C").json[0]["status"] == "awarded"
    assert anyone.api_get("/challenges?unsettled=true").json == []
    assert [row["player"] for row in anyone.api_get("/positions?top=2").json] == ["C", "A"]
    last = anyone.api_get("/position-history?player=C&competition=Squash").json[-1]
    assert (last["rank_before"], last["rank_after"]) == (3, 1)


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "names"),
    [
        ("/challenges", {}, 400, "missing", '"defender"'),
        ("/challenges", {"defender": 1}, 400, "wrong_type", '"defender"'),
        ("/challenges", {"defender": "B", "in": "Squash"}, 400, "unknown_field", '"in"'),
        ("/challenges", {"defender": "B"}, 400, "missing", '"competition"'),
        (
            "/challenges",
            {"defender": "A", "competition": "Squash"},
            400,
            "cannot_challenge",
            "B or C.",
        ),
        ("/challenges", {"defender": "B", "competition": "Golf"}, 404, "not_found", '"Golf"'),
        ("/challenges", {"defender": [], "competition": "Squash"}, 400, "bad_sides", "entrant"),
        ("/challenges/9/accept", {}, 404, "not_found", "challenge 9."),
        (f"/challenges/{10**30}/accept", {}, 404, "not_found", "challenge"),
        ("/challenges/9/award", {}, 403, "organiser_only", "organiser"),
    ],
)
def test_the_api_refuses_in_its_own_words(club, phone, path, body, status, code, names):
    club.add_competition("Tennis", kind="challenge")
    answer = phone("D").api(path, **body)
    assert (answer.status_code, answer.json["code"]) == (status, code), answer.json
    assert names in answer.json["error"]
    assert not re.search("--|`", answer.json["error"])


@pytest.mark.parametrize("name", ["../x", "<b>", "Ünï/code", 'a&b="c"#?'])
def test_names_stay_text_and_the_static_site_has_no_dead_end(club, phone, name):
    club.set_competition("Squash", name=name)
    club.rename_player("A", "<i>A")
    club.set_league(front_page=name)
    club.issue_challenge("C", "<i>A")
    club.record("C", "<i>A")
    club.issue_challenge("D", "B")
    club.add_league("Chess")
    chess = club.in_league("Chess")
    chess.add_competition(name, *"BC", kind="challenge", order="given")
    chess.issue_challenge("C", "B")
    player = phone("B")
    link = html.unescape(re.search(r'href="([^"]+)"[^>]*>Ladder<', player.get("/").text)[1])
    assert f"<h1>{name}</h1>" in player.text(link)
    served = [player.get(at).text for at in (link, "/enter", "/matches/1", "/challenges/1")]

    publish(club, "site")
    files = {path.name: path.read_text("utf-8") for path in Path("site").glob("*.html")}
    assert f"<h1>{name}</h1>" in html.unescape(files["index.html"])
    assert "<h1>Standings" in files["ratings.html"]
    assert {"ladder-1.html", "league-2-ladder-2.html", "challenge-3.html"} <= files.keys()
    assert not any(re.search("<b>|<i>", text) for text in [*served, *files.values()])
    for text in files.values():
        assert not re.search("<form|<button", text)
        links = set(re.findall(r'(?:href|src)="([^"#][^"]*)"', text))
        assert [each for each in links if not Path("site", each).is_file()] == []
