sep = "/"


class _Environ:
    """What the program has not set itself comes from the assumed environment, or is not known."""

    __sealed__ = True

    def __init__(self):
        self.is_whole = environment() is not None
        self.variables = environment() or {}

    def get(self, key, default=None):
        if not self.is_whole:
            outside = setting(f"it depends on the environment variable {key}")
            default = outside if outside else default
        return self.variables.get(key, default) if is_known(key) or self.is_whole else default

    def __getitem__(self, key):
        if (value := self.get(key, _MISSING)) is _MISSING:
            raise KeyError(key)
        return value

    def __contains__(self, key):
        return self.get(key, _MISSING) is not _MISSING

    def __setitem__(self, key, value):
        if is_known(key) or self.is_whole:
            self.variables[key] = value

    def __delitem__(self, key):
        self.pop(key)

    def pop(self, key, default=None):
        value = self.get(key, default)
        discard(self.variables, key)
        return value

    def setdefault(self, key, default):
        value = self[key] = self.get(key, default)
        return value

    def update(self, *args, **kwargs):
        for key, value in dict(*args, **kwargs).items():
            self[key] = value

    def copy(self):
        return self.variables.copy() if self.is_whole else setting("it depends on the environment")

    def keys(self):
        return self.copy().keys()

    __iter__ = keys

    def items(self):
        return self.copy().items()

    def values(self):
        return self.copy().values()


environ = _Environ()
getenv = environ.get
fspath = str


def listdir(folder):
    return list_folder(str(folder))


def _exit(code):
    halt()
