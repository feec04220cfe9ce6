"""People's sign-ins to MCP servers, and the turns that wait for them. Nothing here loads the SDK."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from threads.actions import holds
from threads.conf import conf
from threads.log.change import changing
from threads.models import Agent, Thread, Turn
from threads.refusals import NotFound
from threads.tools.models import McpServer, McpSignIn
from threads.users import UserId

_PAGE = re.compile(r"/sign-ins/([-\w]+)/\Z")


def servers_for(user_id: UserId) -> QuerySet[McpServer]:
    """Those that a person may sign in to. Signing in shows a server's address, so others stay hidden."""
    same = McpServer.objects.filter(id=OuterRef("id"))
    return McpServer.objects.filter(
        Q(Exists(same.filter(agents__in=Agent.objects.usable_by(user_id))))
        | Q(Exists(same.filter(projects__members__user=user_id)))
        | Q(Exists(same.filter(sign_ins__user=user_id))),
        signs_in=True,
    )


def page_url(server: McpServer) -> str:
    """Outside a request, `reverse` may not know the path below which the site is served."""
    site = (conf.AGENTSITE_URL or settings.FORCE_SCRIPT_NAME or "").rstrip("/")
    path = reverse("threads:mcp-sign-in", args=[server.name])
    return f"{site}/" + path.removeprefix(f"{urlsplit(site).path}/").lstrip("/")


def resume_one() -> bool:
    """Let one turn go on whose sign-in has been made, or is no longer asked for. False when there is none."""
    waiting = Turn.objects.filter(status=Turn.Status.WAITING, thread__question__has_key="url")
    rows = waiting.filter(thread__deleted_at=None).values_list("thread_id", "user_id", "thread__question")
    asked = [
        (thread_id, user_id, question, page[1])
        for thread_id, user_id, question in rows
        if question and (page := _PAGE.search(question["url"]))
    ]
    if not asked:
        return False
    wanted = set(McpSignIn.objects.filter(wanted=True).values_list("user_id", "server__name"))
    for thread_id, user_id, question, server in asked:
        if (user_id, server) not in wanted:
            with suppress(NotFound), changing(thread_id) as change:
                if change.thread.status == Thread.Status.WAITING and change.thread.question == question:
                    holds.resume(change)
                    return True
    return False
