"""Staff see and delete the prompts that people share. One that isn't shared is for its owner alone."""

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.saved_prompts.models import PromptShare, SavedPrompt
from threads.users import username_at


@admin.register(SavedPrompt)
class SavedPromptAdmin(admin.ModelAdmin[SavedPrompt]):
    list_display = ["name", "owner", "shared_with", "created_at"]
    list_select_related = ["owner"]
    search_fields = ["name", username_at("owner")]
    readonly_fields = ["name", "text", "owner", "shared_with", "created_at"]
    fields = (*readonly_fields,)

    def get_queryset(self, request: HttpRequest) -> QuerySet[SavedPrompt]:
        shared = (
            super().get_queryset(request).filter(Exists(PromptShare.objects.filter(prompt=OuterRef("id"))))
        )
        return shared.prefetch_related("shares__user", "shares__group")

    @admin.display(description=_("shared with"))
    def shared_with(self, prompt: SavedPrompt) -> str:
        return ", ".join(map(str, prompt.shares.all()))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: SavedPrompt | None = None) -> bool:
        return False
