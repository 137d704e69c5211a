"""The built-ins that need no Go. Names such as unknown and each are intrinsics: see package builtin."""


class Sentinel:
    """A marker that no unknown is taken to be."""

    __sealed__ = True


_MISSING = Sentinel()
NotImplemented = Sentinel()
Ellipsis = ...
__debug__ = True
__annotations__ = __builtins__ = __class__ = __loader__ = __spec__ = __cached__ = unknown("this special name is not evaluated")


class classmethod:
    def __init__(self, function):
        self.__func__ = self.__wrapped__ = function

    def __get__(self, instance, owner):
        return bind(self.__func__, owner)


class staticmethod(classmethod):
    def __get__(self, instance, owner):
        return self.__func__

    def __call__(self, *args, **kwargs):
        return self.__func__(*args, **kwargs)


class property:
    def __init__(self, fget=None, fset=None, fdel=None, doc=None):
        self.fget, self.fset = fget, fset

    def __get__(self, instance, owner):
        return self if instance is None else self.fget(instance)

    def __set__(self, instance, value):
        if self.fset is None:
            raise AttributeError("the property has no setter")
        self.fset(instance, value)

    def setter(self, fset):
        return property(self.fget, fset)

    def deleter(self, fdel):
        return self


class BaseException:
    args = ()
    __cause__ = __context__ = __traceback__ = None

    def __init__(self, *args, **kwargs):
        self.args = args

    def __str__(self):
        return str(self.args[0]) if len(self.args) == 1 else str(self.args or "")

    def __getattr__(self, name):
        return unknown("the details of an exception are not evaluated") if name in ("code", "errno", "name", "msg") else absent()


class Exception(BaseException): ...
class KeyboardInterrupt(BaseException): ...
class SystemExit(BaseException): ...
class GeneratorExit(BaseException): ...
class BaseExceptionGroup(BaseException): ...


for _base, _names in (
    ("Exception", "ArithmeticError AssertionError AttributeError EOFError ExceptionGroup ImportError LookupError MemoryError NameError "
     "OSError RuntimeError StopAsyncIteration StopIteration SyntaxError SystemError TypeError ValueError Warning BufferError ReferenceError"),
    ("ArithmeticError", "OverflowError ZeroDivisionError FloatingPointError"),
    ("ImportError", "ModuleNotFoundError"),
    ("LookupError", "IndexError KeyError"),
    ("NameError", "UnboundLocalError"),
    ("OSError", "BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError InterruptedError IsADirectoryError "
     "NotADirectoryError PermissionError ProcessLookupError TimeoutError"),
    ("ConnectionError", "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError"),
    ("RuntimeError", "NotImplementedError RecursionError"),
    ("SyntaxError", "IndentationError"),
    ("ValueError", "UnicodeError"),
    ("UnicodeError", "UnicodeDecodeError UnicodeEncodeError"),
    ("Warning", "DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UserWarning "
     "BytesWarning EncodingWarning UnicodeWarning"),
):
    for _name in _names.split():
        globals()[_name] = type(_name, (globals()[_base],), {"__module__": "builtins"})
IOError = EnvironmentError = WindowsError = OSError
KeyError.__str__ = lambda self: repr(self.args[0])


def _unmodelled(*args, **kwargs):
    return unknown("this built-in is not modelled")


ascii = bin = breakpoint = bytearray = chr = compile = complex = hash = help = hex = id = input = memoryview = oct = pow = round = _unmodelled
aiter = anext = eval = exec = _unmodelled


@extend(slice)
class _Slice:
    def __init__(self, start, stop=_MISSING, step=None):
        self.start, self.stop, self.step = (None, start, None) if stop is _MISSING else (start, stop, step)


@extend(int, float, bytes)
class _Number:
    bit_length = is_integer = to_bytes = from_bytes = hex = fromhex = _unmodelled


@extend(str)
class _Str:
    center = encode = expandtabs = isascii = isnumeric = isprintable = istitle = maketrans = swapcase = translate = format_map = _unmodelled
    isdecimal = str.isdigit

    def capitalize(self):
        return self[:1].upper() + self[1:].lower()

    def isupper(self):
        return self == self.upper() != self.lower()

    def islower(self):
        return self == self.lower() != self.upper()

    def isidentifier(self):
        return self.replace("_", "a").isalnum() and not self[0].isdigit()

    def count(self, part):
        return len(self.split(part)) - 1 if part else len(self) + 1

    def index(self, *args):
        if (position := self.find(*args)) < 0:
            raise ValueError("substring not found")
        return position

    def partition(self, separator):
        parts = self.split(separator, 1)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else (parts[0], "", "")

    def rpartition(self, separator):
        parts = self.rsplit(separator, 1)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else ("", "", parts[0])

    def removeprefix(self, prefix):
        return self[len(prefix):] if self.startswith(prefix) else self

    def removesuffix(self, suffix):
        return self[:len(self) - len(suffix)] if self.endswith(suffix) else self

    def splitlines(self, keepends=False):
        if "\r" in self:
            return _unmodelled()
        *lines, last = self.split("\n")
        return [line + "\n" if keepends else line for line in lines] + ([last] if last else [])

    def ljust(self, width, fill=" "):
        return self + fill * (width - len(self))

    def rjust(self, width, fill=" "):
        return fill * (width - len(self)) + self

    def zfill(self, width):
        return _unmodelled() if self.startswith(("-", "+")) else self.rjust(width, "0")


@extend(list, tuple)
class _Sequence:
    def index(self, item):
        for position, other in enumerate(plain(self)):
            if other == item:
                return position
        raise ValueError("the item is not there")

    def count(self, item):
        return len([other for other in plain(self) if other == item])

    def __repr__(self):
        items = ", ".join([repr(item) for item in self])
        return f"[{items}]" if isinstance(self, list) else f"({items},)" if len(self) == 1 else f"({items})"


@extend(list, dict)
class _Container:
    def __getitem__(self, key):
        if hasattr(self, "__missing__") and key not in plain(self):
            return self.__missing__(key)
        return plain(self)[key]

    def __setitem__(self, key, value):
        plain(self)[key] = value

    def __delitem__(self, key):
        del plain(self)[key]


@extend(list)
class _List:
    def __init__(self, items=()):
        list.extend(self, items)

    def __iadd__(self, items):
        list.extend(self, items)
        return self

    def copy(self):
        return list(plain(self))

    def clear(self):
        del plain(self)[:]

    def pop(self, index=-1):
        item = plain(self)[index]
        del plain(self)[index]
        return item

    def reverse(self):
        plain(self)[:] = reversed(plain(self))

    def sort(self, *, key=None, reverse=False):
        plain(self)[:] = sorted(self, key=key, reverse=reverse)


@extend(dict)
class _Dict:
    def __init__(self, *args, **kwargs):
        dict.update(self, *args, **kwargs)

    @classmethod
    def fromkeys(cls, keys, value=None):
        return {key: value for key in keys}

    def copy(self):
        return {**self}

    def clear(self):
        for key in list(self):
            discard(self, key)

    def popitem(self):
        key = list(self)[-1]
        return key, self.pop(key)

    def __or__(self, other):
        return {**self, **other}

    def __ior__(self, other):
        dict.update(self, other)
        return self

    def __repr__(self):
        return "{" + ", ".join([f"{key!r}: {value!r}" for key, value in self.items()]) + "}"


# The views of a dict are lists here, and have the operators of a set.
@extend(set, frozenset, list)
class _SetOperators:
    def __or__(self, *others):
        return _like(self, [item for items in (self, *others) for item in items])

    def __and__(self, *others):
        others = [set(other) for other in others]
        return _like(self, [item for item in self if all(item in other for other in others)])

    def __sub__(self, *others):
        others = set().union(*others)
        return _like(self, [item for item in self if item not in others])

    def __xor__(self, other):
        return (self - other) | (set(other) - self)

    def isdisjoint(self, other):
        return not self & other


def _like(model, items):
    return frozenset(items) if isinstance(model, frozenset) else set(items)


@extend(set, frozenset)
class _AnySet:
    union = copy = set.__or__
    intersection, difference, symmetric_difference = set.__and__, set.__sub__, set.__xor__

    def issubset(self, other):
        return not self - other

    def issuperset(self, other):
        return not set(other) - self

    __le__, __ge__ = issubset, issuperset

    def __lt__(self, other):
        return self <= other and self != other

    def __gt__(self, other):
        return self >= other and self != other


@extend(set)
class _Set:
    def __init__(self, items=()):
        self.update(items)

    def add(self, item):
        set_entry(self, item, item)

    def discard(self, item):
        discard(self, item)

    def remove(self, item):
        if item not in self:
            raise KeyError(item)
        discard(self, item)

    def pop(self):
        item = list(self)[0]
        discard(self, item)
        return item

    def update(self, *others):
        for other in others:
            for item in other:
                set_entry(self, item, item)

    def difference_update(self, *others):
        for item in set().union(*others):
            discard(self, item)

    def intersection_update(self, other):
        self.difference_update(self - other)

    def clear(self):
        self.difference_update(self)

    def __ior__(self, other):
        self.update(other)
        return self

    def __isub__(self, other):
        self.difference_update(other)
        return self

    def __iand__(self, other):
        self.intersection_update(other)
        return self


@extend(type)
class _Type:
    def mro(cls):
        return list(cls.__mro__)


@extend(generator)
class _Generator:
    send = throw = close = aclose = asend = _unmodelled

    def __next__(self):
        return next(self)


@extend(coroutine)
class _Coroutine:
    def close(self): ...


def iter(items):
    return (item for item in items)


def next(iterator, default=_MISSING):
    for item in iterator:
        return item
    if default is _MISSING:
        raise StopIteration
    return default


def enumerate(items, start=0):
    if is_shuffled(items):
        start = unknown("the order of these items is not known")
    for item in items:
        yield start, item
        start += 1


def zip(*iterables, strict=False):
    lists = [list(items) for items in iterables]
    return (tuple([items[i] for items in lists]) for i in range(min([len(items) for items in lists], default=0)))


def map(function, *iterables):
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables))


def filter(test, items):
    return (item for item in items if (test or bool)(item))


def reversed(items):
    result = []
    for item in items:
        result.insert(0, item)
    return result


def any(items):
    for item in items:
        if item:
            return True
    return False


def all(items):
    for item in items:
        if not item:
            return False
    return True


def sum(items, start=0):
    for item in items:
        start = start + item
    return start


def _first(args, key, default, reverse):
    ordered = sorted(args[0] if len(args) == 1 else args, key=key, reverse=reverse)
    if ordered:
        return ordered[0]
    if default is _MISSING:
        raise ValueError("the sequence is empty")
    return default


def min(*args, key=None, default=_MISSING):
    return _first(args, key, default, False)


def max(*args, key=None, default=_MISSING):
    return _first(args, key, default, True)


def abs(number):
    return -number if number < 0 else number + 0


def divmod(a, b):
    return a // b, a % b


def vars(owner):
    return owner.__dict__


def dir(owner):
    if has_unknown_base(owner if isinstance(owner, type) else type(owner)):
        return unknown("a base of this class is not known")
    classes = owner.__mro__ if isinstance(owner, type) else type(owner).__mro__
    return sorted({name for holder in (owner, *classes) for name in getattr(holder, "__dict__", ())})


def __import__(name, globals=None, locals=None, fromlist=(), level=0):
    module = import_module("." * level + name, globals["__package__"] if level else "")
    return module if fromlist else import_module(name.split(".")[0])


def exit(code=None):
    raise SystemExit(code)


quit = exit


class _File:
    def __init__(self, text):
        self.text = text

    def __enter__(self):
        return self

    def __iter__(self):
        return iter(self.readlines())

    def read(self):
        return self.text

    def readlines(self):
        return self.text.splitlines(True)

    def close(self): ...


def open(file, mode="r", *args, **kwargs):
    text = read_file(str(file)) if mode in ("r", "rt", "rb") else unknown("a file that is written is not modelled")
    return _File(text) if is_known(text) else text
