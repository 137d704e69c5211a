WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__doc__", "__annotations__")
WRAPPER_UPDATES = ("__dict__",)


def update_wrapper(wrapper, wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    if updated and hasattr(wrapped, "__dict__"):
        wrapper.__dict__.update({key: value for key, value in wrapped.__dict__.items() if key not in WRAPPER_ASSIGNMENTS})
    for name in assigned:
        if (value := getattr(wrapped, name, _MISSING)) is not _MISSING:
            setattr(wrapper, name, value)
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class partial:
    def __init__(self, func, /, *args, **keywords):
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


def cache(function):
    results = {}

    def cached(*args, **kwargs):
        key = (args, tuple(kwargs.items()))
        if not is_key(key):
            return function(*args, **kwargs)
        if key not in results:
            results[key] = function(*args, **kwargs)
        return results[key]

    cached.cache_clear = results.clear
    return update_wrapper(cached, function)


def lru_cache(maxsize=None, typed=False):
    return cache(maxsize) if is_known(maxsize) and callable(maxsize) else cache


class cached_property:
    def __init__(self, func):
        self.func = func

    def __get__(self, instance, owner):
        if instance is None:
            return self
        value = instance.__dict__[self.func.__name__] = self.func(instance)
        return value


def reduce(function, items, total=_MISSING):
    for item in items:
        total = item if total is _MISSING else function(total, item)
    return total


def total_ordering(cls):
    return cls
