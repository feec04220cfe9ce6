"""django-allauth's two-factor pages, imported on first use: they bring fido2, which is slow to load."""

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from django.views.generic import RedirectView


def _page(route: str, module: str, name: str) -> URLPattern:
    def view(request: HttpRequest, **captured: int) -> HttpResponse:
        response: HttpResponse = import_string(f"allauth.mfa.{module}.views.{name}")(request, **captured)
        return response

    return path(route, view, name=f"mfa_{name}")


urlpatterns = [
    _page("", "base", "index"),
    _page("authenticate/", "base", "authenticate"),
    _page("reauthenticate/", "base", "reauthenticate"),
    _page("totp/activate/", "totp", "activate_totp"),
    _page("totp/deactivate/", "totp", "deactivate_totp"),
    _page("recovery-codes/", "recovery_codes", "view_recovery_codes"),
    _page("recovery-codes/generate/", "recovery_codes", "generate_recovery_codes"),
    _page("recovery-codes/download/", "recovery_codes", "download_recovery_codes"),
    path("passkeys/", RedirectView.as_view(pattern_name="mfa_index"), name="mfa_list_webauthn"),
    _page("passkeys/add/", "webauthn", "add_webauthn"),
    _page("passkeys/login/", "webauthn", "login_webauthn"),
    _page("passkeys/reauthenticate/", "webauthn", "reauthenticate_webauthn"),
    _page("passkeys/<int:pk>/rename/", "webauthn", "edit_webauthn"),
    _page("passkeys/<int:pk>/remove/", "webauthn", "remove_webauthn"),
]
