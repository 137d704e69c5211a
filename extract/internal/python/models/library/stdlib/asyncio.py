"""A task runs when it is awaited. One that nothing awaits is a callback, which may run at any time."""

from inspect import iscoroutine, iscoroutinefunction

TimeoutError = TimeoutError


class CancelledError(BaseException): ...


class Task:
    __sealed__ = True

    def __init__(self, awaitable, **options):
        self.awaitable = later(awaitable)

    def __await__(self):
        return result_of(self.awaitable)

    def __getattr__(self, name):
        return absent() if name.startswith("__") else unknown("the state of a task is not known")


create_task = ensure_future = Task


def run(main, **options):
    return result_of(main)


async def gather(*awaitables, **options):
    return together(awaitables)


async def wait(awaitables, **options):
    together(list(awaitables))
    return unknown("it is not known which tasks finish first")


async def wait_for(awaitable, timeout=None):
    return await awaitable


async def to_thread(function, /, *args, **kwargs):
    return function(*args, **kwargs)


class TaskGroup:
    def __init__(self):
        self.tasks = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, kind, exception, traceback):
        if kind is None:
            together(self.tasks)

    def create_task(self, awaitable, **options):
        task = Task(awaitable)
        self.tasks.append(task)
        return task

    def start_soon(self, function, *args, **options):
        self.create_task(function(*args))

    def __getattr__(self, name):
        return absent() if name.startswith("__") else unknown(f"TaskGroup.{name} is not modelled")


class _Loop:
    __sealed__ = True

    def __enter__(self):
        return self

    def run_until_complete(self, awaitable):
        return result_of(awaitable)

    run = run_until_complete

    def create_task(self, awaitable, **options):
        return Task(awaitable)

    def run_in_executor(self, executor, function, *args):
        return Task(to_thread(function, *args))

    def __getattr__(self, name):
        return absent() if name.startswith("__") else external("asyncio.AbstractEventLoop." + name)


def get_event_loop(**options):
    return _Loop()


new_event_loop = get_running_loop = Runner = get_event_loop
