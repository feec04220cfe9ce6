"""Of django-allauth's pages, only those that the site uses: there is no sign-up page."""

from allauth.account import views as allauth
from django.apps import apps
from django.contrib.auth import views as auth
from django.urls import include, path
from django.views.generic import TemplateView

from agentsite.accounts import joining, passwords, preferences, sign_in, views

urlpatterns = [
    path("login/", sign_in.SignInView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    # The same two, by the names that django-allauth knows.
    path("login/", sign_in.SignInView.as_view(), name="account_login"),
    path("logout/", auth.LogoutView.as_view(), name="account_logout"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
    path("setup/<str:key>/", views.setup, name="setup"),
    path("join/<str:key>/", joining.join, name="join"),
    path("settings/", preferences.settings_page, name="settings"),
    path("tokens/<int:token_id>/revoke/", preferences.revoke_token, name="revoke_token"),
    path("delete/", preferences.delete_account, name="delete_account"),
    path("password/change/", passwords.ChangeView.as_view(), name="account_change_password"),
    path("password/set/", allauth.password_set, name="account_set_password"),
    path("password/reset/", passwords.AskForResetView.as_view(), name="account_reset_password"),
    path(
        "password/reset/sent/",
        TemplateView.as_view(template_name="accounts/reset_sent.html"),
        name="password_reset_done",
    ),
    path("password/reset/<uidb64>/<token>/", passwords.ResetView.as_view(), name="password_reset_confirm"),
    path(
        "password/reset/done/",
        TemplateView.as_view(template_name="accounts/reset_done.html"),
        name="password_reset_complete",
    ),
    path("2fa/", include("agentsite.accounts.two_factor_urls")),
    path("connections/", include("allauth.socialaccount.urls")),
    path("oidc/sso/login/", sign_in.leave_for_provider, name="single_sign_on"),
]
if apps.is_installed("allauth.socialaccount.providers.openid_connect"):
    urlpatterns.append(path("", include("allauth.socialaccount.providers.openid_connect.urls")))
