MISSING = _MISSING


class KW_ONLY: ...
class InitVar: ...
class FrozenInstanceError(AttributeError): ...


class Field:
    __sealed__ = True

    def __init__(self, *, default=MISSING, default_factory=MISSING, init=True, kw_only=False, metadata=None, compare=True, **options):
        self.default, self.default_factory, self.init, self.kw_only = default, default_factory, init, kw_only
        self.metadata, self.compare = metadata or {}, compare


field = Field


def _is_marked(annotation, marker):
    if not is_known(annotation):
        return False
    if isinstance(annotation, str):
        return annotation.split("[")[0].endswith(marker)
    return getattr(annotation, "__name__", "") == marker


def dataclass(cls=None, /, *, init=True, eq=True, kw_only=False, config=None, **options):
    if cls is None:
        return lambda cls: dataclass(cls, init=init, eq=eq, kw_only=kw_only, config=config)
    declared = {}
    for base in reversed(cls.__mro__[1:]):
        declared.update(base.__dict__.get("__dataclass_fields__", {}))
    for name, annotation in cls.__dict__.get("__annotations__", {}).items():
        if _is_marked(annotation, "KW_ONLY"):
            kw_only = True
        elif not _is_marked(annotation, "ClassVar"):
            default = getattr(cls, name) if any(name in base.__dict__ for base in cls.__mro__) else MISSING
            one = default if is_known(default) and isinstance(default, Field) else Field(default=default)
            one.name, one.type, one.owner, one.kw_only = name, annotation, cls, one.kw_only or kw_only
            one.is_init_var = _is_marked(annotation, "InitVar")
            if one is default:
                delattr(cls, name) if one.default is MISSING else setattr(cls, name, one.default)
            declared[name] = one
    cls.__dataclass_fields__ = declared
    cls.__match_args__ = tuple([name for name, one in declared.items() if one.init and not one.kw_only])
    if config:
        cls.__pydantic_config__ = config
    if init and "__init__" not in cls.__dict__:
        cls.__init__ = _initializer(declared, cls.__match_args__)
    if eq and "__eq__" not in cls.__dict__:
        cls.__eq__ = _equal
    return cls


def _initializer(declared, positional):
    def __init__(self, /, *args, **given):
        for i, argument in enumerate(args):
            given[positional[i]] = argument
        passed_on = []
        for name, one in declared.items():
            value = given.get(name, one.default)
            if value is MISSING and one.default_factory is not MISSING:
                value = one.default_factory()
            if value is MISSING and one.init:
                raise TypeError(f"the argument {name} is missing")
            if one.is_init_var:
                passed_on.append(value)
            elif value is not MISSING:
                self.__dict__[name] = value
        if hasattr(self, "__post_init__"):
            self.__post_init__(*passed_on)

    return __init__


def _equal(self, other):
    if type(other) is not type(self):
        return NotImplemented
    return self is other or all(getattr(self, one.name) == getattr(other, one.name) for one in fields(self) if one.compare)


def fields(owner):
    return tuple([one for one in owner.__dataclass_fields__.values() if not one.is_init_var])


def is_dataclass(owner):
    return hasattr(owner, "__dataclass_fields__")


def replace(instance, /, **changes):
    return type(instance)(**{**{one.name: getattr(instance, one.name) for one in fields(instance) if one.init}, **changes})


def asdict(instance, *, dict_factory=dict):
    def convert(value):
        if not is_known(value):
            return value
        if is_dataclass(value):
            return dict_factory([(one.name, convert(getattr(value, one.name))) for one in fields(value)])
        if isinstance(value, dict):
            return {key: convert(item) for key, item in value.items()}
        return type(value)([convert(item) for item in value]) if type(value) in (list, tuple) else value

    return convert(instance)
