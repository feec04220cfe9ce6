from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from agentsite.accounts import first_run
from agentsite.accounts.forms import FirstAdminForm


@never_cache
@sensitive_post_parameters()
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if first_run.admits(key):
        form = FirstAdminForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/setup.html", {"form": form})
        if first_run.finish(admin := form.save(commit=False)):
            login(request, admin)
            return redirect("chat")
    return render(request, "accounts/setup_over.html", {"first_run": first_run.is_pending()}, status=404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """What a failed CSRF check shows. Behind a proxy, the usual cause is a missing AGENTSITE_URL."""
    advice = _(
        "The form was too old, or came from another address. Go back, reload it and try again. If this "
        "keeps happening, allow cookies, and check that AGENTSITE_URL is the address in your browser."
    )
    return render(request, "403.html", {"exception": advice}, status=403)
