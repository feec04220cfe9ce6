"""Providers and their models. Whoever may change a provider can make the server call any address."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from threads.actions.providers import add_models, is_model_name
from threads.admin.mcp_form import is_web_address
from threads.models import Provider, ProviderModel
from threads.models.secrets import Secret
from threads.refusals import Refusal
from threads.runtime.trials import offered_by


class ProviderForm(forms.ModelForm[Provider]):
    new_key = forms.CharField(
        label=_("Key"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text=_("Stored encrypted, and never shown again."),
    )
    forget_key = forms.BooleanField(label=_("Forget the stored key"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.key:
            self.fields["new_key"].widget.attrs["placeholder"] = _("Stored. Leave empty to keep it.")

    def clean_base_url(self) -> str:
        text: str = self.cleaned_data["base_url"]
        if text and not is_web_address(text):
            raise forms.ValidationError(_("It should look like http://localhost:11434/v1."))
        url = urlsplit(text)
        if "@" in url.netloc or url.query or url.fragment:
            raise forms.ValidationError(_("Leave out any password or query: this field is not secret."))
        return text

    def clean_new_key(self) -> str:
        key: str = self.cleaned_data["new_key"]
        if not (key.isascii() and key.isprintable()):
            raise forms.ValidationError(_("It has a character that no key has."))
        return key

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        is_replaced = bool(data.get("new_key") or data.get("forget_key"))
        key = Secret.of(data.get("new_key", "")) if is_replaced else self.instance.key
        if self.errors:
            if data.get("new_key"):
                self.add_error("new_key", _("A key is never sent back to the page, so enter it again."))
        elif key and not is_replaced and {"kind", "base_url"} & set(self.changed_data):
            # Or anyone who may edit this form could have the key sent to a server of their own.
            self.add_error(
                "new_key", _("A stored key goes to no other server. Enter it again, or forget it.")
            )
        elif not key and not data["base_url"]:
            self.add_error("new_key", _("Give a key, or the base URL of a server that needs none."))
        else:
            self.instance.key = key


@admin.register(Provider)
class ProviderAdmin(admin.ModelAdmin[Provider]):
    list_display = ["name", "kind", "base_url", "has_key"]
    search_fields = ["name", "base_url"]
    form = ProviderForm

    def get_readonly_fields(self, request: HttpRequest, obj: Provider | None = None) -> list[str]:
        """Agents hold the name."""
        return ["name", "has_key"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Provider | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return ["name", "kind", "base_url", "has_key"]
        return ["name", "kind", "base_url", "new_key", *(["forget_key"] if obj and obj.key else [])]

    @admin.display(description=_("has a key"), boolean=True)
    def has_key(self, provider: Provider) -> bool:
        return bool(provider.key)

    @method_decorator(sensitive_post_parameters())
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: Provider) -> HttpResponseRedirect:
        """On to its own page, where the connection is tested."""
        if not self.has_change_permission(request, obj):
            return super().response_post_save_add(request, obj)
        return HttpResponseRedirect(reverse("admin:threads_provider_change", args=[obj.pk]))

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("<int:pk>/test/", guarded(self.test_view), name="threads_provider_test"),
            path("<int:pk>/models/", guarded(self.add_models_view), name="threads_provider_models"),
            *super().get_urls(),
        ]

    @method_decorator(require_POST)
    def test_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        provider = get_object_or_404(Provider, pk=pk)
        try:
            names = offered_by(provider)
        except Refusal as refusal:
            self.message_user(request, refusal.detail, messages.ERROR)
            return redirect("admin:threads_provider_change", pk)
        added = set(provider.offers.values_list("name", flat=True))
        context = {
            **self.admin_site.each_context(request),
            "title": _("The connection works"),
            "opts": self.opts,
            "provider": provider,
            "offers": [(name, name in added) for name in names if is_model_name(name)],
        }
        return TemplateResponse(request, "admin/threads/provider/offers.html", context)

    @method_decorator(require_POST)
    def add_models_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        models_admin = self.admin_site.get_model_admin(ProviderModel)
        if not models_admin.has_add_permission(request):
            raise PermissionDenied
        try:
            added = add_models(get_object_or_404(Provider, pk=pk), request.POST.getlist("models"))
        except Refusal as refusal:
            self.message_user(request, refusal.detail, messages.ERROR)
        else:
            for model in added:
                models_admin.log_addition(request, model, [{"added": {}}])
            self.message_user(request, _("Models added: %d.") % len(added), messages.SUCCESS)
        if models_admin.has_view_permission(request):
            return redirect("admin:threads_providermodel_changelist")
        return redirect("admin:threads_provider_change", pk)


class ProviderModelForm(forms.ModelForm[ProviderModel]):
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not is_model_name(name):
            raise forms.ValidationError(_("It has a character that no model's name has."))
        return name


@admin.register(ProviderModel)
class ProviderModelAdmin(admin.ModelAdmin[ProviderModel]):
    list_display = ["__str__", "context_tokens", "input_price", "output_price"]
    list_filter = ["provider"]
    list_select_related = ["provider"]
    search_fields = ["name", "provider__name"]
    ordering = ["provider__name", "name"]
    form = ProviderModelForm
    filter_horizontal = ["groups"]

    def get_readonly_fields(self, request: HttpRequest, obj: ProviderModel | None = None) -> list[str]:
        """Agents hold both names."""
        return ["provider", "name"] if obj else []

    def get_fields(self, request: HttpRequest, obj: ProviderModel | None = None) -> Any:
        return ["provider", "name", "context_tokens", "input_price", "output_price", "groups"]
