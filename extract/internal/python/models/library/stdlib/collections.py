class OrderedDict(dict):
    __like__ = dict

    def move_to_end(self, key):
        self[key] = self.pop(key)


class defaultdict(dict):
    __like__ = dict

    def __init__(self, factory=None, *args, **kwargs):
        self.default_factory = factory
        self.update(*args, **kwargs)

    def __missing__(self, key):
        return self.setdefault(key, self.default_factory())


def namedtuple(name, fields, *, defaults=(), **options):
    fields = tuple(fields.replace(",", " ").split() if isinstance(fields, str) else fields)
    fallback = dict(zip(reversed(fields), reversed(defaults or ())))

    def new(cls, *args, **kwargs):
        if is_known(len(args)) and len(args) == len(fields):
            return tuple.__new__(cls, args)
        given = {**fallback, **dict(zip(fields, args)), **kwargs}
        return tuple.__new__(cls, [given[field] for field in fields])

    return type(name, (tuple,), {
        "__new__": new,
        "_fields": fields,
        "__match_args__": fields,
        "_asdict": lambda self: dict(zip(fields, self)),
        "_replace": lambda self, **changes: type(self)(**{**self._asdict(), **changes}),
        **{field: property(lambda self, i=i: self[i]) for i, field in enumerate(fields)},
    })
