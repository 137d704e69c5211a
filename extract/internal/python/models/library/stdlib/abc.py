ABCMeta = type


class ABC: ...


def abstractmethod(function):
    function.__isabstractmethod__ = True
    return function
