from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from threads.models import Rating


@admin.register(Rating)
class RatingAdmin(admin.ModelAdmin[Rating]):
    """Only the person who gave a rating changes it."""

    list_display = ["beginning", "thumb", "model_name", "user", "thread", "rated_at"]
    list_filter = ["thumb", "rated_at"]
    list_select_related = ["message", "thread", "user"]
    search_fields = ["message__model", "user__username", "thread__title"]
    ordering = ["-rated_at"]
    fields = ["thread", "answer", "model_name", "thumb", "user", "rated_at"]
    readonly_fields = ["answer", "model_name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rating]:
        return super().get_queryset(request).filter(thread__deleted_at=None)

    @admin.display(description=_("answer"))
    def beginning(self, rating: Rating) -> str:
        return Truncator(rating.message.text).chars(100)

    @admin.display(description=_("answer"))
    def answer(self, rating: Rating) -> str:
        return rating.message.text

    @admin.display(description=_("model"), ordering="message__model")
    def model_name(self, rating: Rating) -> str:
        return rating.message.model

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Rating | None = None) -> bool:
        return False
