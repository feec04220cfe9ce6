from django.apps import AppConfig
from django.db.models.signals import m2m_changed, post_delete, pre_delete
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "agentsite.accounts"
    verbose_name = _("Accounts")

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up
        from allauth.mfa.signals import authenticator_added
        from allauth.socialaccount.models import SocialAccount
        from allauth.socialaccount.signals import social_account_added, social_account_updated

        from agentsite.accounts import claimed_groups, revocation, second_factor
        from agentsite.accounts.models import User, is_active_changed

        is_active_changed.connect(revocation.revoke_all)
        pre_delete.connect(revocation.revoke_before_deleting, sender=User)
        authenticator_added.connect(second_factor.end_waiting_sessions)
        for provider_answered in (user_signed_up, social_account_added, social_account_updated):
            provider_answered.connect(claimed_groups.follow_provider)
        post_delete.connect(claimed_groups.leave_with_provider, sender=SocialAccount)
        m2m_changed.connect(claimed_groups.note_given_by_hand, sender=User.groups.through)
