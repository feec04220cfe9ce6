"""Staff see who has instructions and memories, and can erase them. The texts are for their person alone."""

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.personal.models import Profile
from threads.users import username_at


@admin.register(Profile)
class ProfileAdmin(admin.ModelAdmin[Profile]):
    list_display = ["user", "instructions_length", "memory_count"]
    list_select_related = ["user"]
    search_fields = [username_at("user")]
    ordering = [username_at("user")]
    readonly_fields = ["user", "instructions_length", "memory_count"]
    fields = (*readonly_fields,)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Profile]:
        return super().get_queryset(request).annotate(remembered=Count("memories"))

    @admin.display(description=_("characters of instructions"))
    def instructions_length(self, profile: Profile) -> int:
        return len(profile.instructions)

    @admin.display(description=_("memories"), ordering="remembered")
    def memory_count(self, profile: Profile) -> int:
        return int(vars(profile)["remembered"])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Profile | None = None) -> bool:
        return False
