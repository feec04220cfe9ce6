from django.contrib import admin
from django.db.models import Case, OuterRef, Q, QuerySet, When
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads import times
from threads.usage.models import Quota, tokens_spent
from threads.users import in_group, username_at


@admin.register(Quota)
class QuotaAdmin(admin.ModelAdmin[Quota]):
    list_display = ["holder", "of_group", "shared", "daily_tokens", "used_today"]
    list_select_related = ["user", "group"]
    search_fields = [username_at("user"), "group__name"]
    ordering = ["group__name", username_at("user")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Quota]:
        today = times.today()
        spent = Case(
            When(shared=True, then=tokens_spent(today, in_group("user", OuterRef("group_id")))),
            When(group=None, then=tokens_spent(today, Q(user_id=OuterRef("user_id")))),
        )
        return super().get_queryset(request).annotate(spent=spent)

    @admin.display(description=_("name"))
    def holder(self, quota: Quota) -> str:
        return str(quota)

    @admin.display(description=_("group"), boolean=True)
    def of_group(self, quota: Quota) -> bool:
        return quota.group_id is not None

    @admin.display(description=_("used today"))
    def used_today(self, quota: Quota) -> int | None:
        return getattr(quota, "spent", None)
