"""Signs REST requests in. `request.auth` is the credential."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from threads import credentials


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AbstractBaseUser, str] | None:
        if (signed_in := self.sign_in(request)) is None:
            return None
        # Here rather than in a permission class, which a view could replace.
        if signed_in.read_only and request.method not in SAFE_METHODS:
            raise PermissionDenied(_("This token may only read."))
        return signed_in.user, signed_in.credential

    def sign_in(self, request: Request) -> credentials.SignedIn | None:
        secret = credentials.bearer_secret(request.META.get("HTTP_AUTHORIZATION", ""))
        if secret is None:
            return None
        if (signed_in := credentials.by_token(secret)) is None:
            raise AuthenticationFailed(_("This token is wrong, has expired, or has been revoked."))
        return signed_in

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class CookieAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[AbstractBaseUser, str] | None:
        signed_in = super().authenticate(request)
        if signed_in is None:
            return None
        if objection := credentials.objection_to_session(signed_in[0]):
            raise AuthenticationFailed(objection)
        return signed_in[0], credentials.of_session(request.session.session_key)
