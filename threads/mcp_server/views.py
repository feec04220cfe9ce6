"""Signs an MCP request in as REST does, and hands it to the `mcp` library."""

from functools import partial

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from sessions_core.late_imports import import_alone
from threads.api.authentication import BearerAuthentication
from threads.api.endpoints import Endpoint
from threads.api.postponed import MAY_POSTPONE
from threads.credentials import SignedIn
from threads.mcp_server.caller import Caller
from threads.refusals import Forbidden


class TokenOnly(BearerAuthentication):
    """Every MCP request is a POST, so each tool decides what a token that only reads may do."""

    signed_in: SignedIn

    def authenticate(self, request: Request) -> tuple[AbstractBaseUser, str]:
        if (signed_in := self.sign_in(request)) is None:
            raise NotAuthenticated(_("Send an API token in the header “Authorization: Bearer TOKEN”."))
        self.signed_in = signed_in
        return signed_in.user, signed_in.credential


class McpEndpoint(Endpoint):
    authentication_classes = [TokenOnly]
    http_method_names = ["post"]
    described = False

    def post(self, request: Request) -> HttpResponseBase:
        _check_origin(request)
        # Imported on first use, and here, where the event loop needn't wait for it.
        import_alone("threads.mcp_server.protocol")
        from threads.mcp_server.protocol import exchange

        authenticator = request.successful_authenticator
        assert isinstance(authenticator, TokenOnly)
        caller = Caller(authenticator.signed_in, request, seated=MAY_POSTPONE in request.META)
        serve = partial(exchange, caller, request.headers, request.body)
        return self.answer_after(serve, lambda response: response)


def _check_origin(request: Request) -> None:
    """The protocol asks for this. Only browsers send the header."""
    ours = [f"{scheme}://{request.get_host()}" for scheme in ("http", "https")]
    if request.headers.get("Origin") not in (None, *ours, *settings.CSRF_TRUSTED_ORIGINS):
        raise Forbidden(_("A page of another site may not call this server."))
