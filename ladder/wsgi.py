"""`ladder.wsgi:application` serves the club that LADDER_DB names. docs/running.md has the rest."""

import os

from ladder.web.hosting.worker import Worker
from ladder.web.server.settings import from_environment

application = Worker(from_environment(os.environ), not os.environ.get("LADDER_NO_THREADS"))
