"""Signs REST requests in. `request.auth` is the credential."""

from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from agentsite.accounts import credentials
from agentsite.accounts.models import Token, User


def bearer_secret(header: str) -> str | None:
    """The secret in an Authorization header. Another scheme may be a proxy's own, so it gives None."""
    scheme, _space, secret = header.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, str] | None:
        secret = bearer_secret(request.META.get("HTTP_AUTHORIZATION", ""))
        if secret is None:
            return None
        token = Token.find(secret)
        if token is None:
            raise AuthenticationFailed(_("This token is wrong, has expired, or has been revoked."))
        token.note_use()
        # Here rather than in a permission class, which a view could replace.
        if token.read_only and request.method not in SAFE_METHODS:
            raise PermissionDenied(_("This token may only read."))
        return token.user, credentials.of_token(token.pk)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class CookieAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, str] | None:
        signed_in = super().authenticate(request)
        if signed_in is None:
            return None
        return signed_in[0], credentials.of_session(request.session.session_key)
