from typing import Any

from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from agentsite.accounts import first_run
from agentsite.accounts.forms import FirstAdminForm


class SignInView(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"first_run": first_run.is_pending()}


@never_cache
@sensitive_post_parameters()
@transaction.atomic  # Of two submissions at once, SQLite lets the second see the first one's user.
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not first_run.admits(key):
        return render(request, "accounts/setup_over.html", {"first_run": first_run.is_pending()}, status=404)
    form = FirstAdminForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        login(request, form.save())
        return redirect("chat")
    return render(request, "accounts/setup.html", {"form": form})


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """What a failed CSRF check shows. Behind a proxy, the usual cause is a missing AGENTSITE_URL."""
    advice = _(
        "The form was too old, or came from another address. Go back, reload it and try again. If this "
        "keeps happening, allow cookies, and check that AGENTSITE_URL is the address in your browser."
    )
    return render(request, "403.html", {"exception": advice}, status=403)
