"""Every task, by the name of its method."""

from ladder.messages import Command
from ladder.web.organise.tasks import competitions, fixtures, leagues, members, records, squads

TASKS = {
    task.name: task
    for module in (members, leagues, competitions, fixtures, squads, records)
    for task in module.TASKS
}


def title_of(command: Command) -> str | None:
    """Return what the pages call the task that does what a command does, if there is one."""
    fitting = {
        task.command.line: task
        for task in TASKS.values()
        if task.command and f"{command.line} ".startswith(f"{task.command.line} ")
    }
    if not fitting:
        return None
    task = fitting[max(fitting, key=len)]
    return task.found_at or f"“{task.title}”"
