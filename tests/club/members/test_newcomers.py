import pytest

from tests.mail_server import token_in
from tests.observing import faults
from tests.refusals import refused


@pytest.fixture
def key(club):
    return club.invite_newcomers(address="http://localhost").link.rpartition("/")[2]


def test_a_newcomer_waits_and_is_then_signed_in_and_mailed(club, key, mailed):
    club.issue_links("Ann", organiser=True)
    token = club.ask_to_join(key, "Eve", "A phone", email="eve@example.org", share="opponents")
    assert (club.visitor(token), club.is_waiting(token)) == (None, True)
    assert list(mailed()) == ["ann@example.org"]
    assert "Eve" not in str([club.players(), club.audit()])
    club.admit_newcomer(1)
    assert (club.visitor(token)[1:3], club.newcomers()) == (("Eve", False), [])
    assert (club.member("Eve").share, club.member("Eve").own) == ("opponents", ["share"])
    assert club.visitor(token_in(mailed()["eve@example.org"])).name == "Eve"
    club.undo()
    assert (club.visitor(token), faults(club)) == (None, [])


@pytest.mark.parametrize("name", ["ann", "Bo"])
def test_nobody_claims_a_member_by_their_name_or_address(club, key, name):
    club.rename_player("Bo", "Bob")
    token = club.ask_to_join(key, name, "A phone", email="ann@example.org")
    assert club.newcomers()[0].is_name_taken
    with refused("name_taken", "name"):
        club.admit_newcomer(1)
    club.admit_newcomer(1, name="Eve")
    assert club.visitor(token).name == "Eve"


def test_the_organiser_is_told_of_a_newcomer_with_a_members_number(club, key):
    club.ask_to_join(key, "Bob", "A phone", phone="07700 900002")
    assert club.newcomers()[0].like == "Bo"


def test_nothing_is_kept_of_someone_who_is_turned_down(club, key):
    token = club.ask_to_join(key, "Eve", "A phone")
    club.decline_newcomer(1)
    assert (club.is_waiting(token), "Eve" in str(club.audit())) == (False, False)
    with refused("not_found"):
        club.admit_newcomer(1)


def test_an_invitation_lasts_30_days_from_its_renewal_unless_it_is_revoked(club, key, clock):
    clock.advance(days=29)
    assert club.invite_newcomers().link.endswith(key)
    clock.advance(days=29)
    assert club.for_visitor(None).poster(key)
    clock.advance(days=1)
    with refused("not_found"):
        club.ask_to_join(key, "Eve", "A phone")
    new = club.invite_newcomers().link.rpartition("/")[2]
    assert (club.poster(key), club.revoke_invitation().entry > 0, club.poster(new)) == (
        None,
        True,
        None,
    )


def test_only_so_many_can_wait_and_a_second_tap_is_one(club, key, monkeypatch):
    monkeypatch.setattr("ladder.club.members.newcomers.MOST_WAITING", 2)
    for name in ("Eve", "Eve", "Fay"):
        club.ask_to_join(key, name, "A phone")
    with refused("over_limit"):
        club.ask_to_join(key, "Gus", "A phone")
    assert [row.name for row in club.newcomers()] == ["Eve", "Fay"]
