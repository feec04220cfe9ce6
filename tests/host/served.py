"""The host as a server runs it, with settings that are all unlike our site's."""

import os

from tests.host.settings import *  # noqa: F403
from tests.host.settings import DATABASES, INSTALLED_APPS

AGENTSITE_DATA_DIR = MEDIA_ROOT = os.environ["HOST_FOLDER"]
AGENTSITE_MODEL = "openai:fake"
OPENAI_BASE_URL = os.environ["HOST_MODEL"]

ALLOWED_HOSTS = ["127.0.0.1"]
ASGI_APPLICATION = "tests.host.asgi.application"
INSTALLED_APPS = ["daphne", *INSTALLED_APPS]
DATABASES["default"] |= {"NAME": f"{MEDIA_ROOT}/db.sqlite3", "ATOMIC_REQUESTS": True}
USE_TZ = False
TIME_ZONE = "Asia/Tokyo"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.BrowsableAPIRenderer"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": "1/day"},
    "DEFAULT_VERSIONING_CLASS": "rest_framework.versioning.NamespaceVersioning",
    "ALLOWED_VERSIONS": ["v9"],
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {"TITLE": "The host's", "SCHEMA_PATH_PREFIX_INSERT": "/host"}
