from mcp.server.fastmcp import *
