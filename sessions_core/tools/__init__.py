"""What a model can call. `tool`, `Call`, `Policy`, `ToolResult`, `Source` and `ToolError` are public."""

from sessions_core.tools.functions import from_function, registered, tool
from sessions_core.tools.result import Source, ToolResult
from sessions_core.tools.tool import Call, Policy, Tool, ToolError, strictest

__all__ = [
    "Call",
    "Policy",
    "Source",
    "Tool",
    "ToolError",
    "ToolResult",
    "from_function",
    "registered",
    "strictest",
    "tool",
]
