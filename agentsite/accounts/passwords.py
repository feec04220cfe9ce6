"""Changing and resetting a password. A link signs nobody in, so it can't skip the second factor."""

from typing import Any

from allauth.account.views import PasswordChangeView
from allauth.core import ratelimit
from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView, PasswordResetView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from agentsite.accounts import known_browsers
from agentsite.accounts.links import absolute
from agentsite.accounts.models import User


def reset_link(request: HttpRequest, user: User) -> str:
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    key = default_token_generator.make_token(user)
    return absolute(request, reverse("password_reset_confirm", args=[user_id, key]))


class AskForResetView(PasswordResetView):
    template_name = "accounts/reset.html"
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_subject.txt"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.AGENTSITE_SENDS_MAIL:
            return render(request, self.template_name)
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        address = form.cleaned_data["email"].casefold()
        if not ratelimit.consume(self.request, action="reset_password", key=address):
            return render(self.request, "429.html", status=429)
        self.extra_email_context = {"origin": absolute(self.request, "/").removesuffix("/")}
        return super().form_valid(form)


class ResetView(PasswordResetConfirmView):
    template_name = "accounts/reset_confirm.html"

    def form_valid(self, form: Any) -> HttpResponse:
        return known_browsers.remember(self.request, super().form_valid(form), form.user)


class ChangeView(PasswordChangeView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> HttpResponse:
        return known_browsers.remember(self.request, super().form_valid(form), form.user)
