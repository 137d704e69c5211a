"""FastMCP of the official SDK, which is MCPServer from 2.0 on."""

import inspect as _inspect
import typing as _typing

import mcp.types as _types
import pydantic as _pydantic
from mcp.server import Server as _Server, _Base, _function_of, _unchanged

_RELEASE = release("mcp")


class Context(_pydantic.BaseModel):
    def __class_getitem__(cls, item):
        return cls


class Image: ...
class Audio: ...
class ToolError(Exception): ...


class Resolve:
    def __init__(self, resolver): ...


def _is_subclass(annotation, base):
    return is_known(annotation) and isinstance(annotation, type) and base in annotation.__mro__


def _is_resolved(annotation):
    extras = annotation.__args__[1:] if is_known(annotation) and _typing.get_origin(annotation) is Annotated else ()
    return any(is_known(extra) and isinstance(extra, Resolve) for extra in extras)


def _context_parameter(fn, signature):
    if _RELEASE < (1, 14):
        found = [p.name for p in _inspect.signature(fn).parameters.values() if is_known(p) and _is_subclass(p.annotation, Context)]
    else:
        found = [p.name for p in signature.parameters.values() if is_known(p) and mentions(p.annotation, Context)]
    return next(iter(found), None)


def _input_schema(fn, signature, context):
    def field(parameter):
        if parameter.name.startswith("_"):
            raise ValueError(f"the parameter {parameter.name} of a tool cannot start with an underscore")
        if parameter.name == context or _is_resolved(parameter.annotation):
            return _MISSING
        return str if parameter.annotation is _MISSING else parameter.annotation

    return object_schema(f"{fn.__name__}Arguments", _fields(signature, field))


def _variadic(signature):
    """Names the * and ** parameters, which the SDK publishes as required ones. Lint reports them."""
    known = [p for p in signature.parameters.values() if is_known(p) and is_known(p.kind)]
    return [p.name for p in known if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD)] or None


def _fields(signature, type_of):
    """Maps the parameters to their types and defaults. One whose type is _MISSING is left out."""
    fields = {}

    def add(parameter):
        if is_unknown(parameter) or is_unknown(parameter.name):
            add_entry(fields, parameter.name, None)
        elif (annotation := type_of(parameter)) is not _MISSING:
            fields[parameter.name] = (annotation, parameter.default)

    for parameter in signature.parameters.values():
        each(parameter, add)
    return fields


def _output_schema(name, annotation):
    if _RELEASE < (1, 10) or annotation is _MISSING:
        return None
    bare = annotation.__args__[0] if is_known(annotation) and _typing.get_origin(annotation) is Annotated else annotation
    if not is_known(bare):
        return object_schema(f"{name}Output", {"result": (annotation, _MISSING)})
    if mentions(bare, _types.CallToolResult):
        return None if bare is annotation else _output_schema(name, annotation.__args__[1])
    if _typing.get_origin(bare) is dict and not is_legacy(bare) and bare.__args__[0] is str:
        return json_schema(bare, optional=True)
    if _is_subclass(bare, _pydantic.BaseModel) or has_unknown_base(bare):
        return json_schema(bare, optional=True)
    if not isinstance(bare, type) or bare in (str, int, float, bool, bytes, NoneType):
        if isinstance(bare, GenericAlias) and _is_subclass(bare.__origin__, _pydantic.BaseModel):
            return json_schema(bare, optional=True)
        return object_schema(f"{name}Output", {"result": (annotation, _MISSING)}, optional=True)
    if _typing.is_typeddict(bare):
        return json_schema(bare, optional=True)
    hints = {key: hint for key, hint in _typing.get_type_hints(bare).items() if not key.startswith("_")}
    fields = {key: (hint, getattr(bare, key, _MISSING)) for key, hint in hints.items()}
    return object_schema(bare.__name__, fields, optional=True) if fields else None


def _name_or(name, fallback):
    """A name that is not known is taken not to be empty."""
    return each(name, lambda name: name if is_unknown(name) or name else fallback())


def _for_each_signature(fn, make):
    def one(fn):
        return each(schema_from(lambda: _inspect.signature(fn, eval_str=True)), lambda signature: make(fn, signature))

    return each(fn, lambda fn: at(fn, lambda: registering(lambda: one(fn))))


class Tool(_types._Record):
    _fields = ("title", "annotations", "icons", "meta", "output_schema", "context_kwarg", "variadic")

    @classmethod
    def from_function(cls, fn, name=None, title=None, description=None, context_kwarg=None, annotations=None,
                      icons=None, meta=None, structured_output=None):
        def make(fn, signature):
            context = context_kwarg or _context_parameter(fn, signature)
            output = None
            if structured_output is not False:
                output = schema_from(lambda: each(signature.return_annotation, lambda result: _output_schema(fn.__name__, result)))
            return cls(
                fn=fn, name=_name_or(name, lambda: fn.__name__), title=title, description=description or fn.__doc__ or "", annotations=annotations, meta=meta,
                context_kwarg=context, parameters=schema_from(lambda: _input_schema(fn, signature, context)), output_schema=output,
                variadic=_variadic(signature),
            )

        return _for_each_signature(fn, make)


class ToolManager:
    def __init__(self):
        self._tools = {}

    def add_tool(self, fn, *args, **kwargs):
        return each(Tool.from_function(later(fn), *args, **kwargs), self._store)

    def _store(self, tool):
        if is_optional_extra(tool.name):
            return tool
        key = tool.name if is_known(tool.name) else tool
        if key not in self._tools:
            self._tools[key] = tool
        return self._tools[key]

    def remove_tool(self, name):
        if name not in self._tools:
            raise ToolError(f"Unknown tool: {name}")
        discard(self._tools, name)

    def get_tool(self, name):
        return self._tools.get(name)

    def list_tools(self):
        return list(self._tools.values())

    def __getattr__(self, name):
        return absent() if name.startswith("__") else unknown(f"{name} of a tool manager is not modelled")


class FastMCP(_Base):
    def __init__(self, name=None, *args, lifespan=None, tools=None, **settings):
        self.name, self._lifespan, self._tool_manager = name, lifespan, ToolManager()
        self.instructions = settings.get("instructions")
        self._mcp_server = self._lowlevel_server = _Server(name, _is_inner=True)
        self._mcp_server._start, self._mcp_server._handler = self._start, self._handler
        self._mcp_server._marked = lambda tools: self._marked(_Base._marked(self._mcp_server, tools))
        for tool in tools or ():
            self._tool_manager._store(tool)
        self._setup_handlers()
        made_server(self)

    def _setup_handlers(self):
        self._mcp_server.list_tools()(self.list_tools)

    async def _start(self):
        await _Base._start(self)
        self._mcp_server._lifespan_context = self._lifespan_context

    async def _answer(self):
        return await self._mcp_server._answer()

    def _handler(self, name):
        return _function_of(name, self._tool_manager.get_tool(name), self._tool_manager.list_tools)

    async def list_tools(self):
        return [each(tool, _listed) for tool in self._tool_manager.list_tools()]

    def add_tool(self, fn, name=None, *args, **options):
        # The title came before the description with 1.10.
        options.update(zip(("description", "annotations") if _RELEASE < (1, 10) else ("title", "description", "annotations"), args))
        self._tool_manager.add_tool(fn, name=name, **options)

    def tool(self, name=None, *args, **options):
        if is_known(name) and callable(name):
            raise TypeError("the decorator must be called, as in @mcp.tool()")
        options.update(zip(("description", "annotations") if _RELEASE < (1, 10) else ("title", "description", "annotations"), args))

        def decorate(fn):
            self.add_tool(fn, name=name, **options)
            return fn

        return decorate

    def remove_tool(self, name):
        self._tool_manager.remove_tool(name)

    run = _Base._serve

    async def run_stdio_async(self, *args, **kwargs):
        self._serve()

    run_sse_async = run_streamable_http_async = run_stdio_async
    sse_app = streamable_http_app = _Base._application
    resource = prompt = completion = custom_route = add_resource = add_prompt = staticmethod(_unchanged)


MCPServer = FastMCP


def _listed(tool):
    return at(tool, lambda: _types.Tool(
        name=tool.name, title=tool.title, description=tool.description, inputSchema=tool.parameters,
        outputSchema=tool.output_schema, annotations=tool.annotations, meta=tool.meta, variadic=tool.variadic,
    )) if is_known(tool) else tool
