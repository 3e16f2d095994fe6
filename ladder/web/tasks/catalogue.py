"""Every task, by the name of its method."""

from ladder.web.tasks import competitions, fixtures, leagues, members, records

TASKS = {
    task.method: task
    for module in (members, leagues, competitions, fixtures, records)
    for task in module.TASKS
}
