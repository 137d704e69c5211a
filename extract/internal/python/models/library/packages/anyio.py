from asyncio import TaskGroup as create_task_group


def run(function, *args, **options):
    return result_of(function(*args))
