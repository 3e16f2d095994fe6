"""Throwaway databases on the PostgreSQL server that is named for tests, if one is."""

import os
import uuid
from contextlib import contextmanager

URL = os.environ.get("LADDER_TEST_POSTGRES")


@contextmanager
def database():
    """Give the URL of an empty database."""
    import psycopg

    name = f"ladder_{uuid.uuid4().hex}"
    with psycopg.connect(f"{URL}/postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{URL}/{name}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def copy(source, target):
    """Make the database at one URL a copy of that at another. Nobody may be connected to either."""
    import psycopg

    template, name = (url.rpartition("/")[2] for url in (source, target))
    with psycopg.connect(f"{URL}/postgres", autocommit=True) as server:
        server.execute(f"DROP DATABASE {name}")
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
