"""The settings page: one's own tokens, and the end of one's account."""

from typing import cast

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agentsite.accounts.forms import DeleteAccountForm, TokenForm
from agentsite.accounts.models import Token, User
from threads import submissions


@never_cache
@login_required
def settings_page(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        if not submissions.claim(request):
            notice = _("That token is made already, and is shown only once. If you missed it, revoke it.")
            messages.info(request, notice)
            return redirect("settings")
        # No redirect follows, since the secret would have to be stored to survive it.
        form, secret = TokenForm(), form.issue(user)
    context = {
        "token_form": form,
        "secret": secret,
        "tokens": user.tokens.order_by("-id"),
        "provider": settings.AGENTSITE_OIDC_NAME,
    }
    return render(request, "accounts/settings.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(Token, pk=token_id, user_id=request.user.pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("settings")


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = DeleteAccountForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid() and user.delete_unless_last_superuser():
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("login")
    return render(request, "accounts/delete.html", {"form": form, "last": user.is_last_superuser()})
