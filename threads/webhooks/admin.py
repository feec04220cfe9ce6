"""Staff can neither point a webhook elsewhere nor see what it was sent: either would reveal threads."""

from contextlib import suppress
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import get_permission_codename
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from threads.admin.lists import LongListAdmin
from threads.admin.shown_once import ShownOnceAdmin
from threads.refusals import Refusal
from threads.users import username_at
from threads.webhooks.actions import create_webhook, require_room
from threads.webhooks.addresses import clean_url
from threads.webhooks.deliveries import redeliver
from threads.webhooks.models import Delivery, Occasion, Webhook


class NewWebhookForm(forms.ModelForm[Webhook]):
    user: AbstractBaseUser

    events = forms.MultipleChoiceField(
        label=_("Events"),
        choices=Occasion.choices,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("The webhook is yours: it hears of the threads of which you are a member."),
    )

    class Meta:
        model = Webhook
        fields = ["url", "events"]

    def clean_url(self) -> str:
        try:
            require_room(self.user)
            return clean_url(self.cleaned_data["url"])
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None


@admin.register(Webhook)
class WebhookAdmin(ShownOnceAdmin[Webhook]):
    list_display = ["url", "user", "active", "created_at", "delivery_log"]
    list_filter = ["active"]
    list_select_related = ["user"]
    search_fields = ["url", username_at("user")]
    ordering = ["-id"]

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[str]:
        return ["url", "user", "events", "created_at", "delivery_log"] if obj else []

    def get_form(
        self, request: HttpRequest, obj: Webhook | None = None, change: bool = False, **kwargs: Any
    ) -> type[forms.ModelForm[Webhook]]:
        if obj is None:
            return type("OwnWebhookForm", (NewWebhookForm,), {"user": request.user})
        return super().get_form(request, obj, change, **kwargs)

    def save_form(self, request: HttpRequest, form: forms.ModelForm[Webhook], change: bool) -> Webhook:
        webhook = form.save(commit=False)
        return (
            webhook if change else create_webhook(cast(AbstractBaseUser, request.user), **form.cleaned_data)
        )

    def response_add(
        self, request: HttpRequest, obj: Webhook, post_url_continue: str | None = None
    ) -> HttpResponse:
        """A page and not a message, which would carry the secret in a cookie."""
        context = {"title": _("The webhook's secret"), "webhook": obj, "secret": obj.secret.reveal()}
        return TemplateResponse(
            request, "admin/threads/webhook/secret.html", self.admin_site.each_context(request) | context
        )

    @admin.display(description=_("delivery log"))
    def delivery_log(self, webhook: Webhook) -> str:
        url = reverse("admin:threads_delivery_changelist", query={"webhook__id__exact": str(webhook.id)})
        return format_html('<a href="{}">{}</a>', url, _("Deliveries"))


@admin.register(Delivery)
class DeliveryAdmin(LongListAdmin[Delivery]):
    list_display = ["created_at", "webhook", "event", "status", "attempts", "last_result", "due_at"]
    list_filter = ["status", "event"]
    list_select_related = ["webhook"]
    search_fields = ["webhook__url", username_at("webhook__user")]
    ordering = ["-id"]
    fields = readonly_fields = ("id", "webhook", "event", "status", "results", "due_at", "created_at")
    actions = ["send_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return super().get_queryset(request).defer("body")

    @admin.display(description=_("last result"))
    def last_result(self, delivery: Delivery) -> str:
        return _result(delivery.log[-1]) if delivery.log else ""

    @admin.display(description=_("attempts"))
    def results(self, delivery: Delivery) -> str:
        return format_html_join(
            "", "<div>{}: {}</div>", ((each["at"], _result(each)) for each in delivery.log)
        )

    @admin.action(description=_("Redeliver selected deliveries"), permissions=["redeliver"])
    def send_again(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> None:
        selected = queryset.count()
        if count := redeliver(queryset):
            text = ngettext("%d delivery will be sent again.", "%d deliveries will be sent again.", count)
            self.message_user(request, text % count)
        if left := selected - count:
            text = ngettext(
                "%d delivery is not sent again, since its webhook is off or its user deactivated.",
                "%d deliveries are not sent again, since their webhooks are off or their users deactivated.",
                left,
            )
            self.message_user(request, text % left, messages.WARNING)

    def has_redeliver_permission(self, request: HttpRequest) -> bool:
        """The log of one webhook doesn't offer it while that is off."""
        with suppress(KeyError, ValidationError):
            if Webhook.objects.filter(id=request.GET["webhook__id__exact"], active=False).exists():
                return False
        return request.user.has_perm(f"threads.{get_permission_codename('change', self.opts)}")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Delivery | None = None) -> bool:
        return False


def _result(attempt: dict[str, Any]) -> str:
    return str(attempt["error"] or f"HTTP {attempt['status']}")
