"""For trying out on your own machine. A real site keeps its key secret and turns DEBUG off."""

import os
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
DATA.mkdir(exist_ok=True)

DEBUG = True
SECRET_KEY = "django-insecure-this-key-is-only-for-the-help-desk-example"
ROOT_URLCONF = "helpdesk.urls"
ASGI_APPLICATION = "helpdesk.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STATIC_URL = "static/"
MEDIA_ROOT = DATA / "media"
TIME_ZONE = "UTC"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "tickets"

INSTALLED_APPS = [
    "daphne",  # Makes runserver serve ASGI.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "threads",
    "helpdesk",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ]
        },
    }
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "db.sqlite3",
        # Answers are written while pages are served, so writers must wait for each other.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"},
    }
}

AGENTSITE_TOOL_MODULES = ["helpdesk.tools"]
AGENTSITE_SUBJECT_MODELS = ["helpdesk.Ticket"]
AGENTSITE_SUBJECT_ROLE = "helpdesk.models.role_on_ticket"

# The model is chosen by whoever starts the example, and its key stays out of this file.
AGENTSITE_MODEL = os.environ.get("AGENTSITE_MODEL", "local")
OPENAI_BASE_URL = os.environ.get("OPENAI_BASE_URL", "")
OPENAI_API_KEY = os.environ.get("OPENAI_API_KEY", "")
ANTHROPIC_API_KEY = os.environ.get("ANTHROPIC_API_KEY", "")
GEMINI_API_KEY = os.environ.get("GEMINI_API_KEY", "")
