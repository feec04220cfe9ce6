from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.http import HttpRequest

from agentsite.accounts.models import Token, User


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    list_display = ["username", "email", "is_active", "is_staff", "last_login"]


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Tokens are listed and revoked here. `agentsite createtoken` makes them."""

    list_display = ["hint", "user", "created_at"]
    readonly_fields = ["hint", "user", "created_at"]
    search_fields = ["hint", "user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False
