from pydantic import FieldInfo as Interval


def _constraint(key):
    return lambda bound=None, **named: Interval(**named or {key: bound})


Gt, Ge, Lt, Le, MultipleOf, MinLen, MaxLen = map(_constraint, ("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length"))


def Len(min_length=None, max_length=None):
    return Interval(min_length=min_length or None, max_length=max_length)
