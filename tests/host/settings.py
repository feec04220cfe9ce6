"""Somebody else's project, with nothing of our site. HOST_USERS names the app that has its user model.

With HOST_DATABASE_URL, the database is that PostgreSQL.
"""

import atexit
import os
import shutil
import tempfile

import environ

USERS = os.environ.get("HOST_USERS", "plain")

MEDIA_ROOT = tempfile.mkdtemp(prefix="agentsite-host-")
atexit.register(shutil.rmtree, MEDIA_ROOT, ignore_errors=True)

SECRET_KEY = "only for tests"
ROOT_URLCONF = "tests.host.urls"
STATIC_URL = "/static/"
AUTH_USER_MODEL = f"{USERS}.Person"
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "threads",
    f"tests.host.{USERS}",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
_processors = ["django.template.context_processors.request"]
if USERS == "staffed":
    INSTALLED_APPS += ["django.contrib.admin", "django.contrib.messages"]
    MIDDLEWARE.append("django.contrib.messages.middleware.MessageMiddleware")
    _processors += [
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": _processors},
    }
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": f"{MEDIA_ROOT}/db.sqlite3",
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"},
        # A file, because the runtime's worker threads each open a connection of their own.
        "TEST": {"NAME": f"{MEDIA_ROOT}/test.sqlite3"},
    }
}
if url := os.environ.get("HOST_DATABASE_URL"):
    DATABASES["default"] = {**environ.Env.db_url_config(url), "TEST": {"NAME": f"host_{os.getpid()}"}}
