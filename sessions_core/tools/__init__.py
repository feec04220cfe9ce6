"""What a model can call. `tool`, `Call`, `Policy` and `ToolError` are public."""

from sessions_core.tools.functions import from_function, registered, tool
from sessions_core.tools.tool import Call, Policy, Tool, ToolError, strictest

__all__ = ["Call", "Policy", "Tool", "ToolError", "from_function", "registered", "strictest", "tool"]
