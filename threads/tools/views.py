"""The two pages of a sign-in: one leads to the server's issuer, which leads back to the other."""

from secrets import token_urlsafe
from typing import Any, cast
from urllib.parse import urljoin, urlsplit

from asgiref.sync import async_to_sync
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import NoReverseMatch, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from sessions_core.late_imports import import_alone
from sessions_core.tools import ToolError
from threads.conf import conf
from threads.refusals import Refusal
from threads.runtime.request_seats import leave_seat
from threads.tools.actions import refresh_tools
from threads.tools.models import McpServer
from threads.tools.sign_ins import servers_for
from threads.tools.token_store import TokenStore
from threads.users import UserId, is_staff

BROWSER_KEY = "threads.sign_in_browser"


@require_GET
@never_cache
@login_required
def begin(request: HttpRequest, name: str) -> HttpResponse:
    """It links to the issuer and doesn't redirect, so that nobody is signed in without a click."""
    server, browser = _server(request, name), _browser(request)
    leave_seat()
    import_alone("threads.tools.oauth")
    from threads.tools.oauth import Account

    try:
        account = Account(TokenStore(server, _person(request)), callback_base(request, server))
        url = async_to_sync(account.begin)(browser, "list_tools" in request.GET)
    except ToolError as error:
        return _page(request, server, 502, problem=str(error))
    return _page(request, server, url=url, host=urlsplit(url).netloc)


@require_GET
@never_cache
@login_required
def finish(request: HttpRequest, name: str, issuer: str) -> HttpResponse:
    """The SDK checks the whole address, `issuer` included, against the sign-in that was begun."""
    server, browser = _server(request, name), _browser(request)
    leave_seat()
    import_alone("threads.tools.oauth")
    from threads.tools.oauth import Account

    try:
        account = Account(TokenStore(server, _person(request), finishing=True))
        lists_tools = async_to_sync(account.finish)(request.build_absolute_uri(), browser)
    except ToolError as error:
        return _page(request, server, 400, problem=str(error))
    if not (lists_tools and _manages(request)):
        return _page(request, server, done=True)
    try:
        listed = refresh_tools(server, _person(request)).summary(server)
    except Refusal as refusal:
        listed = refusal.detail
    return _page(request, server, done=True, listed=listed, admin_url=_admin_url(server))


def callback_base(request: HttpRequest, server: McpServer) -> str:
    site = conf.AGENTSITE_URL or request.build_absolute_uri("/")
    return urljoin(site, reverse("threads:mcp-sign-in", args=[server.name]))


def _server(request: HttpRequest, name: str) -> McpServer:
    servers = McpServer.objects.filter(signs_in=True) if _manages(request) else servers_for(_person(request))
    if (server := servers.filter(name=name).first()) is None:
        raise Http404
    return server


def _person(request: HttpRequest) -> UserId:
    return cast(UserId, request.user.pk)


def _manages(request: HttpRequest) -> bool:
    return is_staff(request.user) and request.user.has_perm("threads.change_mcpserver")


def _browser(request: HttpRequest) -> str:
    """Stands for the session, whose own key changes with its content where it lives in a cookie."""
    return str(request.session.setdefault(BROWSER_KEY, token_urlsafe()))


def _admin_url(server: McpServer) -> str | None:
    try:
        return reverse("admin:threads_mcpserver_change", args=[server.pk])
    except NoReverseMatch:
        return None


def _page(request: HttpRequest, server: McpServer, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, "threads/mcp_sign_in.html", {"server": server.name, **context}, status=status)
