from pathlib import Path as _Path


def files(package):
    module = import_module(package) if isinstance(package, str) else package
    return _Path(module.__path__[0]) if hasattr(module, "__path__") else _Path(module.__file__).parent


def read_text(package, name, **options):
    return (files(package) / name).read_text()
