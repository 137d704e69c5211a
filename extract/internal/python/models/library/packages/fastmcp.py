"""The server of standalone fastmcp, 2.x and 3.x."""

import inspect as _inspect

import mcp.types as _types
from fastmcp.server.middleware import MiddlewareContext as _Context
from fastmcp.tools import Audio, Context, File, FunctionTool, Image, NotSet, Tool, ToolMeta, ToolResult, get_fastmcp_meta
from mcp.server import Server as _Server, _Base, _function_of, _unchanged

_RELEASE = release("fastmcp")
# The method that answers tools/list has had three names.
_LIST_METHOD = "_list_tools_mcp" if _RELEASE >= (2, 13) else "_mcp_list_tools"


class _Store:
    """The tool manager of 2.x, and the local provider of 3.x."""

    def __init__(self, on_duplicate):
        self._tools = self._components = {}
        self.on_duplicate = on_duplicate

    def add_tool(self, tool, key=None):
        if is_unknown(tool):
            return add_entry(self._tools, tool, None) or tool
        if not is_known(tool):
            return each(tool, self.add_tool)
        if not isinstance(tool, Tool):
            return self.add_tool(Tool.from_function(tool, metadata=get_fastmcp_meta(tool)))
        if is_optional_extra(tool.name):
            return tool
        key = key or (tool.key if is_known(tool.name) else tool)
        if self.on_duplicate == "error" and key in self._tools:
            raise ValueError(f"the tool {tool.name} exists already")
        if self.on_duplicate != "ignore" or key not in self._tools:
            self._tools[key] = tool
        return tool

    def remove_tool(self, name, version=None):
        for key, tool in list(self._tools.items()):
            if tool.name == name:
                discard(self._tools, key)

    async def get_tools(self):
        return {tool.name: tool for tool in self._tools.values()}

    async def list_tools(self):
        return list(self._tools.values())

    def __getattr__(self, name):
        return absent() if name.startswith("__") else part_of(self._tools, unknown(f"{name} of a tool store is not modelled"))


class FastMCP(_Base):
    def __init__(self, name=None, *args, lifespan=None, tools=None, middleware=None, include_tags=None, exclude_tags=None, **options):
        self.name, self._lifespan, self.middleware = name, lifespan, list(middleware or ())
        self.instructions, self.include_tags, self.exclude_tags = options.get("instructions"), include_tags, exclude_tags
        store = _Store(options.get("on_duplicate", options.get("on_duplicate_tools")))
        self._tool_manager = self._local_provider = self.local_provider = store
        self._mounts, self._transforms = [], []
        self._mcp_server = _Server(name, _is_inner=True)
        self._mcp_server._start, self._mcp_server._handler = self._start, self._handler
        self._mcp_server._marked = lambda tools: self._marked(_Base._marked(self._mcp_server, tools))
        self._setup_handlers()
        for tool in tools or ():
            self.add_tool(tool)
        for provider in options.get("providers") or ():
            self.add_provider(provider)
        if options.get("transforms") or options.get("tool_transformations"):
            self.add_transform()
        made_server(self)

    @classmethod
    def from_openapi(cls, *args, **options):
        server = FastMCP(options.get("name"))
        server.add_tool(unknown("tools that are made from another service's description are not modelled"))
        return server

    from_fastapi = as_proxy = from_client = from_openapi

    def _setup_handlers(self):
        self._mcp_server.list_tools()(lambda: _answer_with(self))

    async def _start(self):
        await _Base._start(self)
        self._mcp_server._lifespan_context = self._lifespan_context
        for server, *_ in self._mounts if _RELEASE >= (3,) else ():
            await server._start()

    async def _answer(self):
        return await self._mcp_server._answer()

    def _handler(self, name):
        return _function_of(name, result_of(self.get_tool(name)), lambda: result_of(self._collect()).values())

    def add_tool(self, tool, name=None, description=None, tags=None, **options):
        if _RELEASE < (2, 7):
            tool = Tool.from_function(tool, name, description=description, tags=tags, **options)
        return self._tool_manager.add_tool(tool)

    def remove_tool(self, name, version=None):
        self._tool_manager.remove_tool(name)

    def tool(self, name_or_fn=None, **options):
        if may_be_name(name_or_fn):
            return lambda fn: self.tool(fn, **{"name": name_or_fn, **options})
        if (2, 7) <= _RELEASE < (3,):
            return self.add_tool(Tool.from_function(name_or_fn, **options))
        self.add_tool(name_or_fn, **options) if _RELEASE < (3,) else self._decorate(name_or_fn, options)
        return name_or_fn

    def _decorate(self, fn, options):
        metadata = ToolMeta(**options)
        if "enabled" in options:
            registering(lambda: _refuse("fastmcp 3 has no `enabled`"))
        signature = schema_from(lambda: _inspect.signature(fn))
        if is_known(fn) and is_known(signature) and known_keys(signature.parameters)[:1] in (["self"], ["cls"]):
            registering(lambda: _refuse("fastmcp 3 takes only a bound method as a tool"))
        each(fn, lambda fn: setattr(getattr(fn, "__func__", fn), "__fastmcp__", metadata))
        self._tool_manager.add_tool(Tool.from_function(fn, metadata=metadata))

    def mount(self, server=None, namespace=None, *args, prefix=None, tool_names=None, tool_separator="_", **options):
        if is_known(server) and isinstance(server, str):
            server, namespace = namespace or options.get("app"), server
        server._is_mounted = True
        self._mounts.append((server, prefix if is_known(namespace) and namespace is None else namespace, tool_separator or "_", tool_names or {}))

    def add_provider(self, provider, *, namespace=None):
        if is_known(provider) and isinstance(provider, FastMCP):
            return self.mount(provider, namespace)
        self.add_tool(unknown("providers of tools are not modelled"))

    def add_transform(self, *args, **kwargs):
        escape(self, unknown("transforming tools is not modelled"))

    add_tool_transformation = add_transform

    async def import_server(self, server=None, prefix=None, *args, tool_separator="_", **options):
        if is_known(server) and isinstance(server, str):
            server, prefix = prefix, server
        server._is_mounted = True
        for tool in await _tools_of(server, False):
            self.add_tool(_renamed(tool, prefix, tool_separator, {}))

    def add_middleware(self, middleware):
        self.middleware.append(middleware)

    def enable(self, *, only=False, **match):
        if only:
            self.disable(components=match.get("components"))
        self._transforms.append(lambda tool, enabled: enabled or _matches(tool, **match))
        return self

    def disable(self, **match):
        if _RELEASE < (3,):
            _refuse("fastmcp 2 has no `disable` for a server")
        self._transforms.append(lambda tool, enabled: not _matches(tool, **match) and enabled)
        return self

    def _is_enabled(self, tool):
        enabled = tool.enabled
        for rule in self._transforms:
            enabled = rule(tool, enabled) if is_known(rule) else rule
        if self.exclude_tags and overlaps(tool.tags, self.exclude_tags):
            return False
        return enabled and (self.include_tags is None or overlaps(tool.tags, self.include_tags))

    async def _collect(self):
        mounted = [_renamed(tool, *naming, server) for server, *naming in self._mounts for tool in await _tools_of(server, True)]
        own, tools = list(self._tool_manager._tools.values()), {}
        for tool in self._marked(own + mounted):
            key = tool.name if is_known(tool.name) else tool
            if not is_known(key) or key not in tools:
                add_entry(tools, key, tool)
            elif _RELEASE < (3,):
                tools[key] = tool if tools[key] not in own else tools[key]
            elif tool.version or tools[key].version:
                tools[key] = tool.model_copy(update={"parameters": unknown("a tool with several versions is not modelled")})
        return tools

    async def get_tools(self):
        return await self._collect()

    async def get_tool(self, name, version=None):
        return (await self._collect()).get(name)

    async def _list_tools(self, context=None):
        return [tool for tool in (await self._collect()).values() if is_unknown(tool) or self._is_enabled(tool)]

    async def list_tools(self, *, run_middleware=True):
        call = lambda context: self._list_tools()
        for middleware in reversed(self.middleware) if run_middleware else ():
            call = _around(middleware, call)
        return await call(_Context(method="tools/list", type="request", source="client"))

    def _intercepted(self, call):
        """Puts the middleware around a step of tools/call."""
        for middleware in reversed(self.middleware):
            call = _around_call(middleware, call)
        return call

    async def _list_tools_mcp(self, request=None):
        return [each(tool, _listed) for tool in await self.list_tools()]

    _mcp_list_tools = _list_tools_mcp
    run = _Base._serve

    async def run_async(self, *args, **kwargs):
        self._serve()

    run_stdio_async = run_http_async = run_sse_async = run_streamable_http_async = run_async
    http_app = sse_app = streamable_http_app = _Base._application
    resource = prompt = custom_route = add_resource = add_template = add_prompt = add_resource_fn = staticmethod(_unchanged)


create_proxy = FastMCP.from_openapi


def _refuse(reason):
    raise TypeError(reason)


def _listed(tool):
    return tool if is_unknown(tool) else tool._listed() if type(tool) is Tool else tool.to_mcp_tool()


def _answer_with(server):
    method = getattr(server, _LIST_METHOD)
    for base in type(server).__mro__[:type(server).__mro__.index(FastMCP)]:
        for name in ("_list_tools_mcp", "_mcp_list_tools", "_list_tools_middleware", "_apply_middleware", "_should_enable_component"):
            if name in base.__dict__ and name != _LIST_METHOD:
                escape(server, at(base.__dict__[name], lambda: unknown(f"overriding {name} is not modelled for this release of fastmcp")))
    needs_request = any(p.default is _MISSING for p in _inspect.signature(method).parameters.values())
    return method(unknown("it depends on the request")) if needs_request else method()


async def _tools_of(server, is_live):
    if not is_known(server):
        return each(server, lambda one: result_of(_tools_of(one, is_live)) if is_known(one) else one)
    return await server.list_tools() if is_live else (await server.get_tools()).values()


def _renamed(tool, prefix, separator, names, mounted=None):
    def rename(tool):
        if not is_known(tool):
            return tool
        name = names.get(tool.name, tool.name)
        changes = {"_interceptors": (*tool._interceptors, mounted._intercepted) if is_known(mounted) and mounted else tool._interceptors}
        return at(tool, lambda: tool.model_copy(update={"name": at(tool.name, lambda: _prefixed(prefix, separator, name)), **changes}))

    return each(tool, rename)


def _prefixed(prefix, separator, name):
    return each(prefix, lambda prefix: f"{prefix}{separator}{name}" if is_unknown(prefix) or prefix else name)


def _matches(tool, names=None, keys=None, tags=None, components=None, version=None):
    if version is not None:
        return unknown("selecting tools by version is not modelled")
    return ((components is None or "tool" in components) and (names is None or tool.name in names)
            and (keys is None or tool.key in keys) and (tags is None or overlaps(tool.tags, tags)))


def _step_of(middleware, hook):
    """Returns what runs a middleware for the method that a hook handles, or None if that is not known."""
    if is_known(middleware) and not has_unknown_base(type(middleware)):
        return middleware
    if is_known(middleware) and hasattr(type(middleware), hook) is True:
        return getattr(middleware, hook)
    return None


def _around(middleware, call_next):
    """Wraps a step of tools/list. The library's own middleware leaves the list alone, but for that which adds tools or checks access."""
    source = origin(middleware)
    if source.startswith("fastmcp.") and "Tool" not in source and "Auth" not in source:
        return call_next

    async def call(context):
        step = _step_of(middleware, "on_list_tools")
        if step is not None:
            return await step(context, call_next)
        return [*await call_next(context), *unknown("a middleware that is not known may change the list")]

    return call


def _around_call(middleware, call_next):
    """Wraps a step of tools/call. The library's own middleware leaves the arguments alone."""
    if origin(middleware).startswith("fastmcp."):
        return call_next

    async def call(context):
        step = _step_of(middleware, "on_call_tool")
        if step is not None:
            return await step(context, call_next)
        unknown("it is not known").middleware(context.message.arguments)
        return await call_next(context)

    return call


def _call_through(interceptors, name, arguments, serve):
    """Makes a call through the middleware of some servers, the innermost first. Serve gets the name and the arguments that come out."""

    async def call(context):
        return await serve(context.message.name, context.message.arguments)

    for intercept in interceptors:
        call = intercept(call)
    return call(_Context(method="tools/call", type="request", source="client", message=_types._Record(name=name, arguments=arguments)))
