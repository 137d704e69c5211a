"""Pydantic 2. Package pydantic makes the JSON Schemas. Values are not validated, so those that a validator may change are unknown."""

import enum as _enum

ConfigDict = dict
PydanticUndefined = Undefined = _MISSING


class ValidationError(ValueError): ...


class FieldInfo:
    """Its own attributes are those that were given."""

    __sealed__ = True
    default = _MISSING
    annotation = alias = validation_alias = serialization_alias = default_factory = description = title = None
    examples = json_schema_extra = discriminator = deprecated = exclude = None
    metadata = ()

    def __init__(self, default=_MISSING, **given):
        self.__dict__.update(given)
        if default is not _MISSING:
            self.default = default

    def is_required(self):
        return self.default is _MISSING and self.default_factory is None

    def get_default(self, **options):
        return self.default_factory() if self.default_factory else deep_copy(self.default)

    def __getattr__(self, name):
        return absent() if name.startswith("__") else maybe(unknown(f"FieldInfo.{name} is not modelled"))


Field = PrivateAttr = StringConstraints = FieldInfo


class AliasChoices:
    def __init__(self, *choices):
        self.choices = choices


class AliasGenerator:
    def __init__(self, alias=None, validation_alias=None, serialization_alias=None):
        self.validation_alias, self.serialization_alias = validation_alias or alias, serialization_alias or alias


class WithJsonSchema:
    def __init__(self, json_schema, mode=None):
        self.json_schema, self.mode = json_schema, mode


class SkipJsonSchema:
    def __class_getitem__(cls, item):
        return Annotated[item, cls()]


class SkipValidation:
    def __class_getitem__(cls, item):
        return item


SerializeAsAny = SkipValidation


def BeforeValidator(func, json_schema_input_type=_MISSING):
    return None if json_schema_input_type is _MISSING else unknown("json_schema_input_type is not modelled")


AfterValidator = WrapValidator = BeforeValidator


def Strict(strict=True):
    return None


class _Hook(classmethod):
    """A method that validates or serializes some fields, or the whole model."""

    def __get__(self, instance, owner):
        function = self.__func__
        return function.__get__(instance, owner) if isinstance(function, (classmethod, property)) else bind(function, instance or owner)


def _hook(kind):
    def declare(*fields, mode="after", **options):
        def decorate(function):
            hook = _Hook(function)
            hook.kind, hook.fields, hook.mode = kind, fields, mode
            return hook

        if fields and not isinstance(fields[0], str):
            return declare()(fields[0])
        return decorate

    return declare


field_validator = validator = _hook("field")
model_validator = _hook("model")
root_validator = _hook("root")
field_serializer = model_serializer = _hook("serializer")
computed_field = _hook("computed")


def validate_call(function=None, **options):
    return function or validate_call


class _ClassProperty(classmethod):
    def __get__(self, instance, owner):
        return self.__func__(owner)


def _coerce(value, annotation):
    """Makes the conversions that change what a value is to the code that reads it."""
    if not is_known(value) or not is_known(annotation) or value is None:
        return value
    origin, args = getattr(annotation, "__origin__", None), getattr(annotation, "__args__", ())
    if origin is Union and len(args) == 2 and args[1] is NoneType:
        return _coerce(value, args[0])
    if origin is list and args and isinstance(value, (list, tuple)):
        return [_coerce(item, args[0]) for item in value]
    if not isinstance(annotation, type):
        return value
    if issubclass(annotation, BaseModel) and isinstance(value, dict):
        return annotation(**value)
    if isinstance(value, str) and annotation is bool:
        return value.lower() in ("1", "true", "t", "yes", "y", "on")
    return annotation(value) if issubclass(annotation, _enum.Enum) or annotation in (int, float) else value


class BaseModel:
    model_config = {}

    def __init_subclass__(cls, **config):
        merged = {}
        for base in reversed(cls.__mro__):
            merged.update(base.__dict__.get("model_config", {}))
        if "Config" in cls.__dict__:
            merged.update({key: value for key, value in vars(cls.Config).items() if not key.startswith("_")})
        cls.model_config = merged | config

    @_ClassProperty
    def model_fields(cls):
        cls.__pydantic_fields__ = fields_of(cls)
        return cls.__pydantic_fields__

    __fields__ = model_fields

    def __init__(self, /, **given):
        for name, field in fields_of(type(self)).items():
            value = given.pop(name, _MISSING)
            if is_known(field.alias) and field.alias:
                value = given.pop(field.alias, value)
            if value is _MISSING:
                value = self._fallback(name, field)
            self.__dict__[name] = _coerce(value, field.annotation)
        if self.model_config.get("extra") == "allow":
            self.__dict__.update(given)
        self._finish()

    def _fallback(self, name, field):
        if field.is_required():
            raise ValidationError(f"the field {name} is missing")
        return field.get_default()

    def _finish(self):
        hooks = [hook for _, hook in members_of(type(self), _Hook)]
        for name, member in members_of(type(self), FieldInfo):
            if name.startswith("_"):
                self.__dict__[name] = member.get_default()
        for hook in hooks:
            if hook.kind in ("field", "root") or hook.kind == "model" and hook.mode != "after":
                for name in fields_of(type(self)) if hook.kind != "field" or "*" in hook.fields else hook.fields:
                    self.__dict__[name] = either(self.__dict__.get(name), unknown("a validator may change it, and is not evaluated"))
        self.model_post_init(None)
        for hook in hooks:
            if hook.kind == "model" and hook.mode == "after":
                hook.__get__(self, type(self))()

    def model_post_init(self, context, /): ...

    @classmethod
    def model_json_schema(cls, by_alias=True, ref_template=None, schema_generator=None, mode="validation", **options):
        if ref_template or schema_generator:
            return unknown("a custom schema generator is not modelled")
        return json_schema(cls, by_alias=by_alias, mode=mode)

    schema = model_json_schema

    @classmethod
    def model_validate(cls, data, **options):
        return data if is_known(data) and isinstance(data, cls) else cls(**data)

    parse_obj = model_validate

    @classmethod
    def model_validate_json(cls, text, **options):
        return cls(**parse_data(text, "json"))

    @classmethod
    def model_construct(cls, **values):
        return cls(**values)

    @classmethod
    def model_rebuild(cls, **options): ...

    update_forward_refs = model_rebuild

    def model_copy(self, *, update=None, deep=False):
        other = object.__new__(type(self))
        other.__dict__.update(deep_copy(self.__dict__) if deep else self.__dict__, **update or {})
        return other

    def model_dump(self, *, by_alias=False, exclude_none=False, exclude=None, mode=None, **options):
        def dump(value):
            if not is_known(value):
                return value
            if isinstance(value, BaseModel):
                return value.model_dump(by_alias=by_alias, exclude_none=exclude_none)
            if isinstance(value, dict):
                return {key: dump(item) for key, item in value.items()}
            return [dump(item) for item in value] if isinstance(value, list) else value

        if any(options.values()):
            return unknown("these options of model_dump are not modelled")
        fields, result = fields_of(type(self)), {}
        for name, value in self.__dict__.items():
            if not (name.startswith("_") or exclude_none and value is None or name in (exclude or ())):
                result[by_alias and name in fields and (fields[name].serialization_alias or fields[name].alias) or name] = dump(value)
        return result

    dict = model_dump

    def __eq__(self, other):
        return self is other or type(self) is type(other) and self.__dict__ == other.__dict__

    def __getattr__(self, name):
        return unknown(f"{name} is not modelled") if name.startswith("model_") or name == "json" else absent()


class RootModel(BaseModel):
    def __class_getitem__(cls, item):
        return type("RootModel", (cls,), {"__annotations__": {"root": item}, "__doc__": None})

    def __init__(self, root=None):
        self.root = root


def create_model(name, /, *, __base__=BaseModel, __config__=None, __doc__=None, __module__=None, __validators__=None, **fields):
    namespace = {"__annotations__": {}, "__doc__": __doc__, "model_config": __config__ or {}}
    for key, field in fields.items():
        is_pair = is_known(field) and isinstance(field, tuple)
        add_entry(namespace["__annotations__"], key, field[0] if is_pair else field)
        if is_pair:
            add_entry(namespace, key, field[1])
    return type(name, __base__ if isinstance(__base__, tuple) else (__base__ or BaseModel,), namespace)


class TypeAdapter:
    def __init__(self, annotation, **options):
        self.annotation = annotation

    def json_schema(self, *, mode="validation", **options):
        return json_schema(self.annotation, mode=mode)

    def __getattr__(self, name):
        return absent() if name.startswith("__") else unknown("validation is not evaluated")


def to_pascal(name):
    return "".join([word.title() for word in name.split("_")])


def to_camel(name):
    if "_" not in name and name[0].islower():
        return name
    return to_pascal(name)[:1].lower() + to_pascal(name)[1:]


def _constrained(kind):
    return lambda **constraints: Annotated[kind, FieldInfo(**constraints)]


conint, confloat, constr = _constrained(int), _constrained(float), _constrained(str)


def conlist(item, **constraints):
    return Annotated[list[item], FieldInfo(**constraints)]


PositiveInt, NonNegativeInt, NegativeInt, NonPositiveInt = conint(gt=0), conint(ge=0), conint(lt=0), conint(le=0)
PositiveFloat, NonNegativeFloat, NegativeFloat, NonPositiveFloat = confloat(gt=0), confloat(ge=0), confloat(lt=0), confloat(le=0)
StrictInt, StrictFloat, FiniteFloat, StrictStr, StrictBool = int, float, float, str, bool
