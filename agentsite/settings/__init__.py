"""Django's settings, derived from the variables that `environment.py` declares."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from agentsite.settings import data_folder, database, languages
from agentsite.settings.accounts import *  # noqa: F403
from agentsite.settings.environment import read_environment
from threads import conf

# Lets `ModelAdmin[Thread]` and the like be written in code that runs.
django_stubs_ext.monkeypatch()

_env = read_environment()
_package = Path(__file__).resolve().parent.parent

# The product

globals().update({name: value for name, value in _env.items() if name in conf.DEFAULTS})
AGENTSITE_DATA_DIR: Path = data_folder.prepare(_env["AGENTSITE_DATA_DIR"])
AGENTSITE_URL: str = _env["AGENTSITE_URL"]
AGENTSITE_ACCOUNT_URL = "settings"
AGENTSITE_TOKEN_SIGN_IN = "agentsite.accounts.credentials.sign_in_with_token"
THREADS_SESSION_CHECK = "agentsite.accounts.second_factor.objection"
AGENTSITE_DIRECTORY = True
THREADS_CREDENTIAL_CHECK = "agentsite.accounts.credentials.still_valid"

# Address and security

_url = urlsplit(AGENTSITE_URL)
DEBUG: bool = _env["AGENTSITE_DEBUG"]
SECRET_KEY: str = _env["AGENTSITE_SECRET_KEY"] or data_folder.secret_key(AGENTSITE_DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS: list[str] = []
if AGENTSITE_URL:
    ALLOWED_HOSTS.append(_url.netloc.removesuffix(f":{_url.port}"))
    CSRF_TRUSTED_ORIGINS.append(f"{_url.scheme}://{_url.netloc}")
FORCE_SCRIPT_NAME = unquote(_url.path) or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = _url.path or "/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _url.scheme == "https"
if _url.scheme == "https":
    SECURE_HSTS_SECONDS = int(_env["AGENTSITE_HSTS_SECONDS"])
    SILENCED_SYSTEM_CHECKS = [
        # The proxy redirects to https. Here, a redirect would only catch scripts that use the port itself.
        "security.W008",
        # HSTS for sub-domains, and its preload list, bind other sites: that is for the domain's owner.
        "security.W005",
        "security.W021",
    ]
CSRF_FAILURE_VIEW = "agentsite.accounts.views.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = max(4 * 2**20, conf.request_bytes(_env["AGENTSITE_PROMPT_CHARACTERS"]))

# Applications

INSTALLED_APPS = [
    "agentsite",
    "agentsite.accounts",
    "threads",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "agentsite.content_policy.content_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "agentsite.accounts.second_factor.SecondFactorMiddleware",
    "agentsite.full_disk.FullDiskMiddleware",
]
ROOT_URLCONF = "agentsite.urls"
ASGI_APPLICATION = "agentsite.asgi.application"
STATIC_URL = f"{_url.path}/static/"
TIME_ZONE = "UTC"
# The wheel carries the templates inside the package; a checkout has them beside it.
_templates = _package / "templates" if (_package / "templates").is_dir() else _package.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Languages

LANGUAGE_CODE = "en"
# No folder in the source, or `makemessages` would put the strings of the code beside it there.
LOCALE_PATHS = [AGENTSITE_DATA_DIR / "locale"]
LANGUAGES = languages.with_catalogues([*LOCALE_PATHS, _package.parent / "threads/locale"])

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "chat"
ALLAUTH_TRUSTED_PROXY_COUNT: int = _env["AGENTSITE_PROXIES"] or 0
AGENTSITE_OIDC_NAME: str = _env["AGENTSITE_OIDC_NAME"] if _env["AGENTSITE_OIDC_URL"] else ""
AGENTSITE_REQUIRE_TWO_FACTOR: bool = _env["AGENTSITE_REQUIRE_TWO_FACTOR"]
AGENTSITE_OIDC_GROUPS_CLAIM: str = _env["AGENTSITE_OIDC_GROUPS_CLAIM"]
AGENTSITE_OIDC_SIGN_UP: bool = _env["AGENTSITE_OIDC_SIGN_UP"]
if _env["AGENTSITE_OIDC_URL"]:
    if not _env["AGENTSITE_OIDC_CLIENT_ID"]:
        raise ImproperlyConfigured("AGENTSITE_OIDC_URL needs AGENTSITE_OIDC_CLIENT_ID.")
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _provider = {
        "provider_id": "sso",
        "name": AGENTSITE_OIDC_NAME,
        "client_id": _env["AGENTSITE_OIDC_CLIENT_ID"],
        "secret": _env["AGENTSITE_OIDC_CLIENT_SECRET"],
        "settings": {
            "server_url": _env["AGENTSITE_OIDC_URL"],
            "oauth_pkce_enabled": True,
            "scope": ["openid", "profile", "email", *(_env["AGENTSITE_OIDC_SCOPES"] or [])],
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

# Mail

AGENTSITE_SENDS_MAIL = bool(_env["EMAIL_URL"])
DEFAULT_FROM_EMAIL: str = _env["AGENTSITE_MAIL_FROM"] or f"agentsite@{_url.hostname or 'localhost'}"
EMAIL_TIMEOUT = 10
globals().update(_env["EMAIL_URL"] or {})

# Storage and delivery

if _env["DATABASE_URL"]:
    DATABASES = {"default": database.postgresql(_env["DATABASE_URL"])}
else:
    DATABASES = {"default": database.sqlite(AGENTSITE_DATA_DIR, _env["AGENTSITE_DURABILITY"])}
# No address serves this folder: a file leaves it only through the API, which checks membership.
MEDIA_ROOT = AGENTSITE_DATA_DIR / "uploads"
FILE_UPLOAD_HANDLERS = ["threads.api.uploads.NamelessFileHandler"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS = {"default": conf.own_channel_layer(_env["REDIS_URL"], DATABASES["default"]["NAME"])}

# Logging

_level = _env["AGENTSITE_LOG_LEVEL"].upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        **{package: {"level": _level} for package in ("agentsite", "threads", "sessions_core")},
        "django": {"handlers": [], "level": "NOTSET"},
        # These report every attempt during an outage, which the runtime reports itself.
        "channels_redis": {"level": "DEBUG" if _level == "DEBUG" else "CRITICAL"},
        "psycopg.pool": {"level": "WARNING" if _level == "DEBUG" else "ERROR"},
        # A 4xx is the caller's mistake, and the caller has been told.
        "django.request": {"level": "WARNING" if _level == "DEBUG" else "ERROR"},
    },
}
