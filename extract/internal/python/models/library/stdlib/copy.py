def deepcopy(value, memo=None):
    return deep_copy(value)


def copy(value):
    def one(value):
        if not is_known(value) or type(value) in (list, dict, set):
            return value.copy()
        if not hasattr(value, "__dict__") or isinstance(value, (type, function, module)):
            return value
        other = object.__new__(type(value))
        other.__dict__.update(value.__dict__)
        return other

    return each(value, one)
