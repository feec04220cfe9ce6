"""Puts an approval to the editor. The site decides whose answer came first."""

from functools import partial

from acp.connection import Connection

from agentsite.editor.rest import Refused, Rest, patiently
from agentsite.editor.updates import Json, tool_text

OPTIONS = {
    "once": {"name": "Allow once", "kind": "allow_once"},
    "always": {"name": "Allow in this thread", "kind": "allow_always"},
    "reject": {"name": "Reject", "kind": "reject_once"},
}
ACP_AGENT_OPTIONS = OPTIONS | {
    "always": {"name": "Allow, perhaps in other threads too", "kind": "allow_always"}
}


async def ask(editor: Connection, rest: Rest, thread: str, question: Json, call: Json) -> None:
    if "approvers" in question:  # A group decides, in its members' inboxes.
        return
    if (await patiently(partial(rest.get, f"threads/{thread}/")))["role"] == "viewer":
        return
    offered = options_of(question)
    request = {
        "sessionId": thread,
        "toolCall": call | {"status": "pending", "content": tool_text(question["text"])},
        "options": [{"optionId": key, **option} for key, option in offered.items()],
    }
    # Any other outcome leaves the approval open for someone else.
    match await editor.send_request("session/request_permission", request):
        case {"outcome": {"outcome": "selected", "optionId": str(option)}} if option in offered:
            await answer(rest, thread, question, option)


def options_of(question: Json) -> dict[str, Json]:
    """By the answer that each stands for. An ACP agent's have its own names, unless the site is older."""
    if choices := question.get("choices"):
        own = {choice["id"]: {"name": choice["name"], "kind": choice["kind"]} for choice in choices}
        can_reject = any(choice["kind"].startswith("reject") for choice in choices)
        return own if can_reject else own | {"reject": OPTIONS["reject"]}
    known = ACP_AGENT_OPTIONS if question.get("outside") else OPTIONS
    return {option: known[option] for option in question["options"] if option in known}


async def answer(rest: Rest, thread: str, question: Json, text: str) -> bool:
    """False if the question was no longer open."""
    try:
        await patiently(partial(rest.post, f"threads/{thread}/answer/", question=question["id"], text=text))
    except Refused as refusal:
        if refusal.status != 409:
            raise
        return False
    return True
