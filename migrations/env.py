"""Alembic's entry point.

`ladder` passes its own connection, which already holds the club's lock. From a shell,
`alembic revision --autogenerate` compares the models with the club that LADDER_DB names.
"""

import os

from alembic import context
from sqlalchemy import Connection

from ladder.store.database import Database
from ladder.store.models import metadata


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(os.environ.get("LADDER_DB", "ladder.db")).writing(foreign_keys=False) as own:
        run(own)
        own.commit()
