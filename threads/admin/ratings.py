from django.contrib import admin
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from sessions_core.parts import prose_of
from threads.admin.read_log import ExcerptAdmin
from threads.models import Rating, Reading
from threads.users import username_at


@admin.register(Rating)
class RatingAdmin(ExcerptAdmin[Rating]):
    """Only the person who gave a rating changes it."""

    kind = Reading.Kind.RATING
    list_display = ["beginning", "thumb", "model_name", "user", "thread", "rated_at"]
    list_filter = ["thumb", "rated_at"]
    list_select_related = ["message", "thread", "user"]
    search_fields = ["message__model", username_at("user"), "thread__title"]
    ordering = ["-rated_at"]
    fields = ["thread", "answer", "model_name", "thumb", "user", "rated_at"]
    readonly_fields = ["answer", "model_name"]

    @admin.display(description=_("answer"))
    def beginning(self, rating: Rating) -> str:
        return Truncator(prose_of(rating.message.parts)).chars(100)

    @admin.display(description=_("answer"))
    def answer(self, rating: Rating) -> str:
        return prose_of(rating.message.parts)

    @admin.display(description=_("model"))
    def model_name(self, rating: Rating) -> str:
        return rating.message.model
