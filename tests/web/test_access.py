"""Every action has a page, every route says who may use it, and those it does not are refused."""

import inspect
import re
from pathlib import Path

import pytest

import ladder.web
from ladder import Club
from ladder.inputs import parameter_fields
from ladder.web.app import create_app
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.server.security import who_may_use
from tests.observing import every_report

WITHOUT_A_PAGE = {
    "restore": "It takes a path on the server. The pages restore an upload, once it is checked.",
    "export": "It writes to a path on the server. The pages offer the same rows as downloads.",
    "record": "The pages enter a result with report_result, which asks about a match on file.",
    "connect_chat": "It is for a chat account. The pages make the code that it takes.",
}
WEB = Path(ladder.web.__file__).parent


def is_action(name):
    method = getattr(Club, name)
    parameters = inspect.signature(method).parameters.values() if callable(method) else ()
    inputs = {field.name for parameter in parameters for field in parameter_fields(parameter)}
    return "dry_run" in inputs or name == "export"


def test_every_action_has_a_page_or_a_reason_for_having_none():
    actions = {name for name in dir(Club) if name[0] != "_" and is_action(name)}
    folders = "pages", "members", "organise", "organise/uploads"
    pages = [path for folder in folders for path in WEB.glob(f"{folder}/*.py")]
    routes = "".join(path.read_text() for path in pages)
    templates = "".join(path.read_text() for path in WEB.glob("templates/**/*.html"))
    linked = {name for name in TASKS if re.search(f"""["']{name}["']""", templates)}
    called = set(re.findall(r"\bclub\.(\w+)", routes))
    assert len(actions) > 50
    assert actions - linked - called == WITHOUT_A_PAGE.keys()


def test_every_route_says_who_may_use_it(app):
    with app.app_context():
        assert [
            rule.rule for rule in app.url_map.iter_rules() if not who_may_use(rule.endpoint)
        ] == []


def test_a_route_that_does_not_say_is_refused_to_everyone(club):
    app = create_app(club)
    app.add_url_rule("/forgotten", "forgotten", lambda: "Anyone can see this.")
    assert app.test_client().get("/forgotten").status_code == 403


def requests_for(app, who):
    """Yield the method and a path of each request that only these may make."""
    with app.app_context():
        rules = [rule for rule in app.url_map.iter_rules() if who_may_use(rule.endpoint) == who]
    for rule in rules:
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
        for task in TASKS if "<method>" in path else [""]:
            for method in rule.methods & {"GET", "POST"}:
                yield method, re.sub("<.*?>", "1", path.replace("<method>", task))


def ask(phone, method, path, **options):
    if path.startswith("/api/"):
        return phone.api_get(path[4:]) if method == "GET" else phone.api(path[4:])
    return phone.get(path) if method == "GET" else phone.post(path, **options)


@pytest.mark.parametrize(
    ("who", "name"), [("organiser", None), ("organiser", "A"), ("player", None)]
)
def test_those_whom_a_route_does_not_allow_are_refused(club, app, phone, who, name):
    club.record("A", "B")
    visitor, before = phone(name), every_report(club)
    answers = {each: ask(visitor, *each).status_code for each in requests_for(app, who)}
    assert len(answers) > (70 if who == "organiser" else 5)
    assert {each for each, status in answers.items() if status not in (401, 403)} == set()
    assert every_report(club) == before


def test_a_forged_form_is_refused_on_every_route(club, app, phone):
    club.record("A", "B")
    boss, other, before = phone("Boss"), phone("A"), every_report(club)
    paths = [
        path
        for who in ("organiser", "player")
        for method, path in requests_for(app, who)
        if method == "POST"
    ]
    for path in paths:
        answers = [
            boss.client.post(path, data={"form_key": other.form_key}, headers={}),
            boss.client.post(path),
            boss.post(path, headers={"Origin": "https://elsewhere.example"}),
        ]
        assert {each.status_code for each in answers} <= {401, 403}, path
    assert len(paths) > 70
    assert every_report(club) == before
