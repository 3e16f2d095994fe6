"""Every task, by the name of its method."""

from ladder.web.tasks import competitions, fixtures, leagues, matches, members, records

TASKS = {
    task.method: task
    for module in (members, matches, leagues, competitions, fixtures, records)
    for task in module.TASKS
}
