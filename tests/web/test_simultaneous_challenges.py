"""Two requests at once, to a real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Barrier

from ladder import Club
from tests.web.serving import served


def test_two_challenges_of_one_player_give_one_challenge_and_one_refusal():
    club = Club.create("ladder.db")
    club.add_players(*"ABC")
    club.add_competition("Squash", *"ABC", kind="challenge", order="given")
    tokens, together = [club.issue_links(name).rows[0].token for name in "BC"], Barrier(2)

    def challenge(token):
        connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        together.wait()
        connection.request("POST", "/api/challenges", json.dumps({"defender": "A"}), headers)
        response = connection.getresponse()
        answer = response.status, json.load(response)
        connection.close()
        return answer

    with served() as address, ThreadPoolExecutor(2) as pool:
        answers = dict(pool.map(challenge, tokens))
    (issued,) = club.challenges()
    assert sorted(answers) == [201, 400]
    assert (answers[400]["code"], answers[400]["field"]) == ("cannot_challenge", "defender")
    assert f"with {issued.challenger}" in answers[400]["error"]
