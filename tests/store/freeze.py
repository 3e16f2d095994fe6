"""Save an invented club at the latest revision: `python -m tests.store.freeze`."""

import json
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import DateTime, LargeBinary, MetaData, select

from ladder import ChatAccount, Club
from ladder.club.access.mailed_links import add_mailed_link
from ladder.store import blocks
from ladder.store.database import Database
from ladder.store.models import metadata
from ladder.store.schema import REVISIONS, migrate

FILLED = Path(__file__).with_name("revisions")


def as_text(value):
    return value.hex() if isinstance(value, bytes) else str(value)


def fill(db, revision, name=None):
    """Load a club as that revision wrote it. Each file is frozen once its revision is released."""
    tables = json.loads((FILLED / f"{name or revision}.json").read_text("utf-8"))
    database = Database(db)
    if database.path:
        database.path.touch()
    with database.writing() as connection:
        migrate(connection, revision)
        built = MetaData()
        built.reflect(connection)
        for name, (columns, *rows) in tables.items():
            table = built.tables[name]
            readers = {
                column.name: read
                for column in table.c
                for kind, read in ((DateTime, datetime.fromisoformat), (LargeBinary, bytes.fromhex))
                if isinstance(column.type, kind)
            }
            for row in rows:
                values = dict(zip(columns, row, strict=True))
                connection.execute(
                    table.insert(),
                    values | {name: read(values[name]) for name, read in readers.items()},
                )
        connection.commit()
    return tables


def act(club):
    """Put a row in every table."""
    club.add_players("Ada", "Bo", "Cy", "Dée", "Eli", "Twin")
    club.edit_player("Ada", rating=1600, games=12)
    club.add_league("doubles", preset="football")
    club.in_league("doubles").set_league(players_are="teams")
    club.in_league("doubles").record("Ada+Bo", "Cy+Dée", score="3-0", home="Ada", on="2026-01-05")
    club.record("Ada", "Bo", score="11-9 9-11 11-7", on="2026-01-05", note="first night")
    club.record("Bo", "Cy=Twin", on="2026-01-06 19:30")
    club.record("Eli", "Ada", score="w/o", on="2026-01-07")
    club.set_rules(k=24, regress=0.25, since="2026-02-01")
    club.start_season("Spring", on="2026-03-01", reset=True)
    club.adjust_player("Bo", by=-20, on="2026-03-02")
    club.edit_match(2, "Bo", "Ada")
    club.void_match(4, reason="entered by mistake")
    club.undo()
    club.merge_players("Twin", "Dée")
    club.retire_player("Eli")
    visitor = club.visitor(club.issue_links("Cy", address="https://ladder.example").rows[0].token)
    reported = club.for_visitor(visitor).report_result(["Bo", "Cy"], {}, request_key="one")
    club.for_visitor(visitor).dispute_match(reported.match.match, score="1-3", reason="a slip")
    secretary = club.for_visitor(club.visitor(club.add_organiser("Sec").rows[0].token))
    secretary.report_result(["Ada", "Cy"], {}, request_key="one")
    secretary.add_organiser("Sec")
    club.set_league(readers="members")
    club.set_league(win_points=2, season="Spring")
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "april.csv")
        sheet.write_text("date,winner,loser\n2026-04-01,Ada,Bo")
        club.import_results(sheet)
    club.rename_player("Cy", "Cyrus", request_key="one")
    club.add_competition("Squash", kind="challenge", order="given", on="2026-04-02", idle_days=30)
    club.accept_challenge(
        club.issue_challenge("Dée", "Bo", on="2026-04-03").challenge, on="2026-04-04"
    )
    club.record("Dée", "Bo", on="2026-04-05")
    club.mark_away("Squash", "Ada", until="2026-07-01")
    club.add_competition("Boxes", kind="boxes", group_size=2, on="2026-05-01")
    first, second = club.fixtures(competition="Boxes")
    club.record(first.side2, first.side1, score="3-1", on="2026-05-02")
    club.award_fixture(second.fixture, second.side1, on="2026-05-28")
    club.adjust_player("Bo", points=-1, competition="Boxes")
    club.next_in_competition("Boxes")
    club.add_channel("json://127.0.0.1:9/club")
    club.add_channel("json://127.0.0.1:9/bo", player="Bo")
    club.issue_challenge("Bo", "Dée")
    act_with_squads(club)
    act_as_members(club)
    act_in_chat(club)


def act_with_squads(club):
    club.add_players("Gus", "Hal")
    club.set_label("Golf", lowest_wins=True)
    club.record("Gus", "Hal", score="70-75", label="golf")
    club.rename_label("Golf", "Minigolf")
    club.set_rules(label_weight=[("Minigolf", 0.5)], since="2026-06-01")
    club.add_squad("Crown", "Ada", "Gus", captain="Gus", venue="The Crown")
    club.add_squad("Anchor", "Bo", "Hal")
    club.leave_squad("Anchor", "Bo", on="2026-07-01")
    club.add_competition("Pool", "Crown", "Anchor", kind="round-robin", scorecard="2s", meetings=2)
    first, second = club.fixtures(competition="Pool")
    club.score_fixture(first.fixture, rubbers=["Hal beat Ada 3-1", "Crown w/o"])
    gus = club.for_visitor(club.visitor(club.issue_links("Gus").rows[0].token))
    gus.score_fixture(second.fixture, rubbers=["Ada drew with Bo", "Gus beat Hal"])
    club.add_competition("Padel", "Ada", "Bo", "Gus", "Hal", kind="social", total=24)
    club.score_fixture(club.fixtures(competition="Padel")[0].fixture, "15")


def act_as_members(club):
    club.set_mail_sender("mailto://127.0.0.1:9?from=club@example.org")
    club.edit_player("Bo", email="bo@example.org", phone="+44 7700 900001", fields=["Box=1"])
    link = club.issue_links("Bo").rows[0].token
    bo = club.for_visitor(club.visitor(club.sign_in(link, "A phone")))
    bo.change_own_details(share="opponents", hears=["matches"])
    bo.propose_times("2026-06-20 19:00", challenge=2)
    bo.go_away("2026-06-18")
    with club._session.writing() as view:
        add_mailed_link(view, 2, "sign in", "bo@example.org")
    key = club.invite_newcomers().link.rpartition("/")[2]
    club.ask_to_join(key, "Fay", "A phone")
    club.forget_player("Eli", yes=True)
    club.edit_player("Bo", fields=["Box=2"])


def act_in_chat(club):
    club.add_slack_bot("C0INVENTED", "xoxb-invented-for-tests", "xapp-invented-for-tests")
    club.note_bot_connected(*club.bot_logins(), "T0INVENTED")
    account = ChatAccount("slack", "T0INVENTED", "U0BO")
    club.connect_chat(account, club.chat_code("Bo").code)
    club.ask_in_chat(account.of_user("U0ADA"), "ada", "Ada", is_member=True)


def main():
    blocks.BLOCK_SIZE = 3
    with tempfile.TemporaryDirectory() as folder:
        now = datetime(2026, 6, 15, tzinfo=UTC)
        club = Club.create(
            Path(folder, "club.db"),
            name="An invented club",
            timezone="UTC",
            actor="organiser",
            clock=lambda: now,
        )
        act(club)
        parts = []
        with club.database.reading() as connection:
            for table in metadata.sorted_tables:
                rows = connection.execute(select(table).order_by(*table.primary_key))
                lines = (
                    json.dumps(list(row), default=as_text, ensure_ascii=False)
                    for row in (rows.keys(), *rows)
                )
                parts.append(f'"{table.name}": [\n  ' + ",\n  ".join(lines) + "\n]")
    with (FILLED / f"{REVISIONS[-1]}.json").open("x", encoding="utf-8") as file:
        file.write("{\n" + ",\n".join(parts) + "\n}\n")


if __name__ == "__main__":
    main()
