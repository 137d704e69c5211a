"""The tools of standalone fastmcp."""

import dataclasses as _dataclasses
import inspect as _inspect
import typing as _typing

import mcp.types as _types
import pydantic as _pydantic
from mcp.types import TextContent, ToolAnnotations
from mcp.server.fastmcp import Audio, Image, _fields, _for_each_signature, _is_subclass, _name_or

_RELEASE = release("fastmcp")
NotSet = Sentinel()


class Context: ...
class File: ...
class ToolResult(_types._Record): ...


@_dataclasses.dataclass(kw_only=True)
class ToolMeta:
    name: str = None
    version: str = None
    title: str = None
    description: str = None
    tags: set = None
    output_schema: dict = NotSet
    annotations: dict = None
    meta: dict = None
    exclude_args: list = None
    enabled: bool = True
    icons: list = None
    app: dict = None
    task: bool = None
    serializer: str = None
    timeout: float = None
    auth: list = None
    run_in_thread: bool = True


def tool(name_or_fn=None, **options):
    """Marks a function for add_tool."""
    if not is_known(name_or_fn) or not callable(name_or_fn):
        return lambda fn: tool(fn, **{"name": name_or_fn, **options})
    getattr(name_or_fn, "__func__", name_or_fn).__fastmcp__ = ToolMeta(**options)
    return name_or_fn


def get_fastmcp_meta(fn):
    return getattr(fn, "__fastmcp__", None)


def _options(**more):
    return {"titles": _RELEASE < (2, 9), "inline": _RELEASE >= (2, 14, 6), "forbid": _RELEASE >= (3,), **more}


def _is_injected(parameter):
    source = origin(parameter.default)
    return mentions(parameter.annotation, Context) or source.startswith(("fastmcp.", "docket.", "uncalled_for.")) and source.endswith("()")


def _described(annotation):
    """Takes the string in Annotated[T, "text"] as a description."""
    if _RELEASE >= (2, 11) and is_known(annotation) and _typing.get_origin(annotation) is Annotated and len(annotation.__args__) == 2:
        kind, text = annotation.__args__
        if is_known(text) and isinstance(text, str):
            return Annotated[kind, _pydantic.Field(description=text)]
    return annotation


def _input_schema(signature, excluded):
    def field(parameter):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise ValueError("a function with *args or **kwargs cannot be a tool, so a decorator needs functools.wraps")
        if parameter.name not in (excluded or ()) and not _is_injected(parameter):
            return _typing.Any if parameter.annotation is _MISSING else _described(parameter.annotation)
        return _MISSING

    schema = object_schema(None, _fields(signature, field), **_options(call=True))
    _check_order(signature, schema)
    if _RELEASE >= (3,):
        schema["additionalProperties"] = False
    return schema


def _check_order(signature, schema):
    """Python allows a required Field after a default, but pydantic does not for a function."""
    properties, required, follows_default = schema["properties"], schema.get("required", ()), False
    for parameter in known_keys(signature.parameters.values()):
        is_sent, is_required = parameter.name in properties, parameter.name in required
        if is_known(parameter) and is_known(is_sent) and is_known(is_required) and is_sent and parameter.kind < parameter.KEYWORD_ONLY:
            if is_required and follows_default:
                raise ValueError(f"the required parameter {parameter.name} follows one with a default")
            follows_default = follows_default or not is_required


def _is_content(annotation):
    if is_known(annotation) and isinstance(annotation, GenericAlias) and annotation.__origin__ is not Literal:
        return any(_is_content(arg) for arg in known_keys(getattr(annotation, "__args__", ())))
    return _is_subclass(annotation, _types._Content)


def _output_schema(annotation):
    if _RELEASE < (2, 10) or annotation is _MISSING or is_known(annotation) and annotation in (None, NoneType, _typing.Any) or _is_content(annotation):
        return None
    options = _options(mode="serialization", optional=True)
    schema = json_schema(annotation, **options)
    if schema is None or not is_known(annotation) or schema.get("type") == "object":
        return schema
    if "$ref" in schema:
        return {**schema["$defs"][schema["$ref"].split("/")[-1]], "$defs": schema["$defs"]} if _RELEASE >= (2, 14) else schema
    return object_schema(None, {"result": (annotation, _MISSING)}, **options) | {"x-fastmcp-wrap-result": True}


class Tool(_types._Record):
    _fields = ("title", "description", "annotations", "icons", "meta", "output_schema", "version", "fn", "auth", "serializer")
    enabled, tags = True, frozenset()
    # The _intercepted of each mounted server that a call of the tool passes, the innermost first.
    _interceptors = ()

    @classmethod
    def from_function(cls, fn, name=None, *, metadata=None, **options):
        given = metadata or ToolMeta(name=name, **options)

        def make(fn, signature):
            output = given.output_schema
            return Tool(
                fn=fn, name=_name_or(given.name, lambda: getattr(fn, "__name__", type(fn).__name__)),
                title=given.title, version=given.version,
                description=given.description or _inspect.getdoc(fn), tags=set(given.tags or ()), annotations=given.annotations,
                meta=given.meta, enabled=given.enabled is not False, auth=given.auth,
                parameters=schema_from(lambda: _input_schema(signature, given.exclude_args)),
                output_schema=schema_from(lambda: each(signature.return_annotation, _output_schema)) if output is NotSet else output or None,
            )

        return _for_each_signature(later(fn), make)

    @classmethod
    def from_tool(cls, tool, name=None, *, transform_fn=None, transform_args=None, **options):
        if not isinstance(tool, Tool):
            tool = cls.from_function(tool)
        changes = {key: value for key, value in options.items() if value is not None}
        if transform_fn or transform_args:
            changes["parameters"] = unknown("transforming the arguments of a tool is not modelled")
        return tool.model_copy(update={"name": name or tool.name, "enabled": True, **changes})

    @property
    def key(self):
        return self.name if _RELEASE < (3,) else f"tool:{self.name}@{self.version or ''}"

    def enable(self):
        self.enabled = True

    def disable(self):
        self.enabled = False

    def copy(self):
        return self.model_copy()

    def to_mcp_tool(self, *, include_fastmcp_meta=None, **overrides):
        # What a caller does to the copy on some paths then stays on those.
        return self._listed(**{"inputSchema": deep_copy(self.parameters), **overrides})

    def _listed(self, **overrides):
        return at(self, lambda: _types.Tool(**{
            "name": self.name, "title": self.title, "description": self.description, "inputSchema": self.parameters,
            "outputSchema": self.output_schema, "annotations": self.annotations, "meta": self.meta, **overrides,
        }))


FunctionTool = TransformedTool = Tool
