"""The low-level server of the official SDK, on which the others are built."""

import inspect as _inspect

import mcp.types as _types


def __getattr__(name):
    return getattr(import_module("mcp.server.fastmcp"), name) if name in ("FastMCP", "MCPServer") else absent()


def _unchanged(*args, **kwargs):
    """Stands for a decorator, with or without arguments, of something that is no tool."""
    return args[0] if args and is_known(args[0]) and callable(args[0]) else lambda function: function


def _function_of(name, tool, list_tools):
    """The function of a tool, or else of the listed one whose name has several values."""
    for other in list_tools() if tool is None else ():
        if is_known(other) and not is_known(other.name) and each(other.name, lambda option: is_known(option) and option == name):
            return other.fn
    return getattr(tool, "fn", None)


class _Base:
    """What package sdk needs of a server: _start, _answer and _handler. Unknown code that may touch its tools marks the list."""

    __sealed__ = True
    _lifespan = _lifespan_context = None
    _is_mounted = False

    def __class_getitem__(cls, item):
        return cls

    async def _start(self):
        if self._lifespan is not None:
            self._lifespan_context = await self._lifespan(self).__aenter__()

    def _marked(self, tools):
        return tools if is_known(escape_of(self)) else [*tools, *escape_of(self)]

    def _serve(self, *args, **kwargs):
        publish(self)
        serve_published()

    def _application(self, *args, **kwargs):
        publish(self)
        return external("starlette.applications.Starlette()")

    def __getattr__(self, name):
        if name.startswith("__"):
            return absent()
        missing = unknown(f"{name} of a server is not modelled")
        if any(word in name for word in ("tool", "handler", "provider", "transform", "server", "mount", "extension")):
            missing = part_of(self, missing)
        return maybe(missing)


class Server(_Base):
    def __init__(self, name=None, *args, lifespan=None, on_list_tools=None, on_call_tool=None, **options):
        self.name, self._lifespan, self.request_handlers, self._call_tool = name, lifespan, {}, None
        self.instructions, self.version = options.get("instructions"), options.get("version")
        if on_list_tools:
            self.add_request_handler("tools/list", None, on_list_tools)
        if on_call_tool:
            self.add_request_handler("tools/call", None, on_call_tool)
        if not options.get("_is_inner"):
            made_server(self)

    def add_request_handler(self, method, kind, handler):
        if method == "tools/list":
            self.request_handlers[_types.ListToolsRequest] = lambda request: handler(self.request_context, None)
        elif method == "tools/call":
            self._call_tool = lambda name, arguments: handler(self.request_context, _types._Record(name=name, arguments=arguments))

    def list_tools(self):
        def decorate(function):
            async def handler(request):

                takes_request = len(known_keys(_inspect.signature(function).parameters)) == 1 and release("mcp") >= (1, 15)
                return each(await (function(request) if takes_request else function()), _as_result)

            self.request_handlers[_types.ListToolsRequest] = handler
            return function

        return decorate

    def call_tool(self, **options):
        def decorate(function):
            self._call_tool = later(function)
            return function

        return decorate

    def _handler(self, name):
        return self._call_tool

    @property
    def request_context(self):
        request = unknown("it depends on the request")
        return _types._Record(lifespan_context=self._lifespan_context, request=request, session=request)

    async def _answer(self):
        handler = self.request_handlers.get(_types.ListToolsRequest)
        if handler is None:
            return self._marked([])
        return each(await handler(unknown("it depends on the request")), lambda result: each(result.tools, self._marked))

    async def run(self, *args, **kwargs):
        self._serve()

    streamable_http_app = _Base._application

    def create_initialization_options(self, *args, **kwargs):
        return external("mcp.server.models.InitializationOptions()")

    get_capabilities = create_initialization_options
    list_prompts = get_prompt = list_resources = list_resource_templates = read_resource = set_logging_level = staticmethod(_unchanged)
    subscribe_resource = unsubscribe_resource = progress_notification = completion = staticmethod(_unchanged)


def _as_result(answer):
    if is_known(answer) and isinstance(answer, _types.ListToolsResult):
        return answer
    return _types.ListToolsResult(tools=[_checked(tool) for tool in answer])


def _checked(tool):
    if not is_known(tool) or not isinstance(tool, dict):
        return tool
    if release("mcp") < (1, 10):
        return at(tool, lambda: _types.Tool(**tool))
    message = "this tool is a dict, on which the SDK fails when it lists the tools; make it a Tool"
    return at(tool, lambda: _types.Tool(**{**tool, "inputSchema": broken_tool(message)}))


def StreamableHTTPSessionManager(app, *args, **kwargs):
    return app._application()
