"""The ways to sign in. In each, django-allauth counts failures and asks for the second factor."""

import logging
from typing import Any

from allauth.account.forms import LoginForm
from allauth.account.views import LoginView
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from agentsite.accounts import first_run, known_browsers
from agentsite.accounts.models import User
from threads.users import spelling_of

logger = logging.getLogger(__name__)


class SignInForm(LoginForm):  # type: ignore[misc]
    def add_prefix(self, field_name: str) -> str:
        """The input has the name that it has in Django's own form."""
        return "username" if field_name == "login" else field_name

    def clean_login(self) -> str:
        return spelling_of(User.normalize_username(str(self.cleaned_data["login"])))


class SignInView(LoginView):  # type: ignore[misc]
    template_name = "accounts/login.html"

    def form_valid(self, form: SignInForm) -> HttpResponse:
        return known_browsers.remember(self.request, super().form_valid(form), form.user)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ours = {"first_run": first_run.is_pending(), "provider": settings.AGENTSITE_OIDC_NAME}
        return {**super().get_context_data(**kwargs), **ours}


def admin_sign_in(request: HttpRequest) -> HttpResponseBase:
    """Stands in for the admin's own form, which takes a password alone, any number of times."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise PermissionDenied(_("The admin is for staff."))
    response: HttpResponseBase = SignInView.as_view()(request)
    return response


def leave_for_provider(request: HttpRequest) -> HttpResponse:
    """Leaves by a page, since the content policy lets no form lead to another site, even by redirect."""
    if not settings.AGENTSITE_OIDC_NAME:
        raise Http404
    from allauth.socialaccount.providers.openid_connect.views import login

    try:
        response: HttpResponse = login(request, "sso")
    except (OSError, KeyError) as error:
        logger.warning("AGENTSITE_OIDC_URL gave no OpenID configuration: %r", error)
        return render(request, "socialaccount/authentication_error.html", status=502)
    if address := response.get("Location"):
        response = render(request, "accounts/leaving.html", {"address": address})
        response["Refresh"] = f"0; url={address}"
    return response
