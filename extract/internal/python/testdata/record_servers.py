"""Records what the installed libraries answer to tools/list for the programs in servers.txtar.

usage: python record_servers.py mcp|fastmcp

It writes answers/LIBRARY-VERSION.json. A program that the library refuses is recorded as null.
Run it once in each environment; the tests need only its output.
"""

import asyncio
import importlib.metadata
import json
import pathlib
import re
import sys
import types
import warnings

HERE = pathlib.Path(__file__).parent


async def listed(library, server):
    if library == "fastmcp":
        from fastmcp import Client as connect
    else:
        from mcp.shared.memory import create_connected_server_and_client_session as connect
        server = getattr(server, "_mcp_server", server)
    async with connect(server) as client:
        answer = await client.list_tools()
    tools = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in getattr(answer, "tools", answer)]
    return [{key: tool[key] for key in ("name", "description", "inputSchema", "outputSchema") if key in tool} for tool in tools]


def main(library):
    warnings.simplefilter("ignore")
    _, *parts = re.split(r"^-- (.+) --\n", (HERE / "servers.txtar").read_text(), flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2]))
    answers = {}
    for name, body in sections.items():
        group, _, title = name.partition("/")
        if group not in ("both", library) or title == "header":
            continue
        module = sys.modules["probe"] = types.ModuleType("probe")
        future = "from __future__ import annotations\n" if "deferred" in title else ""
        try:
            exec(future + sections[library + "/header"] + sections["both/header"] + body, module.__dict__)
            answers[name] = asyncio.run(listed(library, module.mcp))
        except ImportError:
            pass  # the program is for a later release
        except Exception as error:
            print(f"{name}: {error!r}"[:200], file=sys.stderr)
            answers[name] = None
    versions = {name: importlib.metadata.version(name) for name in dict.fromkeys((library, "mcp", "pydantic"))}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(tools, separators=(',', ':'))}" for name, tools in answers.items())
    (HERE / "answers" / f"{library}-{versions[library]}.json").write_text(f'{{"versions": {json.dumps(versions)}, "answers": {{\n{lines}\n}}}}\n')


main(sys.argv[1])
