"""django-allauth's two-factor pages, imported on first use: they bring fido2, which is slow to load."""

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.module_loading import import_string


def _page(route: str, module: str, name: str) -> URLPattern:
    def view(request: HttpRequest) -> HttpResponse:
        response: HttpResponse = import_string(f"allauth.mfa.{module}.views.{name}")(request)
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
]
