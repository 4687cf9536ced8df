"""Two tools that do nothing, each in a toolset of its own name."""

from typing import Any


def register(ctx: Any) -> None:
    for name in ("granted", "withheld"):
        schema = {"name": name, "description": name, "parameters": {"type": "object", "properties": {}}}
        ctx.register_tool(name, name, schema, lambda *_, **__: '{"output": "done"}')
