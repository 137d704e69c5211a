NoneType, FunctionType, LambdaType, MethodType, ModuleType, GenericAlias = NoneType, function, function, method, module, GenericAlias
UnionType = Union


def MappingProxyType(mapping):
    return mapping


class SimpleNamespace:
    def __init__(self, **attributes):
        self.__dict__.update(attributes)
