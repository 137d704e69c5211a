from collections import namedtuple as _namedtuple

ModuleInfo = _namedtuple("ModuleInfo", "module_finder name ispkg")


def iter_modules(path=None, prefix=""):
    finder = unknown("a module's finder is not modelled")
    for folder in path:
        for name in list_folder(str(folder)):
            if name.endswith(".py") and name != "__init__.py":
                yield ModuleInfo(finder, prefix + name[:-3], False)
            elif "." not in name and path_kind(f"{folder}/{name}/__init__.py") == "file":
                yield ModuleInfo(finder, prefix + name, True)


def walk_packages(path=None, prefix="", onerror=None):
    for found in iter_modules(path, prefix):
        yield found
        if is_known(found.name) and found.ispkg:
            yield from walk_packages(import_module(found.name).__path__, found.name + ".")


def extend_path(path, name):
    return path
