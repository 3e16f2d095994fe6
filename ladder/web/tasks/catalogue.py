"""Every task, by the name of its method."""

from ladder.web.tasks import competitions, fixtures, leagues, links, matches, members, records

TASKS = {
    task.method: task
    for module in (members, links, matches, leagues, competitions, fixtures, records)
    for task in module.TASKS
}
