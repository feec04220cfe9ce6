"""How django-allauth behaves here, whatever the environment says."""

ACCOUNT_ADAPTER = "agentsite.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {"login": "agentsite.accounts.sign_in.SignInForm"}
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_RATE_LIMITS = {
    # Only failures count, since a whole team may share one address.
    "login": None,
    # `AccountAdapter.pre_authenticate` says which of these three an attempt draws on.
    "login_failed": "5/5m/key",
    "login_failed_at_address": "30/m/ip",
    "login_failed_anywhere": "20/5m/key",
    "reset_password": "20/m/ip,3/15m/key",
}
MFA_ADAPTER = "agentsite.accounts.adapters.TwoFactorAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_SUPPORTED_TYPES = ["totp", "webauthn", "recovery_codes"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_FORMS = {
    "add_webauthn": "agentsite.accounts.passkeys.AddForm",
    "authenticate_webauthn": "agentsite.accounts.passkeys.SecondFactorForm",
    "edit_webauthn": "agentsite.accounts.passkeys.RenameForm",
    "login_webauthn": "agentsite.accounts.passkeys.SignInForm",
    "reauthenticate_webauthn": "agentsite.accounts.passkeys.ConfirmForm",
}
# Successes count here too, and a passkey can't be guessed.
MFA_RATE_LIMITS = {"webauthn_login": "120/m/ip"}
MFA_TOTP_ISSUER = "agentsite"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "agentsite.accounts.adapters.SingleSignOnAdapter"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
# Failed attempts and spent codes are kept here, so every process must see the same cache.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
