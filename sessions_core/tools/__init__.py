"""What a model can call. `tool`, `Call`, `Policy` and `ToolError` are public."""

from sessions_core.tools.functions import built_in, registered, tool
from sessions_core.tools.tool import Call, Policy, Tool, ToolError, strictest

__all__ = ["Call", "Policy", "Tool", "ToolError", "built_in", "registered", "strictest", "tool"]
