import os
from typing import Annotated, Literal

from mcp.server.fastmcp import FastMCP
from pydantic import Field


class Notebook:
    def __init__(self) -> None:
        self.notes: dict[str, str] = {}

    def search(self, text: str, limit: Annotated[int, Field(ge=1)] = 10) -> list[str]:
        """Lists the titles of the notes that hold a text."""
        return [title for title, body in self.notes.items() if text in body][:limit]

    def edit(self, action: Literal["write", "delete"], title: str, body: str = "") -> None:
        """Writes or deletes a note."""
        if action == "write":
            self.notes[title] = body
        else:
            del self.notes[title]


def main() -> None:
    server, notebook = FastMCP("notes"), Notebook()
    methods = [notebook.search]
    if not os.getenv("NOTES_READ_ONLY"):
        methods.append(notebook.edit)
    for method in methods:
        server.add_tool(method, name=f"notes_{method.__name__}")
    server.run()
