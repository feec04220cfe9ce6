"""What a request has an MCP server do: list its tools, or end a sign-in."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from asgiref.sync import async_to_sync
from django.utils.translation import gettext as _

from sessions_core.late_imports import import_alone
from sessions_core.model import ToolSpec
from sessions_core.tools import Policy, ToolError, strictest
from sessions_core.tools.mcp import discover
from threads.log.transactions import writing
from threads.refusals import Conflict, NotFound, Unavailable
from threads.runtime.request_seats import leave_seat
from threads.tools.models import McpServer, McpTool
from threads.tools.token_store import TokenStore
from threads.users import UserId

DISCOVERY_SECONDS = 30
LONGEST_NAME = 200


@dataclass(frozen=True)
class Refreshed:
    total: int
    new: list[str]
    changed: list[str]
    gone: list[str]

    def summary(self, server: McpServer) -> str:
        news = {
            _("New, at confirm: %s."): self.new,
            _("Changed, so back at confirm unless denied: %s."): self.changed,
            _("Gone: %s."): self.gone,
        }
        total = _("Tools of “%(server)s”: %(total)d.") % {"server": server, "total": self.total}
        return " ".join([total, *(sentence % ", ".join(names) for sentence, names in news.items() if names)])


class NotSignedIn(Conflict):
    """The server lists its tools only to somebody who has signed in."""


def refresh_tools(server: McpServer, user_id: UserId | None = None) -> Refreshed:
    """Waits for the server, so call it outside any transaction. A failure leaves the tools as they were."""
    leave_seat()
    try:
        found = _offered(server, user_id)
    except ToolError as error:
        raise Unavailable(str(error)) from None
    offered = {spec.name: spec for spec in found}
    if not all(0 < len(name) <= LONGEST_NAME and name.isprintable() for name in offered):
        raise Unavailable(_("The MCP server “%s” has a tool whose name can't be used.") % server.name)
    with writing():
        if not McpServer.objects.select_for_update().filter(id=server.id).first():
            raise NotFound(_("The MCP server “%s” has been deleted.") % server.name)
        stored = {tool.name: tool for tool in McpTool.objects.select_for_update().filter(server=server)}
        changed = []
        for name, spec in offered.items():
            tool = stored.get(name) or McpTool(server=server, name=name)
            if tool.pk:
                if (tool.description, tool.parameters) == (spec.description, spec.parameters):
                    continue
                changed.append(name)
            tool.description, tool.parameters = spec.description, dict(spec.parameters)
            # What was allowed was the tool as it then described itself.
            tool.policy = strictest(tool.policy, Policy.CONFIRM).value
            tool.save()
        gone = sorted(stored.keys() - offered.keys())
        server.tools.filter(name__in=gone).delete()
    return Refreshed(len(offered), sorted(offered.keys() - stored.keys()), changed, gone)


def _offered(server: McpServer, user_id: UserId | None) -> list[ToolSpec]:
    if not server.signs_in:
        return asyncio.run(discover(server.spec(), DISCOVERY_SECONDS))
    import_alone("threads.tools.oauth")
    from threads.tools.oauth import Account, SignInNeeded

    if user_id is not None:
        with suppress(SignInNeeded):
            account = Account(TokenStore(server, user_id))
            return async_to_sync(account.attempt)(partial(discover, seconds=DISCOVERY_SECONDS))
    raise NotSignedIn(_("Sign in to “%s” to list its tools.") % server.name)


def sign_out(server: McpServer, user_id: UserId) -> bool:
    """The tokens are deleted whatever their issuer says. Whether it has revoked them."""
    leave_seat()
    import_alone("threads.tools.oauth")
    from threads.tools.oauth import Account

    store = TokenStore(server, user_id)
    try:
        return async_to_sync(Account(store).end)()
    except ToolError:
        return False
    finally:
        store.forget()
