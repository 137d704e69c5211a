import inspect as _inspect
import typing as _typing

import click as _click
from click import Context


class Option:
    def __init__(self, *args, **options):
        self.args, self.options = args, options


class Argument(Option): ...


class Exit(RuntimeError): ...


def _parameter(declared):
    annotation, default, info, names = declared.annotation, declared.default, None, ()
    if is_known(annotation) and _typing.get_origin(annotation) is Annotated:
        annotation, *extras = annotation.__args__
        info = next((extra for extra in extras if is_known(extra) and isinstance(extra, Option)), None)
        names = info.args if info else ()
    if is_known(default) and isinstance(default, Option):
        info, names = default, default.args[1:]
        default = info.args[0] if info.args else info.options.get("default")
    is_positional = isinstance(info, Argument) if info else default is _MISSING
    names = () if is_positional else names or ["--" + declared.name.replace("_", "-")]
    is_flag = is_known(annotation) and (annotation is bool or bool in _typing.get_args(annotation))
    envvar = info.options.get("envvar") if info else None
    return _click._Parameter(*names, declared.name, is_flag=is_flag, default=default, envvar=envvar, type=annotation)


class Typer(_click.Command):
    def _declared(self):
        return _inspect.signature(self.function, eval_str=True).parameters.values() if self.function else ()

    def parameters(self):
        return [_parameter(p) for p in self._declared() if not is_known(p.annotation) or p.annotation is not Context]

    def _run(self, words):
        if len(self.commands) == 1 and not self.function:
            return list(self.commands.values())[0]._run(words)
        return super()._run(words)

    def _call(self, values):
        contexts = {p.name: _click._context for p in self._declared() if is_known(p.annotation) and p.annotation is Context}
        self.function(**contexts, **values)

    def command(self, name=None, **options):
        def decorate(function):
            self.add_command(Typer(name or function.__name__.lower().replace("_", "-"), function))
            return function

        return decorate

    def callback(self, *, invoke_without_command=False, **options):
        def decorate(function):
            self.function, self.runs_alone = function, self.runs_alone or invoke_without_command
            return function

        return decorate

    def add_typer(self, other, *, name=None, **options):
        self.add_command(other, name)


def run(function):
    Typer(None, function)()
