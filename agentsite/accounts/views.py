from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from agentsite.accounts import first_run, known_browsers
from agentsite.accounts.forms import FirstAdminForm

SIGN_IN_PAGES = {"login", "admin_sign_in", "single_sign_on", "mfa_authenticate", "mfa_login_webauthn"}


@never_cache
@sensitive_post_parameters()
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if first_run.admits(key):
        form = FirstAdminForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/setup.html", {"form": form})
        if first_run.finish(admin := form.save(commit=False)):
            login(request, admin)
            return known_browsers.remember(request, redirect("chat"), admin)
    return render(request, "accounts/setup_over.html", {"first_run": first_run.is_pending()}, status=404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """What a failed CSRF check shows. Behind a proxy, the usual cause is a missing AGENTSITE_URL."""
    page = request.resolver_match and request.resolver_match.url_name
    if page in SIGN_IN_PAGES and reason.endswith("incorrect."):
        return _sign_in_afresh(request)
    advice = _(
        "The form was too old, or came from another address. Go back, reload it and try again. If this "
        "keeps happening, allow cookies, and check that AGENTSITE_URL is the address in your browser."
    )
    return render(request, "403.html", {"exception": advice}, status=403)


def _sign_in_afresh(request: HttpRequest) -> HttpResponse:
    """A sign-in in another tab outdated this one's form. The page sends on whoever is still signed in."""
    if not request.user.is_authenticated:
        messages.info(request, _("That page was out of date. Please sign in again."))
    destination = request.POST.get("next") or request.GET.get("next")
    return redirect(reverse("login", query={"next": destination} if destination else None))
