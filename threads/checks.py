"""System checks: what a project lacks or has set unsafely, each with its fix."""

import os
import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.db import connection
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.urls import NoReverseMatch, reverse
from django.utils.module_loading import import_string

from sessions_core.extras import LOCAL
from threads.conf import DEFAULTS, conf, request_bytes

Problems = Iterator[CheckMessage]

APPS = ("django.contrib.auth", "django.contrib.contenttypes")
MIDDLEWARE = (
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
)
FUNCTIONS = (
    "AGENTSITE_SUBJECT_ROLE",
    "AGENTSITE_TOKEN_SIGN_IN",
    "THREADS_CREDENTIAL_CHECK",
    "THREADS_SESSION_CHECK",
)
KINDS: tuple[tuple[tuple[type, ...], str], ...] = (
    ((bool,), "True or False"),
    ((int, float), "a number"),
    ((str,), "a string"),
    ((list, tuple), "a list"),
    ((dict,), "a dict"),
)


def check_project(**options: Any) -> list[CheckMessage]:
    # The checks of values rely on their types.
    of_settings = list(_types()) or [*_values(), *_models(), *_data_folder()]
    return [*_parts(), *_routes(), *_database(), *_sessions(), *of_settings]


def _parts() -> Problems:
    for app in APPS:
        if not apps.is_installed(app):
            yield Error(f"threads needs {app}.", f'Add "{app}" to INSTALLED_APPS.', id="threads.E001")
    installed = [kind for kind in map(import_string, settings.MIDDLEWARE) if isinstance(kind, type)]
    for path in MIDDLEWARE:
        if not any(issubclass(kind, import_string(path)) for kind in installed):
            yield Error("threads needs a middleware.", f'Add "{path}" to MIDDLEWARE.', id="threads.E002")
    try:
        get_template("threads/chat.html")
    except TemplateDoesNotExist:
        fix = 'Give TEMPLATES a DjangoTemplates backend with "APP_DIRS": True.'
        yield Error("The templates of threads can't be found.", fix, id="threads.E003")
    if not settings.STATIC_URL:
        fix = 'Set STATIC_URL, and add "django.contrib.staticfiles" to INSTALLED_APPS.'
        yield Error("The chat's scripts have no address.", fix, id="threads.E004")


def _routes() -> Problems:
    if not getattr(settings, "ROOT_URLCONF", None):
        return
    try:
        reverse("threads:chat")
    except NoReverseMatch:
        fix = 'Add path("chat/", include("threads.urls")) to urlpatterns, outside any namespace or parameter.'
        # Only a warning, since a worker's settings may have a URLconf of their own.
        yield Warning("The routes of threads are not included.", fix, id="threads.W001")


def _database() -> Problems:
    options = connection.settings_dict["OPTIONS"]
    if connection.vendor not in ("sqlite", "postgresql"):
        fix = 'Use one of them as DATABASES["default"].'
        yield Error("threads needs SQLite or PostgreSQL.", fix, id="threads.E005")
    if connection.vendor != "sqlite":
        return
    add = 'Add {} to DATABASES["default"]["OPTIONS"].'.format
    if (options.get("transaction_mode") or "").upper() not in ("IMMEDIATE", "EXCLUSIVE"):
        problem = "SQLite takes its write lock too late, so writes fail while an answer streams."
        yield Error(problem, add('"transaction_mode": "IMMEDIATE"'), id="threads.E006")
    if not re.search(r"journal_mode\s*=\s*\W?wal", options.get("init_command", ""), re.IGNORECASE):
        problem = "SQLite is not set to WAL, so each reader holds up every answer."
        yield Warning(problem, add('"init_command": "PRAGMA journal_mode=WAL"'), id="threads.W002")


def _sessions() -> Problems:
    if settings.SESSION_ENGINE.endswith(".signed_cookies"):
        problem = "With sessions in signed cookies, signing out can't end the feeds of other open tabs."
        yield Warning(problem, "Use a SESSION_ENGINE that keeps them on the server.", id="threads.W003")


def _types() -> Problems:
    for name, default in DEFAULTS.items():
        value = getattr(conf, name)
        for kinds, described in KINDS:
            if isinstance(default, kinds):
                if not isinstance(value, kinds):
                    problem = f"{name} is of the type {type(value).__name__}."
                    yield Error(problem, f"Make it {described}, or leave it out.", id="threads.E007")
                break


def _values() -> Problems:
    for name in FUNCTIONS:
        try:
            if path := getattr(conf, name):
                import_string(path)
        except ImportError as error:
            yield Error(f"{name}: {error}.", "Give a function's dotted path.", id="threads.E008")
    for module in _missing(conf.AGENTSITE_TOOL_MODULES):
        problem = f"AGENTSITE_TOOL_MODULES: can't import {module}."
        yield Error(problem, "Give a module's dotted path.", id="threads.E008")
    for network in conf.AGENTSITE_WEBHOOK_NETWORKS:
        try:
            ip_network(network)
        except ValueError as error:
            fix = 'List networks such as "10.1.0.0/16".'
            yield Error(f"AGENTSITE_WEBHOOK_NETWORKS: {error}.", fix, id="threads.E008")
    needed = request_bytes(conf.AGENTSITE_PROMPT_CHARACTERS)
    if needed > (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or needed):
        fix = f"Raise DATA_UPLOAD_MAX_MEMORY_SIZE to {needed}, or lower AGENTSITE_PROMPT_CHARACTERS."
        yield Warning("The longest prompt may not fit in a request.", fix, id="threads.W004")


def _missing(modules: Sequence[str]) -> Iterator[str]:
    """Without importing them, which would slow every command."""
    for module in modules:
        try:
            if find_spec(module) is None:
                yield module
        except (ImportError, ValueError):
            yield module


def _models() -> Problems:
    from sessions_core.providers import ModelSpec

    named = [("AGENTSITE_MODEL", conf.AGENTSITE_MODEL)]
    named += [("AGENTSITE_MODELS", str(text)) for text in conf.AGENTSITE_MODELS]
    if conf.AGENTSITE_SUMMARY_MODEL:
        named.append(("AGENTSITE_SUMMARY_MODEL", conf.AGENTSITE_SUMMARY_MODEL))
    for name, text in named:
        try:
            spec = ModelSpec.parse(text)
        except ValueError as mistake:
            yield Error(f"{name}: {mistake}", id="threads.E009")
            continue
        if spec.provider == "local" and not LOCAL.is_installed:
            fix = f'Set it to a hosted model, as "provider:name". {LOCAL.advice}'
            yield Warning(f"{name} means a local model, which can't run here.", fix, id="threads.W005")


def _data_folder() -> Problems:
    folder = Path(conf.AGENTSITE_DATA_DIR).absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not os.access(nearest, os.W_OK):
        fix = "Set AGENTSITE_DATA_DIR to a folder that the server may write to."
        yield Warning(f"The runtime can't keep its lock files in {folder}.", fix, id="threads.W006")
