"""Short ways for tests to look at a club."""

import io
from itertools import groupby

from ladder.store.models import metadata


def ratings(club):
    return {row.player: round(row.rating, 2) for row in club.standings()}


def summaries(club):
    return [row.summary for row in club.matches()]


def statuses(club):
    return [row.status for row in club.matches(statuses=["counted", "void", "waiting", "disputed"])]


def every_report(club):
    """All that a club says, apart from its audit."""
    club.catch_up()
    with club.database.kept_open():
        return _every_report(club.as_it_stands())


def _every_report(club):
    reports = [club.about(), club.open_results(), club.contacts(), club.open_cards()]
    reports += [club.squad(row.squad) for row in club.squads()]
    for league in club.leagues():
        view = club.in_league(league.name)
        reports += [view.standings(), view.points_table(), view.history(), view.players()]
        seasons, competitions = view.seasons(), view.competitions()
        reports += [view.rules(), seasons, view.labels()]
        reports += [view.points_table(season=row.season) for row in seasons]
        reports.append(view.matches(statuses=["counted", "void", "waiting", "disputed"]))
        reports += [competitions, view.competition_names(), view.challenges()]
        for name, kind in ((row.competition, row.kind) for row in competitions):
            if kind == "challenge":
                reports += [view.positions(name), view.position_history(competition=name)]
            else:
                reports += [view.tournament_overview(name), view.fixtures(competition=name)]
        for row in competitions:
            if row.scorecard:
                reports += [view.rubbers(row.competition), view.averages(row.competition)]
    return reports


def every_row(club):
    """All that a club stores, table by table."""
    with club.database.reading() as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }


def faults(club):
    return [check.detail for check in club.verify() if not check.ok]


def sql(club, statement):
    """Go behind the club's back."""
    with club.database.writing(foreign_keys=False) as connection:
        result = connection.exec_driver_sql(statement)
        rows = result.all() if result.returns_rows else None
        connection.commit()
    return rows


def file(*lines):
    return io.BytesIO("\n".join(lines).encode())


def order(club, name=None, **filters):
    """A ladder from the top down, as in "AEBCDF"."""
    return "".join(row.player for row in club.positions(name, **filters))


def signed_in(club, name):
    """The club as a player with a new link has it."""
    return club.for_visitor(club.visitor(club.issue_links(name).rows[0].token))


def groups(club, name="T", **filters):
    """A tournament's tables from the top down, as in "BAC EDF"."""
    tables = groupby(club.competition_table(name, **filters), lambda row: row.group)
    return " ".join("".join(row.player for row in rows) for _, rows in tables)


def points(club, name="T", **filters):
    return {row.player: row.points for row in club.competition_table(name, **filters)}


def pairings(club, name="T", **filters):
    """A tournament's fixtures, as in "AD BC ??"."""
    rows = club.fixtures(competition=name, **filters)
    return " ".join(f"{row.side1 or '?'}{row.side2 or '?'}" for row in rows)


def play(club, results, **details):
    """Record results such as "AB3-1 CD", in which the first named wins unless the score differs."""
    for each in results.split():
        club.record(each[0], each[1], score=each[2:] or None, **details)
