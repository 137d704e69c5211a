from functools import partial as _partial
from typing import get_type_hints as _get_type_hints

_empty = _MISSING


class Parameter:
    __sealed__ = True
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)
    empty = _empty

    def __init__(self, name, kind, *, default=_empty, annotation=_empty):
        self.name, self.kind, self.default, self.annotation = name, kind, default, annotation

    def replace(self, **changes):
        return Parameter(**{**self.__dict__, **changes})


class Signature:
    empty = _empty

    def __init__(self, parameters=None, *, return_annotation=_empty):
        self.parameters, self.return_annotation = {}, return_annotation
        for parameter in parameters or ():
            each(parameter, lambda one: add_entry(self.parameters, one.name, one))

    def replace(self, *, parameters=None, **changes):
        parameters = self.parameters.values() if parameters is None else parameters
        return Signature(parameters, **{"return_annotation": self.return_annotation, **changes})

    def bind(self, /, *args, **kwargs):
        return part_of((args, kwargs), unknown("Signature.bind is not modelled"))

    bind_partial = bind


def signature(target, *, follow_wrapped=True, eval_str=False, **options):
    return each(target, lambda target: _signature(target, follow_wrapped, eval_str))


def _signature(target, follow_wrapped, eval_str):
    def of(inner):
        return signature(inner, follow_wrapped=follow_wrapped, eval_str=eval_str)

    if not is_known(target):
        return Signature(target, return_annotation=target)
    if isinstance(target, method):
        return each(of(target.__func__), lambda whole: _without_first(whole, 1))
    if (declared := getattr(target, "__signature__", None)) is not None:
        return declared
    if follow_wrapped and "__wrapped__" in getattr(target, "__dict__", ()):
        return of(target.__wrapped__)
    if isinstance(target, _partial):
        rest = _without_first(of(target.func), len(target.args))
        return rest.replace(parameters=[p.replace(default=target.keywords.get(p.name, p.default)) for p in rest.parameters.values()])
    if isinstance(target, type):
        return _without_first(of(target.__init__), 1)
    if not isinstance(target, function):
        return of(target.__call__)
    hints = _get_type_hints(target, include_extras=True) if eval_str else target.__annotations__
    result = Signature(return_annotation=hints.get("return", _empty))
    result.parameters = parameters(target, hints, Parameter, _empty)
    return result


def _without_first(whole, count):
    dropped = [name for name in known_keys(whole.parameters)[:count] if whole.parameters[name].kind < Parameter.VAR_POSITIONAL]
    result = Signature(return_annotation=whole.return_annotation)
    result.parameters = whole.parameters.copy()
    for name in dropped:
        discard(result.parameters, name)
    return result


def unwrap(target):
    return unwrap(target.__wrapped__) if is_known(target) and "__wrapped__" in getattr(target, "__dict__", ()) else target


def isfunction(value):
    return isinstance(value, function)


def ismethod(value):
    return isinstance(value, method)


def isroutine(value):
    return isinstance(value, (function, method))


def isclass(value):
    return isinstance(value, type)


def ismodule(value):
    return isinstance(value, module)


def iscoroutine(value):
    return isinstance(value, coroutine)


isawaitable = iscoroutine


def iscoroutinefunction(value):
    if isinstance(value, _partial):
        value = value.func
    return is_async(getattr(value, "__func__", value))


def isabstract(cls):
    return isclass(cls) and any(getattr(getattr(cls, name), "__isabstractmethod__", False) for name in dir(cls) if not name.startswith("__"))


def getmembers(owner, predicate=None):
    members = [(name, getattr(owner, name)) for name in dir(owner)]
    return [member for member in members if predicate is None or predicate(member[1])]


def getmodule(value):
    return import_module(value.__module__)


def cleandoc(text):
    return clean_doc(text)


def getdoc(owner):
    return each(getattr(owner, "__doc__", None), lambda text: None if is_known(text) and text is None else clean_doc(text))


def get_annotations(owner, *, eval_str=False, **options):
    return _get_type_hints(owner, include_extras=True) if eval_str else {**owner.__annotations__}
