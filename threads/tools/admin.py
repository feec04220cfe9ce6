"""MCP servers and their tools' policies. Whoever may add or change a server can run any command."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from threads.admin.deleting import Consequence, ConsequencesAdmin, may_see
from threads.log.transactions import writing
from threads.models import Agent
from threads.projects.models import Project
from threads.refusals import Refusal
from threads.tools.actions import NotSignedIn, refresh_tools
from threads.tools.forms import McpServerForm
from threads.tools.models import McpServer, McpTool
from threads.users import username_at


class ToolInline(admin.TabularInline[McpTool, McpServer]):
    """Tools come and go by discovery. Their policies belong to the server, as do the permissions."""

    model = McpTool
    fields = ["name", "description", "arguments", "policy"]
    readonly_fields = ["name", "description", "arguments"]
    ordering = ["name"]

    @admin.display(description=_("arguments"))
    def arguments(self, tool: McpTool) -> str:
        schema = json.dumps(tool.parameters, indent=2, ensure_ascii=False)
        return format_html("<details><summary>{}</summary><pre>{}</pre></details>", _("Schema"), schema)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.get_model_admin(McpServer).has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.get_model_admin(McpServer).has_change_permission(request)


@admin.register(McpServer)
class McpServerAdmin(ConsequencesAdmin[McpServer]):
    list_display = ["name", "address", "tool_count"]
    search_fields = ["name"]
    ordering = ["name"]
    actions = ["refresh", "end_sign_ins"]

    form = McpServerForm
    inlines = [ToolInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[McpServer]:
        return super().get_queryset(request).annotate(tool_count=Count("tools"))

    def get_readonly_fields(self, request: HttpRequest, obj: McpServer | None = None) -> list[str]:
        # Policies and approvals name a tool by its server, so a new name would shed a `deny`.
        return ["name", "address", "signed_in"] if obj else ["address"]

    def get_fieldsets(self, request: HttpRequest, obj: McpServer | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["name", "address", "seconds"]})]
        transports = [
            (_("Either a command (stdio)"), {"fields": ["command", "new_env"]}),
            (_("Or a URL (streamable HTTP or SSE)"), {"fields": ["new_url", "new_headers", "signs_in"]}),
            (
                _("Sign-in, where the server does not register clients by itself"),
                {"fields": ["issuer", "client_id", "new_client_secret", "scopes"], "classes": ["collapse"]},
            ),
        ]
        people = ["signed_in"] if obj and obj.signs_in else []
        stored = [(_("Stored now"), {"fields": ["address", *people, "forget"]})] if obj else []
        return [(None, {"fields": ["name", "seconds"]}), *transports, *stored]

    def consequences(self, request: HttpRequest, doomed: list[McpServer]) -> Iterator[Consequence]:
        yield Consequence.of(_("Agents that lose these tools"), Agent.objects.filter(mcp_servers__in=doomed))
        projects = Project.objects.filter(mcp_servers__in=doomed)
        yield Consequence.of(_("Projects that lose these tools"), projects, named=may_see(request, Project))

    def get_inlines(self, request: HttpRequest, obj: McpServer | None) -> Any:
        return self.inlines if obj else []

    @admin.display(description=_("address"))
    def address(self, server: McpServer) -> str:
        spec = server.spec()
        if spec.problem:
            return f"{server} {spec.problem}"
        url = urlsplit(spec.url)
        return spec.command or f"{url.scheme}://{url.netloc.rpartition('@')[2]}/…"

    @admin.display(description=_("signed in"))
    def signed_in(self, server: McpServer) -> str:
        names = server.sign_ins.exclude(signed_in_at=None).values_list(username_at("user"), flat=True)
        return ", ".join(sorted(map(str, names))) or "-"

    @admin.display(description=_("tools"), ordering="tool_count")
    def tool_count(self, server: Any) -> int:
        return int(server.tool_count)

    @method_decorator(sensitive_post_parameters())
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: McpServer, form: McpServerForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(partial(self._refresh, request, obj))

    @admin.action(description=_("Refresh tools"), permissions=["change"])
    def refresh(self, request: HttpRequest, servers: QuerySet[McpServer]) -> None:
        for server in servers:
            self._refresh(request, server)

    @admin.action(description=_("End everybody’s sign-ins"), permissions=["change"])
    def end_sign_ins(self, request: HttpRequest, servers: QuerySet[McpServer]) -> None:
        for server in servers:
            with writing():
                server.end_sign_ins()
            self.log_change(request, server, "Ended everybody’s sign-ins.")
        self.message_user(request, _("The tokens are deleted. Each person is asked to sign in again."))

    def _refresh(self, request: HttpRequest, server: McpServer) -> None:
        try:
            tools = refresh_tools(server, request.user.pk)
        except NotSignedIn as refusal:
            url = reverse("threads:mcp-sign-in", args=[server.name], query={"list_tools": 1})
            link = format_html('<a href="{}">{}</a>', url, refusal.detail)
            self.message_user(request, link, messages.WARNING)
        except Refusal as refusal:
            self.message_user(request, refusal.detail, messages.ERROR)
        else:
            level = messages.WARNING if tools.changed else messages.SUCCESS
            self.message_user(request, tools.summary(server), level)
