from typing import Any as _Any

from pydantic import AnyUrl as _AnyUrl, BaseModel as _BaseModel, Field as _Field


class _Record:
    """A model that keeps what it is given, under the names that go on the wire."""

    _fields = ()

    def __init__(self, **given):
        self.__dict__.update(given)

    def __getattr__(self, name):
        return None if name in self._fields else absent() if name.startswith("_") else maybe(unknown(f"{name} is not modelled"))

    @classmethod
    def model_validate(cls, data):
        return data if is_known(data) and isinstance(data, cls) else cls(**data)

    def model_dump(self, *, exclude_none=False, **options):
        return {key: deep_copy(value) for key, value in self.__dict__.items() if not (exclude_none and value is None)}

    def model_copy(self, *, update=None, deep=False):
        other = object.__new__(type(self))
        other.__dict__.update(deep_copy(self.__dict__) if deep else self.__dict__, **update or {})
        return other


class Tool(_Record):
    _fields = ("title", "description", "outputSchema", "annotations", "meta", "icons", "execution")

    def __init__(self, *, name, input_schema=_MISSING, output_schema=None, **given):
        schema = given.pop("inputSchema", input_schema if release("mcp") >= (2,) else _MISSING)
        if is_known(schema) and not isinstance(schema, dict):
            schema = broken_tool("this tool has no dict as its inputSchema, so the SDK refuses it; give it a JSON Schema")
        super().__init__(**{"name": name, "inputSchema": schema, "outputSchema": output_schema, **given})

    input_schema = property(lambda self: self.inputSchema, lambda self, schema: setattr(self, "inputSchema", schema))


class ToolAnnotations(_Record):
    _fields = ("title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")


class ListToolsRequest(_Record): ...
class CallToolRequest(_Record): ...
class ListToolsResult(_Record): ...


def ServerResult(root):
    return root


class _Open(_BaseModel):
    model_config = {"extra": "allow"}

    def __init__(self, **given):
        self.__dict__.update(given)


class Annotations(_Open):
    audience: list[Literal["user", "assistant"]] | None = None
    priority: Annotated[float, _Field(ge=0.0, le=1.0)] | None = None


class _WithMeta(_Open):
    meta: dict[str, _Any] | None = _Field(alias="_meta", default=None)


class _Content(_WithMeta):
    annotations: Annotations | None = None


class TextContent(_Content):
    type: Literal["text"]
    text: str


class ImageContent(_Content):
    type: Literal["image"]
    data: str
    mimeType: str


class AudioContent(ImageContent):
    type: Literal["audio"]


class _ResourceContents(_WithMeta):
    uri: _AnyUrl
    mimeType: str | None = None


class TextResourceContents(_ResourceContents):
    text: str


class BlobResourceContents(_ResourceContents):
    blob: str


class EmbeddedResource(_Content):
    type: Literal["resource"]
    resource: TextResourceContents | BlobResourceContents


class Icon(_Open):
    src: str
    mimeType: str | None = None
    sizes: list[str] | None = None


class ResourceLink(_Content):
    type: Literal["resource_link"]
    name: str
    title: str | None = None
    uri: _AnyUrl
    description: str | None = None
    mimeType: str | None = None
    size: int | None = None
    icons: list[Icon] | None = None


Content = ContentBlock = TextContent | ImageContent | AudioContent | ResourceLink | EmbeddedResource


class CallToolResult(_WithMeta):
    content: list[ContentBlock]
    structuredContent: dict[str, _Any] | None = None
    isError: bool = False
