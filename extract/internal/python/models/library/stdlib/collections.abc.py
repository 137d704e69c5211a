"""A class here has as virtual subclasses those that its __subclasshook__ accepts."""


def _abstract(name, *, types=(), method="", like=None):
    def accepts(cls, other):
        return issubclass(other, types) or any(method in base.__dict__ for base in other.__mro__)

    return type(name, (), {"__subclasshook__": classmethod(accepts), "__like__": like})


Sequence = _abstract("Sequence", types=(list, tuple, str), like=list)
MutableSequence = _abstract("MutableSequence", types=list, like=list)
Mapping = _abstract("Mapping", types=dict, like=dict)
MutableMapping = _abstract("MutableMapping", types=dict, like=dict)
Set = _abstract("Set", types=(set, frozenset), like=set)
Iterable = _abstract("Iterable", types=(list, tuple, str, dict, set, frozenset, generator), method="__iter__", like=list)
Callable = _abstract("Callable", types=(function, method, type), method="__call__")
Awaitable = _abstract("Awaitable", types=coroutine, method="__await__")
Coroutine = _abstract("Coroutine", types=coroutine)


def _get(self, key, default=None):
    try:
        return self[key]
    except KeyError:
        return default


for _mapping in (Mapping, MutableMapping):
    _mapping.get = _get
    _mapping.keys = lambda self: list(self)
    _mapping.values = lambda self: [self[key] for key in self]
    _mapping.items = lambda self: [(key, self[key]) for key in self]
