"""Importing by upload."""

import http.client
import io
import json
import os
import time

import openpyxl
import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from ladder.web.organise.uploads.storage import Upload, Uploads
from ladder.web.server.limits import LARGEST_FILE
from ladder.web.server.work_folder import WorkFolder
from tests.files.saving import as_xlsx
from tests.observing import ratings
from tests.web.forms import Page, open_page
from tests.web.serving import served

SHEET = "Date,Winner,Loser\n2020-03-01,A,B\n2020-03-02,C,Éva\n"


@pytest.fixture
def boss(phone):
    return phone("Boss")


def upload(phone, content, name="club.csv", kind="results"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    fields = {"form_key": phone.form_key, "kind": kind, "file": FileStorage(file, name)}
    # The client would put a large body in a file, and leave that open.
    boundary, body = encode_multipart(fields)
    sent = {"data": body, "content_type": f"multipart/form-data; boundary={boundary}"}
    page = Page(phone, phone.client.post("/organise/import", **sent, follow_redirects=True))
    assert " --" not in page.text
    return page


def send(phone, path, content, **options):
    data = {"file": (io.BytesIO(content.encode()), "club.csv"), "options": json.dumps(options)}
    return phone.client.post(path, data=data, headers={"Authorization": f"Bearer {phone.token}"})


def test_a_file_is_seen_first_imported_once_and_can_be_undone(club, boss):
    seen = upload(boss, SHEET, name="../<b>x<b>.csv")
    for words in ("A beat B on 2020-03-01", "1 new player: Éva", "Whom it moves", "<b>x<b>.csv"):
        assert words in seen.text
    assert club.size().matches == 0
    seen.press("Import")
    done = seen.press("Import")
    assert club.size().matches == 2
    assert "Already imported" in open_page(boss, seen.path).text
    done.press("Undo").press("Save")
    assert "Éva" not in ratings(club)


def test_a_sheet_is_remembered_by_its_name_and_shows_its_differences(club, boss):
    upload(boss, SHEET).press("Import")
    grown = SHEET + "2020-03-03,B,D\n"
    assert "Imported 1 match from club.csv" in upload(boss, grown).press("Import").text
    asked = upload(boss, grown.replace("A,B", "B,A"))
    assert "WasA beat B on 2020-03-01NowB beat A" in asked.text
    assert "Edited 1 match" in asked.follow("Follow the sheet").press("Import").text


def test_columns_are_chosen_from_menus_and_remembered(club, boss):
    assert "C\\x1bD" in upload(boss, "Foo,Bar\nA,B\nC\x1bD,E\n").text
    sheet = "Foo,Bar\nA,B\nC,D\n"
    asked = upload(boss, sheet)
    assert "1FooBar" in asked.text
    twice = asked.press("Read it again", column_A="winner", column_B="winner")
    assert "Two columns" in twice.text
    twice.press("Read it again", column_A="loser").press("Import")
    assert ratings(club)["B"] > ratings(club)["A"]
    assert "column A as “Loser”" in upload(boss, sheet + "A,D\n").text


@pytest.mark.parametrize(
    ("sheet", "answer", "understood"),
    [
        ("Ann,Bo\nBo,Cy\n", "These are right", "Ann beat Bo"),
        ("Opponent,Score\nBo,1-3\n", {"me": "Ann"}, "Bo beat Ann 3-1"),
        ("Winner,Loser,Status\nA,B,Ausência\n", {"status_Ausência": "forfeit"}, "A beat B w/o"),
        (SHEET + "2020-03-04,A,A\n", "Leave out the bad rows", "Imported 2 matches"),
        ("Winner,Loser\nBosss,A\n", "Look-alike names are new players", "Bosss beat A"),
        ("Date,Winner,Loser,League\n2020-03-01,A,B,East\n", "Read no league", "A beat B"),
        ("Name,Rating\nZed,1700\n", "Read it as players", "1 starting value"),
        ("Date,Winner,Loser\n1/2/2020,A,B\n", {"date_order": "mdy"}, "2020-01-02"),
        ("Winner,Loser\nA,B\n", {"on": "2020-05-06"}, "A beat B on 2020-05-06"),
        ("Winner,Loser\nDvořák,B\n".encode("cp1250"), {"encoding": "cp1250"}, "Dvořák beat B"),
        ("Date,Home,Away\n2020-03-01,A,B\n2020-03-08,B,C\n", {"create": "Cup"}, "Arranged 2"),
    ],
)
def test_each_question_is_answered_on_the_page(boss, sheet, answer, understood):
    page = upload(boss, sheet)
    page = page.follow(answer) if isinstance(answer, str) else page.press("Read it again", **answer)
    assert understood in page.text
    assert any("Undo" in form["buttons"] for form in page.press("Import").forms)


def test_readings_are_shown_as_matches_in_words_with_no_field_named(boss):
    rows = ["xa,ya,za,wa", "Ann,Bo,1-0,1-2", "Bo,Cy,0-0,3-0", "Cy,Ann,1-1,1-4", "Bo,Ann,0-1,0-1"]
    question = upload(boss, "\n".join(rows)).text.partition("The top of the file")[0]
    for words in ("Which of these is right?", "Bo drew with Cy 0-0", "Ann beat Cy 4-1"):
        assert words in question
    assert question.count("These are right") == 2
    assert "player1" not in question


def test_a_chosen_reading_and_a_remembered_status_can_be_changed(boss):
    chosen = upload(boss, "Ann,Bo\nBo,Cy\n").follow("These are right")
    assert "Which of these is right?" in chosen.follow("forget the columns that you chose").text
    sheet = "Winner,Loser,Status\nA,B,Ausência\n"
    upload(boss, sheet).press("Read it again", status_Ausência="played").press("Import")
    again = upload(boss, sheet).press("Read it again", status_Ausência="forfeit")
    assert "A beat B w/o" in again.text


def test_a_list_of_fixtures_is_asked_for_its_competition(club, boss):
    club.add_competition("Winter", *"ABC", kind="round-robin", on="2020-01-01")
    asked = upload(boss, "Date,Home,Away\n2020-03-01,A,B\n", kind="fixtures")
    assert "Which competition" in asked.text
    done = asked.press("Read it again", competition="Winter").press("Import")
    assert "Arranged 1 fixture of Winter" in done.text


def test_a_worksheet_is_chosen_from_a_menu(boss):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, row in {"Spring": ["A", "B"], "Autumn": ["C", "D"]}.items():
        sheet = book.create_sheet(name)
        sheet.append(["Winner", "Loser"])
        sheet.append(row)
    book.save(file)
    page = upload(boss, file.getvalue(), "club.xlsx").press("Read it again", sheet="Autumn")
    assert "C beat D" in page.text


@pytest.mark.parametrize("last_row", [["E", "F"], ["E", "E"]], ids=["sound", "bad"])
def test_the_page_shows_the_worksheet_that_was_read(boss, last_row):
    book = as_xlsx([["Club rules"]], [["Winner", "Loser"], ["C", "D"], last_row])
    text = upload(boss, book, "club.xlsx").text
    assert "1WinnerLoser" in text
    assert "Club rules" not in text


@pytest.mark.parametrize(
    ("sheet", "kind", "words"),
    [
        ("Date,Winner,Loser\n1/2/2020,A,B\n", "results", "Which comes first? Say so under"),
        ("Date,Winner,Loser\n13/2/2020,A,B\n2/13/2020,A,B\n", "results", "or set “Order of"),
        ("Foo,Bar,Baz,Qux\nA,1,2,3\n", "players", "which, with the menus above"),
    ],
)
def test_a_remedy_does_not_spell_out_what_to_type(boss, sheet, kind, words):
    assert words in upload(boss, sheet, kind=kind).text


def test_what_has_changed_since_the_page_was_drawn_is_shown_again(club, boss):
    seen = upload(boss, SHEET)
    assert "Nothing was saved" in seen.press("Import", column_B="loser", column_C="winner").text
    club.record("A", "C")
    again = seen.press("Import")
    assert "Nothing was saved" in again.text
    assert club.size().matches == 1
    again.press("Import")
    assert club.size().matches == 3


def test_two_organisers_have_their_own_uploads_and_add_a_sheet_once(app, club, boss):
    other = type(boss)(app, club.issue_links("A", organiser=True).rows[0].token)
    mine, theirs = upload(boss, SHEET), upload(other, SHEET)
    gone = open_page(other, mine.path)
    assert (gone.status, "Choose it again" in gone.text) == (410, True)
    mine.press("Import")
    assert "2 were already on file" in theirs.press("Import").text
    assert club.size().matches == 2


def test_uploads_are_private_and_expire_and_make_room(tmp_path):
    work = WorkFolder(tmp_path / "club.db", "club.db")
    uploads, upload = Uploads(work, "me"), Upload("a.csv", b"Secret".ljust(LARGEST_FILE))
    keys = [uploads.keep(upload) for _ in range(6)]
    assert [uploads.get(key) == upload for key in keys] == [False] + [True] * 5
    assert Uploads(work, "another").get(keys[-1]) is None
    files = list(tmp_path.glob("club.db.work/recent/*"))
    assert [b"Secret" in file.read_bytes() for file in files] == [False] * 5
    for file in files:
        os.utime(file, (0, time.time() - 3601))
    assert uploads.get(keys[-1]) is None
    work.recent.drop_expired()
    assert not any(file.exists() for file in files)


def test_only_an_organiser_may_send_much(club, phone, boss):
    refused = upload(boss, bytes(LARGEST_FILE + 1))
    assert (refused.status, "limit of 10 MB" in refused.text) == (413, True)
    assert upload(phone("A"), bytes(40_000)).status == 413
    assert boss.post("/enter", note="x" * 40_000).status_code == 413
    form = open_page(boss, "/organise/do/add_players")
    assert form.press("Save", names="Zed" + "\n" * 40_000).status == 200
    assert "Zed" in ratings(club)


def test_the_server_takes_a_large_body_only_from_an_organiser(club):
    token = club.issue_links("Boss", organiser=True).rows[0].token
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    body = head + SHEET.encode() + (b" " * 999 + b"\n") * 600 + b"\r\n--x--\r\n"

    def post(body, **headers):
        connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=20)
        headers["Content-Type"] = "multipart/form-data; boundary=x"
        connection.request("POST", "/api/import", body, headers)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    boss, waiting = {"Authorization": f"Bearer {token}"}, {"Expect": "100-continue"}
    with served() as address:
        assert post(body)[0] == 401
        assert post(None, **waiting, **{"Content-Length": str(len(body))})[0] == 401
        assert post(body, **boss)[0] == 200
        for _, text in (
            post(bytes(2 * LARGEST_FILE), **boss),
            post(None, **boss, **{"Content-Length": str(10**10)}),
        ):
            assert (json.loads(text)["code"], "10 MB" in text) == ("over_limit", True)


def test_the_api_imports_with_pythons_keywords(club, phone, boss):
    columns = {"winner": "C", "loser": "B"}
    (trial,) = send(boss, "/api/import", SHEET, dry_run=True, columns=columns).json
    assert (trial["entry"], trial["first_rows"][0]) == (None, "B beat A on 2020-03-01")
    assert send(boss, "/api/import", SHEET).json[0]["added"] == 2
    refusal = send(boss, "/api/import", SHEET.replace("A,B", "B,A")).json
    assert (refusal["code"], '"sync"' in refusal["error"]) == ("sheet_changed", True)
    send(boss, "/api/import-players", "Zed,1700\n")
    assert ratings(club)["Zed"] == 1700
    assert send(phone("A"), "/api/import", SHEET).status_code == 403
    assert send(boss, "/api/import?dry_run=1", SHEET).status_code == 400
    for bad in ({"new": "4"}, {"columns": []}, {"order": "up"}, {"progress": 1}, {"sync": "no"}):
        assert send(boss, "/api/import", SHEET, **bad).status_code == 400
