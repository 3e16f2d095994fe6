"""Work that every test would repeat, done once in each process. The results are the same.

A test that starts `ladder` as a process of its own takes none of these shortcuts.
"""

import gc
from contextlib import ExitStack
from functools import wraps
from pathlib import Path

import flask
import jinja2
import sqlalchemy
from alembic import command
from sqlalchemy import event, inspect
from werkzeug.routing import Rule

from ladder import Club
from ladder.club import api
from ladder.store import database
from tests import postgres_server

_ready_files = {}
_ready_databases = {}
kept_databases = ExitStack()
"""Drops the databases that others were copied from, when it is closed."""


def ready_club(db, clock, steps):
    """Return a new club after these steps. Later ones are copies of the first."""
    path, key = database.Database(db).path, (clock(), steps)
    if path and key in _ready_files:
        path.touch(0o600)
        path.write_bytes(_ready_files[key])
    elif not path and key in _ready_databases:
        postgres_server.copy(_ready_databases[key], db)
    else:
        club = Club.create(db, timezone="UTC", clock=clock)
        for step in steps:
            step(club)
        if path:
            _ready_files[key] = path.read_bytes()
        else:
            _ready_databases[key] = kept_databases.enter_context(postgres_server.database())
            postgres_server.copy(db, _ready_databases[key])
    club = Club(db, clock=clock)
    if not path:
        reuse_connections(club.database._engine)
    return club


def reuse_connections(engine):
    """Pool a club's connections to PostgreSQL, which starts a process for each new one."""
    engine.pool = sqlalchemy.QueuePool(
        engine.pool._creator, max_overflow=-1, dialect=engine.dialect
    )


def take_all(patch):
    copy_migrated_tables(patch)
    copy_the_sample_club(patch)
    skip_waiting_for_the_disk(patch)
    share_compiled_sql(patch)
    share_compiled_templates(patch)
    share_compiled_routes(patch)
    # The collector would otherwise spend a tenth of the time on modules and these caches.
    gc.freeze()
    gc.set_threshold(50_000, 20)


def copy_migrated_tables(patch):
    """Migrate only the first empty database to each revision, and give later ones its tables."""
    upgrade, scripts = command.upgrade, {}

    def upgrade_or_copy(config, revision):
        connection = config.attributes["connection"]
        key = connection.dialect.name, revision
        if inspect(connection).get_table_names():
            upgrade(config, revision)
        elif key in scripts:
            for statement in scripts[key]:
                connection.exec_driver_sql(*statement)
        else:
            scripts[key] = _script_of(connection, lambda: upgrade(config, revision))

    patch.setattr(command, "upgrade", upgrade_or_copy)


def _script_of(connection, migrate):
    """Migrate, and return statements that build the same tables."""
    if connection.dialect.name == "sqlite":
        migrate()
        _begin, *dump, _commit = connection.connection.driver_connection.iterdump()
        return [(statement,) for statement in dump]
    script = []

    def note(_connection, _cursor, statement, values, *_):
        if not statement.lstrip().startswith("SELECT"):
            script.append((statement, values))

    event.listen(connection, "before_cursor_execute", note)
    migrate()
    event.remove(connection, "before_cursor_execute", note)
    return script


def copy_the_sample_club(patch):
    """Build the first sample club of each day, and give later ones in new files its bytes."""
    demo, files = Club.demo, {}

    @wraps(demo.__func__)
    def build_or_copy(_cls, db="ladder.db"):
        path = isinstance(db, str | Path) and database.Database(db).path
        if not path or path.exists():
            return demo(db)
        day = api.real_clock().date()
        if day in files:
            path.touch(0o600)
            path.write_bytes(files[day])
        club = demo(db)
        files.setdefault(day, path.read_bytes())
        return club

    patch.setattr(Club, "demo", classmethod(build_or_copy))


def skip_waiting_for_the_disk(patch):
    """Let a commit return before it is on the disk. That matters only if the power fails."""
    begin_writing = database.begin_writing

    def begin_without_syncing(connection, foreign_keys=True):
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        begin_writing(connection, foreign_keys)

    patch.setattr(database, "begin_writing", begin_without_syncing)


def share_compiled_sql(patch):
    """Compile each query once, and not once for each club."""
    compiled, dialects = sqlalchemy.util.LRUCache(5000), {}

    def create_engine(url, **options):
        engine = sqlalchemy.create_engine(url, **options)
        if engine.name in dialects:
            # A query is compiled for one dialect object, so the engines must share that too.
            engine.dialect = dialects[engine.name]
            engine.update_execution_options(compiled_cache=compiled)
        return engine

    urls = ["sqlite://"]
    if postgres_server.URL:
        urls.append(f"{postgres_server.URL}/postgres".replace("://", "+psycopg://", 1))
    for url in urls:
        with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect() as first:
            dialects[first.dialect.name] = first.dialect
    patch.setattr(database, "create_engine", create_engine)


class _Templates(jinja2.BytecodeCache):
    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get(bucket.checksum)

    def dump_bytecode(self, bucket):
        self.code[bucket.checksum] = bucket.code


def share_compiled_templates(patch):
    """Compile each template once, and not once for each application."""
    patch.setattr(flask.Flask, "jinja_options", {"bytecode_cache": _Templates()})


def share_compiled_routes(patch):
    """Compile the function that builds each route's addresses once."""
    compile_builder, builders = Rule._compile_builder, {}

    def shared(rule, append_unknown=True):
        key = rule.rule, repr(rule.defaults), append_unknown
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    patch.setattr(Rule, "_compile_builder", shared)
