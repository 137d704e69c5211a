class Middleware:
    """Only the hooks that see tools/list are modelled."""

    async def __call__(self, context, call_next):
        return await self.on_message(context, lambda context: self.on_request(context, lambda context: self.on_list_tools(context, call_next)))

    async def on_message(self, context, call_next):
        return await call_next(context)

    on_request = on_list_tools = on_call_tool = on_message
