from functools import wraps as _wraps


class _GeneratorContext:
    """A with statement runs its body where the generator yields. Entering by hand runs only up to there."""

    def __init__(self, generator):
        self.__generator__ = generator

    def __enter__(self):
        return next(self.__generator__)

    __aenter__ = __enter__

    def __exit__(self, *exception): ...

    __aexit__ = __exit__


def contextmanager(function):
    return _wraps(function)(lambda *args, **kwargs: _GeneratorContext(function(*args, **kwargs)))


asynccontextmanager = contextmanager


class suppress:
    def __init__(self, *classes):
        self.classes = classes

    def __enter__(self): ...

    def __exit__(self, kind, exception, traceback):
        return exception is not None and isinstance(exception, self.classes)


class nullcontext:
    def __init__(self, value=None):
        self.value = value

    def __enter__(self):
        return self.value

    __aenter__ = __enter__


closing = aclosing = redirect_stdout = redirect_stderr = nullcontext


class ExitStack:
    def __enter__(self):
        return self

    __aenter__ = __enter__

    def enter_context(self, manager):
        return manager.__enter__()

    async def enter_async_context(self, manager):
        return await manager.__aenter__()

    def callback(self, *args, **kwargs): ...

    push = push_async_callback = push_async_exit = close = aclose = callback


AsyncExitStack = ExitStack
