class _Path(list):
    def insert(self, index, folder):
        add_import_root(str(folder))

    def append(self, folder):
        add_import_root(str(folder))

    def extend(self, folders):
        for folder in folders:
            self.append(folder)

    def __contains__(self, folder):
        return False

    def remove(self, folder): ...


class _Modules:
    def __getitem__(self, name):
        return import_module(name)

    def get(self, name, default=None):
        return loaded_module(name) or default

    def __contains__(self, name):
        return bool(loaded_module(name))

    def __setitem__(self, name, module): ...

    def __getattr__(self, name):
        return absent() if name.startswith("__") else unknown("sys.modules is not modelled")


class _Version(tuple):
    major, micro = 3, 0
    minor = property(lambda self: self[1])


path, modules = _Path(), _Modules()


def __getattr__(name):
    if name == "version_info":
        return each(python_release(), lambda release: _Version((3, release[0], release[1], "final", 0)))
    if name != "argv":
        return absent()
    return setting("it depends on the command line") if _argv is None else _argv


_argv = None if arguments() is None else [unknown("the name of the program is not known"), *arguments()]


def exit(code=None):
    serve_published()
    raise SystemExit(code)
