from types import SimpleNamespace as _Namespace


def find_spec(name, package=None):
    return unknown(f"it is not known whether {name} is installed")


def spec_from_file_location(name, location, **options):
    def exec_module(module):
        module.__dict__.update(run_file(str(location), name).__dict__)

    return _Namespace(name=name, origin=str(location), loader=_Namespace(exec_module=exec_module))


def module_from_spec(spec):
    return _Namespace(__name__=spec.name)
