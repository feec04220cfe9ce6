from helpdesk.models import Ticket
from sessions_core.tools import Call, ToolError, tool
from threads import public


@tool(policy="allow")
def read_ticket(call: Call) -> dict[str, object]:
    """Read the support ticket that this conversation is about."""
    ticket = _ticket_of(call)
    return {
        "subject": ticket.subject,
        "description": ticket.description,
        "is_closed": ticket.is_closed,
        "resolution": ticket.resolution,
    }


@tool(policy="confirm")
def close_ticket(resolution: str, call: Call) -> str:
    """Close the support ticket that this conversation is about, saying how it was resolved."""
    return _ticket_of(call).close(resolution)


def _ticket_of(call: Call) -> Ticket:
    subject = public.subject_of(call.thread_id)
    if not isinstance(subject, Ticket):
        raise ToolError("This conversation is not about a ticket.")
    return subject
