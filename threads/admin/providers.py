"""Providers and their models. Whoever may change a provider can make the server call any address."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from threads.actions.providers import add_models, is_model_name
from threads.admin.deleting import Consequence, ConsequencesAdmin
from threads.admin.provider_forms import ConnectionForm, ProviderForm, ProviderModelForm
from threads.models import Agent, Provider, ProviderModel
from threads.models.providers import ProviderModelQuerySet
from threads.refusals import Refusal
from threads.runtime.trials import findings_on, offered_by
from threads.users import has_groups


@admin.register(Provider)
class ProviderAdmin(ConsequencesAdmin[Provider]):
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

    def consequences(self, request: HttpRequest, doomed: list[Provider]) -> Iterator[Consequence]:
        yield _stranded_agents(ProviderModel.objects.filter(provider__in=doomed))

    def obstacles(self, doomed: list[Provider]) -> Iterator[str]:
        return _guarded_agents(ProviderModel.objects.filter(provider__in=doomed))

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        # A test waits for a model, and under `ATOMIC_REQUESTS` would keep SQLite locked meanwhile.
        test = transaction.non_atomic_requests(guarded(self.test_view))
        return [
            path("test/", test, name="threads_provider_test"),
            path("<int:pk>/test/", test, name="threads_provider_test"),
            path("<int:pk>/models/", guarded(self.add_models_view), name="threads_provider_models"),
            *super().get_urls(),
        ]

    @method_decorator([require_POST, sensitive_post_parameters()])
    def test_view(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        """Tests what is typed on a provider's page, or with nothing posted, what is saved."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        if pk is None:
            provider = Provider(name=slugify(request.POST.get("name", "")) or "new")
        else:
            provider = get_object_or_404(Provider, pk=pk)
        saved = {"kind": provider.kind, "base_url": provider.base_url}
        form = ConnectionForm(saved | request.POST.dict(), instance=provider)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Test connection"),
            "opts": self.opts,
            "provider": provider,
            "form": form,
            **(_tested(provider, form.cleaned_data["model"]) if form.is_valid() else {}),
        }
        return TemplateResponse(request, "admin/threads/provider/test.html", context)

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


def _tested(provider: Provider, model: str) -> dict[str, Any]:
    """With no model named, tries the first that was added or the only one on offer. Others may be dear."""
    added = list(provider.offers.order_by("pk").values_list("name", flat=True)) if provider.pk else []
    names, problems = None, []
    try:
        names = [name for name in offered_by(provider) if is_model_name(name)]
    except Refusal as refusal:
        problems.append(refusal.detail)
    if not model and names is not None:
        model = added[0] if added else names[0] if len(names) == 1 else ""
    try:
        # A server without a list may still answer.
        findings = findings_on(provider, model) if model else []
    except Refusal as refusal:
        findings = []
        problems.append(refusal.detail)
    return {
        "problems": list(dict.fromkeys(problems)),
        "is_listed": names is not None,
        "offers": [(name, name in added) for name in names or ()],
        "model": model,
        "findings": findings,
    }


@admin.register(ProviderModel)
class ProviderModelAdmin(ConsequencesAdmin[ProviderModel]):
    list_display = ["__str__", "offered", "context_tokens", "input_price", "output_price"]
    list_filter = ["provider", "offered"]
    list_select_related = ["provider"]
    search_fields = ["name", "provider__name"]
    ordering = ["provider__name", "name"]
    form = ProviderModelForm
    filter_horizontal = ["groups"]

    def get_readonly_fields(self, request: HttpRequest, obj: ProviderModel | None = None) -> list[str]:
        """Agents hold both names."""
        return ["provider", "name"] if obj else []

    def get_fields(self, request: HttpRequest, obj: ProviderModel | None = None) -> Any:
        prices = ["input_price", "output_price", "cache_read_price", "cache_write_price"]
        return [
            "provider",
            "name",
            "offered",
            "context_tokens",
            *prices,
            *(["groups"] if has_groups() else []),
        ]

    def consequences(self, request: HttpRequest, doomed: list[ProviderModel]) -> Iterator[Consequence]:
        yield _stranded_agents(ProviderModel.objects.filter(pk__in=[model.pk for model in doomed]))

    def obstacles(self, doomed: list[ProviderModel]) -> Iterator[str]:
        return _guarded_agents(ProviderModel.objects.filter(pk__in=[model.pk for model in doomed]))


def _stranded_agents(models: ProviderModelQuerySet) -> Consequence:
    agents = Agent.objects.filter(model__in=models.full_names())
    return Consequence.of(_("Agents whose turns will fail until they get another model"), agents)


def _guarded_agents(models: ProviderModelQuerySet) -> Iterator[str]:
    """Such an agent would be offered to everyone, and answer them once the model was added again."""
    for agent in Agent.objects.of_staff().filter(model__in=models.filter(groups__isnull=False).full_names()):
        warning = _("The agent “%(name)s”, which the groups of %(model)s limit. Give it another model first.")
        yield warning % {"name": agent, "model": agent.model}
