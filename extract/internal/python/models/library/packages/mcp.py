def __getattr__(name):
    return getattr(import_module("mcp.types"), name) if name[0].isupper() else absent()
