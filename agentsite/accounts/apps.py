from django.apps import AppConfig
from django.db.models.signals import pre_delete
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "agentsite.accounts"
    verbose_name = _("Accounts")

    def ready(self) -> None:
        from agentsite.accounts import revocation
        from agentsite.accounts.models import User, is_active_changed

        is_active_changed.connect(revocation.revoke_all)
        pre_delete.connect(revocation.revoke_before_deleting, sender=User)
