from collections import namedtuple as _namedtuple
from collections.abc import *

TYPE_CHECKING = False
Union, Literal, Annotated = Union, Literal, Annotated
List, Dict, Set, FrozenSet, Tuple, Type = alias(list), alias(dict), alias(set), alias(frozenset), alias(tuple), alias(type)
DefaultDict = OrderedDict = Dict
AbstractSet, Deque = Set, List
Text = LiteralString = str


class Any: ...
class Generic: ...
class Protocol: ...
class ClassVar: ...
class Final: ...
class Required: ...
class NotRequired: ...
class ReadOnly: ...


class Optional:
    def __class_getitem__(cls, item):
        return Union[item, None]


class TypeVar:
    __is_type__ = __sealed__ = True

    def __init__(self, name, *constraints, bound=None, default=None, **variance):
        self.__name__, self.__bound__, self.__constraints__ = name, bound, constraints
        self.stands_for = default or bound or (Union[constraints] if constraints else Any)


class _LazyAlias:
    __is_type__ = __sealed__ = True

    def __init__(self, name, compute):
        self.__name__, self.compute = name, compute

    @property
    def __value__(self):
        return self.compute()


def TypeAliasType(name, value, **parameters):
    return _LazyAlias(name, lambda: value)


def NewType(name, base):
    return base


def ForwardRef(text):
    return text


def cast(kind, value):
    return value


def final(definition):
    return definition


overload = override = runtime_checkable = no_type_check = final


def deprecated(*args, **kwargs):
    return final


dataclass_transform = deprecated


def Doc(text):
    return None


def get_origin(annotation):
    return annotation.__origin__ if isinstance(annotation, GenericAlias) else None


def get_args(annotation):
    args = getattr(annotation, "__args__", ())
    return args if isinstance(annotation, GenericAlias) else ()


def get_type_hints(owner, globalns=None, localns=None, include_extras=False):
    hints = {}
    for holder in reversed(owner.__mro__) if isinstance(owner, type) else [owner]:
        annotations = holder.__dict__.get("__annotations__", {}) if isinstance(holder, type) else holder.__annotations__
        for name, annotation in annotations.items():
            annotation = resolve(annotation, holder)
            if is_known(annotation) and not include_extras and get_origin(annotation) is Annotated:
                annotation = annotation.__args__[0]
            hints[name] = NoneType if is_known(annotation) and annotation is None else annotation
    return hints


class _TypedDictMeta(type):
    def __new__(meta, name, bases, namespace, total=True):
        namespace["__total__"] = total
        return super().__new__(meta, name, bases, namespace)

    def __call__(cls, *args, **kwargs):
        if cls is not TypedDict:
            return dict(*args, **kwargs)
        return _TypedDictMeta(args[0], (cls,), {"__annotations__": args[1]}, **kwargs)


class TypedDict(metaclass=_TypedDictMeta): ...


def is_typeddict(cls):
    return isinstance(cls, _TypedDictMeta)


class _NamedTupleMeta(type):
    def __new__(meta, name, bases, namespace):
        if not bases:
            return super().__new__(meta, name, bases, namespace)
        fields = list(namespace["__annotations__"])
        base = _namedtuple(name, fields, defaults=[namespace[field] for field in fields if field in namespace])
        return type(name, (base,), {key: value for key, value in namespace.items() if key not in fields})


class NamedTuple(metaclass=_NamedTupleMeta): ...
