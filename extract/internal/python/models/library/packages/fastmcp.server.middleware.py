from mcp.types import _Record


class MiddlewareContext(_Record):
    def __class_getitem__(cls, item):
        return cls

    def copy(self, **changes):
        return self.model_copy(update=changes)


class Middleware:
    """Only the hooks that see tools/list and tools/call are modelled."""

    async def __call__(self, context, call_next):
        hook = self.on_call_tool if context.method == "tools/call" else self.on_list_tools
        return await self.on_message(context, lambda context: self.on_request(context, lambda context: hook(context, call_next)))

    async def on_message(self, context, call_next):
        return await call_next(context)

    on_request = on_list_tools = on_call_tool = on_message
