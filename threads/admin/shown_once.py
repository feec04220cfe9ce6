from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from threads import submissions

M = TypeVar("M", bound=Model)


class ShownOnceAdmin(admin.ModelAdmin[M]):
    """For rows whose add page answers with a secret. Reloading that answer adds nothing."""

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if request.method != "POST":
            return super().add_view(request, form_url, extra_context)
        if not submissions.claim(request):
            notice = _("That %s is made already, and is shown only once. If you missed it, delete it.")
            self.message_user(request, notice % self.opts.verbose_name, messages.WARNING)
            if not self.has_view_permission(request):
                return redirect("admin:index")
            return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
        is_made = False
        try:
            response = super().add_view(request, form_url, extra_context)
            is_made = not getattr(response, "context_data", {}).get("errors")
        finally:
            if not is_made:
                submissions.release(request)
        return response
