class auto: ...


class EnumType(type):
    def __new__(meta, name, bases, namespace, **options):
        values = {key: value for key, value in namespace.items() if _is_member(key, value)}
        cls = super().__new__(meta, name, bases, namespace)
        cls.__members__, cls._members, last = {}, [], []
        for key, value in values.items():
            if is_known(value) and isinstance(value, auto):
                value = cls._generate_next_value_(key, 1, len(last), last)
            last.append(value)
            member = cls._make(key, value)
            cls.__members__[key] = member
            setattr(cls, key, member)
        cls._member_map_ = cls.__members__
        return cls

    def _make(cls, key, value):
        args = value if is_known(value) and isinstance(value, tuple) else (value,)
        member = cls.__new__(cls, *args)
        if "_value_" not in member.__dict__:
            member._value_ = plain(member) if isinstance(member, (str, int, float)) else value
        value = member._value_
        for other in cls._members:
            if is_known(value) and is_known(other._value_) and other._value_ == value:
                return other
        member._name_ = member.name = key
        member.value = value
        member.__init__(*args)
        cls._members.append(member)
        return member

    def __call__(cls, value, names=None, *, type=None, start=1, **options):
        if names is None:
            for member in cls._members:
                if member is value or member._value_ == value:
                    return member
            if (member := cls._missing_(value)) is None:
                raise ValueError(f"{value!r} is not a valid {cls.__name__}")
            return member
        if isinstance(names, str):
            names = names.replace(",", " ").split()
        if not isinstance(names, dict):
            names = dict([(name, auto()) if isinstance(name, str) else name for name in names])
        return EnumType(value, (type, cls) if type else (cls,), {**names})

    def __iter__(cls):
        return iter(cls._members)

    def __len__(cls):
        return len(cls._members)

    def __bool__(cls):
        return True

    def __getitem__(cls, name):
        return cls.__members__[name]

    def __contains__(cls, value):
        return any(member is value or member._value_ == value for member in cls._members)

    @property
    def _value2member_map_(cls):
        return {member._value_: member for member in cls._members}


EnumMeta = EnumType


def _is_member(key, value):
    if key.startswith("__") or key.startswith("_") and key.endswith("_"):
        return False
    return not is_known(value) or not isinstance(value, (function, property, classmethod))


class Enum(metaclass=EnumType):
    __sealed__ = True

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value):
        return None

    def __repr__(self):
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self):
        return f"{type(self).__name__}.{self._name_}"


class ReprEnum(Enum):
    def __str__(self):
        return str(self._value_)


class IntEnum(int, ReprEnum): ...


class StrEnum(str, ReprEnum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return name.lower()


def unique(cls):
    return cls
