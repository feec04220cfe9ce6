"""The page that an invitation's link opens."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from agentsite.accounts import known_browsers
from agentsite.accounts.forms import JoinForm
from agentsite.accounts.models import Invitation


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, key: str) -> HttpResponse:
    if invitation := Invitation.find(key):
        form = JoinForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/join.html", {"form": form})
        if invitation.accept(user := form.save(commit=False)):
            login(request, user)
            return known_browsers.remember(request, redirect("chat"), user)
    return render(request, "accounts/join.html", status=404)
