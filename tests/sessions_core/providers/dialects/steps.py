from sessions_core.model import AssistantSays, Request, ToolSpec, UserSays

TOOL = ToolSpec("f", "Does it.", {"type": "object", "properties": {"x": {"type": "integer"}}})


def after(calls):
    """The request that follows a step with these calls, and a prompt that steers it."""
    results = [
        {"type": "tool_result", "id": call["id"], "name": call["name"], "content": "ok", "is_error": False}
        for call in calls
    ]
    return Request(
        "", [UserSays("a"), UserSays("b"), AssistantSays("", calls, results), UserSays("c")], [TOOL]
    )
